//! What `check` tests of a search problem as a whole.

use super::SearchProblem;
use crate::base::Budget;
use crate::search::{self, Outcome};

/// Sets `solvable` against a short search; and if `write` may not look at a path's moves, tests that it does not. Without
/// `with_witness` a path has none, and `write` would print that as if it were the answer.
pub(super) fn against_a_plain_search<P: SearchProblem>(
    case: &P::Case,
    solvable: Option<fn(&P::Case) -> bool>,
    must_ignore_moves: bool,
) -> Result<(), String> {
    let (starts, cx) = P::starts(case);
    let Ok(outcome) = search::dijkstra(starts, cx, &Budget::unlimited().with_states(3000).with_witness()) else {
        return Ok(());
    };
    match (outcome.cost(), solvable.map(|solvable| solvable(case))) {
        (Some(cost), _) if must_ignore_moves && P::write(&outcome, 1) != P::write(&Outcome::costing(cost), 1) => {
            Err("`write` looks at the path, so the plan must say `with_witness()`".to_string())
        }
        (Some(cost), Some(false)) => Err(format!("`solvable` denies a case that has a solution of cost {cost}")),
        (None, Some(true)) => Err("`solvable` affirms a case in which no goal can be reached".to_string()),
        _ => Ok(()),
    }
}
