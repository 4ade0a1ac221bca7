//! Values by rank: the one store behind every table, and the one way to get it from the cache or to build it.

#![cfg_attr(not(feature = "cache"), allow(unused_variables))]

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[cfg(feature = "cache")]
use super::DiskCache;
use crate::base::{Budget, LeasedVec, Stop};

/// A table of fewer ranks is built sooner than it is loaded.
const LEAST_CACHED_RANKS: u64 = 1 << 20;

/// What tells a table from every other.
pub(crate) struct Label<'a> {
    /// A table without a name is never cached.
    pub(crate) name: Option<&'a str>,
    pub(crate) ranks: u64,
    /// What it must have been built for, such as a hash of some of its moves. This is a part of the stored format.
    pub(crate) identity: &'a dyn Fn() -> Result<String, Stop>,
}

/// The bytes of a table. Its owner knows how many bits a rank has.
pub(crate) type RankTable = LeasedVec<u8>;

impl Label<'_> {
    /// The table from the budget's cache; or else what `build` gives, which the cache then keeps.
    pub(crate) fn load_or_build(
        &self,
        build: &mut dyn FnMut() -> Result<RankTable, Stop>,
        budget: &Budget,
    ) -> Result<RankTable, Stop> {
        #[cfg(feature = "cache")]
        if let Some((cache, name)) =
            budget.service::<DiskCache>().zip(self.name).filter(|_| self.ranks >= LEAST_CACHED_RANKS)
        {
            let stamp = budget.rules_stamp().map_or(String::new(), |stamp| format!(", {stamp}"));
            let identity = (self.identity)()? + &stamp;
            if let Some(table) = cache.load(name, &identity, budget)? {
                budget.note("table", || format!("{name}, from the cache"));
                return Ok(table);
            }
            let table = build()?;
            cache.save(name, &identity, &table);
            budget.note("table", || format!("{name}, built"));
            return Ok(table);
        }
        build()
    }
}

/// The name for tables that have none of their own, and how many have taken it.
struct TableName {
    name: String,
    taken: AtomicU64,
}

impl Budget {
    /// Lets the cache keep the [`PatternTable`](crate::search::PatternTable)s that are built with this budget: as
    /// `NAME-1`, `NAME-2` and so on. The name must tell their contexts from all others.
    pub fn with_table_name(self, name: impl Into<String>) -> Self {
        self.with_service(TableName { name: name.into(), taken: AtomicU64::new(0) })
    }

    /// Whether the cache has a file of this name.
    pub(crate) fn has_table(&self, name: &str) -> bool {
        #[cfg(feature = "cache")]
        if let Some(cache) = self.service::<DiskCache>() {
            return cache.has(name);
        }
        false
    }

    /// Whether the user has asked for the tables that take too long to build in passing.
    pub(crate) fn builds_large_tables(&self) -> bool {
        #[cfg(feature = "cache")]
        if let Some(cache) = self.service::<DiskCache>() {
            return cache.builds_large_tables;
        }
        false
    }

    /// Notes that a search goes without its large tables.
    pub(crate) fn miss_large_tables(&self) {
        #[cfg(feature = "cache")]
        if let Some(cache) = self.service::<DiskCache>() {
            (cache.notify)(super::cache::Notice::LargeTablesMissing);
        }
    }

    pub(crate) fn next_table_name(&self) -> Option<String> {
        self.service().map(|TableName { name, taken }| format!("{name}-{}", taken.fetch_add(1, Relaxed) + 1))
    }
}
