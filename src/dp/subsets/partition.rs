//! Partitions of a set into groups.
//!
//! The sets whose highest item is `h` each have one group that holds `h`, and a partition of the rest. So their values
//! are one subset convolution: of those groups' gains with the values of all lesser sets.

use crate::base::{Budget, Lease, Stop, accelerated, each_chunk, share_out};
use crate::dp::walk::Walk;
use crate::dp::{Best, Gain, MAX, MIN, Mask, Semiring, Solution};
use crate::kit::{low_bits, subsets};

/// Items that are split into groups, each of which has a gain. The groups have no order.
pub trait PartitionDp: Sync {
    /// The number of items.
    fn items(&self) -> usize;

    /// The gain of a group that is not empty, or `None` if these items may not form one.
    fn gain(&self, group: Mask) -> Option<Gain>;
}

/// Sets that differ only in their four lowest items are combined at once.
const LANES: usize = 16;
const SETS_PER_TASK: usize = 64 * LANES;

/// The values of every set that lacks the last item. The whole set needs no other.
struct Table<V> {
    values: Vec<V>,
    largest_gain: u64,
    _lease: Lease,
}

/// The value of each group whose highest item is `highest`, by its other items; and the size of the largest gain.
fn groups<R: Semiring>(
    model: &impl PartitionDp,
    highest: usize,
    semiring: &R,
    budget: &Budget,
) -> Result<(Vec<R::Value>, u64), Stop> {
    let count = 1usize << highest;
    let tasks = share_out((count - 1) / SETS_PER_TASK + 1, count > 4 * SETS_PER_TASK, &|task| {
        let mut largest_gain = 0;
        let mut values = Vec::with_capacity(count.min(SETS_PER_TASK));
        for others in task * SETS_PER_TASK..count.min((task + 1) * SETS_PER_TASK) {
            let gain = model.gain((count | others) as Mask);
            largest_gain = gain.map_or(0, i64::unsigned_abs).max(largest_gain);
            values.push(gain.map_or(semiring.zero(), |gain| semiring.single(gain)));
        }
        budget.spend(values.len() as u64).map(|()| (values, largest_gain))
    })?;
    let largest_gain = tasks.iter().map(|&(_, largest)| largest).fold(0, u64::max);
    Ok((tasks.into_iter().flat_map(|(values, _)| values).collect(), largest_gain))
}

/// The sum over all ways to cut a set in two, of the first part's value in `groups` times the second's in `rests`.
fn convolve_one<R: Semiring>(set: usize, groups: &[R::Value], rests: &[R::Value], semiring: &R) -> R::Value {
    let products =
        subsets(set as Mask).map(|group| semiring.multiply(&groups[group as usize], &rests[set ^ group as usize]));
    products.fold(semiring.zero(), |sum, product| semiring.add(&sum, &product))
}

/// Adds to a block of sums the cuts in which the group has these low items, and the rest some of the first `REST` lanes.
#[inline(always)]
fn add_cuts<R: Semiring, const REST: usize>(
    block: usize,
    low_items: usize,
    [groups, rests]: [&[R::Value]; 2],
    sums: &mut [R::Value],
    semiring: &R,
) {
    let products = semiring.combine::<REST>(subsets(block as Mask).map(
        #[inline(always)]
        |group| {
            let rest = &rests[block ^ group as usize..][..REST];
            (&groups[group as usize | low_items], rest.try_into().expect("it has just that length"))
        },
    ));
    for rest in subsets(((REST - 1) & !low_items) as Mask) {
        let sum = &mut sums[low_items | rest as usize];
        *sum = semiring.add(sum, &products[rest as usize]);
    }
}

/// [`convolve_one`] for every set.
fn convolve<R: Semiring>(
    groups: &[R::Value],
    rests: &[R::Value],
    sums: &mut [R::Value],
    semiring: &R,
    budget: &Budget,
) -> Result<(), Stop> {
    if sums.len() < LANES {
        sums.iter_mut().enumerate().for_each(|(set, sum)| *sum = convolve_one(set, groups, rests, semiring));
        return Ok(());
    }
    each_chunk(sums, SETS_PER_TASK, &|task, sums| {
        accelerated(
            #[inline(always)]
            || {
                for (block, sums) in (task * SETS_PER_TASK..).step_by(LANES).zip(sums.chunks_mut(LANES)) {
                    // A group that has the highest of the low items leaves the rest only half of the lanes.
                    for low_items in 0..LANES / 2 {
                        add_cuts::<R, LANES>(block, low_items, [groups, rests], sums, semiring);
                        add_cuts::<R, { LANES / 2 }>(block, low_items | (LANES / 2), [groups, rests], sums, semiring);
                    }
                    if block.count_ones() > 8 {
                        budget.spend(0)?;
                    }
                }
                budget.spend(sums.len() as u64)
            },
        )
    })
}

