//! The rules of a sliding puzzle of up to twelve cells, with the whole state in one `u32`.
//!
//! Read the tiles line by line and skip the blank. A slide along a line leaves that order as it is, and a slide
//! across lines moves one tile past a line's worth of others. So the state is the rank of the order and the blank's
//! cell, and a move is one look-up in a [`Reordering`]. Lines run along the short side, to keep its tables small.

use std::sync::OnceLock;

use statewalk::kit::{Reordering, Shift, is_odd};
use statewalk::prelude::*;

/// A position: `rank of the tiles' order << 4 | the blank's cell`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Board(u32);

/// Which way a tile slides, where the blank goes, and what that does to the order.
type Slide = (Direction, u32, Shift);

/// A board's shape, and the half of its positions that are in play: no move changes whether a board is solvable.
pub struct Frame {
    /// The number of each cell, along the lines.
    numbers: Grid<u32>,
    /// For each cell of the blank: its slides, and how many they are.
    slides: [([Slide; 4], usize); 16],
    reordering: Reordering,
    orders: u32,
    solved: Board,
    /// Bit `cell` tells whether the order is odd when the blank is there.
    odd_when: u32,
}

/// Whether these tiles, 0 for the blank, can be slid to 1, 2, ..., blank.
pub fn is_solvable(tiles: &Grid<u8>) -> bool {
    // A slide is a swap with the blank, and moves the blank one step: the two parities change together.
    let steps = tiles.locate(&0).map_or(0, |blank| blank.distance(Point::new(tiles.rows() - 1, tiles.cols() - 1)));
    is_odd(&tiles.cells().iter().map(|tile| tile.wrapping_sub(1)).collect::<Vec<u8>>()) == (steps % 2 == 1)
}

impl Frame {
    /// The frame of boards with this shape.
    ///
    /// # Panics
    /// Unless the board has from one to twelve cells.
    pub fn of(rows: usize, cols: usize, solvable: bool) -> &'static Frame {
        #[allow(clippy::declare_interior_mutable_const)]
        const UNBUILT: OnceLock<Box<Frame>> = OnceLock::new();
        static FRAMES: [OnceLock<Box<Frame>>; 12 * 12 * 2] = [UNBUILT; 12 * 12 * 2];
        assert!((1..=12).contains(&rows.saturating_mul(cols)), "a frame has from one to twelve cells");
        FRAMES[((rows - 1) * 12 + cols - 1) * 2 + usize::from(solvable)]
            .get_or_init(|| Box::new(Frame::new(rows, cols, solvable)))
    }

    fn new(rows: usize, cols: usize, solvable: bool) -> Frame {
        let cells = rows * cols;
        let line = rows.min(cols);
        let number = |at: Point| if cols == line { at.row * line + at.col } else { at.col * line + at.row };
        let numbers = Grid::from_fn(rows, cols, |at| number(at) as u32);
        let reordering = Reordering::new(cells - 1, line - 1);
        let mut slides = [([(Direction::Up, 0, Shift::default()); 4], 0); 16];
        let mut odd_when = 0;
        for at in numbers.points() {
            let blank = number(at);
            let (list, count) = &mut slides[blank];
            for (way, from) in numbers.neighbours(at).map(|(way, from)| (way.reverse(), number(from))) {
                let shift =
                    if from < blank { reordering.shift(from, blank - 1) } else { reordering.shift(from - 1, blank) };
                list[*count] = (way, from as u32, shift);
                *count += 1;
            }
            // On its way to the last line, each step of the blank takes a tile past `line - 1` others.
            let swaps = (line - 1) * ((cells - 1) / line - blank / line) + usize::from(!solvable);
            odd_when |= (swaps as u32 % 2) << blank;
        }
        Frame {
            numbers,
            slides,
            reordering,
            orders: (factorial(cells - 1) as u32 / 2).max(1),
            solved: Board(cells as u32 - 1),
            odd_when,
        }
    }

    /// The position of these tiles.
    pub fn board(&self, tiles: &Grid<u8>) -> Board {
        let mut by_number = [None; 12];
        for (&tile, &number) in tiles.cells().iter().zip(self.numbers.cells()) {
            by_number[number as usize] = tile.checked_sub(1).map(|home| self.numbers.cells()[usize::from(home)] as u8);
        }
        let order: Vec<u8> = by_number.iter().flatten().copied().collect();
        let blank = by_number.iter().position(Option::is_none).unwrap_or(order.len());
        Board((Permutation::from_items(&order).rank(order.len()) as u32) << 4 | blank as u32)
    }

    /// The tiles of a position.
    pub fn tiles(&self, board: Board) -> Grid<u8> {
        let numbers = &self.numbers;
        Grid::from_vec(numbers.rows(), numbers.cols(), self.cells(board)[..numbers.cells().len()].to_vec())
    }

    /// The same in reading order, with 0 past the last.
    pub fn cells(&self, board: Board) -> [u8; 12] {
        let numbers = self.numbers.cells();
        let blank = board.0 & 15;
        let order = Permutation::unrank(numbers.len() - 1, (board.0 >> 4).into());
        let mut at_home = [0; 16];
        for (tile, &number) in (1..).zip(numbers) {
            at_home[number as usize] = tile;
        }
        let mut tiles = [0; 12];
        for (tile, &number) in tiles.iter_mut().zip(numbers).filter(|cell| *cell.1 != blank) {
            *tile = at_home[order.at((number - u32::from(number > blank)) as usize)];
        }
        tiles
    }
}

/// Draws tiles, green where they are at home.
pub fn draw(tiles: &Grid<u8>) -> Picture {
    Picture::of(tiles, |at, &tile| match usize::from(tile) {
        0 => Cell::default(),
        number if number == tiles.index_of(at) + 1 => Paint::Green.cell(tile),
        _ => Paint::Yellow.cell(tile),
    })
}

impl SearchState for Board {
    type Context = Frame;
    type Move = Direction;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, frame: &Frame, mut emit: impl FnMut(Direction, Board, Unit)) {
        let (slides, count) = &frame.slides[self.0 as usize & 15];
        for &(way, blank, shift) in &slides[..*count] {
            emit(way, Board(frame.reordering.apply(shift, self.0 >> 4) << 4 | blank), Unit);
        }
    }

    #[inline(always)]
    fn is_goal(&self, frame: &Frame) -> bool {
        *self == frame.solved
    }
}

impl Rank for Board {
    #[inline(always)]
    fn rank_count(frame: &Frame) -> u64 {
        u64::from(frame.orders) * frame.numbers.cells().len() as u64
    }

    /// The blank's cell fixes the order's parity, so half of the order's rank is enough.
    #[inline(always)]
    fn rank(&self, frame: &Frame) -> u64 {
        ((self.0 & 15) * frame.orders + (self.0 >> 5)).into()
    }
}

impl Unrank for Board {
    #[inline(always)]
    fn unrank(rank: u64, frame: &Frame) -> Board {
        let blank = rank as u32 / frame.orders;
        let half = rank as u32 % frame.orders;
        Board(frame.reordering.full_rank(half, frame.odd_when >> blank & 1 == 1) << 4 | blank)
    }
}

impl Undirected for Board {
    fn goals(frame: &Frame, mut emit: impl FnMut(Board)) {
        emit(frame.solved);
    }
}
