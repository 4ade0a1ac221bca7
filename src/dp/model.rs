//! What a DP model states, and the capabilities that it may add.

use std::fmt::Debug;
use std::hash::Hash;

use super::Forbidden;
use crate::shapes::Shape;

/// What one step remembers for the next, as bits.
pub type Mask = u64;

/// What one transition adds to the score. A best total is an overflow once the sum of each step's largest gain reaches 2^61.
pub type Gain = i64;

/// A walk of a fixed number of steps from the empty mask, in which each step chooses a transition.
///
/// It is a [`LayeredDp`] whose state is a mask, and may add what only masks allow: [`Periodic`] and [`Profile`].
pub trait MaskDp {
    /// Every mask lies in this many low bits.
    fn bits(&self) -> u32;

    /// The number of steps.
    fn steps(&self) -> usize;

    /// Emits each mask that may follow `from` in this step, and the gain. To emit one twice is to count it twice.
    fn transitions(&self, step: usize, from: Mask, emit: impl FnMut(Mask, Gain));

    /// Whether the walk may end with this mask.
    fn accepts(&self, last: Mask) -> bool;

    /// Bits that must be clear after this step. Engines drop the transitions that set one.
    #[inline]
    fn forbidden(&self, _step: usize) -> Mask {
        0
    }
}

/// A model whose transitions repeat: they depend on the step only through `step % period`, and all else that
/// varies is in [`forbidden`](MaskDp::forbidden). They can be [compiled](super::Transitions) once and shared.
///
/// [`matrix_power`](super::matrix_power) and [`recurrence`](super::recurrence) can skip ahead only where the forbidden
/// bits repeat too, in all but the steps that [`forbidden_bits`](Periodic::forbidden_bits) names.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not promise that its transitions repeat, which this engine needs",
    note = "move what depends on the input into `forbidden` and implement `statewalk::Periodic`, or use `dp::sparse_dp`"
)]
pub trait Periodic: MaskDp {
    /// The number of steps after which the transitions repeat.
    fn period(&self) -> usize {
        1
    }

    /// What [`forbidden`](MaskDp::forbidden) gives, as data. Skipping ahead is then exact, and goes over the steps that
    /// differ too. Without it, the bits of a walk of over 2^26 steps are taken to repeat if a sample of them does.
    fn forbidden_bits(&self) -> Option<Forbidden> {
        None
    }
}

/// A model that goes cell by cell: each step looks at a few bits, and carries all the others along unchanged.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say which bits each step touches, which this engine needs",
    note = "implement `statewalk::Profile` on a cell-by-cell model, or use `dp::row_dp` or `dp::sparse_dp`"
)]
pub trait Profile: MaskDp {
    /// The bits that this step's transitions read or change.
    fn touches(&self, step: usize) -> Mask;
}

/// A walk of a fixed number of steps, in which each step chooses a transition.
pub trait LayeredDp: Sync {
    /// All that one step hands to the next.
    type State: Clone + Eq + Hash + Debug + Send + Sync;

    /// The number of steps.
    fn steps(&self) -> usize;

    /// The state before the first step.
    fn start(&self) -> Self::State;

    /// Emits each state that may follow `from` in this step, and the gain. To emit one twice is to count it twice.
    fn transitions(&self, step: usize, from: &Self::State, emit: impl FnMut(Self::State, Gain));

    /// Whether the walk may end in this state.
    fn accepts(&self, last: &Self::State) -> bool;
}

/// A [`LayeredDp`] that says what its states are made of, as [`Shaped`](crate::shape::Shaped) does for a search.
/// [`shape!`](crate::shape!) writes this for a struct.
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

    /// A state's rank, if its parts are all of it. `shape!` needs neither a copy nor that test.
    #[doc(hidden)]
    #[inline(always)]
    fn rank_by(state: &Self::State, shape: &Self::Shape) -> Option<u64> {
        let parts = Self::parts(state);
        shape.rank(&parts).filter(|_| Self::from_parts(parts) == *state)
    }
}
