//! Balanced words of brackets, by their ranks, and what opening and joining do to those.
//!
//! A word has a bit for each bracket, the first lowest, which is set for an opening one. A rank is the place among the
//! words of that length.

use crate::base::{Budget, Stop};

/// What happens to the words of one length when a pair is opened or joined at one index.
#[derive(Default)]
pub(super) struct Changes {
    /// For each word of two brackets fewer, the rank that it gets with `()` at the index.
    pub(super) opened: Vec<u32>,
    /// Each word that has no `()` at the index, and the word of two brackets fewer that joining those two makes.
    pub(super) joined: Vec<[u32; 2]>,
}

/// The number of words of so many pairs.
pub(super) fn catalan(pairs: usize) -> u64 {
    (0..pairs as u64).fold(1, |count, pair| count * (4 * pair + 2) / (pair + 2))
}

/// The index of the bracket that matches the one at this index.
fn partner(word: u32, mut index: usize) -> usize {
    let looks_right = word >> index & 1 == 1;
    let mut depth = 0;
    loop {
        depth += if word >> index & 1 == 1 { 1 } else { -1 };
        if depth == 0 {
            return index;
        }
        index = if looks_right { index + 1 } else { index - 1 };
    }
}

/// The changes for each number of pairs up to this, and for each index.
pub(super) fn changes(most_pairs: usize, budget: &Budget) -> Result<Vec<Vec<Changes>>, Stop> {
    let mut words = vec![vec![0u32]];
    let mut all = vec![Vec::new()];
    for pairs in 1..=most_pairs {
        // A word is `(inner)rest`.
        let mut longer = Vec::new();
        for (inner_pairs, inners) in words.iter().enumerate() {
            let rests = &words[pairs - 1 - inner_pairs];
            for inner in inners {
                longer.extend(
                    rests.iter().map(|&rest| 1 | inner << 1 | (u64::from(rest) << (2 * inner_pairs + 2)) as u32),
                );
            }
        }
        longer.sort_unstable();
        let at = |index: usize| budget.spend(0).map(|()| changes_at(index, &words[pairs - 1], &longer));
        all.push((0..2 * pairs - 1).map(at).collect::<Result<_, _>>()?);
        words.push(longer);
    }
    Ok(all)
}

/// The word without the bracket at this index and the next: `high xx low` becomes `high low`.
fn without_two(word: u32, index: usize) -> u32 {
    word & !(u32::MAX << index) | word >> 2 & u32::MAX << index
}

fn changes_at(index: usize, shorter: &[u32], longer: &[u32]) -> Changes {
    let mut changes = Changes::default();
    for (rank, &word) in (0..).zip(longer) {
        let word = match word >> index & 3 {
            // Taking `()` out keeps the order of the words.
            0b01 => {
                changes.opened.push(rank);
                continue;
            }
            0b11 => word ^ 1 << partner(word, index + 1),
            0b00 => word ^ 1 << partner(word, index),
            _ => word,
        };
        let without = without_two(word, index);
        changes.joined.push([rank, shorter.partition_point(|&other| other < without) as u32]);
    }
    changes
}
