//! A model as a graph over keys or ranks. It is called through `dyn`, one batch at a time, so an engine over graphs is
//! compiled once for all models.

use std::marker::PhantomData;
use std::sync::atomic::AtomicUsize;

use super::Codec;
use crate::base::{Stop, accelerated, accelerated_into, prefetch};
use crate::search::SearchState;
use crate::search::model::{Edges, Forwards};

/// So many parents make a call through `dyn` cheap, and their children still fit the nearest cache.
pub(crate) const PARENTS_PER_BATCH: usize = 64;

/// The ranks whose two bits lie in one word.
pub(crate) const RANKS_PER_WORD: u64 = usize::BITS as u64 / 2;

/// The children of a batch of parents.
#[derive(Default)]
pub(crate) struct Children<'a, K> {
    pub(crate) keys: Vec<K>,
    /// For each parent, the place at which its children end.
    pub(crate) ends: Vec<usize>,
    /// The two bits of each rank, if the engine is going to read them. They are fetched while the model works.
    pub(crate) cells: &'a [AtomicUsize],
    /// Room for the graph's own work.
    pub(crate) spare: [Vec<u64>; 2],
}

impl<K> Children<'_, K> {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.keys.clear();
        self.ends.clear();
    }

    #[inline(always)]
    pub(crate) fn end_parent(&mut self) {
        self.ends.push(self.keys.len());
    }
}

#[inline(always)]
fn fetch(cells: &[AtomicUsize], rank: u64) {
    if !cells.is_empty() {
        prefetch(cells, (rank / RANKS_PER_WORD) as usize);
    }
}

impl Children<'_, u64> {
    #[inline(always)]
    pub(crate) fn push_rank(&mut self, rank: u64) {
        fetch(self.cells, rank);
        self.keys.push(rank);
    }
}

/// Each key stands for a class, and is its least.
pub(crate) trait Graph<K>: Sync {
    /// Replaces the children by those of these parents.
    fn expand(&self, parents: &[K], children: &mut Children<K>) -> Result<(), Stop>;

    fn is_goal(&self, key: K) -> bool;

    /// Tests, at one key, what the graph relies on and what is said of its moves.
    #[cfg(not(export))]
    fn verify(&self, key: K, moves: super::Moves) -> Result<(), Stop>;

    #[cfg(not(export))]
    fn shown(&self, key: K) -> String;

    /// The number of states in these classes, or `u64::MAX` if that is less.
    fn members(&self, keys: &[K]) -> u64 {
        keys.len() as u64
    }
}

#[cfg(not(export))]
pub(crate) fn verify<C: Codec>(codec: &C, state: &C::State, moves: super::Moves) -> Result<(), Stop> {
    codec.verify(state)?;
    if moves == super::Moves::Undoable { codec.inspector().undoable(state) } else { Ok(()) }
}

/// Replaces the children by the keys that the moves from these parents lead to. They are neither checked nor reduced.
#[inline(never)]
fn follow_all<C: Codec, E: Edges<C::State>>(codec: &C, parents: &[u64], children: &mut Children<u64>) {
    children.clear();
    #[cfg(not(export))]
    if C::GOES_BY_BATCHES {
        return follow_by_batches::<C, E>(codec, parents, children);
    }
    accelerated(
        #[inline(always)]
        || {
            let mut last = None;
            for &parent in parents {
                let state = match last.take() {
                    Some((state, old)) => codec.repack(state, parent, old),
                    None => codec.state_of(parent),
                };
                E::follow(
                    &state,
                    codec.context(),
                    #[inline(always)]
                    |child| {
                        let key = codec.pack_unchecked(&child).unwrap_or(parent);
                        if C::IS_SHAPE { children.keys.push(key) } else { children.push_rank(key) }
                    },
                );
                children.end_parent();
                if C::IS_SHAPE && std::mem::needs_drop::<C::State>() {
                    last = Some((state, parent));
                }
            }
        },
    );
}

#[inline(always)]
fn follow_by_batches<C: Codec, E: Edges<C::State>>(codec: &C, parents: &[u64], children: &mut Children<u64>) {
    let parents = codec.unpack_all(parents);
    let mut states = Vec::with_capacity(children.keys.capacity());
    let cx = codec.context();
    accelerated_into(
        &mut states,
        #[inline(always)]
        |states| {
            for parent in &parents {
                E::follow(
                    parent,
                    cx,
                    #[inline(always)]
                    |child| states.push(child),
                );
                children.ends.push(states.len());
            }
        },
    );
    codec.pack_all(&states, &mut children.keys);
}

/// A model over its keys of one word.
pub(crate) struct KeyGraph<'c, C>(pub(crate) &'c C);

impl<C: Codec + Sync> Graph<u64> for KeyGraph<'_, C> {
    fn expand(&self, parents: &[u64], children: &mut Children<u64>) -> Result<(), Stop> {
        follow_all::<C, Forwards>(self.0, parents, children);
        accelerated(
            #[inline(always)]
            || self.0.check(&children.keys),
        );
        self.0.confirm()?;
        self.0.reduce(&mut children.keys);
        self.0.confirm()
    }

    fn is_goal(&self, key: u64) -> bool {
        self.0.state_of(key).is_goal(self.0.context())
    }

    #[cfg(not(export))]
    fn verify(&self, key: u64, moves: super::Moves) -> Result<(), Stop> {
        verify(self.0, &self.0.state_of(key), moves)
    }

    #[cfg(not(export))]
    fn shown(&self, key: u64) -> String {
        self.0.inspector().shown(&self.0.state_of(key))
    }

    fn members(&self, keys: &[u64]) -> u64 {
        self.0.members(keys)
    }
}

/// A model over its ranks, forwards or backwards.
pub(crate) struct RankGraph<'c, C, E> {
    codec: &'c C,
    edges: PhantomData<fn(E)>,
}

impl<'c, C, E> RankGraph<'c, C, E> {
    pub(crate) fn new(codec: &'c C) -> Self {
        RankGraph { codec, edges: PhantomData }
    }
}

impl<C: Codec + Sync, E: Edges<C::State>> Graph<u64> for RankGraph<'_, C, E> {
    fn expand(&self, parents: &[u64], children: &mut Children<u64>) -> Result<(), Stop> {
        let [mut keys, mut spare] = std::mem::take(&mut children.spare);
        follow_all::<C, E>(self.codec, self.codec.unrank_all(parents, &mut keys), children);
        if C::IS_SHAPE {
            self.codec.reduce(&mut children.keys);
            self.codec.rank_all(&mut children.keys, &mut spare);
            children.keys.iter().for_each(|&rank| fetch(children.cells, rank));
        }
        children.spare = [keys, spare];
        self.codec.confirm()
    }

    fn is_goal(&self, rank: u64) -> bool {
        self.codec.unrank(rank).is_goal(self.codec.context())
    }

    #[cfg(not(export))]
    fn verify(&self, rank: u64, moves: super::Moves) -> Result<(), Stop> {
        let state = self.codec.unrank(rank);
        verify(self.codec, &state, moves).and_then(|()| E::verify(&state, &self.codec.inspector()))
    }

    #[cfg(not(export))]
    fn shown(&self, rank: u64) -> String {
        self.codec.inspector().shown(&self.codec.unrank(rank))
    }

    fn members(&self, ranks: &[u64]) -> u64 {
        if !self.codec.is_symmetric() {
            return ranks.len() as u64;
        }
        self.codec.members(self.codec.unrank_all(ranks, &mut Vec::new()))
    }
}
