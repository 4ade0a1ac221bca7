//! The two ways for a layer to find a state's value: by its hash, or by its rank.

use std::hash::Hash;

use crate::base::{Budget, Stop, hash_of};
use crate::dp::{Mask, ShapedDp};
use crate::shapes::Shape;
use crate::store::Store;

/// A large layer is cut into so many shards, each of which one thread fills at a time.
const SHARDS: usize = 32;

/// Where a layer keeps each state. Neither the shards nor the order within one may depend on the threads.
pub(crate) trait Index<S> {
    /// A state on its way to its shard.
    type Key: Clone;
    /// What a shard knows beside its values.
    type Keys<'a>;

    /// The shards of a new layer, given the slots of the one before.
    fn shards(&self, slots_before: usize) -> usize;

    /// The slots that a shard begins with.
    fn first_slots(&self, shard: usize) -> usize;

    fn no_keys<'a>(&self, budget: &'a Budget) -> Self::Keys<'a>;

    fn clear<'a>(&self, keys: &mut Self::Keys<'a>, budget: &'a Budget);

    /// A state's shard among so many, and its key.
    fn locate(&self, state: S, shards: usize) -> Result<(usize, Self::Key), Stop>;

    /// The key's slot. A key that had none gets the one after the last.
    fn slot(&self, keys: &mut Self::Keys<'_>, key: Self::Key) -> Result<usize, Stop>;

    fn state(&self, keys: &Self::Keys<'_>, shard: usize, slot: usize) -> S;
}

pub(crate) struct Hashed;

impl<S: Clone + Eq + Hash> Index<S> for Hashed {
    type Key = S;
    type Keys<'a> = Store<'a, S>;

    fn shards(&self, slots_before: usize) -> usize {
        if slots_before > 4096 { SHARDS } else { 1 }
    }

    fn first_slots(&self, _: usize) -> usize {
        0
    }

    fn no_keys<'a>(&self, budget: &'a Budget) -> Store<'a, S> {
        Store::of_keys(budget)
    }

    fn clear<'a>(&self, keys: &mut Store<'a, S>, budget: &'a Budget) {
        if std::mem::needs_drop::<S>() {
            *keys = Store::of_keys(budget);
        } else {
            keys.clear();
        }
    }

    /// A store goes by the top bits of a hash, and so the shards by the lowest.
    #[inline(always)]
    fn locate(&self, state: S, shards: usize) -> Result<(usize, S), Stop> {
        Ok((hash_of(&state) as usize & (shards - 1), state))
    }

    #[inline(always)]
    fn slot(&self, keys: &mut Store<S>, state: S) -> Result<usize, Stop> {
        Ok(keys.insert(state)?.0)
    }

    #[inline(always)]
    fn state(&self, keys: &Store<S>, _: usize, slot: usize) -> S {
        keys.states()[slot].clone()
    }
}

/// A dense rank for each state.
pub(crate) trait Ranking<S> {
    fn count(&self) -> Option<u64>;
    fn rank(&self, state: S) -> Result<u64, Stop>;
    fn unrank(&self, rank: u64) -> S;
}

pub(crate) struct ByShape<M: ShapedDp>(pub(crate) M::Shape);

impl<M: ShapedDp> ByShape<M> {
    #[cold]
    fn misfit(&self, state: &M::State) -> Stop {
        #[cfg(not(export))]
        if let Some(field) = self.0.misfit(&M::parts(state)) {
            return Stop::model(format!("{state:?} does not fit its shape, in the field `{field}`"));
        }
        Stop::model(format!("{state:?} does not fit its shape, or does not come back from its parts"))
    }
}

impl<M: ShapedDp> Ranking<M::State> for ByShape<M> {
    fn count(&self) -> Option<u64> {
        self.0.count()
    }

    #[inline(always)]
    fn rank(&self, state: M::State) -> Result<u64, Stop> {
        M::rank_by(&state, &self.0).ok_or_else(|| self.misfit(&state))
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> M::State {
        M::from_parts(self.0.unrank(rank))
    }
}

/// The masks of so many bits.
pub(crate) struct ByMask(pub(crate) u32);

impl Ranking<Mask> for ByMask {
    fn count(&self) -> Option<u64> {
        1u64.checked_shl(self.0)
    }

    #[inline(always)]
    fn rank(&self, mask: Mask) -> Result<u64, Stop> {
        Ok(mask)
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Mask {
        rank
    }
}

pub(crate) struct Ranked<T> {
    ranking: T,
    count: usize,
    /// The low bits of a rank are its slot, and the others its shard.
    slot_bits: u32,
}

impl<T> Ranked<T> {
    pub(crate) fn new<S>(ranking: T) -> Result<Self, Stop>
    where
        T: Ranking<S>,
    {
        let count = ranking.count().and_then(|count| usize::try_from(count).ok());
        let count = count.ok_or_else(|| Stop::capacity("the shape is too large to rank"))?;
        Ok(Ranked { ranking, count, slot_bits: (count / SHARDS).max(4096).ilog2() + 1 })
    }
}

impl<S, T: Ranking<S>> Index<S> for Ranked<T> {
    type Key = usize;
    type Keys<'a> = ();

    fn shards(&self, _: usize) -> usize {
        (self.count.saturating_sub(1) >> self.slot_bits) + 1
    }

    fn first_slots(&self, shard: usize) -> usize {
        (self.count - (shard << self.slot_bits)).min(1 << self.slot_bits)
    }

    fn no_keys(&self, _: &Budget) {}

    fn clear(&self, _: &mut (), _: &Budget) {}

    #[inline(always)]
    fn locate(&self, state: S, _: usize) -> Result<(usize, usize), Stop> {
        let rank = self.ranking.rank(state)? as usize;
        Ok((rank >> self.slot_bits, rank & ((1 << self.slot_bits) - 1)))
    }

    #[inline(always)]
    fn slot(&self, _: &mut (), slot: usize) -> Result<usize, Stop> {
        Ok(slot)
    }

    #[inline(always)]
    fn state(&self, _: &(), shard: usize, slot: usize) -> S {
        self.ranking.unrank((shard << self.slot_bits | slot) as u64)
    }
}
