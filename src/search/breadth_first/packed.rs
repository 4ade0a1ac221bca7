//! Breadth-first search over packed keys.

use super::keys::KeyLayers;
use crate::base::{Budget, Stop};
use crate::search::codec::{Moves, Shaped, Space};
use crate::search::{Outcome, Unit};
use crate::shapes::{Key, Shape};
use crate::store::key_table::Tally;

/// A shortest path from any of the starts to a goal, on every core.
///
/// Needs unit costs and [`Shaped`], with keys of up to 127 bits. Finds a shortest path, or proves that there is none.
/// Keeps one key for each class, in 16 to 24 bytes (twice that past 63 bits): of all layers, or only of the last ones
/// where [`Shaped::MOVES`] allows it. A path takes 8 bytes more for each class. No result depends on the threads.
pub fn packed_bfs<S: Shaped<Cost = Unit>>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop>
where
    S::Context: Sync,
{
    packed_search(starts.into_iter().collect(), cx, budget)
}

/// As [`packed_bfs`], for a caller that knows only at run time that every move costs one.
pub(crate) fn packed_search<S: Shaped>(starts: Vec<S>, cx: &S::Context, budget: &Budget) -> Result<Outcome<S>, Stop>
where
    S::Context: Sync,
{
    Ok(find::<S, ()>(&starts, cx, budget)?.0)
}

/// A shortest path to a goal, whose [`score`](Outcome::score) is the number of such paths from all the starts.
///
/// Needs what [`packed_bfs`] needs, and twice its memory. The count is that of the whole space, whatever the
/// symmetries. Two moves that lead to the same state are two paths. From 2^63 paths on, it is an overflow.
pub fn count_paths<S: Shaped<Cost = Unit>>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop>
where
    S::Context: Sync,
{
    let (outcome, ways) = find::<S, u64>(&Vec::from_iter(starts), cx, budget)?;
    Ok(outcome.scored(i64::try_from(ways).map_err(|_| Stop::overflow())?))
}

/// Layers may only be dropped as `Onward` promises if there is one start: another may lie on the way from the first.
pub(crate) fn moves_from<S: Shaped>(starts: &[S]) -> Moves {
    if S::MOVES == Moves::Onward && starts.len() > 1 { Moves::Any } else { S::MOVES }
}

/// The key of each start's class, once for each start that differs from the others.
pub(crate) fn start_keys<S: Shaped, K: Key>(space: &Space<S>, starts: &[S]) -> Result<Vec<K>, Stop> {
    let mut keys: Vec<K> = starts.iter().filter_map(|start| space.pack(start)).collect();
    keys.sort_unstable();
    keys.dedup();
    space.reduce(&mut keys);
    space.confirm().map(|()| keys)
}

fn find<S: Shaped, T: Tally>(starts: &[S], cx: &S::Context, budget: &Budget) -> Result<(Outcome<S>, T), Stop>
where
    S::Context: Sync,
{
    let space = Space::<S>::new(cx, budget)?;
    if space.shape.bits() < 64 {
        find_with::<S, u64, T>(&space, starts, budget)
    } else {
        find_with::<S, u128, T>(&space, starts, budget)
    }
}

/// A class's tally is the sum over all its states, each of which has the moves of any other.
fn find_with<S: Shaped, K: Key, T: Tally>(
    space: &Space<S>,
    starts: &[S],
    budget: &Budget,
) -> Result<(Outcome<S>, T), Stop>
where
    S::Context: Sync,
{
    let moves = moves_from(starts);
    let mut layers = KeyLayers::<K, T>::new(space, &start_keys(space, starts)?, moves, budget.wants_witness(), budget)?;
    let mut depth = 0;
    loop {
        let goals = layers.goals()?;
        let mut tally = T::default();
        goals.iter().for_each(|&(_, ways)| tally.merge(ways));
        match goals.iter().map(|&(key, _)| key).min() {
            Some(goal) if budget.wants_witness() => return Ok((space.lift(starts, &layers.retrace(goal)?)?, tally)),
            Some(_) => return Ok((Outcome::costing(depth), tally)),
            None if layers.len() == 0 || depth >= S::cost_cap(space.cx) => return Ok((Outcome::Impossible, tally)),
            None => {}
        }
        budget.reach(depth);
        layers.advance()?;
        depth += 1;
    }
}
