//! The semirings of the best total gain.

use std::marker::PhantomData;

use crate::base::Stop;
use crate::dp::{Gain, Semiring};

/// The greatest or the least total gain, or `None` if there is no walk. See [`MAX`] and [`MIN`].
#[derive(Clone, Copy, Debug)]
pub struct Best<T, const MINIMISES: bool>(PhantomData<T>);

/// The type of [`MAX`].
pub type Max = Best<i64, false>;

/// The type of [`MIN`].
pub type Min = Best<i64, true>;

/// The greatest total gain.
pub const MAX: Best<i64, false> = Best(PhantomData);

/// The least total gain.
pub const MIN: Best<i64, true> = Best(PhantomData);

/// [`MAX`] in half the memory and twice the lanes. It is an overflow if steps times the largest gain reach 2^29.
pub const MAX_32: Best<i32, false> = Best(PhantomData);

/// [`MIN`] in half the memory and twice the lanes. It is an overflow if steps times the largest gain reach 2^29.
pub const MIN_32: Best<i32, true> = Best(PhantomData);

/// A signed integer in which [`Best`] keeps its totals.
///
/// "No walk" is a total of plus or minus `FAR`, which gains move but never bring within `FAR / 2` of 0. So the inner
/// loops need no test for it, and one comparison at the end rules out overflow.
pub trait Total: Copy + Default + Ord + Send + Sync + Into<i64> {
    const FAR: Self;
    const FAR_BELOW: Self;
    /// A gain that does not fit wraps. The comparison at the end rules that out too.
    fn of(gain: Gain) -> Self;
    fn plus(self, other: Self) -> Self;
}

impl Total for i32 {
    const FAR: i32 = (1 << 30) - 1;
    const FAR_BELOW: i32 = -Self::FAR;

    #[inline(always)]
    fn of(gain: Gain) -> i32 {
        gain as i32
    }

    #[inline(always)]
    fn plus(self, other: i32) -> i32 {
        self.wrapping_add(other)
    }
}

impl Total for i64 {
    const FAR: i64 = (1 << 62) - 1;
    const FAR_BELOW: i64 = -Self::FAR;

    #[inline(always)]
    fn of(gain: Gain) -> i64 {
        gain
    }

    #[inline(always)]
    fn plus(self, other: i64) -> i64 {
        self.wrapping_add(other)
    }
}

impl<T: Total, const MINIMISES: bool> Semiring for Best<T, MINIMISES> {
    type Value = T;
    type Output = Option<i64>;
    const MINIMISES: bool = MINIMISES;
    const IS_BEST: bool = true;

    fn with_best(&self, best: Option<i64>) -> Result<Option<i64>, Stop> {
        Ok(best)
    }

    #[inline(always)]
    fn zero(&self) -> T {
        if MINIMISES { T::FAR } else { T::FAR_BELOW }
    }

    #[inline(always)]
    fn single(&self, gain: Gain) -> T {
        T::of(gain)
    }

    #[inline(always)]
    fn is_zero(&self, &value: &T) -> bool {
        value.into().unsigned_abs() > T::FAR.into().unsigned_abs() / 2
    }

    #[inline(always)]
    fn add(&self, &a: &T, &b: &T) -> T {
        if MINIMISES { a.min(b) } else { a.max(b) }
    }

    #[inline(always)]
    fn multiply(&self, &a: &T, &b: &T) -> T {
        self.add(&a.plus(b), &self.zero())
    }

    #[inline(always)]
    fn extend(&self, &value: &T, gain: Gain) -> T {
        value.plus(T::of(gain))
    }

    /// The sums start at "no walk" and only improve, so no product needs clamping.
    #[inline(always)]
    fn combine<'a, const LANES: usize>(&self, terms: impl Iterator<Item = (&'a T, &'a [T; LANES])>) -> [T; LANES]
    where
        T: 'a,
    {
        let mut sums = [self.zero(); LANES];
        for (factor, row) in terms {
            for lane in 0..LANES {
                sums[lane] = self.add(&sums[lane], &factor.plus(row[lane]));
            }
        }
        sums
    }

    fn finish(&self, value: T, reach: u128) -> Result<Option<i64>, Stop> {
        if reach > u128::from(T::FAR.into().unsigned_abs() / 2) {
            return Err(Stop::overflow());
        }
        Ok((!self.is_zero(&value)).then(|| value.into()))
    }
}

/// The best total gain and how many walks have it: `WithCount(dp::MAX, CountMod(1_000_000_007))`.
#[derive(Clone, Copy, Debug)]
pub struct WithCount<B, C>(pub B, pub C);

impl<T: Total, const MINIMISES: bool, C: Semiring> Semiring for WithCount<Best<T, MINIMISES>, C> {
    type Value = (T, C::Value);
    type Output = Option<(i64, C::Output)>;
    const MINIMISES: bool = MINIMISES;

    #[inline(always)]
    fn zero(&self) -> Self::Value {
        (self.0.zero(), self.1.zero())
    }

    #[inline(always)]
    fn single(&self, gain: Gain) -> Self::Value {
        (self.0.single(gain), self.1.single(gain))
    }

    #[inline(always)]
    fn is_zero(&self, value: &Self::Value) -> bool {
        self.0.is_zero(&value.0)
    }

    #[inline(always)]
    fn add(&self, a: &Self::Value, b: &Self::Value) -> Self::Value {
        match self.0.add(&a.0, &b.0) {
            best if a.0 == b.0 => (best, self.1.add(&a.1, &b.1)),
            best if best == a.0 => a.clone(),
            _ => b.clone(),
        }
    }

    #[inline(always)]
    fn multiply(&self, a: &Self::Value, b: &Self::Value) -> Self::Value {
        (self.0.multiply(&a.0, &b.0), self.1.multiply(&a.1, &b.1))
    }

    #[inline(always)]
    fn extend(&self, value: &Self::Value, gain: Gain) -> Self::Value {
        (self.0.extend(&value.0, gain), self.1.extend(&value.1, gain))
    }

    fn finish(&self, value: Self::Value, reach: u128) -> Result<Self::Output, Stop> {
        self.0.finish(value.0, reach)?.map(|best| Ok((best, self.1.finish(value.1, reach)?))).transpose()
    }

    fn heap_bytes(&self, value: &Self::Value) -> u64 {
        self.1.heap_bytes(&value.1)
    }
}
