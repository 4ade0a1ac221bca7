//! Where a recursion keeps its values: by hash, by key or by rank.

use std::hash::Hash;
use std::mem::{needs_drop, size_of};

use super::Recursion;
use crate::base::{Budget, Lease, LeasedVec, Stop, prefer_large_pages, unwind};
use crate::shapes::Shape;
use crate::store::Store;

pub(super) trait Memo<S: Recursion> {
    /// What a lookup has learnt of a state that has no value yet.
    type Place;

    fn recall(&mut self, state: &S) -> Result<S::Value, Self::Place>;

    fn memorise(&mut self, state: S, place: Self::Place, value: &S::Value) -> Result<(), Stop>;
}

/// The values of numbered keys.
pub(super) struct Hashed<'a, K, V> {
    keys: Store<'a, K>,
    values: LeasedVec<V>,
}

impl<'a, K: Eq + Hash, V: Clone> Hashed<'a, K, V> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Hashed { keys: Store::of_keys(budget), values: LeasedVec::new(budget) }
    }

    #[inline(always)]
    fn known(&self, key: &K) -> Option<V> {
        self.keys.find(key).map(|number| self.values[number].clone())
    }

    #[inline(never)]
    fn learn(&mut self, key: K, value: &V, owned_bytes: u64) -> Result<(), Stop> {
        if !self.keys.insert(key)?.1 {
            return Ok(());
        } else if needs_drop::<V>() {
            self.values.pay_for_heap(owned_bytes)?;
        }
        self.values.push(value.clone())
    }
}

impl<S: Recursion> Memo<S> for Hashed<'_, S, S::Value> {
    type Place = ();

    #[inline(always)]
    fn recall(&mut self, state: &S) -> Result<S::Value, ()> {
        self.known(state).ok_or(())
    }

    #[inline(always)]
    fn memorise(&mut self, state: S, _: (), value: &S::Value) -> Result<(), Stop> {
        self.learn(state, value, S::owned_bytes(value))
    }
}

#[cold]
#[inline(never)]
fn misfit<S: Recursion>(_shape: &impl Shape<Parts = S>, state: &S) -> ! {
    let finding = format!("{state:?} does not fit its shape");
    #[cfg(not(export))]
    let finding = finding + &_shape.misfit(state).map_or(String::new(), |field| format!(", in the field `{field}`"));
    unwind(Stop::broken(finding, "the shape must hold every state"))
}

pub(super) struct Packed<'a, H, F, K, V> {
    pub(super) shape: &'a H,
    pub(super) key_of: F,
    pub(super) hashed: Hashed<'a, K, V>,
}

impl<S: Recursion, H: Shape<Parts = S>, F: Fn(&S) -> Option<K>, K: Eq + Hash> Memo<S>
    for Packed<'_, H, F, K, S::Value>
{
    type Place = K;

    #[inline(always)]
    fn recall(&mut self, state: &S) -> Result<S::Value, K> {
        let Some(key) = (self.key_of)(state) else { misfit(self.shape, state) };
        self.hashed.known(&key).ok_or(key)
    }

    #[inline(always)]
    fn memorise(&mut self, _: S, key: K, value: &S::Value) -> Result<(), Stop> {
        self.hashed.learn(key, value, S::owned_bytes(value))
    }
}

/// The ranks of a block.
const BLOCK: u64 = 32;

/// A block gets room only once one of its values is known, so the corners of a shape that no state comes to cost little.
pub(super) struct Ranked<'a, H, V> {
    shape: &'a H,
    /// For each block: `its place in values << 32 | a bit for each value that is known`.
    blocks: LeasedVec<u64>,
    values: Vec<V>,
    /// For the values that there are, and not for the list's room, which is never touched.
    lease: Lease,
}

impl<'a, H: Shape, V> Ranked<'a, H, V> {
    pub(super) fn new(shape: &'a H, ranks: u64, budget: &Budget) -> Result<Self, Stop> {
        let blocks = LeasedVec::filled(ranks / BLOCK + 1, 0, budget)?;
        let mut values = Vec::new();
        // A list that never moves can lie in large pages. If the system refuses the addresses, it grows as any other.
        let _ =
            values.try_reserve_exact((ranks + BLOCK).min(budget.memory_left() / size_of::<V>().max(1) as u64) as usize);
        prefer_large_pages(&values);
        Ok(Ranked { shape, blocks, values, lease: budget.empty_lease() })
    }
}

impl<S: Recursion, H: Shape<Parts = S>> Ranked<'_, H, S::Value> {
    /// Fills a new block with its first value, which stands in for those that are not known.
    #[inline(never)]
    fn open_block(&mut self, block: usize, value: &S::Value) -> Result<(), Stop> {
        let place = self.values.len();
        self.lease.grow(BLOCK * (size_of::<S::Value>() as u64 + S::owned_bytes(value)))?;
        self.values.resize(place + BLOCK as usize, value.clone());
        self.blocks[block] = (place as u64) << 32;
        Ok(())
    }
}

impl<S: Recursion, H: Shape<Parts = S>> Memo<S> for Ranked<'_, H, S::Value> {
    type Place = u64;

    #[inline(always)]
    fn recall(&mut self, state: &S) -> Result<S::Value, u64> {
        let Some(rank) = self.shape.rank(state) else { misfit(self.shape, state) };
        let block = self.blocks[(rank / BLOCK) as usize];
        if block >> (rank % BLOCK) & 1 == 0 {
            return Err(rank);
        }
        let place = ((block >> 32) + rank % BLOCK) as usize;
        Ok(self.values[place].clone())
    }

    #[inline(always)]
    fn memorise(&mut self, _: S, rank: u64, value: &S::Value) -> Result<(), Stop> {
        let number = (rank / BLOCK) as usize;
        if self.blocks[number] == 0 {
            self.open_block(number, value)?;
        } else if needs_drop::<S::Value>() {
            self.lease.grow(S::owned_bytes(value))?;
        }
        let block = &mut self.blocks[number];
        *block |= 1 << (rank % BLOCK);
        self.values[((*block >> 32) + rank % BLOCK) as usize] = value.clone();
        Ok(())
    }
}

/// Keeps nothing, and so relies on neither `Eq` nor `Hash` nor a shape.
pub(super) struct Forgetful {
    pub(super) calls_left: u64,
}

impl<S: Recursion> Memo<S> for Forgetful {
    type Place = ();

    fn recall(&mut self, _: &S) -> Result<S::Value, ()> {
        let refuse = || unwind(Stop::capacity("`no-memo` takes up to a million calls"));
        self.calls_left = self.calls_left.checked_sub(1).unwrap_or_else(refuse);
        Err(())
    }

    fn memorise(&mut self, _: S, _: (), _: &S::Value) -> Result<(), Stop> {
        Ok(())
    }
}
