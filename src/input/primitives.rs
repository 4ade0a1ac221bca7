//! The few operations that a source implements. Plugins cannot name this trait, so it can grow.

use super::InputError;
use super::bounds::{Len, Ranges};

/// What a number means to the generator and the shrinker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Value,
    Size,
    /// A place among the things that the named size counts.
    Place(&'static str),
    /// One of a few alternatives, which the text does not show as a number.
    Pick,
}

/// A size that the text does not state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Lines,
    Section,
    Items,
    Symbols,
    Word,
}

pub trait Primitives {
    fn take_number(&mut self, name: &'static str, ranges: Ranges, role: Role) -> Result<i64, InputError>;
    fn take_symbol(&mut self, name: &'static str, alphabet: &[u8]) -> Result<u8, InputError>;
    fn take_word(&mut self, name: &'static str, words: &[&str]) -> Result<usize, InputError>;
    fn take_literal(&mut self, text: &str) -> Result<(), InputError>;
    fn take_line_end(&mut self, after: &'static str) -> Result<(), InputError>;
    fn take_blank_line(&mut self) -> Result<(), InputError>;
    fn take_raw_line(&mut self) -> Result<Option<String>, InputError>;
    fn measure(&mut self, name: &'static str, ranges: Ranges, extent: Extent) -> Result<usize, InputError>;
    fn next_byte(&mut self) -> Option<u8>;
    fn rest(&self) -> &[u8];
    fn set_free_layout(&mut self);
    fn keeps_to_limits(&self) -> bool;
    fn parameter(&self, name: &str) -> Option<i64>;
    /// An error at the value that was read last.
    fn objection(&self, cause: String) -> InputError;

    /// Only the forgiving reader takes these two spellings.
    #[inline(always)]
    fn allow_brackets(&mut self, _pairs: &[[u8; 2]]) {}

    #[inline(always)]
    fn allow_packed_digits(&mut self) {}

    /// A choice that the text does not show. Only a generator makes it.
    #[inline(always)]
    fn wish(&mut self, _name: &'static str, _high: usize, _role: Role) -> Option<usize> {
        None
    }

    /// Makes a generator write this value for the next number or symbol.
    #[inline(always)]
    fn force(&mut self, _value: i64) {}

    /// Starts one round of a loop.
    #[inline(always)]
    fn enter(&mut self, _name: &'static str, _len: Len, _index: usize) {}

    #[inline(always)]
    fn leave(&mut self) {}
}
