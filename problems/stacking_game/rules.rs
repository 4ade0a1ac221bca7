//! The rules of both stacking games.
//!
//! The board is 16 cells wide and walled with blue, so a cell is a byte and a step is an addition. A stack is a word
//! with one nibble for each piece, the bottom one lowest; pieces count from 1, so an empty cell is 0.

use std::fmt;
use std::ops::ControlFlow;

use statewalk::prelude::*;

const RED: u8 = 1;
const BLUE: u8 = 2;
const STEPS: [(i8, Direction); 4] =
    [(1, Direction::Right), (-1, Direction::Left), (-16, Direction::Up), (16, Direction::Down)];

pub struct Board {
    colours: [u8; 256],
    side: usize,
    pieces: usize,
}

/// Where the pieces are. `ANY` tells whether every piece moves, or only the bottom ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pieces<const ANY: bool> {
    cells: [u8; 16],
    steps: [i8; 16],
    stacks: [u32; 256],
}

pub struct Game<const ANY: bool> {
    pub board: Board,
    pub start: Pieces<ANY>,
}

pub struct Move {
    piece: usize,
    step: i8,
    turns: bool,
    is_blocked: bool,
}

fn cell_of(at: Point) -> usize {
    (at.row + 1) * 16 + at.col + 1
}

fn direction(step: i8) -> Direction {
    STEPS.iter().find(|entry| entry.0 == step).map_or(Direction::Up, |entry| entry.1)
}

/// The bits that a stack's pieces fill: its length in bits, rounded up to whole nibbles.
#[inline(always)]
fn filled(stack: u32) -> u32 {
    (35 - stack.leading_zeros()) & !3
}

/// A stack of up to three pieces in reverse order: `0x321` becomes `0x123`, and `0x21` becomes `0x12`.
#[inline(always)]
fn upside_down(stack: u32) -> u32 {
    ((stack & 15) << 8 | stack & 0xf0 | stack >> 8) >> (12 - filled(stack))
}

pub fn read<const ANY: bool>(input: &mut impl Source) -> Result<Game<ANY>, InputError> {
    let side = input.len("N", limit(4..=12).capacity(2..=14))?;
    let count = input.len("K", limit(4..=10).capacity(1..=15))?;
    input.end_line()?;
    let mut board = Board { colours: [BLUE; 256], side: side.get(), pieces: count.get() };
    input.grid(side, side, |input, at| input.int("colour", 0..=2).map(|colour| board.colours[cell_of(at)] = colour))?;
    let mut start = Pieces { cells: [0; 16], steps: [0; 16], stacks: [0; 256] };
    let mut taken = Vec::with_capacity(16);
    input.each("piece", count, |input, index| {
        let piece = index + 1;
        let cell = cell_of(input.distinct_point(side, side, 1, &mut taken)?);
        start.cells[piece] = cell as u8;
        start.stacks[cell] = piece as u32;
        start.steps[piece] = STEPS[input.int("direction", 1..=4usize)? - 1].0;
        input.end_line()
    })?;
    Ok(Game { board, start })
}

impl<const ANY: bool> Simulation for Pieces<ANY> {
    type Context = Board;
    type Event = Move;
    type Outcome = ();

    #[inline(always)]
    fn step(&mut self, board: &Board, mut emit: impl FnMut(&Self, Move)) -> ControlFlow<()> {
        for piece in 1..board.pieces.min(15) + 1 {
            let from = self.cells[piece];
            let stack = self.stacks[usize::from(from)];
            let below = match [0, 4, 8].into_iter().find(|shift| stack >> shift & 15 == piece as u32) {
                Some(shift) if ANY || shift == 0 => shift,
                _ => continue,
            };
            let colour_ahead = |step: i8| board.colours[usize::from(from.wrapping_add_signed(step))];
            let turns = colour_ahead(self.steps[piece]) == BLUE;
            let step = if turns { -self.steps[piece] } else { self.steps[piece] };
            self.steps[piece] = step;
            let to = from.wrapping_add_signed(step);
            let colour = colour_ahead(step);
            if colour == BLUE {
                emit(self, Move { piece, step, turns, is_blocked: true });
                continue;
            }
            let mut moving = stack >> below;
            self.cells[piece] = to;
            if moving > 15 {
                // An empty nibble writes to cell 0, which is no piece's; it is reset so that equal states compare equal.
                self.cells[moving as usize >> 4 & 15] = to;
                self.cells[moving as usize >> 8 & 15] = to;
                self.cells[0] = 0;
                if colour == RED {
                    moving = upside_down(moving);
                }
            }
            self.stacks[usize::from(from)] = stack & ((1 << below) - 1);
            let pile = self.stacks[usize::from(to)];
            let pile = pile | moving << filled(pile);
            self.stacks[usize::from(to)] = pile;
            emit(self, Move { piece, step, turns, is_blocked: false });
            if pile > 0xfff {
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
}

impl<const ANY: bool> Pieces<ANY> {
    pub fn draw(&self, board: &Board) -> Picture {
        let tallest = self.stacks.iter().map(|&stack| filled(stack) / 4).max().unwrap_or(0);
        Picture::new(board.side, board.side, |at| {
            let (paint, label) =
                [(Paint::Plain, ""), (Paint::Red, "r"), (Paint::Blue, "b")][usize::from(board.colours[cell_of(at)])];
            let pieces =
                (0..8).map(|level| (self.stacks[cell_of(at)] >> (4 * level) & 15) as usize).filter(|&piece| piece > 0);
            pieces.fold(paint.cell(label), |cell, piece| cell.with_piece(piece, direction(self.steps[piece])))
        })
        .caption(format_args!("tallest stack: {tallest}"))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Move { piece, is_blocked: true, .. } => write!(f, "piece {piece} turns round and is blocked"),
            Move { piece, step, turns: true, .. } => {
                write!(f, "piece {piece} turns round and moves {}", direction(step))
            }
            Move { piece, step, .. } => write!(f, "piece {piece} moves {}", direction(step)),
        }
    }
}
