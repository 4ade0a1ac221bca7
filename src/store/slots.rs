//! The hash table behind every set that numbers its members.
//!
//! It holds only `hash << 32 | number + 1`, at a place given by the hash's top bits. So a lookup can be prefetched, it
//! touches a member only when 32 bits of hash agree, and growth is one sequential pass that reads no member.
//! hashbrown's `HashTable` can do neither the first nor the last: `numbering` in `benches/engines/stores.rs` races the two.

use crate::base::{Budget, LeasedVec, Stop, prefetch};

pub(crate) struct Slots<'a> {
    words: LeasedVec<u64>,
    /// A hash's place is its top bits: this many are dropped.
    shift: u32,
    budget: &'a Budget,
}

impl<'a> Slots<'a> {
    pub(crate) fn new(budget: &'a Budget) -> Self {
        Slots { words: LeasedVec::new(budget), shift: 31, budget }
    }

    #[inline(always)]
    pub(crate) fn fetch(&self, hash: u32) {
        prefetch(&self.words, (hash >> self.shift) as usize);
    }

    /// The place of the slot whose number `is_sought`, with that number; or else the free place where it belongs.
    #[inline(always)]
    pub(crate) fn probe(&self, hash: u32, is_sought: impl Fn(usize) -> bool) -> (usize, Option<usize>) {
        let words = &*self.words;
        let mut place = (hash >> self.shift) as usize;
        while let Some(&slot @ 1..) = words.get(place) {
            let number = slot as u32 as usize - 1;
            if (slot >> 32) as u32 == hash && is_sought(number) {
                return (place, Some(number));
            }
            place = (place + 1) & (words.len() - 1);
        }
        (place, None)
    }

    #[inline(always)]
    pub(crate) fn occupy(&mut self, place: usize, hash: u32, number: usize) {
        self.words[place] = u64::from(hash) << 32 | (number as u64 + 1);
    }

    /// Makes room for so many in all.
    #[inline(always)]
    pub(crate) fn make_room(&mut self, count: usize) -> Result<(), Stop> {
        while count * 8 > self.words.len() * 5 {
            self.grow()?;
        }
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        self.words.fill(0);
    }

    #[cold]
    #[inline]
    fn grow(&mut self) -> Result<(), Stop> {
        let doublings = if self.words.len() < 1 << 14 { 2 } else { 1 };
        let shift =
            self.shift.checked_sub(doublings).ok_or_else(|| Stop::capacity("over 2.6 billion hashed states"))?;
        let len = 1usize << (32 - shift);
        let mut words = LeasedVec::filled(len as u64, 0, self.budget)?.in_large_pages();
        for batch in self.words.chunks(1 << 16) {
            self.budget.spend(0)?;
            for &slot in batch.iter().filter(|&&slot| slot != 0) {
                let mut place = (slot >> 32 >> shift) as usize;
                while words[place] != 0 {
                    place = (place + 1) & (len - 1);
                }
                words[place] = slot;
            }
        }
        self.words = words;
        self.shift = shift;
        Ok(())
    }
}
