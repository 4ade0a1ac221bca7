//! The children of a layer, by ranges of their keys: in memory as far as they fit, and else in a file for each range.

use std::sync::Mutex;

use super::blocks::{KEYS_PER_BLOCK, KeyFile};
use super::sizes::Sizes;
use crate::base::{Stop, lock};
use crate::shapes::Key;

/// A thread gathers so many children for a bucket before it takes the bucket's lock.
pub(crate) const HANDOVER: usize = 32;

pub(crate) struct Bucket<K> {
    keys: Mutex<Vec<K>>,
    file: Mutex<KeyFile>,
}

fn sort_without_duplicates<K: Key>(keys: &mut Vec<K>) {
    keys.sort_unstable();
    // Whether a key repeats cannot be predicted, so each is written, and counted only if it does not.
    let Some(&(mut last)) = keys.first() else { return };
    let mut kept = 1;
    for at in 1..keys.len() {
        let key = keys[at];
        keys[kept] = key;
        kept += usize::from(key != last);
        last = key;
    }
    keys.truncate(kept);
}

impl<K: Key> Bucket<K> {
    pub(crate) fn new(file: KeyFile, sizes: &Sizes) -> Self {
        Bucket { keys: Mutex::new(Vec::with_capacity(sizes.bucket_room)), file: Mutex::new(file) }
    }

    /// Takes the children out of the list, which holds at most [`HANDOVER`]. A full bucket changes its room for the
    /// thread's spare one, so that no other thread waits for the write.
    #[inline(never)]
    pub(crate) fn receive(&self, children: &mut Vec<K>, spare: &mut Vec<K>, sizes: &Sizes) -> Result<(), Stop> {
        let mut keys = lock(&self.keys);
        keys.append(children);
        if keys.len() + HANDOVER <= sizes.bucket_room {
            return Ok(());
        }
        spare.clear();
        spare.reserve_exact(sizes.bucket_room);
        std::mem::swap(&mut *keys, spare);
        drop(keys);
        sort_without_duplicates(spare);
        lock(&self.file).append(spare)
    }

    pub(crate) fn has_spilled(&self) -> bool {
        lock(&self.file).len > 0
    }

    /// Empties the bucket, and shows its distinct keys in order: all at once, or in several lists if they are too many.
    pub(crate) fn drain(
        &self,
        sizes: &Sizes,
        mut show: impl FnMut(&mut Vec<K>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut held = std::mem::take(&mut *lock(&self.keys));
        let file = lock(&self.file).clone();
        if file.len == 0 {
            sort_without_duplicates(&mut held);
            return show(&mut held);
        }
        let mut keys = Vec::with_capacity(sizes.sort_room);
        let mut block = Vec::new();
        let mut shown_to = None;
        loop {
            // Once the room is too small, only the keys up to this one are kept, and the others wait for another pass.
            let mut last = None;
            let mut take = |block: &[K]| {
                if keys.len() + block.len() > sizes.sort_room {
                    sort_without_duplicates(&mut keys);
                    if keys.len() > sizes.sort_room / 4 * 3 {
                        keys.truncate(sizes.sort_room / 4 * 3);
                        last = keys.last().copied();
                    }
                }
                keys.extend(block.iter().filter(|&&key| Some(key) > shown_to && last.is_none_or(|last| key <= last)));
            };
            held.chunks(KEYS_PER_BLOCK).for_each(&mut take);
            let mut blocks = file.clone().blocks();
            while blocks.next(&mut block)? {
                take(&block);
            }
            sort_without_duplicates(&mut keys);
            show(&mut keys)?;
            keys.clear();
            if last.is_none() {
                return file.remove();
            }
            shown_to = last;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Budget;
    use crate::store::cluster::Cluster;

    #[test]
    fn a_bucket_far_larger_than_expected_gives_each_key_once_and_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let sizes = Sizes::new::<u64>(10, 0, &Cluster::default(), &Budget::unlimited()).unwrap();
        let bucket = Bucket::new(KeyFile::new(folder.path(), "bucket", 0, 0), &sizes);
        for number in 0..200_000u64 {
            bucket.receive(&mut vec![number * 7919 % 70_001], &mut Vec::new(), &sizes).unwrap();
        }
        let mut lists = Vec::new();
        let show = |keys: &mut Vec<u64>| {
            lists.push(keys.clone());
            Ok(())
        };
        bucket.drain(&sizes, show).unwrap();
        assert!(lists.len() > 1 && lists.concat() == Vec::from_iter(0..70_001));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
