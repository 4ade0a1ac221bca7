//! From a state to its key and its rank, and back. A shape gives a codec, and so does [`Unrank`].
//!
//! The engines over keys and ranks see only a [`Codec`], and behind that only a [`Graph`](graph::Graph). The engines
//! that keep whole states take a shape through [`Class`], or any classes through a [`Node`](nodes::Node).

mod class;
pub(crate) mod graph;
pub(crate) mod nodes;
mod shaped;
mod space;
mod symmetry;
pub(crate) mod words;

use std::sync::OnceLock;

pub use class::Class;
pub use shaped::{Moves, Shaped};
pub use space::Space;
pub(crate) use symmetry::Canonical;
pub use symmetry::Symmetry;

use super::model::rank_out_of_range;
use super::verify::Inspector;
use super::{Cost, Outcome, SearchState, Unrank};
use crate::base::{Stop, accelerated_into};
use crate::shapes::{AnyKey, bits_for, words_for};

pub(crate) type Context<C> = <<C as Codec>::State as SearchState>::Context;

/// So many starts are tested as they were given. A search itself sees only their classes.
const TESTED_STARTS: usize = 64;

/// Moves cannot fail, so a state that has no key is only noted, and [`confirm`](Codec::confirm) reports it.
///
/// An export, whose size is limited, goes without the work on whole batches and on states that are used again.
pub(crate) trait Codec {
    type State: SearchState;

    /// Only a shape has wide keys or symmetries, so the code for those is not compiled for other codecs.
    const IS_SHAPE: bool;

    /// Small states that own nothing are unpacked, moved and packed in three loops over a batch. In one loop, each child
    /// would wait for the packing of the one before, and a wrong guess at a branch of the rules would lose all that work.
    const GOES_BY_BATCHES: bool =
        Self::IS_SHAPE && !std::mem::needs_drop::<Self::State>() && std::mem::size_of::<Self::State>() <= 64;

    fn context(&self) -> &Context<Self>;

    fn inspector(&self) -> Inspector<'_, Self::State>;

    /// Tests what its keys rely on, at one state.
    #[cfg(not(export))]
    fn verify(&self, state: &Self::State) -> Result<(), Stop>;

    /// The bits of a key.
    fn bits(&self) -> u32;

    /// The number of ranks, for an engine that needs them.
    fn ranks(&self) -> Result<u64, Stop>;

    /// The words of a key.
    #[inline(always)]
    fn words(&self) -> usize {
        words_for(self.bits())
    }

    /// The key of one word, if the state has one. It may still fail its [`check`](Codec::check), or have no rank.
    fn pack_unchecked(&self, state: &Self::State) -> Option<u64>;

    /// Replaces `keys` by the unchecked ones of these states.
    fn pack_all(&self, states: &[Self::State], keys: &mut Vec<u64>) {
        keys.clear();
        keys.extend(states.iter().map(|state| self.pack_unchecked(state).unwrap_or(0)));
    }

    #[inline(never)]
    fn unpack_all(&self, keys: &[u64]) -> Vec<Self::State> {
        let mut states = keys.first().map_or(Vec::new(), |&first| vec![self.state_of(first); keys.len()]);
        accelerated_into(
            &mut states[..],
            #[inline(always)]
            |states| {
                for (state, &key) in states.iter_mut().zip(keys) {
                    *state = self.state_of(key);
                }
            },
        );
        states
    }

    #[inline(always)]
    fn check(&self, _keys: &[u64]) -> Option<()> {
        Some(())
    }

    #[inline(always)]
    fn key_of(&self, state: &Self::State) -> Option<u64> {
        self.pack_unchecked(state).filter(|&key| self.check(&[key]).is_some())
    }

    fn state_of(&self, key: u64) -> Self::State;

    /// The state of a key, in the room of the one whose key is `old`.
    #[inline(always)]
    fn repack(&self, _state: Self::State, key: u64, _old: u64) -> Self::State {
        self.state_of(key)
    }

    /// The key of any width.
    fn pack_words(&self, state: &Self::State) -> Option<AnyKey> {
        self.key_of(state).map(|key| [key][..].into())
    }

    fn unpack_words(&self, key: &[u64]) -> Self::State {
        self.state_of(key[0])
    }

    #[inline(always)]
    fn rank_of_key(&self, key: u64) -> u64 {
        key
    }

    #[inline(always)]
    fn key_of_rank(&self, rank: u64) -> u64 {
        rank
    }

    /// Replaces each key by its rank.
    #[inline(always)]
    fn rank_all(&self, keys: &mut Vec<u64>, _spare: &mut Vec<u64>) {
        keys.iter_mut().for_each(|key| *key = self.rank_of_key(*key));
    }

