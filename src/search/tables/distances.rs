//! Filling a table with the distances of a graph, and telling it from the tables of other graphs.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::base::{Budget, LeasedVec, Stop};
use crate::search::breadth_first::two_bit::settle_all;
use crate::search::codec::Moves;
use crate::search::codec::graph::{Children, Graph};
use crate::store::RankTable;

/// The greatest distance that a byte holds.
pub(super) const FARTHEST: u64 = 254;

/// Runs `record(bytes, rank, distance)` for each rank that can be reached. Gives the bytes and the number of layers.
#[inline]
pub(super) fn fill(
    starts: Vec<u64>,
    graph: &dyn Graph<u64>,
    moves: Moves,
    ranks: u64,
    bytes: u64,
    record: impl Fn(&[AtomicU8], u64, usize) + Sync,
    budget: &Budget,
) -> Result<(RankTable, usize), Stop> {
    let table = LeasedVec::filled(bytes, 0, budget)?.in_large_pages().map(AtomicU8::new);
    let settle = |ranks: &[u64], depth: usize| ranks.iter().for_each(|&rank| record(&table, rank, depth));
    let layers = settle_all(graph, ranks, starts, moves, &settle, budget)?;
    Ok((table.map(AtomicU8::into_inner), layers))
}

/// A byte for each rank: one more than its distance or than [`FARTHEST`], and 0 if it cannot be reached.
#[inline]
pub(super) fn distances_from(
    starts: Vec<u64>,
    graph: &dyn Graph<u64>,
    moves: Moves,
    ranks: u64,
    budget: &Budget,
) -> Result<(RankTable, usize), Stop> {
    let record = |table: &[AtomicU8], rank: u64, depth: usize| {
        table[rank as usize].store(FARTHEST.min(depth as u64) as u8 + 1, Relaxed);
    };
    fill(starts, graph, moves, ranks, ranks, record, budget)
}

/// The ranks whose moves stand for all in a table's identity.
pub(crate) fn probes(count: u64, ranks: u64) -> impl Iterator<Item = u64> {
    (1..=count).map(move |probe| probe * 2_654_435_761_000_003 % ranks.max(1))
}

/// A hash of the goals, and of the moves from these ranks. It is a part of the stored format.
pub(super) fn moves_hash(goals: &[u64], graph: &dyn Graph<u64>, from: &[u64]) -> Result<u64, Stop> {
    let mut children = Children::default();
    graph.expand(from, &mut children)?;
    let absorb = |hash: u64, &rank: &u64| (hash.rotate_left(23) ^ rank).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    Ok(goals.iter().chain(&children.keys).fold(0, absorb))
}
