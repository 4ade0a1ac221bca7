//! How an author says that one state is at least as good as another.

use std::hash::Hash;

use crate::base::hash_of;

/// A resource of which less is better, such as the time that has passed. See [`dominance`](crate::SearchPlan::dominance).
///
/// It holds a number, a `bool`, or an array or a `Vec` of those, in which each item counts by itself.
#[derive(Clone, Copy, Debug)]
pub struct Smaller<T>(pub T);

/// A resource of which more is better, such as fuel. It holds what [`Smaller`] does.
#[derive(Clone, Copy, Debug)]
pub struct Larger<T>(pub T);

/// How much there is of a resource.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no amount of a resource",
    note = "`Smaller` and `Larger` hold a number, a `bool`, or an array or a `Vec` of those"
)]
pub trait Amount {
    fn is_at_most(&self, other: &Self) -> bool;
}

/// A [`Smaller`], a [`Larger`], or a tuple of those.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say whether less or more is better",
    note = "write `Smaller(..)` or `Larger(..)`, or a tuple of up to six of those"
)]
pub trait Resources {
    fn is_no_worse(&self, other: &Self) -> bool;
}

macro_rules! amounts {
    ($($number:ty),*) => {
        $(impl Amount for $number {
            #[inline(always)]
            fn is_at_most(&self, other: &Self) -> bool {
                self <= other
            }
        })*
    };
}

amounts!(bool, u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64);

impl<T: Amount, const N: usize> Amount for [T; N] {
    #[inline(always)]
    fn is_at_most(&self, other: &Self) -> bool {
        self.iter().zip(other).fold(true, |all, (own, other)| all & own.is_at_most(other))
    }
}

impl<T: Amount> Amount for Vec<T> {
    #[inline(always)]
    fn is_at_most(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().zip(other).all(|(own, other)| own.is_at_most(other))
    }
}

impl<T: Amount> Resources for Smaller<T> {
    #[inline(always)]
    fn is_no_worse(&self, other: &Self) -> bool {
        self.0.is_at_most(&other.0)
    }
}

impl<T: Amount> Resources for Larger<T> {
    #[inline(always)]
    fn is_no_worse(&self, other: &Self) -> bool {
        other.0.is_at_most(&self.0)
    }
}

macro_rules! resource_tuples {
    ($(($($part:ident $place:tt),+))*) => {
        $(impl<$($part: Resources),+> Resources for ($($part,)+) {
            #[inline(always)]
            fn is_no_worse(&self, other: &Self) -> bool {
                $(self.$place.is_no_worse(&other.$place))&&+
            }
        })*
    };
}

resource_tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

/// A declaration of dominance without the types of its key and its resources. So each engine is compiled once for a model.
pub(crate) trait Dominance<S>: Send + Sync {
    fn hash_key(&self, state: &S) -> u64;

    fn share_key(&self, one: &S, other: &S) -> bool;

    /// Whether the first has no worse resources than the second, and whether the second has no worse than the first.
    fn weigh(&self, one: &S, other: &S) -> [bool; 2];
}

pub(crate) struct KeyAndResources<F, G>(pub(crate) F, pub(crate) G);

impl<S, K: Eq + Hash, R: Resources, F, G> Dominance<S> for KeyAndResources<F, G>
where
    F: Fn(&S) -> K + Send + Sync,
    G: Fn(&S) -> R + Send + Sync,
{
    fn hash_key(&self, state: &S) -> u64 {
        hash_of(&self.0(state))
    }

    fn share_key(&self, one: &S, other: &S) -> bool {
        self.0(one) == self.0(other)
    }

    fn weigh(&self, one: &S, other: &S) -> [bool; 2] {
        let one = self.1(one);
        let other = self.1(other);
        [one.is_no_worse(&other), other.is_no_worse(&one)]
    }
}
