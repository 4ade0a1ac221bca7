//! The census of a shaped model: in two bits for each rank where that pays, and else over hashed keys.

use super::Census;
use super::key_layers::KeyLayers;
use super::packed_bfs::{moves_from, start_keys};
use super::two_bit::{RankGraph, sweep};
use crate::shape::{Key, Moves, Shape, Shaped, Space};
use crate::{Budget, Reason, Stop};

/// The number of states at each number of moves from the starts, on every core.
///
/// Needs [`Shaped`]. It uses the symmetries that map the starts among themselves, and still counts every state. It
/// begins by hashing keys, at the cost of [`packed_bfs`](super::packed_bfs()). If the space turns out to fill its shape
/// well, and two bits for each rank fit in memory, it starts again with those.
pub fn packed_census<S: Shaped>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Census<S>, Stop>
where
    S::Context: Sync,
{
    census(&Vec::from_iter(starts), cx, Counting::States, budget)
}

/// As [`packed_census`], but it counts the classes under those symmetries.
pub fn class_census<S: Shaped>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Census<S>, Stop>
where
    S::Context: Sync,
{
    census(&Vec::from_iter(starts), cx, Counting::Classes, budget)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Counting {
    States,
    Classes,
}

/// A space is taken to fill its shape once one rank in so many has been reached.
const SPARSEST: u64 = 1000;

/// Each layer scans the whole table, which a search that is deeper than this does not repay.
const DEEPEST: u64 = 2000;

fn census<S: Shaped>(starts: &[S], cx: &S::Context, counting: Counting, budget: &Budget) -> Result<Census<S>, Stop>
where
    S::Context: Sync,
{
    if starts.is_empty() {
        return Err(Stop::model("a census needs a start"));
    }
    let space = Space::<S>::new(cx, budget)?.fixing(starts, budget)?;
    let by_hashing = |budget: &Budget| match space.shape.bits() {
        0..=63 => hashed::<S, u64>(&space, starts, counting, budget),
        _ => hashed::<S, u128>(&space, starts, counting, budget),
    };
    let reason = match space.ranks() {
        Err(_) => "the shape is too large to rank",
        Ok(_) if moves_from(starts) == Moves::Onward => "two layers are enough",
        Ok(ranks) if budget.off_the_record().reserve(ranks / 4).is_err() => "two bits for each rank do not fit",
        Ok(ranks) => match by_hashing(&budget.off_the_record().with_states(ranks / SPARSEST + 4096)) {
            Err(stop)
                if matches!(stop.reason(), Reason::States { .. }) && stop.depth() < Some(DEEPEST / 10)
                    || stop.lacks_memory() =>
            {
                budget.note("visited set", || "two bits for each rank".to_string());
                let graph = ClassGraph { space: &space, counting, settle: |_, _| {} };
                let (counts, farthest) = graph.sweep(starts, budget)?;
                return Ok(Census { counts, farthest: S::from_parts(space.shape.unrank(farthest)) });
            }
            _ => "the space is small, sparse or deep",
        },
    };
    budget.note("visited set", || format!("hashed keys ({reason})"));
    by_hashing(budget)
}

fn hashed<S: Shaped, K: Key>(
    space: &Space<S>,
    starts: &[S],
    counting: Counting,
    budget: &Budget,
) -> Result<Census<S>, Stop>
where
    S::Context: Sync,
{
    let mut layers = KeyLayers::<K, ()>::new(space, &start_keys(space, starts)?, moves_from(starts), false, budget)?;
    let mut census = Census { counts: Vec::new(), farthest: starts[0].clone() };
    let mut lease = budget.empty_lease();
    while let Some(least) = layers.least() {
        let count = if counting == Counting::Classes { layers.len() as u64 } else { layers.members()? };
        budget.reach(census.counts.len() as u64);
        budget.make_room(&mut census.counts, 1, &mut lease)?;
        budget.finish_layer(count);
        census.counts.push(count);
        census.farthest = space.unpack(least);
        layers.advance()?;
    }
    Ok(census)
}

/// A shaped model over the ranks of its classes' least keys.
pub(super) struct ClassGraph<'s, 'a, S: Shaped, F> {
    pub(super) space: &'s Space<'a, S>,
    pub(super) counting: Counting,
    pub(super) settle: F,
}

impl<S: Shaped, F: Fn(u64, usize) + Sync> ClassGraph<'_, '_, S, F>
where
    S::Context: Sync,
{
    pub(super) fn sweep(&self, starts: &[S], budget: &Budget) -> Result<(Vec<u64>, u64), Stop> {
        let ranks = Vec::from_iter(
            start_keys::<S, u64>(self.space, starts)?.into_iter().map(|key| self.space.rank_of_key(key)),
        );
        let swept = sweep(self, &ranks, budget);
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
        if !self.space.shape.is_ranked_by_key() {
            for key in keys {
                *key = self.space.rank_of_key(*key);
            }
        }
    }

    fn members(&self, ranks: &mut [u64]) -> u64 {
        let shape = &self.space.shape;
        if self.counting == Counting::Classes {
            return ranks.len() as u64;
        } else if !shape.is_ranked_by_key() {
            ranks.iter_mut().for_each(|rank| *rank = shape.pack(&shape.unrank(*rank)).unwrap_or(0));
        }
        self.space.members(ranks)
    }

    #[inline(always)]
    fn settle(&self, rank: u64, depth: usize) {
        (self.settle)(rank, depth);
    }
}
