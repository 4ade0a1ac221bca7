//! Lists that hold each of their places once. A rank is the place in the dictionary order.

use super::{Digits, Fields, Items, Key, Shape};
use crate::kit::{factorial, low_bits, ones};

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
        let (rank, inversions) =
            if is_whole_array { rank_of(list.as_ref()) } else { rank_of(self.digits.items(list)?) }?;
        (self.is_odd != Some(inversions % 2 == 0)).then_some(rank)
    }
}

/// The rank and the number of inversions. Each item's digit counts the smaller ones that are still to come.
#[inline(always)]
fn rank_of(items: &[u8]) -> Option<(u64, u32)> {
    let mut to_come = low_bits(items.len());
    let mut rank = 0u64;
    let mut inversions = 0;
    let mut all_bits = 0;
    for (place, &item) in items.iter().enumerate() {
        let digit = (to_come & !(u64::MAX << (item % 64))).count_ones();
        rank = rank.wrapping_mul((items.len() - place) as u64).wrapping_add(digit.into());
        inversions += digit;
        all_bits |= item;
        to_come &= !(1 << (item % 64));
    }
    (to_come == 0 && all_bits < 64).then_some((rank, inversions))
}

/// Writes the order of this rank, and returns its number of inversions.
#[inline(always)]
fn write_order(mut rank: u64, items: &mut [u8]) -> u32 {
    let len = items.len();
    for (digit, radix) in items.iter_mut().rev().zip(1..) {
        *digit = (rank % radix) as u8;
        rank /= radix;
    }
    let inversions = items.iter().map(|&digit| u32::from(digit)).sum();
    if len <= 16 {
        // The items that are still to come, one in each nibble.
        let mut to_come = 0xfedc_ba98_7654_3210u64;
        for item in items {
            let shift = 4 * u32::from(*item % 16);
            let later = u64::MAX << shift;
            *item = (to_come >> shift & 15) as u8;
            to_come = to_come & !later | to_come >> 4 & later;
        }
    } else {
        let mut to_come = low_bits(len);
        for item in items {
            *item = ones(to_come).nth(usize::from(*item)).unwrap_or(0) as u8;
            to_come &= !(1 << *item);
        }
    }
    inversions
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
