//! What a model says of its shape and of its moves.

use std::fmt::Debug;

use super::Symmetry;
use crate::search::SearchState;
use crate::shapes::{Shape, Words};

/// Where a model's moves can lead, as seen from a start. A breadth-first search keeps only the layers that they can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moves {
    /// To any state.
    Any,
    /// Each can be undone by one of the same cost, so three layers are enough.
    Undoable,
    /// Each leads one layer on, as when it always removes a piece. Two layers are enough.
    Onward,
}

/// A state that says what it is made of. [`shape!`](crate::shape!) writes this for a struct. In a plan, that is the word [`shaped`](crate::plan::SearchPlan::shaped).
///
/// ```
/// use statewalk::prelude::*;
///
/// /// Three dials of ten digits, each of which turns both ways.
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Lock(Vec<u8>);
///
/// impl SearchState for Lock {
///     type Context = ();
///     type Move = usize;
///     type Cost = Unit;
///     fn successors(&self, _: &(), mut emit: impl FnMut(usize, Lock, Unit)) {
///         for (dial, turn) in (0..3).flat_map(|dial| [(dial, 1), (dial, 9)]) {
///             let mut next = self.clone();
///             next.0[dial] = (next.0[dial] + turn) % 10;
///             emit(dial, next, Unit);
///         }
///     }
///     fn is_goal(&self, _: &()) -> bool { self.0 == [0, 0, 0] }
/// }
///
/// impl Shaped for Lock {
///     type Shape = Digits<Vec<u8>>;
///     const MOVES: Moves = Moves::Undoable;
///     fn shape(_: &()) -> Self::Shape { Digits::new(3, 10) }
///     fn parts(&self) -> Vec<u8> { self.0.clone() }
///     fn from_parts(dials: Vec<u8>) -> Lock { Lock(dials) }
///     fn symmetry(_: &()) -> Symmetry<Lock> { Symmetry::items(0..3) }
/// }
///
/// let budget = Budget::unlimited();
/// assert_eq!(search::packed_bfs([Lock(vec![5, 1, 8])], &(), &budget)?.cost(), Some(8));
/// assert_eq!(search::packed_census([Lock(vec![0, 0, 0])], &(), &budget)?.counts[1], 6);
/// assert_eq!(search::class_census([Lock(vec![0, 0, 0])], &(), &budget)?.counts[1], 2);
/// # Ok::<(), Stop>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say what it is made of, which this engine needs",
    note = "declare it with `statewalk::shape!`, or use `search::hash_bfs`"
)]
pub trait Shaped: SearchState + Debug {
    /// The shape of the parts.
    type Shape: Shape;

    /// Where the moves can lead.
    const MOVES: Moves = Moves::Any;

    /// A shape that holds every state of this context.
    fn shape(cx: &Self::Context) -> Self::Shape;

    /// All that the state is made of.
    fn parts(&self) -> <Self::Shape as Shape>::Parts;

    /// The state that has these parts.
    fn from_parts(parts: <Self::Shape as Shape>::Parts) -> Self;

    /// The changes to a state that keep its moves, their costs and whether it is a goal.
    fn symmetry(_cx: &Self::Context) -> Symmetry<Self> {
        Symmetry::none()
    }

    /// Writes the state's key, if its parts are all of it. `shape!` needs neither a copy nor that test.
    #[doc(hidden)]
    #[inline(always)]
    fn encode_by<W: Words + ?Sized>(&self, shape: &Self::Shape, key: &mut W) -> Option<()> {
        let parts = self.parts();
        shape.encode(&parts, key, 0).filter(|()| Self::from_parts(parts) == *self)
    }

    /// The state of a key, which may use the room of this one, whose key is `old`.
    #[doc(hidden)]
    #[inline(always)]
    fn decode_by(self, shape: &Self::Shape, key: u64, _old: u64) -> Self {
        Self::from_parts(shape.decode(&key, 0))
    }
}

impl Moves {
    /// The moves of a model that may also have said [`Undirected`](crate::Undirected), which is the same fact as `Undoable`.
    pub(crate) fn or_undirected(self, is_undirected: bool) -> Moves {
        if is_undirected { Moves::Undoable } else { self }
    }

    /// Layers may only be dropped as `Onward` promises if there is one start: another may lie on the way from the first.
    pub(crate) fn seen_from(self, starts: usize) -> Moves {
        if self == Moves::Onward && starts > 1 { Moves::Any } else { self }
    }
}
