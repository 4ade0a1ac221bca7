//! The shape of a struct, as `shape!` builds it: a chain of fields, each with its shape and its place.
//!
//! The first field is the most significant, as in a tuple; but those that own some heap go before all others. Ranks in a
//! row then share them, so that a state which is used again seldom has to rebuild one.

use std::marker::PhantomData;
use std::mem::needs_drop;

use super::{Row, Shape, Words, refresh};

/// The bits and the values of the fields that have been given their places.
#[derive(Clone, Copy)]
pub struct Extent {
    bits: u32,
    count: Option<u64>,
}

/// Some fields of a `T`. The methods are those of [`Shape`].
pub trait Fields<T>: Send + Sync + 'static {
    /// Their values, as `(((), first), second)`.
    type Values;

    /// Gives the next places to the fields that own some heap, or to the others, from the last field to the first.
    fn lay_out(&mut self, _owning: bool, _extent: &mut Extent) {}

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, _: &T, _: &mut W, _: u32) -> Option<()> {
        Some(())
    }

    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> Self::Values;

    #[inline(always)]
    fn decode_into(&self, _: u64, _: u64, _: u32, _: &mut T) {}

    #[inline(always)]
    fn fits<W: Words + ?Sized>(&self, _: &W, _: u32) -> bool {
        true
    }

    #[inline(always)]
    fn rank(&self, _: &T) -> Option<u64> {
        Some(0)
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, _: &W, _: u32) -> Option<u64> {
        Some(0)
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, _: u64, _: &mut W, _: u32) {}

    #[inline(always)]
    fn add_ranks(&self, _: &[u64], _: u32, _: u64, _: &mut [u64]) -> bool {
        true
    }

    #[inline(always)]
    fn add_keys(&self, _: &[u64], _: u32, _: &mut [u64]) {}

    fn is_ranked_by_key(&self) -> bool {
        true
    }

    fn rows(&self, _: u32, _: usize) -> Vec<Row> {
        Vec::new()
    }

    #[cfg(not(export))]
    fn misfit(&self, _: &T) -> Option<String> {
        None
    }
}

impl<T> Fields<T> for () {
    type Values = ();

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, _: &W, _: u32) {}
}

/// A field, and those before it.
pub struct Field<E, S, G, M> {
    earlier: E,
    name: &'static str,
    shape: S,
    getter: G,
    setter: M,
    offset: u32,
    stride: u64,
}

impl<E, S: Shape, G, M> Field<E, S, G, M> {
    #[inline(always)]
    fn own_rank(&self, rank: u64) -> u64 {
        rank / self.stride % self.shape.count().unwrap_or(1)
    }
}

impl<T, E: Fields<T>, S: Shape, G, M> Fields<T> for Field<E, S, G, M>
where
    G: Fn(&T) -> &S::Parts + Send + Sync + 'static,
    M: Fn(&mut T) -> &mut S::Parts + Send + Sync + 'static,
{
    type Values = (E::Values, S::Parts);

    fn lay_out(&mut self, owning: bool, extent: &mut Extent) {
        if needs_drop::<S::Parts>() == owning {
            self.offset = extent.bits;
            self.stride = extent.count.unwrap_or(0);
            extent.bits += self.shape.bits();
            extent.count = extent.count.and_then(|count| count.checked_mul(self.shape.count()?));
        }
        self.earlier.lay_out(owning, extent);
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, whole: &T, key: &mut W, at: u32) -> Option<()> {
        self.earlier.encode(whole, key, at)?;
        self.shape.encode((self.getter)(whole), key, at + self.offset)
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> Self::Values {
        (self.earlier.decode(key, at), self.shape.decode(key, at + self.offset))
    }

    #[inline(always)]
    fn decode_into(&self, key: u64, old: u64, at: u32, whole: &mut T) {
        self.earlier.decode_into(key, old, at, whole);
        refresh(&self.shape, key, old, at + self.offset, (self.setter)(whole));
    }

    #[inline(always)]
    fn fits<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
        self.earlier.fits(key, at) && self.shape.fits(key, at + self.offset)
    }

    #[inline(always)]
    fn rank(&self, whole: &T) -> Option<u64> {
        Some(self.earlier.rank(whole)? + self.shape.rank((self.getter)(whole))? * self.stride)
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        Some(self.earlier.rank_key(key, at)? + self.shape.rank_key(key, at + self.offset)? * self.stride)
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, rank: u64, key: &mut W, at: u32) {
        self.earlier.unrank_key(rank, key, at);
        self.shape.unrank_key(self.own_rank(rank), key, at + self.offset);
    }

    #[inline(always)]
    fn add_ranks(&self, keys: &[u64], at: u32, stride: u64, ranks: &mut [u64]) -> bool {
        self.earlier.add_ranks(keys, at, stride, ranks)
            && self.shape.add_ranks(keys, at + self.offset, stride * self.stride, ranks)
    }

    #[inline(always)]
    fn add_keys(&self, ranks: &[u64], at: u32, keys: &mut [u64]) {
        self.earlier.add_keys(ranks, at, keys);
        self.shape.add_keys(&Vec::from_iter(ranks.iter().map(|&rank| self.own_rank(rank))), at + self.offset, keys);
    }

    fn is_ranked_by_key(&self) -> bool {
        self.earlier.is_ranked_by_key()
            && self.shape.is_ranked_by_key()
            && Some(self.stride) == 1u64.checked_shl(self.offset)
    }

    fn rows(&self, at: u32, values: usize) -> Vec<Row> {
        [self.earlier.rows(at, values), Row::of_part(self.name, self.shape.rows(at + self.offset, values))].concat()
    }

    #[cfg(not(export))]
    fn misfit(&self, whole: &T) -> Option<String> {
        self.earlier.misfit(whole).or_else(|| super::blame(self.name, &self.shape, (self.getter)(whole)))
    }
}

