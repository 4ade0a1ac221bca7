//! The tables of the tour engine: for each set and each item outside it, the value of going on to that item.
//!
//! A layer has one queue for each item, with a value for every set that lacks it. Adding the item to those sets keeps
//! their order, so the next layer takes the values in just the order in which they were put: no index is computed,
//! and every cache line is fetched once.

use std::array::from_fn;
use std::mem::take;

use super::set_order::{SETS_PER_TASK, choose, next_set, place_without, reserve_layers, set_at};
use crate::base::{Budget, Lease, Stop, accelerated, each_chunk, prefer_large_pages, prefetch};
use crate::dp::{Mask, Semiring};
use crate::kit::{low_bits, ones};

/// The sum of the links to an item, from another or from the outside.
type Link<'a, V> = &'a dyn Fn(Option<usize>, usize) -> V;

pub(crate) struct TourLayers<V> {
    /// Every layer, or only the last two by turns.
    layers: Vec<Vec<V>>,
    items: usize,
    _lease: Lease,
}

impl<V: Clone + Default + Send + Sync> TourLayers<V> {
    pub(crate) fn fill<R: Semiring<Value = V>>(
        items: usize,
        link: Link<V>,
        semiring: &R,
        keeps_all: bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (lens, lease) = reserve_layers::<V>(items, |size| items - size, keeps_all, budget)?;
        let mut tour = TourLayers { layers: lens.into_iter().map(zeroed).collect(), items, _lease: lease };
        (0..items).for_each(|to| tour.layers[0][to] = link(None, to));
        // The layers count neither the start nor the whole set with each last item.
        budget.spend(1 + items as u64)?;
        match items {
            0..=16 => tour.fill_onwards::<R, 16>(link, semiring, budget)?,
            17..=24 => tour.fill_onwards::<R, 24>(link, semiring, budget)?,
            _ => tour.fill_onwards::<R, 32>(link, semiring, budget)?,
        }
        Ok(tour)
    }

    /// The value of the walks through a set that go on to an item outside it.
    pub(crate) fn arrival(&self, set: Mask, item: usize) -> &V {
        let size = set.count_ones() as usize;
        &self.layers[size % self.layers.len()][item * choose(self.items - 1, size) + place_without(set, item)]
    }

    fn fill_onwards<R: Semiring<Value = V>, const LANES: usize>(
        &mut self,
        link: Link<V>,
        semiring: &R,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let items = self.items;
        let zero = semiring.zero();
        let onward = |from: usize, to: usize| if from.max(to) < items { link(Some(from), to) } else { zero.clone() };
        let links: Vec<[V; LANES]> = (0..items).map(|from| from_fn(|to| onward(from, to))).collect();
        for size in 1..items {
            budget.reach(size as u64);
            let slot = size % self.layers.len();
            let mut layer = take(&mut self.layers[slot]);
            let before = &self.layers[(size - 1) % self.layers.len()];
            each_chunk(&mut share_out(&mut layer, items, size), 1, &|_, task| {
                // A state is a set with its last item.
                budget.spend((task[0].sets * size) as u64)?;
                accelerated(
                    #[inline(always)]
                    || task[0].run(before, &links, semiring),
                );
                Ok(())
            })?;
            self.layers[slot] = layer;
        }
        Ok(())
    }
}

fn zeroed<V: Clone + Default>(len: usize) -> Vec<V> {
    let layer = vec![V::default(); len];
    prefer_large_pages(&layer);
    layer
}

/// A run of a layer's sets, and its part of each queue.
struct Task<'a, V> {
    first: Mask,
    place: usize,
    sets: usize,
    queues: [std::slice::IterMut<'a, V>; 32],
}

fn share_out<V>(layer: &mut [V], items: usize, size: usize) -> Vec<Task<'_, V>> {
    let count = choose(items, size);
    let mut queues = layer.chunks_mut(choose(items - 1, size)).take(items);
    let mut rest: [&mut [V]; 32] = from_fn(|_| queues.next().unwrap_or_default());
    // From the last task to the first, each cuts its part off the end.
    let task = |place: usize| {
        let first = set_at(place, size);
        let queues = from_fn(|item| {
            let (earlier, own) =
                take(&mut rest[item]).split_at_mut(if item < items { place_without(first, item) } else { 0 });
            rest[item] = earlier;
            own.iter_mut()
        });
        Task { first, place, sets: SETS_PER_TASK.min(count - place), queues }
    };
    (0..count).step_by(SETS_PER_TASK).rev().map(task).collect()
}

impl<V: Clone> Task<'_, V> {
    #[inline(always)]
    fn run<R: Semiring<Value = V>, const LANES: usize>(&mut self, before: &[V], links: &[[V; LANES]], semiring: &R) {
        // There are more queues than a processor follows by itself.
        const AHEAD: usize = 48;
        let mut set = self.first;
        let all = low_bits(links.len());
        let queue_len = choose(links.len() - 1, set.count_ones() as usize - 1);
        // Each earlier set that has an item took one value from its queue.
        let mut heads = [0; 32];
        ones(all).for_each(|item| heads[item] = item * queue_len + self.place - place_without(set, item));
        for _ in 0..self.sets {
            let sums = semiring.combine(ones(set).map(
                #[inline(always)]
                |last| {
                    heads[last % 32] += 1;
                    prefetch(before, heads[last % 32] + AHEAD);
                    (&before[heads[last % 32] - 1], &links[last])
                },
            ));
            for item in ones(all & !set) {
                prefetch(self.queues[item % 32].as_slice(), AHEAD);
                if let Some(slot) = self.queues[item % 32].next() {
                    slot.clone_from(&sums[item]);
                }
            }
            set = next_set(set);
        }
    }
}
