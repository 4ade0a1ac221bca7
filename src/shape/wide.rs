//! Keys of more than two words.

use std::ops::{BitOr, BitXor, Not};

use super::Key;
use super::key::sealed::Number;

/// The widest key that the breadth-first engines keep. They need a spare bit.
pub(crate) const MOST_KEY_BITS: u32 = Wide::<16>::WIDTH - 1;

/// The highest word is first, so that the derived order is that of numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Wide<const N: usize>([u64; N]);

impl<const N: usize> Key for Wide<N> {}

impl<const N: usize> Number for Wide<N> {
    const WORDS: usize = N;

    #[inline(always)]
    fn with_words(mut word_at: impl FnMut(usize) -> u64) -> Self {
        let mut words = [0; N];
        for place in 0..N {
            words[N - 1 - place] = word_at(place);
        }
        Wide(words)
    }

    #[inline(always)]
    fn word(&self, place: usize) -> u64 {
        if place < N { self.0[N - 1 - place] } else { 0 }
    }
}

impl<const N: usize> Default for Wide<N> {
    fn default() -> Self {
        Wide([0; N])
    }
}

impl<const N: usize> BitOr for Wide<N> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::with_words(|place| self.word(place) | other.word(place))
    }
}

impl<const N: usize> BitXor for Wide<N> {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self::with_words(|place| self.word(place) ^ other.word(place))
    }
}

impl<const N: usize> Not for Wide<N> {
    type Output = Self;

    fn not(self) -> Self {
        Wide(self.0.map(|word| !word))
    }
}
