//! The shapes of single values: numbers, cells and directions.

use std::ops::RangeInclusive;

use super::key::{bits_for, field};
use super::{Key, Shape};
use crate::input::Int;
use crate::kit::{Direction, Grid, Point};

#[inline(always)]
fn widened(number: impl Int) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

/// The numbers of a range that lies within `i64`.
impl<T: Int + Send + Sync + 'static> Shape for RangeInclusive<T> {
    type Parts = T;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        let span = (*self.end()).try_into().ok()?.checked_sub(widened(*self.start()))?;
        Some(span.checked_add(1)?.max(0) as u64)
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.count().map_or(u32::from(u16::MAX), bits_for)
    }

    #[inline(always)]
    fn pack<K: Key>(&self, number: &T) -> Option<K> {
        self.rank(number).map(K::from)
    }

    #[inline(always)]
    fn unpack<K: Key>(&self, key: K) -> T {
        self.unrank(field(key, self.bits()))
    }

    #[inline(always)]
    fn rank(&self, number: &T) -> Option<u64> {
        let offset = widened(*number).wrapping_sub(widened(*self.start())) as u64;
        (offset < self.count()?).then_some(offset)
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> T {
        T::try_from(widened(*self.start()) + rank as i64).unwrap_or(*self.start())
    }

    fn is_ranked_by_key(&self) -> bool {
        true
    }
}

/// The cells of a grid, in reading order.
#[derive(Clone, Copy, Debug)]
pub struct Cells {
    rows: usize,
    cols: usize,
    row_bits: u32,
    col_bits: u32,
}

impl Cells {
    /// The cells of this grid.
    pub fn of<T>(grid: &Grid<T>) -> Cells {
        let [row_bits, col_bits] = [grid.rows(), grid.cols()].map(|len| bits_for(len as u64));
        Cells { rows: grid.rows(), cols: grid.cols(), row_bits, col_bits }
    }
}

impl Shape for Cells {
    type Parts = Point;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        Some((self.rows * self.cols) as u64)
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.row_bits + self.col_bits
    }

    #[inline(always)]
    fn pack<K: Key>(&self, at: &Point) -> Option<K> {
        (at.row < self.rows && at.col < self.cols).then(|| K::from((at.row as u64) << self.col_bits | at.col as u64))
    }

    #[inline(always)]
    fn unpack<K: Key>(&self, key: K) -> Point {
        Point::new(field(key.down(self.col_bits), self.row_bits) as usize, field(key, self.col_bits) as usize)
    }

    #[inline(always)]
    fn rank(&self, at: &Point) -> Option<u64> {
        (at.row < self.rows && at.col < self.cols).then(|| (at.row * self.cols + at.col) as u64)
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Point {
        Point::new(rank as usize / self.cols, rank as usize % self.cols)
    }
}

/// The four directions.
#[derive(Clone, Copy, Debug)]
pub struct Directions;

impl Shape for Directions {
    type Parts = Direction;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        Some(4)
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        2
    }

    #[inline(always)]
    fn pack<K: Key>(&self, &direction: &Direction) -> Option<K> {
        Some(K::from(direction as u64))
    }

    #[inline(always)]
    fn unpack<K: Key>(&self, key: K) -> Direction {
        self.unrank(key.low())
    }

    #[inline(always)]
    fn rank(&self, &direction: &Direction) -> Option<u64> {
        Some(direction as u64)
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> Direction {
        match rank % 4 {
            0 => Direction::Up,
            1 => Direction::Right,
            2 => Direction::Down,
            _ => Direction::Left,
        }
    }
}
