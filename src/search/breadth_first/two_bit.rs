//! Breadth-first layers in two bits per rank, found on every core: behind large censuses and all tables.
//!
//! A rank's cell is 0 while it is unseen, and 3 when it is done. The layers are 1 and 2 by turns. A layer is counted as it
//! is expanded, so the cells are always one layer ahead of what has been told.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::driver::{Layers, explore};
use super::keys::KeySearch;
use crate::base::{Bits, Budget, LeasedVec, Stop, accelerated, share_out, threads};
use crate::kit::ones;
use crate::search::codec::Moves;
use crate::search::codec::graph::{Children, Graph, PARENTS_PER_BATCH, RANKS_PER_WORD};
use crate::search::model::rank_out_of_range;
use crate::search::verify::{LayerWatch, Picked};

/// The low bit of each cell of a word.
const LOW_BITS: usize = usize::MAX / 3;
const WORDS_PER_BLOCK: usize = 32;
const WORDS_PER_TASK: usize = 64 * WORDS_PER_BLOCK;

/// Is told some ranks and their depth, once for each rank that is reached. Each aligned run of 16 ranks is one thread's at
/// a time.
pub(crate) type Settle<'a> = &'a (dyn Fn(&[u64], usize) + Sync);

/// Its methods are `#[inline]`, so that they are optimised with a plugin's crate even where the library is not.
pub(crate) struct TwoBitLayers<'a> {
    search: &'a KeySearch<'a, u64>,
    settle: Settle<'a>,
    cells: Bits<AtomicUsize>,
    /// For each block of words, whether it has a rank of either layer. A scan passes over the others.
    is_busy: LeasedVec<[AtomicBool; 2]>,
    threads: usize,
    ranks: u64,
    depth: usize,
    count: u64,
    watch: LayerWatch<'a, u64>,
    /// The lowest rank of the last layer that had one.
    pub(crate) farthest: u64,
}

/// What one thread has expanded of a layer.
struct Share {
    count: u64,
    lowest: u64,
    ranks: u64,
    picked: Picked<u64>,
}

impl<'a> TwoBitLayers<'a> {
    #[inline]
    pub(crate) fn new(search: &'a KeySearch<'a, u64>, ranks: u64, settle: Settle<'a>) -> Result<Self, Stop> {
        let cells = Bits::new(ranks.saturating_mul(2), true, search.budget)?;
        search.budget.expect(ranks);
        let watch = LayerWatch::new(search.graph, search.moves, search.budget);
        let blocks = (cells.words().len() / WORDS_PER_BLOCK + 1) as u64;
        let is_busy = LeasedVec::filled(blocks, [false; 2], search.budget)?.map(|flags| flags.map(AtomicBool::new));
        let threads = if ranks > 1 << 18 { threads() } else { 1 };
        let mut layers =
            TwoBitLayers { search, settle, cells, is_busy, threads, ranks, depth: 0, count: 0, watch, farthest: 0 };
        layers.mark(&mut search.starts.clone(), 1)?;
        layers.expand_layer().map(|()| layers)
    }

    #[inline]
    fn expand_layer(&mut self) -> Result<(), Stop> {
        let next_word = AtomicUsize::new(0);
        let work = |_| {
            let share = accelerated(
                #[inline(always)]
                || self.expand_share(&next_word),
            );
            next_word.fetch_max(self.cells.words().len(), Relaxed);
            share
        };
        let shares = share_out(self.threads, true, &work)?;
        self.count = shares.iter().map(|share| share.count).sum();
        if self.count > 0 {
            self.farthest = shares.iter().fold(u64::MAX, |lowest, share| lowest.min(share.lowest));
        }
        let ranks = shares.iter().map(|share| share.ranks).sum();
        self.watch.finish(self.depth, shares.into_iter().map(|share| share.picked).collect())?;
        self.watch.expect(ranks)
    }

