//! Engines that ask the model for the transitions of each state, layer by layer.

mod index;
pub(super) mod profile;
mod rounds;
mod table;

use index::{ByMask, ByShape, Hashed, Ranked};
use rounds::OnThreads;
use table::{Alone, Layers};

use super::sweep::{self, solve};
use super::walk::{Layered, Masked, Walk};
use super::{LayeredDp, MaskDp, Semiring, ShapedDp, Solution};
use crate::base::{Budget, Stop};

/// Combines every walk of the model, on every core. The witness is the state after each step.
///
/// Needs nothing. Visits only the states that some walk reaches, and keeps those of two steps. A witness
/// takes three more passes, and the states of twice the square root of the steps. No result depends on the threads.
///
/// ```
/// use statewalk::dp::{self, LayeredDp};
/// use statewalk::{Budget, Gain};
///
/// /// Take some of these prizes, but never two in a row.
/// struct Prizes([Gain; 4]);
///
/// impl LayeredDp for Prizes {
///     type State = bool; // whether the last one was taken
///     fn steps(&self) -> usize { 4 }
///     fn start(&self) -> bool { false }
///     fn transitions(&self, step: usize, &took: &bool, mut emit: impl FnMut(bool, Gain)) {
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
    hashed_on_threads(&Layered(model), semiring, budget)
}

/// As [`hashed_dp`], in two arrays with a value for each rank of the shape.
///
/// Needs a [`ShapedDp`] whose shape has a count. Each step looks at every rank. A state outside the shape is an error.
pub fn ranked_dp<M: ShapedDp, R: Semiring>(
    model: &M,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output, Vec<M::State>>, Stop> {
    let walk = Layered(model);
    solve(&Layers::<_, _, OnThreads>::new(&walk, Ranked::new(ByShape::<M>(model.shape()))?), &walk, semiring, budget)
}

/// As [`hashed_dp`] for masks, on one thread.
///
/// Needs nothing, and takes masks of up to 64 bits. Visits only the masks that some walk reaches and the
/// transitions from them. Keeps two steps' masks, at about 50 bytes each.
///
/// ```
/// use statewalk::dp::{self, CountMod};
/// use statewalk::kit::spaced_subsets;
/// use statewalk::{Budget, Gain, Mask, MaskDp};
///
/// /// Kings on a 3 x 3 board, row by row.
/// struct Kings;
///
/// impl MaskDp for Kings {
///     fn bits(&self) -> u32 { 3 }
///     fn steps(&self) -> usize { 3 }
///     fn transitions(&self, _: usize, above: Mask, mut emit: impl FnMut(Mask, Gain)) {
///         let safe = 0b111 & !(above | above << 1 | above >> 1);
///         spaced_subsets(safe).for_each(|row| emit(row, row.count_ones() as Gain));
///     }
///     fn accepts(&self, _: Mask) -> bool { true }
/// }
///
/// let budget = Budget::unlimited().with_witness();
/// assert_eq!(dp::sparse_dp(&Kings, &CountMod(1000), &budget)?.value, 35);
/// let most = dp::sparse_dp(&Kings, &dp::MAX, &budget)?;
/// assert_eq!((most.value, most.witness), (Some(4), Some(vec![0b101, 0, 0b101])));
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn sparse_dp<R: Semiring>(model: &impl MaskDp, semiring: &R, budget: &Budget) -> Result<Solution<R::Output>, Stop> {
    hashed_alone(&Masked(model), semiring, budget)
}

/// As [`ranked_dp`] for masks, on one thread: a mask is its own rank.
///
/// It needs masks of up to 30 bits, and keeps two values for each of the `2^bits`. A step looks at them all, and at the
/// transitions of those that some walk reaches. So it beats [`sparse_dp`] where most are reached.
///
/// ```
/// use statewalk::dp::{self, Count128};
/// use statewalk::{Budget, Gain, Mask, MaskDp};
///
/// /// Ten coin tosses, with never two heads in a row.
/// struct Tosses;
///
/// impl MaskDp for Tosses {
///     fn bits(&self) -> u32 { 1 }
///     fn steps(&self) -> usize { 10 }
///     fn transitions(&self, _: usize, was_heads: Mask, mut emit: impl FnMut(Mask, Gain)) {
///         (0..=1 - was_heads).for_each(|heads| emit(heads, 0));
///     }
///     fn accepts(&self, _: Mask) -> bool { true }
/// }
///
/// assert_eq!(dp::dense_dp(&Tosses, &Count128, &Budget::unlimited())?.to_string(), "144");
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn dense_dp<R: Semiring>(model: &impl MaskDp, semiring: &R, budget: &Budget) -> Result<Solution<R::Output>, Stop> {
    if model.bits() > 30 {
        return Err(Stop::capacity("the dense engine takes masks of up to 30 bits"));
    }
    let walk = Masked(model);
    solve(&Layers::<_, _, Alone>::new(&walk, Ranked::new(ByMask(model.bits()))?), &walk, semiring, budget)
}

pub(crate) fn hashed_alone<W: Walk, R: Semiring>(
    walk: &W,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output, Vec<W::State>>, Stop> {
    solve(&Layers::<_, _, Alone>::new(walk, Hashed), walk, semiring, budget)
}

pub(crate) fn hashed_on_threads<W: Walk + Sync, R: Semiring>(
    walk: &W,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output, Vec<W::State>>, Stop>
where
    W::State: Send + Sync,
{
    solve(&Layers::<_, _, OnThreads>::new(walk, Hashed), walk, semiring, budget)
}

/// One walk, as [`hashed_dp`] gives it for this semiring, if the budget asks for a witness.
pub(super) fn hashed_witness<W: Walk + Sync, R: Semiring>(
    walk: &W,
    budget: &Budget,
) -> Result<Option<Vec<W::State>>, Stop>
where
    W::State: Send + Sync,
{
    sweep::witness::<W, R>(&Layers::<_, _, OnThreads>::new(walk, Hashed), walk, budget)
}

/// Tells the budget how many states each number of steps can reach, as long as there are any, and gives a last one.
pub(crate) fn states_by_step<W: Walk + Sync>(walk: &W, budget: &Budget) -> Result<W::State, Stop>
where
    W::State: Send + Sync,
{
    sweep::census(&Layers::<_, _, OnThreads>::new(walk, Hashed), walk, budget)
}
