//! From a failing input to a minimal one that is still valid and fails the same way.
//!
//! The tiniest inputs of all are tried first, and then fresh ones of growing sizes: with a slow program, a small
//! failure is found sooner than a large one is cut down. Editing keyed choices does the rest.

use std::collections::{BTreeMap, HashSet};
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64;

use super::oracle::{Failure, Finding, Oracle};
use crate::base::files::Error;
use crate::base::mix;
use crate::input::choices::{Choice, Role};
use crate::input::chooser::{Recipe, Scale};
use crate::tools::generate::{Generated, Generator};

/// The smallest failure that was found.
pub(crate) struct Shrunk {
    pub(crate) failure: Failure,
    /// The number of inputs that were tried.
    pub(crate) runs: usize,
    /// Whether the time ran out, so that a smaller input may fail too.
    pub(crate) was_cut: bool,
}

/// Shrinks a failing input for at most this time.
pub(crate) fn shrink(
    oracle: &Oracle,
    generator: Generator,
    input: Generated,
    failure: Failure,
    time: Duration,
) -> Result<Shrunk, Error> {
    let started = Instant::now();
    let earlier_deadline = oracle.deadline.get();
    let mut shrinker = Shrinker { oracle, generator, input, failure, tried: HashSet::new() };
    oracle.deadline.set(Some(started + time / 4));
    let fewest_choices = shrinker.try_tiniest()?;
    oracle.deadline.set(Some(started + time / 2));
    shrinker.try_growing()?;
    oracle.deadline.set(Some(started + time));
    shrinker.descend()?;
    shrinker.try_small(fewest_choices)?;
    let was_cut = oracle.is_out_of_time();
    oracle.deadline.set(earlier_deadline);
    Ok(Shrunk { failure: shrinker.failure, runs: shrinker.tried.len(), was_cut })
}

struct Shrinker<'a> {
    oracle: &'a Oracle<'a>,
    generator: Generator<'a>,
    /// The smallest failing input so far.
    input: Generated,
    failure: Failure,
    tried: HashSet<u64>,
}

/// Fewer choices are simpler, and then lower ones.
fn size(input: &Generated) -> (usize, u128) {
    (input.drawn, input.choices.iter().map(|choice| u128::from(choice.value.abs_diff(choice.range.0))).sum())
}

/// The choices without round `index` of every loop that the size `counter` counts.
fn without_round(choices: &[Choice], counter: usize, index: u32) -> Vec<Choice> {
    let Choice { name, rounds: scope, .. } = &choices[counter];
    let name = *name;
    let edited = choices.iter().enumerate().filter_map(|(at, choice)| {
        let mut choice = choice.clone();
        if at == counter
            || (choice.rounds.starts_with(scope)
                && choice.role == Role::Place(name)
                && choice.value - choice.range.0 > index.into())
        {
            choice.value -= 1;
        }
        let inside = if choice.rounds.starts_with(scope) { scope.len() } else { choice.rounds.len() };
        for round in choice.rounds[inside..].iter_mut().filter(|round| round.size == name && round.index >= index) {
            round.index = round.index.checked_sub(1).filter(|&lower| lower >= index)?;
        }
        Some(choice)
    });
    edited.collect()
}

