//! The tables that the cases of one run share.

use std::any::Any;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::solver::{Call, Halt, TableCharge};
use crate::{Budget, Reason, Stop};

pub(crate) struct CachedTable<K, T> {
    key: K,
    /// A failure is kept too, or every case would run into it again.
    pub(crate) table: Result<T, Stop>,
    /// What it counts against the limit of each case that uses it.
    pub(crate) bytes: u64,
}

/// What building a run's tables has cost.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TableCost {
    pub(crate) time: Duration,
    pub(crate) peak_memory: u64,
}

#[derive(Default)]
pub(crate) struct TableCache {
    tables: RwLock<Vec<(&'static str, Arc<dyn Any + Send + Sync>)>>,
    cost: RwLock<TableCost>,
}

impl TableCache {
    /// The engine's table for a key. A missing one is built only when no other case is running.
    ///
    /// A lock around a parallel build would not do: a thread that waits for its helpers may steal another case,
    /// which then waits for the lock that this thread holds.
    pub(crate) fn get<K: PartialEq + Send + Sync + 'static, T: Send + Sync + 'static>(
        &self,
        engine: &'static str,
        key: K,
        prepare: &dyn Fn(&K, &Budget) -> Result<T, Stop>,
        call: &Call,
        budget: &Budget,
    ) -> Result<Arc<CachedTable<K, T>>, Halt> {
        let tables = self.tables.read().unwrap_or_else(PoisonError::into_inner);
        let found = tables.iter().find(|(owner, cached)| {
            *owner == engine && cached.downcast_ref::<CachedTable<K, T>>().is_some_and(|cached| cached.key == key)
        });
        if let Some(cached) = found.and_then(|entry| entry.1.clone().downcast().ok()) {
            return Ok(cached);
        }
        drop(tables);
        if !call.alone {
            return Err(Halt::RunAlone);
        }

        let charge = call.solver.table_charge;
        let own = if charge == TableCharge::Free { budget.for_free_tables() } else { budget.for_tables() };
        let started = Instant::now();
        let states = budget.states();
        let mut table = prepare(&key, &own);
        if table.as_ref().is_err_and(|stop| matches!(stop.reason(), Reason::MachineMemory { .. })) && self.clear() {
            table = prepare(&key, &own);
        }
        let mut cost = self.cost.write().unwrap_or_else(PoisonError::into_inner);
        cost.time += started.elapsed();
        cost.peak_memory = cost.peak_memory.max(own.peak_memory());
        budget.excuse(
            if charge == TableCharge::Full { Duration::ZERO } else { started.elapsed() },
            budget.states() - states,
        );
        let table = table.map_err(|stop| stop.advising(format!("that was while building the table of `{engine}`")));
        let bytes = if charge == TableCharge::Free { 0 } else { own.memory_in_use() };
        let cached = Arc::new(CachedTable { key, table, bytes });
        self.tables.write().unwrap_or_else(PoisonError::into_inner).push((engine, cached.clone()));
        Ok(cached)
    }

    /// Drops every table, and tells whether there was one.
    pub(crate) fn clear(&self) -> bool {
        self.tables.write().unwrap_or_else(PoisonError::into_inner).drain(..).count() > 0
    }

    pub(crate) fn cost(&self) -> TableCost {
        *self.cost.read().unwrap_or_else(PoisonError::into_inner)
    }
}
