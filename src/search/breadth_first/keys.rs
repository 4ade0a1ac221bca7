//! Breadth-first layers of packed keys, found on every core.
//!
//! Keys are spread over shards by their hashes. Each thread gathers children for every shard, and hands them over in
//! batches. When all are in, each shard drops those that earlier layers hold. The order within a shard depends on the
//! threads, so wherever one key is chosen, it is the least.

use std::sync::Mutex;

use super::driver::Layers;
use crate::base::{Budget, LeasedVec, Stop, lock, share_out};
use crate::search::codec::Moves;
use crate::search::codec::graph::{Children, Graph, PARENTS_PER_BATCH};
use crate::search::model::unrepeatable;
use crate::search::verify::{LayerWatch, Picked};
use crate::shapes::Key;
use crate::store::key_table::{KeyTable, Tally, hash};

const SHARD_BITS: u32 = 5;
const SHARDS: usize = 1 << SHARD_BITS;
const PARENTS_PER_TASK: usize = 1 << 13;
const CHILDREN_PER_HANDOVER: usize = 1024;

/// What the size of a layer counts.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Counting {
    States,
    Classes,
}

/// Gives the number of states in some classes.
type Members<K> = fn(&dyn Graph<K>, &[K]) -> u64;

/// A search over keys, whatever keeps them.
pub(crate) struct KeySearch<'a, K> {
    pub(crate) graph: &'a dyn Graph<K>,
    pub(crate) starts: Vec<K>,
    pub(crate) moves: Moves,
    /// Only for a search that counts states. So an export of any other holds no code for that.
    pub(crate) members: Option<Members<K>>,
    pub(crate) budget: &'a Budget,
}

impl<'a, K> KeySearch<'a, K> {
    /// A search that counts classes.
    pub(crate) fn new(graph: &'a dyn Graph<K>, starts: Vec<K>, moves: Moves, budget: &'a Budget) -> Self {
        KeySearch { graph, starts, moves, members: None, budget }
    }

    pub(crate) fn that_counts(self, counting: Counting) -> Self {
        let members: Members<K> = |graph, keys| graph.members(keys);
        KeySearch { members: (counting == Counting::States).then_some(members), ..self }
    }

    pub(crate) fn counting(&self) -> Counting {
        if self.members.is_some() { Counting::States } else { Counting::Classes }
    }

    /// What these keys add to the size of a layer.
    #[inline]
    pub(crate) fn size_of(&self, keys: &[K]) -> u64 {
        self.members.map_or(keys.len() as u64, |members| members(self.graph, keys))
    }
}

struct Shard<K, T> {
    /// The children of the newest layer.
    arrivals: KeyTable<K, T>,
    /// The keys of all layers; where moves can be undone, of the last layer and of the one before.
    seen: [KeyTable<K, ()>; 2],
}

/// Each shard's share of a layer.
type Layer<K, T> = Vec<LeasedVec<(K, T)>>;

pub(crate) struct KeyLayers<'a, K, T> {
    search: &'a KeySearch<'a, K>,
    shards: Vec<Mutex<Shard<K, T>>>,
    /// The newest layer is last. The others are only kept for a witness.
    layers: Vec<Layer<K, T>>,
    keeps_layers: bool,
    /// The number of layers that have been found.
    depth: usize,
    pub(crate) watch: LayerWatch<'a, K>,
    /// The least goal of the newest layer, and the sum of the tallies of all its goals.
    pub(crate) goal: Option<(K, T)>,
}

fn shard_of<K: Key>(key: K) -> usize {
    (hash(key) >> (64 - SHARD_BITS)) as usize
}

fn keys_of<K: Key, T>(entries: &[(K, T)]) -> Vec<K> {
    entries.iter().map(|entry| entry.0).collect()
}

