//! The source that picks each value and writes the text down: at random, or by replaying edited choices.

use std::collections::VecDeque;
use std::fmt::Write;

use oorandom::Rand64;

use super::bounds::Ranges;
use super::choices::{Choice, Round, mix_name};
use super::primitives::{Extent, Primitives, Role};
use super::{InputError, Len, Params, Source};
use crate::base::{HashMap, ShortVec, mix};

/// How large a generated input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scale {
    /// Every size at the judge's lower limit, and every value the simplest.
    Smallest,
    /// Sizes at most this far above their lower limit.
    Within(u32),
    /// Sizes from the whole range.
    Any,
    /// Every size at the judge's upper limit.
    Largest,
}

/// What a [`Chooser`] draws.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Recipe {
    pub(crate) seed: u64,
    pub(crate) scale: Scale,
    /// Whether sizes start at the plugin's capacity, which may be below the judge's limit.
    pub(crate) below_limits: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Low,
    High,
}

/// Draws every number at one end of its range, to find the bounds that depend on it. It need not finish its input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub(crate) sizes: End,
    pub(crate) values: End,
    /// Whether the ranges are the plugin's capacities rather than the judge's limits.
    pub(crate) at_capacity: bool,
}

/// A probe ends after this many choices, because an input at capacity may have millions.
const PROBED_CHOICES: usize = 30_000;

/// A choice takes about 250 bytes, so only the first ones of a large input are kept. The others follow from its recipe.
const RECORDED_CHOICES: usize = 20_000;

pub(crate) struct Chooser<'a> {
    pub(crate) probe: Option<Probe>,
    recipe: Recipe,
    random: Rand64,
    pub(crate) params: &'a Params,
    replayed: HashMap<u64, i64>,
    forced: VecDeque<i64>,
    rounds: ShortVec<Round, 3>,
    /// Where each open round's choices begin, so that repeated names are found without a search of them all.
    round_starts: Vec<usize>,
    last_was_symbol: Option<bool>,
    pub(crate) choices: Vec<Choice>,
    /// The number of choices, recorded or not.
    pub(crate) drawn: usize,
    pub(crate) text: String,
}

impl<'a> Chooser<'a> {
    /// A source that takes the choices in `replay` where their keys fit, and draws the rest.
    pub(crate) fn new(recipe: Recipe, params: &'a Params, replay: &[Choice]) -> Self {
        Chooser {
            probe: None,
            recipe,
            random: Rand64::new(mix(recipe.seed, 1).into()),
            params,
            replayed: replay.iter().map(|choice| (choice.key(), choice.value)).collect(),
            forced: VecDeque::new(),
            rounds: ShortVec::new(),
            round_starts: Vec::new(),
            last_was_symbol: None,
            choices: Vec::with_capacity(replay.len()),
            drawn: 0,
            text: String::new(),
        }
    }

    /// A number from 0 to `span`.
    fn up_to(&mut self, span: u64) -> u64 {
        span.checked_add(1).map_or(u64::MAX, |count| self.random.rand_range(0..count))
    }

    /// A number from 0 to `span` whose length is uniform, so that small ones are common.
    fn mostly_small(&mut self, span: u64) -> u64 {
        let bits = self.up_to((64 - span.leading_zeros()).into());
        self.up_to(span.min(crate::kit::low_bits(bits as usize)))
    }

    fn draw_size(&mut self, span: u64) -> u64 {
        match (self.recipe.scale, self.up_to(7)) {
            (Scale::Smallest, _) | (Scale::Any, 0) => 0,
            (Scale::Largest, _) | (Scale::Any, 1 | 2) => span,
            (Scale::Within(more), _) => self.up_to(span.min(more.into())),
            (Scale::Any, 3 | 4) => self.mostly_small(span),
            (Scale::Any, _) => self.up_to(span),
        }
    }

    /// All values of one name share a bias for the whole input. Independent draws would never give a room with
    /// every seat broken, or a board with few walls.
    fn draw_value(&mut self, name: &str, span: u64, role: Role) -> u64 {
        let bias = mix_name(self.recipe.seed, name);
        match bias % 16 {
            _ if self.recipe.scale == Scale::Smallest => 0,
            0 => 0,
            1 => span,
            2 => self.up_to(1) * span,
            3..=9 if span < 16 && !matches!(role, Role::Place(_)) => {
                let weight = |value: u64| (mix(bias, value) % 8 + 1).pow(2);
                let mut ticket = self.up_to((0..=span).map(weight).sum::<u64>() - 1);
                for value in 0..span {
                    if ticket < weight(value) {
                        return value;
                    }
                    ticket -= weight(value);
                }
                span
            }
            3..=5 => self.mostly_small(span),
            6 => span - self.mostly_small(span),
            _ => self.up_to(span),
        }
    }

