//! The twin of `platform` that uses `std` alone, and one thread.

mod bits;
mod cpu;

pub(crate) use bits::Bits;
pub use cpu::{accelerated, prefetch};
use std::hash::{BuildHasherDefault, Hash, Hasher};

pub(crate) type HashMap<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<Mixer>>;

pub(crate) type ShortVec<T, const N: usize> = Vec<T>;

#[derive(Default)]
pub(crate) struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            let product = u128::from(self.0 ^ u64::from_le_bytes(word) ^ 0x243f6a8885a308d3) * 0x9e3779b97f4a7c15;
            self.0 = product as u64 ^ (product >> 64) as u64;
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Clone, Default)]
pub(crate) struct Hashing;

impl Hashing {
    #[inline(always)]
    pub(crate) fn of(&self, value: &impl Hash) -> u64 {
        let mut mixer = Mixer(0);
        value.hash(&mut mixer);
        mixer.0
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
