//! The distance from every state to the nearest goal, built once for a whole batch.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::base::{Budget, Lease, Stop, zeroed};
use crate::search::breadth_first::two_bit::{RankGraph, sweep};
use crate::search::model::unrepeatable;
use crate::search::{Outcome, Reversible, Unit, Unrank};

/// Every state's distance to the goal. Build it in the `prepare` step of [`Engine::shared`](crate::plugin::Engine::shared).
///
/// Needs unit costs, [`Unrank`] and [`Reversible`]. Answers a case by one look-up, and gives its path by walking
/// downhill. Keeps one byte per rank, and holds distances up to 254.
pub struct DistanceTable<S> {
    /// One more than the distance, or 0 where no goal can be reached.
    entries: Vec<u8>,
    _lease: Lease,
    of: PhantomData<fn(S)>,
}

struct Predecessors<'a, S: Unrank> {
    cx: &'a S::Context,
    entries: &'a [AtomicU8],
}

impl<S: Unrank + Reversible> RankGraph for Predecessors<'_, S>
where
    S::Context: Sync,
{
    fn size(&self) -> u64 {
        self.entries.len() as u64
    }

    #[inline(always)]
    fn neighbours(&self, rank: u64, mut emit: impl FnMut(u64)) {
        S::unrank(rank, self.cx).predecessors(
            self.cx,
            #[inline(always)]
            |earlier, _| emit(earlier.rank(self.cx)),
        );
    }

    #[inline(always)]
    fn settle(&self, rank: u64, depth: usize) {
        self.entries[rank as usize].store((depth + 1) as u8, Relaxed);
    }
}

impl<S: Unrank<Cost = Unit> + Reversible> DistanceTable<S>
where
    S::Context: Sync,
{
    /// Searches the whole space backwards from the goals, on every thread.
    pub fn build(cx: &S::Context, budget: &Budget) -> Result<Self, Stop> {
        let lease = budget.reserve(S::rank_count(cx))?;
        let entries: Vec<AtomicU8> = zeroed::<u8>(S::rank_count(cx) as usize).into_iter().map(AtomicU8::new).collect();
        let mut goals = Vec::new();
        S::goals(cx, |goal| goals.push(goal.rank(cx)));
        if sweep(&Predecessors::<S> { cx, entries: &entries }, &goals, budget)?.0.len() > 255 {
            return Err(Stop::capacity("a distance table holds distances up to 254"));
        }
        Ok(DistanceTable {
            entries: entries.into_iter().map(AtomicU8::into_inner).collect(),
            _lease: lease,
            of: PhantomData,
        })
    }

    /// The fewest moves from a state to a goal. `cx` is the context that the table was built with.
    #[inline]
    pub fn distance(&self, state: &S, cx: &S::Context) -> Option<u64> {
        let rank = state.rank(cx);
        let distance = self.entries.get(rank as usize)?.checked_sub(1)?;
        // Under a halved rank, a state of the other parity shares its rank with one that the table holds.
        (S::unrank(rank, cx) == *state).then_some(distance.into())
    }

    /// A shortest path from `start` to a goal.
    pub fn solve(&self, start: S, cx: &S::Context, budget: &Budget) -> Result<Outcome<S>, Stop> {
        let Some(cost) = self.distance(&start, cx).filter(|&cost| cost <= S::cost_cap(cx)) else {
            return Ok(Outcome::Impossible);
        };
        if !budget.wants_witness() {
            return Ok(Outcome::costing(cost));
        }
        let mut states = vec![start];
        for left in (0..cost).rev() {
            let mut nearer = None;
            states[states.len() - 1].successors(cx, |_, next, _| {
                if self.distance(&next, cx) == Some(left) {
                    nearer.get_or_insert(next);
                }
            });
            states.push(nearer.ok_or_else(unrepeatable)?);
        }
        Outcome::through(states, cx)
    }
}
