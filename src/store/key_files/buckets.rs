//! The children of a layer, by ranges of their keys: in memory as far as they fit, and else in a file for each range.

use std::mem::size_of;
use std::sync::Mutex;

use super::blocks::{KEYS_PER_BLOCK, KeyFile};
use crate::base::{Budget, Lease, Stop, lock, threads};
use crate::shapes::Key;
use crate::store::work_folder::MOST_SHARDS;

/// A thread gathers so many children for a bucket before it takes the bucket's lock.
pub(crate) const HANDOVER: usize = 32;

/// The buffers of the files that one thread reads and writes, for each byte of a key.
const FILE_BYTES_PER_THREAD: u64 = 80 << 10;

/// How the memory is divided for one layer.
pub(crate) struct Sizes {
    /// The files of the new layer, each of which is one thread's task.
    pub(crate) shards: usize,
    /// A multiple of the shards.
    pub(crate) buckets: usize,
    /// The keys that a bucket holds before it writes them out.
    pub(crate) bucket_room: usize,
    /// The keys that one thread sorts at once.
    sort_room: usize,
    _lease: Lease,
}

impl Sizes {
    /// For about so many children, which are to be told from so many known keys. Half of the memory is for the buckets,
    /// three eighths for sorting, and the rest for handing over.
    pub(crate) fn new<K>(children: u64, known: u64, budget: &Budget) -> Result<Sizes, Stop> {
        const LEAST_BUCKET_ROOM: u64 = 1024;
        const LEAST_SORT_ROOM: u64 = 4 * KEYS_PER_BLOCK as u64;
        let threads = threads() as u64;
        let file_room = threads * FILE_BYTES_PER_THREAD;
        let room = (budget.memory_left() / size_of::<K>() as u64).saturating_sub(file_room);
        let most_to_sort = (room / 8 * 3 / threads).max(LEAST_SORT_ROOM);
        let most_buckets = (room / 2 / LEAST_BUCKET_ROOM).min(room / 8 / threads / HANDOVER as u64);
        let most_buckets = 1 << most_buckets.clamp(1, 1 << 20).ilog2();

        let shards = ((children + known / 4) >> 16).clamp(1, 4 * threads).next_power_of_two();
        let shards = shards.min(most_buckets).min(MOST_SHARDS as u64);
        // A bucket that fits the cache sorts fastest, but more than a few hundred files make the writes short.
        let buckets = (children >> 17).min(256).max(children / (most_to_sort / 4 * 3) + 1);
        let buckets = buckets.next_power_of_two().clamp(shards, most_buckets);
        let enough = children / buckets / 4 * 5;
        let sort_room = (enough + LEAST_SORT_ROOM).min(most_to_sort);
        let threads_room = threads * (sort_room + buckets * HANDOVER as u64);
        let buckets_room = room.saturating_sub(threads_room).min(room / 2);
        let bucket_room = enough.min(buckets_room / (buckets + threads)).max(LEAST_BUCKET_ROOM);
        let keys = (buckets + threads) * bucket_room + threads_room;
        Ok(Sizes {
            _lease: budget.reserve_for::<K>(keys + file_room)?,
            shards: shards as usize,
            buckets: buckets as usize,
            bucket_room: bucket_room as usize,
            sort_room: sort_room as usize,
        })
    }
}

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

    #[test]
    fn a_bucket_far_larger_than_expected_gives_each_key_once_and_in_order() {
        let folder = tempfile::tempdir().unwrap();
        let sizes = Sizes::new::<u64>(10, 0, &Budget::unlimited()).unwrap();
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
