//! How a plugin draws a state: a grid of cells and a caption.

use std::fmt;

use super::{Direction, Grid, Point};

/// A cell's background. Colour is never the only signal, so give cells that differ a label too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Paint {
    #[default]
    Plain,
    Wall,
    Red,
    Orange,
    Yellow,
    Green,
    Teal,
    Blue,
    Purple,
    White,
}

impl Paint {
    /// One of seven colours in turn, to tell numbered things apart.
    pub fn nth(index: usize) -> Paint {
        use Paint::*;
        [Blue, Orange, Green, Purple, Yellow, Teal, Red][index % 7]
    }

    /// A cell of this colour with a label.
    pub fn cell(self, label: impl fmt::Display) -> Cell {
        Cell { paint: self, label: label.to_string(), stack: Vec::new() }
    }
}

/// One cell of a [`Picture`]. The default is empty; [`Paint::cell`] makes the others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub(crate) paint: Paint,
    pub(crate) label: String,
    pub(crate) stack: Vec<(String, Option<Direction>)>,
}

impl Cell {
    /// Puts a piece on top of what the cell holds, with an arrow if it faces somewhere.
    pub fn with_piece(mut self, name: impl fmt::Display, facing: impl Into<Option<Direction>>) -> Self {
        self.stack.push((name.to_string(), facing.into()));
        self
    }
}

/// The label, then the stack from the bottom up: `r[2>,1^]`. An empty cell is a dot.
impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arrow = |facing: Option<Direction>| facing.map_or("", |way| ["^", ">", "v", "<"][way as usize]);
        let pieces: Vec<String> = self.stack.iter().map(|(name, facing)| format!("{name}{}", arrow(*facing))).collect();
        match (self.label.as_str(), pieces.is_empty()) {
            ("", true) => f.pad("."),
            (label, true) => f.pad(label),
            (label, false) => f.pad(&format!("{label}[{}]", pieces.join(","))),
        }
    }
}

/// A drawing of one state.
///
/// ```
/// use statewalk::kit::{Cell, Paint, Picture};
///
/// let picture = Picture::new(2, 2, |at| if at.row == at.col { Paint::Wall.cell('#') } else { Cell::default() });
/// assert_eq!(picture.caption("two walls").to_string(), "# .\n. #\ntwo walls\n");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub(crate) cells: Grid<Cell>,
    pub(crate) caption: String,
    /// Where only a part is held: that part's first cell, and the rows and columns of the whole.
    pub(crate) part_of: Option<(Point, Point)>,
}

/// The part of a large picture that is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Area {
    /// The cell that it is centred on, as far as the picture's edges allow.
    pub(crate) centre: Point,
    pub(crate) most_cells: usize,
}

thread_local! {
    /// A plugin makes its pictures with no word from the replay that asked for them, so the limit reaches them here.
    static AREA: std::cell::Cell<Area> = const { std::cell::Cell::new(Area { centre: Point::new(0, 0), most_cells: usize::MAX }) };
}

impl Area {
    /// Runs `work`, during which the pictures that this thread makes keep to the area.
    pub(crate) fn apply(self, work: impl FnOnce()) {
        struct Restore(Area);
        impl Drop for Restore {
            fn drop(&mut self) {
                AREA.with(|area| area.set(self.0));
            }
        }
        let _restore = Restore(AREA.with(|area| area.replace(self)));
        work();
    }

    /// The first cell and the size of what is drawn of a picture of this size.
    fn within(self, rows: usize, cols: usize) -> (Point, Point) {
        let side = (self.most_cells as f64).sqrt() as usize;
        let width = cols.min(side.max(self.most_cells / rows.max(1)));
        let height = rows.min(self.most_cells / width.max(1));
        let first = |centre: usize, part: usize, whole: usize| centre.saturating_sub(part / 2).min(whole - part);
        (
            Point::new(first(self.centre.row, height, rows), first(self.centre.col, width, cols)),
            Point::new(height, width),
        )
    }
}

impl Picture {
    /// A picture with `cell(point)` at each point. In a replay, only a part of a very large one is drawn.
    pub fn new(rows: usize, cols: usize, mut cell: impl FnMut(Point) -> Cell) -> Self {
        Picture::drawn(Point::new(rows, cols), &mut cell)
    }

    fn drawn(whole: Point, cell: &mut dyn FnMut(Point) -> Cell) -> Self {
        let (first, size) = AREA.with(std::cell::Cell::get).within(whole.row, whole.col);
        let cells = Grid::from_fn(size.row, size.col, |at| cell(Point::new(first.row + at.row, first.col + at.col)));
        Picture { cells, caption: String::new(), part_of: (size != whole).then_some((first, whole)) }
    }

    /// A picture of a grid's shape.
    pub fn of<T>(grid: &Grid<T>, mut cell: impl FnMut(Point, &T) -> Cell) -> Self {
        Picture::new(grid.rows(), grid.cols(), |at| cell(at, &grid[at]))
    }

    /// A picture that is only a caption.
    pub fn text(caption: impl fmt::Display) -> Self {
        Picture::new(0, 0, |_| Cell::default()).caption(caption)
    }

    /// The picture of a state that has none of its own.
    pub(crate) fn debug(state: &dyn std::fmt::Debug) -> Self {
        Picture::text(format_args!("{state:?}"))
    }

    /// Sets the line under the picture.
    pub fn caption(self, caption: impl fmt::Display) -> Self {
        Picture { caption: caption.to_string(), ..self }
    }

    /// The width in characters of each column's widest cell.
    pub(crate) fn column_widths(&self) -> Vec<usize> {
        let width = |row: usize, col: usize| self.cells[Point::new(row, col)].to_string().chars().count();
        (0..self.cells.cols()).map(|col| (0..self.cells.rows()).map(|row| width(row, col)).max().unwrap_or(0)).collect()
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let widths = self.column_widths();
        for row in 0..self.cells.rows() {
            let cells = self.cells.row(row).iter().zip(&widths);
            writeln!(f, "{}", cells.map(|(cell, width)| format!("{cell:>width$}")).collect::<Vec<_>>().join(" "))?;
        }
        if self.caption.is_empty() { Ok(()) } else { writeln!(f, "{}", self.caption) }
    }
}
