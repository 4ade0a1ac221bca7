//! The tables that the cases of one run share, in memory.

use std::any::Any;
use std::fmt::Debug;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use super::erased::{AnyCase, typed};
use crate::base::{Budget, Stop, hash_of, lock};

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
    ledger: Mutex<Ledger>,
}

impl Slot {
    pub(crate) fn built(&self) -> Option<Arc<Built>> {
        self.built.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn keep(&self, built: Built) -> Arc<Built> {
        self.built.write().unwrap_or_else(PoisonError::into_inner).insert(Arc::new(built)).clone()
    }

    pub(crate) fn ledger(&self) -> MutexGuard<'_, Ledger> {
        lock(&self.ledger)
    }
}

struct Entry {
    table: Arc<SharedTable>,
    key: AnyKey,
    slot: Arc<Slot>,
}

#[derive(Default)]
pub(crate) struct TableCache {
    entries: RwLock<Vec<Entry>>,
}

impl TableCache {
    /// The place of a case's table.
    pub(crate) fn slot(&self, table: &Arc<SharedTable>, case: &AnyCase) -> Arc<Slot> {
        let key = (table.key)(case);
        let find = |entries: &[Entry]| {
            let found =
                entries.iter().find(|entry| Arc::ptr_eq(&entry.table, table) && (table.are_equal)(&*entry.key, &*key));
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
        entries.push(Entry { table: table.clone(), key, slot: slot.clone() });
        slot
    }

    /// What all tables count against a limit.
    pub(crate) fn bytes(&self) -> u64 {
        let entries = self.entries.read().unwrap_or_else(PoisonError::into_inner);
        entries.iter().filter_map(|entry| entry.slot.built()).map(|built| built.bytes).sum()
    }

    /// Drops every table, and tells whether there was one.
    pub(crate) fn clear(&self) -> bool {
        let entries = std::mem::take(&mut *self.entries.write().unwrap_or_else(PoisonError::into_inner));
        entries.iter().any(|entry| entry.slot.built().is_some())
    }
}

type AnyKey = Box<dyn Any + Send + Sync>;
type Build = dyn Fn(&dyn Any, &AnyCase, &Budget) -> Result<AnyTable, Stop> + Send + Sync;

/// A kind of table: which cases share one, and how it is built from any of them.
pub(crate) struct SharedTable {
    key: Box<dyn Fn(&AnyCase) -> AnyKey + Send + Sync>,
    are_equal: fn(&dyn Any, &dyn Any) -> bool,
    build: Box<Build>,
}

impl SharedTable {
    pub(crate) fn new<C: 'static, K: PartialEq + Send + Sync + 'static, T: Send + Sync + 'static>(
        key: impl Fn(&C) -> K + Send + Sync + 'static,
        build: impl Fn(&K, &C, &Budget) -> Result<T, Stop> + Send + Sync + 'static,
    ) -> Arc<Self> {
        Arc::new(SharedTable {
            key: Box::new(move |case| Box::new(key(typed(case)))),
            are_equal: |one, other| typed::<K>(one) == typed::<K>(other),
            build: Box::new(move |key, case, budget| Ok(Box::new(build(typed(key), typed(case), budget)?))),
        })
    }

    pub(crate) fn build(&self, case: &AnyCase, budget: &Budget) -> Result<AnyTable, Stop> {
        (self.build)(&*(self.key)(case), case, budget)
    }
}

/// The budget for a table that follows from its key alone. A key need only be comparable, so that only one of a plain type
/// can be told again in a later run, and have the table kept on disk.
pub(crate) fn named_after(problem: &str, table: &str, key: &dyn Any, budget: &Budget) -> Budget {
    fn spelled<T: Debug + 'static>(key: &dyn Any) -> Option<String> {
        key.downcast_ref::<T>().map(|key| format!("{key:?}"))
    }
    let spellings = [
        spelled::<()>,
        spelled::<u8>,
        spelled::<u16>,
        spelled::<u32>,
        spelled::<u64>,
        spelled::<usize>,
        spelled::<i32>,
        spelled::<i64>,
        spelled::<String>,
        spelled::<&str>,
        spelled::<(usize, usize)>,
    ];
    match spellings.iter().find_map(|spelled| spelled(key)) {
        // A file's name loses the marks in a key, so it has the key's hash.
        Some(key) => {
            budget.clone().with_table_name(format!("{problem}-{table}-{:016x}", hash_of(&(problem, table, key))))
        }
        None => budget.clone(),
    }
}
