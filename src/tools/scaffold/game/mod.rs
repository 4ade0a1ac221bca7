//! A starting point: a bar of chocolate whose first square is poisoned. A move eats a square, with all that are below it
//! and to its right. Whoever has only the poison left has lost.

use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Puzzle {
    rows: usize,
    cols: u8,
}

/// A position: how many squares are left in each row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bar([u8; 8]);

impl GameState for Bar {
    type Context = ();
    type Move = Point;

    fn moves(&self, _: &(), mut emit: impl FnMut(Point, Bar, Turn)) {
        for (row, &len) in self.0.iter().enumerate() {
            for col in u8::from(row == 0)..len {
                let mut next = self.clone();
                for left in &mut next.0[row..] {
                    *left = col.min(*left);
                }
                emit(Point::new(row, col.into()), next, Turn::OTHER);
            }
        }
    }

    fn score(&self, _: &()) -> i64 {
        -1
    }
}

fn draw(puzzle: &Puzzle, bar: &Bar) -> Picture {
    Picture::new(puzzle.rows, puzzle.cols.into(), |at| match at {
        Point { row: 0, col: 0 } => Paint::Green.cell('X'),
        _ if at.col < bar.0[at.row].into() => Paint::Orange.cell('#'),
        _ => Cell::default(),
    })
}

impl GameProblem for Puzzle {
    type Case = Puzzle;
    type State = Bar;

    fn about() -> About {
        About::new("NAME", "Who is left with the poisoned square")
            .format("the bar's rows and columns", "`first` or `second` for the winner")
            .samples(samples!["1"])
    }

    fn read(input: &mut impl Source) -> Result<Puzzle, InputError> {
        Ok(Puzzle { rows: input.len("rows", 1..=8)?.get(), cols: input.len("columns", 1..=10)?.get() as u8 })
    }

    fn start(puzzle: &Puzzle) -> (Bar, &()) {
        (Bar(std::array::from_fn(|row| if row < puzzle.rows { puzzle.cols } else { 0 })), &())
    }

    fn answer(_: &Puzzle, play: &Play<Bar>) -> String {
        if play.value.score > 0 { "first" } else { "second" }.to_string()
    }

    fn plan(plan: GamePlan<Self>) -> GamePlan<Self> {
        plan.draw(draw)
    }
}
