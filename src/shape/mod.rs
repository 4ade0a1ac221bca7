//! Sets of values with packed keys and dense ranks. A new shape is a file here that implements [`Shape`].

mod arrangements;
mod bytes;
mod cells;
mod converted;
mod grids;
mod key;
mod lists;
mod opaque;
mod options;
mod orders;
mod permutations;
mod record;
mod scalars;
mod sequence;
mod sets;
mod signed;
mod stacks;
mod subsets;
mod symmetries;
mod tuples;
mod wide;

pub use arrangements::Arrangements;
pub use cells::{Cells, OpenCells};
pub use converted::Converted;
pub use grids::Grids;
pub(crate) use key::sealed::Number;
pub(crate) use key::{AnyKey, bits_for, blank_key, is_less, words_for};
pub use key::{Key, Words};
pub use lists::{Bag, Digits, Lists};
pub use opaque::{Declared, Opaque};
pub use options::Options;
pub use permutations::Permutations;
pub use record::{Access, Record};
pub use scalars::{Booleans, Directions, OneOf};
pub use sequence::Sequence;
pub use sets::{Collection, Sets};
pub use signed::SignedPermutations;
pub use stacks::Stacks;
pub use subsets::Subsets;
pub use symmetries::Row;
pub(crate) use symmetries::{Change, Declaration, Reduction};
pub(crate) use wide::{MOST_KEY_BITS, Wide};

