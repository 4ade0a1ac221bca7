//! Limits, memory and stops; samples, hashing, bits, threads, the processor and files.
//!
//! This is the engines' one door to other crates, so an export has only to replace this folder.

mod bits;
mod budget;
mod cpu;
#[cfg(feature = "cache")]
#[clippy::msrv = "1.89"]
pub(crate) mod files;
mod hashing;
mod heap;
mod leased_vec;
#[clippy::msrv = "1.89"]
mod pages;
pub(crate) mod sampling;
mod so_far;
mod stack;
mod stop;
mod stop_words;
mod text;
mod threads;

use std::hash::BuildHasherDefault;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(crate) use bits::Bits;
pub(crate) use budget::Pace;
pub use budget::{Budget, Lease, MemoryPool, Meter};
pub(crate) use cpu::accelerated_into;
pub use cpu::{accelerated, prefetch};
pub(crate) use hashing::{hash_of, mix};
pub(crate) use heap::hashed_heap_bytes;
pub(crate) use leased_vec::LeasedVec;
pub(crate) use pages::prefer_large_pages;
pub(crate) use so_far::{Find, SoFar};
pub(crate) use stack::{Stack, unwind};
pub use stop::{Reason, Stop};
pub(crate) use text::{in_units, printable};
pub(crate) use threads::{
    THREADS_REFUSED, choose_threads, each_chunk, on_every_thread, on_idle_threads, share_out, threads, with_threads,
};

/// The most bytes that one input may have.
pub(crate) const MAX_INPUT_BYTES: u64 = 128 << 20;

pub(crate) type HashMap<K, V> = hashbrown::HashMap<K, V, BuildHasherDefault<hashing::Mixer>>;
pub(crate) type HashSet<K> = hashbrown::HashSet<K, BuildHasherDefault<hashing::Mixer>>;

/// A list that holds its first `N` items without an allocation.
pub(crate) type ShortVec<T, const N: usize> = smallvec::SmallVec<[T; N]>;

/// Locks a mutex. A plugin's panic stays within its case, so a lock that it has poisoned must still open.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
