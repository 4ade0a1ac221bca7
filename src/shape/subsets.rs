//! Sets of bits. A key is the set itself, and ranks rise with it.

use super::{Row, Shape, Words};
use crate::kit::{low_bits, ones};

/// The subsets of some bits of a `u64`, such as the cells that hold a peg.
pub struct Subsets {
    members: u64,
    size: Option<usize>,
    /// For subsets of one size: `choose[k][n]` is the number of ways to choose k of n.
    choose: Vec<[u64; 65]>,
}

impl Subsets {
    /// Every subset of these bits.
    pub fn of(members: u64) -> Subsets {
        Subsets { members, size: None, choose: Vec::new() }
    }

    /// Only the subsets of this many bits.
    pub fn of_size(self, size: usize) -> Subsets {
        let mut choose = vec![[1; 65]];
        for chosen in 1..=size.min(65) {
            let mut row = [0; 65];
            for among in 1..65 {
                row[among] = row[among - 1] + choose[chosen - 1][among - 1];
            }
            choose.push(row);
        }
        Subsets { size: Some(size.min(65)), choose, ..self }
    }

    #[inline(always)]
    fn holds(&self, set: u64) -> bool {
        set & !self.members == 0 && !self.size.is_some_and(|size| set.count_ones() as usize != size)
    }

    /// The places of a set's bits among the members.
    #[inline(always)]
    fn places(&self, set: u64) -> impl Iterator<Item = usize> {
        let members = self.members;
        ones(set).map(move |bit| (members & low_bits(bit)).count_ones() as usize)
    }
}

impl Shape for Subsets {
    type Parts = u64;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        let members = self.members.count_ones();
        self.size.map_or(1u64.checked_shl(members), |size| Some(self.choose[size][members as usize]))
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        64 - self.members.leading_zeros()
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, &set: &u64, key: &mut W, at: u32) -> Option<()> {
        self.holds(set).then(|| key.put(at, set))
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> u64 {
        key.field(at, self.bits())
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        let set = Some(self.decode(key, at)).filter(|&set| self.holds(set))?;
        Some(match self.size {
            Some(_) => self.places(set).zip(&self.choose[1..]).map(|(place, row)| row[place]).sum(),
            None if self.is_ranked_by_key() => set,
            None => self.places(set).map(|place| 1 << place).sum(),
        })
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, mut rank: u64, key: &mut W, at: u32) {
        let mut set = 0;
        match self.size {
            None if self.is_ranked_by_key() => set = rank,
            None => ones(self.members).enumerate().for_each(|(place, bit)| set |= (rank >> place & 1) << bit),
            Some(mut wanted) => {
                let mut members = self.members;
                while wanted > 0 && members != 0 {
                    let highest = 1 << members.ilog2();
                    members ^= highest;
                    let without_it = self.choose[wanted][members.count_ones() as usize];
                    if rank >= without_it {
                        rank -= without_it;
                        set |= highest;
                        wanted -= 1;
                    }
                }
            }
        }
        key.put(at, set);
    }

    fn rows(&self, at: u32, _: usize) -> Vec<Row> {
        vec![Row::of_bits(at, self.bits())]
    }

    #[inline(always)]
    fn is_ranked_by_key(&self) -> bool {
        // Adding 1 clears all of the members only if they are the lowest bits, without a gap.
        self.size.is_none() && self.members & self.members.wrapping_add(1) == 0
    }
}
