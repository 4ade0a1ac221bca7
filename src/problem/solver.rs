//! The settings of a run, and the cases of one file in parallel.

use std::sync::{Mutex, PoisonError};

use super::fan_out::{Flow, fan_out};
use super::table_cache::TableCache;
use crate::platform::{on_idle_threads, threads};
use crate::{Budget, Stop};

/// The settings and the shared tables of one run over one plugin.
pub(crate) struct Solver {
    /// The engine's place in the plugin's list; `None` for `auto`.
    pub(crate) engine: Option<usize>,
    /// How many inputs the run has, which tells `auto` whether a shared table will pay.
    pub(crate) inputs: usize,
    pub(crate) table_charge: TableCharge,
    pub(crate) tables: TableCache,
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
    pub(crate) fn single(engine: Option<usize>) -> Self {
        Solver { engine, inputs: 1, table_charge: TableCharge::Full, tables: TableCache::default() }
    }

    /// For inputs that are tried one after another, each as if it were the only one.
    pub(crate) fn for_trials(engine: Option<usize>) -> Self {
        Solver { table_charge: TableCharge::LimitsOnly, ..Solver::single(engine) }
    }

    pub(crate) fn for_batch(engine: Option<usize>, inputs: usize) -> Self {
        Solver { inputs, table_charge: TableCharge::Free, ..Solver::single(engine) }
    }

    /// A call for when nothing else is running.
    pub(crate) fn alone(&self) -> Call<'_> {
        self.call(true)
    }

    pub(crate) fn call(&self, alone: bool) -> Call<'_> {
        Call { solver: self, inputs: self.inputs, alone, shares_budget: false }
    }
}

/// The circumstances of one attempt.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) solver: &'a Solver,
    /// The number of inputs that `auto` reckons with.
    pub(super) inputs: usize,
    /// Whether no other case of the run is being solved.
    pub(crate) alone: bool,
    /// Whether other cases of the same file are drawing on the same budget.
    pub(super) shares_budget: bool,
}

impl Call<'_> {
    /// The same call, with `auto` choosing as if this input were the only one.
    pub(crate) fn without_batch(self) -> Self {
        Call { inputs: 1, ..self }
    }
}

/// Why an attempt gave no answer.
#[derive(Clone, Debug)]
pub(crate) enum Halt {
    Stopped(Stop),
    Panicked(String),
    /// It must be repeated alone. So a verdict never depends on what else was running.
    RunAlone,
}

impl Halt {
    pub(crate) fn stop(&self) -> Option<&Stop> {
        if let Halt::Stopped(stop) = self { Some(stop) } else { None }
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Halt::Stopped(stop)
    }
}

impl std::fmt::Display for Halt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Halt::Stopped(stop) => stop.fmt(f),
            Halt::Panicked(message) => write!(f, "the plugin panicked: {message}"),
            Halt::RunAlone => f.write_str("the case must be run alone"),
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
    fan_out(shares.len(), |work| on_idle_threads(work), &|number, alone| {
        let call = Call { alone: alone && call.alone, shares_budget: !alone, ..*call };
        let mut share = shares[number].lock().unwrap_or_else(PoisonError::into_inner);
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
