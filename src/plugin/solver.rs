//! The settings of a run, and the cases of one file in parallel.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::fan_out::{Flow, fan_out};
use super::halt::Halt;
use super::table_cache::TableCache;
use crate::base::{Budget, lock, on_idle_threads, threads};

/// Which engine a run uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selection {
    Auto,
    /// By its place in the plugin's list.
    Engine(usize),
}

/// The settings and the shared tables of one run over one plugin.
pub(crate) struct Solver {
    pub(crate) selection: Selection,
    /// How many inputs the run has, which tells `auto` whether a shared table will pay.
    pub(crate) inputs: usize,
    pub(super) table_charge: TableCharge,
    pub(super) tables: TableCache,
    table_cost: Mutex<TableCost>,
}

/// What building a run's tables has cost.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TableCost {
    pub(crate) time: Duration,
    pub(crate) peak_memory: u64,
}

/// What a shared table costs the case that happens to need it first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableCharge {
    /// Its time, and it must be built within the case's limits.
    Full,
    /// It must be built within the case's limits, but its time is then taken off the record.
    LimitsOnly,
    /// Nothing: its only limit is the machine's memory.
    Free,
}

impl Solver {
    /// For one input.
    pub(crate) fn single(selection: Selection) -> Self {
        let tables = TableCache::default();
        Solver { selection, inputs: 1, table_charge: TableCharge::Full, tables, table_cost: Mutex::default() }
    }

    /// For inputs that are tried one after another, each as if it were the only one.
    pub(crate) fn for_trials(selection: Selection) -> Self {
        Solver { table_charge: TableCharge::LimitsOnly, ..Solver::single(selection) }
    }

    pub(crate) fn for_batch(selection: Selection, inputs: usize) -> Self {
        Solver { inputs, table_charge: TableCharge::Free, ..Solver::single(selection) }
    }

    /// The same, but each table must be built within one case's limits.
    pub(crate) fn limiting_tables(self) -> Self {
        Solver { table_charge: TableCharge::LimitsOnly, ..self }
    }

    /// A call for when nothing else is running.
    pub(crate) fn alone(&self) -> Call<'_> {
        self.call(true)
    }

    pub(crate) fn call(&self, alone: bool) -> Call<'_> {
        let remembers = self.table_charge != TableCharge::LimitsOnly || self.inputs > 1;
        Call { solver: self, inputs: self.inputs, remembers, alone, shares_budget: false, is_swayed: None }
    }

    pub(crate) fn table_cost(&self) -> TableCost {
        *lock(&self.table_cost)
    }

    pub(super) fn record_table(&self, time: Duration, peak_memory: u64) {
        let mut cost = lock(&self.table_cost);
        cost.time += time;
        cost.peak_memory = cost.peak_memory.max(peak_memory);
    }
}

/// The circumstances of one attempt.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(super) solver: &'a Solver,
    /// The number of inputs that `auto` reckons with.
    pub(super) inputs: usize,
    /// Whether `auto` goes by the tables and the work of earlier cases.
    pub(super) remembers: bool,
    /// Whether no other case of the run is being solved.
    pub(super) alone: bool,
    /// Whether other cases of the same file are drawing on the same budget.
    pub(super) shares_budget: bool,
    is_swayed: Option<&'a AtomicBool>,
}

impl<'a> Call<'a> {
    /// The same call, which sets the flag if `auto` may have chosen otherwise for this input alone.
    pub(crate) fn reporting_sway(self, flag: &'a AtomicBool) -> Self {
        Call { is_swayed: Some(flag), ..self }
    }

    /// The same call, with `auto` choosing as if this input were the only one.
    pub(crate) fn without_batch(self) -> Self {
        Call { inputs: 1, remembers: false, ..self }
    }

    pub(super) fn note_swayed(&self) {
        if let Some(flag) = self.is_swayed.filter(|_| self.inputs > 1) {
            flag.store(true, Relaxed);
        }
    }
}

/// Joins the `answer` of every case of a file, in order.
pub(crate) fn solve_all(
    cases: usize,
    answer: &(dyn Fn(usize, &Call) -> Result<String, Halt> + Sync),
    call: &Call,
    budget: &Budget,
) -> Result<String, Halt> {
    if cases == 1 {
        return answer(0, call);
    }

    /// The answers of consecutive cases, as far as they got.
    #[derive(Default)]
    struct Share {
        done: usize,
        text: String,
        halt: Option<Halt>,
    }
    let size = (cases / (8 * threads())).clamp(1, 256);
    let shares: Vec<Mutex<Share>> = (0..cases).step_by(size).map(|_| Mutex::default()).collect();
    fan_out(shares.len(), on_idle_threads, &|number, alone| {
        let call = Call { alone: alone && call.alone, shares_budget: !alone, ..*call };
        let mut share = lock(&shares[number]);
        for index in number * size + share.done..cases.min((number + 1) * size) {
            // Small cases never reach an engine's own look at the clock.
            let in_time = if index % 16 == 0 { budget.spend(0) } else { Ok(()) };
            match in_time.map_err(Halt::from).and_then(|()| answer(index, &call)) {
                Ok(text) => share.text += &text,
                Err(Halt::RunAlone) if !alone => return Flow::RunAlone,
                Err(halt) => {
                    share.halt = Some(halt);
                    return Flow::Abort;
                }
            }
            share.done += 1;
        }
        Flow::Done
    });
    let shares = shares.into_iter().map(|share| share.into_inner().unwrap_or_else(PoisonError::into_inner));
    shares.map(|share| share.halt.map_or(Ok(share.text), Err)).collect()
}
