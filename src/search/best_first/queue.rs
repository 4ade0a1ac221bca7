//! A priority queue of state numbers: buckets for small priorities, and a heap for the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

use crate::base::{Budget, Lease, Stop};

/// Above this, buckets would be mostly empty.
const BUCKETS: u64 = 1 << 14;

pub(crate) struct Queue<'a> {
    /// Each bucket is a stack, so that among equals the newest state, usually the deepest, goes first.
    buckets: Vec<Vec<u32>>,
    /// No bucket before this one holds anything. An inconsistent heuristic moves it back.
    lowest: usize,
    /// The buckets before this one have been put in order.
    sorted: usize,
    heap: BinaryHeap<(Reverse<u64>, u32)>,
    budget: &'a Budget,
    lease: Lease,
}

impl<'a> Queue<'a> {
    pub(crate) fn new(budget: &'a Budget) -> Self {
        Queue {
            buckets: Vec::new(),
            lowest: 0,
            sorted: 0,
            heap: BinaryHeap::new(),
            budget,
            lease: budget.empty_lease(),
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, priority: u64, number: usize) -> Result<(), Stop> {
        if priority >= BUCKETS {
            if self.heap.len() == self.heap.capacity() {
                let mut items = take(&mut self.heap).into_vec();
                self.budget.make_room(&mut items, 1, &mut self.lease)?;
                self.heap = items.into();
            }
            self.heap.push((Reverse(priority), number as u32));
            return Ok(());
        }
        let bucket = priority as usize;
        if bucket >= self.buckets.len() {
            self.buckets.resize_with(bucket + 1, Vec::new);
        }
        self.budget.make_room(&mut self.buckets[bucket], 1, &mut self.lease)?;
        self.buckets[bucket].push(number as u32);
        self.lowest = self.lowest.min(bucket);
        Ok(())
    }

    /// When a bucket's turn first comes, it is put in order, so that the least `estimate` goes first.
    #[inline]
    pub(crate) fn pop(&mut self, estimate: &dyn Fn(u32) -> u64) -> Option<(u64, usize)> {
        while let Some(bucket) = self.buckets.get_mut(self.lowest) {
            if self.lowest >= self.sorted {
                self.sorted = self.lowest + 1;
                bucket.sort_unstable_by_key(|&number| Reverse(estimate(number)));
            }
            match bucket.pop() {
                Some(number) => return Some((self.lowest as u64, number as usize)),
                None => self.lowest += 1,
            }
        }
        self.heap.pop().map(|(priority, number)| (priority.0, number as usize))
    }
}
