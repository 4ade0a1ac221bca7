//! Numbered tasks that idle threads share.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::on_idle_threads;

/// The results of `count` tasks, in their order; or one of their errors, after which no task is begun.
/// Only large work is worth waking other threads for.
pub(crate) fn share_out<R: Send, E: Send>(
    count: usize,
    is_large: bool,
    task: impl Fn(usize) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    if !is_large {
        return (0..count).map(task).collect();
    }
    let results = Vec::from_iter((0..count).map(|_| Mutex::new(None)));
    run_until_one_fails(count, &|number| {
        let result = task(number);
        let has_failed = result.is_err();
        *results[number].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
        has_failed
    });
    results.into_iter().filter_map(|result| result.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()
}

fn run_until_one_fails(count: usize, fails: &(dyn Fn(usize) -> bool + Sync)) {
    let next = AtomicUsize::new(0);
    on_idle_threads(|| {
        loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= count {
                break;
            } else if fails(number) {
                next.fetch_max(count, Relaxed);
            }
        }
    });
}