    #[inline(always)]
    fn expand_share(&self, next_word: &AtomicUsize) -> Result<Share, Stop> {
        let KeySearch { graph, budget, .. } = *self.search;
        let cells = self.cells.words();
        let code = 1 + self.depth % 2;
        let mut share = Share { count: 0, lowest: u64::MAX, ranks: 0, picked: Picked::default() };
        let mut meter = budget.meter();
        let mut parents = Vec::with_capacity(PARENTS_PER_BATCH + RANKS_PER_WORD as usize);
        let mut children = Children { cells, ..Children::default() };
        let mut expand = |parents: &mut Vec<u64>| {
            let Some(&first) = parents.first() else { return Ok(()) };
            meter.tick(parents.len() as u64)?;
            share.lowest = share.lowest.min(first);
            share.ranks += parents.len() as u64;
            graph.expand(parents, &mut children)?;
            share.count += self.search.size_of(parents);
            (self.settle)(parents, self.depth);
            // This closure is called from two places, and so is not inlined into the code for the best instructions.
            accelerated(
                #[inline(always)]
                || {
                    self.watch.pick(parents, |rank| rank, |rank| rank, &mut share.picked)?;
                    parents.clear();
                    self.mark(&mut children.keys, code ^ 3)
                },
            )
        };
        loop {
            let first = next_word.fetch_add(WORDS_PER_TASK, Relaxed);
            if first >= cells.len() {
                expand(&mut parents)?;
                return Ok(share);
            } else if first % (64 * WORDS_PER_TASK) == 0 {
                budget.spend(0)?;
            }
            for first in (first..cells.len().min(first + WORDS_PER_TASK)).step_by(WORDS_PER_BLOCK) {
                let is_busy = &self.is_busy[first / WORDS_PER_BLOCK][code % 2];
                if !is_busy.load(Relaxed) {
                    continue;
                }
                is_busy.store(false, Relaxed);
                for (word, cell) in (first as u64..).zip(cells[first..].iter().take(WORDS_PER_BLOCK)) {
                    // The cells that hold `code` become 00 here; keep the low bit of each.
                    let difference = cell.load(Relaxed) ^ (LOW_BITS * code);
                    let current = !(difference | difference >> 1) & LOW_BITS;
                    if current == 0 {
                        continue;
                    }
                    self.set(cell, current * 3);
                    for bit in ones(current as u64) {
                        parents.push(word * RANKS_PER_WORD + bit as u64 / 2);
                    }
                    if parents.len() >= PARENTS_PER_BATCH {
                        expand(&mut parents)?;
                    }
                }
            }
        }
    }

    /// One thread needs no lock on the word.
    #[inline(always)]
    fn set(&self, word: &AtomicUsize, bits: usize) {
        if self.threads == 1 {
            word.store(word.load(Relaxed) | bits, Relaxed);
        } else {
            word.fetch_or(bits, Relaxed);
        }
    }

    /// Gives the unseen ones among `ranks` this code.
    #[inline(always)]
    fn mark(&self, ranks: &mut [u64], code: usize) -> Result<(), Stop> {
        let cells = self.cells.words();
        let mut unseen = 0;
        for at in 0..ranks.len() {
            let rank = ranks[at];
            if rank >= self.ranks {
                return Err(rank_out_of_range("a state", rank, self.ranks));
            }
            ranks[unseen] = rank;
            let cell = cells[(rank / RANKS_PER_WORD) as usize].load(Relaxed) >> (rank % RANKS_PER_WORD * 2) & 3;
            unseen += usize::from(cell == 0);
        }
        // Within a layer an unseen cell can only become `code`, so two threads that race write the same bit.
        for &rank in &ranks[..unseen] {
            let word = (rank / RANKS_PER_WORD) as usize;
            self.set(&cells[word], code << (rank % RANKS_PER_WORD * 2));
            let is_busy = &self.is_busy[word / WORDS_PER_BLOCK][code % 2];
            // Threads would take a line of flags from each other by writing what it already holds.
            if self.threads == 1 || !is_busy.load(Relaxed) {
                is_busy.store(true, Relaxed);
            }
        }
        Ok(())
    }
}

impl Layers for TwoBitLayers<'_> {
    fn count(&mut self) -> Result<u64, Stop> {
        Ok(self.count)
    }

    #[inline]
    fn advance(&mut self) -> Result<(), Stop> {
        self.depth += 1;
        self.expand_layer()
    }
}

/// Tells `settle` the distance of every rank from the nearest start, and gives the number of layers. `moves` is
/// what the caller relies on.
#[inline]
pub(crate) fn settle_all(
    graph: &dyn Graph<u64>,
    ranks: u64,
    starts: Vec<u64>,
    moves: Moves,
    settle: Settle,
    budget: &Budget,
) -> Result<usize, Stop> {
    let search = KeySearch::new(graph, starts, moves, budget);
    let mut layers = TwoBitLayers::new(&search, ranks, settle)?;
    explore(&mut layers, u64::MAX, &mut |_| {}, budget).map(|()| layers.depth)
}
