//! The twin of `base` that uses `std` alone, and one thread.

mod bits;
mod budget;
mod cpu;
mod hashing;
mod leased_vec;
mod stack;
mod stop;
mod text;

use std::hash::BuildHasherDefault;
use std::sync::{Mutex, MutexGuard};

pub use bits::Bits;
pub use budget::{Budget, Lease, MemoryPool, Meter};
pub use cpu::{accelerated, accelerated_into, prefetch};
pub use hashing::{hash_of, mix};
pub use leased_vec::LeasedVec;
pub use stack::{Stack, unwind};
pub use stop::{Reason, Stop};

pub type HashMap<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<hashing::Mixer>>;
pub type HashSet<K> = std::collections::HashSet<K, BuildHasherDefault<hashing::Mixer>>;
pub type ShortVec<T, const N: usize> = Vec<T>;

impl std::fmt::Display for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { write!(f, "{:?}", self.reason()) }
}

impl Stop {
    pub fn proving(self, _: u64) -> Self { self }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<T> { mutex.lock().unwrap() }
pub fn hashed_heap_bytes<T>(_: &T) -> u64 { 0 }
pub fn threads() -> usize { 1 }
pub fn on_idle_threads(work: &dyn Fn()) { work() }
pub fn prefer_large_pages<T>(_: &Vec<T>) {}

pub fn each_chunk<T, E>(items: &mut [T], size: usize, work: &dyn Fn(usize, &mut [T]) -> Result<(), E>) -> Result<(), E> {
    items.chunks_mut(size).enumerate().try_for_each(|(number, chunk)| work(number, chunk))
}

pub fn share_out<R, E>(count: usize, _: bool, task: &dyn Fn(usize) -> Result<R, E>) -> Result<Vec<R>, E> {
    (0..count).map(task).collect()
}
