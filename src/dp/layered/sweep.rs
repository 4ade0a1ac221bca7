//! From layer to layer in rounds: threads list the transitions from runs of states, and then fill the shards with them.

use std::mem::size_of;
use std::ops::Range;

use super::LayeredDp;
use super::index::Index;
use crate::base::{Budget, Lease, Stop, each_chunk, share_out};
use crate::dp::{Best, MAX, MIN, Semiring, Solution};

const SLOTS_PER_TASK: usize = 1024;
const TASKS_PER_ROUND: usize = 64;

struct Shard<K, V> {
    keys: K,
    values: Vec<V>,
    /// The slots that the lease is for.
    room: usize,
    lease: Lease,
}

type Layer<K, V> = Vec<Shard<K, V>>;

/// The transitions of one task, by the shards that they lead to.
struct Arrivals<K, V> {
    lists: Vec<Vec<(K, V)>>,
    largest_gain: u64,
    _lease: Lease,
}

pub(super) struct Sweep<'a, I, M, R> {
    pub(super) index: &'a I,
    pub(super) model: &'a M,
    pub(super) semiring: &'a R,
    pub(super) budget: &'a Budget,
}

impl<I: Index<M::State>, M: LayeredDp, R: Semiring> Sweep<'_, I, M, R> {
    fn empty_layer(&self, slots_before: usize) -> Result<Layer<I::Keys, R::Value>, Stop> {
        let sizes = self.index.shards(slots_before);
        // A layer that cannot fit is refused whole.
        drop(self.budget.reserve_for::<R::Value>(sizes.iter().sum::<usize>() as u64)?);
        let shard = |room: usize| {
            let lease = self.budget.reserve_for::<R::Value>(room as u64)?;
            Ok(Shard { keys: I::Keys::default(), values: vec![self.semiring.zero(); room], room, lease })
        };
        sizes.into_iter().map(shard).collect()
    }

    #[inline(always)]
    fn receive(&self, shard: &mut Shard<I::Keys, R::Value>, key: &I::Key, value: &R::Value) -> Result<(), Stop> {
        let slot = self.index.slot(&mut shard.keys, key);
        let heap = self.semiring.heap_bytes(value);
        if let Some(sum) = shard.values.get_mut(slot) {
            if heap > 0 && self.semiring.is_zero(sum) {
                self.budget.extend(&mut shard.lease, heap)?;
            }
            *sum = self.semiring.add(sum, value);
            return Ok(());
        }
        if slot == shard.room {
            let more = shard.room.max(8);
            let each = size_of::<R::Value>() as u64 + heap + self.index.slot_bytes(key);
            self.budget.extend(&mut shard.lease, more as u64 * each)?;
            shard.room += more;
        }
        shard.values.push(value.clone());
        Ok(())
    }

    fn first_layer(&self) -> Result<Layer<I::Keys, R::Value>, Stop> {
        let mut layer = self.empty_layer(0)?;
        let (shard, key) = self.index.locate(self.model.start(), layer.len())?;
        self.receive(&mut layer[shard], &key, &self.semiring.single(0))?;
        Ok(layer)
    }

    /// The states in these slots of a shard that some walk reaches, with their values.
    fn entries<'s>(
        &'s self,
        layer: &'s [Shard<I::Keys, R::Value>],
        shard: usize,
        slots: Range<usize>,
    ) -> impl Iterator<Item = (M::State, &'s R::Value)> {
        let Shard { keys, values, .. } = &layer[shard];
        let reached = slots.filter(move |&slot| !self.semiring.is_zero(&values[slot]));
        reached.map(move |slot| (self.index.state(keys, shard, slot), &values[slot]))
    }

    fn all_entries<'s>(
        &'s self,
        layer: &'s [Shard<I::Keys, R::Value>],
    ) -> impl Iterator<Item = (M::State, &'s R::Value)> {
        (0..layer.len()).flat_map(move |shard| self.entries(layer, shard, 0..layer[shard].values.len()))
    }

    fn expand<'s>(
        &self,
        step: usize,
        entries: impl Iterator<Item = (M::State, &'s R::Value)>,
        shards: usize,
    ) -> Result<Arrivals<I::Key, R::Value>, Stop>
    where
        R::Value: 's,
    {
        let mut lists = Vec::from_iter((0..shards).map(|_| Vec::new()));
        let mut largest_gain = 0;
        let mut lease = self.budget.empty_lease();
        let mut meter = self.budget.meter();
        for (from, value) in entries {
            let mut result = meter.tick(1);
            self.model.transitions(step, &from, |to, gain| {
                let send = || {
                    let (shard, key) = self.index.locate(to, shards)?;
                    let value = self.semiring.extend_wide(value, gain).ok_or_else(Stop::overflow)?;
                    self.budget.make_room(&mut lists[shard], 1, &mut lease)?;
                    lists[shard].push((key, value));
                    Ok(())
                };
                if let Err(stop) = send() {
                    result = Err(stop);
                }
                largest_gain = gain.unsigned_abs().max(largest_gain);
            });
            result?;
        }
        Ok(Arrivals { lists, largest_gain, _lease: lease })
    }

    /// The layer after this step, and the size of the step's largest gain.
    #[allow(clippy::type_complexity)]
    fn advance(
        &self,
        step: usize,
        layer: &[Shard<I::Keys, R::Value>],
    ) -> Result<(Layer<I::Keys, R::Value>, u64), Stop> {
        self.budget.reach(step as u64);
        self.budget.spend(0)?;
        let mut tasks = Vec::new();
        for (shard, len) in layer.iter().map(|shard| shard.values.len()).enumerate() {
            tasks.extend((0..len).step_by(SLOTS_PER_TASK).map(|first| (shard, first..len.min(first + SLOTS_PER_TASK))));
        }
        let slots = layer.iter().map(|shard| shard.values.len()).sum();
        let is_large = slots > 4 * SLOTS_PER_TASK;
        let mut next = self.empty_layer(slots)?;
        let shards = next.len();
        let mut largest_gain = 0;
        for round in tasks.chunks(TASKS_PER_ROUND) {
            let arrivals = share_out(round.len(), is_large, |task| {
                let (shard, slots) = round[task].clone();
                self.expand(step, self.entries(layer, shard, slots), shards)
            })?;
            each_chunk(&mut next, 1, |shard, filled| {
                let mut due = arrivals.iter().flat_map(|task| &task.lists[shard]);
                due.try_for_each(|(key, value)| self.receive(&mut filled[0], key, value))
            })?;
            largest_gain = arrivals.iter().map(|task| task.largest_gain).fold(largest_gain, u64::max);
        }
        Ok((next, largest_gain))
    }

    fn value(&self) -> Result<R::Output, Stop> {
        let mut layer = self.first_layer()?;
        let mut reach = 0;
        for step in 0..self.model.steps() {
            let (next, largest_gain) = self.advance(step, &layer)?;
            layer = next;
            reach += u128::from(largest_gain);
        }
        let accepted = self.all_entries(&layer).filter(|(state, _)| self.model.accepts(state));
        let sum = accepted.fold(self.semiring.zero(), |sum, (_, value)| self.semiring.add(&sum, value));
        self.semiring.finish(sum, reach)
    }

    pub(super) fn census(&self) -> Result<M::State, Stop> {
        let mut layer = self.first_layer()?;
        let mut last = self.model.start();
        for step in 0..=self.model.steps() {
            let Some((state, _)) = self.all_entries(&layer).next() else { break };
            last = state;
            if !self.budget.finish_layer(step, self.all_entries(&layer).count() as u64) || step == self.model.steps() {
                break;
            }
            layer = self.advance(step, &layer)?.0;
        }
        Ok(last)
    }
}

