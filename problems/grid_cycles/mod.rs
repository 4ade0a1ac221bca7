//! Count the cycles that pass once through every open cell of a grid.
//!
//! An open cell must be used, and a blocked one must not. Input: `R C`, then R rows of `.` open and `*` blocked.

pub(super) mod floor;

use floor::Floor;
use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Cycles(Floor);

impl ConnectedDp for Cycles {
    fn size(&self) -> (usize, usize) {
        (self.0.is_open.rows(), self.0.is_open.cols())
    }

    fn figure(&self) -> Figure {
        Figure::Cycle
    }

    fn cell(&self, at: Point, is_used: bool) -> Option<Gain> {
        (is_used == self.0.is_open[at]).then_some(0)
    }
}

impl DpProblem for Cycles {
    type Case = Cycles;
    type Kind = Connected;
    type Semiring = Count;

    fn about() -> About {
        About::new("grid-cycles", "The cycles through every open cell of a grid")
            .format("`R C` (the short side to 20), then R rows of `.` open and `*` blocked", "the number of cycles")
            .param("modulus", 0..=10i64.pow(18), floor::MODULUS)
            .samples(samples!["odd", "six-by-six", "with-a-hole"])
    }

    fn read(input: &mut impl Source) -> Result<Cycles, InputError> {
        Floor::read(input, 20).map(Cycles)
    }

    /// Cells that are blocked at random hardly ever leave a cycle. Connected squares of 2 x 2 always have one.
    fn generate(dice: &mut impl Source) -> Result<Option<String>, InputError> {
        let squares = floor::scattered(dice, [20, 6], 8)?;
        let is_joined = squares.flood(squares.locate(&true), |&is_open| is_open);
        let mut is_open =
            Grid::from_fn(2 * squares.rows(), 2 * squares.cols(), |at| is_joined[Point::new(at.row / 2, at.col / 2)]);
        // Now and then, two neighbours change too.
        if dice.int("flaw", 0..=4)? == 2 {
            let row = dice.int("row", 0..=is_open.rows() - 1)?;
            let col = dice.int("column", 1..=is_open.cols() - 1)?;
            is_open[Point::new(row, col - 1)] ^= true;
            is_open[Point::new(row, col)] ^= true;
        }
        Ok(Some(floor::spelled(&is_open)))
    }

    fn semiring(cycles: &Cycles) -> Count {
        cycles.0.count
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan.ranked_brackets().draw(|cycles, pieces| cycles.0.draw(pieces))
    }
}
