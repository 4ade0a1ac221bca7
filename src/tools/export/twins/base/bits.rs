//! The twin of `base::bits` without bitvec.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Budget, Stop};

const WORD: u64 = usize::BITS as u64;

pub struct Bits<W = usize>(Vec<W>);

impl<W: From<usize>> Bits<W> {
    pub fn new(len: u64, _: bool, _: &Budget) -> Result<Self, Stop> {
        Ok(Bits(vec![0; (len / WORD + 1) as usize].into_iter().map(W::from).collect()))
    }
    #[inline(always)]
    pub fn words(&self) -> &[W] { &self.0 }
    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [W] { &mut self.0 }
}

impl Bits {
    pub fn contains(&self, index: u64) -> bool {
        self.0.get((index / WORD) as usize).is_some_and(|word| word >> (index % WORD) & 1 == 1)
    }
    pub fn insert(&mut self, index: u64) -> bool {
        let is_new = !self.contains(index);
        self.0[(index / WORD) as usize] |= 1 << (index % WORD);
        is_new
    }
}

impl Bits<AtomicUsize> {
    pub fn claim(&self, index: u64) -> bool {
        self.0[(index / WORD) as usize].fetch_or(1 << (index % WORD), Relaxed) >> (index % WORD) & 1 == 0
    }
    pub fn release(&self, index: u64) {
        self.0[(index / WORD) as usize].fetch_and(!(1 << (index % WORD)), Relaxed);
    }
}
