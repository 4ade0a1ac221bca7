//! Sets of ranks, as bits.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bitvec::store::BitStore;
use bitvec::vec::BitVec;

use super::{Budget, Lease, LeasedVec, Stop};

/// A fixed number of bits, all clear at first. With `AtomicUsize` for its words, threads may share it.
pub(crate) struct Bits<W: BitStore = usize> {
    bits: BitVec<W>,
    _lease: Lease,
}

impl<W: BitStore + From<usize>> Bits<W> {
    /// Only the pages in use cost anything, so large pages are for a set that is going to be used all over.
    pub(crate) fn new(len: u64, in_large_pages: bool, budget: &Budget) -> Result<Self, Stop> {
        let words = LeasedVec::filled(len / u64::from(usize::BITS) + 1, 0usize, budget)?;
        let (words, _lease) = if in_large_pages { words.in_large_pages() } else { words }.map(W::from).into_parts();
        Ok(Bits { bits: BitVec::from_vec(words), _lease })
    }

    #[inline]
    pub(crate) fn contains(&self, index: u64) -> bool {
        self.bits.get(index as usize).is_some_and(|bit| *bit)
    }

    /// Sets a bit, and tells whether it was clear.
    #[inline]
    pub(crate) fn insert(&mut self, index: u64) -> bool {
        !self.bits.replace(index as usize, true)
    }

    /// The words, for a scan of a whole word at a time: bit `i` is in word `i / usize::BITS`.
    #[inline(always)]
    pub(crate) fn words(&self) -> &[W] {
        self.bits.as_raw_slice()
    }

    /// The words, for the inner loops that `visited_bits` in `benches/engines/stores.rs` shows to need them.
    #[inline(always)]
    pub(crate) fn words_mut(&mut self) -> &mut [W] {
        self.bits.as_raw_mut_slice()
    }
}

impl Bits<AtomicUsize> {
    /// Sets a bit, and tells whether this thread was the first. Only a word's `fetch_or` can tell that.
    #[inline]
    pub(crate) fn claim(&self, index: u64) -> bool {
        let word = &self.words()[index as usize / usize::BITS as usize];
        let bit = 1 << (index as u32 % usize::BITS);
        word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0
    }

    #[inline]
    pub(crate) fn release(&self, index: u64) {
        self.bits.set_aliased(index as usize, false);
    }
}
