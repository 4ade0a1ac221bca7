//! What can be reached in a number of moves.

use super::driver::explore;
use super::hashed::HashLayers;
use super::states::Watched;
use crate::base::{Budget, Stop};
use crate::search::SearchState;
use crate::search::model::Forwards;
use crate::store::Store;

/// Every state that at most `moves` moves reach from a start, nearest first.
///
/// Needs nothing, and counts moves whatever they cost. Keeps what [`hash_bfs`](crate::search::hash_bfs) keeps.
pub fn within<S: SearchState>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    moves: u64,
    budget: &Budget,
) -> Result<Vec<S>, Stop> {
    let mut layers = HashLayers::<S, Forwards>::new(Vec::from_iter(starts), cx, budget)?;
    explore(&mut Watched::counting(&mut layers), moves, &mut |_| {}, budget)?;
    Ok(layers.store.into_states())
}

/// Every state in which some walk of exactly `moves` moves from a start ends. A walk may return to a state.
///
/// Needs nothing, and counts moves whatever they cost. Keeps what [`hash_bfs`](crate::search::hash_bfs) keeps.
pub fn exactly<S: SearchState>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    moves: u64,
    budget: &Budget,
) -> Result<Vec<S>, Stop> {
    let mut layer = Store::new(budget);
    let mut children = Vec::new();
    let mut meter = budget.meter();
    for start in starts {
        layer.insert(start)?;
    }
    for depth in 0..moves {
        if layer.states().is_empty() {
            break;
        }
        budget.reach(depth);
        let mut next = Store::new(budget);
        for state in layer.states() {
            meter.tick(1)?;
            state.successors(cx, |_, child, _| children.push(child));
            for child in children.drain(..) {
                next.insert(child)?;
            }
        }
        layer = next;
    }
    Ok(layer.into_states())
}
