//! What follows from the bytes that a value shows to a hash function. This needs only `std`.

use std::hash::{Hash, Hasher};

#[derive(Default)]
pub(crate) struct Mixer(u64);

impl Hasher for Mixer {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            let product = u128::from(self.0 ^ u64::from_le_bytes(word) ^ 0x243f6a8885a308d3) * 0x9e3779b97f4a7c15;
            self.0 = product as u64 ^ (product >> 64) as u64;
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// A hash that is the same in every run.
#[inline(always)]
pub(crate) fn steady_hash(value: &impl Hash) -> u64 {
    let mut mixer = Mixer(0);
    value.hash(&mut mixer);
    mixer.0
}

struct ByteCount(u64);

impl Hasher for ByteCount {
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len() as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The heap that a value owns, if that is what it hashes.
#[inline]
pub(crate) fn hashed_heap_bytes<T: Hash>(value: &T) -> u64 {
    if !std::mem::needs_drop::<T>() {
        return 0;
    }
    let mut count = ByteCount(0);
    value.hash(&mut count);
    // An allocator rounds each block up.
    ((count.0 + 15) & !15).max(32)
}
