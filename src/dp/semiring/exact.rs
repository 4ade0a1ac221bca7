//! Counts as the big integers of `num-bigint`.

use super::Semiring;
use crate::base::Stop;
use crate::dp::Gain;
use crate::dp::solution::Plain;

// An `impl` for a type of another crate would be a part of every export.
#[cfg(not(export))]
impl Plain for num_bigint::BigUint {}

/// The exact number of walks, of any size.
#[derive(Clone, Copy, Debug)]
pub struct CountExact;

impl Semiring for CountExact {
    type Value = num_bigint::BigUint;
    type Output = num_bigint::BigUint;

    fn zero(&self) -> Self::Value {
        num_bigint::BigUint::ZERO
    }

    fn single(&self, _: Gain) -> Self::Value {
        1u8.into()
    }

    fn is_zero(&self, value: &Self::Value) -> bool {
        value.bits() == 0
    }

    fn add(&self, a: &Self::Value, b: &Self::Value) -> Self::Value {
        a + b
    }

    fn multiply(&self, a: &Self::Value, b: &Self::Value) -> Self::Value {
        a * b
    }

    fn extend(&self, value: &Self::Value, _: Gain) -> Self::Value {
        value.clone()
    }

    fn finish(&self, value: Self::Value, _: u128) -> Result<Self::Output, Stop> {
        Ok(value)
    }

    fn heap_bytes(&self, value: &Self::Value) -> u64 {
        value.bits() / 8 + 32
    }
}
