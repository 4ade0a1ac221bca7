//! Lists of a fixed length. The first item has the lowest bits of the key, and the least weight in the rank.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use super::bytes::Bytes;
use super::scalars::narrowed;
use super::{Row, Sequence, Shape, Words, blank_key, refresh};
use crate::input::Int;

/// Lists of one length, whose items all have one shape.
pub struct Lists<S, L> {
    pub(super) item: S,
    pub(super) len: usize,
    /// The bits of an item.
    pub(super) width: u32,
    count: Option<u64>,
    is_bag: bool,
    /// An export, whose size is limited, packs item by item.
    #[cfg(not(export))]
    bytes: Option<Bytes>,
    list: PhantomData<fn() -> L>,
}

/// Lists of digits below a base, such as the peg of each disc.
pub type Digits<L> = Lists<RangeInclusive<<L as Sequence>::Item>, L>;

/// Lists whose items are interchangeable, as like pieces or tubes are. That is a symmetry, so the engines sort each key.
pub struct Bag;

impl Bag {
    /// As [`Lists::of`]. An item may have up to 64 bits.
    pub fn of<S: Shape, L: Sequence<Item = S::Parts>>(len: usize, item: S) -> Lists<S, L> {
        Lists { is_bag: true, ..Lists::of(len, item) }
    }
}

impl<L: Sequence> Digits<L>
where
    L::Item: Int + Send + Sync,
{
    /// Lists of `len` digits, each below `base`.
    ///
    /// # Panics
    /// Unless the items' type has room for a digit, and an array for `len` items.
    pub fn new(len: usize, base: usize) -> Self {
        Lists::of(len, narrowed(0)..=narrowed(base as i64 - 1))
    }
}

impl<S: Shape, L: Sequence<Item = S::Parts>> Lists<S, L> {
    /// Lists of `len` items. Past those, an array holds the first value of the items' shape, such as 0.
    ///
    /// # Panics
    /// Unless an array has room for `len` items.
    pub fn of(len: usize, item: S) -> Self {
        let room = L::FIXED_LEN.unwrap_or(len);
        assert!(len <= room, "the array is shorter than its shape");
        let values = item.count();
        Lists {
            len,
            width: item.bits().max(1),
            count: values.and_then(|values| values.checked_pow(len as u32)),
            is_bag: false,
            #[cfg(not(export))]
            bytes: values
                .filter(|_| S::IS_BYTE)
                .and_then(|values| Bytes::new(len, room, S::to_byte(&item.decode(&0, 0)), values)),
            item,
            list: PhantomData,
        }
    }

    /// Where an item's bits begin.
    #[inline(always)]
    pub(super) fn offset(&self, at: u32, place: usize) -> u32 {
        at + place as u32 * self.width
    }

    /// Writes the items of a list that may be shorter, or of an array that may be longer.
    #[inline(always)]
    pub(super) fn encode_items<W: Words + ?Sized>(&self, items: &[S::Parts], key: &mut W, at: u32) -> Option<()> {
        #[cfg(not(export))]
        if let Some(bytes) = self.bytes.as_ref().filter(|_| S::IS_BYTE) {
            return bytes.encode(items, S::to_byte, key, at);
        }
        for (place, item) in items.iter().enumerate() {
            if L::FIXED_LEN.is_none() || place < self.len {
                self.item.encode(item, key, self.offset(at, place))?;
            } else {
                let mut spare = blank_key(self.width);
                self.item.encode(item, &mut spare[..], 0).filter(|()| spare.iter().all(|&word| word == 0))?;
            }
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn item_at<W: Words + ?Sized>(&self, key: &W, at: u32, place: usize) -> S::Parts {
        if place < self.len { self.item.decode(key, self.offset(at, place)) } else { self.item.decode(&0, 0) }
    }

    /// Decodes into a list of the right length, if it is one of bytes.
    #[cfg(not(export))]
    #[inline(always)]
    fn decode_bytes<W: Words + ?Sized>(&self, list: &mut L, key: &W, at: u32) -> Option<()> {
        self.bytes.as_ref().filter(|_| S::IS_BYTE)?.decode(list.items_mut()?, S::from_byte, key, at);
        Some(())
    }
}

impl<S: Shape, L: Sequence<Item = S::Parts>> Shape for Lists<S, L> {
    type Parts = L;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        self.count
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.offset(0, self.len)
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, list: &L, key: &mut W, at: u32) -> Option<()> {
        list.with_items(
            #[inline(always)]
            |items| {
                if items.len() == L::FIXED_LEN.unwrap_or(self.len) { self.encode_items(items, key, at) } else { None }
            },
        )
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> L {
        #[cfg(not(export))]
        if S::IS_BYTE {
            let mut list = L::filled(self.len, |_| S::from_byte(0).expect("a byte may be 0"));
            if self.decode_bytes(&mut list, key, at).is_some() {
                return list;
            }
        }
        L::filled(self.len, |place| self.item_at(key, at, place))
    }

    #[inline(always)]
    fn decode_into(&self, key: u64, old: u64, at: u32, list: &mut L) {
        #[cfg(not(export))]
        if self.decode_bytes(list, &key, at).is_some() {
            return;
        }
        let Some(items) = list.items_mut() else { return *list = self.decode(&key, at) };
        for (place, item) in items.iter_mut().take(self.len).enumerate() {
            refresh(&self.item, key, old, self.offset(at, place), item);
        }
    }

    #[inline(always)]
    fn fits<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
        (0..self.len).all(|place| self.item.fits(key, self.offset(at, place)))
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        if self.is_ranked_by_key() {
            return Some(key.field(at, self.bits()));
        }
        let base = self.item.count()?;
        let append = |rank: u64, place: usize| Some(rank * base + self.item.rank_key(key, self.offset(at, place))?);
        (0..self.len).rev().try_fold(0, append)
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, mut rank: u64, key: &mut W, at: u32) {
        if self.is_ranked_by_key() {
            return key.put(at, rank);
        }
        let base = self.item.count().unwrap_or(1);
        for place in 0..self.len {
            self.item.unrank_key(rank % base, key, self.offset(at, place));
            rank /= base;
        }
    }

    #[inline(always)]
    fn is_ranked_by_key(&self) -> bool {
        self.item.is_ranked_by_key() && self.item.count() == 1u64.checked_shl(self.width)
    }

    fn rows(&self, at: u32, values: usize) -> Vec<Row> {
        let inner = (0..self.len).flat_map(|place| self.item.rows(self.offset(at, place), 0));
        let mut rows = Vec::from_iter(inner.filter(|row| row.is_bag));
        let codes = (0..values).map(|value| self.item.code(value)).collect();
        rows.push(Row { part: "", at, width: self.width, len: self.len, codes, is_bag: self.is_bag });
        rows
    }
}
