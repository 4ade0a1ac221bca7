//! Counts of any size. They need no other crate, so they can be exported.

use std::fmt;

use crate::base::{ShortVec, Stop};
use crate::dp::{Gain, Semiring};

const BASE: u64 = 1_000_000_000_000_000_000;

/// A whole number of any size, from 0 up. It prints in decimal.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Natural {
    /// Eighteen decimal digits each, the lowest first, and no 0 at the end.
    limbs: ShortVec<u64, 2>,
}

impl From<u128> for Natural {
    fn from(number: u128) -> Natural {
        let mut natural = Natural::default();
        natural.add_at(0, number);
        natural
    }
}

impl Natural {
    /// Adds a number, times the weight of a limb.
    fn add_at(&mut self, mut place: usize, mut number: u128) {
        while number > 0 {
            if self.limbs.len() <= place {
                self.limbs.resize(place + 1, 0);
            }
            let sum = self.limbs[place] + (number % u128::from(BASE)) as u64;
            self.limbs[place] = sum % BASE;
            number = number / u128::from(BASE) + u128::from(sum / BASE);
            place += 1;
        }
    }

    pub(crate) fn plus(&self, other: &Natural) -> Natural {
        let limb = |number: &Natural, place: usize| number.limbs.get(place).copied().unwrap_or(0);
        let mut sum = Natural::default();
        let mut carry = 0;
        for place in 0..self.limbs.len().max(other.limbs.len()) {
            let total = limb(self, place) + limb(other, place) + carry;
            carry = u64::from(total >= BASE);
            sum.limbs.push(total - carry * BASE);
        }
        sum.add_at(sum.limbs.len(), carry.into());
        sum
    }

    pub(crate) fn times(&self, other: &Natural) -> Natural {
        let mut product = Natural::default();
        for (place, &limb) in self.limbs.iter().enumerate() {
            for (offset, &factor) in other.limbs.iter().enumerate() {
                product.add_at(place + offset, u128::from(limb) * u128::from(factor));
            }
        }
        product
    }

    pub(crate) fn remainder(&self, modulus: u64) -> u64 {
        let append = |rest: u128, &limb: &u64| (rest * u128::from(BASE) + u128::from(limb)) % u128::from(modulus);
        self.limbs.iter().rev().fold(0, append) as u64
    }
}

impl fmt::Display for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut limbs = self.limbs.iter().rev();
        let first = limbs.next().unwrap_or(&0).to_string();
        f.pad_integral(true, "", &limbs.fold(first, |text, limb| text + &format!("{limb:018}")))
    }
}

impl fmt::Debug for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The number of walks: exact and of any size, or modulo a number, as is decided at run time.
///
/// Its values are slower than those of [`CountMod`](crate::dp::CountMod) and [`Count128`](crate::dp::Count128).
#[derive(Clone, Copy, Debug)]
pub struct Count {
    pub(crate) modulus: Option<u64>,
}

impl Count {
    /// The exact number.
    pub const EXACT: Count = Count { modulus: None };

    /// The number modulo one of up to 2^63. With 0, it is exact.
    pub fn modulo(modulus: u64) -> Count {
        Count { modulus: Some(modulus).filter(|&modulus| modulus > 0) }
    }

    fn reduced(&self, count: Natural) -> Natural {
        match (self.modulus, &count.limbs[..]) {
            (Some(modulus), &[limb]) if limb < modulus => count,
            (Some(modulus), _) => u128::from(count.remainder(modulus)).into(),
            (None, _) => count,
        }
    }
}

impl Semiring for Count {
    type Value = Natural;
    type Output = Natural;

    fn zero(&self) -> Natural {
        Natural::default()
    }

    fn single(&self, _: Gain) -> Natural {
        self.reduced(1.into())
    }

    fn is_zero(&self, value: &Natural) -> bool {
        value.limbs.is_empty()
    }

    fn add(&self, a: &Natural, b: &Natural) -> Natural {
        self.reduced(a.plus(b))
    }

    fn multiply(&self, a: &Natural, b: &Natural) -> Natural {
        self.reduced(a.times(b))
    }

    fn extend(&self, value: &Natural, _: Gain) -> Natural {
        value.clone()
    }

    fn finish(&self, value: Natural, _: u128) -> Result<Natural, Stop> {
        if self.modulus <= Some(1 << 63) { Ok(value) } else { Err(Stop::capacity("a modulus is at most 2^63")) }
    }

    fn heap_bytes(&self, value: &Natural) -> u64 {
        if value.limbs.len() > 2 { 16 * value.limbs.len() as u64 } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;

    #[test]
    fn it_reckons_as_another_crate_does() {
        let mut dice = oorandom::Rand64::new(16);
        let mut ours = Natural::default();
        let mut theirs = BigUint::ZERO;
        for round in 0..200 {
            let number = [u128::from(dice.rand_u64()) << 40, u128::from(BASE) - 1, 1, u128::from(BASE)][round % 4];
            assert_eq!(ours.to_string(), theirs.to_string());
            assert_eq!(BigUint::from(ours.remainder(u64::MAX - 58)), &theirs % (u64::MAX - 58));
            ours = ours.times(&number.into()).plus(&ours).plus(&number.into());
            theirs = &theirs * number + &theirs + number;
        }
    }
}
