//! The limits of a run, and what is wished of it.

mod memory;
mod meter;
mod progress;
mod services;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use memory::Account;
pub use memory::{Lease, MemoryPool};
pub use meter::Meter;
pub(crate) use progress::Pace;
use progress::Progress;
use services::{DEFAULT_SERVICES, Services};

use super::{Reason, Stop};

/// What an engine may spend on one case, and what it has spent. Clones share the counters.
///
/// ```
/// use statewalk::{Budget, Reason};
///
/// let budget = Budget::unlimited().with_memory(1 << 20);
/// let table = budget.reserve(1 << 19)?;
/// assert!(matches!(budget.reserve(1 << 20).unwrap_err().reason(), Reason::Memory { .. }));
/// drop(table);
/// assert_eq!(budget.peak_memory(), 1 << 19);
/// # Ok::<(), statewalk::Stop>(())
/// ```
#[derive(Clone)]
pub struct Budget {
    limits: Limits,
    wishes: Wishes,
    progress: Arc<Progress>,
    account: Arc<Account>,
    services: Option<Arc<Services>>,
}

#[derive(Clone, Copy)]
struct Limits {
    time: Option<Duration>,
    memory: u64,
    states: u64,
    /// The most states of tables that may be built without asking first.
    table_states: u64,
}

const NO_LIMITS: Limits = Limits { time: None, memory: u64::MAX, states: u64::MAX, table_states: u64::MAX };

/// What the caller wants beside the answer.
#[derive(Clone, Copy)]
struct Wishes {
    witness: bool,
    notes: bool,
    /// Whether an answer that is not proven is of use.
    best_so_far: bool,
    /// The distance after which a census ends.
    last_layer: u64,
    /// The cases that share their tables with this one, itself among them.
    cases_in_batch: u64,
}

impl Budget {
    /// A budget without limits, whose clock starts now.
    pub fn unlimited() -> Self {
        Budget::new(NO_LIMITS, DEFAULT_SERVICES.get().cloned())
    }

    fn new(limits: Limits, services: Option<Arc<Services>>) -> Self {
        let progress = Arc::new(Progress::starting_now());
        let account = Account::new(&services, &progress);
        let wishes =
            Wishes { witness: false, notes: false, best_so_far: false, last_layer: u64::MAX, cases_in_batch: 1 };
        Budget { limits, wishes, progress, account, services }
    }

    /// Limits the wall time, counted from the budget's creation.
    pub fn with_time(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// Limits the bytes that engines hold at once.
    pub fn with_memory(mut self, bytes: u64) -> Self {
        self.limits.memory = bytes;
        self
    }

    /// Limits the states visited. Engines count in batches, so they may pass it by a few thousand.
    pub fn with_states(mut self, states: u64) -> Self {
        self.limits.states = states;
        self
    }

    /// Asks for the moves or the arrangement behind an answer, which cost memory and time.
    pub fn with_witness(mut self) -> Self {
        self.wishes.witness = true;
        self
    }

    /// Ends a census after this distance. That is no [`Stop`]: it gives the layers that it has.
    pub fn with_census_depth(mut self, distance: u64) -> Self {
        self.wishes.last_layer = distance;
        self
    }

    /// Whether someone asked for the moves or the arrangement behind the answer.
    #[inline]
    pub fn wants_witness(&self) -> bool {
        self.wishes.witness
    }

    /// Counts `states` as visited, and checks every limit. It reads the clock, so inner loops use [`Budget::meter`].
    pub fn spend(&self, states: u64) -> Result<(), Stop> {
        let total = self.progress.states.fetch_add(states, Relaxed).saturating_add(states);
        if self.is_cancelled() {
            Err(self.stop(Reason::Interrupted))
        } else if total > self.limits.states {
            Err(self.stop(Reason::States { limit: self.limits.states }))
        } else {
            self.check_time()
        }
    }

    /// A counter for one thread's inner loop, which checks the limits about every millisecond or 4096 states.
    #[inline]
    pub fn meter(&self) -> Meter<'_> {
        Meter::new(self)
    }

    /// Fails if the time is over: for work that is done, and may never have looked at the clock.
    pub(crate) fn check_time(&self) -> Result<(), Stop> {
        match self.limits.time {
            Some(limit) if self.elapsed() > limit => Err(self.stop(Reason::Time { limit })),
            _ => Ok(()),
        }
    }

    /// Fails if tables of this many states are more than the budget may build without asking.
    pub(crate) fn ask_for_tables(&self, states: u64) -> Result<(), Stop> {
        if states > self.limits.table_states { Err(Stop::quoting(states)) } else { Ok(()) }
    }

    pub(crate) fn last_layer(&self) -> u64 {
        self.wishes.last_layer
    }

    pub(crate) fn cases_in_batch(&self) -> u64 {
        self.wishes.cases_in_batch
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.limits.memory
    }

    pub(crate) fn states_left(&self) -> u64 {
        self.limits.states.saturating_sub(self.states())
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.limits.time.map(|limit| limit.saturating_sub(self.elapsed()))
    }
}

/// The budgets for parts of a run.
impl Budget {
    pub(crate) fn with_notes(mut self) -> Self {
        self.wishes.notes = true;
        self
    }

    pub(crate) fn with_best_so_far(mut self) -> Self {
        self.wishes.best_so_far = true;
        self
    }

    pub(crate) fn wants_best_so_far(&self) -> bool {
        self.wishes.best_so_far
    }

    pub(crate) fn in_batch_of(mut self, cases: usize) -> Self {
        self.wishes.cases_in_batch = cases.max(1) as u64;
        self
    }

    fn with_new_account(self) -> Self {
        Budget { account: Account::new(&self.services, &self.progress), ..self }
    }

    /// A fresh budget for the time that is left, with the same memory: for work that only serves a statistic or a replay.
    pub(crate) fn off_the_record(&self) -> Self {
        Budget::new(Limits { time: self.time_left(), memory: self.limits.memory, ..NO_LIMITS }, self.services.clone())
    }

    /// The same clock and limits, with memory counted apart: for tables that outlive the case.
    pub(crate) fn for_tables(&self) -> Self {
        Budget { wishes: Wishes { witness: false, cases_in_batch: 1, ..self.wishes }, ..self.clone() }
            .with_new_account()
    }

    /// The same counters without any limit, and with memory counted apart: for tables that no case is charged for.
    pub(crate) fn for_free_tables(&self) -> Self {
        Budget { limits: NO_LIMITS, ..self.for_tables() }
    }

    /// The same budget, but tables of more states than this are refused before they are begun, with their size.
    pub(crate) fn allowing_tables(mut self, states: u64) -> Self {
        self.limits.table_states = states;
        self
    }

    /// The same budget, but it runs out after `states` more.
    pub(crate) fn allowing(&self, states: u64) -> Self {
        self.clone().with_states(self.limits.states.min(self.states().saturating_add(states)))
    }
}
