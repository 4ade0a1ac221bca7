//! A short search by the plain rules. "Impossible" has no path to replay, so it is held against one.

use super::Inspector;
use crate::base::{Budget, LeasedVec, Reason, Stop};
use crate::search::codec::Codec;
use crate::search::{Outcome, SearchState};
use crate::store::Store;

/// The states for an "impossible" that may have taken next to no work: about a millisecond.
pub(crate) const SHORT_SEARCH: u64 = 1 << 14;

/// The states for one that has taken a walk through the whole space.
pub(super) const LONG_SEARCH: u64 = 1 << 17;

/// What a plain search came to.
pub(crate) enum Found<S> {
    /// A way to a goal within the cost cap, its cost, and all states that were met.
    Goal { path: Vec<S>, cost: u64, seen: Vec<S> },
    /// It has seen every state, and none is a goal.
    NoGoal,
    /// It has reached its bound, or a limit.
    Nothing,
}

/// Looks for the false declaration in all states that were met, or in those of the path.
type Explain<'e, S> = &'e mut dyn FnMut(&[S], &[S]) -> Result<(), Stop>;

#[derive(Clone, Copy)]
struct Arrival {
    /// A start is its own parent.
    parent: usize,
    cost: u64,
}

impl<S: SearchState> Inspector<'_, S> {
    fn walk(&self, starts: &[S], most: u64, budget: &Budget) -> Result<Found<S>, Stop> {
        let mut store = Store::new(budget);
        store.extend(starts.to_vec())?;
        let mut arrivals = LeasedVec::new(budget);
        (0..store.states().len()).try_for_each(|parent| arrivals.push(Arrival { parent, cost: 0 }))?;
        let cap = S::cost_cap(self.cx);
        let mut is_whole = true;
        let mut meter = budget.meter();
        let mut number = 0;
        while let Some(state) = store.states().get(number) {
            let cost = arrivals[number].cost;
            if state.is_goal(self.cx) {
                let earlier = |&number: &usize| Some(arrivals[number].parent).filter(|&parent| parent != number);
                let numbers = Vec::from_iter(std::iter::successors(Some(number), earlier));
                let path = numbers.iter().rev().map(|&number| store.states()[number].clone()).collect();
                return Ok(Found::Goal { path, cost, seen: store.into_states() });
            } else if store.states().len() as u64 >= most {
                is_whole = false;
            } else {
                meter.tick(1)?;
                for (child, price) in self.children(state) {
                    let cost = cost.saturating_add(price);
                    if cost > cap || cost == u64::MAX {
                        is_whole = false;
                    } else if store.insert(child)?.1 {
                        arrivals.push(Arrival { parent: number, cost })?;
                    }
                }
            }
            number += 1;
        }
        Ok(if is_whole { Found::NoGoal } else { Found::Nothing })
    }

    /// Looks for any goal among about `most` states, which do not count against the budget.
    pub(crate) fn plain_search(&self, starts: &[S], most: u64, budget: &Budget) -> Result<Found<S>, Stop> {
        let most = if budget.verifies_all() { most.max(LONG_SEARCH) } else { most };
        match self.walk(starts, most, &budget.off_the_record()) {
            Err(stop) if *stop.reason() != Reason::Interrupted => Ok(Found::Nothing),
            found => found,
        }
    }

    /// "Impossible", unless a plain search finds a goal. Then a `declaration` is false, and `explain` says where.
    pub(crate) fn doubt(
        &self,
        starts: &[S],
        most: u64,
        declaration: &str,
        budget: &Budget,
        explain: Explain<S>,
    ) -> Result<Outcome<S>, Stop> {
        let Found::Goal { path, cost, seen } = self.plain_search(starts, most, budget)? else {
            return Ok(Outcome::Impossible);
        };
        explain(&seen, &path)?;
        let [start, goal] = [&path[0], &path[path.len() - 1]].map(|state| self.shown(state));
        Err(Stop::broken(
            format!("by {declaration} no goal can be reached, but a path of cost {cost} leads from {start} to {goal}"),
            "mend that declaration, or leave it out",
        ))
    }
}

/// The outcome of a search over the keys of a codec.
pub(crate) fn by_codec<C: Codec>(
    codec: &C,
    starts: &[C::State],
    outcome: Outcome<C::State>,
    budget: &Budget,
) -> Result<Outcome<C::State>, Stop> {
    // A shape is tested on every state, so that alone leaves no doubt.
    if outcome.path().is_some() || (C::IS_SHAPE && !codec.is_symmetric()) {
        return Ok(outcome);
    }
    let declaration = if C::IS_SHAPE { "the symmetries" } else { "`Rank` and `Unrank`" };
    codec.inspector().doubt(starts, LONG_SEARCH, declaration, budget, &mut |_, path| {
        path.iter().try_for_each(|state| codec.verify(state))
    })
}
