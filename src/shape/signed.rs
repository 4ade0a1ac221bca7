//! Permutations whose items have signs. A key, like a rank, holds a bit for each sign, and above those the order.

use std::marker::PhantomData;

use super::bytes::{Bytes, ONES, TOPS, gather};
use super::orders::Orders;
use super::scalars::{narrowed, widened};
use super::{Sequence, Shape, Words};
use crate::input::Int;
use crate::kit::low_bits;

/// The orders of the numbers from 1 to `len`, each of which may be negative. Past those, an array holds zeros.
pub struct SignedPermutations<L> {
    orders: Orders,
    sizes: Bytes,
    count: Option<u64>,
    list: PhantomData<fn() -> L>,
}

/// The lowest bit of each byte, as one byte.
#[inline(always)]
fn bits_of_bytes(ones: u64) -> u64 {
    ones.wrapping_mul(0x0102_0408_1020_4080) >> 56
}

impl<L: Sequence> SignedPermutations<L>
where
    L::Item: Int,
{
    /// All signed orders of `len` items.
    ///
    /// # Panics
    /// Unless `len` is at most 64, an array has room for it, and the items' type has a sign.
    pub fn new(len: usize) -> Self {
        assert!(len <= L::FIXED_LEN.unwrap_or(len), "the array is shorter than its shape");
        narrowed::<L::Item>(-1);
        let orders = Orders::new(len);
        SignedPermutations {
            orders,
            sizes: Bytes::new(len, len, 0, len.max(1) as u64).expect("64 items are few enough"),
            count: orders.count().and_then(|count| count.checked_mul(1 << len)),
            list: PhantomData,
        }
    }

    /// The number of signs.
    #[inline(always)]
    fn signs(&self) -> u32 {
        self.orders.len as u32
    }

    #[inline(always)]
    fn item_at<W: Words + ?Sized>(&self, key: &W, at: u32, place: usize) -> L::Item {
        let size = self.orders.item(key, at + self.signs(), place) as i8 + 1;
        let item = if key.field(at + place as u32, 1) == 1 { -size } else { size };
        narrowed(if L::FIXED_LEN.is_none() || place < self.orders.len { item.into() } else { 0 })
    }

    #[inline(always)]
    fn encode_items<W: Words + ?Sized>(&self, items: &[L::Item], key: &mut W, at: u32) -> Option<()> {
        if items.len() != L::FIXED_LEN.unwrap_or(self.orders.len) {
            return None;
        }
        let (items, spare) = items.split_at(self.orders.len);
        let mut faults = 0;
        for (number, chunk) in items.chunks(8).enumerate() {
            let word = gather(chunk, |&item| widened(item).clamp(-128, 127) as u8);
            let negative = (word & TOPS) >> 7;
            // Inverting a negative byte gives its size less one. A zero borrows, and so gets its top bit.
            let sizes = (word ^ (negative * 255)).wrapping_sub(negative ^ ONES) & low_bits(8 * chunk.len());
            faults |= self.sizes.put_codes(number, sizes, key, at + self.signs());
            key.put(at + 8 * number as u32, bits_of_bytes(negative));
        }
        (faults == 0 && spare.iter().all(|&item| widened(item) == 0)).then_some(())
    }
}

impl<L: Sequence> Shape for SignedPermutations<L>
where
    L::Item: Int,
{
    type Parts = L;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        self.count
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.signs() * (self.orders.width + 1)
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, list: &L, key: &mut W, at: u32) -> Option<()> {
        list.with_items(
            #[inline(always)]
            |items| self.encode_items(items, key, at),
        )
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> L {
        L::filled(self.orders.len, |place| self.item_at(key, at, place))
    }

    #[inline(always)]
    fn decode_into(&self, key: u64, _: u64, at: u32, list: &mut L) {
        list.refill(self.orders.len, |place| self.item_at(&key, at, place));
    }

    #[inline(always)]
    fn fits<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
        self.orders.fits(key, at + self.signs())
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        Some(self.orders.rank(key, at + self.signs())? << self.signs() | key.field(at, self.signs()))
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, rank: u64, key: &mut W, at: u32) {
        key.put(at, rank.field(0, self.signs()));
        self.orders.unrank(rank >> self.signs(), key, at + self.signs());
    }

    #[inline(always)]
    fn add_ranks(&self, keys: &[u64], at: u32, stride: u64, ranks: &mut [u64]) -> bool {
        for (key, sum) in keys.iter().zip(&mut *ranks) {
            *sum += key.field(at, self.signs()) * stride;
        }
        self.orders.add_ranks(keys, at + self.signs(), stride << self.signs(), ranks)
    }

    /// Ranks in a row mostly differ only in their signs.
    #[inline(always)]
    fn add_keys(&self, ranks: &[u64], at: u32, keys: &mut [u64]) {
        let mut last_rank = u64::MAX;
        let mut order = 0;
        for (&rank, key) in ranks.iter().zip(keys) {
            if rank >> self.signs() != last_rank {
                last_rank = rank >> self.signs();
                order = 0;
                self.orders.unrank(last_rank, &mut order, self.signs());
            }
            key.put(at, order | rank.field(0, self.signs()));
        }
    }
}
