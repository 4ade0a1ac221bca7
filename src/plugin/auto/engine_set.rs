//! A case before its problem's engines. The choice sees only this, and so is compiled once for all problems.

use std::any::Any;
use std::cell::Cell;
use std::sync::Arc;

use crate::base::{Budget, ShortVec, Stop};
use crate::plugin::engine::{EngineInfo, Estimate};
use crate::plugin::table_cache::{AnyTable, Slot, TableCache};
use crate::plugin::{Engine, Problem};

/// Engines are named by their places in the list.
pub(crate) trait EngineSet {
    fn len(&self) -> usize;
    fn info(&self, engine: usize) -> &EngineInfo;
    fn holds(&self, engine: usize) -> bool;
    fn suits(&self, engine: usize, cases: usize) -> bool;
    fn needs(&self, engine: usize) -> Option<f64>;
    /// `None` unless the engines come from a plan. Those that were added to it lie past the end.
    fn estimates(&self) -> Option<ShortVec<Option<Estimate>, 8>>;
    /// The place of the engine's table, if it has one.
    fn slot(&self, engine: usize, tables: &TableCache) -> Option<Arc<Slot>>;
    fn build(&self, engine: usize, budget: &Budget) -> Result<AnyTable, Stop>;
    /// Keeps the answer if the engine has one without a search, and tells whether it has.
    fn settle(&self, engine: usize) -> bool;
    /// Keeps the answer, if there is one.
    fn solve(&self, engine: usize, table: &dyn Any, budget: &Budget) -> Result<(), Stop>;
}

pub(crate) struct EnginesOnCase<'a, P: Problem> {
    engines: &'a [Engine<P>],
    case: &'a P::Case,
    pub(super) answer: Cell<Option<P::Answer>>,
}

impl<'a, P: Problem> EnginesOnCase<'a, P> {
    pub(crate) fn new(engines: &'a [Engine<P>], case: &'a P::Case) -> Self {
        EnginesOnCase { engines, case, answer: Cell::new(None) }
    }
}

impl<P: Problem> EngineSet for EnginesOnCase<'_, P> {
    fn len(&self) -> usize {
        self.engines.len()
    }

    fn info(&self, engine: usize) -> &EngineInfo {
        &self.engines[engine].info
    }

    fn holds(&self, engine: usize) -> bool {
        (self.engines[engine].holds)(self.case)
    }

    fn suits(&self, engine: usize, cases: usize) -> bool {
        (self.engines[engine].suits)(self.case, cases)
    }

    fn needs(&self, engine: usize) -> Option<f64> {
        self.engines[engine].needs.map(|bytes| bytes(self.case))
    }

    fn estimates(&self) -> Option<ShortVec<Option<Estimate>, 8>> {
        self.engines.first()?.estimator.as_ref().map(|estimator| estimator(self.case))
    }

    fn slot(&self, engine: usize, tables: &TableCache) -> Option<Arc<Slot>> {
        self.engines[engine].table.as_ref().map(|table| (table.locate)(self.case, tables))
    }

    fn build(&self, engine: usize, budget: &Budget) -> Result<AnyTable, Stop> {
        self.engines[engine].table.as_ref().map_or(Ok(Box::new(())), |table| (table.build)(self.case, budget))
    }

    fn settle(&self, engine: usize) -> bool {
        let answer = self.engines[engine].settle.as_ref().and_then(|settle| settle(self.case));
        let is_settled = answer.is_some();
        if is_settled {
            self.answer.set(answer);
        }
        is_settled
    }

    fn solve(&self, engine: usize, table: &dyn Any, budget: &Budget) -> Result<(), Stop> {
        (self.engines[engine].solve)(table, self.case, budget).map(|answer| self.answer.set(Some(answer)))
    }
}
