//! Lists of small numbers, packed eight at a time.

use std::marker::PhantomData;

use super::key::bits_for;
use super::{Fields, Key, Shape};

/// A list of bytes: `Vec<u8>`, or `[u8; N]`. Past the length of its shape, an array holds zeros.
pub trait Items: AsRef<[u8]> + AsMut<[u8]> + 'static {
    /// The length of an array.
    #[doc(hidden)]
    const FIXED_LEN: Option<usize>;

    /// A list with room for `len` items.
    #[doc(hidden)]
    fn zeros(len: usize) -> Self;
}

impl Items for Vec<u8> {
    const FIXED_LEN: Option<usize> = None;

    #[inline(always)]
    fn zeros(len: usize) -> Self {
        vec![0; len]
    }
}

impl<const N: usize> Items for [u8; N] {
    const FIXED_LEN: Option<usize> = Some(N);

    #[inline(always)]
    fn zeros(_: usize) -> Self {
        [0; N]
    }
}

/// Lists of `len` digits below a base, such as the peg of each disc.
pub struct Digits<L> {
    pub(super) len: usize,
    base: u8,
    width: u32,
    /// For each eight items: what to add to their bytes so that one that is too large gets its top bit.
    biases: [u64; 17],
    list: PhantomData<fn() -> L>,
}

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

/// The inverse of [`squeeze`], which ignores the bits above the eight fields.
#[inline(always)]
fn spread(mut word: u64, width: u32) -> u64 {
    for (round, starts) in [(2, 1), (1, 0x0000_0001_0000_0001), (0, 0x0001_0001_0001_0001u64)] {
        let low_fields = (starts << (width << round)) - starts;
        word = word & low_fields | (word >> (width << round) & low_fields) << (8 << round);
    }
    word
}

impl<L: Items> Digits<L> {
    /// Lists of `len` digits, each below `base`.
    ///
    /// # Panics
    /// Unless the base is from 1 to 128, and an array has room for `len` items.
    pub fn new(len: usize, base: usize) -> Self {
        assert!((1..=128).contains(&base), "a list takes from 1 to 128 different values");
        assert!(len <= L::FIXED_LEN.unwrap_or(len), "the array is shorter than its shape");
        let bias = |place: usize| (128 - if place < len { base } else { 1 }) as u8;
        let biases = std::array::from_fn(|word| u64::from_le_bytes(std::array::from_fn(|byte| bias(8 * word + byte))));
        Digits { len, base: base as u8, width: bits_for(base as u64).max(1), biases, list: PhantomData }
    }

    /// The items, if the list is as long as the shape says.
    #[inline(always)]
    pub(super) fn items<'a>(&self, list: &'a L) -> Option<&'a [u8]> {
        let bytes = list.as_ref();
        let fits = if L::FIXED_LEN.is_some() {
            // Over the whole array, this is a few vector instructions.
            let spare = |(place, &byte): (usize, &u8)| if place >= self.len { byte } else { 0 };
            bytes.iter().enumerate().map(spare).fold(0, |all, byte| all | byte) == 0
        } else {
            bytes.len() == self.len
        };
        fits.then(|| &bytes[..self.len])
    }
}

impl<L: Items> Shape for Digits<L> {
    type Parts = L;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        u64::from(self.base).checked_pow(self.len as u32)
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.width * self.len as u32
    }

    #[inline(always)]
    fn pack<K: Key>(&self, list: &L) -> Option<K> {
        let bytes = list.as_ref();
        let mut key = K::default();
        let mut too_large = 0;
        for (number, chunk) in bytes.chunks(8).enumerate() {
            let by_bytes = |_| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
            let word = <[u8; 8]>::try_from(chunk).map_or_else(by_bytes, u64::from_le_bytes);
            too_large |= word | word.wrapping_add(self.biases[number.min(16)]);
            key = key | K::from(squeeze(word, self.width)).up(8 * self.width * number as u32);
        }
        (too_large & 0x8080_8080_8080_8080 == 0 && bytes.len() == L::FIXED_LEN.unwrap_or(self.len)).then_some(key)
    }

    #[inline(always)]
    fn unpack<K: Key>(&self, key: K) -> L {
        let mut list = L::zeros(self.len);
        for (number, chunk) in list.as_mut().chunks_mut(8).enumerate() {
            let items = self.len.saturating_sub(8 * number).min(8) as u32;
            let fields = super::key::field(key.down(8 * self.width * number as u32), items * self.width);
            let len = chunk.len();
            chunk.copy_from_slice(&spread(fields, self.width).to_le_bytes()[..len]);
        }
        list
    }

    #[inline(always)]
    fn rank(&self, list: &L) -> Option<u64> {
        if self.is_ranked_by_key() {
            return self.pack(list);
        }
        let append =
            |rank: u64, &digit: &u8| (digit < self.base).then(|| rank * u64::from(self.base) + u64::from(digit));
        self.items(list)?.iter().rev().try_fold(0, append)
    }

    #[inline(always)]
    fn unrank(&self, mut rank: u64) -> L {
        if self.is_ranked_by_key() {
            return self.unpack(rank);
        }
        let mut list = L::zeros(self.len);
        for digit in &mut list.as_mut()[..self.len] {
            *digit = (rank % u64::from(self.base)) as u8;
            rank /= u64::from(self.base);
        }
        list
    }

    fn fields(&self) -> Option<Fields> {
        Some(Fields { width: self.width, items: self.len, values: self.base.into(), end: u32::MAX })
    }

    #[inline(always)]
    fn is_ranked_by_key(&self) -> bool {
        u32::from(self.base) == 1 << self.width
    }
}
