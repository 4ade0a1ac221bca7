//! Breadth-first search in two bits per rank, in parallel: the engine behind large censuses and all tables.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::base::{Budget, Stop, accelerated, on_idle_threads, prefetch, zeroed};
use crate::kit::ones;
use crate::search::model::rank_out_of_range;
use crate::search::{Census, Unrank};

/// A graph over the numbers below `size`.
pub(crate) trait RankGraph: Sync {
    fn size(&self) -> u64;

    fn neighbours(&self, rank: u64, emit: impl FnMut(u64));

    /// Whether each rank stands for a class, so that what `neighbours` emits is yet to be [reduced](Self::reduce).
    #[inline(always)]
    fn is_reduced(&self) -> bool {
        false
    }

    /// Turns a batch of neighbours into the ranks of their classes.
    #[inline(always)]
    fn reduce(&self, _neighbours: &mut [u64]) {}

    /// What the classes of these ranks count for. It may overwrite them.
    fn members(&self, ranks: &mut [u64]) -> u64 {
        ranks.len() as u64
    }

    /// Called once for each rank that is reached. Each aligned run of 32 ranks is one thread's at a time.
    #[inline(always)]
    fn settle(&self, _rank: u64, _depth: usize) {}
}

/// The low bit of each of the 32 cells of a word.
const LOW_BITS: u64 = 0x5555_5555_5555_5555;
const WORDS_PER_TASK: usize = 2048;
const BATCH: usize = 512;

/// The number of ranks at each depth, and the lowest rank of the last layer.
pub(crate) fn sweep(graph: &impl RankGraph, starts: &[u64], budget: &Budget) -> Result<(Vec<u64>, u64), Stop> {
    sweep_while(graph, starts, &|_, _| true, budget)
}

/// As [`sweep`], but it asks after each layer, with its depth and its size, whether to go on.
pub(crate) fn sweep_while(
    graph: &impl RankGraph,
    starts: &[u64],
    goes_on: &dyn Fn(usize, u64) -> bool,
    budget: &Budget,
) -> Result<(Vec<u64>, u64), Stop> {
    let size = graph.size();
    let _lease = budget.reserve(size / 4)?;
    budget.expect(size);
    let cells: Vec<AtomicU64> = zeroed::<u64>((size / 32 + 1) as usize).into_iter().map(AtomicU64::new).collect();
    mark(&cells, size, &mut starts.to_vec(), 1)?;
    let mut counts = Vec::new();
    let mut farthest = 0;
    loop {
        let depth = counts.len();
        budget.reach(depth as u64);
        let next = AtomicUsize::new(0);
        let layer = Mutex::new(Ok((0, u64::MAX)));
        let work = || {
            let own = accelerated(
                #[inline(always)]
                || expand_layer(graph, &cells, &next, depth, budget),
            );
            next.fetch_max(cells.len(), Relaxed);
            let mut layer = layer.lock().unwrap_or_else(PoisonError::into_inner);
            *layer = layer.clone().and_then(|(count, lowest)| own.map(|own| (count + own.0, own.1.min(lowest))));
        };
        if size > 1 << 18 {
            on_idle_threads(work)
        } else {
            work()
        }
        match layer.into_inner().unwrap_or_else(PoisonError::into_inner)? {
            (0, _) => return Ok((counts, farthest)),
            (count, lowest) => {
                counts.push(count);
                farthest = lowest;
                if !goes_on(depth, count) {
                    return Ok((counts, farthest));
                }
            }
        }
    }
}

