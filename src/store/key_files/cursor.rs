//! Reading one range of a sorted set of keys, in order.

use std::vec;

use super::blocks::{Blocks, KeyFile};
use crate::base::Stop;
use crate::shapes::Key;

pub(crate) struct Cursor<K> {
    files: vec::IntoIter<KeyFile>,
    blocks: Option<Blocks>,
    block: Vec<K>,
    at: usize,
}

impl<K: Key> Cursor<K> {
    /// Over these files, one after the other.
    pub(crate) fn new(files: Vec<KeyFile>) -> Self {
        Cursor { files: files.into_iter(), blocks: None, block: Vec::new(), at: 0 }
    }

    /// The next keys, without passing them. Empty at the end.
    pub(crate) fn ahead(&mut self) -> Result<&[K], Stop> {
        while self.at == self.block.len() {
            self.at = 0;
            if !self.blocks.as_mut().map_or(Ok(false), |blocks| blocks.next(&mut self.block))? {
                let Some(file) = self.files.next() else { break };
                self.blocks = Some(file.blocks());
            }
        }
        Ok(&self.block[self.at..])
    }

    pub(crate) fn pass(&mut self, count: usize) {
        self.at += count;
    }

    /// Takes the set's keys out of a sorted list. The next list must hold greater keys.
    pub(crate) fn remove_from(&mut self, keys: &mut Vec<K>) -> Result<(), Stop> {
        let mut kept = 0;
        let mut done = 0;
        while done < keys.len() {
            let known = self.ahead()?;
            if known.is_empty() {
                break;
            }
            let mut passed = known.partition_point(|&key| key < keys[done]);
            // Which list is behind cannot be predicted, so no branch asks.
            while let (Some(&key), Some(&other)) = (keys.get(done), known.get(passed)) {
                keys[kept] = key;
                kept += usize::from(key < other);
                done += usize::from(key <= other);
                passed += usize::from(other <= key);
            }
            self.pass(passed);
        }
        keys.drain(kept..done);
        Ok(())
    }
}
