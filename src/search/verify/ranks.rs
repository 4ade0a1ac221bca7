//! `Rank` and `Unrank`.

use super::plain::{LONG_SEARCH, extent};
use super::{Found, Inspector, SHORT_SEARCH};
use crate::base::sampling::{KeySampler, Threshold};
use crate::base::{Budget, LeasedVec, Stop};
use crate::search::model::rank_out_of_range;
use crate::search::{Outcome, Rank, SearchState, Unrank};
use crate::store::Store;

impl<S: Rank> Inspector<'_, S> {
    /// A state's rank, which must be in range.
    pub(crate) fn rank(&self, state: &S) -> Result<u64, Stop> {
        let rank = state.rank(self.cx);
        let count = S::rank_count(self.cx);
        if rank < count { Ok(rank) } else { Err(rank_out_of_range(&self.shown(state), rank, count)) }
    }

    /// Tests that a state comes back from its rank, which no other state can then have.
    pub(crate) fn unrank(&self, state: &S) -> Result<(), Stop>
    where
        S: Unrank,
    {
        let rank = self.rank(state)?;
        let back = S::unrank(rank, self.cx);
        if back == *state {
            return Ok(());
        }
        Err(Stop::broken(
            format!("`unrank` is no inverse: {} has rank {rank}, which gives {}", self.shown(state), self.shown(&back)),
            "`rank` must hold every field, and `unrank` must give each back",
        ))
    }
}

/// Watches an engine that knows a state only by its rank. For a sample of the ranks, it keeps the first state that had
/// each, and is shown every later one.
pub(crate) struct RankWatch<'a, S: SearchState> {
    inspector: Inspector<'a, S>,
    sampler: KeySampler,
    ranks: Store<'a, u64>,
    owners: LeasedVec<S>,
    /// The states that wait for [`meet_noted`](Self::meet_noted).
    noted: Vec<S>,
}

impl<'a, S: Rank> RankWatch<'a, S> {
    pub(crate) fn new(inspector: Inspector<'a, S>, budget: &'a Budget) -> Self {
        RankWatch {
            inspector,
            sampler: KeySampler::new(budget.first_tests()),
            ranks: Store::of_keys(budget),
            owners: LeasedVec::new(budget),
            noted: Vec::new(),
        }
    }

    /// It picks the ranks whose states are to be shown.
    #[inline(always)]
    pub(crate) fn threshold(&self) -> Threshold {
        self.sampler.threshold()
    }

    /// Keeps a state for later, in a loop that cannot fail.
    #[cold]
    #[inline(never)]
    pub(crate) fn note(&mut self, state: S) {
        self.noted.push(state);
    }

    #[inline(always)]
    pub(crate) fn meet_noted(&mut self) -> Result<(), Stop> {
        while let Some(state) = self.noted.pop() {
            self.meet(&state)?;
        }
        Ok(())
    }

    #[inline(never)]
    pub(crate) fn meet(&mut self, state: &S) -> Result<(), Stop> {
        let rank = self.inspector.rank(state)?;
        let (number, is_new) = self.ranks.insert(rank)?;
        if is_new {
            self.sampler.note_test();
            self.owners.pay_for_heap(state.owned_bytes())?;
            self.owners.push(state.clone())?;
            return self.inspector.further(state);
        } else if self.owners[number] == *state {
            return Ok(());
        }
        let [owner, state] = [&self.owners[number], state].map(|state| self.inspector.shown(state));
        Err(Stop::broken(
            format!("two ranks collide: {owner} and {state} both have rank {rank}"),
            "`rank` must hold every field that tells states apart",
        ))
    }

    /// The outcome of the engine that it has watched.
    pub(crate) fn conclude(&mut self, starts: &[S], outcome: Outcome<S>, budget: &Budget) -> Result<Outcome<S>, Stop> {
        let inspector = self.inspector;
        let claimed = outcome.cost();
        let mut explain = |seen: &[S], _: &[S]| seen.iter().try_for_each(|state| self.meet(state));
        inspector.doubt(starts, claimed, extent(claimed, LONG_SEARCH), "`Rank`", budget, &mut explain).map(|()| outcome)
    }

    /// The same for an engine whose heuristic may be what has lost the way. That is for its own watch to find.
    pub(crate) fn conclude_guided(
        &mut self,
        starts: &[S],
        outcome: Outcome<S>,
        budget: &Budget,
    ) -> Result<Outcome<S>, Stop> {
        if outcome.path().is_none() {
            if let Found::Goal { seen, .. } = self.inspector.plain_search(starts, SHORT_SEARCH, budget)? {
                seen.iter().try_for_each(|state| self.meet(state))?;
            }
        }
        Ok(outcome)
    }
}
