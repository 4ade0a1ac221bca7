//! Switch off every lamp with the fewest presses; a press toggles a lamp and its side neighbours.
//!
//! Once a row's presses are chosen, only the row below can still fix its lamps, so the first row decides all the
//! others. Input: rows of `#` (off) and `O` (on), with no size line.

use statewalk::prelude::*;

/// The plugin.
pub struct LightsOut;

/// The lit lamps of each row. As a model it presses one row in each step.
///
/// The mask spans two rows: `the presses that the next row must make << cols | this row's presses`.
pub struct Lamps {
    lit: Vec<Mask>,
    cols: usize,
}

/// The number of presses, and each row's.
pub type Presses = Solution<Option<i64>>;

impl Lamps {
    /// The lamps of a row that are lit after the presses above it and in it.
    #[inline(always)]
    fn left_lit(&self, row: usize, above: Mask, pressed: Mask) -> Mask {
        (self.lit[row] ^ above ^ pressed ^ pressed << 1 ^ pressed >> 1) & low_bits(self.cols)
    }

    /// Each row's presses when the first row's are given, and then what a row below the board would have to press.
    #[inline(always)]
    fn chase(&self, first: Mask) -> impl Iterator<Item = Mask> + '_ {
        let rest = (0..self.lit.len()).scan((0, first), move |(above, pressed), row| {
            (*above, *pressed) = (*pressed, self.left_lit(row, *above, *pressed));
            Some(*pressed)
        });
        std::iter::once(first).chain(rest)
    }

    /// Tries every first row.
    fn by_chasing(&self, budget: &Budget) -> Result<Presses, Stop> {
        let mut best = None::<(i64, Mask)>;
        let mut meter = budget.meter();
        for first in 0..1 << self.cols {
            meter.tick(self.lit.len() as u64)?;
            if self.chase(first).last() == Some(0) {
                let found = (self.chase(first).map(|row| i64::from(row.count_ones())).sum(), first);
                best = Some(best.map_or(found, |best| best.min(found)));
            }
        }
        let Some((presses, first)) = best else { return Ok(Solution::new(None, None)) };
        Ok(Solution::new(Some(presses), Some(self.chase(first).take(self.lit.len()).collect())))
    }
}

impl MaskDp for Lamps {
    fn bits(&self) -> u32 {
        2 * self.cols as u32
    }

    fn steps(&self) -> usize {
        self.lit.len()
    }

    #[inline]
    fn transitions(&self, row: usize, from: Mask, mut emit: impl FnMut(Mask, Gain)) {
        let above = from & low_bits(self.cols);
        let forced = from >> self.cols;
        for pressed in if row == 0 { 0..1 << self.cols } else { forced..forced + 1 } {
            emit(self.left_lit(row, above, pressed) << self.cols | pressed, pressed.count_ones() as Gain);
        }
    }

    fn accepts(&self, last: Mask) -> bool {
        last >> self.cols == 0
    }
}

fn replay(lamps: &Lamps, presses: &Presses, film: &mut Film) {
    let rows = Vec::from_iter(presses.witness.iter().flatten().map(|mask| mask & low_bits(lamps.cols)));
    match presses.value {
        Some(_) => film.list(
            "press",
            rows.iter().enumerate().flat_map(|(row, &mask)| ones(mask).map(move |col| Point::new(row, col))),
        ),
        None => film.note("no presses switch off every lamp"),
    }
    film.steps(rows.len(), |done| {
        let pressed = |row: usize| rows[..done].get(row).copied().unwrap_or(0);
        Picture::new(lamps.lit.len(), lamps.cols, |at| {
            let lit = lamps.left_lit(at.row, pressed(at.row.wrapping_sub(1)), pressed(at.row)) ^ pressed(at.row + 1);
            let (paint, label) = if lit >> at.col & 1 == 1 { (Paint::Yellow, "O") } else { (Paint::Plain, "") };
            match (pressed(at.row) >> at.col & 1, label) {
                (1, "") => Paint::Blue.cell('*'),
                (1, _) => paint.cell("O*"),
                _ => paint.cell(label),
            }
        })
        .caption(format_args!("presses: {}", rows[..done].iter().map(|row| row.count_ones()).sum::<u32>()))
    });
}

impl DpProblem for LightsOut {
    type Case = Lamps;
    type Kind = Masks;
    type Semiring = Min;

    fn about() -> About {
        About::new("lights-out", "Fewest presses that switch off a grid of lamps")
            .alias("14939")
            .format("rows of `#` (off) and `O` (on), with no size line", "the fewest presses, or -1")
            .samples(samples!["all-on", "scattered"])
    }

    fn read(input: &mut impl Source) -> Result<Lamps, InputError> {
        let rows = input.count_lines("rows", limit(10..=10).capacity(1..=1000))?;
        let cols = input.count_symbols("columns", limit(10..=10).capacity(1..=16))?;
        let lamps = input.grid(rows, cols, |input, _| input.symbol("lamp", "#O"))?;
        Ok(Lamps {
            lit: (0..rows.get()).map(|row| lamps.row_bits(row, |&lamp| lamp == b'O')).collect(),
            cols: cols.get(),
        })
    }

    fn semiring(_: &Lamps) -> Min {
        MIN
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan.engine(
            Engine::new("chase", Lamps::by_chasing)
                .costs(|lamps: &Lamps| (lamps.lit.len() << lamps.cols) as f64)
                .fallback(),
        )
        .replay(replay)
    }
}
