//! Count the ways to place kings of which none attacks another, exactly.
//!
//! A row's kings rule out their own and the neighbouring columns of the next row. The count for 16 x 16 has 116 bits.
//! Input: `R C`.

use statewalk::prelude::*;

/// The plugin, and its case. As a model it is turned so that its short side is the mask, and fills a line a step.
pub struct Kings {
    rows: usize,
    cols: usize,
}

impl MaskDp for Kings {
    fn bits(&self) -> u32 {
        self.rows.min(self.cols) as u32
    }

    fn steps(&self) -> usize {
        self.rows.max(self.cols)
    }

    #[inline]
    fn transitions(&self, _: usize, before: Mask, mut emit: impl FnMut(Mask, Gain)) {
        let safe = low_bits(self.bits() as usize) & !(before | before << 1 | before >> 1);
        spaced_subsets(safe).for_each(|line| emit(line, line.count_ones() as Gain));
    }

    fn accepts(&self, _: Mask) -> bool {
        true
    }
}

impl Periodic for Kings {}

fn replay(board: &Kings, count: &Solution<u128>, film: &mut Film) {
    let lines = count.witness.as_deref().unwrap_or_default();
    film.steps(lines.len(), |done| {
        Picture::new(board.rows, board.cols, |at| {
            let (line, bit) = if board.cols > board.rows { (at.col, at.row) } else { (at.row, at.col) };
            if line < done && lines[line] >> bit & 1 == 1 { Paint::Purple.cell('K') } else { Cell::default() }
        })
        .caption(format_args!("a fullest placement; the count of all: {count}"))
    });
}

impl DpProblem for Kings {
    type Case = Kings;
    type Kind = Masks;
    type Semiring = Count128;

    fn about() -> About {
        About::new("kings", "The ways to place kings that do not attack each other")
            .format("`R C`", "the exact count, the empty board included")
            .samples(samples!["one-row", "three-by-three"])
    }

    fn read(input: &mut impl Source) -> Result<Kings, InputError> {
        Ok(Kings { rows: input.len("R", 1..=16)?.get(), cols: input.len("C", 1..=16)?.get() })
    }

    fn semiring(_: &Kings) -> Count128 {
        Count128
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan.periodic(Kings::bits).replay(replay)
    }
}
