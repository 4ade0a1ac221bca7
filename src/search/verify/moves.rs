//! Moves that are said to have a way back: `Moves::Undoable`, `Undirected` and `Reversible`.

use super::plain::extent;
use super::{Inspector, SHORT_SEARCH};
use crate::base::sampling::{Dice, Sampler};
use crate::base::{Budget, Stop};
use crate::search::{Cost, Reversible, SearchState};

/// A narrower layer may go without a test of its own.
const NARROW_LAYER: usize = 64;

impl<S: SearchState> Inspector<'_, S> {
    fn leads(&self, from: &S, to: &S, cost: u64) -> bool {
        let mut leads = false;
        self.each_move(from, &mut |_, next, price| leads |= price == cost && next == *to);
        leads
    }

    /// Holds what a search from both ends has `claimed` against a plain one. `verify` tests the way back at one state.
    pub(crate) fn doubt_reversal(
        &self,
        starts: &[S],
        claimed: Option<u64>,
        verify: &dyn Fn(&S) -> Result<(), Stop>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let most = extent(claimed, SHORT_SEARCH);
        self.doubt(starts, claimed, most, "`Reversible`", budget, &mut |_, path| path.iter().try_for_each(verify))
    }

    /// Tests that each move from a state can be undone.
    pub(crate) fn undoable(&self, state: &S) -> Result<(), Stop> {
        let children = self.children(state);
        let Some((next, cost)) = children.iter().find(|(next, cost)| !self.leads(next, state, *cost)) else {
            return Ok(());
        };
        let [state, next] = [state, next].map(|state| self.shown(state));
        Err(Stop::broken(
            format!(
                "the moves are not `Undoable` or `Undirected`: one leads from {state} to {next}, but none of cost {cost} leads back"
            ),
            "write `Moves::Any`, and implement `Reversible` in place of `Undirected`",
        ))
    }
}

impl<S: Reversible> Inspector<'_, S> {
    fn parents(&self, state: &S) -> Vec<(S, u64)> {
        let mut parents = Vec::new();
        state.predecessors(self.cx, |parent, cost| parents.push((parent, cost.weight())));
        parents
    }

    /// All that `goals` emits, each of which must be a goal.
    pub(crate) fn goals(&self) -> Result<Vec<S>, Stop> {
        let mut goals = Vec::new();
        S::goals(self.cx, |goal| goals.push(goal));
        match goals.iter().find(|goal| !goal.is_goal(self.cx)) {
            Some(state) => Err(Stop::broken(
                format!("`goals` emits {}, which `is_goal` denies", self.shown(state)),
                "emit just the states for which `is_goal` is true",
            )),
            None => Ok(goals),
        }
    }

    /// Tests that a state's moves are the same in both directions, and that `goals` has it if it is a goal.
    pub(crate) fn reversal(&self, state: &S) -> Result<(), Stop> {
        self.reversal_beyond_undoing(state)?;
        if S::IS_UNDIRECTED { self.undoable(state) } else { Ok(()) }
    }

    /// The same, where the caller tests that the moves of an undirected model can be undone.
    pub(crate) fn reversal_beyond_undoing(&self, state: &S) -> Result<(), Stop> {
        if state.is_goal(self.cx) && !self.goals()?.contains(state) {
            let finding = format!("`goals` leaves out the goal {}", self.shown(state));
            return Err(Stop::broken(finding, "emit every state for which `is_goal` is true"));
        } else if S::IS_UNDIRECTED {
            return Ok(());
        }
        let mismatch = |from: &S, to: &S, cost: u64, [has, lacks]: [&str; 2]| {
            let [from, to] = [from, to].map(|state| self.shown(state));
            Stop::broken(
                format!(
                    "predecessors do not mirror successors: `{has}` has a move of cost {cost} from {from} to {to}, but `{lacks}` does not"
                ),
                "`Reversible` must emit just the states that have a move to this one",
            )
        };
        for (next, cost) in self.children(state) {
            if !self.parents(&next).iter().any(|(parent, price)| parent == state && *price == cost) {
                return Err(mismatch(state, &next, cost, ["successors", "predecessors"]));
            }
        }
        match self.parents(state).iter().find(|(parent, cost)| !self.leads(parent, state, *cost)) {
            Some((parent, cost)) => Err(mismatch(parent, state, *cost, ["predecessors", "successors"])),
            None => Ok(()),
        }
    }
}

/// Watches a search that also goes backwards.
pub(crate) struct ReversalWatch<'a, S: SearchState> {
    inspector: Inspector<'a, S>,
    sampler: Sampler,
    dice: Dice,
}

impl<'a, S: Reversible> ReversalWatch<'a, S> {
    pub(crate) fn new(inspector: Inspector<'a, S>, budget: &Budget) -> Self {
        ReversalWatch { inspector, sampler: Sampler::new(budget.first_tests()), dice: Dice::default() }
    }

    pub(crate) fn visit(&mut self, layer: &[S]) -> Result<(), Stop> {
        let one_more = (layer.len() >= NARROW_LAYER).then(|| self.dice.below(layer.len() as u64));
        for place in self.sampler.places(layer.len() as u64).chain(one_more) {
            self.inspector.reversal(&layer[place as usize])?;
            self.inspector.further(&layer[place as usize])?;
        }
        Ok(())
    }

    /// The mistake behind a state from which no move leads where its predecessors have said.
    pub(crate) fn dead_end(&self, state: &S) -> Stop {
        let finding = format!(
            "predecessors do not mirror successors: the search backwards has come to {}, but no move from there leads nearer to a goal",
            self.inspector.shown(state)
        );
        Stop::broken(finding, "`Undirected` needs every move to have a way back, and `Reversible` just the real ones")
    }

    /// Tests the cost that the search has found, or that it has found none.
    pub(crate) fn conclude(&self, starts: &[S], claimed: Option<u64>, budget: &Budget) -> Result<(), Stop> {
        self.inspector.doubt_reversal(starts, claimed, &|state| self.inspector.reversal(state), budget)
    }
}
