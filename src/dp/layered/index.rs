//! The two ways for a layer to find a state's value: by its hash, or by its rank.

use std::hash::Hash;
use std::mem::size_of;

use super::ShapedDp;
use crate::base::{HashMap, Stop, hashed_heap_bytes, steady_hash};
use crate::shapes::Shape;

/// A large layer is cut into so many shards, each of which one thread fills at a time.
const SHARDS: usize = 32;

/// Where a layer keeps each state. Neither the shards nor the order within one may depend on the threads.
pub(super) trait Index<S>: Sync {
    /// A state on its way to its shard.
    type Key: Send + Sync;
    /// What a shard knows beside its values.
    type Keys: Default + Send + Sync;

    /// The slots that each shard of a new layer begins with, given those of the layer before.
    fn shards(&self, slots_before: usize) -> Vec<usize>;

    /// A state's shard among so many, and its key.
    fn locate(&self, state: S, shards: usize) -> Result<(usize, Self::Key), Stop>;

    /// The key's slot. A key that had none gets the one after the last.
    fn slot(&self, keys: &mut Self::Keys, key: &Self::Key) -> usize;

    fn state(&self, keys: &Self::Keys, shard: usize, slot: usize) -> S;

    /// The memory for a further slot, beside its value.
    fn slot_bytes(&self, key: &Self::Key) -> u64;
}

pub(super) struct Hashed;

pub(super) struct HashedKeys<S> {
    /// In the order of their arrival, so that a witness never depends on the hash table.
    states: Vec<S>,
    slots: HashMap<S, usize>,
}

impl<S> Default for HashedKeys<S> {
    fn default() -> Self {
        HashedKeys { states: Vec::new(), slots: HashMap::default() }
    }
}

impl<S: Clone + Eq + Hash + Send + Sync> Index<S> for Hashed {
    type Key = S;
    type Keys = HashedKeys<S>;

    fn shards(&self, slots_before: usize) -> Vec<usize> {
        vec![0; if slots_before > 4096 { SHARDS } else { 1 }]
    }

    #[inline(always)]
    fn locate(&self, state: S, shards: usize) -> Result<(usize, S), Stop> {
        Ok(((steady_hash(&state) >> 32) as usize & (shards - 1), state))
    }

    #[inline(always)]
    fn slot(&self, keys: &mut HashedKeys<S>, state: &S) -> usize {
        if let Some(&slot) = keys.slots.get(state) {
            return slot;
        }
        keys.slots.insert(state.clone(), keys.states.len());
        keys.states.push(state.clone());
        keys.states.len() - 1
    }

    #[inline(always)]
    fn state(&self, keys: &HashedKeys<S>, _: usize, slot: usize) -> S {
        keys.states[slot].clone()
    }

    /// A hash table is at least 7/16 full.
    fn slot_bytes(&self, state: &S) -> u64 {
        (size_of::<S>() + 2 * size_of::<(S, usize)>()) as u64 + 2 * hashed_heap_bytes(state)
    }
}

pub(super) struct Ranked<M: ShapedDp> {
    shape: M::Shape,
    count: usize,
    /// The low bits of a rank are its slot, and the others its shard.
    slot_bits: u32,
}

impl<M: ShapedDp> Ranked<M> {
    pub(super) fn new(shape: M::Shape) -> Result<Self, Stop> {
        let count = shape.count().and_then(|count| usize::try_from(count).ok());
        let count = count.ok_or_else(|| Stop::capacity("the shape is too large to rank"))?;
        Ok(Ranked { shape, count, slot_bits: (count / SHARDS).max(4096).ilog2() + 1 })
    }
}

impl<M: ShapedDp> Index<M::State> for Ranked<M> {
    type Key = usize;
    type Keys = ();

    fn shards(&self, _: usize) -> Vec<usize> {
        let slots = 1 << self.slot_bits;
        (0..self.count).step_by(slots).map(|first| slots.min(self.count - first)).collect()
    }

    #[inline(always)]
    fn locate(&self, state: M::State, _: usize) -> Result<(usize, usize), Stop> {
        let parts = M::parts(&state);
        match self.shape.rank(&parts).filter(|_| M::from_parts(parts) == state) {
            Some(rank) => Ok(((rank >> self.slot_bits) as usize, rank as usize & ((1 << self.slot_bits) - 1))),
            None => Err(Stop::model(format!("{state:?} does not fit its shape, or does not come back from its parts"))),
        }
    }

    #[inline(always)]
    fn slot(&self, _: &mut (), &slot: &usize) -> usize {
        slot
    }

    #[inline(always)]
    fn state(&self, _: &(), shard: usize, slot: usize) -> M::State {
        M::from_parts(self.shape.unrank((shard << self.slot_bits | slot) as u64))
    }

    fn slot_bytes(&self, _: &usize) -> u64 {
        0
    }
}
