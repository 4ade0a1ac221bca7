//! Memoised recursion: expectations, intervals, digits, longest paths.
//!
//! A model implements [`Recursion`]: one method gives a state's value, and may ask for those of other states. An engine
//! works out each value once. Its stack grows as the recursion needs, and counts towards the memory limit. A state that
//! depends on itself is a [`Reason::Model`](crate::Reason) that shows the circle.
//!
//! A limit stops a recursion by unwinding. In a program that is built with `panic = "abort"`, it ends the program.

mod descent;
mod memo;

use std::fmt::Debug;
use std::hash::Hash;

pub(crate) use descent::{Question, by_hash, by_key, by_rank, by_shape, favours_ranks, has_ranks, without_memo};

use crate::base::{Budget, Stop};
use crate::shapes::Shape;

/// A state whose value follows from those of other states.
pub trait Recursion: Clone + Eq + Hash + Debug {
    /// What never changes: sizes, weights, probabilities.
    type Context;
    /// What is worked out: a count, a cost, a probability, or several of those.
    type Value: Clone;

    /// This state's value. `of` gives that of any other state, and must not lead back to this one.
    fn value(&self, cx: &Self::Context, of: impl FnMut(Self) -> Self::Value) -> Self::Value;

    /// The bytes that a value owns on the heap, which count towards the memory limit. The default guesses 64, if it owns any.
    #[inline]
    fn owned_bytes(_value: &Self::Value) -> u64 {
        if std::mem::needs_drop::<Self::Value>() { 64 } else { 0 }
    }
}

/// The value of a state.
///
/// Needs nothing. Keeps each state that it meets with its value, and 13 to 26 bytes more.
///
/// ```
/// use statewalk::{Budget, Recursion, recursion};
///
/// /// The stairs that are left, to be taken one or two at a time.
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Stairs(u32);
///
/// impl Recursion for Stairs {
///     type Context = u64; // the modulus
///     type Value = u64;
///
///     fn value(&self, modulus: &u64, mut of: impl FnMut(Stairs) -> u64) -> u64 {
///         if self.0 < 2 { 1 } else { (of(Stairs(self.0 - 1)) + of(Stairs(self.0 - 2))) % modulus }
///     }
/// }
///
/// assert_eq!(recursion::value(Stairs(10), &1000, &Budget::unlimited())?, 89);
///
/// let shape = statewalk::shape!(Stairs { 0: 0..=150_000 });
/// assert_eq!(recursion::shaped_value(Stairs(150_000), &1000, &shape, &Budget::unlimited())?, 1);
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn value<S: Recursion>(state: S, cx: &S::Context, budget: &Budget) -> Result<S::Value, Stop> {
    answer_of(|question| by_hash(cx, question, budget), |of| of(state.clone()))
}

/// The same, for states that all have this shape. [`value`] has an example.
///
/// For a shape of up to 2^28 states it keeps only the values, in blocks of 32 ranks. Else it keeps a packed key beside each.
pub fn shaped_value<S: Recursion>(
    state: S,
    cx: &S::Context,
    shape: &impl Shape<Parts = S>,
    budget: &Budget,
) -> Result<S::Value, Stop> {
    answer_of(|question| by_shape(cx, shape, question, budget), |of| of(state.clone()))
}

/// What `ask` makes of the values that an engine gives it.
pub(crate) fn answer_of<S: Recursion, A>(
    engine: impl FnOnce(Question<S>) -> Result<(), Stop>,
    mut ask: impl FnMut(&mut dyn FnMut(S) -> S::Value) -> A,
) -> Result<A, Stop> {
    let mut answer = None;
    engine(&mut |of| answer = Some(ask(of)))?;
    Ok(answer.expect("an engine that ends has asked its question"))
}
