//! Breadth-first search from both ends.

use super::driver::{Layers, find_goal};
use super::hashed::HashLayers;
use super::states::{StateLayers, retrace};
use crate::base::{Budget, Stop};
use crate::search::model::{Backwards, Forwards, goals_of, unrepeatable};
use crate::search::{Outcome, Reversible, SearchState, Unit};
use crate::store::Store;

/// A shortest path from any of the starts to a goal.
///
/// Needs unit costs and [`Reversible`]. Finds a shortest path, or proves that there is none. It always grows the
/// smaller frontier, and keeps what hash BFS keeps, for often only the square root of the states.
pub fn bidirectional_bfs<S: Reversible<Cost = Unit>>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    bidirectional_search(Vec::from_iter(starts), cx, budget)
}

/// As [`bidirectional_bfs`], for a caller that knows only at run time that every move costs one.
pub(crate) fn bidirectional_search<S: Reversible>(
    starts: Vec<S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let ahead = HashLayers::new(starts, cx, budget)?;
    let behind = HashLayers::new(goals_of(cx), cx, budget)?;
    let meeting = first_held(ahead.layer(0), &behind.store);
    let mut both = BothEnds { ahead, behind, forwards: 0, backwards: 0, meeting };
    let depth = find_goal(&mut both, S::cost_cap(cx), budget)?;
    let Some((depth, meeting)) = depth.zip(both.meeting.take()) else { return Ok(Outcome::Impossible) };
    if !budget.wants_witness() {
        return Ok(Outcome::costing(depth));
    }
    let mut states = retrace(&both.ahead, meeting, both.forwards, cx, budget)?;
    for depth in (0..both.backwards).rev() {
        let mut nearer = None;
        states[states.len() - 1].successors(cx, |_, next, _| {
            if both.behind.store.find(&next).is_some_and(|number| number < both.behind.bounds[depth + 1]) {
                nearer.get_or_insert(next);
            }
        });
        states.push(nearer.ok_or_else(unrepeatable)?);
    }
    Outcome::through(states, cx)
}

/// Each step adds a layer to one side. Whole layers have not met before it, so the first meeting lies in the newest layer
/// of both.
struct BothEnds<'a, S: SearchState> {
    ahead: HashLayers<'a, S, Forwards>,
    behind: HashLayers<'a, S, Backwards>,
    forwards: usize,
    backwards: usize,
    meeting: Option<S>,
}

fn first_held<S: SearchState>(states: &[S], other: &Store<S>) -> Option<S> {
    states.iter().find(|state| other.find(state).is_some()).cloned()
}

impl<S: Reversible> Layers for BothEnds<'_, S> {
    fn count(&mut self) -> Result<u64, Stop> {
        Ok(self.ahead.layer(self.forwards).len().min(self.behind.layer(self.backwards).len()) as u64)
    }

    fn has_goal(&mut self) -> Result<bool, Stop> {
        Ok(self.meeting.is_some())
    }

    fn advance(&mut self) -> Result<(), Stop> {
        let BothEnds { ahead, behind, forwards, backwards, meeting } = self;
        let (side, depth, other): (&mut dyn StateLayers<S>, _, _) =
            if ahead.layer(*forwards).len() <= behind.layer(*backwards).len() {
                (ahead, forwards, &behind.store)
            } else {
                (behind, backwards, &ahead.store)
            };
        *depth += 1;
        side.advance(&mut |fresh| {
            *meeting = first_held(fresh, other);
            meeting.is_some()
        })
    }
}
