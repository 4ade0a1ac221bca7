//! Lists in which each value occurs a fixed number of times. A rank is the place in the dictionary order.

use super::{Digits, Fields, Items, Key, Shape};

/// The arrangements of like pieces, such as three black and three white ones and a gap.
pub struct Arrangements<L> {
    digits: Digits<L>,
    pieces: [u16; KINDS],
    count: Option<u64>,
}

const KINDS: usize = 32;

/// Of so many arrangements of `places` pieces, those that begin with one of `pieces` like ones.
#[inline(always)]
fn share(arrangements: u64, pieces: u16, places: usize) -> u64 {
    (u128::from(arrangements) * u128::from(pieces) / places as u128) as u64
}

impl<L: Items> Arrangements<L> {
    /// Lists that hold each value `v` just `pieces[v]` times.
    ///
    /// # Panics
    /// Unless there are from 1 to 32 kinds of pieces, and an array has room for them all.
    pub fn new(pieces: &[u16]) -> Self {
        assert!(pieces.len() <= KINDS, "an arrangement has at most 32 kinds of pieces");
        let mut len = 0;
        let mut count = Some(1u64);
        for placed in pieces.iter().flat_map(|&like| 1..=like) {
            len += 1;
            count = count.and_then(|count| u64::try_from(u128::from(count) * len / u128::from(placed)).ok());
        }
        let digits = Digits::new(len as usize, pieces.len());
        Arrangements { digits, pieces: std::array::from_fn(|kind| pieces.get(kind).copied().unwrap_or(0)), count }
    }

    /// The items, if each kind occurs as often as it should.
    #[inline(always)]
    fn items<'a>(&self, list: &'a L) -> Option<&'a [u8]> {
        let items = self.digits.items(list)?;
        let mut left = self.pieces;
        for &kind in items {
            let like = left.get_mut(usize::from(kind))?;
            *like = like.checked_sub(1)?;
        }
        Some(items)
    }
}

impl<L: Items> Shape for Arrangements<L> {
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
        self.items(list).and(self.digits.pack(list))
    }

    #[inline(always)]
    fn unpack<K: Key>(&self, key: K) -> L {
        self.digits.unpack(key)
    }

    fn rank(&self, list: &L) -> Option<u64> {
        let items = self.items(list)?;
        let mut left = self.pieces;
        let mut arrangements = self.count?;
        let mut rank = 0;
        for (place, kind) in items.iter().map(|&kind| usize::from(kind)).enumerate() {
            rank += share(arrangements, left[..kind].iter().sum(), items.len() - place);
            arrangements = share(arrangements, left[kind], items.len() - place);
            left[kind] -= 1;
        }
        Some(rank)
    }

    fn unrank(&self, mut rank: u64) -> L {
        let len = self.digits.len;
        let mut list = L::zeros(len);
        let mut left = self.pieces;
        let mut arrangements = self.count.unwrap_or(0);
        for (place, item) in list.as_mut()[..len].iter_mut().enumerate() {
            for (kind, like) in left.iter_mut().enumerate() {
                let with_kind = share(arrangements, *like, len - place);
                if rank < with_kind {
                    *item = kind as u8;
                    *like -= 1;
                    arrangements = with_kind;
                    break;
                }
                rank -= with_kind;
            }
        }
        list
    }

    fn fields(&self) -> Option<Fields> {
        self.digits.fields()
    }
}
