//! The priority queue of the best-first engines: a radix heap whose lowest level has a bucket for each priority.

use std::mem::take;

use crate::base::{Budget, Lease, Stop};

/// The priorities that differ from the present one only in their lowest byte each have a bucket.
const BUCKETS: usize = 256;

/// A queue whose priorities never fall below that of the last entry taken. Among equals, the newest goes first.
pub(crate) struct Queue<'a, T> {
    /// A bucket has room only from its first entry until its turn is over.
    near: Vec<Vec<T>>,
    /// A bit for each bucket that has room.
    occupied: [u64; BUCKETS / 64],
    /// The other entries with their priorities, by the highest bit in which those differ from the present one.
    far: Vec<Vec<(u64, T)>>,
    /// Emptied buckets, whose room is used again while it is still in the cache.
    spare: Vec<Vec<T>>,
    current: u64,
    /// The heap that an entry owns.
    owned_bytes: u64,
    budget: &'a Budget,
    lease: Lease,
}

impl<'a, T> Queue<'a, T> {
    pub(crate) fn new(owned_bytes: u64, budget: &'a Budget) -> Self {
        let mut near = Vec::new();
        near.resize_with(BUCKETS, Vec::new);
        let occupied = [0; BUCKETS / 64];
        Queue {
            near,
            occupied,
            far: Vec::new(),
            spare: Vec::new(),
            current: 0,
            owned_bytes,
            budget,
            lease: budget.empty_lease(),
        }
    }

    /// The priority of the present bucket.
    #[inline(always)]
    pub(crate) fn current(&self) -> u64 {
        self.current
    }

    /// The entries of the present priority, the next one last.
    #[inline(always)]
    pub(crate) fn bucket(&mut self) -> &mut Vec<T> {
        &mut self.near[self.current as usize % BUCKETS]
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, priority: u64, entry: T) -> Result<(), Stop> {
        let bucket = &mut self.near[priority as usize % BUCKETS];
        if priority ^ self.current >= BUCKETS as u64 || bucket.len() == bucket.capacity() {
            return self.push_slowly(priority, entry);
        }
        bucket.push(entry);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn push_slowly(&mut self, priority: u64, entry: T) -> Result<(), Stop> {
        if priority ^ self.current >= BUCKETS as u64 {
            let level = (priority ^ self.current).ilog2() as usize;
            self.far.resize_with(self.far.len().max(level + 1), Vec::new);
            return push_paying(&mut self.far[level], (priority, entry), self.owned_bytes, &mut self.lease);
        }
        let place = priority as usize % BUCKETS;
        if self.near[place].capacity() == 0 {
            self.near[place] = self.spare.pop().unwrap_or_default();
            self.occupied[place / 64] |= 1 << (place % 64);
        }
        push_paying(&mut self.near[place], entry, self.owned_bytes, &mut self.lease)
    }

    /// An entry of the least priority, which is then the [present](Self::current) one.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Result<Option<T>, Stop> {
        if self.bucket().is_empty() {
            self.advance()?;
        }
        Ok(self.bucket().pop())
    }

    /// All entries of the least priority; none if the queue is empty. `emptied` is the last such list, for its room.
    pub(crate) fn pop_all(&mut self, mut emptied: Vec<T>) -> Result<Vec<T>, Stop> {
        emptied.clear();
        self.recycle(emptied);
        if self.bucket().is_empty() {
            self.advance()?;
        }
        Ok(take(self.bucket()))
    }

    fn recycle(&mut self, bucket: Vec<T>) {
        if bucket.capacity() > 0 {
            self.spare.push(bucket);
        }
    }

    /// Leaves the present bucket, which must be empty, for the next that has an entry, if there is one.
    #[inline(never)]
    pub(crate) fn advance(&mut self) -> Result<(), Stop> {
        let place = self.current as usize % BUCKETS;
        let emptied = take(&mut self.near[place]);
        self.recycle(emptied);
        self.occupied[place / 64] &= !(1 << (place % 64));
        if let Some(word) = self.occupied.iter().position(|&word| word != 0) {
            self.current += (64 * word + self.occupied[word].trailing_zeros() as usize - place) as u64;
        } else if let Some(level) = self.far.iter().position(|entries| !entries.is_empty()) {
            let mut entries = take(&mut self.far[level]);
            self.current = entries.iter().fold(u64::MAX, |least, entry| least.min(entry.0));
            for (priority, entry) in entries.drain(..) {
                self.push(priority, entry)?;
            }
            self.far[level] = entries;
        }
        self.budget.reach(self.current);
        Ok(())
    }
}

fn push_paying<T>(list: &mut Vec<T>, entry: T, owned_bytes: u64, lease: &mut Lease) -> Result<(), Stop> {
    let room = list.capacity();
    lease.make_room(list, 1)?;
    list.push(entry);
    if list.capacity() > room { lease.grow((list.capacity() - room) as u64 * owned_bytes) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::BinaryHeap;

    use super::*;

    #[test]
    fn it_gives_the_priorities_in_the_order_of_a_binary_heap() {
        let budget = Budget::unlimited();
        for widest_step in [1, 3, 300, 1 << 20, 1 << 50] {
            let mut dice = oorandom::Rand64::new(widest_step.into());
            let mut queue = Queue::new(0, &budget);
            let mut heap = BinaryHeap::new();
            for round in 0..6000 {
                for _ in 0..dice.rand_range(0..if round < 2000 { 4 } else { 1 }) {
                    let priority = queue.current() + dice.rand_range(0..widest_step + 1);
                    queue.push(priority, priority).unwrap();
                    heap.push(Reverse(priority));
                }
                let taken = queue.pop().unwrap();
                assert_eq!(taken, heap.pop().map(|least| least.0));
                assert!(taken.is_none_or(|priority| priority == queue.current()));
            }
            assert!(heap.is_empty());
        }
    }
}
