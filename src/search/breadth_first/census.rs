//! The census over a codec: in hashed keys, in two bits for each rank where that pays, or in a work folder.

use super::driver::{Census, Layers, explore, take_census};
use super::keys::{Counting, KeyLayers, KeySearch};
use super::two_bit::TwoBitLayers;
use crate::base::{Budget, Stop};
use crate::search::Unrank;
use crate::search::codec::graph::{Graph, KeyGraph, RankGraph};
use crate::search::codec::words::{OverKeys, Padded, WordGraph, over_wide_keys};
use crate::search::codec::{Codec, Moves, OwnRanks, Shaped, Space};
use crate::search::model::Forwards;
use crate::search::verify::Inspector;
use crate::shapes::{AnyKey, Key, bits_for};

/// A space is taken to fill its shape once one rank in so many has been reached.
const SPARSEST: u64 = 1000;

/// Each layer scans the whole table, which does not pay in a space that takes more layers than this to fill that far.
const SLOWEST_FILLING: u64 = 200;

/// The number of states at each number of moves from the starts, on every core.
///
/// Needs [`Shaped`]. It uses the symmetries that map the starts among themselves, and still counts every state. It
/// begins by hashing keys, at the cost of [`packed_bfs`](crate::search::packed_bfs). If the space turns out to fill its shape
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
    shaped_census(&Vec::from_iter(starts), Inspector::showing(cx), false, Counting::States, budget)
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
    shaped_census(&Vec::from_iter(starts), Inspector::showing(cx), false, Counting::Classes, budget)
}

/// The number of states at each number of moves from `start`, in two bits per rank and on every thread.
///
/// Needs [`Unrank`]. Keeps no state at all: a rank is unseen (0), done (3), or in this layer or the next (1 and 2,
/// by turns). Each layer scans the whole table, so it suits spaces that are large and not very deep.
pub fn two_bit_census<S: Unrank>(start: S, cx: &S::Context, budget: &Budget) -> Result<Census<S>, Stop>
where
    S::Context: Sync,
{
    two_bit_census_from(&[start], Inspector::plain(cx), budget)
}

pub(crate) fn two_bit_census_from<S: Unrank>(
    starts: &[S],
    inspector: Inspector<S>,
    budget: &Budget,
) -> Result<Census<S>, Stop>
where
    S::Context: Sync,
{
    let codec = OwnRanks::new(inspector);
    let graph = RankGraph::<_, Forwards>::new(&codec);
    let starts = codec.class_ranks(starts)?;
    let search = KeySearch::new(&graph, starts, Moves::Any, budget);
    let mut layers = TwoBitLayers::new(&search, codec.ranks()?, &|_, _| {})?;
    Ok(Census { counts: take_census(&mut layers, budget)?, farthest: codec.unrank(layers.farthest) })
}

pub(crate) fn shaped_census<S: Shaped>(
    starts: &[S],
    inspector: Inspector<S>,
    is_undirected: bool,
    counting: Counting,
    budget: &Budget,
) -> Result<Census<S>, Stop>
where
    S::Context: Sync,
{
    let space = Space::fixing(inspector, starts, counting == Counting::Classes, budget)?;
    census(&space, starts, S::MOVES, is_undirected, counting, budget)
}

/// What a census goes by, whatever its keys are.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    /// The bits of a key.
    pub(crate) bits: u32,
    /// The moves as the shape has them. A folder that was begun with those keeps to them.
    pub(crate) shaped_moves: Moves,
    ranks: Option<u64>,
}

/// A state of the last layer.
enum Farthest {
    Key(AnyKey),
    Rank(u64),
}

pub(crate) fn census<C: Codec + Sync>(
    codec: &C,
    starts: &[C::State],
    shaped_moves: Moves,
    is_undirected: bool,
    counting: Counting,
    budget: &Budget,
) -> Result<Census<C::State>, Stop> {
    let shaped_moves = shaped_moves.seen_from(starts.len());
    let moves = shaped_moves.or_undirected(is_undirected);
    let ranks = codec.ranks().ok().filter(|&ranks| ranks <= 1 << 63);
    let outline = Outline { bits: codec.bits(), shaped_moves, ranks };
    let over_ranks = RankGraph::<_, Forwards>::new(codec);
    let over_keys = KeyGraph(codec);
    let first_ranks = if ranks.is_some() { codec.class_ranks(starts)? } else { Vec::new() };
    let by_ranks = KeySearch::new(&over_ranks, first_ranks, moves, budget).that_counts(counting);
    let Census { counts, farthest } = match ranks {
        // Ranks take longer to find than keys, but they are denser: in a file, and where a key would fill its word.
        Some(ranks) if !C::IS_SHAPE || has_work_folder(budget) || outline.bits == 64 => {
            let census = count(&by_ranks, &by_ranks, Outline { bits: bits_for(ranks), ..outline })?;
            let rank = match census.farthest {
                Farthest::Key(rank) => rank[0],
                Farthest::Rank(rank) => rank,
            };
            Census { counts: census.counts, farthest: Farthest::Rank(rank) }
        }
        _ if !C::IS_SHAPE => return Err(Stop::capacity("a packed census takes up to 2^63 ranks")),
        _ if outline.bits < 64 => {
            count(&by_ranks.over_keys::<u64>(&over_keys, codec.class_keys(starts)?), &by_ranks, outline)?
        }
        _ => {
            let graph = WordGraph::forwards(codec);
            let starts = codec.class_keys(starts)?;
            over_wide_keys(outline.bits, WideCensus { graph: Padded(&graph), starts, by_ranks: &by_ranks, outline })?
        }
    };
    let farthest = match farthest {
        Farthest::Key(key) => codec.unpack_words(&key),
        Farthest::Rank(rank) => codec.unrank(rank),
    };
    Ok(Census { counts, farthest })
}

