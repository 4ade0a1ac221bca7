//! What these engines are asked for. They all look for the least loss: a path's cost, or how far a score is from the highest.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Dominance;
use crate::base::Stop;
use crate::search::verify::Inspector;
use crate::search::{Outcome, SearchState};

pub(crate) type OfState<'a, S, T> = Box<dyn Fn(&S) -> T + Sync + 'a>;
type Bound<'a, S> = Box<dyn Fn(&S, usize) -> i64 + Sync + 'a>;

pub(crate) enum Objective<'a, S> {
    /// A cheapest path to a goal, with a heuristic if there is one.
    Cheapest(Option<OfState<'a, S, u64>>),
    /// The highest score within so many moves. A state's cost is then its number of moves.
    Highest { moves: usize, score: OfState<'a, S, Option<i64>>, bound: Bound<'a, S> },
}

/// The most moves of [`best_score`](crate::SearchPlan::best_score): a number, or a function of the case.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no number of moves",
    note = "pass a `usize`, or a closure that names the type of its case: `|case: &{C}| case.minutes`"
)]
pub trait MoveCount<C>: Copy + Send + Sync + 'static {
    fn of(self, case: &C) -> usize;
}

impl<C> MoveCount<C> for usize {
    fn of(self, _: &C) -> usize {
        self
    }
}

impl<C, F: Fn(&C) -> usize + Copy + Send + Sync + 'static> MoveCount<C> for F {
    fn of(self, case: &C) -> usize {
        self(case)
    }
}

pub(crate) struct Task<'a, S: SearchState> {
    pub(crate) starts: Vec<S>,
    pub(crate) inspector: Inspector<'a, S>,
    pub(crate) objective: Objective<'a, S>,
    /// Without it, a state is held only against its equal.
    pub(crate) dominance: Option<&'a dyn Dominance<S>>,
    /// Whether a state has been dropped since its cost does not fit a `u64`.
    overflowed: AtomicBool,
}

/// What may come of a state's moves. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Promise {
    /// No answer that they lead to has less loss.
    pub(super) bound: u64,
    /// For a path, the state's estimate; for a score, the state's own loss.
    pub(super) tie_break: u64,
}

pub(super) struct Appraisal {
    /// The loss of the state itself, if it is an answer.
    pub(super) loss: Option<u64>,
    /// `None` if its moves need not be looked at.
    pub(super) promise: Option<Promise>,
}

fn loss_of(score: i64) -> u64 {
    i64::MAX.abs_diff(score)
}

impl<'a, S: SearchState> Task<'a, S> {
    pub(crate) fn new(
        starts: Vec<S>,
        inspector: Inspector<'a, S>,
        objective: Objective<'a, S>,
        dominance: Option<&'a dyn Dominance<S>>,
    ) -> Self {
        Task { starts, inspector, objective, dominance, overflowed: AtomicBool::new(false) }
    }

    #[cfg(not(export))]
    pub(crate) fn without_dominance(&self) -> Task<'_, S> {
        let objective = match &self.objective {
            Objective::Cheapest(heuristic) => {
                Objective::Cheapest(heuristic.as_ref().map(|heuristic| Box::new(heuristic) as _))
            }
            Objective::Highest { moves, score, bound } => {
                Objective::Highest { moves: *moves, score: Box::new(score), bound: Box::new(bound) }
            }
        };
        Task::new(self.starts.clone(), self.inspector, objective, None)
    }

    pub(crate) fn is_score(&self) -> bool {
        matches!(self.objective, Objective::Highest { .. })
    }

    #[inline]
    pub(super) fn appraise(&self, state: &S, cost: u64) -> Appraisal {
        match &self.objective {
            Objective::Cheapest(heuristic) => {
                let cap = S::cost_cap(self.inspector.cx);
                let is_goal = state.is_goal(self.inspector.cx);
                let estimate = heuristic.as_ref().filter(|_| !is_goal).map_or(0, |heuristic| heuristic(state));
                let bound = cost.saturating_add(estimate);
                if bound == u64::MAX && estimate < u64::MAX && cap == u64::MAX {
                    self.overflowed.store(true, Relaxed);
                }
                let is_within = bound <= cap && bound < u64::MAX;
                Appraisal {
                    loss: (is_within && is_goal).then_some(cost),
                    promise: (is_within && !is_goal).then_some(Promise { bound, tie_break: estimate }),
                }
            }
            Objective::Highest { moves, score, bound } => {
                let loss = score(state).map(loss_of);
                let left = moves - cost as usize;
                let promise = || Promise { bound: loss_of(bound(state, left)), tie_break: loss.unwrap_or(u64::MAX) };
                Appraisal { loss, promise: (left > 0).then(promise) }
            }
        }
    }

    /// The cost or the score that has this loss.
    pub(super) fn value_of(&self, loss: u64) -> i128 {
        if self.is_score() { i128::from(i64::MAX) - i128::from(loss) } else { loss.into() }
    }

    /// The outcome of a search that has found no answer.
    pub(super) fn impossible(&self) -> Result<Outcome<S>, Stop> {
        if self.overflowed.load(Relaxed) { Err(Stop::overflow()) } else { Ok(Outcome::Impossible) }
    }
}
