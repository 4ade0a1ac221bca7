//! Flood fill, on a grid and on a board that fits in one word.

use super::{Grid, Point, low_bits};

impl<T> Grid<T> {
    /// The cells that side steps over `passable` cells reach from the starts, which are among them.
    ///
    /// ```
    /// use statewalk::kit::{Grid, Point};
    ///
    /// let map = Grid::from_vec(1, 4, b"..#.".to_vec());
    /// assert_eq!(map.flood([Point::new(0, 0)], |&cell| cell != b'#').cells(), [true, true, false, false]);
    /// ```
    pub fn flood(&self, starts: impl IntoIterator<Item = Point>, passable: impl Fn(&T) -> bool) -> Grid<bool> {
        let mut reached = Grid::from_fn(self.rows(), self.cols(), |_| false);
        let mut pending: Vec<Point> = starts.into_iter().collect();
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut reached[at], true) {
                pending.extend(
                    self.neighbours(at).map(|step| step.1).filter(|&near| !reached[near] && passable(&self[near])),
                );
            }
        }
        reached
    }
}

/// The shape of a board of up to 64 cells, whose sets of cells are words: cell `(row, col)` is bit `row * cols + col`.
#[derive(Clone, Copy, Debug)]
pub struct BitBoard {
    cols: u32,
    all: u64,
    first_column: u64,
}

impl BitBoard {
    /// A board of this shape.
    ///
    /// # Panics
    /// Unless it has 1 to 64 cells.
    pub fn new(rows: usize, cols: usize) -> Self {
        assert!((1..=64).contains(&(rows * cols)), "a bit board has 1 to 64 cells");
        BitBoard {
            cols: cols as u32,
            all: low_bits(rows * cols),
            first_column: (0..rows).map(|row| 1 << (row * cols)).sum(),
        }
    }

    /// The side neighbours of these cells.
    #[inline(always)]
    pub fn spread(self, cells: u64) -> u64 {
        // A row of 64 cells is shifted in two steps, since a shift by the whole width would overflow.
        let vertical = cells << (self.cols - 1) << 1 | cells >> (self.cols - 1) >> 1;
        (vertical | cells << 1 & !self.first_column | (cells & !self.first_column) >> 1) & self.all
    }

    /// These cells, and all that side steps over `open` cells reach from them.
    #[inline(always)]
    pub fn flood(self, mut cells: u64, open: u64) -> u64 {
        loop {
            let wider = cells | self.spread(cells) & open;
            if wider == cells {
                return cells;
            }
            cells = wider;
        }
    }
}
