//! Breadth-first search from both ends.

use super::driver::{Layers, retrace};
use super::hashed::{Edges, Forwards, HashLayers};
use crate::base::{Budget, Stop};
use crate::search::model::unrepeatable;
use crate::search::{Outcome, Reversible, Unit};

struct Backwards<'a, C>(&'a C);

impl<S: Reversible> Edges<S> for Backwards<'_, S::Context> {
    #[inline(always)]
    fn follow(&self, from: &S, mut emit: impl FnMut(S)) {
        from.predecessors(self.0, |earlier, _| emit(earlier));
    }
}

/// A shortest path from any of the starts to a goal.
///
/// Needs unit costs and [`Reversible`]. Finds a shortest path, or proves that there is none. It always grows the
/// smaller frontier, and keeps what hash BFS keeps, for often only the square root of the states.
pub fn bidirectional_bfs<S: Reversible<Cost = Unit>>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    bidirectional_search(starts, cx, budget)
}

/// As [`bidirectional_bfs`], for a caller that knows only at run time that every move costs one.
pub(crate) fn bidirectional_search<S: Reversible>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let mut goals = Vec::new();
    S::goals(cx, |goal| goals.push(goal));
    let mut ahead = HashLayers::new(starts, Forwards(cx), budget)?;
    let mut behind = HashLayers::new(goals, Backwards(cx), budget)?;
    let mut forwards = 0;
    let mut backwards = 0;
    let mut meeting = ahead.layer(0).iter().find(|start| behind.store.find(start).is_some()).cloned();
    // Whole layers have not met so far, so the first meeting lies in the newest layer of both sides.
    let meeting = loop {
        let front = ahead.layer(forwards).len();
        let back = behind.layer(backwards).len();
        match meeting {
            Some(state) => break state,
            None if front == 0 || back == 0 || (forwards + backwards) as u64 >= S::cost_cap(cx) => {
                return Ok(Outcome::Impossible);
            }
            None => budget.reach((forwards + backwards) as u64),
        }
        let mut meets = |fresh: &[S], other: &crate::store::Store<S>| {
            meeting = fresh.iter().find(|state| other.find(state).is_some()).cloned();
            meeting.is_some()
        };
        if front <= back {
            ahead.advance(|fresh| meets(fresh, &behind.store))?;
            forwards += 1;
        } else {
            behind.advance(|fresh| meets(fresh, &ahead.store))?;
            backwards += 1;
        }
    };
    if !budget.wants_witness() {
        return Ok(Outcome::costing((forwards + backwards) as u64));
    }
    let mut states = retrace(&ahead, meeting, forwards, cx, budget)?;
    for depth in (0..backwards).rev() {
        let mut nearer = None;
        states[states.len() - 1].successors(cx, |_, next, _| {
            if behind.store.find(&next).is_some_and(|number| number < behind.bounds[depth + 1]) {
                nearer.get_or_insert(next);
            }
        });
        states.push(nearer.ok_or_else(unrepeatable)?);
    }
    Outcome::through(states, cx)
}
