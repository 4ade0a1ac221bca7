//! Pattern databases: exact distances in smaller spaces, as a heuristic for a large one.

#[cfg(not(export))]
mod probes;

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::base::{Budget, Bytes, Lease, Stop, zeroed};
use crate::search::breadth_first::two_bit::{RankGraph, sweep};
#[cfg(not(export))]
use crate::search::depth_first::child_batch::ChildBatch;
use crate::search::{Heuristic, SearchState};

/// Maps a model's states into a few smaller spaces, its patterns, whose states are numbered densely.
///
/// In a pattern's space every move can be undone, and a real move, which must cost at least 1, is at most one move.
/// A view is a symmetry of the puzzle that keeps the goal: the same tables then give a second opinion.
pub trait Abstraction<S: SearchState>: Sync {
    /// An abstract state, in whatever form is cheap to update.
    type Key: Copy + Default + Send + Sync;

    /// Whether each move changes only its [`payer`](Abstraction::payer) pattern, so that distances may be added.
    /// Otherwise the greatest counts.
    const ADDITIVE: bool;

    /// The number of patterns.
    fn patterns(&self) -> usize;

    /// The number of views, at most 4. View 0 is the state as it is.
    fn views(&self) -> usize {
        1
    }

    /// The number of a pattern's states.
    fn size(&self, pattern: usize) -> u64;

    /// Emits the index of each goal's image.
    fn goals(&self, pattern: usize, emit: impl FnMut(u64));

    /// Emits the index of each state that is one move away.
    fn neighbours(&self, pattern: usize, index: u64, emit: impl FnMut(u64));

    /// The image of a state.
    fn key(&self, state: &S, view: usize, pattern: usize) -> Self::Key;

    /// An image's index.
    fn index(&self, pattern: usize, key: Self::Key) -> u64;

    /// For an additive abstraction, the one pattern that a move changes.
    #[inline(always)]
    fn payer(&self, _step: S::Move, _view: usize) -> usize {
        0
    }

    /// The image of `child`, given that of its parent.
    #[inline(always)]
    fn follow(&self, _key: Self::Key, _step: S::Move, child: &S, view: usize, pattern: usize) -> Self::Key {
        self.key(child, view, pattern)
    }
}

/// An [`Abstraction`] with its tables: a [`Heuristic`]. `SLOTS` is at least its patterns times its views.
///
/// Needs an [`Abstraction`]. Keeps two bits per abstract state: the distance modulo 3. That is enough, because one
/// move changes a distance by at most 1, so a child's distance follows from its parent's; the start's is found by
/// walking downhill. Building takes twice that memory, and uses every thread.
pub struct PatternDb<A, const SLOTS: usize> {
    abstraction: A,
    tables: Vec<Bytes>,
    views: usize,
    _lease: Lease,
}

/// A state's image and distance in each view of each pattern.
#[derive(Clone, Copy)]
pub struct Images<K, const SLOTS: usize> {
    keys: [K; SLOTS],
    distances: [u8; SLOTS],
    sums: [u16; 4],
}

/// A table entry: 0 where no goal can be reached, else one more than the distance modulo 3.
#[inline(always)]
fn entry(table: &[u8], index: u64) -> usize {
    usize::from(table[(index / 4) as usize] >> (index % 4 * 2) & 3)
}

/// The distance that is within 1 of the first index and has the second as its entry.
static NEARBY: [[u8; 4]; 256] = {
    let mut table = [[0; 4]; 256];
    let mut distance = 0;
    while distance < 255 {
        table[distance][distance % 3 + 1] = distance as u8;
        table[distance][(distance + 1) % 3 + 1] = distance as u8 + 1;
        table[distance][(distance + 2) % 3 + 1] = (distance as u8).saturating_sub(1);
        distance += 1;
    }
    table
};

struct PatternSpace<'a, S, A> {
    abstraction: &'a A,
    pattern: usize,
    entries: &'a [AtomicU8],
    of: PhantomData<fn(S)>,
}

impl<S: SearchState, A: Abstraction<S>> RankGraph for PatternSpace<'_, S, A> {
    #[inline(always)]
    fn size(&self) -> u64 {
        self.abstraction.size(self.pattern)
    }

    #[inline(always)]
    fn neighbours(&self, index: u64, emit: impl FnMut(u64)) {
        self.abstraction.neighbours(self.pattern, index, emit);
    }

    #[inline(always)]
    fn settle(&self, index: u64, depth: usize) {
        let byte = &self.entries[(index / 4) as usize];
        byte.store(byte.load(Relaxed) | ((depth % 3 + 1) as u8) << (index % 4 * 2), Relaxed);
    }
}

