//! A starting point: pick cells of a grid, no two of them side neighbours, for the greatest sum.

use statewalk::prelude::*;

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

impl DpProblem for Puzzle {
    type Case = Puzzle;
    type Kind = Masks;
    type Semiring = Max;

    fn about() -> About {
        About::new("NAME", "The greatest sum of cells that do not touch")
            .format("`R C`, then R rows of C numbers", "the greatest sum")
            .samples(samples!["1"])
    }

    fn read(input: &mut impl Source) -> Result<Puzzle, InputError> {
        let rows = input.len("R", 1..=20)?;
        let cols = input.len("C", 1..=10)?;
        input.end_line()?;
        Ok(Puzzle(input.grid(rows, cols, |input, _| input.int("value", 0..=99))?))
    }

    fn semiring(_: &Puzzle) -> Max {
        MAX
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan.draw(|puzzle, rows| {
            Picture::of(&puzzle.0, |at, value| match rows.get(at.row) {
                Some(picked) if picked >> at.col & 1 == 1 => Paint::Green.cell(format_args!("*{value}")),
                _ => Paint::Plain.cell(value),
            })
        })
    }
}
