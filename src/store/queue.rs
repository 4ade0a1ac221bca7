//! A priority queue whose priorities never fall: a ring of buckets for the near ones, and a tree for the far ones.

use std::collections::BTreeMap;

use crate::base::{Budget, Lease, Stop};

const RING: usize = 256;

pub(crate) struct BucketQueue<'a, T> {
    /// Each bucket is a stack, so that among equals the newest entry goes first.
    ring: Box<[Vec<T>; RING]>,
    far: BTreeMap<u64, Vec<T>>,
    /// Emptied buckets, whose room is used again while it is still in the cache.
    spare: Vec<Vec<T>>,
    current: u64,
    /// The heap that an entry owns.
    owned_bytes: u64,
    budget: &'a Budget,
    lease: Lease,
}

impl<'a, T> BucketQueue<'a, T> {
    pub(crate) fn new(owned_bytes: u64, budget: &'a Budget) -> Self {
        let ring = Box::new(std::array::from_fn(|_| Vec::new()));
        BucketQueue {
            ring,
            far: BTreeMap::new(),
            spare: Vec::new(),
            current: 0,
            owned_bytes,
            budget,
            lease: budget.empty_lease(),
        }
    }

    /// The priority must be at least that of the last entry that was taken.
    #[inline(always)]
    pub(crate) fn push(&mut self, priority: u64, entry: T) -> Result<(), Stop> {
        let bucket = &mut self.ring[priority as usize % RING];
        if priority - self.current >= RING as u64 || bucket.len() == bucket.capacity() {
            return self.push_slowly(priority, entry);
        }
        bucket.push(entry);
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn push_slowly(&mut self, priority: u64, entry: T) -> Result<(), Stop> {
        const BYTES_PER_TREE_ENTRY: u64 = 64;
        let is_far = priority - self.current >= RING as u64;
        let bucket =
            if is_far { self.far.entry(priority).or_default() } else { &mut self.ring[priority as usize % RING] };
        if bucket.capacity() == 0 {
            *bucket = self.spare.pop().unwrap_or_default();
        }
        let room = bucket.capacity();
        self.budget.make_room(bucket, 1, &mut self.lease)?;
        let more_bytes =
            (bucket.capacity() - room) as u64 * self.owned_bytes + if room == 0 { BYTES_PER_TREE_ENTRY } else { 0 };
        bucket.push(entry);
        self.budget.extend(&mut self.lease, more_bytes)
    }

    /// An entry of the least priority, and that priority.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<(u64, T)> {
        loop {
            if let Some(entry) = self.ring[self.current as usize % RING].pop() {
                return Some((self.current, entry));
            }
            self.advance()?;
        }
    }

    /// All entries of the least priority, and that priority. `emptied` is the last such list, for its room.
    pub(crate) fn pop_all(&mut self, mut emptied: Vec<T>) -> Option<(u64, Vec<T>)> {
        emptied.clear();
        self.recycle(emptied);
        if self.ring[self.current as usize % RING].is_empty() {
            self.advance()?;
        }
        Some((self.current, std::mem::take(&mut self.ring[self.current as usize % RING])))
    }

    fn recycle(&mut self, bucket: Vec<T>) {
        if bucket.capacity() > 0 {
            self.spare.push(bucket);
        }
    }

    /// Goes on to the next priority that has an entry, if there is one.
    #[inline(never)]
    fn advance(&mut self) -> Option<()> {
        let near = (1..RING as u64).find_map(|ahead| {
            self.current.checked_add(ahead).filter(|&next| !self.ring[next as usize % RING].is_empty())
        });
        let emptied = std::mem::take(&mut self.ring[self.current as usize % RING]);
        self.recycle(emptied);
        self.current = near.into_iter().chain(self.far.keys().next().copied()).min()?;
        if let Some(mut due) = self.far.remove(&self.current) {
            let bucket = &mut self.ring[self.current as usize % RING];
            if bucket.len() < due.len() {
                std::mem::swap(bucket, &mut due);
            }
            bucket.append(&mut due);
            self.recycle(due);
        }
        self.budget.reach(self.current);
        Some(())
    }
}
