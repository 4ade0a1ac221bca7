//! A vector that accounts for itself.

use std::ops::{Deref, DerefMut};

use super::{Budget, Lease, Stop, prefer_large_pages};

/// A vector that reserves its memory from a budget before it grows, and gives it back when it is dropped.
pub(crate) struct LeasedVec<T> {
    items: Vec<T>,
    lease: Lease,
}

impl<T> LeasedVec<T> {
    pub(crate) fn new(budget: &Budget) -> Self {
        LeasedVec { items: Vec::new(), lease: budget.empty_lease() }
    }

    /// So many copies of a value. Zeros come from the system untouched, so only the pages in use cost anything.
    pub(crate) fn filled(len: u64, value: T, budget: &Budget) -> Result<Self, Stop>
    where
        T: Clone,
    {
        let lease = budget.reserve_for::<T>(len)?;
        Ok(LeasedVec { items: vec![value; len as usize], lease })
    }

    /// For a table that is read all over.
    pub(crate) fn in_large_pages(self) -> Self {
        prefer_large_pages(&self.items);
        self
    }

    /// The same items as another type of their size, such as its atomic twin. Nothing is copied.
    pub(crate) fn map<U>(self, convert: impl FnMut(T) -> U) -> LeasedVec<U> {
        LeasedVec { items: self.items.into_iter().map(convert).collect(), lease: self.lease }
    }

    /// The vector, with room for so many more items. The caller must not add more than that.
    #[inline(always)]
    pub(crate) fn with_room(&mut self, more: usize) -> Result<&mut Vec<T>, Stop> {
        self.lease.make_room(&mut self.items, more)?;
        Ok(&mut self.items)
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) -> Result<(), Stop> {
        self.with_room(1).map(|items| items.push(item))
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    /// Makes it so many copies of a value, in the room that it has.
    #[inline(always)]
    pub(crate) fn refill(&mut self, len: usize, value: T) -> Result<(), Stop>
    where
        T: Clone,
    {
        self.clear();
        self.with_room(len).map(|items| items.resize(len, value))
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.items.clear();
    }

    pub(crate) fn retain(&mut self, stays: impl FnMut(&T) -> bool) {
        self.items.retain(stays);
    }

    /// Takes all items out, and keeps the room.
    pub(crate) fn drain(&mut self) -> std::vec::Drain<'_, T> {
        self.items.drain(..)
    }

    #[inline(always)]
    pub(crate) fn capacity(&self) -> usize {
        self.items.capacity()
    }

    /// Reserves what items own on the heap, for as long as the vector lives.
    pub(crate) fn pay_for_heap(&mut self, bytes: u64) -> Result<(), Stop> {
        self.lease.grow(bytes)
    }

    pub(crate) fn into_parts(self) -> (Vec<T>, Lease) {
        (self.items, self.lease)
    }
}

impl<T> Deref for LeasedVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for LeasedVec<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
