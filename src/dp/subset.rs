//! DP over subsets with one value for each, where a step may depend on the value so far.

use super::set_order::{SETS_PER_TASK, choose, next_set, place_of, reserve_layers, set_at, without_each};
use super::{Mask, Solution};
use crate::kit::low_bits;
use crate::platform::{accelerated, each_chunk, prefer_large_pages};
use crate::{Budget, Stop};

/// Items that are taken one at a time, in the order that ends with the least value.
///
/// Only a set's least value is kept, so a lesser value must never lead to a greater one.
pub trait SubsetDp: Sync {
    /// What is known after some items. To maximise, wrap it in [`Reverse`](std::cmp::Reverse).
    type Value: Copy + Ord + Send + Sync;

    /// The number of items.
    fn items(&self) -> usize;

    /// The value before any item.
    fn start(&self) -> Self::Value;

    /// The value after one more item. `taken` holds the items before it.
    fn take(&self, value: Self::Value, taken: Mask, item: usize) -> Self::Value;
}

/// The least value after all items. The witness is their order.
///
/// Needs a [`SubsetDp`] of up to 32 items. Takes `n 2^(n - 1)` steps, layer by layer in parallel. Keeps the two widest
/// layers; for a witness, all `2^n` values.
///
/// ```
/// use statewalk::dp::{self, SubsetDp};
/// use statewalk::{Budget, Mask};
///
/// /// Give each worker in turn a job, at the least total cost.
/// struct Jobs([[u32; 3]; 3]);
///
/// impl SubsetDp for Jobs {
///     type Value = u32;
///     fn items(&self) -> usize { 3 }
///     fn start(&self) -> u32 { 0 }
///     fn take(&self, cost: u32, taken: Mask, job: usize) -> u32 { cost + self.0[taken.count_ones() as usize][job] }
/// }
///
/// let best = dp::subset_dp(&Jobs([[4, 1, 3], [2, 0, 5], [3, 2, 2]]), &Budget::unlimited().with_witness())?;
/// assert_eq!((best.value, best.witness), (5, Some(vec![1, 0, 2])));
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn subset_dp<M: SubsetDp>(model: &M, budget: &Budget) -> Result<Solution<M::Value, Vec<usize>>, Stop> {
    let items = model.items();
    let (lens, _lease) = reserve_layers::<M::Value>(items, |_| 1, budget.wants_witness(), budget)?;
    let mut layers: Vec<Vec<M::Value>> = lens.into_iter().map(Vec::with_capacity).collect();
    layers.iter().for_each(prefer_large_pages);
    layers[0].push(model.start());
    for size in 1..=items {
        let slot = size % layers.len();
        let len = choose(items, size);
        let mut layer = std::mem::take(&mut layers[slot]);
        while layer.len() < len {
            budget.spend(0)?;
            layer.resize(len.min(layer.len() + (1 << 22)), model.start());
        }
        budget.reach(size as u64);
        fill(model, size, &layers[(size - 1) % layers.len()], &mut layer[..len], budget)?;
        layers[slot] = layer;
    }
    let witness = budget.wants_witness().then(|| {
        let mut set = low_bits(items);
        let mut order = vec![0; items];
        for size in (0..items).rev() {
            let way = |&(item, without): &(usize, usize)| model.take(layers[size][without], set ^ 1 << item, item);
            order[size] = without_each(set, place_of(set)).min_by_key(way).map_or(0, |last| last.0);
            set ^= 1 << order[size];
        }
        order
    });
    Ok(Solution { value: layers[items % layers.len()][0], witness })
}

fn fill<M: SubsetDp>(
    model: &M,
    size: usize,
    before: &[M::Value],
    layer: &mut [M::Value],
    budget: &Budget,
) -> Result<(), Stop> {
    each_chunk(layer, SETS_PER_TASK, |task, values| {
        budget.spend(values.len() as u64)?;
        accelerated(
            #[inline(always)]
            || {
                let mut set = set_at(task * SETS_PER_TASK, size);
                for (place, value) in (task * SETS_PER_TASK..).zip(values) {
                    let mut least = None::<M::Value>;
                    for (item, without) in without_each(set, place) {
                        let way = model.take(before[without], set ^ 1 << item, item);
                        least = Some(least.map_or(way, |least| least.min(way)));
                    }
                    (*value, set) = (least.unwrap_or(*value), next_set(set));
                }
            },
        );
        Ok(())
    })
}
