//! The record of what a generator chose, keyed so that an edit to one choice leaves the others in place.

use super::bounds::Ranges;
pub(crate) use super::primitives::Role;
use crate::base::{ShortVec, mix};

/// One round of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Round {
    pub(crate) name: &'static str,
    /// The name of the size that counts the loop's rounds; empty for a fixed size.
    pub(crate) size: &'static str,
    pub(crate) index: u32,
}

/// One value that the generator chose.
#[derive(Clone, Debug)]

pub(crate) struct Choice {
    pub(crate) name: &'static str,
    /// The loops around it, outermost first.
    pub(crate) rounds: ShortVec<Round, 3>,
    /// How many choices of this name came before it in the same round.
    pub(crate) repeat: u32,
    pub(crate) role: Role,
    pub(crate) value: i64,
    /// The range that it was drawn from.
    pub(crate) range: (i64, i64),
    /// The bounds that the plugin declared, unless the text does not show this choice.
    pub(crate) declared: Option<Ranges>,
}

pub(crate) fn mix_name(hash: u64, name: &str) -> u64 {
    mix(hash, name.bytes().fold(0, |sum: u64, byte| sum.wrapping_mul(131).wrapping_add(byte.into())))
}

impl Choice {
    /// The choice's identity: its name and loop indices, not its place in the list.
    pub(crate) fn key(&self) -> u64 {
        let scope = self.rounds.iter().fold(0, |hash, round| mix(mix_name(hash, round.name), round.index.into()));
        mix(mix_name(scope, self.name), self.repeat.into())
    }
}
