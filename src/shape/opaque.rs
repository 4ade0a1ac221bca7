//! A shape whose type cannot be named.
//!
//! `shape!` is given expressions, and a trait wants a type. So the shape is kept in a box, and the macro's own functions
//! take it out again by the function that made it. What runs for each move is thus still inlined.

use std::any::TypeId;

use super::{Row, Shape, Words};
use crate::base::accelerated_into;

/// What `shape!` writes for a `T`. The methods are those of [`Shape`].
#[doc(hidden)]
pub trait Declared: Sized + 'static {
    fn encode_as<W: Words + ?Sized>(&self, shape: &Opaque<Self>, key: &mut W, at: u32) -> Option<()>;
    fn decode_as<W: Words + ?Sized>(shape: &Opaque<Self>, key: &W, at: u32) -> Self;
    fn decode_into_as(&mut self, shape: &Opaque<Self>, key: u64, _old: u64, at: u32) {
        *self = Self::decode_as(shape, &key, at);
    }
    fn fits_as<W: Words + ?Sized>(shape: &Opaque<Self>, key: &W, at: u32) -> bool;
    fn rank_key_as<W: Words + ?Sized>(shape: &Opaque<Self>, key: &W, at: u32) -> Option<u64>;
    fn unrank_key_as<W: Words + ?Sized>(shape: &Opaque<Self>, rank: u64, key: &mut W, at: u32);
}

/// The methods of a shape that are called for a whole batch, or seldom.
trait Boxed<T>: Send + Sync {
    fn add_all_ranks(&self, keys: &[u64], at: u32, stride: u64, ranks: &mut [u64]) -> bool;
    fn add_all_keys(&self, ranks: &[u64], at: u32, keys: &mut [u64]);
    fn all_rows(&self, at: u32, values: usize) -> Vec<Row>;
    #[cfg(not(export))]
    fn misfit_of(&self, parts: &T) -> Option<String>;
}

impl<S: Shape> Boxed<S::Parts> for S {
    fn add_all_ranks(&self, keys: &[u64], at: u32, stride: u64, ranks: &mut [u64]) -> bool {
        accelerated_into(
            ranks,
            #[inline(always)]
            |ranks| self.add_ranks(keys, at, stride, ranks),
        )
    }

    fn add_all_keys(&self, ranks: &[u64], at: u32, keys: &mut [u64]) {
        accelerated_into(
            keys,
            #[inline(always)]
            |keys| self.add_keys(ranks, at, keys),
        );
    }

    fn all_rows(&self, at: u32, values: usize) -> Vec<Row> {
        self.rows(at, values)
    }

    #[cfg(not(export))]
    fn misfit_of(&self, parts: &S::Parts) -> Option<String> {
        self.misfit(parts)
    }
}

/// The shape that `shape!` has declared for a `T`.
#[doc(hidden)]
pub struct Opaque<T> {
    shape: Box<dyn Boxed<T>>,
    type_id: TypeId,
    count: Option<u64>,
    bits: u32,
    is_ranked_by_key: bool,
}

impl<T: 'static> Opaque<T> {
    pub fn of<S: Shape<Parts = T>>(shape: S) -> Self {
        Opaque {
            type_id: TypeId::of::<S>(),
            count: shape.count(),
            bits: shape.bits(),
            is_ranked_by_key: shape.is_ranked_by_key(),
            shape: Box::new(shape),
        }
    }

    /// The shape, which is of the type that this function makes.
    #[inline(always)]
    pub fn made_by<C, S: 'static>(&self, _: impl Fn(C) -> S) -> &S {
        assert!(self.type_id == TypeId::of::<S>());
        // SAFETY: the box holds an `S`, as its type's id has just shown. `Any` would ask for that id through the box,
        // which is a call for every move.
        unsafe { &*(&*self.shape as *const dyn Boxed<T>).cast::<S>() }
    }
}

impl<T: Declared> Shape for Opaque<T> {
    type Parts = T;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        self.count
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.bits
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, whole: &T, key: &mut W, at: u32) -> Option<()> {
        whole.encode_as(self, key, at)
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> T {
        T::decode_as(self, key, at)
    }

    #[inline(always)]
    fn decode_into(&self, key: u64, old: u64, at: u32, whole: &mut T) {
        whole.decode_into_as(self, key, old, at);
    }

    #[inline(always)]
    fn fits<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
        T::fits_as(self, key, at)
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        T::rank_key_as(self, key, at)
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, rank: u64, key: &mut W, at: u32) {
        T::unrank_key_as(self, rank, key, at);
    }

    fn add_ranks(&self, keys: &[u64], at: u32, stride: u64, ranks: &mut [u64]) -> bool {
        self.shape.add_all_ranks(keys, at, stride, ranks)
    }

    fn add_keys(&self, ranks: &[u64], at: u32, keys: &mut [u64]) {
        self.shape.add_all_keys(ranks, at, keys);
    }

    fn is_ranked_by_key(&self) -> bool {
        self.is_ranked_by_key
    }

    fn rows(&self, at: u32, values: usize) -> Vec<Row> {
        self.shape.all_rows(at, values)
    }

    #[cfg(not(export))]
    fn misfit(&self, whole: &T) -> Option<String> {
        self.shape.misfit_of(whole)
    }
}
