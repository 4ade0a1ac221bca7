//! Breadth-first search from both ends.

use super::driver::{Layers, find_goal};
use super::hashed::HashLayers;
use super::states::{StateLayers, retrace};
use crate::base::{Budget, Stop};
use crate::search::model::{Backwards, Forwards};
use crate::search::verify::{Inspector, ReversalWatch};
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
    bidirectional_search(Vec::from_iter(starts), Inspector::plain(cx), budget)
}

/// As [`bidirectional_bfs`], for a caller that knows only at run time that every move costs one.
pub(crate) fn bidirectional_search<S: Reversible>(
    starts: Vec<S>,
    inspector: Inspector<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let cx = inspector.cx;
    let ahead = HashLayers::new(starts.clone(), cx, budget)?;
    let behind = HashLayers::new(inspector.goals()?, cx, budget)?;
    let meeting = first_held(ahead.layer(0), &behind.store);
    let watch = ReversalWatch::new(inspector, budget);
    let mut both = BothEnds { ahead, behind, forwards: 0, backwards: 0, meeting, watch };
    let depth = find_goal(&mut both, S::cost_cap(cx), budget)?;
    both.watch.conclude(&starts, depth, budget)?;
    let Some((depth, meeting)) = depth.zip(both.meeting.take()) else { return Ok(Outcome::Impossible) };
    let mut states =
        if budget.wants_witness() { retrace(&both.ahead, meeting, both.forwards, cx, budget)? } else { vec![meeting] };
    // The half that was found backwards is always replayed forwards.
    for depth in (0..both.backwards).rev() {
        let last = &states[states.len() - 1];
        let mut nearer = None;
        last.successors(cx, |_, next, _| {
            if both.behind.store.find(&next).is_some_and(|number| number < both.behind.bounds[depth + 1]) {
                nearer.get_or_insert(next);
            }
        });
        states.push(nearer.ok_or_else(|| both.watch.dead_end(last))?);
    }
    if budget.wants_witness() { Outcome::through(states, cx) } else { Ok(Outcome::costing(depth)) }
}

/// Each step adds a layer to one side. Whole layers have not met before it, so the first meeting lies in the newest layer
/// of both.
struct BothEnds<'a, S: SearchState> {
    ahead: HashLayers<'a, S, Forwards>,
    behind: HashLayers<'a, S, Backwards>,
    forwards: usize,
    backwards: usize,
    meeting: Option<S>,
    watch: ReversalWatch<'a, S>,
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
        let BothEnds { ahead, behind, forwards, backwards, meeting, watch } = self;
        let (side, depth, other): (&mut dyn StateLayers<S>, _, _) =
            if ahead.layer(*forwards).len() <= behind.layer(*backwards).len() {
                (ahead, forwards, &behind.store)
            } else {
                (behind, backwards, &ahead.store)
            };
        watch.visit(side.layer(*depth))?;
        *depth += 1;
        side.advance(&mut |fresh| {
            *meeting = first_held(fresh, other);
            meeting.is_some()
        })
    }
}
