//! How far a run has come. Its budgets write this, and its limits and its progress bar read it.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Budget, Reason, Stop};
use crate::base::{SoFar, lock};

pub(super) struct Progress {
    started: Instant,
    /// Nanoseconds that do not count, because they went into tables that other cases share.
    excused: AtomicU64,
    pub(super) states: AtomicU64,
    /// One more than the depth or bound reached; 0 for an engine that has none.
    depth: AtomicU64,
    /// The counts of states at which a table was begun and will be complete.
    table_begins_at: AtomicU64,
    table_ends_at: AtomicU64,
    notes: Mutex<Vec<(&'static str, String)>>,
    headway: Mutex<Headway>,
    pace: Mutex<Option<Pace>>,
}

/// How far a census on disk is with its next layer.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub(crate) distance: usize,
    pub(crate) started: Instant,
    /// Of the layer's time.
    pub(crate) share_done: f64,
}

/// What an anytime search has found, for a progress line and a chart. No engine reads it.
#[derive(Clone, Default)]
pub(crate) struct Headway {
    pub(crate) so_far: SoFar,
    /// Each better answer, after the time at which it was found.
    pub(crate) history: Vec<(Duration, i128)>,
}

impl Progress {
    pub(super) fn starting_now() -> Self {
        Progress {
            started: Instant::now(),
            excused: AtomicU64::new(0),
            states: AtomicU64::new(0),
            depth: AtomicU64::new(0),
            table_begins_at: AtomicU64::new(0),
            table_ends_at: AtomicU64::new(0),
            notes: Mutex::default(),
            headway: Mutex::default(),
            pace: Mutex::default(),
        }
    }

    fn depth(&self) -> Option<u64> {
        self.depth.load(Relaxed).checked_sub(1)
    }

    #[cold]
    pub(super) fn stop(&self, reason: Reason) -> Stop {
        Stop::new(reason).after(self.states.load(Relaxed), self.depth())
    }
}

impl Budget {
    /// The states visited so far.
    pub fn states(&self) -> u64 {
        self.progress.states.load(Relaxed)
    }

    /// Records a fact for `--stats`. The value is only computed when someone will read it.
    pub fn note(&self, name: &'static str, value: impl FnOnce() -> String) {
        if self.wishes.notes {
            self.keep_note(name, value());
        }
    }

    fn keep_note(&self, name: &'static str, value: String) {
        let mut notes = lock(&self.progress.notes);
        if notes.len() < 32 && !notes.iter().any(|note| note.0 == name && note.1 == value) {
            notes.push((name, value));
        }
    }

    pub(crate) fn notes(&self) -> Vec<(&'static str, String)> {
        lock(&self.progress.notes).clone()
    }

    /// Records what a search has so far, unless the cases of a batch share this budget.
    pub(crate) fn report(&self, so_far: &SoFar) {
        if self.cases_in_batch() > 1 {
            return;
        }
        let mut headway = lock(&self.progress.headway);
        let before = headway.so_far.value();
        headway.so_far.merge(so_far);
        if let Some(best) = headway.so_far.value().filter(|&best| Some(best) != before) {
            // Of finds that follow each other closely, the last is enough.
            let now = self.elapsed();
            if matches!(headway.history[..], [.., (before, _), _] if now < before + before / 16) {
                headway.history.pop();
            }
            headway.history.push((now, best));
        }
    }

    pub(crate) fn headway(&self) -> Headway {
        lock(&self.progress.headway).clone()
    }

    pub(crate) fn set_pace(&self, pace: Pace) {
        *lock(&self.progress.pace) = Some(pace);
    }

    pub(crate) fn pace(&self) -> Option<Pace> {
        *lock(&self.progress.pace)
    }

    /// Counts states with no look at the limits: for work that is already done.
    #[inline]
    pub(crate) fn count(&self, states: u64) {
        self.progress.states.fetch_add(states, Relaxed);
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

    pub(crate) fn depth(&self) -> Option<u64> {
        self.progress.depth()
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

    /// Takes time and states off the record.
    pub(crate) fn excuse(&self, time: Duration, states: u64) {
        self.progress.excused.fetch_add(time.as_nanos() as u64, Relaxed);
        let _ = self.progress.states.fetch_update(Relaxed, Relaxed, |total| Some(total.saturating_sub(states)));
        self.expect(0);
    }

    pub(crate) fn stop(&self, reason: Reason) -> Stop {
        self.progress.stop(reason)
    }
}
