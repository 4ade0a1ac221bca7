//! Lists that hold each of their places once. A rank is the place in the dictionary order.

use super::{Digits, Fields, Items, Key, Shape};
use crate::kit::lehmer::{self, Ranked};
use crate::kit::{factorial, low_bits};

/// The orders of the numbers from 0 to `len - 1`.
pub struct Permutations<L> {
    digits: Digits<L>,
    /// Whether the orders are odd, if they all have one parity.
    is_odd: Option<bool>,
    count: Option<u64>,
}

impl<L: Items> Permutations<L> {
    /// All orders of `len` items.
    ///
    /// # Panics
    /// Unless `len` is at most 64, and an array has room for it.
    pub fn new(len: usize) -> Self {
        assert!(len <= 64, "a permutation has at most 64 items");
        Permutations { digits: Digits::new(len, len.max(1)), is_odd: None, count: (len <= 20).then(|| factorial(len)) }
    }

    /// Only the odd orders, or only the even ones: see [`is_odd`](crate::kit::is_odd).
    pub fn of_parity(self, is_odd: bool) -> Self {
        let count = self.count.map(|count| (count + u64::from(!is_odd)) / 2);
        Permutations { is_odd: Some(is_odd), count, ..self }
    }

    /// The rank among all orders, which wraps past 20 items. `None` for a list outside the shape.
    #[inline(always)]
    fn full_rank(&self, list: &L) -> Option<u64> {
        // The compiler unrolls the loop over a whole array.
        let is_whole_array = L::FIXED_LEN == Some(self.digits.len);
        let Ranked { rank, inversions } =
            if is_whole_array { rank_of(list.as_ref()) } else { rank_of(self.digits.items(list)?) }?;
        (self.is_odd != Some(inversions % 2 == 0)).then_some(rank)
    }
}

/// `None` unless the list holds each of its places.
#[inline(always)]
fn rank_of(items: &[u8]) -> Option<Ranked> {
    let mut present = 0;
    let mut all_bits = 0;
    let mut item_at = |place: usize| {
        present |= 1u64 << (items[place] % 64);
        all_bits |= items[place];
        u32::from(items[place])
    };
    let ranked = lehmer::rank(items.len(), &mut item_at);
    // The last item has no digit, so it has not been looked at.
    items.len().checked_sub(1).map(item_at);
    (present == low_bits(items.len()) && all_bits < 64).then_some(ranked)
}

/// Writes the order of this rank, and returns its number of inversions.
#[inline(always)]
fn write_order(rank: u64, items: &mut [u8]) -> u32 {
    lehmer::unrank(items.len(), rank, |place, item| items[place] = item as u8)
}

impl<L: Items> Shape for Permutations<L> {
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
    fn pack<K: Key>(&self, list: &L) -> Option<K> {
        self.full_rank(list).and(self.digits.pack(list))
    }

    #[inline(always)]
    fn unpack<K: Key>(&self, key: K) -> L {
        self.digits.unpack(key)
    }

    /// Two orders that differ in their last two items are neighbours in the dictionary, and one of them is odd.
    #[inline(always)]
    fn rank(&self, list: &L) -> Option<u64> {
        Some(self.full_rank(list)? >> u32::from(self.is_odd.is_some()))
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> L {
        let len = self.digits.len;
        let rank = rank << u32::from(self.is_odd.is_some());
        let mut list = L::zeros(len);
        let items = list.as_mut();
        let inversions =
            if L::FIXED_LEN == Some(len) { write_order(rank, items) } else { write_order(rank, &mut items[..len]) };
        if self.is_odd == Some(inversions % 2 == 0) {
            items.swap(len - 2, len - 1);
        }
        list
    }

    fn fields(&self) -> Option<Fields> {
        self.digits.fields()
    }
}
