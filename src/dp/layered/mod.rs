//! DP over a state type of the author's own, layer by layer.

pub(super) mod dense;
mod index;
pub(super) mod profile;
pub(super) mod sparse;
mod sweep;

use std::fmt::Debug;
use std::hash::Hash;

use index::{Hashed, Ranked};
use sweep::solve;

use super::{MAX, Semiring, Solution, WideGain};
use crate::base::{Budget, Stop};
use crate::shapes::Shape;

/// A walk of a fixed number of steps, in which each step chooses a transition. It is [`MaskDp`](crate::MaskDp) for any
/// state, with gains of 64 bits.
pub trait LayeredDp: Sync {
    /// All that one step hands to the next.
    type State: Clone + Eq + Hash + Debug + Send + Sync;

    /// The number of steps.
    fn steps(&self) -> usize;

    /// The state before the first step.
    fn start(&self) -> Self::State;

    /// Emits each state that may follow `from` in this step, and the gain. To emit one twice is to count it twice.
    fn transitions(&self, step: usize, from: &Self::State, emit: impl FnMut(Self::State, WideGain));

    /// Whether the walk may end in this state.
    fn accepts(&self, last: &Self::State) -> bool;
}

/// A [`LayeredDp`] that says what its states are made of, as [`Shaped`](crate::search::codec::Shaped) does for a search.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say what its states are made of, which this engine needs",
    note = "implement `statewalk::dp::ShapedDp`, or use `dp::hashed_dp`"
)]
pub trait ShapedDp: LayeredDp {
    /// The shape of the parts.
    type Shape: Shape;

    /// A shape that holds the states of every step.
    fn shape(&self) -> Self::Shape;

    /// All that a state is made of.
    fn parts(state: &Self::State) -> <Self::Shape as Shape>::Parts;

    /// The state that has these parts.
    fn from_parts(parts: <Self::Shape as Shape>::Parts) -> Self::State;
}

/// Combines every walk of the model, on every core. The witness is the state after each step.
///
/// Needs nothing. Visits only the states that some walk reaches, and keeps those of two steps, each twice. A witness
/// takes three more passes, and the states of twice the square root of the steps. No result depends on the threads.
///
/// ```
/// use statewalk::dp::{self, LayeredDp, WideGain};
/// use statewalk::Budget;
///
/// /// Take some of these prizes, but never two in a row.
/// struct Prizes([WideGain; 4]);
///
/// impl LayeredDp for Prizes {
///     type State = bool; // whether the last one was taken
///     fn steps(&self) -> usize { 4 }
///     fn start(&self) -> bool { false }
///     fn transitions(&self, step: usize, &took: &bool, mut emit: impl FnMut(bool, WideGain)) {
///         emit(false, 0);
///         if !took { emit(true, self.0[step]); }
///     }
///     fn accepts(&self, _: &bool) -> bool { true }
/// }
///
/// let prizes = Prizes([5_000_000_000, 6_000_000_000, 1, 2]);
/// let best = dp::hashed_dp(&prizes, &dp::MAX, &Budget::unlimited().with_witness())?;
/// assert_eq!((best.value, best.witness), (Some(6_000_000_002), Some(vec![false, true, false, true])));
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn hashed_dp<M: LayeredDp, R: Semiring>(
    model: &M,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output, Vec<M::State>>, Stop> {
    solve(&Hashed, model, semiring, budget)
}

/// As [`hashed_dp`], in two arrays with a value for each rank of the shape.
///
/// Needs a [`ShapedDp`] whose shape has a count. Each step looks at every rank. A state outside the shape is an error.
pub fn ranked_dp<M: ShapedDp, R: Semiring>(
    model: &M,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output, Vec<M::State>>, Stop> {
    solve(&Ranked::<M>::new(model.shape())?, model, semiring, budget)
}

/// One walk, as [`hashed_dp`] gives it for this semiring, if the budget asks for a witness.
pub(super) fn hashed_witness<M: LayeredDp, R: Semiring>(
    model: &M,
    budget: &Budget,
) -> Result<Option<Vec<M::State>>, Stop> {
    sweep::witness::<M, R, _>(&Hashed, model, budget)
}

/// Tells the budget how many states each number of steps can reach, as long as there are any, and gives a last one.
pub(crate) fn states_by_step<M: LayeredDp>(model: &M, budget: &Budget) -> Result<M::State, Stop> {
    sweep::Sweep { index: &Hashed, model, semiring: &MAX, budget }.census()
}
