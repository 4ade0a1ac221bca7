//! Lists of bytes, packed eight at a time.

use super::Words;
use crate::kit::low_bits;

/// The lowest bit of each byte, and the highest.
pub(super) const ONES: u64 = u64::MAX / 255;
pub(super) const TOPS: u64 = ONES << 7;

const MOST_WORDS: usize = 16;

/// The low half of every two bytes, of every four, and of all eight.
const HALVES: [u64; 3] = [0x00ff_00ff_00ff_00ff, 0x0000_ffff_0000_ffff, 0x0000_0000_ffff_ffff];

/// Closes the gaps between eight bytes of `width` bits each: first in pairs, then in fours, then in all.
#[inline(always)]
fn squeeze(mut word: u64, width: u32) -> u64 {
    for (round, half) in HALVES.iter().enumerate() {
        word = word & half | (word & !half) >> ((8 - width) << round);
    }
    word
}

/// The inverse of [`squeeze`].
#[inline(always)]
fn spread(mut word: u64, width: u32) -> u64 {
    for (round, starts) in [(2, 1), (1, 0x0000_0001_0000_0001), (0, 0x0001_0001_0001_0001u64)] {
        let low_fields = (starts << (width << round)) - starts;
        word = word & low_fields | (word >> (width << round) & low_fields) << (8 << round);
    }
    word
}

/// Up to eight items as the bytes of a word.
#[inline(always)]
pub(super) fn gather<T>(items: &[T], byte: impl Fn(&T) -> u8) -> u64 {
    match <&[T; 8]>::try_from(items) {
        Ok(eight) => u64::from_le_bytes(std::array::from_fn(|place| byte(&eight[place]))),
        Err(_) => items.iter().rev().fold(0, |word, item| word << 8 | u64::from(byte(item))),
    }
}

/// How a list of bytes, each one of a few that follow each other, lies in a key.
pub(super) struct Bytes {
    len: usize,
    width: u32,
    /// The first value, in every byte.
    firsts: u64,
    /// For each eight items: what to add to their codes so that one that is too large gets its top bit.
    biases: [u64; MOST_WORDS],
}

impl Bytes {
    /// For `len` items of `values` values, in a list that has so much room. `None` if those are too many.
    pub(super) fn new(len: usize, room: usize, first: u8, values: u64) -> Option<Bytes> {
        if !(1..=128).contains(&values) || room > 8 * MOST_WORDS {
            return None;
        }
        let biases = std::array::from_fn(|word| {
            let held = low_bits(8 * len.saturating_sub(8 * word));
            ((128 - values) * ONES) & held | !TOPS & !held
        });
        Some(Bytes { len, width: super::bits_for(values).max(1), firsts: u64::from(first) * ONES, biases })
    }

    /// Writes the codes of the items from `8 * number` on. The result has a top bit for each that is out of range.
    #[inline(always)]
    pub(super) fn put_codes<W: Words + ?Sized>(&self, number: usize, codes: u64, key: &mut W, at: u32) -> u64 {
        key.put(at + 8 * self.width * number as u32, squeeze(codes, self.width));
        (codes | codes.wrapping_add(self.biases[number % MOST_WORDS])) & TOPS
    }

    #[inline(always)]
    pub(super) fn encode<T, W: Words + ?Sized>(
        &self,
        items: &[T],
        byte: impl Fn(&T) -> u8,
        key: &mut W,
        at: u32,
    ) -> Option<()> {
        let mut faults = 0;
        for (number, chunk) in items.chunks(8).enumerate() {
            let mut word = gather(chunk, &byte);
            if self.firsts != 0 {
                // No byte borrows from the next.
                word = ((word | TOPS) - (self.firsts & !TOPS)) ^ (word ^ !self.firsts) & TOPS;
                word &= low_bits(8 * chunk.len());
            }
            faults |= self.put_codes(number, word, key, at);
        }
        (faults == 0).then_some(())
    }

    #[inline(always)]
    pub(super) fn decode<T, W: Words + ?Sized>(
        &self,
        items: &mut [T],
        item: impl Fn(u8) -> Option<T>,
        key: &W,
        at: u32,
    ) {
        for (number, chunk) in items.chunks_mut(8).enumerate() {
            let held = self.len.saturating_sub(8 * number).min(8) as u32;
            let codes = spread(key.field(at + 8 * self.width * number as u32, held * self.width), self.width);
            let word = (codes + (self.firsts & !TOPS)) ^ self.firsts & TOPS;
            for (slot, byte) in chunk.iter_mut().zip(word.to_le_bytes()) {
                if let Some(item) = item(byte) {
                    *slot = item;
                }
            }
        }
    }
}
