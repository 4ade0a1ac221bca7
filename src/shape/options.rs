//! Values that may be missing. A key holds the value, and above it a bit that says that it is there.

use super::{Shape, Words};

/// `None`, or some value of a shape.
pub struct Options<S>(S);

impl<S: Shape> Options<S> {
    /// The values of this shape, and `None`, which is the first.
    pub fn of(shape: S) -> Self {
        Options(shape)
    }

    #[inline(always)]
    fn is_there<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
        key.field(at + self.0.bits(), 1) == 1
    }
}

impl<S: Shape> Shape for Options<S> {
    type Parts = Option<S::Parts>;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        self.0.count()?.checked_add(1)
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.0.bits() + 1
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, option: &Self::Parts, key: &mut W, at: u32) -> Option<()> {
        let Some(value) = option else { return Some(()) };
        key.put(at + self.0.bits(), 1);
        self.0.encode(value, key, at)
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> Self::Parts {
        self.is_there(key, at).then(|| self.0.decode(key, at))
    }

    #[inline(always)]
    fn fits<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
        !self.is_there(key, at) || self.0.fits(key, at)
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        Some(if self.is_there(key, at) { self.0.rank_key(key, at)? + 1 } else { 0 })
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, rank: u64, key: &mut W, at: u32) {
        if rank > 0 {
            key.put(at + self.0.bits(), 1);
            self.0.unrank_key(rank - 1, key, at);
        }
    }
}
