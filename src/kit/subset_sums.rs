//! Tables with a value for each subset: sums over subsets and supersets, and subset convolution.

/// Calls `combine(without, with)` for each item in turn, on each pair of sets that differ in just that item.
#[inline(always)]
fn each_pair<T>(table: &mut [T], mut combine: impl FnMut(&mut T, &mut T)) {
    assert!(table.len().is_power_of_two(), "a table over subsets has a power of two of values");
    for item in 0..table.len().ilog2() {
        for block in table.chunks_mut(2 << item) {
            let (without, with) = block.split_at_mut(1 << item);
            without.iter_mut().zip(with).for_each(|(without, with)| combine(without, with));
        }
    }
}

/// Gives each set the sum of the values of its subsets, in `n 2^(n - 1)` steps. `add` may also be a minimum, a maximum
/// or a sum by a modulus; a subtraction undoes the sums.
///
/// ```
/// let mut table = [1, 10, 100, 1000];
/// statewalk::kit::subset_sums(&mut table, |a, b| a + b);
/// assert_eq!(table, [1, 11, 101, 1111]);
/// statewalk::kit::subset_sums(&mut table, |a, b| a - b);
/// assert_eq!(table, [1, 10, 100, 1000]);
/// ```
///
/// # Panics
/// Unless the table's length is a power of two.
#[inline]
pub fn subset_sums<T: Copy>(table: &mut [T], add: impl Fn(T, T) -> T) {
    each_pair(table, |without, with| *with = add(*with, *without));
}

/// As [`subset_sums`], over each set's supersets.
#[inline]
pub fn superset_sums<T: Copy>(table: &mut [T], add: impl Fn(T, T) -> T) {
    each_pair(table, |without, with| *without = add(*without, *with));
}

/// For each set, the sum over all ways to cut it in two of `first[one part] * second[the other]`, by a modulus.
///
/// It takes about `n^2 2^n` steps, and `8 (n + 1) 2^n` bytes (Björklund, Husfeldt, Kaski and Koivisto, 2007).
///
/// ```
/// assert_eq!(statewalk::kit::subset_convolution(&[1, 2, 3, 4], &[5, 6, 7, 8], 1000), [5, 16, 22, 60]);
/// ```
///
/// # Panics
/// Unless both tables have the same length, which is a power of two, and the modulus is from 1 to 2^31.
pub fn subset_convolution(first: &[u32], second: &[u32], modulus: u32) -> Vec<u32> {
    assert!(first.len() == second.len(), "the tables differ in length");
    assert!((1..=1 << 31).contains(&modulus), "a modulus lies from 1 to 2^31");
    // Below the modulus the difference wraps to a huge number, so the smaller of the two is the remainder.
    let add = |a: u32, b: u32| (a + b).min((a + b).wrapping_sub(modulus));
    let size_of = |set: usize| set.count_ones() as usize;
    let sizes = 0..=first.len().trailing_zeros() as usize;
    // Two subsets of a set cut it in two if they cover it and their sizes add up. So each size is summed apart.
    let sums_by_size = |table: &[u32]| {
        Vec::from_iter(sizes.clone().map(|size| {
            let of_size = |(set, &value): (usize, &u32)| if size_of(set) == size { value % modulus } else { 0 };
            let mut sums = Vec::from_iter(table.iter().enumerate().map(of_size));
            subset_sums(&mut sums, add);
            sums
        }))
    };
    let [firsts, seconds] = [first, second].map(sums_by_size);
    let mut result = vec![0; first.len()];
    for size in sizes.clone() {
        let product = |set: usize| {
            let term = |part: usize| u128::from(u64::from(firsts[part][set]) * u64::from(seconds[size - part][set]));
            // A set has no subset that is larger than itself.
            let parts = size.saturating_sub(size_of(set))..=size.min(size_of(set));
            (parts.map(term).sum::<u128>() % u128::from(modulus)) as u32
        };
        let mut products =
            Vec::from_iter((0..first.len()).map(|set| if size_of(set) <= size { product(set) } else { 0 }));
        subset_sums(&mut products, |a, b| add(a, modulus - b));
        (0..first.len()).filter(|&set| size_of(set) == size).for_each(|set| result[set] = products[set]);
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kit::subsets;

    #[test]
    fn the_fast_sums_equal_those_over_every_subset() {
        let mut dice = oorandom::Rand32::new(16);
        for (items, modulus) in (0..8).zip([7, 1, 1 << 31, 1_000_000_007].into_iter().cycle()) {
            let [first, second] = [(); 2].map(|()| Vec::from_iter((0..1 << items).map(|_| dice.rand_u32())));
            let mut below = first.clone();
            let mut above = first.clone();
            subset_sums(&mut below, u32::wrapping_add);
            superset_sums(&mut above, u32::min);
            let cuts = subset_convolution(&first, &second, modulus);
            for set in 0..1usize << items {
                let parts = || subsets(set as u64).map(|part| part as usize);
                assert_eq!(below[set], parts().map(|part| first[part]).fold(0, u32::wrapping_add));
                assert_eq!(
                    Some(above[set]),
                    (0..1 << items).filter(|all| all & set == set).map(|all| first[all]).min()
                );
                let sum: u128 = parts().map(|part| u128::from(first[part]) * u128::from(second[set ^ part])).sum();
                assert_eq!(u128::from(cuts[set]), sum % u128::from(modulus));
            }
        }
    }
}