fn fill<R: Semiring>(model: &impl PartitionDp, semiring: &R, budget: &Budget) -> Result<Table<R::Value>, Stop> {
    let items = model.items().saturating_sub(1);
    if items >= 32 {
        return Err(Stop::capacity("the partition engine takes up to 32 items"));
    }
    // The gains of the last item's groups are as many as the values, and are briefly held twice.
    let lease = budget.reserve_for::<R::Value>(3 << items)?;
    let mut values = Vec::with_capacity(1 << items);
    values.push(semiring.single(0));
    let mut largest_gain = 0;
    for highest in 0..items {
        budget.reach(highest as u64);
        let (groups, largest) = groups(model, highest, semiring, budget)?;
        largest_gain = largest.max(largest_gain);
        // Writing the whole table at once could take longer than the time limit.
        values.resize(2 << highest, semiring.zero());
        let (rests, sums) = values.split_at_mut(1 << highest);
        convolve(&groups, rests, sums, semiring, budget)?;
    }
    Ok(Table { values, largest_gain, _lease: lease })
}

/// The value of the whole set.
fn total<R: Semiring>(
    model: &impl PartitionDp,
    table: &Table<R::Value>,
    semiring: &R,
    budget: &Budget,
) -> Result<R::Output, Stop> {
    let Some(last) = model.items().checked_sub(1) else { return semiring.finish(semiring.single(0), 0) };
    let (groups, largest_gain) = groups(model, last, semiring, budget)?;
    let value = convolve_one(groups.len() - 1, &groups, &table.values, semiring);
    semiring.finish(value, u128::from(largest_gain.max(table.largest_gain)) * model.items() as u128)
}

fn best_groups<const MINIMISES: bool>(
    model: &impl PartitionDp,
    best: &Best<i64, MINIMISES>,
    budget: &Budget,
) -> Result<Solution<Option<i64>>, Stop> {
    let table = fill(model, best, budget)?;
    let Some(value) = total(model, &table, best, budget)? else { return Ok(Solution::new(None, None)) };
    let mut groups = Vec::new();
    let mut left = low_bits(model.items());
    let mut owed = value;
    while let Some(highest) = left.checked_ilog2() {
        let is_best =
            |&rest: &Mask| model.gain(left ^ rest).map(|gain| gain + table.values[rest as usize]) == Some(owed);
        let rest =
            subsets(left ^ 1 << highest).find(is_best).ok_or_else(|| Stop::model("`gain` is not deterministic"))?;
        groups.push(left ^ rest);
        left = rest;
        owed = table.values[rest as usize];
    }
    groups.sort_unstable_by_key(|group| group.trailing_zeros());
    Ok(Solution::new(Some(value), Some(groups)))
}

/// Combines every partition. The witness is its groups, by their lowest items.
///
/// Needs a [`PartitionDp`] of up to 32 items. Asks for each group's gain once, and takes `3^(n - 1) / 2` steps, in
/// vectors and on every core. Keeps `1.5 * 2^n` values.
///
/// ```
/// use statewalk::dp::{self, Count128, PartitionDp};
/// use statewalk::{Budget, Gain, Mask};
///
/// /// Six people go in twos and threes, and a pair is worth more.
/// struct Boats;
///
/// impl PartitionDp for Boats {
///     fn items(&self) -> usize { 6 }
///     fn gain(&self, group: Mask) -> Option<Gain> {
///         match group.count_ones() { 2 => Some(7), 3 => Some(5), _ => None }
///     }
/// }
///
/// let budget = Budget::unlimited();
/// assert_eq!(dp::partition_dp(&Boats, &dp::MAX, &budget)?.value, Some(21));
/// assert_eq!(dp::partition_dp(&Boats, &Count128, &budget)?.value, 15 + 10);
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn partition_dp<R: Semiring>(
    model: &impl PartitionDp,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output>, Stop> {
    let value = |semiring: &R| total(model, &fill(model, semiring, budget)?, semiring, budget);
    if !budget.wants_witness() {
        return Ok(Solution::new(value(semiring)?, None));
    }
    let best = if R::MINIMISES { best_groups(model, &MIN, budget)? } else { best_groups(model, &MAX, budget)? };
    Ok(Solution::new(if R::IS_BEST { semiring.with_best(best.value)? } else { value(semiring)? }, best.witness))
}

/// A partition as a walk: each step takes a group that holds the lowest item left, as long as there is one.
pub(crate) struct GroupByGroup<'a, M>(pub(crate) &'a M);

impl<M: PartitionDp> Walk for GroupByGroup<'_, M> {
    /// The items that are left.
    type State = Mask;

    fn steps(&self) -> usize {
        self.0.items()
    }

    fn start(&self) -> Mask {
        low_bits(self.0.items())
    }

    fn transitions(&self, _: usize, &left: &Mask, mut emit: impl FnMut(Mask, Gain)) -> Result<(), Stop> {
        for rest in subsets(left & left.wrapping_sub(1)) {
            if let Some(gain) = if left == 0 { Some(0) } else { self.0.gain(left ^ rest) } {
                emit(rest, gain);
            }
        }
        Ok(())
    }

    fn accepts(&self, &left: &Mask) -> bool {
        left == 0
    }
}

/// As [`partition_dp`], by hashing the sets that are left: a second opinion.
pub(crate) fn hashed_partition_dp<R: Semiring>(
    model: &impl PartitionDp,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output>, Stop> {
    let groups = |walk: Vec<Mask>| {
        let before = std::iter::once(low_bits(model.items())).chain(walk.iter().copied());
        before.zip(&walk).map(|(before, after)| before ^ after).filter(|&group| group != 0).collect()
    };
    Ok(crate::dp::hashed_on_threads(&GroupByGroup(model), semiring, budget)?.map_witness(groups))
}
