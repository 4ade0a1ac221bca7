//! Limits on time, memory and states, and the counters that every engine keeps against them.

mod census;
mod memory;
mod meter;
mod resources;
mod stop;
mod table_store;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use memory::Account;
pub use memory::{Lease, MemoryPool};
pub use meter::Meter;
pub(crate) use resources::{DEFAULT_RESOURCES, Resources};

pub use stop::{Reason, Stop};
pub(crate) use table_store::TableStore;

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
    time: Option<Duration>,
    memory: u64,
    states: u64,
    witness: bool,
    keeps_notes: bool,
    /// The most states of tables that may be built without asking first.
    table_allowance: u64,
    progress: Arc<Progress>,
    account: Arc<Account>,
}

struct Progress {
    started: Instant,
    /// Nanoseconds that do not count, because they went into tables that other cases share.
    excused: AtomicU64,
    states: AtomicU64,
    /// One more than the depth or bound reached; 0 for an engine that has none.
    depth: AtomicU64,
    /// The counts of states at which a table was begun and will be complete.
    table_begins_at: AtomicU64,
    table_ends_at: AtomicU64,
    notes: Mutex<Vec<(&'static str, String)>>,
}

impl Budget {
    /// A budget without limits, whose clock starts now.
    pub fn unlimited() -> Self {
        let progress = Progress {
            started: Instant::now(),
            excused: AtomicU64::new(0),
            states: AtomicU64::new(0),
            depth: AtomicU64::new(0),
            table_begins_at: AtomicU64::new(0),
            table_ends_at: AtomicU64::new(0),
            notes: Mutex::default(),
        };
        Budget {
            time: None,
            memory: u64::MAX,
            states: u64::MAX,
            witness: false,
            keeps_notes: false,
            progress: Arc::new(progress),
            table_allowance: u64::MAX,
            account: Account::drawing_on(DEFAULT_RESOURCES.get().cloned()),
        }
    }

    /// Limits the wall time, counted from the budget's creation.
    pub fn with_time(self, time: Duration) -> Self {
        Budget { time: Some(time), ..self }
    }

    /// Limits the bytes that engines hold at once.
    pub fn with_memory(self, bytes: u64) -> Self {
        Budget { memory: bytes, ..self }
    }

    /// Limits the states visited. Engines count in batches, so they may pass it by a few thousand.
    pub fn with_states(self, states: u64) -> Self {
        Budget { states, ..self }
    }

    /// Asks for the moves or the arrangement behind an answer, which cost memory and time.
    pub fn with_witness(self) -> Self {
        Budget { witness: true, ..self }
    }

    /// Whether someone asked for the moves or the arrangement behind the answer.
    pub fn wants_witness(&self) -> bool {
        self.witness
    }

    /// The states visited so far.
    pub fn states(&self) -> u64 {
        self.progress.states.load(Relaxed)
    }

    /// Counts `states` as visited, and checks every limit. It reads the clock, so inner loops use [`Budget::meter`].
    pub fn spend(&self, states: u64) -> Result<(), Stop> {
        let total = self.progress.states.fetch_add(states, Relaxed).saturating_add(states);
        if self.is_cancelled() {
            Err(self.stop(Reason::Interrupted))
        } else if total > self.states {
            Err(self.stop(Reason::States { limit: self.states }))
        } else {
            self.check_time()
        }
    }

    /// A counter for one thread's inner loop, which checks the limits about every millisecond or 4096 states.
    #[inline]
    pub fn meter(&self) -> Meter<'_> {
        Meter::new(self)
    }

    /// Records a fact for `--stats`. The value is only computed when someone will read it.
    pub fn note(&self, name: &'static str, value: impl FnOnce() -> String) {
        if self.keeps_notes {
            let value = value();
            let mut notes = self.progress.notes.lock().unwrap_or_else(PoisonError::into_inner);
            if notes.len() < 32 && !notes.iter().any(|note| note.0 == name && note.1 == value) {
                notes.push((name, value));
            }
        }
    }

    /// Counts states with no look at the limits: for work that is already done.
    #[inline]
    pub(crate) fn count(&self, states: u64) {
        self.progress.states.fetch_add(states, Relaxed);
    }

