//! The folder in which a census is kept: its lock, its record, and the names of its files.
//!
//! The record is replaced whole, and only after the files that it names have reached the disk. So whenever a run is
//! killed or a write fails, the folder holds a finished layer.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::cluster::Cluster;
use crate::base::files::{Wait, draft_prefix, replace, shown, sync_and_close, sync_folder};
use crate::base::{Budget, HashSet, Reason, Stop, printable};
use crate::shapes::{Key, Number};

const FORMAT: &str = "statewalk census";
const VERSION: u32 = 1;
const RECORD: &str = "statewalk-census.jsonl";
const LOCK: &str = "statewalk-census.lock";
const KEYS_PREFIX: &str = "statewalk-census-";

/// A set is never cut into more files than this.
pub(crate) const MOST_SHARDS: usize = 1 << 12;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u32,
    checksum: u64,
}

/// What a file of keys holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    /// The states at one distance.
    Layer,
    /// The states up to one distance.
    Seen,
    /// Children that wait for their duplicates to be removed. No record names these.
    Children,
}

/// A sorted set of keys, cut by their top bits into a power of two of files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct KeySet {
    pub(crate) kind: Kind,
    pub(crate) distance: usize,
    /// The number of keys in each file.
    pub(crate) shards: Vec<u64>,
}

impl KeySet {
    pub(crate) fn len(&self) -> u64 {
        self.shards.iter().fold(0, |sum, &len| sum.saturating_add(len))
    }

    pub(crate) fn file_name(&self, shard: usize) -> String {
        file_name(self.kind, self.distance, shard, self.shards.len())
    }

    /// An empty shard has no file.
    pub(crate) fn file_names(&self) -> impl Iterator<Item = String> {
        (0..self.shards.len()).filter(|&shard| self.shards[shard] > 0).map(|shard| self.file_name(shard))
    }
}

pub(crate) fn file_name(kind: Kind, distance: usize, shard: usize, shards: usize) -> String {
    let kind = ["layer", "seen", "children"][kind as usize];
    format!("{KEYS_PREFIX}{kind}-{distance}-{shard}-{shards}.keys")
}

/// Whether [`file_name`] gives this name.
fn is_key_file(name: &str) -> bool {
    let numbers = Vec::from_iter(name.split(['-', '.']).filter_map(|part| part.parse().ok()));
    let &[distance, shard, shards] = &numbers[..] else { return false };
    [Kind::Layer, Kind::Seen, Kind::Children].into_iter().any(|kind| file_name(kind, distance, shard, shards) == name)
}

/// How far a census has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) name: String,
    /// A hash of the shape, the starts and a sample of the moves.
    pub(crate) rules: u64,
    /// See [`Budget::rules_stamp`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) stamp: Option<String>,
    pub(crate) counts: Vec<u64>,
    /// A key of each layer: its two lowest words, and for a wider key the others.
    specimens: Vec<u128>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    high_words: Vec<Vec<u64>>,
    /// The last layer, and then what else the next one must be told from. Empty once the census is whole.
    pub(crate) sets: Vec<KeySet>,
}

impl Record {
    pub(crate) fn add_specimen<K: Key>(&mut self, key: K) {
        self.specimens.push(u128::with_words(|place| key.word(place)));
        if K::WORDS > 2 {
            self.high_words.push(key.to_words(K::WORDS)[2..].to_vec());
        }
    }

    pub(crate) fn specimen<K: Key>(&self, distance: usize) -> K {
        let mut words = self.specimens[distance].to_words(2);
        words.extend(self.high_words.get(distance).into_iter().flatten().copied());
        K::from_words(&words)
    }

    /// The same census, not yet begun.
    pub(crate) fn emptied(&self) -> Record {
        Record { name: self.name.clone(), rules: self.rules, stamp: self.stamp.clone(), ..Record::default() }
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Record, String> {
        let damaged = || "it is damaged".to_string();
        let (header, body) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)? + 1);
        let header: Header = serde_json::from_slice(header).map_err(|_| damaged())?;
        if header.format == FORMAT && header.version != VERSION {
            return Err(format!("it has format version {}, and this release reads version {VERSION}", header.version));
        } else if header.format != FORMAT || header.checksum != xxh3_64(body) {
            return Err(damaged());
        }
        let has_valid_shards = |set: &KeySet| set.shards.len().is_power_of_two() && set.shards.len() <= MOST_SHARDS;
        let record: Record = serde_json::from_slice(body).map_err(|_| damaged())?;
        let is_sound = record.sets.iter().all(has_valid_shards) && record.specimens.len() == record.counts.len();
        if is_sound { Ok(record) } else { Err(damaged()) }
    }

    fn write(&self, file: &mut File) -> io::Result<()> {
        let body = serde_json::to_string(self)? + "\n";
        let header = Header { format: FORMAT.to_string(), version: VERSION, checksum: xxh3_64(body.as_bytes()) };
        file.write_all(format!("{}\n{body}", serde_json::to_string(&header)?).as_bytes())
    }
}

