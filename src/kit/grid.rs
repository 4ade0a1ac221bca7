//! Rectangular grids, their cells and the four directions.

use std::fmt;
use std::ops::{Index, IndexMut};

/// A cell's place, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    /// The row.
    pub row: usize,
    /// The column.
    pub col: usize,
}

impl Point {
    /// The point in this row and column.
    #[inline]
    pub const fn new(row: usize, col: usize) -> Self {
        Point { row, col }
    }

    /// The next point in a direction. Past the top or the left it wraps to a point that no grid contains.
    #[inline]
    pub fn step(self, direction: Direction) -> Point {
        // A plain array would be built on the stack in each call.
        const STEPS: &[(isize, isize); 4] = &[(-1, 0), (0, 1), (1, 0), (0, -1)];
        let (down, right) = STEPS[direction as usize];
        Point::new(self.row.wrapping_add_signed(down), self.col.wrapping_add_signed(right))
    }

    /// The number of side steps to another point.
    #[inline]
    pub fn distance(self, other: Point) -> usize {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }
}

/// Counts from 1, as people do.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.row.wrapping_add(1), self.col.wrapping_add(1))
    }
}

/// A side step, in clockwise order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Towards row 0.
    Up,
    /// Away from column 0.
    Right,
    /// Away from row 0.
    Down,
    /// Towards column 0.
    Left,
}

impl Direction {
    /// All four, clockwise from `Up`.
    pub const ALL: [Direction; 4] = [Direction::Up, Direction::Right, Direction::Down, Direction::Left];

    /// A quarter turn clockwise.
    #[inline]
    pub fn turn_right(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    /// A quarter turn counter-clockwise.
    #[inline]
    pub fn turn_left(self) -> Self {
        Self::ALL[(self as usize + 3) % 4]
    }

    /// The opposite direction.
    #[inline]
    pub fn reverse(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["up", "right", "down", "left"][*self as usize])
    }
}

/// A rectangle of values, indexed by [`Point`].
///
/// ```
/// use statewalk::kit::{Grid, Point};
///
/// let grid = Grid::from_fn(2, 3, |at| at.row * 3 + at.col);
/// assert_eq!(grid.neighbours(Point::new(0, 0)).map(|(_, at)| grid[at]).sum::<usize>(), 1 + 3);
/// assert_eq!(grid.row_bits(1, |&value| value != 4), 0b101);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    rows: usize,
    cols: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// A grid of these cells, in reading order.
    ///
    /// # Panics
    /// Unless there are `rows * cols` cells.
    pub fn from_vec(rows: usize, cols: usize, cells: Vec<T>) -> Self {
        assert_eq!(cells.len(), rows * cols, "a grid needs rows * cols cells");
        Grid { rows, cols, cells }
    }

    /// A grid with `cell(point)` at each point.
    pub fn from_fn(rows: usize, cols: usize, mut cell: impl FnMut(Point) -> T) -> Self {
        let mut cells = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            cells.extend((0..cols).map(|col| cell(Point::new(row, col))));
        }
        Grid { rows, cols, cells }
    }

    /// The grid with rows for columns.
    pub fn transposed(&self) -> Self
    where
        T: Clone,
    {
        Grid::from_fn(self.cols, self.rows, |at| self[Point::new(at.col, at.row)].clone())
    }

    /// The grid with left for right.
    pub fn mirrored(&self) -> Self
    where
        T: Clone,
    {
        Grid::from_fn(self.rows, self.cols, |at| self[Point::new(at.row, self.cols - 1 - at.col)].clone())
    }

    /// The grid after a quarter turn clockwise.
    ///
    /// ```
    /// use statewalk::kit::Grid;
    ///
    /// let grid = Grid::from_vec(2, 3, vec![1, 2, 3, 4, 5, 6]);
    /// assert_eq!(grid.turned(), Grid::from_vec(3, 2, vec![4, 1, 5, 2, 6, 3]));
    /// ```
    pub fn turned(&self) -> Self
    where
        T: Clone,
    {
        self.transposed().mirrored()
    }

    /// The height.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The width.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// Every cell, in reading order.
    #[inline]
    pub fn cells(&self) -> &[T] {
        &self.cells
    }

    /// The cells of one row.
    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        &self.cells[row * self.cols..][..self.cols]
    }

    /// The cell at a point, if the grid contains it.
    #[inline]
    pub fn get(&self, at: Point) -> Option<&T> {
        (at.row < self.rows && at.col < self.cols).then(|| &self.cells[self.index_of(at)])
    }

    /// A point's place in reading order.
    #[inline]
    pub fn index_of(&self, at: Point) -> usize {
        at.row * self.cols + at.col
    }

    /// The point at a place in reading order.
    #[inline]
    pub fn point_of(&self, index: usize) -> Point {
        Point::new(index / self.cols, index % self.cols)
    }

    /// Every point, in reading order.
    pub fn points(&self) -> impl Iterator<Item = Point> + '_ {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| Point::new(row, col)))
    }

    /// The side neighbours of a point that lie in the grid.
    #[inline]
    pub fn neighbours(&self, at: Point) -> impl Iterator<Item = (Direction, Point)> + '_ {
        let steps = Direction::ALL.into_iter().map(move |direction| (direction, at.step(direction)));
        steps.filter(move |step| self.get(step.1).is_some())
    }

    /// The first point that holds `value`.
    pub fn locate(&self, value: &T) -> Option<Point>
    where
        T: PartialEq,
    {
        self.cells.iter().position(|cell| cell == value).map(|index| self.point_of(index))
    }

    /// All cells that pass `test`, as a set: cell `(row, col)` is bit `row * cols + col`.
    ///
    /// # Panics
    /// If the grid has more than 64 cells.
    pub fn bits(&self, test: impl Fn(&T) -> bool) -> u64 {
        assert!(self.cells.len() <= 64, "a set of bits holds 64 cells");
        self.cells.iter().rev().fold(0, |bits, cell| bits << 1 | u64::from(test(cell)))
    }

    /// The cells of a row that pass `test`, as a set: column `c` is bit `c`.
    ///
    /// # Panics
    /// If the grid has more than 64 columns.
    #[inline]
    pub fn row_bits(&self, row: usize, test: impl Fn(&T) -> bool) -> u64 {
        assert!(self.cols <= 64, "a row of bits holds 64 columns");
        self.row(row).iter().rev().fold(0, |bits, cell| bits << 1 | u64::from(test(cell)))
    }
}

impl<T> Index<Point> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: Point) -> &T {
        assert!(at.col < self.cols, "the point is outside the grid");
        &self.cells[self.index_of(at)]
    }
}

impl<T> IndexMut<Point> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, at: Point) -> &mut T {
        assert!(at.col < self.cols, "the point is outside the grid");
        let index = self.index_of(at);
        &mut self.cells[index]
    }
}