/// One thread's share of a layer: the number of ranks that it expanded, and the lowest.
#[inline(always)]
fn expand_layer(
    graph: &impl RankGraph,
    cells: &[AtomicU64],
    next: &AtomicUsize,
    depth: usize,
    budget: &Budget,
) -> Result<(u64, u64), Stop> {
    // A cell is 0 while unseen and 3 when done. The layers are 1 and 2 by turns, so the next one is `code ^ 3`.
    let code = 1 + depth as u64 % 2;
    let mut count = 0;
    let mut lowest = u64::MAX;
    let mut meter = budget.meter();
    let mut found = Vec::with_capacity(4 * BATCH);
    let mut classes = Vec::new();
    loop {
        let first = next.fetch_add(WORDS_PER_TASK, Relaxed);
        if first >= cells.len() {
            count += reduce(graph, cells, &mut found, &mut classes);
            return mark(cells, graph.size(), &mut found, code ^ 3).map(|()| (count, lowest));
        }
        if first % (64 * WORDS_PER_TASK) == 0 {
            budget.spend(0)?;
        }
        for (word, cell) in (first as u64..).zip(cells[first..].iter().take(WORDS_PER_TASK)) {
            // The cells that hold `code` become 00 here; keep the low bit of each.
            let difference = cell.load(Relaxed) ^ (LOW_BITS * code);
            let current = !(difference | difference >> 1) & LOW_BITS;
            if current == 0 {
                continue;
            }
            cell.fetch_or(current * 3, Relaxed);
            lowest = lowest.min(word * 32 + u64::from(current.trailing_zeros()) / 2);
            meter.tick(current.count_ones().into())?;
            for bit in ones(current) {
                let rank = word * 32 + bit as u64 / 2;
                if graph.is_reduced() {
                    classes.push(rank)
                } else {
                    count += 1
                }
                graph.settle(rank, depth);
                graph.neighbours(
                    rank,
                    #[inline(always)]
                    |near| {
                        if !graph.is_reduced() {
                            prefetch(cells, (near / 32) as usize);
                        }
                        found.push(near);
                    },
                );
            }
            if found.len() >= BATCH {
                count += reduce(graph, cells, &mut found, &mut classes);
                mark(cells, graph.size(), &mut found, code ^ 3)?;
            }
        }
    }
}

/// For a graph of classes: turns what was found into ranks, and counts the expanded classes off their list.
#[inline(always)]
fn reduce(graph: &impl RankGraph, cells: &[AtomicU64], found: &mut [u64], classes: &mut Vec<u64>) -> u64 {
    if !graph.is_reduced() {
        return 0;
    }
    graph.reduce(found);
    found.iter().for_each(|&rank| prefetch(cells, (rank / 32) as usize));
    let members = graph.members(classes);
    classes.clear();
    members
}

/// Gives the unseen ones among `ranks` this code, and empties the list.
#[inline(always)]
fn mark(cells: &[AtomicU64], size: u64, ranks: &mut Vec<u64>, code: u64) -> Result<(), Stop> {
    let mut unseen = 0;
    for at in 0..ranks.len() {
        let rank = ranks[at];
        if rank >= size {
            return Err(rank_out_of_range(rank, size));
        }
        ranks[unseen] = rank;
        unseen += usize::from(cells[(rank / 32) as usize].load(Relaxed) >> (rank % 32 * 2) & 3 == 0);
    }
    // Within a layer an unseen cell can only become `code`, so two threads that race write the same bit.
    for &rank in &ranks[..unseen] {
        cells[(rank / 32) as usize].fetch_or(code << (rank % 32 * 2), Relaxed);
    }
    ranks.clear();
    Ok(())
}

struct Successors<'a, S: Unrank>(&'a S::Context);

impl<S: Unrank> RankGraph for Successors<'_, S>
where
    S::Context: Sync,
{
    fn size(&self) -> u64 {
        S::rank_count(self.0)
    }

    #[inline(always)]
    fn neighbours(&self, rank: u64, mut emit: impl FnMut(u64)) {
        S::unrank(rank, self.0).successors(
            self.0,
            #[inline(always)]
            |_, next, _| emit(next.rank(self.0)),
        );
    }
}

/// The number of states at each number of moves from `start`, in two bits per rank and on every thread.
///
/// Needs [`Unrank`]. Keeps no state at all: a rank is unseen (0), done (3), or in this layer or the next (1 and 2,
/// by turns). Each layer scans the whole table, so it suits spaces that are large and not very deep.
pub fn two_bit_census<S: Unrank>(start: S, cx: &S::Context, budget: &Budget) -> Result<Census<S>, Stop>
where
    S::Context: Sync,
{
    two_bit_census_from(vec![start], cx, budget)
}

pub(crate) fn two_bit_census_from<S: Unrank>(
    starts: Vec<S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Census<S>, Stop>
where
    S::Context: Sync,
{
    let ranks: Vec<u64> = starts.iter().map(|start| start.rank(cx)).collect();
    let (counts, farthest) =
        sweep_while(&Successors::<S>(cx), &ranks, &|distance, count| budget.finish_layer(distance, count), budget)?;
    Ok(Census { counts, farthest: S::unrank(farthest, cx) })
}
