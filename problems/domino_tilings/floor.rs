//! Domino tilings, row by row and cell by cell. In both models a bit says that its column's next cell is covered.

use statewalk::dp::Forbidden;
use statewalk::prelude::*;

/// A floor, turned so that its short side is the mask. As a model it lays one row in each step.
#[derive(Clone, Copy)]
pub struct Floor {
    long: usize,
    short: usize,
    is_turned: bool,
}

impl Floor {
    pub fn new(rows: usize, cols: usize) -> Floor {
        Floor { long: rows.max(cols), short: rows.min(cols), is_turned: cols > rows }
    }
}

impl MaskDp for Floor {
    fn bits(&self) -> u32 {
        self.short as u32
    }

    fn steps(&self) -> usize {
        self.long
    }

    /// Chooses where flat dominoes begin; every other free cell starts an upright one.
    fn transitions(&self, _: usize, covered: Mask, mut emit: impl FnMut(Mask, Gain)) {
        let free = low_bits(self.short) & !covered;
        // A flat domino covers its first cell and the next, so `3 * flat` is all that they cover.
        spaced_subsets(free & free >> 1).for_each(|flat| emit(free ^ (3 * flat), 0));
    }

    fn accepts(&self, last: Mask) -> bool {
        last == 0
    }
}

impl Periodic for Floor {
    fn forbidden_bits(&self) -> Option<Forbidden> {
        Some(Forbidden::none())
    }
}

struct ByCell(Floor);

impl MaskDp for ByCell {
    fn bits(&self) -> u32 {
        self.0.bits()
    }

    fn steps(&self) -> usize {
        self.0.long * self.0.short
    }

    #[inline]
    fn transitions(&self, cell: usize, from: Mask, mut emit: impl FnMut(Mask, Gain)) {
        let col = cell % self.0.short;
        emit(from ^ 1 << col, 0);
        if col + 1 < self.0.short && from >> col & 3 == 0 {
            emit(from | 2 << col, 0);
        }
    }

    fn accepts(&self, last: Mask) -> bool {
        last == 0
    }
}

impl Profile for ByCell {
    fn touches(&self, cell: usize) -> Mask {
        3 << (cell % self.0.short)
    }
}

/// The plan, for any problem that counts such tilings.
pub fn plan<P: DpProblem<Case = Floor, Kind = Masks, Semiring = CountMod>>(plan: DpPlan<P>) -> DpPlan<P> {
    plan.periodic(|floor| floor.short)
        .matrix_power()
        .recurrence()
        .by_cell(
            |floor| ByCell(*floor),
            |floor, masks| masks.chunks(floor.short).map(|row| row[floor.short - 1]).collect(),
        )
        .capacity(&["matrix-power", "recurrence"], "a short side of up to 10", |floor| floor.short <= 10)
        .capacity(
            &["row-dp", "sparse-dp", "dense-dp"],
            "a short side of up to 14, and a long one of up to 10^7",
            |floor| floor.short <= 14,
        )
        .capacity(&["profile-dp"], "a long side of up to 10^5", |floor| floor.long <= 100_000)
        .replay(|floor, count, film| match &count.witness {
            Some(rows) => film.steps(rows.len(), |done| {
                draw(floor, &rows[..done]).caption(format_args!("one tiling; their count: {count}"))
            }),
            None if floor.long % 2 * floor.short % 2 == 1 => film.note("there is no tiling"),
            None => film.note("the floor is too long to show"),
        })
}

/// The dominoes that begin in these rows, each of which is given by those that stick out of it.
fn draw(floor: &Floor, rows: &[Mask]) -> Picture {
    let (height, width) = if floor.is_turned { (floor.short, floor.long) } else { (floor.long, floor.short) };
    let halves = if floor.is_turned { ["<", ">", "^", "v"] } else { ["^", "v", "<", ">"] };
    Picture::new(height, width, |at| {
        let (row, col) = if floor.is_turned { (at.col, at.row) } else { (at.row, at.col) };
        let from_above = rows.get(row.wrapping_sub(1)).copied().unwrap_or(0);
        // Two shades of each kind, by the square that a domino starts on, set neighbours apart.
        let upright = |top: usize| [Paint::Blue, Paint::Teal][(top + col) % 2];
        match rows.get(row) {
            _ if from_above >> col & 1 == 1 => upright(row - 1).cell(halves[1]),
            None => Cell::default(),
            Some(onward) if onward >> col & 1 == 1 => upright(row).cell(halves[0]),
            Some(onward) => {
                let half = (!(from_above | onward) & low_bits(col)).count_ones() as usize % 2;
                [Paint::Orange, Paint::Yellow][(row + (col - half) / 2) % 2].cell(halves[2 + half])
            }
        }
    })
}
