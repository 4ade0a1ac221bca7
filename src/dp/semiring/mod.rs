//! The questions that can be asked of a model: how alternatives combine, and what a gain does.

pub(crate) mod best;
pub(crate) mod count;
#[cfg(feature = "bigint")]
pub(crate) mod exact;
pub(crate) mod natural;

use super::Gain;
use crate::base::Stop;

/// How the values of walks combine. It is passed as a value, because it may hold a modulus.
pub trait Semiring: Sync {
    /// What a table holds for one mask.
    type Value: Clone + Default + Send + Sync;
    /// What the caller gets.
    type Output;
    /// Whether a witness is a walk of the least total gain, rather than the greatest.
    const MINIMISES: bool = false;

    /// The value of no walk at all.
    fn zero(&self) -> Self::Value;

    /// The value of one walk with this total gain.
    fn single(&self, gain: Gain) -> Self::Value;

    /// Whether no walk has this value.
    fn is_zero(&self, value: &Self::Value) -> bool;

    /// The walks of `a`, or those of `b`.
    fn add(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;

    /// A walk of `a`, and then one of `b`.
    fn multiply(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;

    /// The walks of `value`, each with one more transition.
    #[inline(always)]
    fn extend(&self, value: &Self::Value, gain: Gain) -> Self::Value {
        self.multiply(value, &self.single(gain))
    }

    /// For each lane, the sum of each factor times its row's value in that lane: the inner loop of tours and partitions.
    #[doc(hidden)]
    #[inline(always)]
    fn combine<'a, const LANES: usize>(
        &self,
        terms: impl Iterator<Item = (&'a Self::Value, &'a [Self::Value; LANES])>,
    ) -> [Self::Value; LANES]
    where
        Self::Value: 'a,
    {
        let mut sums = [(); LANES].map(|()| self.zero());
        for (factor, row) in terms {
            for lane in 0..LANES {
                sums[lane] = self.add(&sums[lane], &self.multiply(factor, &row[lane]));
            }
        }
        sums
    }

    /// The answer, or the overflow that happened on the way. No walk's total gain is beyond plus or minus `reach`.
    fn finish(&self, value: Self::Value, reach: u128) -> Result<Self::Output, Stop>;

    /// Whether the answer is just the best total gain, which a narrower semiring may find faster.
    #[doc(hidden)]
    const IS_BEST: bool = false;

    /// Where [`IS_BEST`](Semiring::IS_BEST): the answer for this best total gain.
    #[doc(hidden)]
    fn with_best(&self, _best: Option<i64>) -> Result<Self::Output, Stop> {
        Err(Stop::overflow())
    }

    /// The heap that a value owns.
    #[inline(always)]
    fn heap_bytes(&self, _value: &Self::Value) -> u64 {
        0
    }
}
