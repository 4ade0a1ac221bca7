//! Alpha-beta's memory: bounds on the scores of positions, in tables of a fixed size.

use std::mem::size_of;
use std::sync::Mutex;

use crate::base::{
    Budget, Lease, Reason, Stop, hash_of, hashed_heap_bytes, lock, prefer_large_pages, prefetch, threads,
};
use crate::game::GameState;
use crate::game::model::MOST_SCORE;
use crate::game::verify::Specimens;

const MOST_BYTES_PER_THREAD: u64 = 192 << 20;

/// A table of more entries misses the cache so often that only a search of many times its size repays it.
const CACHED_ENTRIES: usize = 1 << 15;

/// What [`alpha_beta`](crate::game::alpha_beta) has found out, which later searches in the same context may use too.
///
/// Each thread that searches takes a table of its own. That starts small, and grows with the searches up to a fixed size:
/// 192 MiB, or the thread's share of half the budget's memory. An entry holds its whole position, so no answer ever
/// depends on what a table holds.
pub struct Transpositions<G> {
    idle: Mutex<Vec<Table<G>>>,
    bytes_per_table: u64,
    pub(super) specimens: Specimens<G>,
}

impl<G: GameState> Transpositions<G> {
    /// Nothing is known yet.
    pub fn new(budget: &Budget) -> Self {
        let bytes_per_table = (budget.memory_left() / 2 / threads() as u64).min(MOST_BYTES_PER_THREAD);
        Transpositions { idle: Mutex::default(), bytes_per_table, specimens: Specimens::new() }
    }

    pub(crate) fn with_table<T>(
        &self,
        start: &G,
        budget: &Budget,
        search: impl FnOnce(&mut Table<G>) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let idle = || lock(&self.idle);
        let taken = idle().pop();
        let mut table = taken.map_or_else(|| Table::new(start, self.bytes_per_table, budget), Ok)?;
        table.stores = 0;
        let result = search(&mut table);
        // A false declaration has left false bounds in it.
        if !result.as_ref().is_err_and(|stop| matches!(stop.reason(), Reason::Model(_))) {
            idle().push(table);
        }
        result
    }
}

/// A bound that does not fit is the type's own limit, which stands for none.
#[derive(Clone)]
struct Entry<G> {
    position: G,
    lower: i32,
    upper: i32,
}

pub(crate) struct Table<G> {
    entries: Vec<Entry<G>>,
    /// The times that it may still grow fourfold.
    growths: u32,
    /// The number of entries that the present search has stored.
    stores: usize,
    entry_bytes: u64,
    _lease: Lease,
}

impl<G: GameState> Table<G> {
    fn new(filler: &G, most_bytes: u64, budget: &Budget) -> Result<Self, Stop> {
        let entry_bytes = size_of::<Entry<G>>() as u64 + hashed_heap_bytes(filler);
        let most_len = (most_bytes / entry_bytes).max(1) as usize;
        let growths = (most_len / 128).max(1).ilog2() / 2;
        let len = most_len >> (2 * growths);
        let lease = budget.reserve(len as u64 * entry_bytes)?;
        Ok(Table { entries: blank(filler, len), growths, stores: 0, entry_bytes, _lease: lease })
    }

    #[inline(always)]
    fn place(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.entries.len() as u128) >> 64) as usize
    }

    /// The position's hash. Its entry is then on its way to the cache.
    #[inline(always)]
    pub(crate) fn hash_of(&self, position: &G) -> u64 {
        let hash = hash_of(position);
        prefetch(&self.entries, self.place(hash));
        hash
    }

    /// The least and the most that the position is known to be worth.
    #[inline(always)]
    pub(crate) fn bounds(&self, position: &G, hash: u64) -> [i64; 2] {
        let entry = &self.entries[self.place(hash)];
        let is_known = entry.position == *position;
        [
            if is_known && entry.lower > i32::MIN { entry.lower.into() } else { -MOST_SCORE },
            if is_known && entry.upper < i32::MAX { entry.upper.into() } else { MOST_SCORE },
        ]
    }

    #[inline(always)]
    pub(crate) fn store(&mut self, position: G, hash: u64, [lower, upper]: [i64; 2], budget: &Budget) {
        self.stores += 1;
        let len = self.entries.len();
        if self.growths > 0 && self.stores > if len > CACHED_ENTRIES { 8 * len } else { len / 2 } {
            self.grow(budget);
        }
        let place = self.place(hash);
        self.entries[place] = Entry {
            position,
            lower: lower.try_into().unwrap_or(i32::MIN),
            upper: upper.try_into().unwrap_or(i32::MAX),
        };
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) {
        let Ok(lease) = budget.reserve(4 * self.entries.len() as u64 * self.entry_bytes) else {
            self.growths = 0;
            return;
        };
        self.growths -= 1;
        let larger = blank(&self.entries[0].position, 4 * self.entries.len());
        for entry in std::mem::replace(&mut self.entries, larger) {
            if entry.lower > i32::MIN || entry.upper < i32::MAX {
                let place = self.place(hash_of(&entry.position));
                self.entries[place] = entry;
            }
        }
        self._lease = lease;
    }
}

/// Entries that say nothing, and so may be of any position.
fn blank<G: Clone>(filler: &G, len: usize) -> Vec<Entry<G>> {
    let mut entries = Vec::with_capacity(len);
    prefer_large_pages(&entries);
    entries.resize(len, Entry { position: filler.clone(), lower: i32::MIN, upper: i32::MAX });
    entries
}