/// What a stored table must have been built for: the space's size, and a hash of its goals and of some of its moves.
#[cfg(not(export))]
fn identity<S: SearchState>(abstraction: &impl Abstraction<S>, pattern: usize) -> String {
    let size = abstraction.size(pattern);
    let mut hash = 0u64;
    let mut absorb = |index: u64| hash = (hash.rotate_left(23) ^ index).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    abstraction.goals(pattern, &mut absorb);
    (1..=1024)
        .for_each(|probe| abstraction.neighbours(pattern, probe * 2_654_435_761_000_003 % size.max(1), &mut absorb));
    format!("distances modulo 3 of {size} states, moves {hash:016x}")
}

fn build_table<S: SearchState>(
    abstraction: &impl Abstraction<S>,
    pattern: usize,
    budget: &Budget,
) -> Result<Vec<u8>, Stop> {
    let bytes = (abstraction.size(pattern) / 4 + 1) as usize;
    let entries: Vec<AtomicU8> = zeroed::<u8>(bytes).into_iter().map(AtomicU8::new).collect();
    let mut goals = Vec::new();
    abstraction.goals(pattern, |goal| goals.push(goal));
    let space = PatternSpace { abstraction, pattern, entries: &entries, of: PhantomData };
    if sweep(&space, &goals, budget)?.0.len() > 255 {
        return Err(Stop::capacity("a pattern database holds distances up to 254"));
    }
    Ok(entries.into_iter().map(AtomicU8::into_inner).collect())
}

impl<A, const SLOTS: usize> PatternDb<A, SLOTS> {
    /// Builds the tables. Those of a million states or more are kept in the budget's cache, under `name`.
    ///
    /// A cached table is used only if its size, its goals and a sample of its moves are unchanged.
    /// After a subtler change to the abstraction, change the name.
    pub fn build<S: SearchState>(name: &str, abstraction: A, budget: &Budget) -> Result<Self, Stop>
    where
        A: Abstraction<S>,
    {
        Ok(Self::gather(name, abstraction, true, budget)?.expect("missing tables are built"))
    }

