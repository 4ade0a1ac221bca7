//! Shapes and symmetries: say what a state is made of, and the library packs, ranks and reduces it.
//!
//! | A part | Its shape | Its type |
//! |---|---|---|
//! | a number in a range | `0..=most` | a whole number |
//! | a cell of a grid | [`Cells`] | [`Point`](crate::kit::Point) |
//! | a direction | [`Directions`] | [`Direction`](crate::kit::Direction) |
//! | digits in a base | [`Digits`] | `[u8; N]` or `Vec<u8>` |
//! | a permutation: any, or of one parity | [`Permutations`] | the same |
//! | an arrangement of like pieces | [`Arrangements`] | the same |
//! | a subset: any, or of one size | [`Subsets`] | `u64` |
//! | several of these | a pair or a triple of shapes, which may nest | the same tuple |
//!
//! [`Shaped`] has an example.

mod arrangements;
#[cfg(not(export))]
pub(crate) mod check;
mod digits;
mod group;
mod key;
mod permutations;
mod scalars;
mod space;
mod subsets;
mod symmetry;
mod tuples;

use std::fmt::Debug;

pub use arrangements::Arrangements;
pub use digits::{Digits, Items};
pub(crate) use group::Group;
pub use key::Key;
pub use permutations::Permutations;
pub use scalars::{Cells, Directions};
pub use space::{Class, Space};
pub use subsets::Subsets;
pub use symmetry::Symmetry;

use crate::SearchState;

/// A set of values, each of which has a packed key and, if they are few enough, a dense rank.
pub trait Shape: Send + Sync + 'static {
    /// The type of the values.
    type Parts;

    /// The number of values; `None` if that is too large for a rank.
    fn count(&self) -> Option<u64>;

    /// The bits of a key.
    fn bits(&self) -> u32;

    /// The key, in a word that has room for [`bits`](Shape::bits). `None` for a value outside the shape.
    fn pack<K: Key>(&self, parts: &Self::Parts) -> Option<K>;

    /// The value whose key is in the low bits of this word.
    fn unpack<K: Key>(&self, key: K) -> Self::Parts;

    /// The rank, for a shape that has a [`count`](Shape::count). `None` for a value outside the shape.
    fn rank(&self, parts: &Self::Parts) -> Option<u64>;

    /// The value of a rank below the count.
    fn unrank(&self, rank: u64) -> Self::Parts;

    /// The key in the fewest bytes, the lowest first. `None` for a value outside the shape, or a key past 128 bits.
    fn to_bytes(&self, parts: &Self::Parts) -> Option<Vec<u8>> {
        let len = (self.bits() as usize + 7) / 8;
        (len <= 16).then(|| self.pack::<u128>(parts))?.map(|key| key.to_le_bytes()[..len].to_vec())
    }

    /// How the items of a list or a subset lie in its key.
    #[doc(hidden)]
    fn fields(&self) -> Option<Fields> {
        None
    }

    /// Whether each value's key is its rank.
    #[doc(hidden)]
    #[inline(always)]
    fn is_ranked_by_key(&self) -> bool {
        false
    }
}

/// A key that is a row of equally wide fields, one for each item.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Fields {
    width: u32,
    /// The number of items that a symmetry may name, and of the values that each may have.
    items: usize,
    values: usize,
    /// The bits from this one on belong to the earlier parts of a tuple, which no symmetry changes.
    end: u32,
}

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

/// A state that says what it is made of. In a plan, that is the word [`shaped`](crate::SearchPlan::shaped).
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
    note = "implement `statewalk::shape::Shaped`, or use `search::hash_bfs`"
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
}
