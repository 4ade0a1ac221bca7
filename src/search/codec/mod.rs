//! From a state to its key and its rank, and back. A shape gives a codec, and so does [`Unrank`].
//!
//! The engines over keys and ranks see only a [`Codec`], and behind that only a [`Graph`](graph::Graph). The engines
//! that keep whole states take a shape through [`Class`].

mod class;
pub(crate) mod graph;
mod shaped;
mod space;
mod symmetry;

use std::sync::OnceLock;

pub use class::Class;
pub use shaped::{Moves, Shaped};
pub use space::Space;
pub use symmetry::Symmetry;

use super::model::rank_out_of_range;
use super::verify::Inspector;
use super::{Cost, Outcome, SearchState, Unrank};
use crate::base::Stop;
use crate::shapes::Key;

pub(crate) type Context<C> = <<C as Codec>::State as SearchState>::Context;

/// So many starts are tested as they were given. A search itself sees only their classes.
const TESTED_STARTS: usize = 64;

/// Moves cannot fail, so a state that has no key is only noted, and [`confirm`](Codec::confirm) reports it.
pub(crate) trait Codec {
    type State: SearchState;

    /// Only a shape has wide keys or symmetries, so the code for those is not compiled for other codecs.
    const IS_SHAPE: bool;

    fn context(&self) -> &Context<Self>;

    fn inspector(&self) -> Inspector<'_, Self::State>;

    /// Tests what its keys rely on, at one state.
    #[cfg(not(export))]
    fn verify(&self, state: &Self::State) -> Result<(), Stop>;

    /// The bits of a key.
    fn bits(&self) -> u32;

    /// The number of ranks, for an engine that needs them.
    fn ranks(&self) -> Result<u64, Stop>;

    fn pack<K: Key>(&self, state: &Self::State) -> Option<K>;

    fn unpack<K: Key>(&self, key: K) -> Self::State;

    fn rank(&self, state: &Self::State) -> Option<u64>;

    fn unrank(&self, rank: u64) -> Self::State;

    fn rank_of_key<K: Key>(&self, key: K) -> u64;

    fn key_of_rank(&self, rank: u64) -> u64;

    /// Fails if a state has had no key.
    fn confirm(&self) -> Result<(), Stop>;

    /// Whether a key stands for a class of states.
    #[inline(always)]
    fn is_symmetric(&self) -> bool {
        false
    }

    /// Replaces each key by the least of its class.
    #[inline(always)]
    fn reduce<K: Key>(&self, _keys: &mut [K]) {}

    /// The number of states in the classes of these keys.
    fn members<K: Key>(&self, keys: &[K]) -> u64 {
        keys.len() as u64
    }

    /// The least key of a state's class.
    #[inline(always)]
    fn class_key<K: Key>(&self, state: &Self::State) -> Option<K> {
        let mut keys = [self.pack(state)?];
        if self.is_symmetric() {
            self.reduce(&mut keys);
        }
        Some(keys[0])
    }

    /// The rank of the least key of a state's class.
    #[inline(always)]
    fn class_rank(&self, state: &Self::State) -> Option<u64> {
        if self.is_symmetric() {
            self.class_key::<u64>(state).map(|key| self.rank_of_key(key))
        } else {
            self.rank(state)
        }
    }

    /// The key of each state's class, once for each state that differs from the others.
    fn class_keys<K: Key>(&self, states: &[Self::State]) -> Result<Vec<K>, Stop> {
        #[cfg(not(export))]
        states.iter().take(TESTED_STARTS).try_for_each(|state| self.verify(state))?;
        let mut keys = Vec::new();
        for state in states {
            keys.push(self.pack(state).unwrap_or_default());
        }
        keys.sort_unstable();
        keys.dedup();
        self.reduce(&mut keys);
        self.confirm().map(|()| keys)
    }

    /// As [`class_keys`](Codec::class_keys), in ranks.
    fn class_ranks(&self, states: &[Self::State]) -> Result<Vec<u64>, Stop> {
        let mut ranks = self.class_keys::<u64>(states)?;
        for rank in &mut ranks {
            *rank = self.rank_of_key(*rank);
        }
        Ok(ranks)
    }

    /// The real path from one of the starts that goes through the classes of these keys.
    fn lift(&self, starts: &[Self::State], keys: &[u128]) -> Result<Outcome<Self::State>, Stop> {
        let mut states: Vec<Self::State> = Vec::new();
        for &key in keys {
            let mut cheapest: Option<(u64, Self::State)> = None;
            let consider: &mut dyn FnMut(u64, Self::State) = &mut |cost, state| {
                if self.class_key(&state) == Some(key) && !cheapest.as_ref().is_some_and(|best| best.0 <= cost) {
                    cheapest = Some((cost, state));
                }
            };
            match states.last() {
                Some(last) => last.successors(self.context(), |_, next, cost| consider(cost.weight(), next)),
                None => starts.iter().for_each(|start| consider(0, start.clone())),
            }
            let lost =
                || Stop::model("the path cannot be rebuilt: a symmetry does not keep the moves; --verify-all finds it");
            states.push(cheapest.ok_or_else(lost)?.1);
        }
        Outcome::through(states, self.context())
    }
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
        u64::BITS - self.count.saturating_sub(1).leading_zeros()
    }

    fn ranks(&self) -> Result<u64, Stop> {
        Ok(self.count)
    }

    #[inline(always)]
    fn pack<K: Key>(&self, state: &S) -> Option<K> {
        self.rank(state).map(K::from)
    }

    #[inline(always)]
    fn unpack<K: Key>(&self, key: K) -> S {
        self.unrank(key.low())
    }

    #[inline(always)]
    fn rank(&self, state: &S) -> Option<u64> {
        let rank = state.rank(self.inspector.cx);
        if rank < self.count { Some(rank) } else { self.note_stray(state.clone(), rank) }
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> S {
        S::unrank(rank, self.inspector.cx)
    }

    #[inline(always)]
    fn rank_of_key<K: Key>(&self, key: K) -> u64 {
        key.low()
    }

    #[inline(always)]
    fn key_of_rank(&self, rank: u64) -> u64 {
        rank
    }

    fn confirm(&self) -> Result<(), Stop> {
        self.stray.get().cloned().map_or(Ok(()), Err)
    }
}