impl<K: Key, T: Tally> Shard<K, T> {
    /// Takes out those arrivals that are new.
    fn settle(&mut self, moves: Moves, budget: &Budget) -> Result<LeasedVec<(K, T)>, Stop> {
        let mut layer = self.arrivals.drain(budget)?;
        let entries = layer.with_room(0)?;
        let [last, earlier] = &mut self.seen;
        if moves == Moves::Undoable {
            entries.retain(|&(key, _)| !last.contains(key) && !earlier.contains(key));
            *earlier = std::mem::replace(last, KeyTable::new(budget));
        }
        if moves != Moves::Onward {
            last.make_room(entries.len(), budget)?;
            entries.retain(|&(key, _)| last.insert(key, ()));
        }
        Ok(layer)
    }
}

impl<'a, K: Key, T: Tally> KeyLayers<'a, K, T> {
    pub(crate) fn new(search: &'a KeySearch<'a, K>, keeps_layers: bool) -> Result<Self, Stop> {
        let budget = search.budget;
        let shard = |_| {
            Mutex::new(Shard { arrivals: KeyTable::new(budget), seen: [KeyTable::new(budget), KeyTable::new(budget)] })
        };
        let shards = (0..SHARDS).map(shard).collect();
        let watch = LayerWatch::new(search.graph, search.moves, budget);
        let mut layers = KeyLayers { search, shards, layers: Vec::new(), keeps_layers, depth: 0, watch, goal: None };
        for &start in &search.starts {
            layers.hand_over(shard_of(start), &mut vec![(start, T::ONE)])?;
        }
        layers.settle(false)?;
        Ok(layers)
    }

    fn newest(&self) -> &[LeasedVec<(K, T)>] {
        &self.layers[self.layers.len() - 1]
    }

    /// The number of keys in the newest layer.
    pub(crate) fn len(&self) -> usize {
        self.newest().iter().map(|part| part.len()).sum()
    }

    fn is_large(&self) -> bool {
        self.len() > PARENTS_PER_TASK
    }

    pub(crate) fn least(&self) -> Option<K> {
        self.newest().iter().flat_map(|part| part.iter()).map(|&(key, _)| key).min()
    }

    /// The least key of the newest layer that the other search has seen lately. Its moves must not be `Onward`.
    pub(crate) fn meeting(&self, other: &KeyLayers<K, T>) -> Result<Option<K>, Stop> {
        let least_in = |shard: usize| {
            let theirs = lock(&other.shards[shard]);
            Ok(self.newest()[shard].iter().map(|&(key, _)| key).filter(|&key| theirs.seen[0].contains(key)).min())
        };
        Ok(share_out::<_, Stop>(SHARDS, self.is_large(), &least_in)?.into_iter().flatten().min())
    }

    #[inline(never)]
    fn hand_over(&self, shard: usize, children: &mut Vec<(K, T)>) -> Result<(), Stop> {
        lock(&self.shards[shard]).arrivals.extend(children, self.search.budget)?;
        children.clear();
        Ok(())
    }

    fn expand(&self, entries: &[(K, T)]) -> Result<(), Stop> {
        let mut gathered = vec![Vec::new(); SHARDS];
        let mut parents = Vec::new();
        let mut children = Children::default();
        let mut meter = self.search.budget.meter();
        for batch in entries.chunks(PARENTS_PER_BATCH) {
            meter.tick(batch.len() as u64)?;
            parents.clear();
            parents.extend(batch.iter().map(|&(key, _)| key));
            self.search.graph.expand(&parents, &mut children)?;
            let Children { keys, ends, .. } = &children;
            let gathered = &mut gathered[..SHARDS];
            if std::mem::size_of::<T>() == 0 {
                keys.iter().for_each(|&child| gathered[shard_of(child)].push((child, T::ONE)));
            } else {
                for ((&start, &end), &(_, tally)) in [0].iter().chain(ends).zip(ends).zip(batch) {
                    keys[start..end].iter().for_each(|&child| gathered[shard_of(child)].push((child, tally)));
                }
            }
            self.hand_over_all(gathered, CHILDREN_PER_HANDOVER)?;
        }
        self.hand_over_all(&mut gathered, 1)
    }