    /// A fresh budget for the time that is left, with the same memory: for work that only serves a statistic or a replay.
    pub(crate) fn off_the_record(&self) -> Self {
        let time = self.time.map(|limit| limit.saturating_sub(self.elapsed()));
        Budget { time, memory: self.memory, account: self.new_account(), ..Budget::unlimited() }
    }

    fn new_account(&self) -> Arc<Account> {
        Account::drawing_on(self.account.resources.clone())
    }

    /// Fails if tables of this many states are more than the budget may build without asking.
    pub(crate) fn ask_for_tables(&self, states: u64) -> Result<(), Stop> {
        if states > self.table_allowance { Err(Stop::quoting(states)) } else { Ok(()) }
    }

    /// Fails if the time is over: for work that is done, and may never have looked at the clock.
    pub(crate) fn check_time(&self) -> Result<(), Stop> {
        match self.time {
            Some(limit) if self.elapsed() > limit => Err(self.stop(Reason::Time { limit })),
            _ => Ok(()),
        }
    }

    /// The time that counts against the limit.
    pub(crate) fn elapsed(&self) -> Duration {
        self.progress.started.elapsed().saturating_sub(Duration::from_nanos(self.progress.excused.load(Relaxed)))
    }

    /// Records the depth, bound or step that the engine has reached.
    #[inline]
    pub(crate) fn reach(&self, depth: u64) {
        self.progress.depth.store(depth.saturating_add(1), Relaxed);
    }

    /// Announces a table of so many states, for a progress bar.
    pub(crate) fn expect(&self, states: u64) {
        self.progress.table_begins_at.store(self.states(), Relaxed);
        self.progress.table_ends_at.store(self.states().saturating_add(states), Relaxed);
    }

    pub(crate) fn fraction_done(&self) -> Option<f64> {
        let first = self.progress.table_begins_at.load(Relaxed);
        let last = self.progress.table_ends_at.load(Relaxed);
        (first..last)
            .contains(&self.states())
            .then(|| self.states().saturating_sub(first) as f64 / (last - first) as f64)
    }

    pub(crate) fn depth(&self) -> Option<u64> {
        self.progress.depth.load(Relaxed).checked_sub(1)
    }

    #[cold]
    pub(crate) fn stop(&self, reason: Reason) -> Stop {
        Stop::new(reason).after(self.states(), self.depth())
    }
}

/// What the commands do with a budget.
impl Budget {
    pub(crate) fn with_notes(self) -> Self {
        Budget { keeps_notes: true, ..self }
    }

    pub(crate) fn notes(&self) -> Vec<(&'static str, String)> {
        self.progress.notes.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.memory
    }

    /// The same counters without any limit, and with memory counted apart: for tables that no case is charged for.
    pub(crate) fn for_free_tables(&self) -> Self {
        Budget { time: None, memory: u64::MAX, states: u64::MAX, ..self.for_tables() }
    }

    /// The same clock and limits, with memory counted apart: for tables that outlive the case.
    pub(crate) fn for_tables(&self) -> Self {
        Budget { account: self.new_account(), witness: false, ..self.clone() }
    }

    /// The same budget, but tables of more states than this are refused before they are begun, with their size.
    pub(crate) fn allowing_tables(self, states: u64) -> Self {
        Budget { table_allowance: states, ..self }
    }

    /// The states and the time that are left.
    pub(crate) fn left(&self) -> (u64, Option<Duration>) {
        (self.states.saturating_sub(self.states()), self.time.map(|limit| limit.saturating_sub(self.elapsed())))
    }

    /// The same budget, but it runs out after `states` more.
    pub(crate) fn allowing(&self, states: u64) -> Self {
        Budget { states: self.states.min(self.states().saturating_add(states)), ..self.clone() }
    }

    /// Takes time and states off the record.
    pub(crate) fn excuse(&self, time: Duration, states: u64) {
        self.progress.excused.fetch_add(time.as_nanos() as u64, Relaxed);
        let _ = self.progress.states.fetch_update(Relaxed, Relaxed, |total| Some(total.saturating_sub(states)));
        self.expect(0);
    }
}
