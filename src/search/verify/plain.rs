//! A short search by the plain rules. A replay shows that a path is real, but not that none is better, so every answer
//! that rests on a declaration is held against one.

use super::Inspector;
use crate::base::{Budget, LeasedVec, Reason, Stop};
use crate::search::codec::Codec;
use crate::search::{Outcome, SearchState};
use crate::store::{Queue, Store};

/// The states for an "impossible" that may have taken next to no work: about a millisecond.
pub(crate) const SHORT_SEARCH: u64 = 1 << 14;

/// The states for one that has taken a walk through the whole space.
pub(super) const LONG_SEARCH: u64 = 1 << 17;

/// The states for an answer that has a path: enough to decide a small case, in a tenth of a millisecond or two.
const BRIEF_SEARCH: u64 = 1 << 11;

/// The states for any answer, where every state is to be tested.
pub(super) const THOROUGH_SEARCH: u64 = 1 << 20;

/// A search of states that have more moves than this ends sooner.
const MOVES_PER_STATE: u64 = 8;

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
    /// Dijkstra's algorithm, for a goal that costs at most `cap`.
    fn walk(&self, starts: &[S], cap: u64, most: u64, budget: &Budget) -> Result<Found<S>, Stop> {
        let mut store = Store::new(budget);
        store.extend(starts.to_vec())?;
        let mut arrivals = LeasedVec::new(budget);
        let mut queue = Queue::new(0, budget);
        for parent in 0..store.states().len() {
            arrivals.push(Arrival { parent, cost: 0 })?;
            queue.push(0, parent)?;
        }
        let mut is_whole = true;
        let mut moves = 0;
        let mut children = Vec::new();
        let mut meter = budget.meter();
        while let Some(number) = queue.pop()? {
            let state = &store.states()[number];
            let cost = arrivals[number].cost;
            if cost < queue.current() {
                continue;
            } else if state.is_goal(self.cx) {
                let earlier = |&number: &usize| Some(arrivals[number].parent).filter(|&parent| parent != number);
                let numbers = Vec::from_iter(std::iter::successors(Some(number), earlier));
                let path = numbers.iter().rev().map(|&number| store.states()[number].clone()).collect();
                return Ok(Found::Goal { path, cost, seen: store.into_states() });
            } else if store.states().len() as u64 >= most || moves / MOVES_PER_STATE >= most {
                is_whole = false;
                continue;
            }
            meter.tick(1)?;
            self.each_move(state, &mut |_, child, price| children.push((child, cost.saturating_add(price))));
            moves += children.len() as u64;
            for (child, cost) in children.drain(..) {
                if cost > cap || cost == u64::MAX {
                    is_whole = false;
                    continue;
                }
                let (child, is_new) = store.insert(child)?;
                if is_new {
                    arrivals.push(Arrival { parent: number, cost: u64::MAX })?;
                }
                if cost < arrivals[child].cost {
                    arrivals[child] = Arrival { parent: number, cost };
                    queue.push(cost, child)?;
                }
            }
        }
        Ok(if is_whole { Found::NoGoal } else { Found::Nothing })
    }

    /// Looks for any goal among about `most` states, which do not count against the budget.
    pub(crate) fn plain_search(&self, starts: &[S], most: u64, budget: &Budget) -> Result<Found<S>, Stop> {
        self.search_within(starts, S::cost_cap(self.cx), most, budget)
    }

    fn search_within(&self, starts: &[S], cap: u64, most: u64, budget: &Budget) -> Result<Found<S>, Stop> {
        let most = if budget.verifies_all() { most.max(THOROUGH_SEARCH) } else { most };
        match self.walk(starts, cap, most, &budget.off_the_record()) {
            Err(stop) if *stop.reason() != Reason::Interrupted => Ok(Found::Nothing),
            found => found,
        }
    }

    /// Fails if a plain search finds a way that is cheaper than `claimed`, where `None` claims that there is none. Then a
    /// `declaration` is false, and `explain` says where.
    pub(crate) fn doubt(
        &self,
        starts: &[S],
        claimed: Option<u64>,
        most: u64,
        declaration: &str,
        budget: &Budget,
        explain: Explain<S>,
    ) -> Result<(), Stop> {
        let Some(cap) = claimed.map_or(Some(S::cost_cap(self.cx)), |cost| cost.checked_sub(1)) else { return Ok(()) };
        let Found::Goal { path, cost, seen } = self.search_within(starts, cap, most, budget)? else { return Ok(()) };
        explain(&seen, &path)?;
        let [start, goal] = [&path[0], &path[path.len() - 1]].map(|state| self.shown(state));
        let claim = claimed.map_or("no goal can be reached".to_string(), |cost| format!("a goal costs {cost}"));
        Err(Stop::broken(
            format!("by {declaration} {claim}, but a path of cost {cost} leads from {start} to {goal}"),
            "mend that declaration, or leave it out",
        ))
    }
}

/// The states of the search that an answer is held against, if that of an "impossible" has so many.
pub(super) fn extent(claimed: Option<u64>, for_impossible: u64) -> u64 {
    if claimed.is_some() { BRIEF_SEARCH } else { for_impossible }
}

/// Holds what a search over classes has `claimed` against a plain one. `verify` tests the symmetries at one state.
pub(crate) fn by_symmetry<S: SearchState>(
    inspector: Inspector<S>,
    starts: &[S],
    claimed: Option<u64>,
    verify: &dyn Fn(&S) -> Result<(), Stop>,
    budget: &Budget,
) -> Result<(), Stop> {
    // A few classes stand for many states, and a search over them is slow anyway.
    let most = if claimed.is_some() { 2 * SHORT_SEARCH } else { LONG_SEARCH };
    inspector.doubt(starts, claimed, most, "the symmetries", budget, &mut |_, path| path.iter().try_for_each(verify))
}

/// The outcome of a search over the keys of a codec.
pub(crate) fn by_codec<C: Codec>(
    codec: &C,
    starts: &[C::State],
    outcome: Outcome<C::State>,
    budget: &Budget,
) -> Result<Outcome<C::State>, Stop> {
    let claimed = outcome.cost();
    let verify = |state: &C::State| codec.verify(state);
    // A shape is tested on every state, so that alone leaves no doubt.
    if codec.is_symmetric() {
        by_symmetry(codec.inspector(), starts, claimed, &verify, budget)?;
    } else if !C::IS_SHAPE {
        let most = extent(claimed, LONG_SEARCH);
        let mut explain = |_: &[C::State], path: &[C::State]| path.iter().try_for_each(verify);
        codec.inspector().doubt(starts, claimed, most, "`Rank` and `Unrank`", budget, &mut explain)?;
    }
    Ok(outcome)
}