/// The way to a field of type `P`. It is made first, so that the compiler blames a shape of another type, and not the field.
#[doc(hidden)]
pub struct Access<P, G, M> {
    name: &'static str,
    getter: G,
    setter: M,
    part: PhantomData<P>,
}

impl<P, G, M> Access<P, G, M> {
    pub fn new<T>(name: &'static str, getter: G, setter: M) -> Self
    where
        G: Fn(&T) -> &P,
        M: Fn(&mut T) -> &mut P,
    {
        Access { name, getter, setter, part: PhantomData }
    }
}

/// The shape of a struct `T`, which `build` makes of the values of its fields.
#[doc(hidden)]
pub struct Record<T, F = (), B = ()> {
    fields: F,
    build: B,
    extent: Extent,
    whole: PhantomData<fn() -> T>,
}

impl<T> Record<T> {
    pub fn without_fields() -> Self {
        Record { fields: (), build: (), extent: Extent { bits: 0, count: Some(1) }, whole: PhantomData }
    }
}

impl<T, F: Fields<T>> Record<T, F> {
    pub fn with_field<P, G, M, S: Shape<Parts = P>>(
        self,
        access: Access<P, G, M>,
        shape: S,
    ) -> Record<T, Field<F, S, G, M>> {
        let Access { name, getter, setter, .. } = access;
        let fields = Field { earlier: self.fields, name, shape, getter, setter, offset: 0, stride: 0 };
        Record { fields, build: (), extent: self.extent, whole: PhantomData }
    }

    pub fn built_by<B: Fn(F::Values) -> T>(mut self, build: B) -> Record<T, F, B> {
        self.fields.lay_out(false, &mut self.extent);
        self.fields.lay_out(true, &mut self.extent);
        Record { fields: self.fields, build, extent: self.extent, whole: PhantomData }
    }
}

impl<T: 'static, F: Fields<T>, B: Fn(F::Values) -> T + Send + Sync + 'static> Shape for Record<T, F, B> {
    type Parts = T;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        self.extent.count
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.extent.bits
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, whole: &T, key: &mut W, at: u32) -> Option<()> {
        self.fields.encode(whole, key, at)
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> T {
        (self.build)(self.fields.decode(key, at))
    }

    #[inline(always)]
    fn decode_into(&self, key: u64, old: u64, at: u32, whole: &mut T) {
        self.fields.decode_into(key, old, at, whole);
    }

    #[inline(always)]
    fn fits<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
        self.fields.fits(key, at)
    }

    #[inline(always)]
    fn rank(&self, whole: &T) -> Option<u64> {
        self.extent.count?;
        self.fields.rank(whole)
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        self.fields.rank_key(key, at)
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, rank: u64, key: &mut W, at: u32) {
        self.fields.unrank_key(rank, key, at);
    }

    #[inline(always)]
    fn add_ranks(&self, keys: &[u64], at: u32, stride: u64, ranks: &mut [u64]) -> bool {
        self.fields.add_ranks(keys, at, stride, ranks)
    }

    #[inline(always)]
    fn add_keys(&self, ranks: &[u64], at: u32, keys: &mut [u64]) {
        self.fields.add_keys(ranks, at, keys);
    }

    fn is_ranked_by_key(&self) -> bool {
        self.fields.is_ranked_by_key()
    }

    fn rows(&self, at: u32, values: usize) -> Vec<Row> {
        self.fields.rows(at, values)
    }

    #[cfg(not(export))]
    fn misfit(&self, whole: &T) -> Option<String> {
        self.fields.misfit(whole)
    }
}
