//! Lists of a bounded length. A key holds the items, and above them their number.

use super::{Lists, Sequence, Shape, Words, bits_for};

/// Lists of any length up to a bound, such as the units in a tube.
pub struct Stacks<S, L> {
    full: Lists<S, L>,
    length_bits: u32,
    count: Option<u64>,
}

impl<S: Shape, L: Sequence<Item = S::Parts>> Stacks<S, L> {
    /// Lists of up to `most` items.
    ///
    /// # Panics
    /// For an array, whose length cannot vary.
    pub fn of(item: S, most: usize) -> Self {
        assert!(L::FIXED_LEN.is_none(), "an array has one length: write `Lists`");
        let count = (0..most).try_fold(1u64, |shorter, _| shorter.checked_mul(item.count()?)?.checked_add(1));
        Stacks { full: Lists::of(most, item), length_bits: bits_for(most as u64 + 1), count }
    }

    #[inline(always)]
    fn length<W: Words + ?Sized>(&self, key: &W, at: u32) -> usize {
        key.field(at + self.full.bits(), self.length_bits) as usize
    }
}

impl<S: Shape, L: Sequence<Item = S::Parts>> Shape for Stacks<S, L> {
    type Parts = L;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        self.count
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.full.bits() + self.length_bits
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, list: &L, key: &mut W, at: u32) -> Option<()> {
        list.with_items(
            #[inline(always)]
            |items| {
                key.put(at + self.full.bits(), items.len() as u64);
                if items.len() <= self.full.len { self.full.encode_items(items, key, at) } else { None }
            },
        )
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> L {
        L::filled(self.length(key, at), |place| self.full.item_at(key, at, place))
    }

    #[inline(always)]
    fn decode_into(&self, key: u64, _: u64, at: u32, list: &mut L) {
        list.refill(self.length(&key, at), |place| self.full.item_at(&key, at, place));
    }

    #[inline(always)]
    fn fits<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
        (0..self.length(key, at)).all(|place| self.full.item.fits(key, self.full.offset(at, place)))
    }

    /// The items are digits from 1 to the base, so no two lists make the same number.
    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        let item = &self.full.item;
        let append =
            |rank: u64, place: usize| Some(rank * item.count()? + item.rank_key(key, self.full.offset(at, place))? + 1);
        (0..self.length(key, at)).rev().try_fold(0, append)
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, mut rank: u64, key: &mut W, at: u32) {
        let base = self.full.item.count().unwrap_or(1);
        let mut length = 0;
        while rank > 0 {
            self.full.item.unrank_key((rank - 1) % base, key, self.full.offset(at, length));
            rank = (rank - 1) / base;
            length += 1;
        }
        key.put(at + self.full.bits(), length as u64);
    }
}
