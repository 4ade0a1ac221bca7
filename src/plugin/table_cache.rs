//! The tables that the cases of one run share, in memory.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use crate::base::{Budget, Stop};

pub(crate) type AnyTable = Box<dyn Any + Send + Sync>;

pub(crate) struct Built {
    /// A failure is kept too, or every case would run into it again.
    pub(crate) table: Result<AnyTable, Stop>,
    /// What it counts against the limit of each case that uses it.
    pub(crate) bytes: u64,
}

/// The work that cases have done without a table.
#[derive(Default)]
pub(crate) struct Ledger {
    pub(crate) cases: usize,
    pub(crate) nanos: f64,
    /// The table's size, once an attempt to build it has told that.
    pub(crate) quoted_states: Option<u64>,
}

/// The place of one table, built or not.
#[derive(Default)]
pub(crate) struct Slot {
    built: RwLock<Option<Arc<Built>>>,
    #[cfg(not(export))]
    ledger: Mutex<Ledger>,
}

impl Slot {
    pub(crate) fn built(&self) -> Option<Arc<Built>> {
        self.built.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn keep(&self, built: Built) -> Arc<Built> {
        self.built.write().unwrap_or_else(PoisonError::into_inner).insert(Arc::new(built)).clone()
    }

    #[cfg(not(export))]
    pub(crate) fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Entry {
    name: &'static str,
    key: Box<dyn Any + Send + Sync>,
    slot: Arc<Slot>,
}

#[derive(Default)]
pub(crate) struct TableCache {
    entries: RwLock<Vec<Entry>>,
}

impl TableCache {
    fn slot<K: PartialEq + Send + Sync + 'static>(&self, name: &'static str, key: K) -> Arc<Slot> {
        let find = |entries: &[Entry]| {
            let found = entries.iter().find(|entry| entry.name == name && entry.key.downcast_ref() == Some(&key));
            found.map(|entry| entry.slot.clone())
        };
        if let Some(slot) = find(&self.entries.read().unwrap_or_else(PoisonError::into_inner)) {
            return slot;
        }
        let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(slot) = find(&entries) {
            return slot;
        }
        let slot = Arc::<Slot>::default();
        entries.push(Entry { name, key: Box::new(key), slot: slot.clone() });
        slot
    }

    /// Drops every table, and tells whether there was one.
    #[cfg(not(export))]
    pub(crate) fn clear(&self) -> bool {
        let entries = std::mem::take(&mut *self.entries.write().unwrap_or_else(PoisonError::into_inner));
        entries.iter().any(|entry| entry.slot.built().is_some())
    }
}

type Locate<C> = dyn Fn(&C, &TableCache) -> Arc<Slot> + Send + Sync;
type Build<C> = dyn Fn(&C, &Budget) -> Result<AnyTable, Stop> + Send + Sync;

/// A kind of table: which cases share one, and how it is built from any of them.
pub(crate) struct SharedTable<C> {
    pub(crate) locate: Box<Locate<C>>,
    pub(crate) build: Box<Build<C>>,
}

impl<C> SharedTable<C> {
    pub(crate) fn new<K: PartialEq + Send + Sync + 'static, T: Send + Sync + 'static>(
        name: &'static str,
        key: impl Fn(&C) -> K + Send + Sync + 'static,
        build: impl Fn(&C, &Budget) -> Result<T, Stop> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(SharedTable {
            locate: Box::new(move |case, cache| cache.slot(name, key(case))),
            build: Box::new(move |case, budget| Ok(Box::new(build(case, budget)?))),
        })
    }
}
