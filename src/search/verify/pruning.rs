//! All that the engines which prune rely on: a heuristic or a bound, and dominance.

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::bound::{BoundWatch, Scoring};
use super::dominance::{DominanceWatch, Picker};
use super::guidance::{Guidance, relying_on};
use super::plain::THOROUGH_SEARCH;
use crate::base::{Budget, Find, Reason, SoFar, Stop};
use crate::search::pruned::{Objective, Task, widening};
use crate::search::{self, Heuristic, Outcome, SearchState, choices_of};

/// The states of the plain search that a score is held against.
const PLAIN_STATES: u64 = 1 << 11;

/// The states of a search that `check` makes for its duels.
const CHECKED_STATES: u64 = 3000;

struct TestedDuels(Arc<AtomicU64>);

/// For `check`: the duels that are tested in the beginning of a search.
pub(crate) fn count_duels(search: &dyn Fn(&Budget) -> Result<(), Stop>) -> Result<u64, Stop> {
    let count = Arc::new(AtomicU64::new(0));
    match search(&Budget::unlimited().with_states(CHECKED_STATES).with_service(TestedDuels(count.clone()))) {
        Err(stop) if !stop.is_limit() => Err(stop),
        _ => Ok(count.load(Relaxed)),
    }
}

struct Estimates<'a, S>(&'a (dyn Fn(&S) -> u64 + Sync));

impl<S: SearchState> Heuristic<S> for Estimates<'_, S> {
    type Memo = ();

    fn estimate(&self, state: &S, _: &S::Context) -> (u64, ()) {
        (self.0(state), ())
    }
}

/// What watches the states that are expanded.
trait Visitor<S> {
    fn visit(&mut self, state: &S, cost: u64) -> Result<(), Stop>;

    fn reach(&mut self, _priority: u64) {}
}

impl<S: SearchState> Visitor<S> for Guidance<'_, S, Estimates<'_, S>> {
    fn visit(&mut self, state: &S, _: u64) -> Result<(), Stop> {
        self.visit_unestimated(state)
    }

    fn reach(&mut self, priority: u64) {
        Guidance::reach(self, priority);
    }
}

impl<S: SearchState> Visitor<S> for BoundWatch<'_, S> {
    fn visit(&mut self, state: &S, cost: u64) -> Result<(), Stop> {
        BoundWatch::visit(self, state, cost as usize)
    }
}

pub(crate) struct Watch<'a, S: SearchState> {
    visitor: &'a mut dyn Visitor<S>,
    dominance: Option<DominanceWatch<'a, S>>,
    visited: u64,
}