/// A folder in which a census of a [`Shaped`](crate::shape::Shaped) model keeps its layers. The census then needs
/// little memory, and goes on from its last finished layer when it is run again.
///
/// ```
/// use statewalk::prelude::*;
/// use statewalk::WorkFolder;
///
/// fn count<S: Shaped<Context: Sync>>(start: S, cx: &S::Context) -> Result<Vec<u64>, Stop> {
///     let folder = WorkFolder::open("work", "my puzzle, second board")?;
///     let budget = Budget::unlimited().with_memory(256 << 20).with_work_folder(folder);
///     Ok(search::packed_census([start], cx, &budget)?.counts)
/// }
/// ```
#[derive(Debug)]
pub struct WorkFolder {
    path: PathBuf,
    /// As it is on the disk; without counts before the first layer.
    record: Mutex<Record>,
    finished_layers: usize,
    has_same_rules: bool,
    lock: File,
    pub(crate) cluster: Arc<Cluster>,
    /// A folder of this census alone, for its children, unless they stay with the layers.
    scratch: Option<PathBuf>,
}

impl Drop for WorkFolder {
    /// Closing would not do: a child process that another thread is starting holds the file open for a moment.
    fn drop(&mut self) {
        let _ = self.lock.unlock();
    }
}

impl Budget {
    /// Has [`packed_census`](crate::search::packed_census) and [`class_census`](crate::search::class_census) keep their
    /// search in this folder. They use the memory that the budget allows, so give it a limit.
    pub fn with_work_folder(self, folder: WorkFolder) -> Self {
        self.with_service(folder)
    }
}

/// The stop for a file or a folder that a census cannot use.
pub(crate) fn refusal(path: &Path, why: impl Display) -> Stop {
    Stop::new(Reason::WorkFolder(format!("cannot use {}: {why}", shown(path))))
}

/// For `map_err` on a write.
pub(crate) fn write_failure(path: &Path) -> impl Fn(io::Error) -> Stop {
    move |error| match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            Stop::new(Reason::DiskFull(format!("cannot write {}: {error}", shown(path))))
        }
        _ => refusal(path, error),
    }
}

/// The stop for a file of ours that is not as it was written.
pub(crate) fn damage(path: &Path, why: impl Display) -> Stop {
    refusal(path, format_args!("{why}; restore it, or begin again in an empty folder"))
}

fn lock_failure(folder: &Path) -> impl Fn(TryLockError) -> Stop {
    move |error| match error {
        TryLockError::WouldBlock => refusal(folder, "another process is running a census in it"),
        TryLockError::Error(error) => refusal(folder, format_args!("it cannot be locked: {error}")),
    }
}

fn take_lock(folder: &Path) -> Result<File, Stop> {
    fs::create_dir_all(folder).map_err(write_failure(folder))?;
    let lock = File::options().read(true).append(true).create(true).open(folder.join(LOCK));
    let lock = lock.map_err(write_failure(folder))?;
    lock.try_lock().map_err(lock_failure(folder))?;
    Ok(lock)
}

/// Every rank holds the lock, so that no later run begins while one of them still writes. They know the file by a token.
fn share_lock(mut lock: &File, folder: &Path) -> Result<String, Stop> {
    let token = format!("{} {:?}\n", std::process::id(), SystemTime::now());
    let written = lock.set_len(0).and_then(|()| lock.write_all(token.as_bytes())).and_then(|()| lock.sync_all());
    written.map_err(write_failure(&folder.join(LOCK)))?;
    lock.try_lock_shared().map_err(lock_failure(folder))?;
    Ok(token)
}

