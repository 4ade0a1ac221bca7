//! The cells of a grid: all of them, or only the open ones.

use super::scalars::Scalar;
use super::{Shape, Words, bits_for};
use crate::kit::{Grid, Point};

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

    /// Only the cells that are `true`.
    pub fn where_true(is_open: &Grid<bool>) -> OpenCells {
        Cells::matching(is_open, |&is_open| is_open)
    }

    /// Only the cells that pass this test.
    pub fn matching<T>(grid: &Grid<T>, is_open: impl Fn(&T) -> bool) -> OpenCells {
        let mut points = Vec::new();
        let mut place_of = |at: Point| {
            points.extend(is_open(&grid[at]).then_some(at));
            if points.last() == Some(&at) { points.len() as u32 - 1 } else { u32::MAX }
        };
        OpenCells { places: Grid::from_fn(grid.rows(), grid.cols(), &mut place_of), points }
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
    fn encode<W: Words + ?Sized>(&self, cell: &Point, key: &mut W, at: u32) -> Option<()> {
        (cell.row < self.rows && cell.col < self.cols)
            .then(|| key.put(at, (cell.row as u64) << self.col_bits | cell.col as u64))
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> Point {
        Point::new(key.field(at + self.col_bits, self.row_bits) as usize, key.field(at, self.col_bits) as usize)
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        let cell = self.decode(key, at);
        Some((cell.row * self.cols + cell.col) as u64)
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, rank: u64, key: &mut W, at: u32) {
        let cols = self.cols as u64;
        key.put(at, ((rank / cols) << self.col_bits) | (rank % cols));
    }

    fn code(&self, cell: usize) -> Option<u64> {
        let mut key = 0;
        (cell < self.rows * self.cols).then(|| self.unrank_key(cell as u64, &mut key, 0))?;
        Some(key)
    }
}

/// The open cells of a grid, in reading order: see [`Cells::where_true`].
#[derive(Clone, Debug)]
pub struct OpenCells {
    points: Vec<Point>,
    /// Each cell's place among the open ones.
    places: Grid<u32>,
}

impl Scalar for OpenCells {
    type Value = Point;

    #[inline(always)]
    fn values(&self) -> u64 {
        self.points.len() as u64
    }

    #[inline(always)]
    fn place_of(&self, &cell: &Point) -> u64 {
        self.places.get(cell).map_or(u64::MAX, |&place| place.into())
    }

    #[inline(always)]
    fn value_at(&self, place: u64) -> Point {
        self.points.get(place as usize).copied().unwrap_or_default()
    }

    fn place_named(&self, cell: usize) -> u64 {
        self.places.cells().get(cell).map_or(u64::MAX, |&place| place.into())
    }
}
