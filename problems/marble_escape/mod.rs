//! Tilt a board at most ten times so that the red marble drops into the hole and the blue one does not.
//!
//! The ten tilts are a rule, not a budget: a longer solution is the answer -1.
//! Input: `N M`, then N rows of `#` wall, `.` floor, `O` the hole, `R` and `B` the marbles.

use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Tray {
    map: Grid<u8>,
    start: Marbles,
}

/// Where the marbles are. A red marble on the hole has dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Marbles {
    red: Point,
    blue: Point,
}

impl Tray {
    /// Where a marble comes to rest while the other lies still. One that has dropped blocks nothing.
    #[inline]
    fn roll(&self, mut at: Point, way: Direction, other: Point) -> Point {
        while self.map[at] != b'O'
            && self.map[at.step(way)] != b'#'
            && (at.step(way) != other || self.map[other] == b'O')
        {
            at = at.step(way);
        }
        at
    }

    fn draw(&self, marbles: &Marbles) -> Picture {
        Picture::of(&self.map, |at, &symbol| match symbol {
            b'#' => Paint::Wall.cell('#'),
            b'O' if at == marbles.red => Paint::Red.cell('O'),
            b'O' => Paint::Yellow.cell('O'),
            _ if at == marbles.red => Paint::Red.cell('R'),
            _ if at == marbles.blue => Paint::Blue.cell('B'),
            _ => Cell::default(),
        })
    }
}

impl SearchState for Marbles {
    type Context = Tray;
    type Move = Direction;
    type Cost = Unit;

    #[inline]
    fn successors(&self, tray: &Tray, mut emit: impl FnMut(Direction, Marbles, Unit)) {
        for way in Direction::ALL.into_iter().filter(|_| !self.is_goal(tray)) {
            // Red rolls a second time, in case blue was in its way.
            let red = tray.roll(self.red, way, self.blue);
            let blue = tray.roll(self.blue, way, red);
            if tray.map[blue] != b'O' {
                emit(way, Marbles { red: tray.roll(red, way, blue), blue }, Unit);
            }
        }
    }

    #[inline]
    fn is_goal(&self, tray: &Tray) -> bool {
        tray.map[self.red] == b'O'
    }

    fn cost_cap(_: &Tray) -> u64 {
        10
    }
}

impl Rank for Marbles {
    fn rank_count(tray: &Tray) -> u64 {
        (tray.map.cells().len() as u64).pow(2)
    }

    #[inline]
    fn rank(&self, tray: &Tray) -> u64 {
        (tray.map.index_of(self.red) * tray.map.cells().len() + tray.map.index_of(self.blue)) as u64
    }
}

impl SearchProblem for Tray {
    type Case = Tray;
    type State = Marbles;

    fn about() -> About {
        About::new("marble-escape", "Fewest tilts that drop the red marble but not the blue one")
            .alias("13460")
            .format(
                "`N M`, then N rows of `#` wall, `.` floor, `O` hole, `R` and `B`; the border is wall",
                "the fewest tilts, or -1 if ten are not enough",
            )
            .samples(samples!["both-drop", "corner"])
    }

    fn read(input: &mut impl Source) -> Result<Tray, InputError> {
        let (rows, cols) = input.dimensions(["N", "M"], limit(3..=10).capacity(3..=100))?;
        let legend = Legend::new(".#").border(b'#').count(b'O', 1..=1).count(b'R', 1..=1).count(b'B', 1..=1);
        let map = input.map(rows, cols, &legend)?;
        let [red, blue] = [b'R', b'B'].map(|marble| map.locate(&marble).unwrap_or_default());
        Ok(Tray { map, start: Marbles { red, blue } })
    }

    fn starts(tray: &Tray) -> (Vec<Marbles>, &Tray) {
        (vec![tray.start], tray)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.ranked().draw(Tray::draw)
    }
}
