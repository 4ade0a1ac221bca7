//! The one hash function. It is the same in every run and on every platform, and stored files depend on [`mix`].

use std::hash::{Hash, Hasher};

const OFFSET: u64 = 0x243f_6a88_85a3_08d3;
const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

/// Folds a word into a hash.
#[inline(always)]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ OFFSET) * u128::from(FACTOR);
    product as u64 ^ (product >> 64) as u64
}

/// Up to eight bytes as a word. Two overlapping reads take the place of a copy of unknown length.
#[inline(always)]
fn word_of(bytes: &[u8]) -> u64 {
    let half = |at: usize| u64::from(u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]]));
    match bytes.len() {
        0..=3 => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        len => half(0) | half(len - 4) << (8 * (len - 4)),
    }
}

#[derive(Clone, Default)]
pub(crate) struct Mixer(u64);

impl Hasher for Mixer {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        let mut words = bytes.chunks_exact(8);
        for word in &mut words {
            self.0 = mix(self.0, word_of(word));
        }
        if !words.remainder().is_empty() {
            self.0 = mix(self.0, word_of(words.remainder()));
        }
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

#[inline(always)]
pub(crate) fn hash_of(value: &impl Hash) -> u64 {
    let mut mixer = Mixer(0);
    value.hash(&mut mixer);
    mixer.0
}
