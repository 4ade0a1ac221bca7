//! The range of a number, and sizes that remember their name.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

/// An integer type that a [`Source`](super::Source) can read. Values lie within `i64`.
pub trait Int: Copy + TryInto<i64> + TryFrom<i64> + TryInto<i128> + TryFrom<i128> {}

impl Int for u8 {}
impl Int for u16 {}
impl Int for u32 {}
impl Int for u64 {}
impl Int for usize {}
impl Int for i8 {}
impl Int for i16 {}
impl Int for i32 {}
impl Int for i64 {}

/// A number's two ranges, whatever its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranges {
    pub(crate) judge: (i64, i64),
    pub(crate) capacity: (i64, i64),
}

impl Ranges {
    #[inline(always)]
    pub(crate) fn between(low: i64, high: i64) -> Self {
        Ranges { judge: (low, high), capacity: (low, high) }
    }
}

/// The judge's limits for a number, which `validate` and `gen` keep to, and the plugin's capacity, up to which
/// `solve` goes on. A plain range is both; [`limit`] starts one where they differ.
#[derive(Clone, Copy, Debug)]
pub struct Bounds<T> {
    pub(crate) ranges: Ranges,
    of: PhantomData<T>,
}

#[inline(always)]
fn ends<T: Int>(range: RangeInclusive<T>) -> (i64, i64) {
    let wide = |value: T| value.try_into().unwrap_or(i64::MAX);
    (wide(*range.start()), wide(*range.end()))
}

/// The judge's limits for a number: `limit(1..=10).capacity(1..=200)`.
#[inline(always)]
pub fn limit<T: Int>(judge: RangeInclusive<T>) -> Bounds<T> {
    let (low, high) = ends(judge);
    Bounds { ranges: Ranges::between(low, high), of: PhantomData }
}

impl<T: Int> Bounds<T> {
    /// What `solve` takes. Where it starts below the judge's limit, tests also draw those smaller sizes.
    #[inline(always)]
    pub fn capacity(mut self, range: RangeInclusive<T>) -> Self {
        self.ranges.capacity = ends(range);
        self
    }
}

impl<T: Int> From<RangeInclusive<T>> for Bounds<T> {
    #[inline(always)]
    fn from(range: RangeInclusive<T>) -> Self {
        limit(range)
    }
}

/// A size that remembers which choice it is, so that the shrinker can delete one of the things that it counts.
/// A fixed size converts from `usize`.
#[derive(Clone, Copy, Debug)]
pub struct Len {
    pub(crate) value: usize,
    pub(crate) name: &'static str,
}

impl Len {
    /// The size as a number.
    #[inline(always)]
    pub fn get(self) -> usize {
        self.value
    }
}

impl From<usize> for Len {
    #[inline(always)]
    fn from(value: usize) -> Self {
        Len { value, name: "" }
    }
}
