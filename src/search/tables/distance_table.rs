//! The distance from every state to the nearest goal, built once for a whole batch.

use std::marker::PhantomData;

use super::distances::{FARTHEST, distances_from};
use crate::base::{Budget, Stop};
use crate::search::codec::graph::RankGraph;
use crate::search::codec::{Codec, Moves, OwnRanks};
use crate::search::model::{Backwards, unrepeatable};
use crate::search::verify::Inspector;
use crate::search::{Outcome, Reversible, Unit, Unrank};
use crate::store::RankTable;

/// Every state's distance to the goal. Build it in the `prepare` step of [`Engine::shared`](crate::Engine::shared).
///
/// Needs unit costs, [`Unrank`] and [`Reversible`]. Answers a case by a look-up, and replays its path by walking
/// downhill. Keeps one byte per rank, and holds distances up to 254.
pub struct DistanceTable<S> {
    /// One more than the distance, or 0 where no goal can be reached.
    entries: RankTable,
    #[cfg(not(export))]
    built_for: Option<usize>,
    of: PhantomData<fn(S)>,
}

impl<S: Unrank<Cost = Unit> + Reversible> DistanceTable<S>
where
    S::Context: Sync,
{
    /// Searches the whole space backwards from the goals, on every thread.
    pub fn build(cx: &S::Context, budget: &Budget) -> Result<Self, Stop> {
        Self::over(&OwnRanks::new(Inspector::plain(cx)), budget)
    }

    /// The fewest moves from a state to a goal. `cx` is the context that the table was built with.
    #[inline]
    pub fn distance(&self, state: &S, cx: &S::Context) -> Option<u64> {
        self.look_up(&OwnRanks::new(Inspector::plain(cx)), state)
    }

    /// A shortest path from `start` to a goal.
    pub fn solve(&self, start: S, cx: &S::Context, budget: &Budget) -> Result<Outcome<S>, Stop> {
        self.descend(&OwnRanks::new(Inspector::plain(cx)), vec![start], budget)
    }
}

/// The same over any codec.
impl<S: Reversible> DistanceTable<S> {
    pub(crate) fn over<C: Codec<State = S> + Sync>(codec: &C, budget: &Budget) -> Result<Self, Stop> {
        let ranks = codec.ranks()?;
        let goals = codec.class_ranks(&codec.inspector().goals()?)?;
        match distances_from(goals, &RankGraph::<_, Backwards>::new(codec), Moves::Any, ranks, budget)? {
            (_, layers) if layers as u64 > FARTHEST + 1 => {
                Err(Stop::capacity("a distance table holds distances up to 254"))
            }
            (entries, _) => Ok(DistanceTable {
                entries,
                #[cfg(not(export))]
                built_for: codec.inspector().context_id,
                of: PhantomData,
            }),
        }
    }

    #[inline]
    fn look_up<C: Codec<State = S>>(&self, codec: &C, state: &S) -> Option<u64> {
        let rank = codec.class_rank(state)?;
        let distance = self.entries.get(rank as usize)?.checked_sub(1)?;
        // Under a halved rank, a state of the other parity shares its rank with one that the table holds.
        (C::IS_SHAPE || codec.unrank(rank) == *state).then_some(distance.into())
    }

    /// A shortest path from the nearest of the starts.
    pub(crate) fn descend<C: Codec<State = S>>(
        &self,
        codec: &C,
        starts: Vec<S>,
        budget: &Budget,
    ) -> Result<Outcome<S>, Stop> {
        let cx = codec.context();
        let mut nearest: Option<(u64, S)> = None;
        for start in &starts {
            match self.look_up(codec, start) {
                Some(cost) if cost <= S::cost_cap(cx) && !nearest.as_ref().is_some_and(|best| best.0 <= cost) => {
                    nearest = Some((cost, start.clone()));
                }
                _ => {}
            }
        }
        codec.confirm()?;
        #[cfg(not(export))]
        crate::search::verify::Reading {
            codec,
            entries: &self.entries,
            distance: &|state| self.look_up(codec, state),
            built_for: self.built_for,
        }
        .verify(&starts, nearest.is_some(), budget)?;
        let Some((cost, start)) = nearest else { return Ok(Outcome::Impossible) };
        if !budget.wants_witness() {
            return Ok(Outcome::costing(cost));
        }
        let mut states = vec![start];
        for left in (0..cost).rev() {
            let mut nearer = None;
            states[states.len() - 1].successors(cx, |_, next, _| {
                if self.look_up(codec, &next) == Some(left) {
                    nearer.get_or_insert(next);
                }
            });
            states.push(nearer.ok_or_else(unrepeatable)?);
        }
        Outcome::through(states, cx)
    }
}
