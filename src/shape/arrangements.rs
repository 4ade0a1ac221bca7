//! Lists in which each value occurs a fixed number of times. A rank is the place in the dictionary order.

use super::{Digits, Row, Sequence, Shape, Words};
use crate::input::Int;

/// The arrangements of like pieces, such as three black and three white ones and a gap.
pub struct Arrangements<L: Sequence> {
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

impl<L: Sequence> Arrangements<L>
where
    L::Item: Int + Send + Sync,
{
    /// Lists that hold each value `v` just `pieces[v]` times.
    ///
    /// # Panics
    /// Unless there are from 1 to 32 kinds of pieces, and an array has room for them all.
    pub fn new(pieces: &[u16]) -> Self {
        assert!((1..=KINDS).contains(&pieces.len()), "an arrangement has from 1 to 32 kinds of pieces");
        let mut len = 0;
        let mut count = Some(1u64);
        for placed in pieces.iter().flat_map(|&like| 1..=like) {
            len += 1;
            count = count.and_then(|count| u64::try_from(u128::from(count) * len / u128::from(placed)).ok());
        }
        let digits = Digits::new(len as usize, pieces.len());
        Arrangements { digits, pieces: std::array::from_fn(|kind| pieces.get(kind).copied().unwrap_or(0)), count }
    }

    #[inline(always)]
    fn kind_at<W: Words + ?Sized>(&self, key: &W, at: u32, place: usize) -> usize {
        key.field(self.digits.offset(at, place), self.digits.width) as usize % KINDS
    }
}

impl<L: Sequence> Shape for Arrangements<L>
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
        let mut found = [0; KINDS];
        (0..self.digits.len).for_each(|place| found[self.kind_at(key, at, place)] += 1);
        found == self.pieces
    }

    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        let len = self.digits.len;
        let mut left = self.pieces;
        let mut arrangements = self.count?;
        let mut rank = 0;
        for place in 0..len {
            let kind = self.kind_at(key, at, place);
            rank += share(arrangements, left[..kind].iter().sum(), len - place);
            arrangements = share(arrangements, left[kind], len - place);
            left[kind] = left[kind].checked_sub(1)?;
        }
        Some(rank)
    }

    fn unrank_key<W: Words + ?Sized>(&self, mut rank: u64, key: &mut W, at: u32) {
        let len = self.digits.len;
        let mut left = self.pieces;
        let mut arrangements = self.count.unwrap_or(0);
        for place in 0..len {
            for (kind, like) in left.iter_mut().enumerate() {
                let with_kind = share(arrangements, *like, len - place);
                if rank < with_kind {
                    key.put(self.digits.offset(at, place), kind as u64);
                    *like -= 1;
                    arrangements = with_kind;
                    break;
                }
                rank -= with_kind;
            }
        }
    }

    fn rows(&self, at: u32, values: usize) -> Vec<Row> {
        self.digits.rows(at, values)
    }
}
