//! A robot cleans, turns left towards dirt, and backs up when it sees none.
//!
//! Input: `N M`; `r c d`, the start counted from 0 and the heading (0 north, clockwise); N rows of 0 and 1 (wall).

use std::ops::ControlFlow::{self, Break, Continue};

use statewalk::prelude::*;

const DIRTY: u8 = b'0';
const WALL: u8 = b'1';
const CLEAN: u8 = b'2';

/// The plugin, and the room at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Robot {
    cleaned: usize,
    at: Point,
    heading: Direction,
    room: Grid<u8>,
}

impl Simulation for Robot {
    type Context = ();
    type Event = &'static str;
    type Outcome = ();

    #[inline]
    fn step(&mut self, _: &(), mut emit: impl FnMut(&Self, &'static str)) -> ControlFlow<()> {
        if self.room[self.at] == DIRTY {
            self.room[self.at] = CLEAN;
            self.cleaned += 1;
            emit(self, "cleans");
        }
        if Direction::ALL.iter().any(|&way| self.room[self.at.step(way)] == DIRTY) {
            self.heading = self.heading.turn_left();
            let advances = self.room[self.at.step(self.heading)] == DIRTY;
            self.at = if advances { self.at.step(self.heading) } else { self.at };
            emit(self, if advances { "turns left and advances" } else { "turns left" });
        } else if self.room[self.at.step(self.heading.reverse())] == WALL {
            emit(self, "stops");
            return Break(());
        } else {
            self.at = self.at.step(self.heading.reverse());
            emit(self, "backs up");
        }
        Continue(())
    }
}

fn draw(robot: &Robot) -> Picture {
    Picture::of(&robot.room, |at, &cell| match cell {
        _ if at == robot.at => Paint::Blue.cell("").with_piece('R', robot.heading),
        WALL => Paint::Wall.cell('#'),
        DIRTY => Paint::Orange.cell('~'),
        _ => Paint::Plain.cell(""),
    })
    .caption(format_args!("cleaned: {}", robot.cleaned))
}

impl SimulationProblem for Robot {
    type Case = Robot;
    type State = Robot;
    type Answer = usize;

    fn about() -> About {
        About::new("robot-vacuum", "The cells that a cleaning robot cleans")
            .alias("14503")
            .format("`N M`; `r c d` (from 0; 0 north, 1 east, 2 south, 3 west); N rows of 0 (floor) and 1 (wall), with a wall all round", "the number of cells cleaned")
            .samples(samples!["corridor", "square"])
    }

    fn read(input: &mut impl Source) -> Result<Robot, InputError> {
        let (rows, cols) = input.dimensions(["N", "M"], limit(3..=50).capacity(3..=2000))?;
        let at = Point::new(input.int("r", 1..=rows.get() - 2)?, input.int("c", 1..=cols.get() - 2)?);
        let heading = Direction::ALL[input.int("d", 0..=3usize)?];
        input.end_line()?;
        let room = input.map(rows, cols, &Legend::of_digits("01").border(WALL).fixed(at, DIRTY))?;
        Ok(Robot { cleaned: 0, at, heading, room })
    }

    fn start(robot: &Robot) -> (Robot, &(), u64) {
        (robot.clone(), &(), u64::MAX)
    }

    fn answer(_: &Robot, run: Run<Robot>) -> usize {
        run.state.cleaned
    }

    fn plan(plan: SimulationPlan<Self>) -> SimulationPlan<Self> {
        plan.never_repeats().draw(|_, robot| draw(robot))
    }
}
