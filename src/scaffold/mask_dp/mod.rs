//! A starting point: pick cells of a grid, no two of them side neighbours, for the greatest sum.

use statewalk::dp::{self, Solution};
use statewalk::kit::{Grid, Paint, Picture, low_bits, ones, spaced_subsets};
use statewalk::{About, Engine, Film, Gain, InputError, Mask, MaskDp, Problem, Source, samples};

/// The plugin, and its case. As a model it takes one row in each step, and the mask is the cells picked there.
pub struct Puzzle(Grid<Gain>);

impl MaskDp for Puzzle {
    fn bits(&self) -> u32 {
        self.0.cols() as u32
    }

    fn steps(&self) -> usize {
        self.0.rows()
    }

    #[inline]
    fn transitions(&self, row: usize, above: Mask, mut emit: impl FnMut(Mask, Gain)) {
        for picked in spaced_subsets(low_bits(self.0.cols()) & !above) {
            emit(picked, ones(picked).map(|col| self.0.row(row)[col]).sum());
        }
    }

    fn accepts(&self, _: Mask) -> bool {
        true
    }
}

impl Problem for Puzzle {
    type Case = Puzzle;
    type Answer = Solution<Option<i64>>;

    fn about() -> About {
        About::new("NAME", "The greatest sum of cells that do not touch")
            .format("`R C`, then R rows of C numbers", "the greatest sum")
            .samples(samples!["1"])
    }

    fn read(input: &mut impl Source) -> Result<Puzzle, InputError> {
        let (rows, cols) = (input.len("R", 1..=20)?, input.len("C", 1..=10)?);
        input.end_line()?;
        Ok(Puzzle(input.grid(rows, cols, |input, _| input.int("value", 0..=99))?))
    }

    fn engines() -> Vec<Engine<Self>> {
        vec![
            Engine::<Self>::new("sparse-dp", |puzzle, budget| dp::sparse_dp(puzzle, &dp::MAX, budget)),
            // Put a brute force here, so that `check` and `stress` have a real second opinion.
            // It returns `Solution::new(Some(best), None)`.
            Engine::<Self>::new("sparse-dp-32", |puzzle, budget| dp::sparse_dp(puzzle, &dp::MAX_32, budget)),
        ]
    }

    fn replay(puzzle: &Puzzle, best: &Self::Answer, film: &mut Film) {
        let rows = best.witness.clone().unwrap_or_default();
        film.steps(rows.len(), |done| {
            Picture::of(&puzzle.0, |at, value| match at.row < done && rows[at.row] >> at.col & 1 == 1 {
                true => Paint::Green.cell(format_args!("*{value}")),
                false => Paint::Plain.cell(value),
            })
        });
    }
}
