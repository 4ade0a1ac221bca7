//! Breadth-first layers of packed keys, found on every core. The model is behind `dyn`, one batch at a time.
//!
//! Keys are spread over shards by their hashes. Each thread gathers children for every shard, and hands them over in
//! batches. When all are in, each shard drops those that earlier layers hold. The order within a shard depends on the
//! threads, so wherever one key is chosen, it is the least.

use std::sync::{Mutex, PoisonError};

use crate::base::{Budget, Lease, Stop, accelerated, share_out};
use crate::search::codec::{Moves, Shaped, Space};
use crate::shapes::Key;
use crate::store::key_table::{KeyTable, Tally, hash};

const SHARD_BITS: u32 = 5;
const SHARDS: usize = 1 << SHARD_BITS;
pub(crate) const PARENTS_PER_BATCH: usize = 64;
const PARENTS_PER_TASK: usize = 1 << 13;
const CHILDREN_PER_HANDOVER: usize = 1024;

/// What a census counts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Counting {
    States,
    Classes,
}

/// A model over the least keys of its classes.
pub(crate) trait KeyGraph<K>: Sync {
    /// Lists the children of all parents. `ends` gets the place at which each parent's children end.
    fn expand(&self, parents: &[K], children: &mut Vec<K>, ends: &mut Vec<usize>) -> Result<(), Stop>;
    fn is_goal(&self, key: K) -> bool;
    fn members(&self, keys: &[K]) -> u64;
}

impl<S: Shaped, K: Key> KeyGraph<K> for Space<'_, S>
where
    S::Context: Sync,
{
    fn expand(&self, parents: &[K], children: &mut Vec<K>, ends: &mut Vec<usize>) -> Result<(), Stop> {
        children.clear();
        ends.clear();
        accelerated(
            #[inline(always)]
            || {
                for &parent in parents {
                    self.unpack(parent).successors(
                        self.cx,
                        #[inline(always)]
                        |_, child, _| children.push(self.pack(&child).unwrap_or(parent)),
                    );
                    ends.push(children.len());
                }
            },
        );
        self.reduce(children);
        self.confirm()
    }

    fn is_goal(&self, key: K) -> bool {
        self.unpack(key).is_goal(self.cx)
    }

    fn members(&self, keys: &[K]) -> u64 {
        Space::members(self, keys)
    }
}

/// One shard's share of a layer.
struct Part<K, T> {
    entries: Vec<(K, T)>,
    _lease: Lease,
}

struct Shard<K, T> {
    /// The children of the newest layer.
    arrivals: KeyTable<K, T>,
    /// The keys of all layers; where moves can be undone, of the last layer and of the one before.
    seen: [KeyTable<K, ()>; 2],
}

pub(crate) struct KeyLayers<'a, K, T> {
    graph: &'a dyn KeyGraph<K>,
    moves: Moves,
    shards: Vec<Mutex<Shard<K, T>>>,
    /// The newest layer is last. The others are only kept for a witness.
    layers: Vec<Vec<Part<K, T>>>,
    keeps_layers: bool,
    budget: &'a Budget,
}

fn shard_of<K: Key>(key: K) -> usize {
    (hash(key) >> (64 - SHARD_BITS)) as usize
}

impl<K: Key, T: Tally> Shard<K, T> {
    /// Takes out those arrivals that are new.
    fn settle(&mut self, moves: Moves, budget: &Budget) -> Result<Part<K, T>, Stop> {
        let _lease = budget.reserve_for::<(K, T)>(self.arrivals.len() as u64)?;
        let mut entries = self.arrivals.drain();
        let [last, earlier] = &mut self.seen;
        if moves == Moves::Undoable {
            entries.retain(|&(key, _)| !last.contains(key) && !earlier.contains(key));
            *earlier = std::mem::replace(last, KeyTable::new(budget));
        }
        if moves != Moves::Onward {
            last.make_room(entries.len(), budget)?;
            entries.retain(|&(key, _)| last.insert(key, ()));
        }
        Ok(Part { entries, _lease })
    }
}

impl<'a, K: Key, T: Tally> KeyLayers<'a, K, T> {
    pub(crate) fn new(
        graph: &'a dyn KeyGraph<K>,
        starts: &[K],
        moves: Moves,
        keeps_layers: bool,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let shard = |_| {
            Mutex::new(Shard { arrivals: KeyTable::new(budget), seen: [KeyTable::new(budget), KeyTable::new(budget)] })
        };
        let mut layers = KeyLayers {
            graph,
            moves,
            shards: (0..SHARDS).map(shard).collect(),
            layers: Vec::new(),
            keeps_layers,
            budget,
        };
        for &start in starts {
            layers.hand_over(shard_of(start), &mut vec![(start, T::ONE)])?;
        }
        layers.settle(false)?;
        Ok(layers)
    }

    fn newest(&self) -> &[Part<K, T>] {
        &self.layers[self.layers.len() - 1]
    }