struct WideCensus<'a> {
    graph: Padded<'a>,
    starts: Vec<u64>,
    by_ranks: &'a KeySearch<'a, u64>,
    outline: Outline,
}

impl OverKeys for WideCensus<'_> {
    type Output = Census<Farthest>;

    fn over<K: Key>(self) -> Result<Self::Output, Stop> {
        count(&self.by_ranks.over_keys::<K>(&self.graph, self.graph.keys_of(&self.starts)), self.by_ranks, self.outline)
    }
}

impl<'a> KeySearch<'a, u64> {
    /// The same search over other keys.
    fn over_keys<K>(&self, graph: &'a dyn Graph<K>, starts: Vec<K>) -> KeySearch<'a, K> {
        KeySearch::new(graph, starts, self.moves, self.budget).that_counts(self.counting())
    }
}

pub(crate) fn has_work_folder(budget: &Budget) -> bool {
    #[cfg(feature = "cache")]
    if budget.service::<crate::store::WorkFolder>().is_some() {
        return true;
    }
    let _ = budget;
    false
}

fn count<K: Key>(search: &KeySearch<K>, by_ranks: &KeySearch<u64>, outline: Outline) -> Result<Census<Farthest>, Stop> {
    let budget = search.budget;
    #[cfg(feature = "cache")]
    if let Some(folder) = budget.service() {
        budget.note("visited set", || "sorted layers in the work folder".to_string());
        let Census { counts, farthest } = super::on_disk::census(search, outline, folder)?;
        return Ok(Census { counts, farthest: Farthest::Key(farthest.to_words(K::WORDS)) });
    }
    let ranks = match outline.ranks {
        None => Err("the shape is too large to rank"),
        Some(_) if search.moves == Moves::Onward => Err("two layers are enough"),
        Some(ranks) if budget.off_the_record().reserve(ranks / 4 + ranks / 512).is_err() => {
            Err("two bits for each rank do not fit")
        }
        Some(ranks) => Ok(ranks),
    };
    let hashed = Some(KeyLayers::new(search, false)?);
    let mut layers =
        FillingLayers { hashed, dense: None, by_ranks, ranks: ranks.ok(), depth: 0, keys: 0, least: K::default() };
    let counts = take_census(&mut layers, budget)?;
    budget.note("visited set", || match layers.dense {
        Some(_) => "two bits for each rank".to_string(),
        None => format!("hashed keys ({})", ranks.err().unwrap_or("the space is small, sparse or deep")),
    });
    let farthest =
        layers.dense.map_or(Farthest::Key(layers.least.to_words(K::WORDS)), |dense| Farthest::Rank(dense.farthest));
    Ok(Census { counts, farthest })
}

/// Layers that begin as hashed keys, and are found again in two bits for each rank if those would do better.
struct FillingLayers<'a, K> {
    hashed: Option<KeyLayers<'a, K, ()>>,
    dense: Option<TwoBitLayers<'a>>,
    by_ranks: &'a KeySearch<'a, u64>,
    /// The number of ranks, if two bits for each may be used.
    ranks: Option<u64>,
    depth: u64,
    /// The keys of all layers so far.
    keys: u64,
    /// The least key of the last hashed layer that had one.
    least: K,
}

impl<K: Key> Layers for FillingLayers<'_, K> {
    fn count(&mut self) -> Result<u64, Stop> {
        let Some(hashed) = &mut self.hashed else { return self.dense.as_mut().map_or(Ok(0), Layers::count) };
        self.keys += hashed.len() as u64;
        self.least = hashed.least().unwrap_or(self.least);
        hashed.count()
    }

    fn advance(&mut self) -> Result<(), Stop> {
        self.depth += 1;
        let Some(hashed) = &mut self.hashed else { return self.dense.as_mut().map_or(Ok(()), Layers::advance) };
        let Some(ranks) = self.ranks else { return hashed.advance() };
        if self.keys <= ranks / SPARSEST + 4096 || self.depth > SLOWEST_FILLING {
            match hashed.advance() {
                Err(stop) if stop.lacks_memory() => {}
                advanced => return advanced,
            }
        }
        self.hashed = None;
        let dense = self.dense.insert(TwoBitLayers::new(self.by_ranks, ranks, &|_, _| {})?);
        explore(dense, self.depth, &mut |_| {}, self.by_ranks.budget)
    }
}