    fn choose(&mut self, name: &'static str, ranges: Ranges, role: Role, shown: bool) -> Result<i64, InputError> {
        let low = if self.recipe.below_limits { ranges.capacity.0.min(ranges.judge.0) } else { ranges.judge.0 };
        let at_capacity = self.probe.is_some_and(|probe| probe.at_capacity);
        let (low, high) = if at_capacity { ranges.capacity } else { (low, ranges.judge.1) };
        if low > high || (self.probe.is_some() && self.drawn >= PROBED_CHOICES) {
            return Err(self.objection(format!("no value is left for {name}")));
        }
        let span = high.abs_diff(low);
        let draw = |chooser: &mut Self| match role {
            Role::Size => low.wrapping_add_unsigned(chooser.draw_size(span)),
            _ => low.wrapping_add_unsigned(chooser.draw_value(name, span, role)),
        };
        self.drawn += 1;
        if self.drawn > RECORDED_CHOICES && self.probe.is_none() {
            return Ok(draw(self));
        }
        let this_round = &self.choices[self.round_starts.last().copied().unwrap_or(0)..];
        let namesake = this_round.iter().rfind(|other| other.rounds.len() == self.rounds.len() && other.name == name);
        let mut choice = Choice {
            name,
            rounds: self.rounds.clone(),
            repeat: namesake.map_or(0, |other| other.repeat + 1),
            role,
            value: 0,
            range: (low, high),
            declared: shown.then_some(ranges),
        };
        let end = self.probe.map(|probe| if role == Role::Size { probe.sizes } else { probe.values });
        choice.value = match self.replayed.get(&choice.key()) {
            // Places that all coincide would make the search for a free one slow.
            _ if end.is_some() && matches!(role, Role::Place(_)) => low.wrapping_add_unsigned(self.up_to(span)),
            _ if end == Some(End::Low) => low,
            _ if end == Some(End::High) => high,
            Some(&value) => {
                // Drawing all the same keeps the choices past the record as they were.
                if self.replayed.len() > RECORDED_CHOICES / 2 {
                    draw(self);
                }
                value.clamp(low, high)
            }
            None => draw(self),
        };
        let value = choice.value;
        self.choices.push(choice);
        Ok(value)
    }

    fn pick(&mut self, name: &'static str, count: usize) -> Result<usize, InputError> {
        Ok(self.choose(name, Ranges::between(0, count as i64 - 1), Role::Pick, false)? as usize)
    }

    /// Writes a value after a space, except at the start of a line, after fixed text and between two symbols.
    fn put(&mut self, value: impl std::fmt::Display, is_symbol: bool) {
        let gap = if self.last_was_symbol.is_some_and(|was| !(was && is_symbol)) { " " } else { "" };
        write!(self.text, "{gap}{value}").expect("a String takes any text");
        self.last_was_symbol = Some(is_symbol);
    }

    /// Ends the last line, as the strict reader demands.
    pub(crate) fn finish(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }
}

impl Source for Chooser<'_> {}

impl Primitives for Chooser<'_> {
    fn take_number(&mut self, name: &'static str, ranges: Ranges, role: Role) -> Result<i64, InputError> {
        if self.probe.is_some() && self.text.len() > 10 * PROBED_CHOICES {
            return Err(self.objection("the probe is over".to_string()));
        }
        let value = match self.forced.pop_front() {
            Some(value) if (ranges.capacity.0..=ranges.capacity.1).contains(&value) => value,
            Some(_) => return Err(self.objection(format!("no value is left for {name}"))),
            None => self.choose(name, ranges, role, true)?,
        };
        self.put(value, false);
        Ok(value)
    }

    fn take_symbol(&mut self, name: &'static str, alphabet: &[u8]) -> Result<u8, InputError> {
        let symbol = match self.forced.pop_front() {
            Some(symbol) => symbol as u8,
            None => alphabet[self.pick(name, alphabet.len())?],
        };
        self.put(symbol as char, true);
        Ok(symbol)
    }

    fn take_word(&mut self, name: &'static str, words: &[&str]) -> Result<usize, InputError> {
        let index = self.pick(name, words.len())?;
        self.put(words[index], false);
        Ok(index)
    }

    fn take_literal(&mut self, text: &str) -> Result<(), InputError> {
        self.text.push_str(text);
        self.last_was_symbol = None;
        Ok(())
    }

    fn take_line_end(&mut self, _: &'static str) -> Result<(), InputError> {
        self.take_literal("\n")
    }

    fn take_blank_line(&mut self) -> Result<(), InputError> {
        self.take_literal("\n")
    }

    fn take_raw_line(&mut self) -> Result<Option<String>, InputError> {
        Ok(None)
    }

    fn measure(&mut self, name: &'static str, ranges: Ranges, _: Extent) -> Result<usize, InputError> {
        Ok(self.choose(name, ranges, Role::Size, true)? as usize)
    }

    fn next_byte(&mut self) -> Option<u8> {
        None
    }

    fn rest(&self) -> &[u8] {
        &[]
    }

    fn set_free_layout(&mut self) {}

    fn keeps_to_limits(&self) -> bool {
        true
    }

    fn parameter(&self, name: &str) -> Option<i64> {
        self.params.iter().find(|param| param.0 == name).map(|param| param.1)
    }

    fn objection(&self, cause: String) -> InputError {
        InputError::at_offset(self.text.as_bytes(), self.text.len(), cause)
    }

    fn wish(&mut self, name: &'static str, high: usize, role: Role) -> Option<usize> {
        self.choose(name, Ranges::between(0, high as i64), role, false).ok().map(|value| value as usize)
    }

    fn force(&mut self, value: i64) {
        self.forced.push_back(value);
    }

    fn enter(&mut self, name: &'static str, len: Len, index: usize) {
        self.rounds.push(Round { name, size: len.name, index: index as u32 });
        self.round_starts.push(self.choices.len());
    }

    fn leave(&mut self) {
        self.rounds.pop();
        self.round_starts.pop();
    }
}
