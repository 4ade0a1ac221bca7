//! The semirings that count walks. They ignore gains.

use crate::base::Stop;
use crate::dp::{Gain, Semiring};

/// The number of walks, modulo a number from 1 to 2^31.
#[derive(Clone, Copy, Debug)]
pub struct CountMod(pub u32);

impl Semiring for CountMod {
    type Value = u32;
    type Output = u32;

    #[inline(always)]
    fn zero(&self) -> u32 {
        0
    }

    #[inline(always)]
    fn single(&self, _: Gain) -> u32 {
        u32::from(self.0 > 1)
    }

    #[inline(always)]
    fn is_zero(&self, &value: &u32) -> bool {
        value == 0
    }

    #[inline(always)]
    fn add(&self, a: &u32, b: &u32) -> u32 {
        // Below the modulus the difference wraps to a huge number, so the smaller of the two is the remainder.
        let sum = a.wrapping_add(*b);
        sum.min(sum.wrapping_sub(self.0))
    }

    #[inline(always)]
    fn multiply(&self, &a: &u32, &b: &u32) -> u32 {
        (u64::from(a) * u64::from(b) % u64::from(self.0.max(1))) as u32
    }

    #[inline(always)]
    fn extend(&self, &value: &u32, _: Gain) -> u32 {
        value
    }

    /// Sums stay below the square of the modulus, so each lane divides only once.
    #[inline(always)]
    fn combine<'a, const LANES: usize>(
        &self,
        terms: impl Iterator<Item = (&'a u32, &'a [u32; LANES])>,
    ) -> [u32; LANES] {
        let modulus = u64::from(self.0.max(1));
        let mut sums = [0u64; LANES];
        for (&factor, row) in terms {
            for lane in 0..LANES {
                let sum = sums[lane].wrapping_add(u64::from(factor) * u64::from(row[lane]));
                sums[lane] = sum.min(sum.wrapping_sub(modulus * modulus));
            }
        }
        sums.map(|sum| (sum % modulus) as u32)
    }

    fn finish(&self, value: u32, _: u128) -> Result<u32, Stop> {
        if (1..=1 << 31).contains(&self.0) { Ok(value) } else { Err(Stop::capacity("a modulus lies from 1 to 2^31")) }
    }
}

/// The exact number of walks. From 2^128 - 1 on it is an overflow.
#[derive(Clone, Copy, Debug)]
pub struct Count128;

/// Values saturate, so a count that overflows where no accepted walk passes does no harm.
impl Semiring for Count128 {
    type Value = u128;
    type Output = u128;

    #[inline(always)]
    fn zero(&self) -> u128 {
        0
    }

    #[inline(always)]
    fn single(&self, _: Gain) -> u128 {
        1
    }

    #[inline(always)]
    fn is_zero(&self, &value: &u128) -> bool {
        value == 0
    }

    #[inline(always)]
    fn add(&self, a: &u128, b: &u128) -> u128 {
        a.saturating_add(*b)
    }

    #[inline(always)]
    fn multiply(&self, a: &u128, b: &u128) -> u128 {
        a.saturating_mul(*b)
    }

    #[inline(always)]
    fn extend(&self, &value: &u128, _: Gain) -> u128 {
        value
    }

    fn finish(&self, value: u128, _: u128) -> Result<u128, Stop> {
        if value < u128::MAX { Ok(value) } else { Err(Stop::overflow()) }
    }
}
