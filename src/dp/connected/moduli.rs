//! The numbers in which brackets are counted, and an exact count from several of them.

use super::board::Board;
use super::ranked::{Arithmetic, Ranking};
use crate::base::{Budget, Stop};
use crate::dp::Natural;

/// Below the modulus, the difference wraps to a huge number. So the smaller of the two is the remainder.
struct Modulo<T>(T);

impl Arithmetic for Modulo<u32> {
    type Value = u32;
    const ONE: u32 = 1;

    #[inline(always)]
    fn add(&self, a: u32, b: u32) -> u32 {
        (a + b).min((a + b).wrapping_sub(self.0))
    }
}

impl Arithmetic for Modulo<u64> {
    type Value = u64;
    const ONE: u64 = 1;

    #[inline(always)]
    fn add(&self, a: u64, b: u64) -> u64 {
        // Vectors have no minimum of 64 bits, but they can choose by a sign.
        let less = (a + b).wrapping_sub(self.0);
        if (less as i64) < 0 { a + b } else { less }
    }
}

/// An upper bound on the count, as a float whose exponent cannot overflow.
struct Bound;

#[derive(Clone, Copy, Default)]
struct Float {
    /// From 2^30 to 2^31, or 0 for 0.
    digits: u32,
    /// The number is `digits / 2^31 * 2^bits`.
    bits: u32,
}

impl Arithmetic for Bound {
    type Value = Float;
    const ONE: Float = Float { digits: 1 << 30, bits: 1 };

    /// It rounds up.
    #[inline(always)]
    fn add(&self, a: Float, b: Float) -> Float {
        let bits = a.bits.max(b.bits);
        let scaled = |number: Float| {
            let shift = (bits - number.bits).min(31);
            (number.digits + ((1 << shift) - 1)) >> shift
        };
        let sum = u64::from(scaled(a)) + u64::from(scaled(b));
        let carry = u32::from(sum > 1 << 31);
        Float { digits: ((sum + u64::from(carry)) >> carry) as u32, bits: bits + carry }
    }
}

/// The inverse of a number by a modulus, if they have no common factor.
fn inverse(number: u64, modulus: u64) -> Option<u64> {
    let mut rests = [i128::from(modulus), number.into()];
    let mut factors = [0, 1];
    while rests[1] != 0 {
        factors = [factors[1], factors[0] - rests[0] / rests[1] * factors[1]];
        rests = [rests[1], rests[0] % rests[1]];
    }
    (rests[0] == 1).then(|| factors[0].rem_euclid(modulus.into()) as u64)
}

/// Garner's form of the Chinese remainder theorem: each modulus adds a multiple of the product of those before it.
fn exact(ranking: &Ranking, budget: &Budget) -> Result<Natural, Stop> {
    let mut bits_left = i64::from(ranking.count(&Bound, budget)?.bits);
    let mut count = Natural::default();
    let mut product = Natural::from(1);
    let mut modulus = 1 << 63;
    while bits_left > 0 {
        modulus -= 1;
        let Some(inverse) = inverse(product.remainder(modulus), modulus) else { continue };
        let missing = ranking.count(&Modulo(modulus), budget)? + (modulus - count.remainder(modulus));
        let multiple = u128::from(missing) * u128::from(inverse) % u128::from(modulus);
        count = count.plus(&product.times(&multiple.into()));
        product = product.times(&u128::from(modulus).into());
        bits_left -= 62;
    }
    Ok(count)
}

pub(super) fn count(board: &Board, modulus: Option<u64>, budget: &Budget) -> Result<Natural, Stop> {
    let is_narrow = modulus.is_some_and(|modulus| modulus <= 1 << 31);
    let ranking = Ranking::new(board, if is_narrow { 4 } else { 8 }, budget)?;
    let count = match modulus {
        None => return exact(&ranking, budget),
        Some(modulus) if is_narrow => u64::from(ranking.count(&Modulo(modulus as u32), budget)?) % modulus,
        Some(modulus) => ranking.count(&Modulo(modulus), budget)?,
    };
    Ok(u128::from(count).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_never_too_low_and_barely_too_high() {
        let mut dice = oorandom::Rand32::new(16);
        let mut numbers = vec![(0u128, Float::default()), (1, Bound::ONE)];
        while numbers[numbers.len() - 1].0 < 1 << 120 {
            let [a, b] =
                [2, 40].map(|back| numbers[numbers.len().saturating_sub(1 + dice.rand_range(0..back) as usize)]);
            let sum = a.0 + b.0;
            let bound = Bound.add(a.1, b.1);
            assert!(
                sum <= 1 << bound.bits && (sum == 0) == (bound.bits == 0) && (sum == 0 || 4 * sum >= 1 << bound.bits)
            );
            numbers.push((sum, bound));
        }
    }
}
