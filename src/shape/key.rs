//! The words that hold a packed state.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{BitOr, BitXor, Not};

use crate::base::{ShortVec, mix};
use crate::kit::low_bits;

/// Where a shape keeps its bits: one word, or several with the lowest first.
#[doc(hidden)]
pub trait Words {
    /// Flips the bits of `word`, shifted up by `at`. Where the key held zeros, that writes it.
    fn put(&mut self, at: u32, word: u64);

    /// So many bits from `at` on, up to 64.
    fn field(&self, at: u32, bits: u32) -> u64;
}

/// A shift by the whole width is only ever of a field without bits, so it may wrap.
impl Words for u64 {
    #[inline(always)]
    fn put(&mut self, at: u32, word: u64) {
        *self ^= word.wrapping_shl(at);
    }

    #[inline(always)]
    fn field(&self, at: u32, bits: u32) -> u64 {
        self.wrapping_shr(at) & low_bits(bits as usize)
    }
}

impl Words for [u64] {
    #[inline]
    fn put(&mut self, at: u32, word: u64) {
        let place = at as usize / 64;
        if let Some(low) = self.get_mut(place) {
            *low ^= word << (at % 64);
        }
        if let Some(high) = self.get_mut(place + 1) {
            *high ^= word >> 1 >> (63 - at % 64);
        }
    }

    #[inline]
    fn field(&self, at: u32, bits: u32) -> u64 {
        let word = |place: usize| self.get(place).copied().unwrap_or(0);
        let place = at as usize / 64;
        (word(place) >> (at % 64) | word(place + 1) << 1 << (63 - at % 64)) & low_bits(bits as usize)
    }
}

/// A key of any width, in just the words that [`words_for`] gives.
pub(crate) type AnyKey = ShortVec<u64, 4>;

#[inline]
pub(crate) fn words_for(bits: u32) -> usize {
    (bits.max(1) as usize + 63) / 64
}

#[inline]
pub(crate) fn blank_key(bits: u32) -> AnyKey {
    std::iter::repeat(0).take(words_for(bits)).collect()
}

/// Whether a key is less than another of its length, as a number.
#[inline]
pub(crate) fn is_less(key: &[u64], other: &[u64]) -> bool {
    key.iter().rev().lt(other.iter().rev())
}

/// The bits that tell so many values apart.
#[inline(always)]
pub(crate) fn bits_for(count: u64) -> u32 {
    64 - count.saturating_sub(1).leading_zeros()
}

/// `u64` or `u128`.
pub trait Key:
    sealed::Number
    + Copy
    + Default
    + Debug
    + Ord
    + Hash
    + Send
    + Sync
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + 'static
{
}

pub(super) mod sealed {
    use super::{AnyKey, mix};

    /// A whole number of some words. Its arithmetic wraps.
    pub trait Number: Copy {
        const WORDS: usize;
        const WIDTH: u32 = 64 * Self::WORDS as u32;

        /// The number that has this word at each place, the lowest first.
        fn with_words(word_at: impl FnMut(usize) -> u64) -> Self;

        /// The word at a place; 0 past the last.
        fn word(&self, place: usize) -> u64;

        #[inline(always)]
        fn from_words(words: &[u64]) -> Self {
            Self::with_words(|place| words.get(place).copied().unwrap_or(0))
        }

        #[inline(always)]
        fn to_words(self, words: usize) -> AnyKey {
            (0..words).map(|place| self.word(place)).collect()
        }

        /// One word that depends on all of them.
        #[inline(always)]
        fn digest(self) -> u64 {
            (1..Self::WORDS).rev().fold(0, |hash, place| mix(hash, self.word(place))) ^ self.word(0)
        }
    }
}

impl Key for u64 {}

impl sealed::Number for u64 {
    const WORDS: usize = 1;

    #[inline(always)]
    fn with_words(mut word_at: impl FnMut(usize) -> u64) -> u64 {
        word_at(0)
    }

    #[inline(always)]
    fn word(&self, place: usize) -> u64 {
        if place == 0 { *self } else { 0 }
    }
}

impl Key for u128 {}

impl sealed::Number for u128 {
    const WORDS: usize = 2;

    #[inline(always)]
    fn with_words(mut word_at: impl FnMut(usize) -> u64) -> u128 {
        u128::from(word_at(0)) | u128::from(word_at(1)) << 64
    }

    #[inline(always)]
    fn word(&self, place: usize) -> u64 {
        if place < 2 { (self >> (64 * place)) as u64 } else { 0 }
    }
}
