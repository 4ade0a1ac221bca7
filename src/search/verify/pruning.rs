//! All that the engines which prune rely on: a heuristic or a bound, and dominance.

use super::bound::{BoundWatch, Scoring};
use super::dominance::{DominanceWatch, Picker};
use super::plain::extent;
use super::{Guidance, SHORT_SEARCH, guided};
use crate::base::{Budget, Reason, Stop};
use crate::search::pruned::{Objective, Task};
use crate::search::{self, Heuristic, Outcome, SearchState};

/// The states of the plain search that a score is held against.
const PLAIN_STATES: u64 = 1 << 11;

struct Estimates<'a, S>(&'a (dyn Fn(&S) -> u64 + Sync));

impl<S: SearchState> Heuristic<S> for Estimates<'_, S> {
    type Memo = ();

    fn estimate(&self, state: &S, _: &S::Context) -> (u64, ()) {
        (self.0(state), ())
    }
}

/// What watches the states that are expanded.
trait Visitor<S> {
    fn visit(&mut self, state: &S, cost: u64, estimate: u64) -> Result<(), Stop>;

    fn reach(&mut self, _priority: u64) {}
}

impl<S: SearchState> Visitor<S> for Guidance<'_, S, Estimates<'_, S>> {
    fn visit(&mut self, state: &S, _: u64, estimate: u64) -> Result<(), Stop> {
        Guidance::visit(self, state, estimate, &())
    }

    fn reach(&mut self, priority: u64) {
        Guidance::reach(self, priority);
    }
}

impl<S: SearchState> Visitor<S> for BoundWatch<'_, S> {
    fn visit(&mut self, state: &S, cost: u64, _: u64) -> Result<(), Stop> {
        BoundWatch::visit(self, state, cost as usize)
    }
}

pub(crate) struct Watch<'a, S: SearchState> {
    visitor: &'a mut dyn Visitor<S>,
    dominance: Option<DominanceWatch<'a, S>>,
    visited: u64,
}

impl<S: SearchState> Watch<'_, S> {
    /// Is shown each state that is expanded. The estimate counts only for a path.
    #[inline(always)]
    pub(crate) fn visit(&mut self, state: &S, cost: u64, estimate: u64) -> Result<(), Stop> {
        self.visited += 1;
        self.visitor.visit(state, cost, estimate)
    }

    pub(crate) fn reach(&mut self, priority: u64) {
        self.visitor.reach(priority);
    }

    pub(crate) fn picker(&self) -> Picker {
        self.dominance.as_ref().map_or(Picker::NONE, DominanceWatch::picker)
    }

    /// Is shown a sample of the states that have beaten others.
    pub(crate) fn duel(&mut self, winner: S, loser: S, cost: u64) {
        if let Some(dominance) = &mut self.dominance {
            dominance.test(winner, loser, cost);
        }
    }
}

/// A search that is given its watch and its budget.
type Engine<'e, S> = &'e dyn Fn(&mut Watch<S>, &Budget) -> Result<Outcome<S>, Stop>;

/// Runs a search under the eyes of a visitor. What a limit has left of it is shown too, so its dominance is tested as well.
fn run<S: SearchState>(
    task: &Task<S>,
    visitor: &mut dyn Visitor<S>,
    budget: &Budget,
    engine: Engine<S>,
) -> Result<Outcome<S>, Stop> {
    let mut watch = Watch { visitor, dominance: DominanceWatch::new(task, budget), visited: 0 };
    let outcome = engine(&mut watch, budget);
    if let Some(dominance) = watch.dominance.filter(|_| outcome.as_ref().map_or_else(Stop::is_limit, |_| true)) {
        budget.note("dominance", || format!("tested on {} pairs", dominance.tested));
        dominance.probe_suspects(watch.visited, budget)?;
    }
    outcome
}

/// Runs a search, and then tests its outcome.
pub(crate) fn watched<S: SearchState>(task: &Task<S>, budget: &Budget, engine: Engine<S>) -> Result<Outcome<S>, Stop> {
    let Task { starts, inspector, .. } = task;
    match &task.objective {
        Objective::Cheapest(heuristic) => {
            let estimates = Estimates(heuristic.as_deref().unwrap_or(&|_| 0));
            guided(starts.clone(), *inspector, &estimates, budget, &|_, guidance, budget| {
                let outcome = run(task, guidance, budget, engine)?;
                if task.dominance.is_some() {
                    let most = extent(outcome.cost(), SHORT_SEARCH);
                    let mut explain = |_: &[S], path: &[S]| guidance.along(path);
                    inspector.doubt(starts, outcome.cost(), most, "the `dominance`", budget, &mut explain)?;
                }
                Ok(outcome)
            })
        }
        Objective::Highest { moves, score, bound } => {
            let mut bounds = BoundWatch::new(Scoring { inspector: *inspector, score, bound }, *moves, budget);
            let outcome = run(task, &mut bounds, budget, engine)?;
            bounds.conclude(starts, budget)?;
            if task.dominance.is_some() {
                doubt_score(task, *moves, score, outcome.score(), budget)?;
            }
            Ok(outcome)
        }
    }
}

/// Holds a score against all that a short plain search reaches.
fn doubt_score<S: SearchState>(
    task: &Task<S>,
    moves: usize,
    score: &dyn Fn(&S) -> Option<i64>,
    claimed: Option<i64>,
    budget: &Budget,
) -> Result<(), Stop> {
    let allowance = budget.off_the_record().with_states(PLAIN_STATES);
    let reached = match search::within(task.starts.clone(), task.inspector.cx, moves as u64, &allowance) {
        Err(stop) if *stop.reason() == Reason::Interrupted => return Err(stop),
        reached => reached.unwrap_or_default(),
    };
    let Some(better) = reached.iter().find(|state| score(state) > claimed) else { return Ok(()) };
    let finding = format!("by the `dominance` and the bound, no state scores as much as {}", task.inspector.shown(better));
    Err(Stop::broken(finding + ", but the moves reach it", "mend that declaration, or leave it out"))
}
