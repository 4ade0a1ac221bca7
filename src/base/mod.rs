//! The one door from the engines to other crates, to threads and to the processor's features.
//!
//! Engines use nothing else outside `std`, so a one-file export only has to replace this module.

mod bits;
mod budget;
#[clippy::msrv = "1.70"]
mod cpu;
#[cfg(feature = "cache")]
#[clippy::msrv = "1.89"]
pub(crate) mod files;
#[clippy::msrv = "1.70"]
mod hashing;
mod text;
mod threads;

use std::hash::{BuildHasher, Hash};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

pub(crate) use bits::Bits;
pub use budget::{Budget, Lease, MemoryPool, Meter, Reason, Stop};
pub(crate) use budget::{DEFAULT_RESOURCES, Resources, TableStore};
pub use cpu::{accelerated, prefetch};
pub(crate) use hashbrown::HashMap;
pub(crate) use hashing::{hashed_heap_bytes, steady_hash};
pub(crate) use text::{in_units, printable};
pub(crate) use threads::share_out;

/// The most bytes that one input may have.
pub(crate) const MAX_INPUT_BYTES: u64 = 128 << 20;

/// A list that holds its first `N` items without an allocation.
pub(crate) type ShortVec<T, const N: usize> = smallvec::SmallVec<[T; N]>;

/// A fast hash function.
#[derive(Clone, Default)]
pub(crate) struct Hashing(hashbrown::DefaultHashBuilder);

impl Hashing {
    #[inline(always)]
    pub(crate) fn of(&self, value: &impl Hash) -> u64 {
        self.0.hash_one(value)
    }
}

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

/// Runs `work` once per thread, as far as threads are idle. The copies share out the work themselves.
pub(crate) fn on_idle_threads(work: impl Fn() + Sync) {
    match threads() {
        1 => work(),
        count => (0..count).into_par_iter().with_max_len(1).for_each(|_| work()),
    }
}

/// Runs `work(number, chunk)` on each chunk of `size` items, in parallel, until one fails.
pub(crate) fn each_chunk<T: Send, E: Send>(
    items: &mut [T],
    size: usize,
    work: impl Fn(usize, &mut [T]) -> Result<(), E> + Sync,
) -> Result<(), E> {
    if items.len() <= size || threads() == 1 {
        return items.chunks_mut(size).enumerate().try_for_each(|(number, chunk)| work(number, chunk));
    }
    items.par_chunks_mut(size).enumerate().with_max_len(1).try_for_each(|(number, chunk)| work(number, chunk))
}

/// Runs `work` exactly once on every thread of the pool.
///
/// No copy can be stolen, so a case that waits for its engine's helpers never starts another case meanwhile.
pub(crate) fn on_every_thread(work: impl Fn() + Sync) {
    match threads() {
        1 => work(),
        _ => drop(rayon::broadcast(|_| work())),
    }
}

/// Asks for large pages under a table that is read all over, where the system has them.
#[allow(clippy::ptr_arg)]
pub(crate) fn prefer_large_pages<T>(table: &Vec<T>) {
    #[cfg(all(target_os = "linux", feature = "cache"))]
    {
        const PAGE: usize = 2 << 20;
        let start = table.as_ptr() as usize;
        let first = start.next_multiple_of(PAGE);
        let end = (start + table.capacity() * size_of::<T>()) / PAGE * PAGE;
        if first < end {
            // SAFETY: the range lies within the table's allocation, and this advice changes no byte of it.
            let _ = unsafe { rustix::mm::madvise(first as *mut _, end - first, rustix::mm::Advice::LinuxHugepage) };
        }
    }
    let _ = table;
}

/// `len` zeros, in large pages.
pub(crate) fn zeroed<T: Clone + Default>(len: usize) -> Vec<T> {
    let table = vec![T::default(); len];
    prefer_large_pages(&table);
    table
}

/// A table's bytes, in memory or mapped from a file.
pub(crate) enum Bytes {
    Owned(Vec<u8>),
    #[cfg(feature = "cache")]
    Mapped(memmap2::Mmap),
}

impl Bytes {
    #[inline(always)]
    pub(crate) fn get(&self) -> &[u8] {
        match self {
            Bytes::Owned(bytes) => bytes,
            #[cfg(feature = "cache")]
            Bytes::Mapped(map) => map,
        }
    }
}
