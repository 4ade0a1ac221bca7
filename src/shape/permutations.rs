//! Lists that hold each of their places once.

use super::orders::Orders;
use super::scalars::narrowed;
use super::{Digits, Lists, Row, Sequence, Shape, Words};
use crate::input::Int;

/// The orders of the numbers from 0 to `len - 1`.
pub struct Permutations<L: Sequence> {
    digits: Digits<L>,
    orders: Orders,
    count: Option<u64>,
}

impl<L: Sequence> Permutations<L>
where
    L::Item: Int + Send + Sync,
{
    /// All orders of `len` items.
    ///
    /// # Panics
    /// Unless `len` is at most 64, and an array has room for it.
    pub fn new(len: usize) -> Self {
        let orders = Orders::new(len);
        Permutations { digits: Digits::new(len, len.max(1)), orders, count: orders.count() }
    }

    /// The numbers begin with `first`, and not with 0.
    pub fn counted_from(self, first: usize) -> Self {
        let len = self.orders.len;
        let numbers = narrowed(first as i64)..=narrowed((first + len.max(1) - 1) as i64);
        Permutations { digits: Lists::of(len, numbers), ..self }
    }

    /// Only the odd orders, or only the even ones: see [`is_odd`](crate::kit::is_odd).
    pub fn of_parity(self, is_odd: bool) -> Self {
        let orders = Orders { is_odd: Some(is_odd), ..self.orders };
        Permutations { orders, count: orders.count(), ..self }
    }

    /// The orders, with a length that the compiler knows if it is that of the array.
    #[inline(always)]
    fn with_orders<R>(&self, work: impl FnOnce(Orders) -> R) -> R {
        match L::FIXED_LEN {
            Some(len) if len == self.orders.len => work(Orders { is_odd: self.orders.is_odd, ..Orders::new(len) }),
            _ => work(self.orders),
        }
    }
}

impl<L: Sequence> Shape for Permutations<L>
where
    L::Item: Int + Send + Sync,
{
    type Parts = L;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        self.count
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.digits.bits()
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, list: &L, key: &mut W, at: u32) -> Option<()> {
        self.digits.encode(list, key, at)
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> L {
        self.digits.decode(key, at)
    }

    #[inline(always)]
    fn decode_into(&self, key: u64, old: u64, at: u32, list: &mut L) {
        self.digits.decode_into(key, old, at, list);
    }

    #[inline(always)]
    fn fits<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
        self.with_orders(
            #[inline(always)]
            |orders| orders.fits(key, at),
        )
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        self.with_orders(
            #[inline(always)]
            |orders| orders.rank(key, at),
        )
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, rank: u64, key: &mut W, at: u32) {
        self.with_orders(
            #[inline(always)]
            |orders| orders.unrank(rank, key, at),
        );
    }

    fn add_ranks(&self, keys: &[u64], at: u32, stride: u64, ranks: &mut [u64]) -> bool {
        self.orders.add_ranks(keys, at, stride, ranks)
    }

    fn rows(&self, at: u32, values: usize) -> Vec<Row> {
        self.digits.rows(at, values)
    }
}
