//! The positions that a start leads to, with the moves between them in both directions.

use super::retrograde::{Edge, Positions, analyse, edge_bit, final_score, value_of};
use crate::base::{Budget, LeasedVec, Reason, Stop, hashed_heap_bytes};
use crate::game::forward::minimax::{HashedMemo, Minimax};
use crate::game::keys::{Classes, Keys, Whole};
use crate::game::{GameState, Play, ShapedGame};
use crate::search::codec::Space;
use crate::search::verify::Inspector;
use crate::store::Store;

struct Graph {
    /// Where each position's moves begin, and where the last one's end.
    first_edges: LeasedVec<usize>,
    edges: LeasedVec<Edge>,
    scores: LeasedVec<i8>,
    first_parents: LeasedVec<usize>,
    parents: LeasedVec<u32>,
}

impl Graph {
    fn edges_of(&self, number: u64) -> &[Edge] {
        &self.edges[self.first_edges[number as usize]..self.first_edges[number as usize + 1]]
    }

    fn add_parents(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut ends = LeasedVec::filled(self.first_edges.len() as u64, 0, budget)?;
        self.edges.iter().for_each(|edge| ends[(edge / 2) as usize] += 1);
        (1..ends.len()).for_each(|number| ends[number] += ends[number - 1]);
        let mut parents = LeasedVec::filled(self.edges.len() as u64, 0, budget)?;
        for parent in 0..self.count() {
            for edge in self.edges_of(parent) {
                ends[(edge / 2) as usize] -= 1;
                parents[ends[(edge / 2) as usize]] = parent as u32;
            }
        }
        self.first_parents = ends;
        self.parents = parents;
        Ok(())
    }
}

impl Positions for Graph {
    fn count(&self) -> u64 {
        self.scores.len() as u64
    }

    fn ending(&self, number: u64) -> Result<Option<i64>, Stop> {
        Ok(self.edges_of(number).is_empty().then(|| self.scores[number as usize].into()))
    }

    fn moves(&self, number: u64, edges: &mut Vec<Edge>) -> Result<(), Stop> {
        edges.extend(self.edges_of(number));
        Ok(())
    }

    fn has_parents(&self) -> bool {
        true
    }

    fn parents(&self, numbers: &[u64], parents: &mut Vec<u64>) -> Result<(), Stop> {
        for &number in numbers {
            let own = &self.parents[self.first_parents[number as usize]..self.first_parents[number as usize + 1]];
            parents.extend(own.iter().map(|&parent| u64::from(parent)));
        }
        Ok(())
    }
}

/// Every position that can be reached, with its entry.
struct Explored<'a, K> {
    numbers: Store<'a, K>,
    entries: LeasedVec<u32>,
}

fn explore<'a, G: GameState, K: Keys<G>>(
    start: &G,
    cx: &G::Context,
    keys: &K,
    budget: &'a Budget,
) -> Result<Explored<'a, K::Key>, Stop> {
    let mut graph = Graph {
        first_edges: LeasedVec::filled(1, 0, budget)?,
        edges: LeasedVec::new(budget),
        scores: LeasedVec::new(budget),
        first_parents: LeasedVec::new(budget),
        parents: LeasedVec::new(budget),
    };
    let mut numbers = Store::of_keys(budget);
    numbers.insert(keys.key(start)?)?;
    let mut waiting = std::collections::VecDeque::from([start.clone()]);
    let mut waiting_lease = budget.empty_lease();
    let mut position_bytes = 0;
    let mut meter = budget.meter();
    let mut moves = Vec::new();
    while let Some(position) = waiting.pop_front() {
        meter.tick(1)?;
        keys.visit(&position)?;
        position.moves(cx, |_, next, turn| moves.push((next, turn)));
        graph.scores.push(if moves.is_empty() { final_score(&position, cx)? as i8 } else { 0 })?;
        position_bytes = position_bytes.max(std::mem::size_of::<G>() as u64 + hashed_heap_bytes(&position));
        waiting_lease.raise_to((waiting.len() + moves.len()).next_power_of_two() as u64 * position_bytes)?;
        for (next, turn) in moves.drain(..) {
            let (number, is_new) = numbers.insert(keys.key(&next)?)?;
            graph.edges.push(2 * number as u64 + edge_bit(turn)?)?;
            if is_new {
                waiting.push_back(next);
            }
        }
        graph.first_edges.push(graph.edges.len())?;
    }
    graph.add_parents(budget)?;
    Ok(Explored { numbers, entries: analyse(&graph, budget)? })
}

/// Whether a position is won, lost or drawn, and how far from the end, also in a game with cycles.
///
/// Needs a game that ends in 1, 0 or -1, and has no gains. It lists all positions that can be reached, and then works
/// back from the finished ones on every core. Keeps every position, and twelve bytes for each move. A
/// [`GameTable`](crate::game::GameTable) needs far less. [`GameState`] has an example.
pub fn retrograde<G: GameState>(start: G, cx: &G::Context, budget: &Budget) -> Result<Play<G>, Stop> {
    let Explored { numbers, entries } = explore(&start, cx, &Whole, budget)?;
    let mut value = |position: &G| match numbers.find(position) {
        Some(number) => Ok(value_of(entries[number])),
        None => Err(Stop::model("`moves` is not deterministic")),
    };
    Play::new(start, cx, &mut value, budget)
}

fn tally<G: GameState, K: Keys<G>>(
    start: &G,
    cx: &G::Context,
    keys: K,
    counts_classes: bool,
    budget: &Budget,
) -> Result<[u64; 3], Stop> {
    let mut counts = [0; 3];
    let mut count = |keys: &K, key: &K::Key, score: i64| {
        counts[(1 - score.signum()) as usize] += if counts_classes { 1 } else { keys.members(key) };
    };
    let mut minimax = Minimax { keys, memo: HashedMemo::new(budget), cx, budget };
    let scored = minimax.score(start);
    let Minimax { keys, memo, .. } = minimax;
    match scored {
        Ok(_) => memo.scores().for_each(|(key, score)| count(&keys, key, score)),
        Err(stop) if matches!(stop.reason(), Reason::Capacity(_)) => {
            drop(memo);
            let Explored { numbers, entries } = explore(start, cx, &keys, budget)?;
            numbers
                .states()
                .iter()
                .zip(entries.iter())
                .for_each(|(key, &entry)| count(&keys, key, value_of(entry).score));
        }
        Err(stop) => return Err(stop),
    }
    Ok(counts)
}

/// How many of the positions that can be reached are won, drawn and lost for the player to move.
pub(crate) fn census<G: GameState>(start: &G, cx: &G::Context, _: bool, budget: &Budget) -> Result<[u64; 3], Stop> {
    tally(start, cx, Whole, false, budget)
}

/// As [`census`], by the symmetries that keep the start.
pub(crate) fn shaped_census<G: ShapedGame>(
    start: &G,
    cx: &<G as GameState>::Context,
    counts_classes: bool,
    budget: &Budget,
) -> Result<[u64; 3], Stop> {
    let space = Space::fixing(Inspector::showing(cx), std::slice::from_ref(start), counts_classes, budget)?;
    tally(start, cx, Classes::of(&space)?, counts_classes, budget)
}
