//! Running many jobs in parallel, where a job may ask to be run alone.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::base::{lock, threads};

/// What became of a job.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    Done,
    /// It must build a table, or needs memory that other jobs hold: run it again when they have finished.
    RunAlone,
    /// Start no more jobs.
    Abort,
}

/// Runs `job(index, alone)` for each index below `count`, starting them in order. `spawn` runs a worker per thread.
pub(crate) fn fan_out(count: usize, spawn: fn(&(dyn Fn() + Sync)), job: &(dyn Fn(usize, bool) -> Flow + Sync)) {
    if count <= 1 || threads() == 1 {
        for index in 0..count {
            if job(index, true) == Flow::Abort {
                break;
            }
        }
        return;
    }
    let next = AtomicUsize::new(0);
    while next.load(Relaxed) < count {
        let paused = AtomicBool::new(false);
        let unfinished = Mutex::new(Vec::new());
        spawn(&|| {
            while !paused.load(Relaxed) {
                let index = next.fetch_add(1, Relaxed);
                if index >= count {
                    break;
                }
                match job(index, false) {
                    Flow::Done => {}
                    flow => {
                        paused.store(true, Relaxed);
                        lock(&unfinished).push((index, flow));
                    }
                }
            }
        });
        let mut unfinished = unfinished.into_inner().unwrap_or_else(PoisonError::into_inner);
        unfinished.sort_unstable_by_key(|entry| entry.0);
        if unfinished.into_iter().any(|(index, flow)| flow == Flow::Abort || job(index, true) == Flow::Abort) {
            return;
        }
    }
}
