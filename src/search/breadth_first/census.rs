//! The census of a shaped model: over hashed keys, in two bits for each rank where that pays, or in a work folder.

use super::key_census::{Counted, KeyCensus, Outline};
use super::keys::Counting;
use super::packed::{moves_from, start_keys};
use crate::base::{Budget, Stop};
use crate::search::Census;
use crate::search::codec::graph::ClassGraph;
use crate::search::codec::{Shaped, Space};
use crate::shapes::{Key, Shape};

/// The number of states at each number of moves from the starts, on every core.
///
/// Needs [`Shaped`]. It uses the symmetries that map the starts among themselves, and still counts every state. It
/// begins by hashing keys, at the cost of [`packed_bfs`](super::packed()). If the space turns out to fill its shape
/// well, and two bits for each rank fit in memory, it starts again with those. With a work folder in the budget, it keeps
/// sorted layers there instead, and can be resumed.
pub fn packed_census<S: Shaped>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Census<S>, Stop>
where
    S::Context: Sync,
{
    census(&Vec::from_iter(starts), cx, Counting::States, budget)
}

/// As [`packed_census`], but it counts the classes under those symmetries.
pub fn class_census<S: Shaped>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Census<S>, Stop>
where
    S::Context: Sync,
{
    census(&Vec::from_iter(starts), cx, Counting::Classes, budget)
}

fn census<S: Shaped>(starts: &[S], cx: &S::Context, counting: Counting, budget: &Budget) -> Result<Census<S>, Stop>
where
    S::Context: Sync,
{
    if starts.is_empty() {
        return Err(Stop::model("a census needs a start"));
    }
    let space = Space::<S>::new(cx, budget)?.fixing(starts, budget)?;
    let graph = ClassGraph { space: &space, counting, settle: |_, _| {} };
    let moves = moves_from(starts);
    let key_bits = space.shape.bits();
    let ranks = space.ranks().ok().filter(|&ranks| ranks <= 1 << 63);
    let outline = Outline { moves, counting, ranks };
    let unranked = |rank: u64| S::from_parts(space.shape.unrank(rank));
    let counted = match ranks {
        // Ranks take longer to find than keys, but they are denser: in a file, and where a key would fill its word.
        Some(ranks) if budget.has_work_folder() || key_bits == 64 => {
            let bits = u64::BITS - (ranks - 1).leading_zeros();
            KeyCensus { graph: &graph, starts: graph.ranks_of(starts)?, bits, outline }.run(budget)?.map(unranked)
        }
        _ if key_bits < 64 => over_keys::<S, u64>(&space, starts, outline, budget)?,
        _ => over_keys::<S, u128>(&space, starts, outline, budget)?,
    };
    match counted {
        Counted::Done(census) => Ok(census),
        Counted::Dense { announced } => {
            budget.note("visited set", || "two bits for each rank".to_string());
            let goes_on = |distance, count| distance < announced || budget.finish_layer(distance, count);
            let (counts, farthest) = graph.sweep_while(starts, &goes_on, budget)?;
            Ok(Census { counts, farthest: unranked(farthest) })
        }
    }
}

fn over_keys<S: Shaped, K: Key>(
    space: &Space<S>,
    starts: &[S],
    outline: Outline,
    budget: &Budget,
) -> Result<Counted<S>, Stop>
where
    S::Context: Sync,
{
    let census = KeyCensus::<K> { graph: space, starts: start_keys(space, starts)?, bits: space.shape.bits(), outline };
    Ok(census.run(budget)?.map(|key| space.unpack(key)))
}
