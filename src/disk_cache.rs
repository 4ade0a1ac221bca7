//! The table cache: one file per table, memory-mapped, and trusted only after its checksum.
//!
//! A file is a header of 4096 bytes and then the table. The header is one line of JSON, padded with spaces.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::host::files::write_with;
use crate::host::{Error, shown};
use crate::platform::{Bytes, on_idle_threads};
use crate::search::table_store::TableStore;

const VERSION: u32 = 1;
const FORMAT: &str = "statewalk table";
const HEADER_BYTES: usize = 4096;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    format: String,
    version: u32,
    /// What the table was built for.
    pub(crate) identity: String,
    bytes: u64,
    checksum: u64,
}

impl Header {
    pub(crate) fn parse(bytes: &[u8]) -> Result<Header, String> {
        match serde_json::from_slice::<Header>(bytes) {
            Ok(header) if header.format == FORMAT && header.version == VERSION => Ok(header),
            Ok(header) if header.format == FORMAT => Err(format!("it has format version {}", header.version)),
            _ => Err("its header is damaged".to_string()),
        }
    }
}

/// The sum of the XXH3 hashes of the 4 MiB blocks, each seeded with its number, so that threads can share the work.
fn checksum(table: &[u8]) -> u64 {
    const BLOCK: usize = 4 << 20;
    let (next, sum) = (AtomicUsize::new(0), AtomicU64::new(0));
    let work = || loop {
        let number = next.fetch_add(1, Relaxed);
        let Some(block) = table.chunks(BLOCK).nth(number) else { break };
        sum.fetch_add(xxh3_64_with_seed(block, number as u64), Relaxed);
    };
    if table.len() > BLOCK {
        on_idle_threads(work)
    } else {
        work()
    }
    sum.into_inner()
}

/// Whether this process has loaded or saved a table, and whether it has built one that it could not save.
pub(crate) static KEPT: AtomicBool = AtomicBool::new(false);
pub(crate) static LOST: AtomicBool = AtomicBool::new(false);

pub(crate) struct Cache {
    pub(crate) builds_large_tables: bool,
    /// Told of a table that could not be used or kept.
    pub(crate) warn: fn(String),
    /// Told that a search goes without the large tables that `tables build` would give it.
    pub(crate) on_missing_large_tables: fn(),
}

/// `STATEWALK_CACHE`, or else `statewalk` in the user's cache folder.
pub(crate) fn folder() -> Result<PathBuf, Error> {
    let chosen = std::env::var_os("STATEWALK_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    chosen
        .or_else(|| Some(dirs::cache_dir()?.join("statewalk")))
        .ok_or(Error::Usage("there is no cache folder; set STATEWALK_CACHE".into()))
}

fn path_of(name: &str) -> Result<PathBuf, Error> {
    let plain: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
    Ok(folder()?.join(plain + ".table"))
}

/// The tables in the cache, by name. With `drafts`, also what interrupted builds left behind.
pub(crate) fn files(drafts: bool) -> Result<Vec<PathBuf>, Error> {
    let folder = folder()?;
    let entries = match fs::read_dir(&folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(Error::on("read", &folder))?,
    };
    let ours = |name: &str| name.ends_with(".table") || (drafts && name.starts_with(".statewalk-"));
    let mut files: Vec<PathBuf> = entries
        .flatten()
        .filter(|entry| ours(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect();
    files.sort();
    Ok(files)
}

/// Maps a table, or says what is wrong with it.
pub(crate) fn open(path: &Path, identity: Option<&str>) -> Result<(Header, Bytes), String> {
    let mut file = File::open(path).map_err(|error| error.to_string())?;
    let mut start = [0; HEADER_BYTES];
    file.read_exact(&mut start).map_err(|_| "it is truncated")?;
    let header = Header::parse(&start)?;
    if identity.is_some_and(|identity| identity != header.identity) {
        return Err("it was built for other rules".to_string());
    } else if file.metadata().ok().map(|found| found.len()) != header.bytes.checked_add(HEADER_BYTES as u64) {
        return Err("it is truncated".to_string());
    }
    // SAFETY: a table is only ever replaced by renaming another file over it, so these bytes do not change.
    let map = unsafe { memmap2::MmapOptions::new().offset(HEADER_BYTES as u64).map(&file) }
        .map_err(|error| error.to_string())?;
    if checksum(&map) == header.checksum { Ok((header, Bytes::Mapped(map))) } else { Err("it is damaged".to_string()) }
}

impl TableStore for Cache {
    fn has(&self, name: &str) -> bool {
        path_of(name).is_ok_and(|path| path.is_file())
    }

    fn load(&self, name: &str, identity: &str) -> Option<Bytes> {
        let path = path_of(name).ok().filter(|path| path.is_file())?;
        let ignore = |why: String| (self.warn)(format!("not using {}: {why}", shown(&path)));
        open(&path, Some(identity)).map(|table| table.1).map_err(ignore).ok().inspect(|_| KEPT.store(true, Relaxed))
    }

    fn save(&self, name: &str, identity: &str, table: &[u8]) {
        let header = Header {
            format: FORMAT.into(),
            version: VERSION,
            identity: identity.into(),
            bytes: table.len() as u64,
            checksum: checksum(table),
        };
        let write = |file: &mut File| {
            file.write_all(format!("{:1$}\n", serde_json::to_string(&header)?, HEADER_BYTES - 1).as_bytes())?;
            file.write_all(table)
        };
        match path_of(name).and_then(|path| write_with(&path, write)) {
            Ok(()) => KEPT.store(true, Relaxed),
            Err(error) => {
                LOST.store(true, Relaxed);
                (self.warn)(format!("the table will be built again next time: {error}"));
            }
        }
    }

    fn miss_large_tables(&self) {
        (self.on_missing_large_tables)();
    }

    fn builds_large_tables(&self) -> bool {
        self.builds_large_tables
    }
}
