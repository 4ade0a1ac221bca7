//! Values of any type, by way of another type that has a shape.

use super::{Row, Shape, Words};

type ToParts<T, P> = dyn Fn(&T) -> P + Send + Sync;

/// The values of a type that has no shape of its own, such as an enum with data or a map.
pub struct Converted<S: Shape, T> {
    shape: S,
    to_parts: Box<ToParts<T, S::Parts>>,
    from_parts: Box<dyn Fn(S::Parts) -> T + Send + Sync>,
}

impl<S: Shape, T: PartialEq + 'static> Converted<S, T> {
    /// Those values that `to_parts` turns into one of `shape`, and `from_parts` gives back. Any other value does not fit, so
    /// a conversion that loses something is an error.
    pub fn new(
        shape: S,
        to_parts: impl Fn(&T) -> S::Parts + Send + Sync + 'static,
        from_parts: impl Fn(S::Parts) -> T + Send + Sync + 'static,
    ) -> Self {
        Converted { shape, to_parts: Box::new(to_parts), from_parts: Box::new(from_parts) }
    }
}

impl<S: Shape, T: PartialEq + 'static> Shape for Converted<S, T> {
    type Parts = T;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        self.shape.count()
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.shape.bits()
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, value: &T, key: &mut W, at: u32) -> Option<()> {
        let parts = (self.to_parts)(value);
        self.shape.encode(&parts, key, at)?;
        ((self.from_parts)(parts) == *value).then_some(())
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> T {
        (self.from_parts)(self.shape.decode(key, at))
    }

    #[inline(always)]
    fn fits<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
        self.shape.fits(key, at)
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        self.shape.rank_key(key, at)
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, rank: u64, key: &mut W, at: u32) {
        self.shape.unrank_key(rank, key, at);
    }

    fn rows(&self, at: u32, values: usize) -> Vec<Row> {
        self.shape.rows(at, values)
    }
}
