//! Two layers of states with their values, and the step from one to the other.

use std::marker::PhantomData;
use std::ops::Range;

use super::index::Index;
use crate::base::{Budget, Lease, LeasedVec, Meter, Stop};
use crate::dp::Semiring;
use crate::dp::sweep::{Method, Sweep};
use crate::dp::walk::Walk;

/// The engine of a walk and an index, whose large steps `C` takes.
pub(crate) struct Layers<'w, W, I, C> {
    walk: &'w W,
    index: I,
    crew: PhantomData<C>,
}

impl<'w, W, I, C> Layers<'w, W, I, C> {
    pub(crate) fn new(walk: &'w W, index: I) -> Self {
        Layers { walk, index, crew: PhantomData }
    }
}

/// Who takes a large step.
pub(crate) trait Crew<W: Walk, I: Index<W::State>> {
    /// Fills the table's next layer, and gives the size of the largest gain; `None` leaves that to the table.
    fn take_step<R: Semiring>(table: &mut Table<W, I, R>, step: usize) -> Option<Result<u64, Stop>>;
}

/// For a model that threads may not share.
pub(crate) struct Alone;

impl<W: Walk, I: Index<W::State>> Crew<W, I> for Alone {
    fn take_step<R: Semiring>(_: &mut Table<W, I, R>, _: usize) -> Option<Result<u64, Stop>> {
        None
    }
}

impl<W: Walk, I: Index<W::State>, C: Crew<W, I>> Method<W::State> for Layers<'_, W, I, C> {
    fn table<'a, R: Semiring>(
        &'a self,
        semiring: &'a R,
        budget: &'a Budget,
    ) -> Box<dyn Sweep<W::State, R::Value> + 'a> {
        let rules = Rules { walk: self.walk, index: &self.index, semiring, budget };
        Box::new(Table {
            rules,
            layer: Vec::new(),
            next: Vec::new(),
            meter: budget.meter(),
            take_large_step: C::take_step,
        })
    }
}

pub(crate) struct Shard<K, V> {
    keys: K,
    pub(super) values: LeasedVec<V>,
    /// The heap that the values own, and the most that they ever did.
    heap_bytes: u64,
    heap: Lease,
}

pub(crate) struct Rules<'a, W, I, R> {
    pub(super) walk: &'a W,
    pub(super) index: &'a I,
    pub(super) semiring: &'a R,
    pub(super) budget: &'a Budget,
}

pub(crate) struct Table<'a, W: Walk, I: Index<W::State>, R: Semiring> {
    pub(super) rules: Rules<'a, W, I, R>,
    pub(super) layer: Vec<Shard<I::Keys<'a>, R::Value>>,
    pub(super) next: Vec<Shard<I::Keys<'a>, R::Value>>,
    meter: Meter<'a>,
    take_large_step: fn(&mut Self, usize) -> Option<Result<u64, Stop>>,
}

