//! DP over subsets with one value for each, where a step may depend on the value so far.

use super::set_order::{SETS_PER_TASK, choose, next_set, place_of, reserve_layers, set_at, without_each};
use crate::base::{Budget, Stop, accelerated, each_chunk, prefer_large_pages};
use crate::dp::{Mask, Solution};
use crate::kit::{combinations, low_bits};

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
    let low_sets = LowSets::new((items / 2).min(MOST_LOW_ITEMS));
    for size in 1..=items {
        let slot = size % layers.len();
        let len = choose(items, size);
        let mut layer = std::mem::take(&mut layers[slot]);
        while layer.len() < len {
            budget.spend(0)?;
            layer.resize(len.min(layer.len() + (1 << 22)), model.start());
        }
        budget.reach(size as u64);
        fill(model, &low_sets, size, &layers[(size - 1) % layers.len()], &mut layer[..len], budget)?;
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

const MOST_LOW_ITEMS: usize = 10;
/// The most sets of one size among the low items: 10 choose 5.
const LONGEST_RUN: usize = 252;

/// The sets of the lowest few items. In a layer, the sets that share all other items lie side by side: they are a run.
struct LowSets {
    all: Mask,
    /// For each size, the sets in their order.
    sets: Vec<Vec<Mask>>,
    /// For each size and each of its sets in turn: every member, with the place that the set has without it.
    members: Vec<Vec<[u16; 2]>>,
}

impl LowSets {
    fn new(items: usize) -> Self {
        let all = low_bits(items);
        let sets = Vec::from_iter((0..=items).map(|size| Vec::from_iter(combinations(all, size))));
        let members = sets.iter().map(|sets| {
            let members = sets.iter().enumerate().flat_map(|(place, &set)| without_each(set, place));
            members.map(|(item, without)| [item as u16, without as u16]).collect()
        });
        LowSets { all, members: members.collect(), sets }
    }
}

/// Tells the compiler that a set has so many members. A model that counts them then does so once for a whole run.
///
/// # Safety
/// It must have that many.
#[inline(always)]
unsafe fn of_size(set: Mask, size: usize) -> Mask {
    if set.count_ones() as usize != size {
        // SAFETY: the caller rules this out.
        unsafe { std::hint::unreachable_unchecked() }
    }
    set
}

/// Fills the values from this set on to the end of its run, or of `values`. Gives their number, and the last set.
///
/// Without one of its high items, a run is still a run. So each such item is one pass along two slices.
#[inline(always)]
fn fill_run<M: SubsetDp>(
    model: &M,
    low_sets: &LowSets,
    set: Mask,
    place: usize,
    before: &[M::Value],
    values: &mut [M::Value],
) -> (usize, Mask) {
    let high = set & !low_sets.all;
    let low_size = (set ^ high).count_ones() as usize;
    let first = place_of(set ^ high);
    let len = values.len().min(low_sets.sets[low_size].len() - first);
    let lows = &low_sets.sets[low_size][first..][..len];
    let values = &mut values[..len];
    // Hidden, the size is not folded back into a count of bits.
    let earlier_size = std::hint::black_box(set.count_ones() as usize - 1);
    // SAFETY: it is given only the run's sets, which are as large as its first, without one of their members.
    let smaller = |taken: Mask| unsafe { of_size(taken, earlier_size) };
    let mut is_filled = low_size > 0;
    let members = &low_sets.members[low_size][first * low_size..];
    if let Some((_, without)) = without_each(set, place).nth(high.count_ones() as usize) {
        let run = &before[without - usize::from(members[0][1])..];
        for ((value, low), members) in values.iter_mut().zip(lows).zip(members.chunks_exact(low_size)) {
            let way = |&[item, without]: &[u16; 2]| {
                model.take(run[usize::from(without)], smaller(high | low ^ 1 << item), item.into())
            };
            *value = members[1..].iter().map(way).fold(way(&members[0]), Ord::min);
        }
    }
    for (item, without) in without_each(set, place).take(high.count_ones() as usize) {
        for ((value, low), &earlier) in values.iter_mut().zip(lows).zip(&before[without..]) {
            let way = model.take(earlier, smaller(high ^ 1 << item | low), item);
            *value = if is_filled { way.min(*value) } else { way };
        }
        is_filled = true;
    }
    (len, high | lows[len - 1])
}

fn fill<M: SubsetDp>(
    model: &M,
    low_sets: &LowSets,
    size: usize,
    before: &[M::Value],
    layer: &mut [M::Value],
    budget: &Budget,
) -> Result<(), Stop> {
    each_chunk(layer, SETS_PER_TASK, &|task, values| {
        budget.spend(values.len() as u64)?;
        accelerated(
            #[inline(always)]
            || {
                let first = task * SETS_PER_TASK;
                // The compiler knows that a write to this leaves the model as it is, so it reads its fields only once.
                let mut run = [model.start(); LONGEST_RUN];
                let mut set = set_at(first, size);
                let mut done = 0;
                while done < values.len() {
                    let (len, last) = fill_run(
                        model,
                        low_sets,
                        set,
                        first + done,
                        before,
                        &mut run[..LONGEST_RUN.min(values.len() - done)],
                    );
                    values[done..][..len].copy_from_slice(&run[..len]);
                    set = next_set(last);
                    done += len;
                }
            },
        );
        Ok(())
    })
}
