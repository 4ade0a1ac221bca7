//! Grids of one size. A key is that of their cells in reading order.

use super::{Lists, Row, Shape, Words};
use crate::kit::Grid;

/// Grids of one size, whose cells all have one shape.
pub struct Grids<S: Shape> {
    cells: Lists<S, Vec<S::Parts>>,
    rows: usize,
    cols: usize,
}

impl<S: Shape> Grids<S> {
    /// Grids with as many rows and columns as this one.
    pub fn like<T>(grid: &Grid<T>, cell: S) -> Self {
        Grids { cells: Lists::of(grid.cells().len(), cell), rows: grid.rows(), cols: grid.cols() }
    }
}

impl<S: Shape> Shape for Grids<S> {
    type Parts = Grid<S::Parts>;

    #[inline(always)]
    fn count(&self) -> Option<u64> {
        self.cells.count()
    }

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.cells.bits()
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, grid: &Self::Parts, key: &mut W, at: u32) -> Option<()> {
        let has_the_size = grid.rows() == self.rows && grid.cols() == self.cols;
        if has_the_size { self.cells.encode_items(grid.cells(), key, at) } else { None }
    }

    #[inline(always)]
    fn decode<W: Words + ?Sized>(&self, key: &W, at: u32) -> Self::Parts {
        Grid::from_vec(self.rows, self.cols, self.cells.decode(key, at))
    }

    #[inline(always)]
    fn fits<W: Words + ?Sized>(&self, key: &W, at: u32) -> bool {
        self.cells.fits(key, at)
    }

    #[inline(always)]
    fn rank_key<W: Words + ?Sized>(&self, key: &W, at: u32) -> Option<u64> {
        self.cells.rank_key(key, at)
    }

    #[inline(always)]
    fn unrank_key<W: Words + ?Sized>(&self, rank: u64, key: &mut W, at: u32) {
        self.cells.unrank_key(rank, key, at);
    }

    #[inline(always)]
    fn is_ranked_by_key(&self) -> bool {
        self.cells.is_ranked_by_key()
    }

    fn rows(&self, at: u32, values: usize) -> Vec<Row> {
        self.cells.rows(at, values)
    }
}
