//! Build three walls so that a spreading virus leaves the most cells clean.
//!
//! The whole lab fits in one word, so a flood fill is a few shifts, and all placements can be tried.
//! Input: `N M`, then N rows of 0 (empty), 1 (wall) and 2 (virus).

use statewalk::kit::{BitBoard, combinations};
use statewalk::prelude::*;
use statewalk::search::BestSequence;

/// The plugin, and its case.
pub struct Lab {
    map: Grid<u8>,
    board: BitBoard,
    empty: u64,
    virus: u64,
}

/// The new walls. They go up in reading order, so each set of them is built once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Walls(u64);

impl SearchState for Walls {
    type Context = Lab;
    type Move = Point;
    type Cost = Unit;

    #[inline]
    fn successors(&self, lab: &Lab, mut emit: impl FnMut(Point, Walls, Unit)) {
        let later = if self.is_goal(lab) { 0 } else { lab.empty & !low_bits(64 - self.0.leading_zeros() as usize) };
        ones(later).for_each(|cell| emit(lab.map.point_of(cell), Walls(self.0 | 1 << cell), Unit));
    }

    #[inline]
    fn is_goal(&self, _: &Lab) -> bool {
        self.0.count_ones() == 3
    }
}

impl Lab {
    #[inline]
    fn clean(&self, walls: u64) -> u64 {
        self.empty & !walls & !self.board.flood(self.virus, self.empty & !walls)
    }

    #[inline]
    fn score(&self, walls: &Walls) -> Option<i64> {
        walls.is_goal(self).then(|| self.clean(walls.0).count_ones().into())
    }

    /// Tries every set of three walls, without the walk to it.
    fn by_combinations(&self, budget: &Budget) -> Result<Outcome<Walls>, Stop> {
        let mut meter = budget.meter();
        let mut best = (None, 0);
        for walls in combinations(self.empty, 3) {
            meter.tick(1)?;
            best = best.max((self.score(&Walls(walls)), walls));
        }
        let (score, walls) = best;
        let one_by_one = [0].into_iter().chain(ones(walls).map(|cell| walls & low_bits(cell + 1))).map(Walls);
        Ok(BestSequence::new(score, Outcome::through(one_by_one.collect(), self)?).into())
    }

    fn draw(&self, walls: &Walls) -> Picture {
        let clean = self.clean(walls.0);
        Picture::of(&self.map, |at, &symbol| match (symbol, 1 << self.map.index_of(at)) {
            (b'1', _) => Paint::Wall.cell('#'),
            (b'2', _) => Paint::Red.cell('V'),
            (_, cell) if walls.0 & cell != 0 => Paint::Blue.cell('W'),
            (_, cell) if clean & cell == 0 => Paint::Orange.cell('v'),
            _ => Cell::default(),
        })
        .caption(format_args!("clean cells: {}", clean.count_ones()))
    }
}

impl SearchProblem for Lab {
    type Case = Lab;
    type State = Walls;

    fn about() -> About {
        About::new("lab", "Most cells that three new walls can save from a virus")
            .alias("14502")
            .format(
                "`N M`, then N rows of 0 (empty, at least three), 1 (wall) and 2 (virus, 2 to 10)",
                "the most empty cells left",
            )
            .samples(samples!["corner", "open"])
    }

    fn read(input: &mut impl Source) -> Result<Lab, InputError> {
        let (rows, cols) = input.dimensions(["N", "M"], 3..=8)?;
        let map = input.map(rows, cols, &Legend::of_digits("01").count(b'2', 2..=10).count(b'0', 3..=usize::MAX))?;
        let [empty, virus] = [b'0', b'2'].map(|symbol| map.bits(|&cell| cell == symbol));
        Ok(Lab { board: BitBoard::new(rows.get(), cols.get()), empty, virus, map })
    }

    fn starts(lab: &Lab) -> (Vec<Walls>, &Lab) {
        (vec![Walls(0)], lab)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.best_score(3, Lab::score, |_, _, _| i64::MAX)
            .engine(
                Engine::new("combinations", Lab::by_combinations)
                    .costs(|lab: &Lab| 3.0 * f64::from(lab.empty.count_ones()).powi(3)),
            )
            .draw(Lab::draw)
    }
}