impl<I: Index<M::State>, M: LayeredDp, const MINIMISES: bool> Sweep<'_, I, M, Best<i64, MINIMISES>> {
    /// A state of the layer from which this step leads to `to` with that total, and its own total.
    fn way_to(
        &self,
        step: usize,
        layer: &[Shard<I::Keys, i64>],
        (to, to_total): &(M::State, i64),
    ) -> Option<(M::State, i64)> {
        let mut entries = self.all_entries(layer).map(|(state, &total)| (state, total));
        entries.find(|(from, total)| {
            let mut leads_there = false;
            self.model.transitions(step, from, |next, gain| leads_there |= total + gain == *to_total && next == *to);
            leads_there
        })
    }

    /// Only every so many layers are kept. On the way back, those between two of them are made again.
    fn best_walk(&self) -> Result<Option<Vec<M::State>>, Stop> {
        let steps = self.model.steps();
        let stride = (steps as f64).sqrt() as usize + 1;
        let mut kept = Vec::new();
        let mut layer = self.first_layer()?;
        let mut reach = 0;
        for step in 0..steps {
            let (next, largest_gain) = self.advance(step, &layer)?;
            if step % stride == 0 {
                kept.push(layer);
            }
            layer = next;
            reach += u128::from(largest_gain);
        }
        self.semiring.finish(0, reach)?;
        let accepted = self.all_entries(&layer).filter(|(state, _)| self.model.accepts(state));
        let best =
            accepted.reduce(|best, other| if self.semiring.add(best.1, other.1) == *best.1 { best } else { other });
        let Some(mut end) = best.map(|(state, &total)| (state, total)) else { return Ok(None) };

        let _lease = self.budget.reserve_for::<M::State>(steps as u64)?;
        let mut walk = Vec::with_capacity(steps);
        while let Some(layer) = kept.pop() {
            let stretch = kept.len() * stride..steps - walk.len();
            let mut layers = vec![layer];
            for step in stretch.start..stretch.end - 1 {
                layers.push(self.advance(step, &layers[layers.len() - 1])?.0);
            }
            for (step, layer) in stretch.zip(layers).rev() {
                let before = self.way_to(step, &layer, &end);
                let before = before.ok_or_else(|| Stop::model("`transitions` is not deterministic"))?;
                walk.push(std::mem::replace(&mut end, before).0);
            }
        }
        walk.reverse();
        Ok(Some(walk))
    }
}

pub(super) fn witness<M: LayeredDp, R: Semiring, I: Index<M::State>>(
    index: &I,
    model: &M,
    budget: &Budget,
) -> Result<Option<Vec<M::State>>, Stop> {
    if !budget.wants_witness() {
        Ok(None)
    } else if R::MINIMISES {
        Sweep { index, model, semiring: &MIN, budget }.best_walk()
    } else {
        Sweep { index, model, semiring: &MAX, budget }.best_walk()
    }
}

pub(super) fn solve<M: LayeredDp, R: Semiring, I: Index<M::State>>(
    index: &I,
    model: &M,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output, Vec<M::State>>, Stop> {
    let value = Sweep { index, model, semiring, budget }.value()?;
    Ok(Solution { value, witness: witness::<M, R, I>(index, model, budget)? })
}
