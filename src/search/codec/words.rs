//! A model as a graph over keys of any width. It is compiled once for each model, and the engines once for each width.

use super::Codec;
use super::graph::{Children, Graph};
use crate::base::Stop;
use crate::search::SearchState;
use crate::shapes::{AnyKey, Key, MOST_KEY_BITS, Wide};

/// Emits the states that one step leads to from a state.
pub(crate) type Follow<S> = fn(&S, &<S as SearchState>::Context, &mut dyn FnMut(S));

/// As [`Graph`], where keys lie one after another as words.
pub(crate) trait AnyGraph: Sync {
    fn key_words(&self) -> usize;

    /// Adds the children of one parent.
    fn add_children(&self, parent: &[u64], children: &mut Vec<u64>) -> Result<(), Stop>;

    fn is_goal_at(&self, key: &[u64]) -> bool;

    #[cfg(not(export))]
    fn verify_at(&self, key: &[u64], moves: super::Moves) -> Result<(), Stop>;

    #[cfg(not(export))]
    fn shown_at(&self, key: &[u64]) -> String;

    fn members_of(&self, keys: &[u64]) -> u64;
}

pub(crate) struct WordGraph<'c, C: Codec> {
    pub(crate) codec: &'c C,
    pub(crate) follow: Follow<C::State>,
}

impl<'c, C: Codec> WordGraph<'c, C> {
    pub(crate) fn forwards(codec: &'c C) -> Self {
        WordGraph { codec, follow: |state, cx, emit| state.successors(cx, |_, child, _| emit(child)) }
    }
}

impl<C: Codec + Sync> AnyGraph for WordGraph<'_, C> {
    fn key_words(&self) -> usize {
        self.codec.words()
    }

    fn add_children(&self, parent: &[u64], children: &mut Vec<u64>) -> Result<(), Stop> {
        let codec = self.codec;
        let known = children.len();
        (self.follow)(&codec.unpack_words(parent), codec.context(), &mut |child| {
            children.extend_from_slice(codec.pack_words(&child).as_deref().unwrap_or(parent))
        });
        codec.reduce(&mut children[known..]);
        codec.confirm()
    }

    fn is_goal_at(&self, key: &[u64]) -> bool {
        self.codec.unpack_words(key).is_goal(self.codec.context())
    }

    #[cfg(not(export))]
    fn verify_at(&self, key: &[u64], moves: super::Moves) -> Result<(), Stop> {
        super::graph::verify(self.codec, &self.codec.unpack_words(key), moves)
    }

    #[cfg(not(export))]
    fn shown_at(&self, key: &[u64]) -> String {
        self.codec.inspector().shown(&self.codec.unpack_words(key))
    }

    fn members_of(&self, keys: &[u64]) -> u64 {
        self.codec.members(keys)
    }
}

/// Such a graph, for an engine whose keys have a fixed width.
pub(crate) struct Padded<'g>(pub(crate) &'g dyn AnyGraph);

impl Padded<'_> {
    fn words_of<K: Key>(&self, key: K) -> AnyKey {
        key.to_words(self.0.key_words())
    }

    pub(crate) fn keys_of<K: Key>(&self, words: &[u64]) -> Vec<K> {
        words.chunks_exact(self.0.key_words()).map(K::from_words).collect()
    }

    /// The keys one after another.
    pub(crate) fn flattened<K: Key>(&self, keys: &[K]) -> Vec<u64> {
        keys.iter().flat_map(|&key| self.words_of(key)).collect()
    }
}

impl<K: Key> Graph<K> for Padded<'_> {
    fn expand(&self, parents: &[K], children: &mut Children<K>) -> Result<(), Stop> {
        children.clear();
        for &parent in parents {
            let words = &mut children.spare[0];
            words.clear();
            self.0.add_children(&self.words_of(parent), words)?;
            children.keys.extend(words.chunks_exact(self.0.key_words()).map(K::from_words));
            children.end_parent();
        }
        Ok(())
    }

    fn is_goal(&self, key: K) -> bool {
        self.0.is_goal_at(&self.words_of(key))
    }

    #[cfg(not(export))]
    fn verify(&self, key: K, moves: super::Moves) -> Result<(), Stop> {
        self.0.verify_at(&self.words_of(key), moves)
    }

    #[cfg(not(export))]
    fn shown(&self, key: K) -> String {
        self.0.shown_at(&self.words_of(key))
    }

    fn members(&self, keys: &[K]) -> u64 {
        self.0.members_of(&self.flattened(keys))
    }
}

/// Work that is written for keys of any fixed width.
pub(crate) trait OverKeys {
    type Output;

    fn over<K: Key>(self) -> Result<Self::Output, Stop>;
}

/// Does the work with the narrowest keys that have so many bits and one to spare. Those are a part of the stored format.
pub(crate) fn over_wide_keys<W: OverKeys>(bits: u32, work: W) -> Result<W::Output, Stop> {
    match bits {
        0..=127 => work.over::<u128>(),
        128..=255 => work.over::<Wide<4>>(),
        256..=511 => work.over::<Wide<8>>(),
        512..=MOST_KEY_BITS => work.over::<Wide<16>>(),
        _ => Err(Stop::capacity("a state of this shape takes more than 1023 bits")),
    }
}
