//! Sets of values with packed keys and dense ranks. A new shape is a file here that implements [`Shape`].

mod arrangements;

mod group;
mod key;
mod lists;
mod permutations;
mod scalars;
mod subsets;
mod tuples;

pub use arrangements::Arrangements;
pub(crate) use group::{Group, Relabelling};
pub use key::Key;
pub use lists::{Digits, Items};
pub use permutations::Permutations;
pub use scalars::{Cells, Directions};
pub use subsets::Subsets;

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
