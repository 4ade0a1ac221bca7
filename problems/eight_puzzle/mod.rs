//! The 3 x 3 sliding puzzle.
//!
//! Half of all boards cannot be solved, and parity tells which at once. The other 181,440 have a dense rank, so the
//! visited set is 22 KiB of bits. Input: nine numbers, 0 for the blank.

pub(super) mod board;

pub use board::{Board, Frame};
use statewalk::prelude::*;

/// The plugin.
pub struct EightPuzzle;

/// A board to solve.
pub struct Puzzle {
    /// The position.
    pub start: Board,
    /// The context of its search.
    pub frame: &'static Frame,
    solvable: bool,
}

impl SearchProblem for EightPuzzle {
    type Case = Puzzle;
    type State = Board;

    fn about() -> About {
        About::new("eight-puzzle", "Fewest slides that solve a 3 x 3 sliding puzzle")
            .alias("1525")
            .format("nine numbers, 0 for the blank", "the fewest moves to 1 2 3 / 4 5 6 / 7 8 0, or -1")
            .samples(samples!["far", "near", "unsolvable"])
    }

    fn read(input: &mut impl Source) -> Result<Puzzle, InputError> {
        input.ignore_line_breaks();
        input.forgive_brackets(&[*b"[]", *b"()"]);
        input.forgive_packed_digits();
        let mut taken = Vec::with_capacity(9);
        let tiles: Grid<u8> = input.grid(3, 3, |input, _| Ok(input.distinct("tile", 0..=8, &mut taken)? as u8))?;
        let solvable = board::is_solvable(&tiles);
        let frame = Frame::of(3, 3, solvable);
        Ok(Puzzle { start: frame.board(&tiles), frame, solvable })
    }

    fn starts(puzzle: &Puzzle) -> (Vec<Board>, &Frame) {
        (vec![puzzle.start], puzzle.frame)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.solvable(|puzzle| puzzle.solvable)
            .unrankable()
            .reversible()
            .table(|puzzle| puzzle.solvable)
            .draw(|puzzle, &state| board::draw(&puzzle.frame.tiles(state)))
    }
}
