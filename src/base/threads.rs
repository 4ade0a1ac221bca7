//! The pool of threads, and the ways to share work out on it. Rayon's loops are compiled once, behind `dyn`.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::lock;

/// The number of threads that the command line chose; unset in a program that owns rayon's pool itself.
static CHOSEN_THREADS: OnceLock<Option<usize>> = OnceLock::new();

/// Chooses the size of the pool (`None`: every core). No thread starts before the first parallel loop.
pub(crate) fn choose_threads(threads: Option<usize>) {
    CHOSEN_THREADS.get_or_init(|| threads);
}

/// The size of the pool that a benchmark has put in the usual one's place; 0 for none.
static TRIAL_THREADS: AtomicUsize = AtomicUsize::new(0);

/// Runs `work` on a pool of `count` threads, while nothing else runs. `None` if the system refuses the threads.
pub(crate) fn with_threads<R: Send>(count: usize, work: impl FnOnce() -> R + Send) -> Option<R> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(8 << 20).build().ok()?;
    TRIAL_THREADS.store(count, Relaxed);
    let result = pool.install(work);
    TRIAL_THREADS.store(0, Relaxed);
    Some(result)
}

/// How many threads a parallel loop may use.
pub(crate) fn threads() -> usize {
    static STARTED: OnceLock<usize> = OnceLock::new();
    match CHOSEN_THREADS.get() {
        None => rayon::current_num_threads(),
        _ if TRIAL_THREADS.load(Relaxed) > 0 => TRIAL_THREADS.load(Relaxed),
        Some(Some(1)) => 1,
        Some(chosen) => *STARTED.get_or_init(|| {
            start_pool(chosen.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from)))
        }),
    }
}

/// Whether the system has refused the threads of the pool, so that all work is done on one.
pub(crate) static THREADS_REFUSED: AtomicBool = AtomicBool::new(false);

/// Starts a pool that has this thread in it, and returns its size.
fn start_pool(count: usize) -> usize {
    let pool = || rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(8 << 20).use_current_thread();
    // A program that has used rayon already has its global pool. Ours then stands beside it, for good.
    if pool().build_global().or_else(|_| pool().build().map(std::mem::forget)).is_ok() {
        return count;
    }
    THREADS_REFUSED.store(true, Relaxed);
    1
}

/// Runs `task(number)` for each number below `count`, as far as threads are idle, until one returns false.
fn while_all_succeed(count: usize, task: &(dyn Fn(usize) -> bool + Sync)) {
    match threads() {
        1 => _ = (0..count).all(task),
        _ => _ = (0..count).into_par_iter().with_max_len(1).all(task),
    }
}

/// The results of `count` tasks, in their order; or one of their errors, after which no task is begun.
/// Only large work is worth waking other threads for.
pub(crate) fn share_out<R: Send, E: Send>(
    count: usize,
    is_large: bool,
    task: &(dyn Fn(usize) -> Result<R, E> + Sync),
) -> Result<Vec<R>, E> {
    let mut slots = Vec::new();
    slots.resize_with(count, || Mutex::new(None));
    let run = |number: usize| {
        let result = task(number);
        lock(&slots[number]).insert(result).is_ok()
    };
    if is_large && count > 1 {
        while_all_succeed(count, &run);
    } else {
        (0..count).all(run);
    }
    let mut results = Vec::with_capacity(count);
    for slot in slots {
        if let Some(result) = slot.into_inner().unwrap_or_else(PoisonError::into_inner) {
            results.push(result?);
        }
    }
    Ok(results)
}

type ChunkWork<'a, T, E> = dyn Fn(usize, &mut [T]) -> Result<(), E> + Sync + 'a;

/// Runs `work(number, chunk)` on each chunk of `size` items, in parallel, until one fails.
pub(crate) fn each_chunk<T: Send, E: Send>(items: &mut [T], size: usize, work: &ChunkWork<T, E>) -> Result<(), E> {
    if (1..=size).contains(&items.len()) {
        return work(0, items);
    }
    let chunks = Vec::from_iter(items.chunks_mut(size).map(Mutex::new));
    let task = |number: usize| work(number, &mut lock(&chunks[number]));
    share_out(chunks.len(), true, &task).map(drop)
}

/// Runs `work` once per thread, as far as threads are idle. The copies share out the work themselves.
pub(crate) fn on_idle_threads(work: &(dyn Fn() + Sync)) {
    while_all_succeed(threads(), &|_| {
        work();
        true
    });
}

/// Runs `work` exactly once on every thread of the pool.
///
/// No copy can be stolen, so a case that waits for its engine's helpers never starts another case meanwhile.
pub(crate) fn on_every_thread(work: &(dyn Fn() + Sync)) {
    match threads() {
        1 => work(),
        _ => drop(rayon::broadcast(|_| work())),
    }
}