    /// The key of each rank.
    #[inline(always)]
    fn unrank_all<'r>(&self, ranks: &'r [u64], spare: &'r mut Vec<u64>) -> &'r [u64] {
        if !Self::IS_SHAPE {
            return ranks;
        }
        *spare = ranks.iter().map(|&rank| self.key_of_rank(rank)).collect();
        spare
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Self::State {
        self.state_of(self.key_of_rank(rank))
    }

    /// Fails if a state has had no key.
    fn confirm(&self) -> Result<(), Stop>;

    /// Whether a key stands for a class of states.
    #[inline(always)]
    fn is_symmetric(&self) -> bool {
        false
    }

    /// Replaces each key by that of its class. Keys of several words lie one after another.
    #[inline(always)]
    fn reduce(&self, _keys: &mut [u64]) {}

    /// The number of states in the classes of these keys, or `u64::MAX` if that is less.
    fn members(&self, keys: &[u64]) -> u64 {
        keys.len() as u64
    }

    #[inline(always)]
    fn class_of_key(&self, key: u64) -> u64 {
        if !self.is_symmetric() {
            return key;
        }
        let mut keys = [key];
        self.reduce(&mut keys);
        keys[0]
    }

    #[inline(always)]
    fn class_key(&self, state: &Self::State) -> Option<u64> {
        Some(self.class_of_key(self.key_of(state)?))
    }

    fn class_words(&self, state: &Self::State) -> Option<AnyKey> {
        let mut key = self.pack_words(state)?;
        self.reduce(&mut key);
        Some(key)
    }

    #[inline(always)]
    fn class_rank(&self, state: &Self::State) -> Option<u64> {
        self.key_of(state).map(|key| self.rank_of_key(self.class_of_key(key)))
    }

    /// The key of each state's class, once for each state that differs from the others, one after another.
    fn class_keys(&self, states: &[Self::State]) -> Result<Vec<u64>, Stop> {
        #[cfg(not(export))]
        states.iter().take(TESTED_STARTS).try_for_each(|state| self.verify(state))?;
        let mut keys = distinct(states.iter().filter_map(|state| self.pack_words(state)).collect());
        self.reduce(&mut keys);
        self.confirm().map(|()| keys)
    }

    /// As [`class_keys`](Codec::class_keys), in ranks.
    fn class_ranks(&self, states: &[Self::State]) -> Result<Vec<u64>, Stop> {
        let mut ranks = self.class_keys(states)?;
        self.rank_all(&mut ranks, &mut Vec::new());
        self.confirm().map(|()| ranks)
    }

    /// The real path from one of the starts that goes through the classes of these keys.
    fn lift(&self, starts: &[Self::State], keys: &[u64]) -> Result<Outcome<Self::State>, Stop> {
        let keys = Vec::from_iter(keys.chunks_exact(self.words()));
        lift(starts, self.context(), keys.len(), &|step, state| self.class_words(state).as_deref() == Some(keys[step]))
    }
}

fn distinct(mut keys: Vec<AnyKey>) -> Vec<u64> {
    keys.sort_unstable();
    keys.dedup();
    keys.iter().flatten().copied().collect()
}

/// The real path of so many states from one of the starts, each of which is in the class of its step.
pub(crate) fn lift<S: SearchState>(
    starts: &[S],
    cx: &S::Context,
    len: usize,
    is_in_class: &dyn Fn(usize, &S) -> bool,
) -> Result<Outcome<S>, Stop> {
    let mut states: Vec<S> = Vec::new();
    for step in 0..len {
        let mut cheapest: Option<(u64, S)> = None;
        let consider: &mut dyn FnMut(u64, S) = &mut |cost, state| {
            if is_in_class(step, &state) && !cheapest.as_ref().is_some_and(|best| best.0 <= cost) {
                cheapest = Some((cost, state));
            }
        };
        match states.last() {
            Some(last) => last.successors(cx, |_, next, cost| consider(cost.weight(), next)),
            None => starts.iter().for_each(|start| consider(0, start.clone())),
        }
        let lost =
            || Stop::model("the path cannot be rebuilt: a symmetry does not keep the moves; --verify-all finds it");
        states.push(cheapest.ok_or_else(lost)?.1);
    }
    Outcome::through(states, cx)
}

/// The codec of a model that ranks and unranks its states itself. A key is a rank.
pub(crate) struct OwnRanks<'a, S: SearchState> {
    inspector: Inspector<'a, S>,
    count: u64,
    /// The first rank that was out of range.
    stray: OnceLock<Stop>,
}

impl<'a, S: Unrank> OwnRanks<'a, S> {
    pub(crate) fn new(inspector: Inspector<'a, S>) -> Self {
        OwnRanks { inspector, count: S::rank_count(inspector.cx), stray: OnceLock::new() }
    }

    #[cold]
    fn note_stray(&self, state: S, rank: u64) -> Option<u64> {
        self.stray.get_or_init(|| rank_out_of_range(&self.inspector.shown(&state), rank, self.count));
        None
    }
}

impl<S: Unrank> Codec for OwnRanks<'_, S> {
    type State = S;

    const IS_SHAPE: bool = false;

    #[inline(always)]
    fn context(&self) -> &S::Context {
        self.inspector.cx
    }

    fn inspector(&self) -> Inspector<'_, S> {
        self.inspector
    }

    /// A search that keeps only ranks visits what they give back, so it is the children that may be lost.
    #[cfg(not(export))]
    fn verify(&self, state: &S) -> Result<(), Stop> {
        self.inspector.unrank(state)?;
        self.inspector.children(state).iter().try_for_each(|(child, _)| self.inspector.unrank(child))?;
        self.inspector.further(state)
    }

    fn bits(&self) -> u32 {
        bits_for(self.count)
    }

    fn ranks(&self) -> Result<u64, Stop> {
        Ok(self.count)
    }

    #[inline(always)]
    fn pack_unchecked(&self, state: &S) -> Option<u64> {
        let rank = state.rank(self.inspector.cx);
        if rank < self.count { Some(rank) } else { self.note_stray(state.clone(), rank) }
    }

    #[inline(always)]
    fn state_of(&self, rank: u64) -> S {
        S::unrank(rank, self.inspector.cx)
    }

    fn confirm(&self) -> Result<(), Stop> {
        self.stray.get().cloned().map_or(Ok(()), Err)
    }
}