impl<S: SearchState> Watch<'_, S> {
    /// Is shown each state that is expanded.
    #[inline(always)]
    pub(crate) fn visit(&mut self, state: &S, cost: u64) -> Result<(), Stop> {
        self.visited += 1;
        self.visitor.visit(state, cost)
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

/// A model that threads can search together.
pub(crate) trait Shared: SearchState<Context: Sync> + Send + Sync {}

impl<S: SearchState<Context: Sync> + Send + Sync> Shared for S {}

/// A search that is given its watch and its budget.
type Engine<'e, S> = &'e dyn Fn(&mut Watch<S>, &Budget) -> Result<Outcome<S>, Stop>;

/// Runs a search under the eyes of a visitor. What a limit has left of it is shown too, so its dominance is tested as well.
fn run<S: Shared>(
    task: &Task<S>,
    visitor: &mut dyn Visitor<S>,
    budget: &Budget,
    engine: Engine<S>,
) -> Result<Outcome<S>, Stop> {
    let mut watch = Watch { visitor, dominance: DominanceWatch::new(task, budget), visited: 0 };
    let outcome = engine(&mut watch, budget);
    if let Some(dominance) = watch.dominance.filter(|_| outcome.as_ref().map_or_else(Stop::is_limit, |_| true)) {
        if let Some(TestedDuels(count)) = budget.service() {
            count.fetch_add(dominance.tested, Relaxed);
        }
        let states = dominance.allowance(watch.visited, budget);
        dominance.probe_suspects(states, budget)?;
        if states > 0 {
            budget
                .note("dominance", || "it does not hold move by move, so further searches have tested it".to_string());
        }
        if let Some(outcome) = outcome.as_ref().ok().filter(|_| states > 0) {
            doubt_by_beam(task, outcome, states, budget)?;
        }
    }
    outcome
}

fn value_of<S: SearchState>(outcome: &Outcome<S>) -> Option<i128> {
    outcome.score().map(i128::from).or(outcome.cost().map(i128::from))
}

/// Holds an outcome against the best that a beam finds in so many states without the dominance.
fn doubt_by_beam<S: Shared>(task: &Task<S>, claimed: &Outcome<S>, states: u64, budget: &Budget) -> Result<(), Stop> {
    let plain = task.without_dominance();
    let found = match widening(&plain, &budget.off_the_record().with_states(states)) {
        Ok(outcome) => value_of(&outcome),
        Err(stop) if stop.is_limit() => stop.best(),
        Err(stop) => return Err(stop),
    };
    let claimed = value_of(claimed);
    let is_better =
        |&found: &i128| claimed.map_or(true, |claimed| if task.is_score() { found > claimed } else { found < claimed });
    let Some(found) = found.filter(is_better) else { return Ok(()) };
    let claimed = claimed.map_or("there is no answer".to_string(), |claimed| format!("the answer is {claimed}"));
    let finding = format!("the `dominance` is false: by it {claimed}, but a search without it finds {found}");
    Err(Stop::broken(finding, "each field that matters must be in the key or among the resources"))
}

/// Runs a search, and then tests its outcome.
pub(crate) fn watched<S: Shared>(task: &Task<S>, budget: &Budget, engine: Engine<S>) -> Result<Outcome<S>, Stop> {
    // The time may run out during the tests, and the stop then shows the outcome.
    let found = OnceCell::new();
    let tested = tested(task, budget, &|watch, budget| {
        let outcome = engine(watch, budget)?;
        found.get_or_init(|| outcome.clone());
        Ok(outcome)
    });
    let shown = |outcome: &Outcome<S>| {
        let path = outcome.path()?;
        let value = value_of(outcome)?;
        let choices = choices_of(path.states(), &task.starts, task.inspector.cx)?;
        Some(SoFar { is_score: task.is_score(), best: Some(Find { value, choices }), bound: Some(value) })
    };
    let tested = tested.and_then(|outcome| budget.check_time().map(|()| outcome));
    tested.map_err(|stop| stop.showing(&found.get().and_then(shown).unwrap_or_default()))
}

fn tested<S: Shared>(task: &Task<S>, budget: &Budget, engine: Engine<S>) -> Result<Outcome<S>, Stop> {
    let Task { starts, inspector, .. } = task;
    match &task.objective {
        Objective::Cheapest(heuristic) => {
            let estimates = Estimates(heuristic.as_deref().unwrap_or(&|_| 0));
            let declarations = match (task.dominance, heuristic) {
                (None, _) => "the heuristic",
                (Some(_), None) => "the `dominance`",
                (Some(_), Some(_)) => "the `dominance` and the heuristic",
            };
            relying_on(declarations, starts.clone(), *inspector, &estimates, budget, &|_, guidance, budget| {
                run(task, guidance, budget, engine)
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
    let allowance =
        budget.off_the_record().with_states(if budget.verifies_all() { THOROUGH_SEARCH } else { PLAIN_STATES });
    let reached = match search::within(task.starts.clone(), task.inspector.cx, moves as u64, &allowance) {
        Err(stop) if *stop.reason() == Reason::Interrupted => return Err(stop),
        reached => reached.unwrap_or_default(),
    };
    let Some(better) = reached.iter().find(|state| score(state) > claimed) else { return Ok(()) };
    let finding =
        format!("by the `dominance` and the bound, no state scores as much as {}", task.inspector.shown(better));
    Err(Stop::broken(finding + ", but the moves reach it", "mend that declaration, or leave it out"))
}
