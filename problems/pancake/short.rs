//! A stack of up to 16 pancakes as a packed permutation, which has a rank: the model for a census.

use statewalk::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Short(pub Permutation);

impl SearchState for Short {
    type Context = usize;
    type Move = usize;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, &count: &usize, mut emit: impl FnMut(usize, Short, Unit)) {
        for flipped in 2..count + 1 {
            emit(flipped, Short(self.0.reverse_prefix(flipped)), Unit);
        }
    }

    #[inline(always)]
    fn is_goal(&self, _: &usize) -> bool {
        self.0 == Permutation::IDENTITY
    }
}

impl Rank for Short {
    #[inline(always)]
    fn rank_count(&count: &usize) -> u64 {
        factorial(count)
    }

    #[inline(always)]
    fn rank(&self, &count: &usize) -> u64 {
        self.0.rank(count)
    }
}

impl Unrank for Short {
    #[inline(always)]
    fn unrank(rank: u64, &count: &usize) -> Short {
        Short(Permutation::unrank(count, rank))
    }
}
