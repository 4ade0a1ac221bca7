//! A table of distances that was built for another case, whose key was equal.

use super::SHORT_SEARCH;
use crate::base::sampling::Dice;
use crate::base::{Budget, Stop, hash_of};
use crate::search::codec::Codec;
use crate::search::{Reversible, SearchState};

/// The goals of a case that are looked up.
const MOST_GOALS: usize = 64;

/// The cases of a batch test one rank in so many between them.
const RANKS_PER_PROBE: u64 = 1024;

/// A larger batch whose cases have the very same context relies on the tests of the table's building.
const MOST_REPLAYED_CASES: u64 = 100;

fn wrong_key(finding: String) -> Stop {
    Stop::broken(
        format!("the table was built for other rules or goals: {finding}"),
        "the key of `table` must hold all of the case that the moves and the goals depend on",
    )
}

/// A table as one case reads it.
pub(crate) struct Reading<'a, C: Codec> {
    pub(crate) codec: &'a C,
    /// It has 0 for each rank that reaches no goal.
    pub(crate) entries: &'a [u8],
    pub(crate) distance: &'a dyn Fn(&C::State) -> Option<u64>,
    /// The [`context_id`](super::Inspector::context_id) that it was built for.
    pub(crate) built_for: Option<usize>,
}

impl<C: Codec> Reading<'_, C>
where
    C::State: Reversible,
{
    /// Tests that a state's distance follows from those of its children, and gives a nearest one.
    fn nearer(&self, state: &C::State) -> Result<Option<C::State>, Stop> {
        let inspector = self.codec.inspector();
        let children = if state.is_goal(inspector.cx) { None } else { Some(inspector.children(state)) };
        let mut wanted = children.is_none().then_some(0);
        let mut nearest = None;
        for (child, _) in children.into_iter().flatten() {
            if let Some(distance) =
                (self.distance)(&child).filter(|&distance| distance + 1 < wanted.unwrap_or(u64::MAX))
            {
                wanted = Some(distance + 1);
                nearest = Some(child);
            }
        }
        let found = (self.distance)(state);
        if found == wanted {
            return Ok(nearest);
        }
        // The sample that was tested as the table was built may have missed another mistake.
        inspector.reversal(state)?;
        self.codec.verify(state)?;
        let [found, wanted] =
            [found, wanted].map(|moves| moves.map_or("no way".to_string(), |moves| format!("{moves} moves")));
        Err(wrong_key(format!(
            "it has {found} for {}, but this case's own moves from there make it {wanted}",
            inspector.shown(state)
        )))
    }

    fn replay(&self, start: &C::State) -> Result<(), Stop> {
        let mut state = self.nearer(start)?;
        while let Some(later) = state {
            state = self.nearer(&later)?;
        }
        Ok(())
    }

    fn test_context(&self, starts: &[C::State], budget: &Budget) -> Result<(), Stop> {
        let entries = self.entries;
        if self.codec.ranks()? != entries.len() as u64 {
            return Err(wrong_key(format!("it has {} ranks, and this case {}", entries.len(), self.codec.ranks()?)));
        }
        starts.iter().try_for_each(|start| self.replay(start))?;
        self.codec.inspector().goals()?.iter().take(MOST_GOALS).try_for_each(|goal| self.nearer(goal).map(drop))?;
        let count = entries.len() as u64;
        let due = budget.shared_first_tests().max(budget.share_of(count / RANKS_PER_PROBE)).min(count);
        let mut dice = Dice(hash_of(&starts));
        for probe in 0..due {
            let rank = if due == count { probe } else { dice.below(count) };
            // A rank that the table has not reached need not be that of a state.
            if entries[rank as usize] != 0 {
                self.nearer(&self.codec.unrank(rank))?;
            }
        }
        Ok(())
    }

    /// Replays the table's answer by the case's own rules.
    pub(crate) fn verify(&self, starts: &[C::State], is_solved: bool, budget: &Budget) -> Result<(), Stop> {
        let inspector = self.codec.inspector();
        if self.built_for.is_none() || self.built_for != inspector.context_id || budget.verifies_all() {
            self.test_context(starts, budget)?;
        } else if budget.cases_in_batch() <= MOST_REPLAYED_CASES {
            starts.iter().try_for_each(|start| self.replay(start))?;
        } else {
            return Ok(());
        }
        if !is_solved {
            let mut explain = |_: &[C::State], path: &[C::State]| {
                path.iter().rev().try_for_each(|state| self.nearer(state).map(drop))
            };
            inspector.doubt(
                starts,
                None,
                budget.share_of(SHORT_SEARCH),
                "the table and its key",
                budget,
                &mut explain,
            )?;
        }
        Ok(())
    }
}
