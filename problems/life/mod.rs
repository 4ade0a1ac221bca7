//! Conway's Life on a board whose edges wrap around.
//!
//! A row is one word, so a generation is a few adders over bits. The board is finite, so it must cycle, and a jump
//! reaches generation 10^18. Input: `R C T`, then R rows of `.` and `#`.

use std::ops::ControlFlow;

use statewalk::prelude::*;

/// The plugin, and its case.
#[non_exhaustive]
pub struct Life {
    /// The context of its simulation.
    pub cols: usize,
    /// The steps to play.
    pub generations: u64,
    /// The first generation.
    pub start: Cells,
}

/// The live cells of each row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cells(Vec<u64>);

/// Adds three bits in each column: the ones, and the twos.
#[inline(always)]
fn add(a: u64, b: u64, c: u64) -> (u64, u64) {
    (a ^ b ^ c, a & b | (a ^ b) & c)
}

impl Simulation for Cells {
    type Context = usize;
    type Event = &'static str;
    type Outcome = ();

    #[inline(always)]
    fn step(&mut self, &cols: &usize, mut emit: impl FnMut(&Self, &'static str)) -> ControlFlow<()> {
        let across = |row: u64| add(row, row << 1 | row >> (cols - 1), row >> 1 | row << (cols - 1));
        let rows = self.0.len();
        let first = across(self.0[0]);
        let mut above = across(self.0[rows - 1]);
        let mut here = first;
        for row in 0..rows {
            let below = self.0.get(row + 1).map_or(first, |&next| across(next));
            // A cell lives if its 3 x 3 block holds three, or four with the cell itself alive.
            let (ones, carry) = add(above.0, here.0, below.0);
            let (twos, fours) = add(above.1, here.1, below.1);
            let (twos, fours) = (twos ^ carry, fours ^ twos & carry);
            self.0[row] = (ones & twos & !fours | self.0[row] & !ones & !twos & fours) & low_bits(cols);
            (above, here) = (here, below);
        }
        emit(self, "the next generation");
        ControlFlow::Continue(())
    }
}

impl Cells {
    /// The number of live cells.
    pub fn alive(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }
}

fn draw(life: &Life, cells: &Cells) -> Picture {
    Picture::new(cells.0.len(), life.cols, |at| {
        if cells.0[at.row] >> at.col & 1 == 1 { Paint::Green.cell('#') } else { Cell::default() }
    })
    .caption(format_args!("alive: {}", cells.alive()))
}

impl SimulationProblem for Life {
    type Case = Life;
    type State = Cells;
    type Answer = u32;

    fn about() -> About {
        About::new("life", "The live cells after T generations of Life on a torus")
            .format("`R C T`, then R rows of `.` and `#` (alive)", "the number of live cells")
            .samples(samples!["glider", "lonely"])
    }

    fn read(input: &mut impl Source) -> Result<Life, InputError> {
        let rows = input.len("R", 3..=64)?;
        let cols = input.len("C", 3..=64)?;
        let generations = input.int("T", 0..=10u64.pow(18))?;
        input.end_line()?;
        let alphabet = if input.forgives() { ".#O*" } else { ".#" };
        let grid = input.grid(rows, cols, |input, _| input.symbol("cell", alphabet))?;
        Ok(Life {
            cols: cols.get(),
            generations,
            start: Cells((0..rows.get()).map(|row| grid.row_bits(row, |&cell| cell != b'.')).collect()),
        })
    }

    fn start(life: &Life) -> (Cells, &usize, u64) {
        (life.start.clone(), &life.cols, life.generations)
    }

    fn answer(_: &Life, run: Run<Cells>) -> u32 {
        run.state.alive()
    }

    fn plan(plan: SimulationPlan<Self>) -> SimulationPlan<Self> {
        plan.capacity(&["stepwise"], "up to 10^7 generations", |life| life.generations <= 10_000_000).draw(draw)
    }
}
