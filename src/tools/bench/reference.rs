//! A fixed workload, whose time shows how fast the machine is at the moment.
//!
//! A neighbour on the same core slows busy arithmetic most, and one on the same chip slows memory. So there is a part
//! of each kind. Saved results hold these times: a change to the work would make every baseline wrong.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Instant;

pub(super) type Times = [f64; 3];

const TABLE_WORDS: usize = 1 << 19;

static TABLE: LazyLock<Vec<u64>> = LazyLock::new(|| Vec::from_iter((1..=TABLE_WORDS as u64).map(scrambled)));

fn scrambled(word: u64) -> u64 {
    let word = word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    word ^ word >> 29
}

/// Independent chains of arithmetic, which keep every unit of a core busy.
fn arithmetic(table: &[u64]) -> u64 {
    let mut words = [1, 2, 3, 4, 5, 6];
    for _ in 0..60_000 {
        for word in &mut words {
            *word = (*word ^ table[*word as usize % 256]).rotate_left(7).wrapping_add(*word >> 3);
        }
    }
    words.into_iter().fold(0, u64::wrapping_add)
}

/// Branches that no processor can predict.
fn branches(table: &[u64]) -> u64 {
    let mut word = 1;
    for step in 0..30_000 {
        word = scrambled(word + step) >> 1;
        if word & 1 << 20 == 0 {
            word ^= black_box(table[word as usize % 256]) >> 1;
        }
    }
    word
}

/// Reads all over 4 MiB, as a hash table does.
fn look_ups(table: &[u64]) -> u64 {
    (0..60_000).fold(0, |sum, step| sum ^ table[scrambled(step) as usize % TABLE_WORDS])
}

/// The seconds that each part takes now.
pub(super) fn measure() -> Times {
    let table = &TABLE[..];
    // Otherwise the time would show how much of the table the last engine had pushed out of the caches.
    black_box(look_ups(black_box(table)));
    [arithmetic, branches, look_ups].map(|part| {
        let started = Instant::now();
        black_box(part(black_box(table)));
        started.elapsed().as_secs_f64()
    })
}
