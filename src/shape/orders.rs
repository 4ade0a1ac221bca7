//! The keys of permutations: a field for each place. A rank is the place in the dictionary order.

use super::{Words, bits_for};
use crate::base::accelerated;
use crate::kit::lehmer::{self, Ranked};
use crate::kit::{factorial, low_bits};

/// So many keys are ranked side by side, a byte of a vector for each.
const LANES: usize = 32;

/// The orders of so many items have ranks of 32 bits.
const SHORT: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Orders {
    pub(super) len: usize,
    pub(super) width: u32,
    /// Whether the orders are odd, if they all have one parity.
    pub(super) is_odd: Option<bool>,
}

impl Orders {
    #[inline(always)]
    pub(super) fn new(len: usize) -> Orders {
        assert!(len <= 64, "a permutation has at most 64 items");
        Orders { len, width: bits_for(len as u64).max(1), is_odd: None }
    }

    pub(super) fn count(&self) -> Option<u64> {
        let all = (self.len <= 20).then(|| factorial(self.len))?;
        Some(self.is_odd.map_or(all, |is_odd| (all + u64::from(!is_odd)) / 2))
    }

    #[inline(always)]
    pub(super) fn item<W: Words + ?Sized>(&self, key: &W, at: u32, place: usize) -> u32 {
        key.field(at + place as u32 * self.width, self.width) as u32
    }

    #[inline(always)]
    fn has_each_item<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
        (0..self.len).fold(0, |present, place| present | 1 << (self.item(key, at, place) % 64)) == low_bits(self.len)
    }

    #[inline(always)]
    pub(super) fn fits<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
        if self.is_odd.is_some() { self.rank(key, at).is_some() } else { self.has_each_item(key, at) }
    }

    /// It wraps past 20 items. Two orders that differ in their last two items are neighbours, and one of them is odd.
    #[inline(always)]
    pub(super) fn rank<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        let Ranked { rank, inversions } = lehmer::rank(self.len, |place| self.item(key, at, place));
        (self.has_each_item(key, at) && self.is_odd != Some(inversions % 2 == 0))
            .then_some(rank >> u32::from(self.is_odd.is_some()))
    }

    #[inline(always)]
    pub(super) fn unrank<W: Words + ?Sized>(&self, rank: u64, key: &mut W, at: u32) {
        let offset = |place: usize| at + place as u32 * self.width;
        let rank = rank << u32::from(self.is_odd.is_some());
        let inversions = lehmer::unrank(self.len, rank, |place, item| key.put(offset(place), item.into()));
        if self.is_odd == Some(inversions % 2 == 0) {
            let difference = self.item(key, at, self.len - 2) ^ self.item(key, at, self.len - 1);
            key.put(offset(self.len - 2), u64::from(difference << self.width | difference));
        }
    }

    /// See [`Shape::add_ranks`](super::Shape::add_ranks). Keys of one word have up to 16 items.
    #[inline]
    pub(super) fn add_ranks(&self, keys: &[u64], at: u32, stride: u64, ranks: &mut [u64]) -> bool {
        accelerated(
            #[inline(always)]
            || {
                let mut all_fit = true;
                for (keys, ranks) in keys.chunks(LANES).zip(ranks.chunks_mut(LANES)) {
                    let mut lanes = [keys[0]; LANES];
                    lanes[..keys.len()].copy_from_slice(keys);
                    all_fit &= self.rank_lanes(&mut lanes, at);
                    for (sum, rank) in ranks.iter_mut().zip(lanes) {
                        *sum += rank * stride;
                    }
                }
                all_fit
            },
        )
    }

    /// Replaces each key by its rank. Every step does the same to all lanes, so that it becomes a vector instruction.
    #[inline(always)]
    fn rank_lanes(&self, keys: &mut [u64; LANES], at: u32) -> bool {
        let mut columns = [[0i8; LANES]; 16];
        for (place, column) in columns[..self.len].iter_mut().enumerate() {
            for lane in 0..LANES {
                column[lane] = self.item(&keys[lane], at, place) as i8;
            }
        }
        let mut faults = [0i8; LANES];
        let mut inversions = [0i8; LANES];
        // The digits of the last places make one number, and those of any earlier ones another.
        let mut numbers = [[0u32; LANES]; 2];
        for place in 0..self.len {
            let mut digits = [0i8; LANES];
            for later in &columns[place + 1..self.len] {
                for lane in 0..LANES {
                    digits[lane] = digits[lane].wrapping_add(i8::from(later[lane] < columns[place][lane]));
                    faults[lane] |= -i8::from(later[lane] == columns[place][lane]);
                }
            }
            let radix = self.len - place;
            let number = &mut numbers[usize::from(radix > SHORT)];
            for lane in 0..LANES {
                inversions[lane] ^= digits[lane];
                number[lane] = number[lane] * radix as u32 + u32::from(digits[lane] as u8);
            }
        }
        let halving = u32::from(self.is_odd.is_some());
        let parity = i8::from(self.is_odd == Some(true));
        for lane in 0..LANES {
            faults[lane] |= (inversions[lane] ^ parity) & halving as i8;
            keys[lane] = (u64::from(numbers[1][lane]) * factorial(SHORT) + u64::from(numbers[0][lane])) >> halving;
        }
        faults == [0; LANES]
    }
}