    /// Hands over the children of each shard that has at least so many.
    fn hand_over_all(&self, gathered: &mut [Vec<(K, T)>], least: usize) -> Result<(), Stop> {
        for (shard, children) in gathered.iter_mut().enumerate() {
            if children.len() >= least {
                self.hand_over(shard, children)?;
            }
        }
        Ok(())
    }

    fn settle(&mut self, is_large: bool) -> Result<(), Stop> {
        if !self.keeps_layers {
            self.layers.clear();
        }
        let KeySearch { moves, budget, .. } = *self.search;
        let settle = |shard: usize| {
            let part = lock(&self.shards[shard]).settle(moves, budget)?;
            let mut picked = Picked::default();
            self.watch.pick(&part, |entry| entry.0, |entry| entry.0, &mut picked).map(|()| (part, picked))
        };
        let (layer, picked) = share_out(SHARDS, is_large, &settle)?.into_iter().unzip();
        self.layers.push(layer);
        self.depth += 1;
        self.watch.finish(self.depth - 1, picked)
    }

    /// The keys from a start to `end`, which is in the newest layer. The layers must have been kept.
    pub(crate) fn retrace(&self, end: K) -> Result<Vec<K>, Stop> {
        let mut keys = vec![end];
        let mut children = Children::default();
        for layer in self.layers.iter().rev().skip(1) {
            let child = keys[keys.len() - 1];
            let mut parents = Vec::new();
            for part in layer {
                for batch in part.chunks(PARENTS_PER_TASK) {
                    self.search.budget.spend(0)?;
                    self.search.graph.expand(&keys_of(batch), &mut children)?;
                    for place in (0..children.keys.len()).filter(|&place| children.keys[place] == child) {
                        parents.push(batch[children.ends.partition_point(|&end| end <= place)].0);
                    }
                }
                if !parents.is_empty() {
                    break;
                }
            }
            keys.push(parents.into_iter().min().ok_or_else(unrepeatable)?);
        }
        keys.reverse();
        Ok(keys)
    }
}

impl<K: Key, T: Tally> Layers for KeyLayers<'_, K, T> {
    fn count(&mut self) -> Result<u64, Stop> {
        if self.search.members.is_none() {
            return Ok(self.len() as u64);
        }
        let members = |shard: usize| Ok(self.search.size_of(&keys_of(&self.newest()[shard])));
        Ok(share_out::<u64, Stop>(SHARDS, self.is_large(), &members)?.into_iter().fold(0, u64::saturating_add))
    }

    fn has_goal(&mut self) -> Result<bool, Stop> {
        let goals_in = |shard: usize| {
            Ok(Vec::from_iter(self.newest()[shard].iter().copied().filter(|&(key, _)| self.search.graph.is_goal(key))))
        };
        for (key, tally) in share_out::<_, Stop>(SHARDS, self.is_large(), &goals_in)?.concat() {
            let (least, sum) = self.goal.get_or_insert((key, T::default()));
            *least = key.min(*least);
            sum.merge(tally);
        }
        Ok(self.goal.is_some())
    }

    fn advance(&mut self) -> Result<(), Stop> {
        let is_large = self.is_large();
        self.watch.expect(self.len() as u64)?;
        if is_large {
            let mut tasks = Vec::new();
            self.newest().iter().for_each(|part| tasks.extend(part.chunks(PARENTS_PER_TASK)));
            share_out(tasks.len(), true, &|task| self.expand(tasks[task]))?;
        } else {
            let mut entries = Vec::new();
            self.newest().iter().for_each(|part| entries.extend_from_slice(part));
            self.expand(&entries)?;
        }
        self.search.budget.spend(0)?;
        self.settle(is_large)
    }
}
