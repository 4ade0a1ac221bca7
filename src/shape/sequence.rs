//! The types that hold a list.

use std::collections::VecDeque;

use crate::base::ShortVec;

/// A list: an array, a `Vec`, a `SmallVec`, a `VecDeque`, or a `String` of `char`s.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no list, but its shape is that of one",
    note = "a list is an array, a `Vec`, a `SmallVec`, a `VecDeque` or a `String`; for a `BTreeSet`, write `Sets`, for a `Grid`, `Grids`, and for any other type, `Converted`"
)]
pub trait Sequence: Sized + 'static {
    /// What it holds.
    type Item;

    /// The length of an array.
    #[doc(hidden)]
    const FIXED_LEN: Option<usize> = None;

    /// A list of `len` items, or an array of as many as it has.
    #[doc(hidden)]
    fn filled(len: usize, item_at: impl FnMut(usize) -> Self::Item) -> Self;

    /// The same, in this list's room.
    #[doc(hidden)]
    #[inline(always)]
    fn refill(&mut self, len: usize, item_at: impl FnMut(usize) -> Self::Item) {
        *self = Self::filled(len, item_at);
    }

    #[doc(hidden)]
    fn with_items<R>(&self, see: impl FnOnce(&[Self::Item]) -> R) -> R;

    #[doc(hidden)]
    fn items_mut(&mut self) -> Option<&mut [Self::Item]>;
}

impl<T: 'static, const N: usize> Sequence for [T; N] {
    type Item = T;

    const FIXED_LEN: Option<usize> = Some(N);

    #[inline(always)]
    fn filled(_: usize, item_at: impl FnMut(usize) -> T) -> Self {
        std::array::from_fn(item_at)
    }

    #[inline(always)]
    fn with_items<R>(&self, see: impl FnOnce(&[T]) -> R) -> R {
        see(self)
    }

    #[inline(always)]
    fn items_mut(&mut self) -> Option<&mut [T]> {
        Some(self)
    }
}

impl<T: 'static> Sequence for Vec<T> {
    type Item = T;

    #[inline(always)]
    fn filled(len: usize, item_at: impl FnMut(usize) -> T) -> Self {
        (0..len).map(item_at).collect()
    }

    #[inline(always)]
    fn refill(&mut self, len: usize, item_at: impl FnMut(usize) -> T) {
        self.clear();
        self.extend((0..len).map(item_at));
    }

    #[inline(always)]
    fn with_items<R>(&self, see: impl FnOnce(&[T]) -> R) -> R {
        see(self)
    }

    #[inline(always)]
    fn items_mut(&mut self) -> Option<&mut [T]> {
        Some(self)
    }
}

#[cfg(not(export))]
impl<T: 'static, const N: usize> Sequence for ShortVec<T, N> {
    type Item = T;

    #[inline(always)]
    fn filled(len: usize, item_at: impl FnMut(usize) -> T) -> Self {
        (0..len).map(item_at).collect()
    }

    #[inline(always)]
    fn with_items<R>(&self, see: impl FnOnce(&[T]) -> R) -> R {
        see(self)
    }

    #[inline(always)]
    fn items_mut(&mut self) -> Option<&mut [T]> {
        Some(self)
    }
}

impl<T: Clone + 'static> Sequence for VecDeque<T> {
    type Item = T;

    fn filled(len: usize, item_at: impl FnMut(usize) -> T) -> Self {
        (0..len).map(item_at).collect()
    }

    fn with_items<R>(&self, see: impl FnOnce(&[T]) -> R) -> R {
        match self.as_slices() {
            (all, []) => see(all),
            _ => see(&self.iter().cloned().collect::<ShortVec<T, 32>>()),
        }
    }

    fn items_mut(&mut self) -> Option<&mut [T]> {
        Some(self.make_contiguous())
    }
}

impl Sequence for String {
    type Item = char;

    fn filled(len: usize, item_at: impl FnMut(usize) -> char) -> Self {
        (0..len).map(item_at).collect()
    }

    fn with_items<R>(&self, see: impl FnOnce(&[char]) -> R) -> R {
        see(&self.chars().collect::<ShortVec<char, 64>>())
    }

    fn items_mut(&mut self) -> Option<&mut [char]> {
        None
    }
}
