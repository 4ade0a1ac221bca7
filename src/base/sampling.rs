//! Which of a run's states have their declarations tested: the first thousand, and then a thinning, seeded sample.
//!
//! A test costs about ten times what a visit does, so one state in a thousand is a hundredth of the run.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use super::{Budget, mix};

const FIRST: u64 = 1000;

/// However many cases share the first tests, each has this many.
const LEAST_SHARE: u64 = 8;

/// The states between two tests, from about the hundred thousandth state to the sixteen millionth.
const USUAL_GAP: u64 = 1024;

impl Budget {
    /// How many of a run's first states are all tested.
    pub(crate) fn first_tests(&self) -> u64 {
        if self.verifies_all() { u64::MAX } else { FIRST }
    }

    /// The same for a case that shares its table, and so this work, with the others of its batch.
    pub(crate) fn shared_first_tests(&self) -> u64 {
        if self.verifies_all() { u64::MAX } else { self.share_of(FIRST) }
    }

    /// One case's part of work that its batch shares.
    pub(crate) fn share_of(&self, work: u64) -> u64 {
        (work / self.cases_in_batch()).max(LEAST_SHARE)
    }
}

/// About how many states there are to one test, after so many tests.
pub(crate) fn gap(first: u64, tested: u64) -> u64 {
    match tested.checked_sub(first) {
        None => 1,
        Some(later) => ((later + 1) * 4 * FIRST / first).min(USUAL_GAP).max(later / 16),
    }
}

/// Numbers that look random, and are the same in every run.
#[derive(Clone, Default)]
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(1);
        ((u128::from(mix(mix(0, self.0), 0)) * u128::from(bound)) >> 64) as u64
    }

    /// Keeps at most so many of the items, in any order.
    pub(crate) fn thin<T>(&mut self, items: &mut Vec<T>, most: usize) {
        for place in 0..most.min(items.len()) {
            let other = place + self.below((items.len() - place) as u64) as usize;
            items.swap(place, other);
        }
        items.truncate(most);
    }
}

/// A sample of states that come in an order which never depends on the threads.
pub(crate) struct Sampler {
    first: u64,
    tested: u64,
    /// The states before the next one that is due.
    skip: u64,
    dice: Dice,
}

impl Sampler {
    pub(crate) fn new(first: u64) -> Self {
        Sampler { first, tested: 0, skip: 0, dice: Dice::default() }
    }

    pub(crate) fn tested(&self) -> u64 {
        self.tested
    }

    /// Whether no state has been passed over yet.
    pub(crate) fn has_taken_all(&self) -> bool {
        self.tested <= self.first
    }

    /// Whether the next state is to be tested.
    #[inline(always)]
    pub(crate) fn is_due(&mut self) -> bool {
        if self.skip == 0 {
            self.take();
            return true;
        }
        self.skip -= 1;
        false
    }

    #[cold]
    fn take(&mut self) {
        self.tested += 1;
        self.skip = self.dice.below(2 * gap(self.first, self.tested) - 1);
    }

    /// The places of those that are to be tested, among the next `len` states.
    pub(crate) fn places(&mut self, len: u64) -> impl Iterator<Item = u64> + '_ {
        let mut next = 0;
        std::iter::from_fn(move || {
            let passed = self.skip.min(len - next);
            self.skip -= passed;
            next += passed;
            (next < len).then(|| {
                self.take();
                next += 1;
                next - 1
            })
        })
    }

    /// How many of the next `len` states are to be tested.
    pub(crate) fn count(&mut self, len: u64) -> u64 {
        if self.first == u64::MAX { len } else { self.places(len).count() as u64 }
    }
}

/// A sample that goes by a hash of each state's key, and so not by their order. A lower one picks a part of a higher.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Threshold(pub(crate) u32);

impl Threshold {
    pub(crate) const ALL: Threshold = Threshold(u32::MAX);

    pub(crate) fn one_in(states: u64) -> Self {
        Threshold((u64::from(u32::MAX) / states.max(1)) as u32)
    }

    /// The lowest threshold that picks the key of this digest. It takes only 32 bits, so that a loop over keys can use vectors.
    #[inline(always)]
    pub(crate) fn of_key(word: u64) -> Self {
        Threshold::of_rank(word ^ word >> 32)
    }

    /// The same for a rank, whose low bits vary enough.
    #[inline(always)]
    pub(crate) fn of_rank(rank: u64) -> Self {
        Threshold((rank as u32).wrapping_mul(0x9e37_79b1))
    }

    #[inline(always)]
    pub(crate) fn picks_rank(self, rank: u64) -> bool {
        Threshold::of_rank(rank) <= self
    }
}

/// A [`Threshold`] that falls as states are tested.
pub(crate) struct KeySampler {
    first: u64,
    tested: AtomicU64,
    threshold: AtomicU32,
}

impl KeySampler {
    pub(crate) fn new(first: u64) -> Self {
        KeySampler { first, tested: AtomicU64::new(0), threshold: AtomicU32::new(u32::MAX) }
    }

    #[inline(always)]
    pub(crate) fn threshold(&self) -> Threshold {
        Threshold(self.threshold.load(Relaxed))
    }

    pub(crate) fn first_left(&self) -> u64 {
        self.first.saturating_sub(self.tested.load(Relaxed))
    }

    pub(crate) fn note_test(&self) {
        let tested = self.tested.fetch_add(1, Relaxed) + 1;
        self.threshold.store(Threshold::one_in(gap(self.first, tested)).0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_states_are_all_taken_and_then_a_thinning_sample_to_the_end() {
        let places = Vec::from_iter(Sampler::new(FIRST).places(100_000_000));
        let between = |from: u64, to: u64| places.iter().filter(|place| (from..to).contains(place)).count();
        assert_eq!(between(0, 1000), 1000);
        assert!((1000..1200).contains(&between(1000, 1_000_000)));
        assert!((8400..9200).contains(&between(1_000_000, 10_000_000)));
        assert!((200..400).contains(&between(99_000_000, 100_000_000)));
    }

    #[test]
    fn a_sample_is_the_same_however_the_states_are_cut_into_layers() {
        let mut one_by_one = Sampler::new(20);
        let mut in_layers = Sampler::new(20);
        let due = Vec::from_iter((0..70_000).filter(|_| one_by_one.is_due()));
        let mut places = Vec::new();
        for first in (0..70_000).step_by(700) {
            places.extend(in_layers.places(700).map(|place| first + place));
        }
        assert_eq!(places, due);
    }
}
