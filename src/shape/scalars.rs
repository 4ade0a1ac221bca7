//! The shapes of single values, whose keys are their ranks: numbers, letters, truths, directions and choices.

use std::ops::{Range, RangeInclusive};

use super::{Shape, Words, bits_for};
use crate::input::Int;
use crate::kit::Direction;

#[inline(always)]
pub(super) fn widened(number: impl Int) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

#[inline(always)]
pub(super) fn narrowed<T: Int>(number: i64) -> T {
    T::try_from(number).ok().expect("a value of the shape does not fit its type")
}

/// A few values in a row.
pub trait Scalar: Send + Sync + 'static {
    type Value;

    /// See [`Shape::IS_BYTE`].
    const IS_ONE_BYTE: bool = false;

    /// Their number; `u64::MAX` if that is too large.
    fn values(&self) -> u64;

    /// A value's place; at least their number if it is none of them.
    fn place_of(&self, value: &Self::Value) -> u64;

    fn value_at(&self, place: u64) -> Self::Value;

    /// The place of the value that a symmetry names by this number.
    fn place_named(&self, number: usize) -> u64 {
        number as u64
    }

    #[inline(always)]
    fn byte_of(_value: &Self::Value) -> u8 {
        0
    }

    #[inline(always)]
    fn value_of(_byte: u8) -> Option<Self::Value> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<S: Scalar> Shape for S {
    type Parts = S::Value;

    const IS_BYTE: bool = S::IS_ONE_BYTE;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        Some(self.values()).filter(|&values| values < u64::MAX)
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        bits_for(self.values())
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, value: &S::Value, key: &mut W, at: u32) -> Option<()> {
        self.rank(value).map(|place| key.put(at, place))
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> S::Value {
        self.value_at(key.field(at, self.bits()))
    }

    #[inline(always)]
    fn rank(&self, value: &S::Value) -> Option<u64> {
        Some(self.place_of(value)).filter(|&place| place < self.values())
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> S::Value {
        self.value_at(rank)
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        Some(key.field(at, self.bits()))
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, rank: u64, key: &mut W, at: u32) {
        key.put(at, rank);
    }

    #[inline(always)]
    fn is_ranked_by_key(&self) -> bool {
        true
    }

    fn code(&self, value: usize) -> Option<u64> {
        Some(self.place_named(value)).filter(|&place| place < self.values())
    }

    #[inline(always)]
    fn to_byte(value: &S::Value) -> u8 {
        S::byte_of(value)
    }

    #[inline(always)]
    fn from_byte(byte: u8) -> Option<S::Value> {
        S::value_of(byte)
    }
}

/// What a range holds: a whole number or a letter.
pub trait Ordinal: Copy + Send + Sync + 'static {
    fn ordinal(self) -> i128;
    fn of_ordinal(ordinal: i128) -> Option<Self>;
}

impl<T: Int + Send + Sync + 'static> Ordinal for T {
    #[inline(always)]
    fn ordinal(self) -> i128 {
        self.try_into().unwrap_or(i128::MAX)
    }

    #[inline(always)]
    fn of_ordinal(ordinal: i128) -> Option<T> {
        T::try_from(ordinal).ok()
    }
}

impl Ordinal for char {
    #[inline(always)]
    fn ordinal(self) -> i128 {
        u32::from(self).into()
    }

    #[inline(always)]
    fn of_ordinal(ordinal: i128) -> Option<char> {
        char::from_u32(ordinal as u32)
    }
}

/// A range with or without its end.
pub trait Span: Send + Sync + 'static {
    type End: Ordinal;
    fn first(&self) -> Self::End;
    fn past_end(&self) -> i128;
}

impl<T: Ordinal> Span for RangeInclusive<T> {
    type End = T;

    #[inline(always)]
    fn first(&self) -> T {
        *self.start()
    }

    #[inline(always)]
    fn past_end(&self) -> i128 {
        self.end().ordinal() + 1
    }
}

impl<T: Ordinal> Span for Range<T> {
    type End = T;

