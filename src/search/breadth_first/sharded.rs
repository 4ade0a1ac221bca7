//! Breadth-first search with hash tables, on every core, for states without a shape.
//!
//! A stretch of a layer is expanded in tasks. Then each shard goes through all children in their order, and marks those
//! of its own that are new. So a layer has the order that one thread would give it.

use std::sync::Mutex;

use super::driver::Census;
use super::states::{StateLayers, census, shortest_path};
use crate::base::{Budget, LeasedVec, Stop, hash_of, lock, share_out};
use crate::search::{Outcome, SearchState, Unit};
use crate::store::Store;

const SHARDS: usize = 16;
const PARENTS_PER_TASK: usize = 256;
const TASKS_PER_STRETCH: usize = 32;

/// A shortest path from any of the starts to a goal, on every core.
///
/// Needs unit costs, and states that threads may share. Keeps what [`hash_bfs`](crate::search::hash_bfs) keeps, and the last
/// two layers once more; for the path, all layers. It pays where moves take long to make. No result depends on the
/// threads. A model that has a shape is better served by [`packed_bfs`](crate::search::packed_bfs).
pub fn parallel_bfs<S>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop>
where
    S: SearchState<Cost = Unit> + Send + Sync,
    S::Context: Sync,
{
    shortest_path(
        &mut ShardedLayers::new(starts.into_iter().collect(), cx, budget.wants_witness(), budget)?,
        cx,
        budget,
    )
}

/// The number of states at each number of moves from the starts, on every core, at the cost of [`parallel_bfs`].
pub fn parallel_census<S>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Census<S>, Stop>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
{
    census(&mut ShardedLayers::new(starts.into_iter().collect(), cx, false, budget)?, budget)
}

/// The children of one task.
struct Batch<S> {
    states: Vec<S>,
    /// For each shard, the places of its states.
    places: [Vec<usize>; SHARDS],
}

struct ShardedLayers<'a, S: SearchState> {
    shards: Vec<Mutex<Store<'a, S>>>,
    /// The newest layer is last. The others are only kept for a witness.
    layers: Vec<LeasedVec<S>>,
    keeps_layers: bool,
    cx: &'a S::Context,
    budget: &'a Budget,
}

impl<'a, S: SearchState + Send + Sync> ShardedLayers<'a, S>
where
    S::Context: Sync,
{
    fn new(starts: Vec<S>, cx: &'a S::Context, keeps_layers: bool, budget: &'a Budget) -> Result<Self, Stop> {
        let shards = (0..SHARDS).map(|_| Mutex::new(Store::new(budget))).collect();
        let mut layers = ShardedLayers { shards, layers: Vec::new(), keeps_layers, cx, budget };
        let mut first = LeasedVec::new(budget);
        layers.add_new(vec![layers.batch_of(starts)], &mut first)?;
        layers.layers.push(first);
        Ok(layers)
    }

    fn batch_of(&self, states: Vec<S>) -> Batch<S> {
        let mut places: [Vec<usize>; SHARDS] = Default::default();
        for (place, state) in states.iter().enumerate() {
            places[(hash_of(state) >> 20) as usize % SHARDS].push(place);
        }
        Batch { states, places }
    }

    /// Adds the states that no shard has seen to the layer.
    fn add_new(&self, batches: Vec<Batch<S>>, layer: &mut LeasedVec<S>) -> Result<(), Stop> {
        let new_in_shard = |shard: usize| {
            let mut store = lock(&self.shards[shard]);
            let mut new = Vec::new();
            for (number, batch) in batches.iter().enumerate() {
                for &place in &batch.places[shard] {
                    if store.find(&batch.states[place]).is_none() {
                        store.insert(batch.states[place].clone())?;
                        new.push((number, place));
                    }
                }
            }
            Ok(new)
        };
        let mut is_new = Vec::from_iter(batches.iter().map(|batch| vec![false; batch.states.len()]));
        let new = share_out(SHARDS, batches.len() > 1, &new_in_shard)?.concat();
        new.iter().for_each(|&(number, place)| is_new[number][place] = true);
        let children = batches.into_iter().flat_map(|batch| batch.states).zip(is_new.concat());
        layer.with_room(new.len())?.extend(children.filter_map(|(child, is_new)| is_new.then_some(child)));
        layer.pay_for_heap(new.len() as u64 * layer.last().map_or(0, S::owned_bytes))
    }
}

impl<S: SearchState + Send + Sync> StateLayers<S> for ShardedLayers<'_, S>
where
    S::Context: Sync,
{
    fn layer(&self, depth: usize) -> &[S] {
        &self.layers[depth.min(self.layers.len() - 1)]
    }

    fn advance(&mut self, enough: &mut dyn FnMut(&[S]) -> bool) -> Result<(), Stop> {
        let mut next = LeasedVec::new(self.budget);
        for stretch in self.layer(usize::MAX).chunks(PARENTS_PER_TASK * TASKS_PER_STRETCH) {
            let tasks = Vec::from_iter(stretch.chunks(PARENTS_PER_TASK));
            let expand = |task: usize| {
                let mut children = Vec::new();
                let mut meter = self.budget.meter();
                for parent in tasks[task] {
                    meter.tick(1)?;
                    parent.successors(self.cx, |_, child, _| children.push(child));
                }
                Ok(self.batch_of(children))
            };
            let known = next.len();
            self.add_new(share_out(tasks.len(), tasks.len() > 1, &expand)?, &mut next)?;
            self.budget.spend(0)?;
            if enough(&next[known..]) {
                break;
            }
        }
        if !self.keeps_layers {
            self.layers.clear();
        }
        self.layers.push(next);
        Ok(())
    }
}
