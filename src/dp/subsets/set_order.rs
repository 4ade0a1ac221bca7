//! The subsets of up to 32 items, in one layer for each size.
//!
//! A layer holds its sets in rising order, where the set with members `m1 < m2 < ...` has place
//! `C(m1, 1) + C(m2, 2) + ...`. A DP over subsets needs only the layer before, and reads it nearly in sequence.

use crate::base::{Budget, Lease, Stop};
use crate::kit::ones;

/// How many sets one thread takes at a time.
pub(crate) const SETS_PER_TASK: usize = 4096;

static CHOOSE: [[u32; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut n = 0;
    while n <= 32 {
        table[n][0] = 1;
        let mut k = 1;
        while k <= n {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

#[inline(always)]
pub(crate) fn choose(n: usize, k: usize) -> usize {
    CHOOSE[n % 64][k % 64] as usize
}

/// A set's place in its layer.
pub(crate) fn place_of(set: u64) -> usize {
    ones(set).zip(1..).map(|(member, nth)| choose(member, nth)).sum()
}

/// The place of a set that lacks `item`, among those of its layer that lack it too.
/// For a set that has the item, it is the place of the next such set.
pub(crate) fn place_without(set: u64, item: usize) -> usize {
    // Each term counts the lesser sets that agree with this one above the member, and so must not lie below the item.
    let counted = |&(member, _): &(usize, usize)| set >> item & 1 == 0 || member >= item;
    ones(set).zip(1..).filter(counted).map(|(member, nth)| choose(member - usize::from(item < member), nth)).sum()
}

/// The next set of the layer: the next larger number with as many bits.
#[inline(always)]
pub(crate) fn next_set(set: u64) -> u64 {
    let carried = set + (set & set.wrapping_neg());
    carried | (carried ^ set) >> 2 >> (set.trailing_zeros() % 64)
}

pub(crate) fn set_at(mut place: usize, size: usize) -> u64 {
    let members = (1..=size).rev().map(|nth| {
        let member = (0..32).rfind(|&member| choose(member, nth) <= place).unwrap_or(0);
        place -= choose(member, nth);
        1 << member
    });
    members.sum()
}

/// The members of a set, each with the place that the set has without it.
#[inline(always)]
pub(crate) fn without_each(set: u64, place: usize) -> impl Iterator<Item = (usize, usize)> {
    // Going down from the highest member, those above the one left out move down one in the sum.
    let mut rest = set;
    let mut nth = set.count_ones() as usize;
    let mut shifted = place;
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let member = rest.checked_ilog2()? as usize;
            let without = shifted - choose(member, nth);
            nth -= 1;
            rest ^= 1 << member;
            shifted = without + choose(member, nth);
            Some((member, without))
        },
    )
}

/// The lengths of the tables that the layers take by turns, two or one for each, and the memory for them.
pub(crate) fn reserve_layers<V>(
    items: usize,
    values_per_set: impl Fn(usize) -> usize,
    keeps_all: bool,
    budget: &Budget,
) -> Result<(Vec<usize>, Lease), Stop> {
    if items > 32 {
        return Err(Stop::capacity("the subset engines take up to 32 items"));
    }
    let mut lens = vec![0; if keeps_all { items + 1 } else { 2 }];
    for (size, slot) in (0..=items).zip((0..lens.len()).cycle()) {
        lens[slot] = lens[slot].max(choose(items, size) * values_per_set(size));
    }
    let lease = budget.reserve_for::<V>(lens.iter().sum::<usize>() as u64)?;
    Ok((lens, lease))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_count_the_lesser_sets_of_the_layer() {
        for (set, item) in (0..256u64).flat_map(|set| (0..8).map(move |item| (set, item))) {
            let lesser = || (0..set).filter(|other| other.count_ones() == set.count_ones());
            assert_eq!(place_of(set), lesser().count());
            assert_eq!(set_at(place_of(set), set.count_ones() as usize), set);
            assert_eq!(place_without(set, item), lesser().filter(|other| other >> item & 1 == 0).count());
        }
    }
}
