//! Count the paths from the top left cell of a grid to the bottom right one that enter no cell twice.
//!
//! An open cell may be used or left out. Input: `R C`, then R rows of `.` open and `*` blocked.

use statewalk::prelude::*;

use super::grid_cycles::floor::{self, Floor};

/// The plugin, and its case.
pub struct Paths(Floor);

fn corners<T>(grid: &Grid<T>) -> [Point; 2] {
    [Point::new(0, 0), Point::new(grid.rows() - 1, grid.cols() - 1)]
}

impl ConnectedDp for Paths {
    fn size(&self) -> (usize, usize) {
        (self.0.is_open.rows(), self.0.is_open.cols())
    }

    fn figure(&self) -> Figure {
        let [first, last] = corners(&self.0.is_open);
        Figure::Path(first, last)
    }

    /// The gain only makes the witness a longest path.
    fn cell(&self, at: Point, is_used: bool) -> Option<Gain> {
        (self.0.is_open[at] || !is_used).then_some(is_used.into())
    }
}

impl DpProblem for Paths {
    type Case = Paths;
    type Kind = Connected;
    type Semiring = Count;

    fn about() -> About {
        About::new("grid-paths", "The self-avoiding paths from corner to corner of a grid")
            .format("`R C` (the short side to 18), then R rows of `.` open and `*` blocked", "the number of paths")
            .param("modulus", 0..=10i64.pow(18), floor::MODULUS)
            .samples(samples!["cut-off", "four-by-four", "with-a-hole"])
    }

    fn read(input: &mut impl Source) -> Result<Paths, InputError> {
        Floor::read(input, 18).map(Paths)
    }

    fn generate(dice: &mut impl Source) -> Result<Option<String>, InputError> {
        let mut is_open = floor::scattered(dice, [30, 11], 12)?;
        for corner in corners(&is_open) {
            is_open[corner] = true;
        }
        Ok(Some(floor::spelled(&is_open)))
    }

    fn semiring(paths: &Paths) -> Count {
        paths.0.count
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan.ranked_brackets().draw(|paths, pieces| paths.0.draw(pieces))
    }
}
