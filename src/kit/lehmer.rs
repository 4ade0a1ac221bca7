//! The place of a permutation in the dictionary order, by its Lehmer code: each item's digit counts the smaller items
//! that are still to come.

use super::{low_bits, ones};

/// The numbers from 0 to 15, one in each nibble.
pub(super) const NIBBLES: u64 = 0xfedc_ba98_7654_3210;

/// A permutation's rank, which wraps past 20 items, and its number of inversions.
pub(crate) struct Ranked {
    pub(crate) rank: u64,
    pub(crate) inversions: u32,
}

/// Ranks the permutation of up to 64 items that `item_at` gives place by place. Any other list gets some rank.
#[inline(always)]
pub(crate) fn rank(len: usize, mut item_at: impl FnMut(usize) -> u32) -> Ranked {
    let mut rank = 0u64;
    let mut inversions = 0;
    // A short list keeps every item's digit in a nibble, which needs no instruction to count bits.
    let mut digits = NIBBLES;
    let mut to_come = low_bits(len);
    for place in 0..len.saturating_sub(1) {
        let item = item_at(place);
        let digit = if len <= 16 {
            let shift = item % 16 * 4;
            let digit = (digits >> shift & 15) as u32;
            digits = digits.wrapping_sub(0x1111_1111_1111_1110 << shift);
            digit
        } else {
            to_come &= !(1 << (item % 64));
            (to_come & !(u64::MAX << (item % 64))).count_ones()
        };
        rank = rank.wrapping_mul((len - place) as u64).wrapping_add(digit.into());
        inversions += digit;
    }
    Ranked { rank, inversions }
}

/// Gives `put` each place of the permutation of this rank, with its item, for up to 20 items. Returns the inversions.
#[inline(always)]
pub(crate) fn unrank(len: usize, mut rank: u64, mut put: impl FnMut(usize, u32)) -> u32 {
    let mut digits = [0u8; 20];
    let digits = &mut digits[..len];
    let mut inversions = 0;
    for (digit, radix) in digits.iter_mut().rev().zip(1..) {
        *digit = (rank % radix) as u8;
        inversions += u32::from(*digit);
        rank /= radix;
    }
    if len <= 16 {
        // Each digit takes one of the items out, and the rest close up.
        let mut to_come = NIBBLES;
        for (place, &digit) in digits.iter().enumerate() {
            let shift = 4 * u32::from(digit % 16);
            let later = u64::MAX << shift;
            put(place, (to_come >> shift & 15) as u32);
            to_come = to_come & !later | to_come >> 4 & later;
        }
    } else {
        let mut to_come = low_bits(len);
        for (place, &digit) in digits.iter().enumerate() {
            let item = ones(to_come).nth(usize::from(digit)).unwrap_or(0) as u32;
            put(place, item);
            to_come &= !(1 << item);
        }
    }
    inversions
}
