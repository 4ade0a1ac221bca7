//! The twin of `platform` that uses `std` alone, and one thread.

mod bits;
mod cpu;
mod budget;
mod hashing;
mod text;

pub use budget::{Budget, Lease, MemoryPool, Meter, Reason, Stop};

pub(crate) use bits::Bits;
pub use cpu::{accelerated, prefetch};
use hashing::Mixer;
pub(crate) use hashing::{hashed_heap_bytes, steady_hash};
use std::hash::{BuildHasherDefault, Hash};

pub(crate) type HashMap<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<Mixer>>;

pub(crate) type ShortVec<T, const N: usize> = Vec<T>;

#[derive(Clone, Default)]
pub(crate) struct Hashing;

impl Hashing {
    #[inline(always)]
    pub(crate) fn of(&self, value: &impl Hash) -> u64 {
        steady_hash(value)
    }
}

pub(crate) enum Bytes {
    Owned(Vec<u8>),
}

impl Bytes {
    pub(crate) fn get(&self) -> &[u8] {
        let Bytes::Owned(bytes) = self;
        bytes
    }
}

pub(crate) fn threads() -> usize {
    1
}

pub(crate) fn on_idle_threads(work: impl Fn()) {
    work()
}

pub(crate) fn each_chunk<T, E>(items: &mut [T], size: usize, work: impl Fn(usize, &mut [T]) -> Result<(), E>) -> Result<(), E> {
    items.chunks_mut(size).enumerate().try_for_each(|(number, chunk)| work(number, chunk))
}

pub(crate) fn share_out<R, E>(count: usize, _: bool, task: impl Fn(usize) -> Result<R, E>) -> Result<Vec<R>, E> {
    (0..count).map(task).collect()
}

pub(crate) fn prefer_large_pages<T>(_: &Vec<T>) {}

pub(crate) fn zeroed<T: Clone + Default>(len: usize) -> Vec<T> {
    vec![T::default(); len]
}
