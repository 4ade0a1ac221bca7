//! A one-to-one scrambling of keys, which spreads any set of them evenly over their range.
//!
//! So the top bits of a scrambled key cut a layer into equal buckets, however many are wanted, and the first few keys of
//! a sorted layer are a fair sample. It is part of the stored format.

use super::arithmetic::{minus, shifted_down, times};
use crate::kit::low_bits;
use crate::shapes::Key;

/// The words of the factor, which are repeated for a wider key.
const FACTOR: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0x2360_ed05_1fc6_5da4];

/// The keys of so many bits.
#[derive(Clone, Copy)]
pub(crate) struct Scrambling<K> {
    pub(crate) bits: u32,
    factor: K,
    inverse: K,
}

impl<K: Key> Scrambling<K> {
    pub(crate) fn new(bits: u32) -> Self {
        let factor = K::with_words(|place| FACTOR[place % 2]);
        // Each round of Newton's method doubles the bits that are right.
        let mut inverse = factor;
        while times(factor, inverse) != K::from_words(&[1]) {
            inverse = times(inverse, minus(K::from_words(&[2]), times(factor, inverse)));
        }
        Scrambling { bits, factor, inverse }
    }

    /// This undoes itself, because the high half stays as it is.
    #[inline(always)]
    fn fold(&self, key: K) -> K {
        key ^ shifted_down(key, self.bits.div_ceil(2))
    }

    #[inline(always)]
    fn times(&self, key: K, factor: K) -> K {
        let product = times(key, factor);
        K::with_words(|place| product.word(place) & low_bits((self.bits as usize).saturating_sub(64 * place)))
    }

    #[inline(always)]
    pub(crate) fn apply(&self, key: K) -> K {
        self.times(self.fold(self.times(self.fold(key), self.factor)), self.factor)
    }

    #[inline(always)]
    pub(crate) fn undo(&self, key: K) -> K {
        self.fold(self.times(self.fold(self.times(key, self.inverse)), self.inverse))
    }

    /// Which of `parts` equal ranges holds a scrambled key. They must be a power of two.
    #[inline(always)]
    pub(crate) fn part_of(&self, key: K, parts: usize) -> usize {
        let top_half_word = shifted_down(key, self.bits.saturating_sub(32)).word(0) << 32u32.saturating_sub(self.bits);
        ((top_half_word * parts as u64) >> 32) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shapes::{Number, Wide, Words};

    #[test]
    fn it_is_undone_at_every_width_and_spreads_neighbours_evenly() {
        for bits in (1..=127).chain([128, 200, 255]) {
            let scrambling = Scrambling::<Wide<4>>::new(bits);
            let narrower = (Scrambling::<u64>::new(bits), Scrambling::<u128>::new(bits));
            let mut parts = [0; 4];
            for number in 0..4096 {
                let mut words = [0; 4];
                words[..].put(bits.saturating_sub(12) / 2, number & low_bits(bits as usize));
                let key = Wide::from_words(&words);
                let scrambled = scrambling.apply(key);
                assert!(shifted_down(scrambled, bits) == Wide::default() && scrambling.undo(scrambled) == key);
                assert!(bits > 64 || narrower.0.apply(words[0]) == scrambled.word(0));
                assert!(bits > 128 || narrower.1.apply(u128::from_words(&words)).to_words(4) == scrambled.to_words(4));
                parts[scrambling.part_of(scrambled, 4)] += 1;
            }
            assert!(bits < 2 || parts.iter().all(|count| (850..1200).contains(count)), "{bits}: {parts:?}");
        }
    }

    #[test]
    fn two_words_are_scrambled_as_the_format_says() {
        let factor = 0x2360_ed05_1fc6_5da4_9e37_79b9_7f4a_7c15u128;
        let round = |key: u128| (key ^ key >> 50).wrapping_mul(factor) % (1 << 100);
        assert_eq!(Scrambling::new(100).apply(12345 << 70), round(round(12345 << 70)));
    }
}
