//! Files of keys: blocks that are each sorted, compressed and checked.
//!
//! ```text
//! block:  length of the rest (4 bytes) | checksum (8) | first key (16, or its width) | group | group | ...
//! group:  number of keys (1) | bytes for each (1) | each key's distance from the one before
//! ```

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::arithmetic::{length, minus, plus};
use crate::base::Stop;
use crate::base::files::{close, sync_and_close};
use crate::kit::low_bits;
use crate::shapes::Key;
use crate::store::work_folder::{damage, refusal, write_failure};

pub(crate) const KEYS_PER_BLOCK: usize = 4096;
const KEYS_PER_GROUP: usize = 64;
const HEAD_BYTES: usize = 12;
const BUFFER_BYTES: usize = 1 << 16;

/// The bytes of a block's first key.
fn key_bytes<K: Key>() -> usize {
    8 * K::WORDS.max(2)
}

/// Writes a key whole, the lowest byte first.
#[inline(always)]
fn write_key<K: Key>(key: K, bytes: &mut [u8]) {
    for (place, word) in bytes[..8 * K::WORDS].chunks_exact_mut(8).enumerate() {
        word.copy_from_slice(&key.word(place).to_le_bytes());
    }
}

/// The key in the first `width` of these bytes, of which there are enough for any.
#[inline(always)]
fn read_key<K: Key>(bytes: &[u8], width: usize) -> K {
    K::with_words(|place| {
        let word = bytes[8 * place..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word));
        word & low_bits(8 * width.saturating_sub(8 * place))
    })
}

/// Appends the body of a block of sorted keys.
fn encode<K: Key>(keys: &[K], bytes: &mut Vec<u8>) {
    let mut last = keys[0];
    let mut packed = vec![0; key_bytes::<K>() * KEYS_PER_GROUP];
    write_key(last, &mut packed);
    bytes.extend_from_slice(&packed[..key_bytes::<K>()]);
    for group in keys.chunks(KEYS_PER_GROUP) {
        let mut gaps = [K::default(); KEYS_PER_GROUP];
        for (gap, &key) in gaps.iter_mut().zip(group) {
            *gap = minus(key, last);
            last = key;
        }
        let width = length(gaps.into_iter().fold(K::default(), K::bitor)).div_ceil(8).max(1) as usize;
        // Each gap is written whole, and the next one overwrites its spare bytes.
        for (number, gap) in gaps.into_iter().enumerate() {
            write_key(gap, &mut packed[number * width..]);
        }
        bytes.extend([group.len() as u8, width as u8]);
        bytes.extend_from_slice(&packed[..group.len() * width]);
    }
}

/// Appends the keys of a block's body; `None` if it is none.
pub(crate) fn decode<K: Key>(body: &[u8], keys: &mut Vec<K>) -> Option<()> {
    let (first, mut groups) = body.split_at_checked(key_bytes::<K>())?;
    let mut last: K = read_key(first, first.len());
    let mut packed = vec![0; key_bytes::<K>() * KEYS_PER_GROUP];
    while let Some((head, rest)) = groups.split_first_chunk() {
        let [len, width] = head.map(usize::from);
        if len > KEYS_PER_GROUP || !(1..=key_bytes::<K>()).contains(&width) {
            return None;
        }
        let gaps;
        (gaps, groups) = rest.split_at_checked(len * width)?;
        packed[..gaps.len()].copy_from_slice(gaps);
        keys.extend((0..len).map(|number| {
            last = plus(last, read_key(&packed[number * width..], width));
            last
        }));
    }
    groups.is_empty().then_some(())
}

/// One file of a census. A block's checksum depends on all of this and on its place, so no other can stand in for it.
#[derive(Clone)]
pub(crate) struct KeyFile {
    path: PathBuf,
    seed: u64,
    /// The keys in the file.
    pub(crate) len: u64,
}

impl KeyFile {
    pub(crate) fn new(folder: &Path, name: &str, rules: u64, len: u64) -> Self {
        KeyFile { path: folder.join(name), seed: xxh3_64(name.as_bytes()) ^ rules, len }
    }