impl Shrinker<'_> {
    fn recipe(&self, seed: u64, scale: Scale) -> Recipe {
        Recipe { seed, scale, below_limits: self.oracle.suspect.is_none() }
    }

    fn has_time(&self) -> bool {
        !self.oracle.is_out_of_time()
    }

    /// Takes an input if it is smaller and fails the same way.
    fn consider(&mut self, input: Option<Generated>) -> Result<bool, Error> {
        let Some(input) = input else { return Ok(false) };
        if size(&input) >= size(&self.input) || !self.has_time() || !self.tried.insert(xxh3_64(input.text.as_bytes())) {
            return Ok(false);
        }
        match self.oracle.test(input.text.as_bytes())? {
            Finding::Fault(failure)
                if (failure.verdict, &failure.culprit) == (self.failure.verdict, &self.failure.culprit)
                    && !crate::tools::host::signals::interrupted() =>
            {
                self.input = input;
                self.failure = *failure;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn replay(&mut self, choices: &[Choice]) -> Result<bool, Error> {
        self.consider(self.generator.edit(&self.input, choices, self.recipe(0, Scale::Smallest)))
    }

    /// Sets the chosen values to something nearer the low end of their range.
    fn lower(&mut self, chosen: impl Fn(usize, &Choice) -> bool, distance: impl Fn(u64) -> u64) -> Result<bool, Error> {
        let mut choices = self.input.choices.clone();
        for (_, choice) in choices.iter_mut().enumerate().filter(|(at, choice)| chosen(*at, choice)) {
            choice.value = choice.range.0.wrapping_add_unsigned(distance(choice.value.abs_diff(choice.range.0)));
        }
        self.replay(&choices)
    }

    /// Deletes rows, columns and items, and lowers values, until nothing more can go.
    fn descend(&mut self) -> Result<(), Error> {
        let mut before = None;
        while before.replace(size(&self.input)) != Some(size(&self.input)) {
            for sizes_only in [true, false] {
                let mut at = 0;
                while let Some(choice) = self.input.choices.get(at).filter(|_| self.has_time()).cloned() {
                    if choice.value > choice.range.0 && (choice.role == Role::Size) == sizes_only {
                        self.reduce(at, &choice)?;
                    }
                    at += 1;
                }
            }
        }
        Ok(())
    }

    /// Lowers the choice at this place, and for a size deletes the rounds that it counts one by one.
    fn reduce(&mut self, at: usize, choice: &Choice) -> Result<(), Error> {
        // Values that only fail in proportion to each other must come down together.
        for keep in [|_| 0, |distance| distance / 64, |distance: u64| distance / 2] {
            while self.lower(|_, other| other.name == choice.name, keep)? {}
        }
        for keep in [|_| 0, |distance| distance / 2, |distance: u64| distance.saturating_sub(1 + distance / 8)] {
            while self.lower(|other, _| other == at, keep)? {}
        }
        if choice.role != Role::Size {
            return Ok(());
        }
        // Lowering an earlier size of the same name may have left no choice at this place.
        let rounds = self.input.choices.get(at).map_or(0, |size| size.value.min(1000) as u32);
        for index in (0..rounds).rev() {
            self.replay(&without_round(&self.input.choices, at, index))?;
        }
        Ok(())
    }

    /// The 100 tiniest inputs, found by mutating tiny ones.
    fn tiniest(&self) -> Vec<Generated> {
        let mut tiny = BTreeMap::new();
        for seed in (0..10_000).take_while(|_| self.has_time()) {
            let recipe = self.recipe(mix(seed, 7), Scale::Within(seed as u32 % 3));
            let parent = tiny.values().nth(recipe.seed as usize % 120);
            let input = parent.map_or_else(
                || self.generator.attempt(recipe, &[]).ok(),
                |parent| self.generator.mutate(parent, recipe),
            );
            if let Some(input) = input {
                tiny.insert((size(&input), input.text.clone()), input);
            }
            if tiny.len() > 100 {
                tiny.pop_last();
            }
        }
        tiny.into_values().collect()
    }

    /// Tries the tiniest inputs, and returns the number of choices in the tiniest.
    fn try_tiniest(&mut self) -> Result<usize, Error> {
        let tiniest = self.tiniest();
        let fewest_choices = tiniest.first().map_or(0, |input| input.choices.len());
        for input in tiniest {
            self.consider(Some(input))?;
        }
        Ok(fewest_choices)
    }

    /// Tries a few fresh inputs of each size, the smallest first, until one fails.
    fn try_growing(&mut self) -> Result<(), Error> {
        for growth in [2, 4, 8, 16, 32] {
            let fresh = (0..20).map(|seed| self.recipe(mix(seed, growth.into()), Scale::Within(growth)));
            let mut inputs = Vec::from_iter(fresh.filter_map(|recipe| self.generator.attempt(recipe, &[]).ok()));
            inputs.sort_by_key(size);
            for input in inputs {
                if self.consider(Some(input))? || !self.has_time() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Editing often ends in a local minimum, from which only a fresh small input leads on.
    fn try_small(&mut self, fewest_choices: usize) -> Result<(), Error> {
        for seed in 0..9000 {
            if self.input.choices.len() <= fewest_choices || !self.has_time() {
                break;
            }
            let recipe = self.recipe(mix(seed, 8), Scale::Within(if seed < 6000 { 0 } else { 1 + seed as u32 % 3 }));
            if self.consider(self.generator.attempt(recipe, &[]).ok())? {
                self.descend()?;
            }
        }
        Ok(())
    }
}
