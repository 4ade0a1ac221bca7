//! Sliding puzzles of any shape from 2 x 2 to 25 cells.
//!
//! Parity settles half of all boards at once. Small shapes use the 8-puzzle's ranked model; large ones use IDA* on
//! additive pattern databases. Input: rows of numbers, 0 for the blank; one line of 4, 9, 16 or 25 is a square.

mod layouts;
mod patterns;
mod tiles;

use patterns::database;
use statewalk::prelude::*;
pub use tiles::{Manhattan, Shape, Slide, Tiles};

use super::eight_puzzle::board::{self, Board, Frame};

/// The plugin.
pub struct SlidingPuzzle;

/// A board to solve.
pub struct Puzzle {
    /// The position.
    pub start: Tiles,
    /// The context of its search.
    pub shape: Shape,
    /// Whether parity allows a solution.
    pub solvable: bool,
    grid: Grid<u8>,
}

impl Puzzle {
    fn sides(&self) -> (usize, usize) {
        (self.grid.rows(), self.grid.cols())
    }

    fn frame(&self) -> &'static Frame {
        Frame::of(self.grid.rows(), self.grid.cols(), self.solvable)
    }

    /// The 8-puzzle's model, which has a rank.
    fn small(&self) -> Option<(Vec<Board>, &Frame)> {
        (self.grid.cells().len() <= 12).then(|| (vec![self.frame().board(&self.grid)], self.frame()))
    }
}

impl SearchProblem for SlidingPuzzle {
    type Case = Puzzle;
    type State = Tiles;

    fn about() -> About {
        About::new("sliding-puzzle", "Fewest slides that solve a sliding puzzle of up to 25 cells")
            .format("rows of numbers, 0 for the blank (the judge's limit is 12 cells, or 4 x 4); one line of 4, 9, 16 or 25 numbers is a square", "the fewest moves to 1, 2, ..., blank, or -1")
            .samples(samples!["fifteen", "two-by-three", "unsolvable"])
    }

    fn read(input: &mut impl Source) -> Result<Puzzle, InputError> {
        input.forgive_brackets(&[*b"[]", *b"()"]);
        input.forgive_packed_digits();
        let lines = input.count_lines("rows", limit(1..=6).capacity(1..=12))?;
        let items = input.count_items(
            "columns",
            if lines.get() == 1 { limit(4..=16).capacity(4..=25) } else { limit(2..=6).capacity(2..=12) },
        )?;
        let cells = lines.get() * items.get();
        let mut taken = Vec::new();
        input.require(cells <= 25, "expected a board of at most 25 cells")?;
        let rows = if lines.get() == 1 { (2..=5).find(|side| side * side == cells) } else { Some(lines.get()) };
        let rows = rows.ok_or_else(|| {
            input.error(format!("expected 4, 9, 16 or 25 numbers in a board on one line, found {cells}"))
        })?;
        input.require_for_judge(
            cells <= 12 || (rows, cells) == (4, 16),
            "expected a board of at most 12 cells, or 4 x 4",
        )?;
        let numbers =
            input.grid(lines, items, |input, _| Ok(input.distinct("tile", 0..=cells - 1, &mut taken)? as u8))?;
        let grid = Grid::from_vec(rows, cells / rows, numbers.cells().to_vec());
        Ok(Puzzle {
            start: Tiles::new(&grid),
            shape: Shape::new(rows, cells / rows),
            solvable: board::is_solvable(&grid),
            grid,
        })
    }

    fn starts(puzzle: &Puzzle) -> (Vec<Tiles>, &Shape) {
        (vec![puzzle.start], &puzzle.shape)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.solvable(|puzzle| puzzle.solvable)
            .second_model(
                "up to 12 cells",
                Puzzle::small,
                |puzzle, &board| Tiles::in_order(&puzzle.frame().cells(board)),
                |plan| plan.unrankable().reversible().table(|puzzle| (puzzle.sides(), puzzle.solvable)),
            )
            .reversible()
            .heuristic("manhattan", Manhattan)
            .built_heuristic("pdb", Puzzle::sides, |&(rows, cols), budget| database(rows, cols, budget))
            .shaped()
            .draw(|puzzle, tiles| board::draw(&tiles.grid(&puzzle.shape)))
    }
}