    /// Adds sorted keys to the end. The file is not held open, because a census may be filling thousands.
    pub(crate) fn append<K: Key>(&mut self, keys: &[K]) -> Result<(), Stop> {
        if keys.is_empty() {
            return Ok(());
        }
        let failure = write_failure(&self.path);
        let file = if self.len == 0 { File::create(&self.path) } else { File::options().append(true).open(&self.path) };
        let mut file = file.map_err(&failure)?;
        let mut bytes = Vec::new();
        for block in keys.chunks(KEYS_PER_BLOCK) {
            let start = bytes.len();
            bytes.extend([0; HEAD_BYTES]);
            encode(block, &mut bytes);
            let (head, body) = bytes[start..].split_at_mut(HEAD_BYTES);
            head[..4].copy_from_slice(&(body.len() as u32).to_le_bytes());
            head[4..].copy_from_slice(&xxh3_64_with_seed(body, self.seed.wrapping_add(self.len)).to_le_bytes());
            self.len += block.len() as u64;
            if bytes.len() >= BUFFER_BYTES {
                file.write_all(&bytes).map_err(&failure)?;
                bytes.clear();
            }
        }
        file.write_all(&bytes).and_then(|()| close(file)).map_err(failure)
    }

    /// Waits until the file is on the disk.
    pub(crate) fn sync(&self) -> Result<(), Stop> {
        if self.len == 0 {
            return Ok(());
        }
        File::options().append(true).open(&self.path).and_then(sync_and_close).map_err(write_failure(&self.path))
    }

    pub(crate) fn remove(&self) -> Result<(), Stop> {
        if self.len == 0 { Ok(()) } else { fs::remove_file(&self.path).map_err(|error| refusal(&self.path, error)) }
    }

    pub(crate) fn blocks(self) -> Blocks {
        Blocks { file: self, stream: None, read: 0, body: Vec::new() }
    }
}

/// A file that is being read from its start.
pub(crate) struct Blocks {
    file: KeyFile,
    stream: Option<BufReader<File>>,
    read: u64,
    body: Vec<u8>,
}

impl Blocks {
    /// Replaces `keys` by those of the next block, and tells whether there was one.
    pub(crate) fn next<K: Key>(&mut self, keys: &mut Vec<K>) -> Result<bool, Stop> {
        keys.clear();
        if self.read == self.file.len {
            return Ok(false);
        }
        self.read_block(keys).map(|()| true).map_err(|error| match error.kind() {
            ErrorKind::InvalidData => damage(&self.file.path, "it is damaged"),
            ErrorKind::UnexpectedEof => damage(&self.file.path, "it is cut short"),
            ErrorKind::NotFound => damage(&self.file.path, "it is missing"),
            _ => refusal(&self.file.path, error),
        })
    }

    fn read_block<K: Key>(&mut self, keys: &mut Vec<K>) -> io::Result<()> {
        let stream = match &mut self.stream {
            Some(stream) => stream,
            None => self.stream.insert(BufReader::with_capacity(BUFFER_BYTES, File::open(&self.file.path)?)),
        };
        let mut len = [0; 4];
        let mut checksum = [0; 8];
        stream.read_exact(&mut len)?;
        stream.read_exact(&mut checksum)?;
        self.body.resize((u32::from_le_bytes(len) as usize).min((key_bytes::<K>() + 1) * KEYS_PER_BLOCK), 0);
        stream.read_exact(&mut self.body)?;
        let is_whole = xxh3_64_with_seed(&self.body, self.file.seed.wrapping_add(self.read)).to_le_bytes() == checksum
            && decode(&self.body, keys).is_some()
            && (1..=self.file.len - self.read).contains(&(keys.len() as u64));
        self.read += keys.len() as u64;
        if is_whole { Ok(()) } else { Err(ErrorKind::InvalidData.into()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorted_keys_of_any_width_come_back() {
        let mut dice = oorandom::Rand64::new(1);
        for bits in 1..=127 {
            let draw = |_| (u128::from(dice.rand_u64()) << 64 | u128::from(dice.rand_u64())) >> (128 - bits);
            let mut keys = Vec::from_iter((0..bits * 3).map(draw));
            keys.sort_unstable();
            let mut body = Vec::new();
            let mut back = Vec::<u128>::new();
            encode(&keys, &mut body);
            assert!(decode(&body, &mut back).is_some() && back == keys);
            assert!(decode(&body[..body.len() - 1], &mut back).is_none());
        }
    }
}