impl<'a, W: Walk, I: Index<W::State>, R: Semiring> Rules<'a, W, I, R> {
    /// Makes a layer empty, in the room that it has.
    fn clear(&self, layer: &mut Vec<Shard<I::Keys<'a>, R::Value>>, slots_before: usize) -> Result<(), Stop> {
        let Rules { index, semiring, budget, .. } = *self;
        let shards = index.shards(slots_before);
        if layer.len() != shards {
            layer.clear();
            // A layer that cannot fit is refused whole.
            drop(budget.reserve_for::<R::Value>((index.first_slots(0) as u64).saturating_mul(shards as u64 - 1))?);
            for _ in 0..shards {
                layer.push(Shard {
                    keys: index.no_keys(budget),
                    values: LeasedVec::new(budget),
                    heap_bytes: 0,
                    heap: budget.empty_lease(),
                });
            }
        }
        for (number, shard) in layer.iter_mut().enumerate() {
            index.clear(&mut shard.keys, budget);
            shard.values.refill(index.first_slots(number), semiring.zero())?;
            shard.heap_bytes = 0;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn receive(
        &self,
        shard: &mut Shard<I::Keys<'a>, R::Value>,
        key: I::Key,
        value: &R::Value,
    ) -> Result<(), Stop> {
        let slot = self.index.slot(&mut shard.keys, key)?;
        let heap = self.semiring.heap_bytes(value);
        if heap > 0 && shard.values.get(slot).map_or(true, |sum| self.semiring.is_zero(sum)) {
            shard.heap_bytes += heap;
            shard.heap.raise_to(shard.heap_bytes)?;
        }
        match shard.values.get_mut(slot) {
            Some(sum) => *sum = self.semiring.add(sum, value),
            None => shard.values.push(value.clone())?,
        }
        Ok(())
    }

    /// Sends the value of each transition from these slots on, with its shard among so many and its key. Gives the size of
    /// the largest gain.
    #[inline(always)]
    pub(super) fn expand(
        &self,
        step: usize,
        (number, slots): (usize, Range<usize>),
        layer: &[Shard<I::Keys<'a>, R::Value>],
        shards: usize,
        meter: &mut Meter,
        mut send: impl FnMut(usize, I::Key, R::Value) -> Result<(), Stop>,
    ) -> Result<u64, Stop> {
        let Shard { keys, values, .. } = &layer[number];
        let mut largest_gain = 0;
        let mut failure = None;
        for slot in slots {
            let value = &values[slot];
            if self.semiring.is_zero(value) {
                continue;
            }
            meter.tick(1)?;
            self.walk.transitions(step, &self.index.state(keys, number, slot), |to, gain| {
                largest_gain = gain.unsigned_abs().max(largest_gain);
                let located = self.index.locate(to, shards);
                if let Err(stop) = located.and_then(|(shard, key)| send(shard, key, self.semiring.extend(value, gain)))
                {
                    failure = Some(stop);
                }
            })?;
            if let Some(stop) = failure {
                return Err(stop);
            }
        }
        Ok(largest_gain)
    }
}

impl<W: Walk, I: Index<W::State>, R: Semiring> Table<'_, W, I, R> {
    fn take_small_step(&mut self, step: usize) -> Result<u64, Stop> {
        let Table { rules, layer, next, meter, .. } = self;
        let shards = next.len();
        let mut largest_gain = 0;
        for (number, shard) in layer.iter().enumerate() {
            let send = |shard: usize, key, value| rules.receive(&mut next[shard], key, &value);
            largest_gain =
                rules.expand(step, (number, 0..shard.values.len()), layer, shards, meter, send)?.max(largest_gain);
        }
        Ok(largest_gain)
    }
}

impl<W: Walk, I: Index<W::State>, R: Semiring> Sweep<W::State, R::Value> for Table<'_, W, I, R> {
    fn load(&mut self, _: usize, entries: &[(W::State, R::Value)]) -> Result<(), Stop> {
        self.rules.clear(&mut self.layer, entries.len())?;
        for (state, value) in entries {
            let (shard, key) = self.rules.index.locate(state.clone(), self.layer.len())?;
            self.rules.receive(&mut self.layer[shard], key, value)?;
        }
        Ok(())
    }

    fn advance(&mut self, step: usize) -> Result<u64, Stop> {
        let mut slots = 0;
        self.layer.iter().for_each(|shard| slots += shard.values.len());
        // A layer without a state takes time too, so the limits must still be looked at.
        if slots > 256 || step % 256 == 0 {
            self.rules.budget.spend(0)?;
        }
        self.rules.clear(&mut self.next, slots)?;
        let large_step = if slots > 4096 { (self.take_large_step)(self, step) } else { None };
        let largest_gain = large_step.unwrap_or_else(|| self.take_small_step(step))?;
        std::mem::swap(&mut self.layer, &mut self.next);
        Ok(largest_gain)
    }

    fn visit(&self, see: &mut dyn FnMut(&W::State, &R::Value)) {
        for (number, shard) in self.layer.iter().enumerate() {
            for (slot, value) in shard.values.iter().enumerate() {
                if !self.rules.semiring.is_zero(value) {
                    see(&self.rules.index.state(&shard.keys, number, slot), value);
                }
            }
        }
    }
}
