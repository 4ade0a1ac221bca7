//! Shortest paths over packed keys.

use std::marker::PhantomData;

use super::driver::find_goal;
use super::keys::{KeyLayers, KeySearch};
use crate::base::{Budget, Stop};
use crate::search::codec::graph::{Graph, KeyGraph};
use crate::search::codec::words::{OverKeys, Padded, WordGraph, over_wide_keys};
use crate::search::codec::{Codec, Moves, Shaped, Space};
use crate::search::verify::by_codec;
use crate::search::{Outcome, SearchState, Unit};
use crate::shapes::Key;
use crate::store::key_table::Tally;

/// A shortest path from any of the starts to a goal, on every core.
///
/// Needs unit costs and [`Shaped`], with keys of up to 1023 bits. Finds a shortest path, or proves that there is none.
/// Keeps one key for each class, in 16 to 24 bytes (for each word of a longer key): of all layers, or only of the last ones
/// where [`Shaped::MOVES`] allows it. A path takes 8 bytes more for each class. No result depends on the threads.
pub fn packed_bfs<S: Shaped<Cost = Unit>>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop>
where
    S::Context: Sync,
{
    packed_search(&Space::new(cx, budget)?, &Vec::from_iter(starts), S::MOVES, budget)
}

/// As [`packed_bfs`], over any codec.
pub(crate) fn packed_search<C: Codec + Sync>(
    codec: &C,
    starts: &[C::State],
    moves: Moves,
    budget: &Budget,
) -> Result<Outcome<C::State>, Stop> {
    Ok(find::<C, ()>(codec, starts, moves, budget)?.0)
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
    packed_count(&Space::new(cx, budget)?, &Vec::from_iter(starts), S::MOVES, budget)
}

/// As [`count_paths`], over any codec.
pub(crate) fn packed_count<C: Codec + Sync>(
    codec: &C,
    starts: &[C::State],
    moves: Moves,
    budget: &Budget,
) -> Result<Outcome<C::State>, Stop> {
    let (outcome, ways) = find::<C, u64>(codec, starts, moves, budget)?;
    Ok(outcome.scored(i64::try_from(ways).map_err(|_| Stop::overflow())?))
}

fn find<C: Codec + Sync, T: Tally>(
    codec: &C,
    starts: &[C::State],
    moves: Moves,
    budget: &Budget,
) -> Result<(Outcome<C::State>, T), Stop> {
    let graph = WordGraph::forwards(codec);
    let search = Search {
        graph: Padded(&graph),
        moves: moves.seen_from(starts.len()),
        starts: codec.class_keys(starts)?,
        cap: C::State::cost_cap(codec.context()),
        budget,
        tally: PhantomData,
    };
    let found = if codec.bits() < 64 {
        search.run(&KeyGraph(codec))?
    } else if C::IS_SHAPE {
        over_wide_keys(codec.bits(), search)?
    } else {
        return Err(Stop::capacity("a packed search takes up to 2^63 ranks"));
    };
    let (outcome, tally) = match found {
        Some(Found { path, tally, .. }) if budget.wants_witness() => (codec.lift(starts, &path)?, tally),
        Some(Found { depth, tally, .. }) => (Outcome::costing(depth), tally),
        None => (Outcome::Impossible, T::default()),
    };
    Ok((by_codec(codec, starts, outcome, budget)?, tally))
}

struct Found<T> {
    depth: u64,
    /// A class's tally is the sum over all its states, each of which has the moves of any other.
    tally: T,
    /// For a witness, the keys from a start to a goal.
    path: Vec<u64>,
}

/// A search whose keys lie one after another as words.
struct Search<'a, T> {
    graph: Padded<'a>,
    starts: Vec<u64>,
    moves: Moves,
    cap: u64,
    budget: &'a Budget,
    tally: PhantomData<T>,
}

impl<T: Tally> Search<'_, T> {
    fn run<K: Key>(&self, graph: &dyn Graph<K>) -> Result<Option<Found<T>>, Stop> {
        let Search { moves, cap, budget, .. } = *self;
        let search = KeySearch::new(graph, self.graph.keys_of(&self.starts), moves, budget);
        let mut layers = KeyLayers::new(&search, budget.wants_witness())?;
        let Some((depth, (goal, tally))) = find_goal(&mut layers, cap, budget)?.zip(layers.goal) else {
            return Ok(None);
        };
        layers.watch.verify(goal)?;
        let path = if budget.wants_witness() { self.graph.flattened(&layers.retrace(goal)?) } else { Vec::new() };
        Ok(Some(Found { depth, tally, path }))
    }
}

impl<T: Tally> OverKeys for Search<'_, T> {
    type Output = Option<Found<T>>;

    fn over<K: Key>(self) -> Result<Self::Output, Stop> {
        self.run::<K>(&self.graph)
    }
}
