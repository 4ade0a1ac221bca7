//! What a DP returns.

use std::fmt;

use super::Mask;

/// A DP's value and, where the budget [asked for it](crate::Budget::with_witness), an arrangement behind it.
///
/// It prints as judges expect: the value, or `-1` for a best value that does not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution<V, W = Vec<Mask>> {
    /// The semiring's answer.
    pub value: V,
    /// One walk, if any exists: a best one, or for a count one of the greatest gain. The engines over masks give the
    /// mask after each step.
    pub witness: Option<W>,
}

impl<V, W> Solution<V, W> {
    /// A solution from an engine of your own.
    pub fn new(value: V, witness: Option<W>) -> Self {
        Solution { value, witness }
    }

    /// Turns the witness into the problem's own terms.
    pub fn map_witness<X>(self, change: impl FnOnce(W) -> X) -> Solution<V, X> {
        Solution { value: self.value, witness: self.witness.map(change) }
    }
}

impl<V: Printable, W> fmt::Display for Solution<V, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.value.printed())
    }
}

/// A DP's value as a judge expects it: a number as it is, `-1` for `None`, and a pair with a space between its parts.
pub trait Printable {
    /// The text.
    fn printed(&self) -> String;
}

/// A value that prints as it displays.
pub(super) trait Plain: fmt::Display {}

impl Plain for u8 {}
impl Plain for u16 {}
impl Plain for u32 {}
impl Plain for u64 {}
impl Plain for u128 {}
impl Plain for usize {}
impl Plain for i8 {}
impl Plain for i16 {}
impl Plain for i32 {}
impl Plain for i64 {}
impl Plain for i128 {}
impl Plain for isize {}
impl Plain for bool {}
impl Plain for String {}
impl Plain for super::Natural {}

impl<T: Plain> Printable for T {
    fn printed(&self) -> String {
        self.to_string()
    }
}

impl<T: Printable> Printable for Option<T> {
    fn printed(&self) -> String {
        self.as_ref().map_or("-1".to_string(), T::printed)
    }
}

impl<A: Printable, B: Printable> Printable for (A, B) {
    fn printed(&self) -> String {
        format!("{} {}", self.0.printed(), self.1.printed())
    }
}

impl<T: Printable> Printable for std::cmp::Reverse<T> {
    fn printed(&self) -> String {
        self.0.printed()
    }
}
