//! Guided search for inputs with rare answers.
//!
//! Blind inputs miss rare boundaries, such as a game that ends in exactly its last turn. The plugin runs in
//! microseconds, so the explorer keeps one input for each answer, mutates them, the largest answers most, and offers
//! the slow program only those whose answer is new.

use std::collections::{BTreeMap, HashSet};

use oorandom::Rand64;
use xxhash_rust::xxh3::xxh3_64;

use super::oracle::{Attempt, Oracle};
use crate::input::chooser::{Recipe, Scale};
use crate::tools::generate::{Generated, Generator};

const KEPT: usize = 1000;
const KEPT_BYTES: usize = 32 << 20;
/// Runs without a new largest answer, after which a fresh start does better.
const PATIENCE: u64 = 60_000;

/// What tells answers apart, and puts the largest last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Answer {
    /// Its first number, or else its length.
    size: i64,
    hash: u64,
}

/// An input for each of the largest answers.
#[derive(Default)]
struct Shelf {
    inputs: BTreeMap<Answer, Generated>,
    bytes: usize,
}

impl Shelf {
    fn insert(&mut self, answer: Answer, input: Generated) {
        self.bytes += input.bytes();
        self.bytes -= self.inputs.insert(answer, input).map_or(0, |older| older.bytes());
        while self.inputs.len() > KEPT || (self.bytes > KEPT_BYTES && self.inputs.len() > 1) {
            self.take(true);
        }
    }

    /// Takes out the input with the smallest answer, or else the one with the largest.
    fn take(&mut self, is_smallest: bool) -> Option<Generated> {
        let (_, input) = if is_smallest { self.inputs.pop_first()? } else { self.inputs.pop_last()? };
        self.bytes -= input.bytes();
        Some(input)
    }
}

pub(super) struct Explorer<'a> {
    generator: Generator<'a>,
    random: Rand64,
    kept: Shelf,
    /// Every answer of every start.
    seen: HashSet<u64>,
    /// Inputs with new answers that have not been offered yet.
    novel: Shelf,
    since_record: u64,
    pub(super) runs: u64,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(generator: Generator<'a>, seed: u64) -> Self {
        Explorer {
            generator,
            random: Rand64::new(seed.into()),
            kept: Shelf::default(),
            seen: HashSet::new(),
            novel: Shelf::default(),
            since_record: 0,
            runs: 0,
        }
    }

    fn candidate(&mut self) -> Option<Generated> {
        let recipe = Recipe { seed: self.random.rand_u64(), scale: Scale::Any, below_limits: false };
        let among = match self.random.rand_range(0..16) {
            _ if self.kept.inputs.len() < 20 && self.runs.is_multiple_of(2) => 0,
            0 => 0,
            1..=3 => self.kept.inputs.len(),
            4..=9 => 40,
            _ => 8,
        };
        match among.min(self.kept.inputs.len()) as u64 {
            0 => self.generator.attempt(recipe, &[]).ok(),
            among => self
                .generator
                .mutate(self.kept.inputs.values().nth_back(self.random.rand_range(0..among) as usize)?, recipe),
        }
    }

    /// Explores for a fixed amount of work, a few milliseconds' worth, so that a seed repeats on any machine.
    pub(super) fn explore(&mut self, oracle: &Oracle) {
        let mut work = 0;
        while work < 200_000 && !oracle.is_out_of_time() {
            work += 100;
            self.runs += 1;
            self.since_record += 1;
            if self.since_record > PATIENCE {
                self.kept = Shelf::default();
                self.since_record = 0;
            }
            let Some(input) = self.candidate() else { continue };
            let Attempt { answer, states } = oracle.run_plugin(input.text.as_bytes());
            work += states + 2 * input.drawn as u64;
            let Some(answer) = answer else { continue };
            let number = String::from_utf8_lossy(&answer).split_whitespace().find_map(|word| word.parse().ok());
            let key = Answer { size: number.unwrap_or(answer.len() as i64), hash: xxh3_64(&answer) };
            if self.kept.inputs.last_key_value().is_none_or(|(largest, _)| key.size > largest.size) {
                self.since_record = 0;
            }
            if self.seen.len() < 1 << 20 && self.seen.insert(key.hash) {
                self.novel.insert(key, input.clone());
            }
            // The newest input for an answer replaces the older one, so the parts that do not matter keep drifting.
            self.kept.insert(key, input);
        }
    }

    /// The most extreme input that has not been offered: mostly the largest answer, sometimes the smallest.
    pub(super) fn offer(&mut self) -> Option<Generated> {
        let is_smallest = self.random.rand_range(0..4) == 0;
        self.novel.take(is_smallest)
    }
}