fn join_lock(folder: &Path, token: &str) -> Result<File, Stop> {
    let is_ours = |lock: &File| io::read_to_string(lock).is_ok_and(|text| text == token);
    let lock = File::open(folder.join(LOCK)).ok().filter(is_ours);
    let lock =
        lock.ok_or_else(|| refusal(folder, "it is not the first rank's folder, and all ranks must share one"))?;
    lock.try_lock_shared().map_err(lock_failure(folder))?;
    Ok(lock)
}

fn read_record(folder: &Path, name: &str) -> Result<Record, Stop> {
    let file = folder.join(RECORD);
    let record = match fs::read(&file) {
        Ok(bytes) => Record::parse(&bytes).map_err(|why| damage(&file, why))?,
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(refusal(&file, error)),
        Err(_) if !file_names(folder)?.iter().any(|name| is_key_file(name)) => {
            Record { name: name.to_string(), ..Record::default() }
        }
        Err(_) => return Err(damage(&file, "it is missing")),
    };
    if record.name != name {
        let [theirs, ours] = [&record.name, name].map(printable);
        return Err(refusal(folder, format_args!("it belongs to the census of {theirs}, and this one is of {ours}")));
    }
    Ok(record)
}

impl WorkFolder {
    /// Makes the folder if it is missing, and locks it until this is dropped.
    ///
    /// `name` must tell this census from any other of the same program, so put in it whatever tells your contexts
    /// apart. Fails with [`Reason::WorkFolder`] if the folder was begun under another name, is in
    /// use, or is damaged.
    pub fn open(path: impl Into<PathBuf>, name: &str) -> Result<WorkFolder, Stop> {
        WorkFolder::open_together(path.into(), name, None, Arc::default())
    }

    /// The same on every rank of a cluster. The first reads the record, and the others make sure that they see its folder.
    pub(crate) fn open_together(
        path: PathBuf,
        name: &str,
        scratch: Option<&Path>,
        cluster: Arc<Cluster>,
    ) -> Result<WorkFolder, Stop> {
        let (lock, record) = if cluster.is_first() {
            let lock = take_lock(&path)?;
            let record = read_record(&path, name)?;
            let token = if cluster.ranks() > 1 { share_lock(&lock, &path)? } else { String::new() };
            (lock, cluster.follow_first((token, record))?.1)
        } else {
            let (token, record) = cluster.follow_first((String::new(), Record::default()))?;
            (join_lock(&path, &token)?, record)
        };
        let whole_path = path.canonicalize().map_err(|error| refusal(&path, error))?;
        let own_name = format!("{KEYS_PREFIX}{:016x}", xxh3_64(whole_path.as_os_str().as_encoded_bytes()));
        Ok(WorkFolder {
            path,
            finished_layers: record.counts.len(),
            record: Mutex::new(record),
            has_same_rules: false,
            lock,
            cluster,
            scratch: scratch.map(|scratch| scratch.join(own_name)),
        })
    }

    /// The folders in which it keeps files.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        [&self.path].into_iter().chain(&self.scratch).cloned().collect()
    }

    /// Goes on from layers that another build of the program has made. You vouch that its rules were the same.
    pub fn with_same_rules(mut self) -> WorkFolder {
        self.has_same_rules = true;
        self
    }

    /// The number of layers that earlier runs had finished when the folder was opened.
    pub(crate) fn finished_layers(&self) -> usize {
        self.finished_layers
    }

    /// The rules of the census that the folder holds, if it has a layer.
    pub(crate) fn rules(&self) -> Option<u64> {
        self.record.try_lock().ok().filter(|record| !record.counts.is_empty()).map(|record| record.rules)
    }

    /// Takes the folder for one run of a census with these rules.
    pub(crate) fn enter(&self, rules: u64, stamp: Option<String>) -> Result<Run<'_>, Stop> {
        let record = self.record.try_lock().map_err(|_| refusal(&self.path, "another census is running in it"))?;
        let mut run = Run { folder: self, path: &self.path, saved: record, has_failed: false };
        if let Some(scratch) = &self.scratch {
            fs::create_dir_all(scratch).map_err(write_failure(scratch))?;
            run.empty_scratch()?;
        }
        if !self.cluster.is_first() {
            return Ok(run);
        } else if run.saved.counts.is_empty() {
            // No file of keys may be there before a record is.
            run.save(&Record { rules, stamp, ..run.saved.clone() })?;
        } else if run.saved.rules != rules {
            return Err(refusal(&self.path, "it belongs to a census with other rules, starts or symmetries"));
        } else if run.saved.stamp != stamp && !self.has_same_rules {
            let why = "another build of the program has begun it, whose rules may have been others; if they were not, say --same-rules, and else begin again in an empty folder";
            return Err(refusal(&self.path, why));
        } else {
            run.saved.stamp = stamp;
        }
        let is_missing = |name: &String| !self.path.join(name).exists();
        let missing = run.saved.sets.iter().flat_map(KeySet::file_names).find(is_missing);
        match missing {
            Some(name) => Err(damage(&self.path.join(name), "it is missing")),
            // An earlier run may have ended before the record's name reached the disk.
            None => run.sync_names().and_then(|()| run.tidy(&[])).map(|()| run),
        }
    }
}