    #[inline(always)]
    fn first(&self) -> T {
        self.start
    }

    #[inline(always)]
    fn past_end(&self) -> i128 {
        self.end.ordinal()
    }
}

/// The numbers or the letters of a range.
impl<R: Span> Scalar for R {
    type Value = R::End;

    const IS_ONE_BYTE: bool = std::mem::size_of::<R::End>() == 1;

    #[inline(always)]
    fn values(&self) -> u64 {
        (self.past_end() - self.first().ordinal()).clamp(0, u64::MAX.into()) as u64
    }

    #[inline(always)]
    fn place_of(&self, value: &R::End) -> u64 {
        u64::try_from(value.ordinal() - self.first().ordinal()).unwrap_or(u64::MAX)
    }

    #[inline(always)]
    fn value_at(&self, place: u64) -> R::End {
        Ordinal::of_ordinal(self.first().ordinal() + i128::from(place)).unwrap_or(self.first())
    }

    fn place_named(&self, number: usize) -> u64 {
        (number as i128 - self.first().ordinal()) as u64
    }

    #[inline(always)]
    fn byte_of(value: &R::End) -> u8 {
        value.ordinal() as u8
    }

    #[inline(always)]
    fn value_of(byte: u8) -> Option<R::End> {
        Ordinal::of_ordinal(byte.into()).or(Ordinal::of_ordinal((byte as i8).into()))
    }
}

/// `false` and `true`.
#[derive(Clone, Copy, Debug)]
pub struct Booleans;

impl Scalar for Booleans {
    type Value = bool;

    const IS_ONE_BYTE: bool = true;

    #[inline(always)]
    fn values(&self) -> u64 {
        2
    }

    #[inline(always)]
    fn place_of(&self, &truth: &bool) -> u64 {
        truth.into()
    }

    #[inline(always)]
    fn value_at(&self, place: u64) -> bool {
        place == 1
    }

    #[inline(always)]
    fn byte_of(&truth: &bool) -> u8 {
        truth.into()
    }

    #[inline(always)]
    fn value_of(byte: u8) -> Option<bool> {
        Some(byte & 1 == 1)
    }
}

/// The four directions.
#[derive(Clone, Copy, Debug)]
pub struct Directions;

impl Scalar for Directions {
    type Value = Direction;

    #[inline(always)]
    fn values(&self) -> u64 {
        4
    }

    #[inline(always)]
    fn place_of(&self, &direction: &Direction) -> u64 {
        direction as u64
    }

    #[inline(always)]
    fn value_at(&self, place: u64) -> Direction {
        match place % 4 {
            0 => Direction::Up,
            1 => Direction::Right,
            2 => Direction::Down,
            _ => Direction::Left,
        }
    }
}

/// A few values that are listed, such as those of a plain enum. A symmetry names each by its place in the list.
#[derive(Clone, Debug)]
pub struct OneOf<T>(Vec<T>);

impl<T: PartialEq> OneOf<T> {
    /// These values. One that is repeated counts once.
    ///
    /// # Panics
    /// If there is none.
    pub fn new(values: impl IntoIterator<Item = T>) -> Self {
        let mut distinct = Vec::new();
        for value in values {
            if !distinct.contains(&value) {
                distinct.push(value);
            }
        }
        assert!(!distinct.is_empty(), "`OneOf` needs a value");
        OneOf(distinct)
    }
}

impl<T: Clone + PartialEq + Send + Sync + 'static> Scalar for OneOf<T> {
    type Value = T;

    #[inline(always)]
    fn values(&self) -> u64 {
        self.0.len() as u64
    }

    /// Where the search would end cannot be predicted, so it looks at them all.
    #[inline(always)]
    fn place_of(&self, value: &T) -> u64 {
        self.0.iter().zip(0..).fold(u64::MAX, |found, (known, place)| if known == value { place } else { found })
    }

    #[inline(always)]
    fn value_at(&self, place: u64) -> T {
        self.0[place as usize].clone()
    }
}
