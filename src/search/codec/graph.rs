//! A shaped model as a graph over ranks.

use super::{Shaped, Space};
use crate::base::{Budget, Stop, accelerated};
use crate::search::breadth_first::keys::{Counting, KeyGraph};
use crate::search::breadth_first::packed::start_keys;
use crate::search::breadth_first::two_bit::{RankGraph, sweep_while};
use crate::shapes::Shape;

/// A shaped model over the ranks of its classes' least keys.
pub(crate) struct ClassGraph<'s, 'a, S: Shaped, F> {
    pub(crate) space: &'s Space<'a, S>,
    pub(crate) counting: Counting,
    pub(crate) settle: F,
}

impl<S: Shaped, F: Fn(u64, usize) + Sync> ClassGraph<'_, '_, S, F>
where
    S::Context: Sync,
{
    pub(crate) fn ranks_of(&self, starts: &[S]) -> Result<Vec<u64>, Stop> {
        Ok(start_keys::<S, u64>(self.space, starts)?.into_iter().map(|key| self.space.rank_of_key(key)).collect())
    }

    pub(crate) fn sweep_while(
        &self,
        starts: &[S],
        goes_on: &dyn Fn(usize, u64) -> bool,
        budget: &Budget,
    ) -> Result<(Vec<u64>, u64), Stop> {
        let swept = sweep_while(self, &self.ranks_of(starts)?, goes_on, budget);
        self.space.confirm().and(swept)
    }
}

impl<S: Shaped, F: Fn(u64, usize) + Sync> RankGraph for ClassGraph<'_, '_, S, F>
where
    S::Context: Sync,
{
    fn size(&self) -> u64 {
        self.space.shape.count().unwrap_or(u64::MAX)
    }

    #[inline(always)]
    fn is_reduced(&self) -> bool {
        self.space.is_symmetric()
    }

    /// A child that does not fit is dropped, and fails the search at its end.
    #[inline(always)]
    fn neighbours(&self, rank: u64, mut emit: impl FnMut(u64)) {
        let space = self.space;
        let state = S::from_parts(space.shape.unrank(rank));
        if self.is_reduced() {
            state.successors(
                space.cx,
                #[inline(always)]
                |_, child, _| {
                    if let Some(key) = space.pack(&child) {
                        emit(key);
                    }
                },
            );
        } else {
            state.successors(
                space.cx,
                #[inline(always)]
                |_, child, _| {
                    if let Some(rank) = space.rank(&child) {
                        emit(rank);
                    }
                },
            );
        }
    }

    #[inline(always)]
    fn reduce(&self, keys: &mut [u64]) {
        self.space.reduce(keys);
        if !self.space.is_ranked_by_key {
            for key in keys {
                *key = self.space.rank_of_key(*key);
            }
        }
    }

    fn members(&self, ranks: &mut [u64]) -> u64 {
        if self.counting == Counting::Classes {
            return ranks.len() as u64;
        }
        ranks.iter_mut().for_each(|rank| *rank = self.space.key_of_rank(*rank));
        self.space.members(ranks)
    }

    #[inline(always)]
    fn settle(&self, rank: u64, depth: usize) {
        (self.settle)(rank, depth);
    }
}

/// Here a key is a rank.
impl<S: Shaped, F: Fn(u64, usize) + Sync> KeyGraph<u64> for ClassGraph<'_, '_, S, F>
where
    S::Context: Sync,
{
    fn expand(&self, parents: &[u64], children: &mut Vec<u64>, ends: &mut Vec<usize>) -> Result<(), Stop> {
        children.clear();
        ends.clear();
        accelerated(
            #[inline(always)]
            || {
                for &parent in parents {
                    self.neighbours(
                        parent,
                        #[inline(always)]
                        |child| children.push(child),
                    );
                    ends.push(children.len());
                }
                if self.is_reduced() {
                    self.reduce(children);
                }
            },
        );
        self.space.confirm()
    }

    fn is_goal(&self, rank: u64) -> bool {
        S::from_parts(self.space.shape.unrank(rank)).is_goal(self.space.cx)
    }

    fn members(&self, ranks: &[u64]) -> u64 {
        if self.is_reduced() { RankGraph::members(self, &mut ranks.to_vec()) } else { ranks.len() as u64 }
    }
}