fn file_names(folder: &Path) -> Result<Vec<String>, Stop> {
    let entries = fs::read_dir(folder).map_err(|error| refusal(folder, error))?;
    Ok(entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect())
}

/// Another rank may have deleted the file already.
fn delete(path: &Path) -> Result<(), Stop> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(refusal(path, error)),
        _ => Ok(()),
    }
}

/// A folder in the hands of one census. Only the first rank saves and deletes in it.
pub(crate) struct Run<'a> {
    folder: &'a WorkFolder,
    pub(crate) path: &'a Path,
    pub(crate) saved: MutexGuard<'a, Record>,
    /// Whether a save has failed. A system reports a lost write only once, so a second attempt would seem to succeed.
    has_failed: bool,
}

impl<'a> Run<'a> {
    /// Where children wait.
    pub(crate) fn scratch(&self) -> &'a Path {
        self.folder.scratch.as_deref().unwrap_or(self.path)
    }

    fn empty_scratch(&self) -> Result<(), Stop> {
        let Some(scratch) = self.folder.scratch.as_ref() else { return Ok(()) };
        let names = file_names(scratch).unwrap_or_default();
        names.iter().filter(|name| is_key_file(name)).try_for_each(|name| delete(&scratch.join(name)))
    }

    fn sync_names(&self) -> Result<(), Stop> {
        sync_folder(self.path).map_err(write_failure(self.path))
    }

    /// Makes this the state from which the next run goes on.
    pub(crate) fn save(&mut self, record: &Record) -> Result<(), Stop> {
        if !self.folder.cluster.is_first() {
            return Ok(());
        }
        self.has_failed = true;
        if self.folder.cluster.ranks() > 1 {
            // NFS may remember a name as missing that another node has made since, until the folder is opened.
            self.sync_names()?;
        }
        for name in record.sets.iter().filter(|set| !self.saved.sets.contains(set)).flat_map(KeySet::file_names) {
            let path = self.path.join(name);
            File::options().append(true).open(&path).and_then(sync_and_close).map_err(write_failure(&path))?;
        }
        self.sync_names()?;
        let path = self.path.join(RECORD);
        replace(&path, Wait::Always, |file| record.write(file)).map_err(write_failure(&path))?;
        record.clone_into(&mut self.saved);
        // The new name must be on the disk before the old layers go.
        self.sync_names()?;
        self.has_failed = false;
        Ok(())
    }

    /// Saves the last record of a run, and deletes what it does not need. After a failed save it changes nothing.
    pub(crate) fn finish(mut self, record: &Record) -> Result<(), Stop> {
        // What cannot be deleted now goes when the next run begins.
        let _ = self.empty_scratch();
        let _ = self.folder.scratch.as_ref().map(fs::remove_dir);
        if self.has_failed {
            return Ok(());
        }
        // What a failed layer has left goes first, so that a full disk has room for the record.
        self.tidy(&record.sets)?;
        self.save(record)?;
        self.tidy(&[])
    }

    /// Deletes our drafts and our files of keys, except those of these sets and of the saved record.
    pub(crate) fn tidy(&self, in_use: &[KeySet]) -> Result<(), Stop> {
        if !self.folder.cluster.is_first() {
            return Ok(());
        }
        let kept: HashSet<String> = in_use.iter().chain(&self.saved.sets).flat_map(KeySet::file_names).collect();
        let draft = draft_prefix(Path::new(RECORD));
        let is_spent = |name: &String| name.starts_with(&draft) || (is_key_file(name) && !kept.contains(name));
        file_names(self.path)?.into_iter().filter(is_spent).try_for_each(|name| delete(&self.path.join(name)))
    }
}
