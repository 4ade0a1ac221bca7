//! Push every box onto a target in the fewest steps.
//!
//! A box needs at least the pushes that it would need alone, and from some cells it can never reach a target.
//! Input: levels in the usual text form.

mod levels;

use std::collections::{BTreeSet, VecDeque};

use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Puzzle {
    level: Level,
    start: Warehouse,
}

/// Sokoban. A step into a box pushes it, if the cell beyond is free.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Warehouse {
    pub player: Point,
    pub boxes: BTreeSet<Point>,
}

pub struct Level {
    pub is_floor: Grid<bool>,
    pub targets: BTreeSet<Point>,
    /// The fewest pushes that bring a lone box from each cell to a target; `u64::MAX` if none do.
    pushes: Grid<u64>,
}

impl SearchState for Warehouse {
    type Context = Level;
    type Move = Direction;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, level: &Level, mut emit: impl FnMut(Direction, Warehouse, Unit)) {
        for (way, player) in level.is_floor.neighbours(self.player) {
            if !level.is_floor[player] {
                continue;
            }
            let mut boxes = self.boxes.clone();
            if boxes.remove(&player) {
                let beyond = player.step(way);
                if !level.is_floor[beyond] || !boxes.insert(beyond) {
                    continue;
                }
            }
            emit(way, Warehouse { player, boxes }, Unit);
        }
    }

    #[inline]
    fn is_goal(&self, level: &Level) -> bool {
        self.boxes == level.targets
    }
}

shape!(Warehouse, |level| {
    player: Cells::where_true(&level.is_floor),
    boxes: Sets::of(Cells::where_true(&level.is_floor), level.targets.len()),
});

impl Level {
    /// Pulls a box away from every target at once.
    fn new(is_floor: Grid<bool>, targets: BTreeSet<Point>) -> Level {
        let mut pushes =
            Grid::from_fn(is_floor.rows(), is_floor.cols(), |at| if targets.contains(&at) { 0 } else { u64::MAX });
        let mut queue = VecDeque::from_iter(targets.iter().copied());
        while let Some(to) = queue.pop_front() {
            for (way, from) in is_floor.neighbours(to) {
                if pushes[from] == u64::MAX && is_floor[from] && is_floor.get(from.step(way)) == Some(&true) {
                    pushes[from] = pushes[to] + 1;
                    queue.push_back(from);
                }
            }
        }
        Level { is_floor, targets, pushes }
    }
}

fn pushes(warehouse: &Warehouse, level: &Level) -> u64 {
    warehouse.boxes.iter().map(|&at| level.pushes[at]).fold(0, u64::saturating_add)
}

fn draw(Puzzle { level, .. }: &Puzzle, warehouse: &Warehouse) -> Picture {
    Picture::of(&level.is_floor, |at, &is_floor| {
        let is_target = level.targets.contains(&at);
        match (is_floor, at == warehouse.player, warehouse.boxes.contains(&at)) {
            (false, _, _) => Paint::Wall.cell('#'),
            (_, true, _) => Paint::Blue.cell(if is_target { '+' } else { '@' }),
            (_, _, true) if is_target => Paint::Green.cell('*'),
            (_, _, true) => Paint::Orange.cell('$'),
            _ if is_target => Paint::Yellow.cell('x'),
            _ => Cell::default(),
        }
    })
}

impl SearchProblem for Puzzle {
    type Case = Puzzle;
    type State = Warehouse;

    fn about() -> About {
        About::new("sokoban", "Fewest steps that push every box onto a target")
            .format(
                "levels of `#` (wall), `@` (player), `$` (box), `.` (target), `+` and `*` (those on a target) and a space, `-` or `_` (floor)",
                "the fewest steps, or -1",
            )
            .samples(samples!["cornered", "two-levels"])
    }

    fn read(input: &mut impl Source) -> Result<Puzzle, InputError> {
        Ok(levels::read(input)?.swap_remove(0))
    }

    fn read_all(input: &mut impl Source) -> Result<Vec<Puzzle>, InputError> {
        levels::read(input)
    }

    fn generate(dice: &mut impl Source) -> Result<Option<String>, InputError> {
        levels::generate(dice).map(Some)
    }

    fn starts(puzzle: &Puzzle) -> (Vec<Warehouse>, &Level) {
        (vec![puzzle.start.clone()], &puzzle.level)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.shaped().heuristic("pushes", pushes).draw(draw)
    }
}
