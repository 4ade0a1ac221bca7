//! The tests of what a search plan says of a case as a whole: `solvable`, `second_model` and the lack of `with_witness`.

use std::fmt::Debug;

use super::{Lift, SearchProblem};
use crate::base::{Budget, Find, Stop, hash_of};
use crate::search::verify::{Found, Inspector, SHORT_SEARCH};
use crate::search::{self, Outcome, SearchState};

/// The states of the searches that `check` makes.
const CHECKED_STATES: u64 = 3000;

/// A shorter search would show next to nothing.
const LEAST_SEARCH: u64 = 64;

fn denies(start: &impl Debug, cost: u64) -> Stop {
    Stop::broken(
        format!("`solvable` denies a case that has a solution of cost {cost}, from {start:?}"),
        "it must be true of every case in which a goal can be reached",
    )
}

/// Tests a case that `solvable` has denied: against a table's answer, or else against a short search.
pub(super) fn denial<P: SearchProblem>(
    case: &P::Case,
    by_table: Option<&Outcome<P::State>>,
    budget: &Budget,
) -> Result<(), Stop> {
    let cost = match by_table {
        Some(outcome) => outcome.cost(),
        None => {
            let (starts, cx) = P::starts(case);
            // A large batch shares the work by searching only some of its cases.
            let is_due =
                hash_of(&starts).is_multiple_of((budget.cases_in_batch() * LEAST_SEARCH).div_ceil(SHORT_SEARCH));
            if !is_due && !budget.verifies_all() {
                return Ok(());
            }
            let states = budget.share_of(SHORT_SEARCH).max(LEAST_SEARCH);
            match Inspector::plain(cx).plain_search(&starts, states, budget)? {
                Found::Goal { cost, .. } => Some(cost),
                _ => None,
            }
        }
    };
    cost.map_or(Ok(()), |cost| Err(denies(&P::starts(case).0[0], cost)))
}

/// For `check`: 1 if a short search has decided the case, and agrees with `solvable`.
pub(super) fn solvable<P: SearchProblem>(case: &P::Case, is_solvable: bool) -> Result<u64, Stop> {
    let (starts, cx) = P::starts(case);
    match Inspector::plain(cx).plain_search(&starts, CHECKED_STATES, &Budget::unlimited())? {
        Found::Goal { cost, path, .. } if !is_solvable => Err(denies(&path[0], cost)),
        Found::NoGoal if is_solvable => Err(Stop::model("`solvable` affirms a case in which no goal can be reached")),
        found => Ok(u64::from(!matches!(found, Found::Nothing))),
    }
}

/// For `check`: without `with_witness` a path has no moves, and `write` would print that as if it were the answer.
pub(super) fn ignores_moves<P: SearchProblem>(case: &P::Case) -> Result<u64, Stop> {
    let (starts, cx) = P::starts(case);
    let outcome = search::dijkstra(starts, cx, &Budget::unlimited().with_states(CHECKED_STATES).with_witness());
    let Some((cost, outcome)) = outcome.ok().and_then(|outcome| Some((outcome.cost()?, outcome))) else { return Ok(0) };
    if P::write(&outcome, 1) == P::write(&Outcome::costing(cost), 1) {
        Ok(1)
    } else {
        Err(Stop::model("`write` looks at the path, so the plan must say `with_witness()`"))
    }
}

/// A case's second model beside its first.
pub(super) struct Models<'a, P: SearchProblem, S: SearchState> {
    pub(super) case: &'a P::Case,
    pub(super) starts: super::Starts<P::Case, S>,
    pub(super) lift: Lift<P, S>,
}

fn differs(finding: String) -> Stop {
    let remedy = "through `lift`, both must have the same starts, moves, costs and goals";
    Stop::broken(format!("the `second_model` differs from the first: {finding}"), remedy)
}

/// An item that only one of two lists has, and the name of that one's model.
fn lone<'l, T: PartialEq>(first: &'l [T], second: &'l [T]) -> Option<(&'l T, &'static str)> {
    if first == second {
        return None;
    }
    let in_first = first.iter().find(|item| !second.contains(item)).map(|item| (item, "first"));
    in_first.or_else(|| second.iter().find(|item| !first.contains(item)).map(|item| (item, "second")))
}

impl<P: SearchProblem, S: SearchState> Models<'_, P, S> {
    pub(super) fn same_starts(&self) -> Result<(), Stop> {
        let (own, own_cx) = P::starts(self.case);
        let Some((starts, cx)) = (self.starts)(self.case) else { return Ok(()) };
        let lifted = Vec::from_iter(starts.iter().map(|start| (self.lift)(self.case, start)));
        match lone(&own, &lifted) {
            Some((start, model)) => Err(differs(format!("only the {model} starts from {start:?}"))),
            None if S::cost_cap(cx) != P::State::cost_cap(own_cx) => Err(differs("it has another `cost_cap`".into())),
            None => Ok(()),
        }
    }

    /// A context need not be `Sync`, so each test asks the case for both.
    pub(super) fn same_moves(&self, state: &S) -> Result<(), Stop> {
        let Some((_, cx)) = (self.starts)(self.case) else { return Ok(()) };
        let own_cx = P::starts(self.case).1;
        let own = (self.lift)(self.case, state);
        if own.is_goal(own_cx) != state.is_goal(cx) {
            return Err(differs(format!("{own:?} is a goal in only one of them")));
        }
        let children = Inspector::plain(cx).children(state).into_iter();
        let lifted = Vec::from_iter(children.map(|(child, cost)| ((self.lift)(self.case, &child), cost)));
        match lone(&Inspector::plain(own_cx).children(&own), &lifted) {
            Some(((next, cost), model)) => {
                Err(differs(format!("only the {model} has a move of cost {cost} from {own:?} to {next:?}")))
            }
            None => Ok(()),
        }
    }

    /// A stop of the second model, with its best answer in the moves of the first.
    pub(super) fn lifted(&self, stop: Stop) -> Stop {
        let mut so_far = stop.so_far().clone();
        so_far.best = so_far.best.and_then(|best| {
            let (starts, cx) = (self.starts)(self.case)?;
            let witness = stop.witness(starts, cx)?;
            let states = Vec::from_iter(witness.path()?.states().iter().map(|state| (self.lift)(self.case, state)));
            let (own, own_cx) = P::starts(self.case);
            Some(Find { choices: search::choices_of(&states, &own, own_cx)?, ..best })
        });
        stop.showing_nothing().showing(&so_far)
    }

    /// Holds the second model's "impossible" against a short search in the first.
    pub(super) fn impossible(&self, budget: &Budget) -> Result<Outcome<P::State>, Stop> {
        let (starts, cx) = P::starts(self.case);
        let most = budget.share_of(SHORT_SEARCH);
        Inspector::showing(cx).doubt(&starts, None, most, "the `second_model`", budget, &mut |_, _| Ok(()))?;
        Ok(Outcome::Impossible)
    }
}