    /// Tables that take too long to build in passing: `None` unless `tables build` has built them, or is running.
    pub fn large<S: SearchState>(
        name: &str,
        abstraction: impl FnOnce() -> Result<A, Stop>,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop>
    where
        A: Abstraction<S>,
    {
        #[cfg(export)]
        return Ok(None);
        #[cfg(not(export))]
        Self::large_from_cache(name, abstraction, budget)
    }

    #[cfg(not(export))]
    fn large_from_cache<S: SearchState>(
        name: &str,
        abstraction: impl FnOnce() -> Result<A, Stop>,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop>
    where
        A: Abstraction<S>,
    {
        let Some(store) = budget.table_store() else { return Ok(None) };
        let builds = store.builds_large_tables();
        let is_possible = builds || store.has(&format!("{name}-1"));
        let tables = if is_possible { Self::gather(name, abstraction()?, builds, budget)? } else { None };
        if tables.is_none() {
            store.miss_large_tables();
        }
        Ok(tables)
    }

    fn gather<S: SearchState>(name: &str, abstraction: A, builds: bool, budget: &Budget) -> Result<Option<Self>, Stop>
    where
        A: Abstraction<S>,
    {
        let views = abstraction.views();
        if !(1..=4).contains(&views) || views * abstraction.patterns() > SLOTS.min(256) {
            return Err(Stop::model(format!(
                "a pattern database takes 1 to 4 views, and here {SLOTS} patterns over all views"
            )));
        }
        let patterns = 0..abstraction.patterns();
        #[cfg(not(export))]
        let store_for =
            |pattern: usize| budget.table_store().filter(|_| abstraction.size(pattern) >= 1 << 20 || !builds);
        #[cfg(not(export))]
        let file_of = |pattern: usize| format!("{name}-{}", pattern + 1);
        #[cfg(not(export))]
        let is_missing = |&pattern: &usize| !store_for(pattern).is_some_and(|store| store.has(&file_of(pattern)));
        #[cfg(not(export))]
        if builds {
            budget
                .ask_for_tables(patterns.clone().filter(is_missing).map(|pattern| abstraction.size(pattern)).sum())?;
        }
        let mut tables = Vec::new();
        let mut lease = budget.empty_lease();
        let mut loaded = 0;
        for pattern in patterns {
            let bytes = abstraction.size(pattern) / 4 + 1;
            #[cfg(not(export))]
            let store = store_for(pattern).map(|store| (store, identity(&abstraction, pattern)));
            #[cfg(not(export))]
            let stored = store.as_ref().and_then(|(store, identity)| store.load(&file_of(pattern), identity));
            #[cfg(not(export))]
            if let Some(table) = stored.filter(|table| table.get().len() as u64 == bytes) {
                budget.spend(0)?;
                tables.push(table);
                loaded += 1;
                continue;
            } else if !builds {
                return Ok(None);
            }
            budget.extend(&mut lease, bytes)?;
            let table = build_table(&abstraction, pattern, budget)?;
            #[cfg(not(export))]
            if let Some((store, identity)) = &store {
                store.save(&file_of(pattern), identity, &table);
            }
            tables.push(Bytes::Owned(table));
        }
        #[cfg(not(export))]
        budget.note("pattern tables", || format!("{name}, {loaded} of {} from the cache", tables.len()));
        Ok(Some(PatternDb { abstraction, tables, views, _lease: lease }))
    }

    /// The length of the way downhill from an abstract state.
    fn distance<S: SearchState>(&self, pattern: usize, mut index: u64) -> Option<u8>
    where
        A: Abstraction<S>,
    {
        let table = self.tables[pattern].get();
        for distance in 0..255 {
            // This is the entry of a state that is one move nearer to a goal.
            let lower = (entry(table, index).checked_sub(1)? + 2) % 3 + 1;
            let mut next = None;
            self.abstraction
                .neighbours(pattern, index, |near| next = next.or((entry(table, near) == lower).then_some(near)));
            match next {
                Some(near) => index = near,
                None => return Some(distance),
            }
        }
        None
    }
}

impl<S: SearchState, A: Abstraction<S>, const SLOTS: usize> Heuristic<S> for PatternDb<A, SLOTS> {
    type Memo = Images<A::Key, SLOTS>;

    fn estimate(&self, state: &S, _: &S::Context) -> (u64, Self::Memo) {
        let mut images = Images { keys: [A::Key::default(); SLOTS], distances: [0; SLOTS], sums: [0; 4] };
        for slot in 0..self.views * self.tables.len() {
            let view = slot / self.tables.len();
            let pattern = slot % self.tables.len();
            let key = self.abstraction.key(state, view, pattern);
            let Some(distance) = self.distance(pattern, self.abstraction.index(pattern, key)) else {
                return (u64::MAX, images);
            };
            images.keys[slot] = key;
            images.distances[slot] = distance;
            let sum = &mut images.sums[view];
            *sum = if A::ADDITIVE { *sum + u16::from(distance) } else { u16::from(distance).max(*sum) };
        }
        (images.sums.into_iter().max().unwrap_or(0).into(), images)
    }

    #[inline(always)]
    fn update(&self, images: &mut Self::Memo, _: u64, step: S::Move, child: &S, _: &S::Context) -> u64 {
        let mut best = 0;
        for view in 0..self.views.min(4) {
            let payer = self.abstraction.payer(step, view);
            for pattern in if A::ADDITIVE { payer..payer + 1 } else { 0..self.tables.len() } {
                let slot = view * self.tables.len() + pattern;
                images.keys[slot] = self.abstraction.follow(images.keys[slot], step, child, view, pattern);
                let index = self.abstraction.index(pattern, images.keys[slot]);
                let before = images.distances[slot];
                let after = NEARBY[usize::from(before)][entry(self.tables[pattern].get(), index)];
                images.distances[slot] = after;
                if A::ADDITIVE {
                    images.sums[view] = images.sums[view] + u16::from(after) - u16::from(before);
                }
                best = best.max(if A::ADDITIVE { images.sums[view] } else { after.into() });
            }
        }
        best.into()
    }

    #[cfg(not(export))]
    const IS_BATCHED: bool = A::ADDITIVE;

    #[cfg(not(export))]
    #[inline(always)]
    fn update_batch(&self, batch: &mut ChildBatch<S, Self::Memo>) {
        self.probe(batch);
    }
}
