//! Permutations of up to 16 items in one word, and their ranks.

use std::fmt;

use super::{lehmer, low_bits};

/// `n!`, for `n` up to 20.
#[inline(always)]
pub const fn factorial(n: usize) -> u64 {
    const TABLE: [u64; 21] = {
        let mut table = [1; 21];
        let mut n = 1;
        while n <= 20 {
            table[n] = table[n - 1] * n as u64;
            n += 1;
        }
        table
    };
    TABLE[n]
}

/// Whether sorting these distinct items takes an odd number of swaps.
pub fn is_odd<T: Ord>(items: &[T]) -> bool {
    let inversions = items.iter().enumerate().map(|(at, item)| items[..at].iter().filter(|&x| x > item).count());
    inversions.sum::<usize>() % 2 == 1
}

/// A permutation of `0..n`, for `n` up to 16, in one `u64`. The caller keeps `n`.
///
/// Place `i` is nibble `i`, and the places from `n` on hold their own number: `[2, 0, 1]` is `0xfedc_ba98_7654_3102`.
///
/// ```
/// use statewalk::kit::Permutation;
///
/// let order = Permutation::from_items(&[2, 0, 1]);
/// assert_eq!(order.rank(3), 4);
/// assert_eq!(Permutation::unrank(3, 4), order);
/// assert_eq!(order.swap(0, 2).reverse_prefix(2), Permutation::IDENTITY);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Permutation(u64);

impl Permutation {
    /// Every item in its own place.
    pub const IDENTITY: Permutation = Permutation(lehmer::NIBBLES);

    /// Packs a list.
    ///
    /// # Panics
    /// Unless `items` holds each of `0..items.len()` once, and at most 16.
    pub fn from_items(items: &[u8]) -> Self {
        let seen = items.iter().fold(0, |seen, &item| seen | 1u64 << item.min(63));
        assert!(items.len() <= 16 && seen == low_bits(items.len()), "not a permutation of at most 16 items");
        let packed = items.iter().rev().fold(0, |packed, &item| packed << 4 | u64::from(item));
        Permutation(packed | Self::IDENTITY.0 & !low_bits(4 * items.len()))
    }

    /// The item in a place.
    #[inline(always)]
    pub fn at(self, place: usize) -> usize {
        (self.0 >> (4 * place) & 15) as usize
    }

    /// With the items in two places exchanged.
    #[inline(always)]
    pub fn swap(self, a: usize, b: usize) -> Self {
        let difference = (self.at(a) ^ self.at(b)) as u64;
        Permutation(self.0 ^ difference << (4 * a) ^ difference << (4 * b))
    }

    /// With the first `len` items, at least one, in reverse order.
    #[inline(always)]
    pub fn reverse_prefix(self, len: usize) -> Self {
        const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        let reversed = ((self.0 & LOW_NIBBLES) << 4 | self.0 >> 4 & LOW_NIBBLES).swap_bytes();
        Permutation(self.0 & !low_bits(4 * len) | reversed >> (64 - 4 * len))
    }

    /// The place of this permutation among all `n!`, in dictionary order.
    #[inline(always)]
    pub fn rank(self, n: usize) -> u64 {
        let mut rest = self.0;
        let next_item = |_| {
            let item = rest as u32 & 15;
            rest >>= 4;
            item
        };
        lehmer::rank(n.min(16), next_item).rank
    }

    /// The inverse of [`rank`](Self::rank).
    #[inline(always)]
    pub fn unrank(n: usize, rank: u64) -> Self {
        let mut packed = Self::IDENTITY.0 & !low_bits(4 * n);
        lehmer::unrank(n.min(16), rank, |place, item| packed |= u64::from(item) << (4 * place));
        Permutation(packed)
    }

    /// The place among the `n! / 2` permutations of the same parity, for puzzles whose moves keep it.
    #[inline(always)]
    pub fn half_rank(self, n: usize) -> u64 {
        // Ranks 2k and 2k + 1 differ by a swap of the last two items, so one is odd and the other even.
        self.rank(n) / 2
    }

    /// The inverse of [`half_rank`](Self::half_rank) among the odd or the even permutations, for `n` from 2.
    #[inline]
    pub fn half_unrank(n: usize, half_rank: u64, odd: bool) -> Self {
        let first = Self::unrank(n, 2 * half_rank);
        if first.is_odd() == odd { first } else { first.swap(n - 2, n - 1) }
    }

    /// Whether sorting it takes an odd number of swaps.
    #[inline]
    pub fn is_odd(self) -> bool {
        let mut seen = 0u32;
        // Only the parity of the number of bits matters, and an exclusive or keeps that.
        let mut inversions = 0;
        for place in 0..16 {
            inversions ^= seen >> self.at(place);
            seen |= 1 << self.at(place);
        }
        inversions.count_ones() % 2 == 1
    }
}

impl fmt::Debug for Permutation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moved = (0..16).rposition(|place| self.at(place) != place).map_or(1, |last| last + 1);
        f.debug_list().entries((0..moved).map(|place| self.at(place))).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The textbook step to the next list in dictionary order.
    fn advance(items: &mut [u8]) -> bool {
        let Some(rise) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
        let larger = items.iter().rposition(|&item| item > items[rise]).unwrap();
        items.swap(rise, larger);
        items[rise + 1..].reverse();
        true
    }

    #[test]
    fn rank_and_unrank_are_inverse_over_all_permutations_of_nine() {
        let mut items = [0, 1, 2, 3, 4, 5, 6, 7, 8];
        for rank in 0..362_880 {
            let packed = Permutation::from_items(&items);
            assert_eq!(packed.rank(9), rank);
            assert_eq!(Permutation::unrank(9, rank), packed);
            assert_eq!(packed.is_odd(), is_odd(&items));
            assert!(packed.half_rank(9) < 181_440);
            assert_eq!(Permutation::half_unrank(9, packed.half_rank(9), is_odd(&items)), packed);
            assert_eq!(advance(&mut items), rank < 362_879);
        }
    }

    #[test]
    fn sixteen_items_fill_the_word() {
        let last = Permutation::IDENTITY.reverse_prefix(16);
        assert_eq!(last, Permutation::from_items(&(0..16).rev().collect::<Vec<_>>()));
        assert_eq!(last.rank(16), 20_922_789_888_000 - 1);
        assert_eq!(Permutation::unrank(16, 20_922_789_888_000 - 1), last);
    }
}
