//! The table cache: one file per table, trusted only after its checksum.
//!
//! A file is a header of 4096 bytes and then the table. The header is one line of JSON, padded with spaces.
//! A table is read and not mapped, since another process could cut or change the file under a running search.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::files::{DRAFT_MARK, Error, shown, write_with};
use crate::base::{Budget, LeasedVec, Stop, each_chunk, share_out};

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

const BLOCK: usize = 4 << 20;

/// The sum of the XXH3 hashes of the 4 MiB blocks, each seeded with its number, so that threads can share the work.
fn checksum(table: &[u8]) -> u64 {
    let blocks = Vec::from_iter(table.chunks(BLOCK));
    let hash = |number: usize| Ok::<u64, std::convert::Infallible>(xxh3_64_with_seed(blocks[number], number as u64));
    let Ok(hashes) = share_out(blocks.len(), true, &hash);
    hashes.into_iter().fold(0, u64::wrapping_add)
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

/// A folder that keeps pattern tables between runs. A table that is damaged, or that another build of the
/// program has made, is built again.
///
/// ```no_run
/// use statewalk::{Budget, DiskCache};
///
/// let budget = Budget::unlimited().with_cache(DiskCache::new("tables"));
/// ```
#[derive(Clone, Debug)]
pub struct DiskCache {
    pub(crate) folder: PathBuf,
    pub(crate) builds_large_tables: bool,
    pub(crate) notify: fn(Notice),
}

impl Budget {
    /// Loads the tables of a million states or more from this cache, and keeps those that it builds there.
    pub fn with_cache(self, cache: DiskCache) -> Self {
        self.with_service(cache)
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

/// A file's header, or what is wrong with it.
fn header_of(path: &Path, identity: Option<&str>) -> Result<Header, String> {
    let mut file = File::open(path).map_err(|error| error.to_string())?;
    let mut start = [0; HEADER_BYTES];
    file.read_exact(&mut start).map_err(|_| "it is truncated")?;
    let header = Header::parse(&start)?;
    if identity.is_some_and(|identity| identity != header.identity) {
        Err("it was built for other rules, or by another build".to_string())
    } else if file.metadata().ok().map(|found| found.len()) != header.bytes.checked_add(HEADER_BYTES as u64) {
        Err("it is truncated".to_string())
    } else {
        Ok(header)
    }
}

/// Reads one block of a file's table, and gives its share of the checksum.
fn read_block(path: &Path, number: usize, block: &mut [u8]) -> Result<u64, String> {
    let mut file = File::open(path).map_err(|error| error.to_string())?;
    file.seek(SeekFrom::Start((HEADER_BYTES + number * BLOCK) as u64)).map_err(|error| error.to_string())?;
    file.read_exact(block).map_err(|_| "it is truncated")?;
    Ok(xxh3_64_with_seed(block, number as u64))
}

impl Header {
    fn confirm(&self, checksum: u64) -> Result<(), String> {
        if checksum == self.checksum { Ok(()) } else { Err("it is damaged".to_string()) }
    }
}

/// The header of a file whose table is whole, or what is wrong with it.
pub(crate) fn inspect(path: &Path) -> Result<Header, String> {
    let header = header_of(path, None)?;
    let bytes = header.bytes as usize;
    let hash = |number: usize| read_block(path, number, &mut vec![0; BLOCK.min(bytes - number * BLOCK)]);
    let hashes = share_out(bytes.div_ceil(BLOCK), true, &hash)?;
    header.confirm(hashes.into_iter().fold(0, u64::wrapping_add)).map(|()| header)
}

/// A file's table, or what is wrong with it.
fn read(path: &Path, identity: &str, budget: &Budget) -> Result<Result<LeasedVec<u8>, String>, Stop> {
    let header = match header_of(path, Some(identity)) {
        Ok(header) => header,
        Err(why) => return Ok(Err(why)),
    };
    let mut table = LeasedVec::filled(header.bytes, 0, budget)?.in_large_pages();
    let checksum = AtomicU64::new(0);
    let read = |number: usize, block: &mut [u8]| {
        read_block(path, number, block).map(|hash| _ = checksum.fetch_add(hash, Relaxed))
    };
    Ok(each_chunk(&mut table, BLOCK, &read).and_then(|()| header.confirm(checksum.into_inner())).map(|()| table))
}

impl DiskCache {
    /// Whether a table of this name may be there.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.path_of(name).is_file()
    }

    /// The table, if it is whole and was built for this identity.
    pub(super) fn load(&self, name: &str, identity: &str, budget: &Budget) -> Result<Option<LeasedVec<u8>>, Stop> {
        if !self.has(name) {
            return Ok(None);
        }
        let path = self.path_of(name);
        let table = read(&path, identity, budget)?;
        (self.notify)(match &table {
            Ok(_) => Notice::Kept,
            Err(why) => Notice::Ignored(format!("{}: {why}", shown(&path))),
        });
        budget.spend(0).map(|()| table.ok())
    }

    /// Keeps the table if it can.
    pub(super) fn save(&self, name: &str, identity: &str, table: &[u8]) {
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
}