/// A set of values, each of which has a packed key and, if they are few enough, a dense rank.
///
/// A value lies in [`bits`](Shape::bits) bits of a key, from some place `at` on. Ranks are found from keys, so that an
/// engine can take a whole batch of them at once, and never builds a value that it does not need.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no shape",
    note = "a shape is a range such as `0..=9`, or one of the types in `statewalk::shape`, such as `Lists::of(len, 0..=9)`"
)]
pub trait Shape: Send + Sync + 'static {
    /// The type of the values.
    type Parts;

    /// The number of values; `None` if that is too large for a rank.
    fn count(&self) -> Option<u64>;

    /// The bits of a key.
    fn bits(&self) -> u32;

    /// The key, in a word that has room for [`bits`](Shape::bits). `None` for a value outside the shape.
    #[inline]
    fn pack<K: Key>(&self, parts: &Self::Parts) -> Option<K> {
        checked_key(self, parts).map(|key| K::from_words(&key))
    }

    /// The value whose key is in the low bits of this word.
    #[inline]
    fn unpack<K: Key>(&self, key: K) -> Self::Parts {
        self.decode(&key.to_words(K::WORDS)[..], 0)
    }

    /// The rank, for a shape that has a [`count`](Shape::count). `None` for a value outside the shape.
    #[inline(always)]
    fn rank(&self, parts: &Self::Parts) -> Option<u64> {
        self.count()?;
        if self.bits() > 64 {
            return self.rank_key(&checked_key(self, parts)?[..], 0);
        }
        let mut key = 0u64;
        self.encode(parts, &mut key, 0)?;
        self.rank_key(&key, 0)
    }

    /// The value of a rank below the count.
    #[inline(always)]
    fn unrank(&self, rank: u64) -> Self::Parts {
        if self.bits() > 64 {
            return unrank_widely(self, rank);
        }
        let mut key = 0u64;
        self.unrank_key(rank, &mut key, 0);
        self.decode(&key, 0)
    }

    /// The key in the fewest bytes, the lowest first. `None` for a value outside the shape.
    fn to_bytes(&self, parts: &Self::Parts) -> Option<Vec<u8>> {
        let len = (self.bits() as usize + 7) / 8;
        Some(checked_key(self, parts)?.iter().flat_map(|word| word.to_le_bytes()).take(len).collect())
    }

    /// Writes a value where the key holds zeros. It refuses every value that [`decode`](Shape::decode) would not give
    /// back, and may leave the other misfits to [`fits`](Shape::fits).
    #[doc(hidden)]
    fn encode<W: Words + ?Sized>(&self, parts: &Self::Parts, key: &mut W, at: u32) -> Option<()>;

    #[doc(hidden)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> Self::Parts;

    /// Makes the value of the key `old` into that of `key`, and uses its room again.
    #[doc(hidden)]
    #[inline(always)]
    fn decode_into(&self, key: u64, _old: u64, at: u32, parts: &mut Self::Parts) {
        *parts = self.decode(&key, at);
    }

    /// Whether what has been encoded is in the shape.
    #[doc(hidden)]
    #[inline(always)]
    fn fits<W: Words + ?Sized>(&self, _key: &W, _at: u32) -> bool {
        true
    }

    /// `None` unless the key [`fits`](Shape::fits).
    #[doc(hidden)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64>;

    #[doc(hidden)]
    fn unrank_key<W: Words + ?Sized>(&self, rank: u64, key: &mut W, at: u32);

    /// Adds each key's rank, times `stride`, to the number at its place. Tells whether they all fit.
    #[doc(hidden)]
    #[inline(always)]
    fn add_ranks(&self, keys: &[u64], at: u32, stride: u64, ranks: &mut [u64]) -> bool {
        let mut all_fit = true;
        for (key, sum) in keys.iter().zip(ranks) {
            let rank = self.rank_key(key, at);
            all_fit &= rank.is_some();
            *sum += rank.unwrap_or(0) * stride;
        }
        all_fit
    }

    /// Writes each rank's value to the key at its place.
    #[doc(hidden)]
    #[inline(always)]
    fn add_keys(&self, ranks: &[u64], at: u32, keys: &mut [u64]) {
        for (&rank, key) in ranks.iter().zip(keys) {
            self.unrank_key(rank, key, at);
        }
    }

    /// Whether each value's key is its rank.
    #[doc(hidden)]
    #[inline(always)]
    fn is_ranked_by_key(&self) -> bool {
        false
    }

    /// The lists that a symmetry may change, inner ones first, with the codes of so many values.
    #[doc(hidden)]
    fn rows(&self, _at: u32, _values: usize) -> Vec<Row> {
        Vec::new()
    }

    /// The key of the value that a symmetry names by this number.
    #[doc(hidden)]
    fn code(&self, _value: usize) -> Option<u64> {
        None
    }

    /// The field that puts a value outside the shape, if its parts have names.
    #[doc(hidden)]
    #[cfg(not(export))]
    fn misfit(&self, _parts: &Self::Parts) -> Option<String> {
        None
    }

    /// Whether a value is a byte, whose key is its distance from the first. A list then takes eight at a time.
    #[doc(hidden)]
    const IS_BYTE: bool = false;

    #[doc(hidden)]
    #[inline(always)]
    fn to_byte(_parts: &Self::Parts) -> u8 {
        0
    }

    #[doc(hidden)]
    #[inline(always)]
    fn from_byte(_byte: u8) -> Option<Self::Parts> {
        None
    }
}

#[inline(never)]
fn checked_key<S: Shape + ?Sized>(shape: &S, parts: &S::Parts) -> Option<AnyKey> {
    let mut key = blank_key(shape.bits());
    shape.encode(parts, &mut key[..], 0)?;
    shape.fits(&key[..], 0).then_some(key)
}

#[inline(never)]
fn unrank_widely<S: Shape + ?Sized>(shape: &S, rank: u64) -> S::Parts {
    let mut key = blank_key(shape.bits());
    shape.unrank_key(rank, &mut key[..], 0);
    shape.decode(&key[..], 0)
}

/// As [`Shape::decode_into`], but a value that owns some heap is left alone if its bits are the same.
#[inline(always)]
fn refresh<S: Shape>(shape: &S, key: u64, old: u64, at: u32, parts: &mut S::Parts) {
    if !std::mem::needs_drop::<S::Parts>() || (key ^ old).field(at, shape.bits()) != 0 {
        shape.decode_into(key, old, at, parts);
    }
}

/// The name of a part that lies outside its shape, with that of the field within it.
#[cfg(not(export))]
fn blame<S: Shape>(name: &str, shape: &S, parts: &S::Parts) -> Option<String> {
    let inner = || shape.misfit(parts).map_or(String::new(), |inner| format!(".{inner}"));
    checked_key(shape, parts).is_none().then(|| format!("{name}{}", inner()))
}