    /// The number of keys in the newest layer.
    pub(crate) fn len(&self) -> usize {
        self.newest().iter().map(|part| part.entries.len()).sum()
    }

    pub(crate) fn least(&self) -> Option<K> {
        self.newest().iter().flat_map(|part| &part.entries).map(|&(key, _)| key).min()
    }

    /// What `look` finds in each shard of the newest layer.
    fn survey<R: Send>(&self, look: impl Fn(&[(K, T)]) -> R + Sync) -> Result<Vec<R>, Stop> {
        share_out(SHARDS, self.len() > PARENTS_PER_TASK, |shard| Ok(look(&self.newest()[shard].entries)))
    }

    /// The number of states in the newest layer's classes.
    pub(crate) fn members(&self) -> Result<u64, Stop> {
        let members = |entries: &[(K, T)]| self.graph.members(&Vec::from_iter(entries.iter().map(|&(key, _)| key)));
        Ok(self.survey(members)?.iter().sum())
    }

    /// The goals of the newest layer.
    pub(crate) fn goals(&self) -> Result<Vec<(K, T)>, Stop> {
        Ok(self
            .survey(|entries| Vec::from_iter(entries.iter().copied().filter(|&(key, _)| self.graph.is_goal(key))))?
            .concat())
    }

    #[inline(never)]
    fn hand_over(&self, shard: usize, children: &mut Vec<(K, T)>) -> Result<(), Stop> {
        self.shards[shard].lock().unwrap_or_else(PoisonError::into_inner).arrivals.extend(children, self.budget)?;
        children.clear();
        Ok(())
    }

    fn expand(&self, entries: &[(K, T)]) -> Result<(), Stop> {
        let mut gathered: [Vec<(K, T)>; SHARDS] = Default::default();
        let mut parents = Vec::new();
        let mut children = Vec::new();
        let mut ends = Vec::new();
        let mut meter = self.budget.meter();
        for batch in entries.chunks(PARENTS_PER_BATCH) {
            meter.tick(batch.len() as u64)?;
            parents.clear();
            parents.extend(batch.iter().map(|&(key, _)| key));
            self.graph.expand(&parents, &mut children, &mut ends)?;
            if std::mem::size_of::<T>() == 0 {
                children.iter().for_each(|&child| gathered[shard_of(child)].push((child, T::ONE)));
            } else {
                for ((&start, &end), &(_, tally)) in [0].iter().chain(&ends).zip(&ends).zip(batch) {
                    children[start..end].iter().for_each(|&child| gathered[shard_of(child)].push((child, tally)));
                }
            }
            for (shard, children) in
                gathered.iter_mut().enumerate().filter(|(_, children)| children.len() >= CHILDREN_PER_HANDOVER)
            {
                self.hand_over(shard, children)?;
            }
        }
        gathered
            .iter_mut()
            .enumerate()
            .filter(|(_, children)| !children.is_empty())
            .try_for_each(|(shard, children)| self.hand_over(shard, children))
    }

    fn settle(&mut self, is_large: bool) -> Result<(), Stop> {
        if !self.keeps_layers {
            self.layers.clear();
        }
        let settle = |shard: usize| {
            self.shards[shard].lock().unwrap_or_else(PoisonError::into_inner).settle(self.moves, self.budget)
        };
        let layer = share_out(SHARDS, is_large, settle)?;
        self.layers.push(layer);
        Ok(())
    }

    pub(crate) fn advance(&mut self) -> Result<(), Stop> {
        let is_large = self.len() > PARENTS_PER_TASK;
        if is_large {
            let tasks = Vec::from_iter(self.newest().iter().flat_map(|part| part.entries.chunks(PARENTS_PER_TASK)));
            share_out(tasks.len(), true, |task| self.expand(tasks[task]))?;
        } else {
            self.expand(&Vec::from_iter(self.newest().iter().flat_map(|part| &part.entries).copied()))?;
        }
        self.budget.spend(0)?;
        self.settle(is_large)
    }

    /// The keys from a start to `end`, which is in the newest layer. The layers must have been kept.
    pub(crate) fn retrace(&self, end: K) -> Result<Vec<K>, Stop> {
        let mut keys = vec![end];
        let mut children = Vec::new();
        let mut ends = Vec::new();
        for layer in self.layers.iter().rev().skip(1) {
            let child = keys[keys.len() - 1];
            let mut parents = Vec::new();
            for part in layer {
                for batch in part.entries.chunks(PARENTS_PER_TASK) {
                    self.budget.spend(0)?;
                    self.graph.expand(&Vec::from_iter(batch.iter().map(|&(key, _)| key)), &mut children, &mut ends)?;
                    let places = (0..children.len()).filter(|&place| children[place] == child);
                    parents.extend(places.map(|place| batch[ends.partition_point(|&end| end <= place)].0));
                }
                if !parents.is_empty() {
                    break;
                }
            }
            keys.push(parents.into_iter().min().ok_or_else(crate::search::model::unrepeatable)?);
        }
        keys.reverse();
        Ok(keys)
    }
}
