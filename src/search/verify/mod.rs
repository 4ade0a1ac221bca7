//! Tests of a search model's declarations, during the run that relies on them. `check` calls the same tests.
//!
//! An engine shows its states to one of the watchers here, which tests a [sample](crate::base::sampling) of them. An export
//! has a twin of this folder that tests nothing.

mod bound;
mod dominance;
mod guidance;
mod layers;
mod moves;
mod plain;
mod pruning;
mod ranks;
mod suspects;
mod symmetry;
mod tables;
mod trees;

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

pub(crate) use bound::Scoring;
pub(crate) use dominance::Picker;
pub(crate) use guidance::{Guidance, guided};
pub(crate) use layers::{LayerWatch, Picked};
pub(crate) use moves::ReversalWatch;
pub(crate) use plain::{Found, SHORT_SEARCH, by_codec, by_symmetry};
pub(crate) use pruning::{Watch, count_duels, watched};
pub(crate) use ranks::RankWatch;
pub(crate) use symmetry::{ClassWatch, misfit};
pub(crate) use tables::Reading;

use super::{Cost, SearchState};
use crate::base::Stop;

/// A test of one state.
pub(crate) type Test<'a, S> = &'a (dyn Fn(&S) -> Result<(), Stop> + Sync);

/// A model's context, with what the tests need beside its traits. Its methods are the tests of one state.
pub(crate) struct Inspector<'a, S: SearchState> {
    pub(crate) cx: &'a S::Context,
    pub(crate) show: fn(&S, &S::Context) -> String,
    /// For a second model: the test against the first.
    pub(crate) further: Option<Test<'a, S>>,
    /// Whether the cases of a batch share the heuristic, and so its first tests.
    pub(crate) shares_heuristic: bool,
    /// A number that only the same context can have, where that is known. A table's key then needs no test.
    pub(crate) context_id: Option<usize>,
}

impl<S: SearchState> Clone for Inspector<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: SearchState> Copy for Inspector<'_, S> {}

impl<'a, S: SearchState> Inspector<'a, S> {
    /// For a state that need not have `Debug`.
    pub(crate) fn plain(cx: &'a S::Context) -> Self {
        let context_id = (std::mem::size_of::<S::Context>() == 0).then_some(0);
        Inspector { cx, show: |state, _| hashed_values(state), further: None, shares_heuristic: false, context_id }
    }

    pub(crate) fn showing(cx: &'a S::Context) -> Self
    where
        S: Debug,
    {
        Inspector { show: |state, _| format!("{state:?}"), ..Inspector::plain(cx) }
    }

    pub(crate) fn shown(&self, state: &S) -> String {
        (self.show)(state, self.cx)
    }

    /// All tests go through this, so that they compile the model's moves only once.
    #[inline(never)]
    fn each_move(&self, state: &S, see: &mut dyn FnMut(S::Move, S, u64)) {
        state.successors(self.cx, |step, next, cost| see(step, next, cost.weight()));
    }

    /// The state after each move, with the move's cost.
    pub(crate) fn children(&self, state: &S) -> Vec<(S, u64)> {
        let mut children = Vec::with_capacity(8);
        self.each_move(state, &mut |_, next, cost| children.push((next, cost)));
        children
    }

    pub(crate) fn further(&self, state: &S) -> Result<(), Stop> {
        self.further.map_or(Ok(()), |test| test(state))
    }
}

/// Writes down what is hashed.
struct Values(Vec<String>);

impl Hasher for Values {
    fn write(&mut self, bytes: &[u8]) {
        self.0.push(format!("{bytes:?}"));
    }

    fn write_u8(&mut self, value: u8) {
        self.write_u64(value.into());
    }

    fn write_u16(&mut self, value: u16) {
        self.write_u64(value.into());
    }

    fn write_u32(&mut self, value: u32) {
        self.write_u64(value.into());
    }

    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }

    fn write_u64(&mut self, value: u64) {
        self.0.push(value.to_string());
    }

    fn finish(&self) -> u64 {
        0
    }
}

/// A state as the values that it hashes, which are usually its fields.
fn hashed_values(state: &impl Hash) -> String {
    let mut values = Values(Vec::new());
    state.hash(&mut values);
    format!("the state ({})", values.0.join(", "))
}
