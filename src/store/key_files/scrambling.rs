//! A one-to-one scrambling of keys, which spreads any set of them evenly over their range.
//!
//! So the top bits of a scrambled key cut a layer into equal buckets, however many are wanted, and the first few keys of
//! a sorted layer are a fair sample. It is part of the stored format.

use crate::shapes::Key;

const FACTOR: u128 = 0x2360_ed05_1fc6_5da4_9e37_79b9_7f4a_7c15;

/// Each round of Newton's method doubles the bits that are right.
const INVERSE: u128 = {
    let mut inverse = FACTOR;
    while FACTOR.wrapping_mul(inverse) != 1 {
        inverse = inverse.wrapping_mul(2u128.wrapping_sub(FACTOR.wrapping_mul(inverse)));
    }
    inverse
};

/// The keys of so many bits.
#[derive(Clone, Copy)]
pub(crate) struct Scrambling {
    pub(crate) bits: u32,
}

impl Scrambling {
    /// This undoes itself, because the high half stays as it is.
    #[inline(always)]
    fn fold<K: Key>(self, key: K) -> K {
        key ^ key.down(self.bits.div_ceil(2))
    }

    #[inline(always)]
    fn times<K: Key>(self, key: K, factor: u128) -> K {
        let spare = K::WIDTH - self.bits;
        K::narrowed(key.into().wrapping_mul(factor)).up(spare).down(spare)
    }

    #[inline(always)]
    pub(crate) fn apply<K: Key>(self, key: K) -> K {
        self.times(self.fold(self.times(self.fold(key), FACTOR)), FACTOR)
    }

    #[inline(always)]
    pub(crate) fn undo<K: Key>(self, key: K) -> K {
        self.fold(self.times(self.fold(self.times(key, INVERSE)), INVERSE))
    }

    /// Which of `parts` equal ranges holds a scrambled key. They must be a power of two.
    #[inline(always)]
    pub(crate) fn part_of<K: Key>(self, key: K, parts: usize) -> usize {
        let top_half_word = key.up(K::WIDTH - self.bits).down(K::WIDTH - 32).low();
        ((top_half_word * parts as u64) >> 32) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_undone_at_every_width_and_spreads_neighbours_evenly() {
        for bits in 1..=127 {
            let scrambling = Scrambling { bits };
            let mut parts = [0; 4];
            for key in (0..4096u128).map(|key| key << (bits.saturating_sub(12) / 2) & ((1 << bits) - 1)) {
                let scrambled = scrambling.apply(key);
                assert!(scrambled >> bits == 0 && scrambling.undo(scrambled) == key);
                assert!(bits > 64 || u128::from(scrambling.apply(key as u64)) == scrambled);
                parts[scrambling.part_of(scrambled, 4)] += 1;
            }
            assert!(bits < 2 || parts.iter().all(|count| (850..1200).contains(count)), "{bits}: {parts:?}");
        }
    }
}
