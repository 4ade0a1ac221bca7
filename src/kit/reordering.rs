//! Moves on a permutation that is kept as its rank, with no unranking.
//!
//! A rank's digit `i` counts the smaller items after place `i`. Moving one item past a few neighbours changes the
//! digits of those places alone, and the new digits depend on the old ones alone: so one small table gives the change.

#[cfg(any(doc, test))]
use super::Permutation;
use super::factorial;

/// Tables that move an item to a nearby place in a permutation of up to 12 items, given only its
/// [rank](Permutation::rank). A state that is its own rank costs nothing to rank.
///
/// ```
/// use statewalk::kit::{Permutation, Reordering};
///
/// let reordering = Reordering::new(4, 2);
/// let moved = reordering.apply(reordering.shift(0, 2), 0);
/// assert_eq!(Permutation::unrank(4, moved.into()), Permutation::from_items(&[1, 2, 0, 3]));
/// ```
#[derive(Debug)]
pub struct Reordering {
    /// Those out of reach have a span of 0.
    shifts: Box<[Shift; 256]>,
    changes: Vec<i32>,
    /// The parity of a rank's first digits and of its last, and the number of values that the last can take.
    parity: (Vec<bool>, Vec<bool>, u32),
    /// 2^64 divided by that number, rounded up.
    tail_reciprocal: u128,
}

/// One move of a [`Reordering`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Shift {
    /// Multiplying by this drops the digits before the move's places, and leaves the rest as a fraction of 2^64.
    reciprocal: u64,
    /// How many values the digits of the move's places can take.
    span: u32,
    first_change: u32,
}

/// The parity of the sum of a number's digits, for every number with these radices, the highest first.
fn digit_parities(radices: impl Iterator<Item = usize>) -> Vec<bool> {
    radices.fold(vec![false], |high, radix| {
        high.iter().flat_map(|&odd| (0..radix).map(move |digit| odd ^ (digit % 2 == 1))).collect()
    })
}

impl Reordering {
    /// The tables for `n` items that move by at most `reach` places. They hold about `2 n^(reach + 1)` numbers.
    ///
    /// # Panics
    /// If `n` is above 12.
    pub fn new(n: usize, reach: usize) -> Self {
        assert!(n <= 12, "a reordering holds at most 12 items");
        let mut shifts = Box::new([Shift::default(); 256]);
        let mut changes = vec![0];
        for from in 0..n {
            shifts[from * 16 + from] = Shift { span: 1, ..Shift::default() };
            for to in (0..n).filter(|&to| to != from && to.abs_diff(from) <= reach) {
                let first = from.min(to);
                let len = to.abs_diff(from) + 1;
                let whole = factorial(n - first);
                let unit = factorial(n - first - len);
                let span = (whole / unit) as u32;
                let first_change = changes.len() as u32;
                shifts[from * 16 + to] = Shift { reciprocal: u64::MAX / whole + 1, span, first_change };
                changes.extend(
                    (0..span).map(|digits| {
                        (shifted(digits, n - first, len, from < to) as i32 - digits as i32) * unit as i32
                    }),
                );
            }
        }
        let tail = (n * 2 + 1) / 3;
        let parity = (digit_parities((tail + 1..=n).rev()), digit_parities((1..=tail).rev()), factorial(tail) as u32);
        Reordering { shifts, changes, tail_reciprocal: (1 << 64) / u128::from(parity.2) + 1, parity }
    }

    /// The move that takes the item at `from` out, and puts it back so that it is at `to`.
    ///
    /// # Panics
    /// If the places are out of reach of each other.
    #[inline(always)]
    pub fn shift(&self, from: usize, to: usize) -> Shift {
        let shift = self.shifts[from * 16 + to];
        assert!(shift.span > 0, "the places are out of reach");
        shift
    }

    /// The rank after a move.
    #[inline(always)]
    pub fn apply(&self, shift: Shift, rank: u32) -> u32 {
        let fraction = u64::from(rank).wrapping_mul(shift.reciprocal);
        let digits = ((u128::from(fraction) * u128::from(shift.span)) >> 64) as usize;
        rank.wrapping_add_signed(self.changes[shift.first_change as usize + digits])
    }

    /// The rank of the odd or the even permutation that has this [half rank](Permutation::half_rank).
    #[inline(always)]
    pub fn full_rank(&self, half_rank: u32, odd: bool) -> u32 {
        let (heads, tails, tail_count) = &self.parity;
        let rank = 2 * half_rank;
        let head = ((u128::from(rank) * self.tail_reciprocal) >> 64) as u32;
        rank + u32::from(heads[head as usize] ^ tails[(rank - head * tail_count) as usize] ^ odd)
    }
}

/// Takes the first `len` digits of a permutation of `n`, and rotates the items that they stand for by one place.
fn shifted(mut digits: u32, n: usize, len: usize, forwards: bool) -> u32 {
    let mut places = [0; 12];
    for place in (0..len).rev() {
        places[place] = digits % (n - place) as u32;
        digits /= (n - place) as u32;
    }
    for step in 0..len - 1 {
        // Swapping two neighbours changes whether the larger one counts the smaller.
        let at = if forwards { step } else { len - 2 - step };
        let (a, b) = (places[at], places[at + 1]);
        (places[at], places[at + 1]) = if a > b { (b, a - 1) } else { (b + 1, a) };
    }
    (0..len).fold(0, |digits, place| digits * (n - place) as u32 + places[place])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shift_of_the_rank_equals_a_shift_of_the_list() {
        for (n, stride) in [(2, 1), (3, 1), (6, 1), (8, 37), (12, 999_983)] {
            let reordering = Reordering::new(n, 3);
            for rank in (0..factorial(n)).step_by(stride).chain([factorial(n) - 1]) {
                let order = Permutation::unrank(n, rank);
                assert_eq!(reordering.full_rank(rank as u32 / 2, order.is_odd()), rank as u32);
                for (from, to) in (0..n * n).map(|pair| (pair / n, pair % n)).filter(|p| p.0.abs_diff(p.1) <= 3) {
                    let mut items: Vec<u8> = (0..n).map(|place| order.at(place) as u8).collect();
                    let item = items.remove(from);
                    items.insert(to, item);
                    let moved = reordering.apply(reordering.shift(from, to), rank as u32);
                    assert_eq!(u64::from(moved), Permutation::from_items(&items).rank(n));
                }
            }
        }
    }
}
