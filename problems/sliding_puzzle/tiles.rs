//! The rules of a sliding puzzle of up to 25 cells, and the Manhattan distance.

use std::fmt;

use statewalk::prelude::*;

/// A position: five bits for the tile on each cell, twelve cells to a word, and the blank's cell.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Tiles {
    cells: [u64; 3],
    blank: u64,
}

/// The cells decide where the blank is. Comparing them without a branch keeps IDA*'s inner loop straight.
impl PartialEq for Tiles {
    #[inline(always)]
    fn eq(&self, other: &Tiles) -> bool {
        (self.cells[0] ^ other.cells[0]) | (self.cells[1] ^ other.cells[1]) | (self.cells[2] ^ other.cells[2]) == 0
    }
}

impl std::hash::Hash for Tiles {
    #[inline(always)]
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.cells.iter().for_each(|&word| hasher.write_u64(word));
    }
}

/// A tile's move.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    pub(super) tile: u8,
    pub(super) from: u8,
    pub(super) to: u8,
    way: Direction,
}

/// A cell from which a tile can slide into the blank.
#[derive(Clone, Copy)]
struct Neighbour {
    /// The lowest bit of both cells.
    units: [u64; 3],
    cell: u8,
    word: u8,
    shift: u8,
    way: Direction,
}

/// A board's shape.
pub struct Shape {
    rows: usize,
    cols: usize,
    /// For each cell: its neighbours, and their number.
    neighbours: [([Neighbour; 4], usize); 32],
    /// From each tile's home to each cell.
    distances: [[u8; 32]; 32],
    solved: Tiles,
}

impl Shape {
    /// A board of at most 25 cells.
    pub fn new(rows: usize, cols: usize) -> Shape {
        let goal = Grid::from_fn(rows, cols, |at| ((at.row * cols + at.col + 1) % (rows * cols)) as u8);
        let neighbours = [([Neighbour { units: [0; 3], cell: 0, word: 0, shift: 0, way: Direction::Up }; 4], 0); 32];
        let mut shape = Shape { rows, cols, neighbours, distances: [[0; 32]; 32], solved: Tiles::new(&goal) };
        for (cell, at) in goal.points().enumerate() {
            let (list, count) = &mut shape.neighbours[cell];
            for (way, near) in goal.neighbours(at) {
                let from = goal.index_of(near) as u8;
                let mut units = [0; 3];
                for cell in [cell, from.into()] {
                    units[cell / 12] |= 1 << (cell % 12 * 5);
                }
                list[*count] =
                    Neighbour { units, cell: from, word: from / 12, shift: from % 12 * 5, way: way.reverse() };
                *count += 1;
            }

            for home in goal.points().filter(|&home| goal[home] != 0) {
                shape.distances[usize::from(goal[home])][cell] = home.distance(at) as u8;
            }
        }
        shape
    }
}

impl Tiles {
    /// The position of these tiles, 0 for the blank.
    pub fn new(grid: &Grid<u8>) -> Tiles {
        Tiles::in_order(grid.cells())
    }

    /// The same, from the tiles in reading order.
    pub(super) fn in_order(tiles: &[u8]) -> Tiles {
        let mut words = [0; 3];
        for (word, tiles) in words.iter_mut().zip(tiles.chunks(12)) {
            *word = tiles.iter().rev().fold(0, |word, &tile| word << 5 | u64::from(tile));
        }
        Tiles { cells: words, blank: tiles.iter().position(|&tile| tile == 0).unwrap_or(0) as u64 }
    }

    /// The cells past the board's end hold 0.
    #[inline(always)]
    fn of(tiles: [u8; 25]) -> Tiles {
        let word = |tiles: &[u8]| tiles.iter().rev().fold(0, |word, &tile| word << 5 | u64::from(tile));
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0);
        Tiles { cells: [word(&tiles[..12]), word(&tiles[12..24]), word(&tiles[24..])], blank: blank as u64 }
    }

    #[inline(always)]
    pub(super) fn at(&self, cell: u8) -> u8 {
        (self.cells[usize::from(cell / 12).min(2)] >> (cell % 12 * 5) & 31) as u8
    }

    pub(super) fn grid(&self, shape: &Shape) -> Grid<u8> {
        Grid::from_fn(shape.rows, shape.cols, |Point { row, col }| self.at((row * shape.cols + col) as u8))
    }
}

impl SearchState for Tiles {
    type Context = Shape;
    type Move = Slide;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, shape: &Shape, mut emit: impl FnMut(Slide, Tiles, Unit)) {
        let to = self.blank as usize & 31;
        let (neighbours, count) = &shape.neighbours[to];
        for &Neighbour { units, cell: from, word, shift, way } in &neighbours[..*count] {
            let tile = (self.cells[usize::from(word).min(2)] >> (shift % 64) & 31) as u8;
            let moved = |word: usize| self.cells[word] ^ (u64::from(tile) * units[word]);
            let cells = [moved(0), moved(1), moved(2)];
            emit(Slide { tile, from, to: to as u8, way }, Tiles { cells, blank: from.into() }, Unit);
        }
    }

    #[inline(always)]
    fn is_goal(&self, shape: &Shape) -> bool {
        *self == shape.solved
    }
}

impl Undirected for Tiles {
    fn goals(shape: &Shape, mut emit: impl FnMut(Tiles)) {
        emit(shape.solved);
    }
}

impl Shaped for Tiles {
    type Shape = Permutations<[u8; 25]>;
    const MOVES: Moves = Moves::Undoable;

    fn shape(shape: &Shape) -> Self::Shape {
        Permutations::new(shape.rows * shape.cols)
    }

    #[inline(always)]
    fn parts(&self) -> [u8; 25] {
        let mut tiles = [0; 25];
        for (tiles, word) in tiles.chunks_mut(12).zip(self.cells) {
            tiles.iter_mut().enumerate().for_each(|(cell, tile)| *tile = (word >> (5 * cell) & 31) as u8);
        }
        tiles
    }

    #[inline(always)]
    fn from_parts(tiles: [u8; 25]) -> Tiles {
        Tiles::of(tiles)
    }
}

/// The sum of the tiles' distances from home.
pub struct Manhattan;

impl Heuristic<Tiles> for Manhattan {
    type Memo = ();

    fn estimate(&self, tiles: &Tiles, shape: &Shape) -> (u64, ()) {
        let distance = |cell: usize| u64::from(shape.distances[usize::from(tiles.at(cell as u8))][cell]);
        ((0..shape.rows * shape.cols).map(distance).sum(), ())
    }

    #[inline(always)]
    fn update(&self, _: &mut (), parent: u64, slide: Slide, _: &Tiles, shape: &Shape) -> u64 {
        let from_home = |cell: u8| u64::from(shape.distances[usize::from(slide.tile & 31)][usize::from(cell & 31)]);
        parent + from_home(slide.to) - from_home(slide.from)
    }
}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.tile, self.way)
    }
}
