//! The table cache: one file per table, memory-mapped, and trusted only after its checksum.
//!
//! A file is a header of 4096 bytes and then the table. The header is one line of JSON, padded with spaces.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::TableStore;
use crate::base::files::{DRAFT_MARK, Error, shown, write_with};
use crate::base::{Budget, Bytes, on_idle_threads};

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
    let next = AtomicUsize::new(0);
    let sum = AtomicU64::new(0);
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

/// What a cache has to tell.
pub(crate) enum Notice {
    /// A table was loaded or saved.
    Kept,
    /// A table is damaged or stale, for this reason.
    Ignored(String),
    /// The cache's folder takes no file, for this reason. That costs only time.
    Unwritable(String),
    /// A write of a table failed.
    Lost(Error),
    /// A search goes without the large tables that `tables build` would give it.
    LargeTablesMissing,
}

/// A folder that keeps pattern tables between runs. A table that is damaged or stale is built again.
///
/// ```no_run
/// use statewalk::{Budget, DiskCache};
///
/// let budget = Budget::unlimited().with_cache(DiskCache::new("tables"));
/// ```
#[derive(Clone, Debug)]
pub struct DiskCache {
    pub(crate) folder: PathBuf,
    builds_large_tables: bool,
    pub(crate) notify: fn(Notice),
}

impl Budget {
    /// Loads the tables of a million states or more from this cache, and keeps those that it builds there.
    pub fn with_cache(self, cache: DiskCache) -> Self {
        self.with_resources(|resources| resources.tables = Some(Arc::new(cache)))
    }
}

impl DiskCache {
    /// A cache in this folder, which is made when the first table is saved.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        DiskCache { folder: folder.into(), builds_large_tables: false, notify: drop }
    }

    /// Lets [`PatternDb::large`](crate::search::PatternDb::large) build its tables, as `tables build` does.
    pub fn building_large_tables(self) -> Self {
        DiskCache { builds_large_tables: true, ..self }
    }

    fn path_of(&self, name: &str) -> PathBuf {
        let plain: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
        self.folder.join(plain + ".table")
    }

    /// The tables in the cache, by name. With `drafts`, also what interrupted builds left behind.
    pub(crate) fn files(&self, drafts: bool) -> Result<Vec<PathBuf>, Error> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(Error::on("read", &self.folder))?,
        };
        let is_ours = |name: &str| name.ends_with(".table") || (drafts && name.starts_with(DRAFT_MARK));
        let ours = entries.flatten().filter(|entry| is_ours(&entry.file_name().to_string_lossy()));
        let mut files = Vec::from_iter(ours.map(|entry| entry.path()));
        files.sort();
        Ok(files)
    }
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

impl TableStore for DiskCache {
    fn has(&self, name: &str) -> bool {
        self.path_of(name).is_file()
    }

    fn load(&self, name: &str, identity: &str) -> Option<Bytes> {
        let path = Some(self.path_of(name)).filter(|path| path.is_file())?;
        let opened = open(&path, Some(identity));
        (self.notify)(match &opened {
            Ok(_) => Notice::Kept,
            Err(why) => Notice::Ignored(format!("{}: {why}", shown(&path))),
        });
        opened.ok().map(|(_, table)| table)
    }

    fn save(&self, name: &str, identity: &str, table: &[u8]) {
        let header = Header {
            format: FORMAT.into(),
            version: VERSION,
            identity: identity.into(),
            bytes: table.len() as u64,
            checksum: checksum(table),
        };
        let mut has_begun = false;
        let write = |file: &mut File| {
            has_begun = true;
            file.write_all(format!("{:1$}\n", serde_json::to_string(&header)?, HEADER_BYTES - 1).as_bytes())?;
            file.write_all(table)
        };
        (self.notify)(match write_with(&self.path_of(name), write) {
            Ok(()) => Notice::Kept,
            Err(error) if has_begun => Notice::Lost(error),
            Err(error) => Notice::Unwritable(error.to_string()),
        });
    }

    fn miss_large_tables(&self) {
        (self.notify)(Notice::LargeTablesMissing);
    }

    fn builds_large_tables(&self) -> bool {
        self.builds_large_tables
    }
}
