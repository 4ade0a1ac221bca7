//! Dust spreads over a room, while a purifier blows two rings of air around it.
//!
//! The room soon stops changing, so any number of seconds can be reached by a jump.
//! Input: `R C T`, then R rows of dust, with -1 for the purifier's two cells in the first column.

use std::ops::ControlFlow;

use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Room {
    /// 1 for a cell that takes dust, in a grid with a margin of one cell.
    open: Grid<i32>,
    /// Each ring's cells against the wind, from the purifier round to the cell at its right.
    rings: [Vec<usize>; 2],
    seconds: u64,
    start: Dust,
}

/// The dust on each cell of the grid with its margin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dust(Vec<i32>);

impl Simulation for Dust {
    type Context = Room;
    type Event = &'static str;
    type Outcome = ();

    #[inline(always)]
    fn step(&mut self, room: &Room, mut emit: impl FnMut(&Self, &'static str)) -> ControlFlow<()> {
        let width = room.open.cols();
        let shares = Vec::from_iter(self.0.iter().map(|dust| dust / 5));
        // Equally long slices for the cell and its four neighbours let the compiler vectorise the loop.
        let len = shares.len() - 2 * width;
        let [shares, open] = [&shares[..], room.open.cells()]
            .map(|cells| [width, 0, width - 1, width + 1, 2 * width].map(|at| &cells[at..][..len]));
        for (at, dust) in self.0[width..][..len].iter_mut().enumerate() {
            let around = |cells: &[&[i32]; 5]| cells[1][at] + cells[2][at] + cells[3][at] + cells[4][at];
            *dust += open[0][at] * around(&shares) - shares[0][at] * around(&open);
        }
        emit(self, "the dust spreads");
        for ring in &room.rings {
            ring[1..].windows(2).for_each(|pair| self.0[pair[0]] = self.0[pair[1]]);
            self.0[ring[ring.len() - 1]] = 0;
        }
        emit(self, "the air circulates");
        ControlFlow::Continue(())
    }
}

impl Room {
    /// `purifier_row` is the row of the purifier's upper cell.
    fn new(cells: &Grid<i32>, purifier_row: usize, seconds: u64) -> Room {
        let inner = |at: Point| {
            cells.get(Point::new(at.row.wrapping_sub(1), at.col.wrapping_sub(1))).copied().filter(|&dust| dust >= 0)
        };
        let rows = cells.rows();
        let cols = cells.cols();
        // From here on, rows and columns count the margin too.
        let upper = purifier_row + 1;
        let open = Grid::from_fn(rows + 2, cols + 2, |at| i32::from(inner(at).is_some()));
        let ring = |lines: Vec<usize>| {
            let near = lines[0];
            let far = lines[lines.len() - 1];
            let out = lines.iter().map(|&row| (row, 1)).chain((2..cols).map(|col| (far, col)));
            let back = lines.iter().rev().map(|&row| (row, cols)).chain((2..cols).rev().map(|col| (near, col)));
            out.chain(back).map(|(row, col)| open.index_of(Point::new(row, col))).collect()
        };
        let rings = [ring((1..=upper).rev().collect()), ring((upper + 1..=rows).collect())];
        Room { start: Dust(open.points().map(|at| inner(at).unwrap_or(0)).collect()), open, rings, seconds }
    }
}

impl Dust {
    fn total(&self) -> i32 {
        self.0.iter().sum()
    }
}

fn draw(room: &Room, dust: &Dust) -> Picture {
    Picture::new(room.open.rows() - 2, room.open.cols() - 2, |at| {
        let at = Point::new(at.row + 1, at.col + 1);
        match dust.0[room.open.index_of(at)] {
            _ if room.open[at] == 0 => Paint::Blue.cell('P'),
            0 => Cell::default(),
            amount => if amount < 25 { Paint::Yellow } else { Paint::Orange }.cell(amount),
        }
    })
    .caption(format_args!("dust: {}", dust.total()))
}

impl SimulationProblem for Room {
    type Case = Room;
    type State = Dust;
    type Answer = i32;

    fn about() -> About {
        About::new("dust", "The dust that is left in a room with a purifier")
            .alias("17144")
            .format("`R C T`, then R rows of dust; -1 marks the purifier, two cells of the first column at least two rows from either edge", "the total dust after T seconds")
            .samples(samples!["into-the-purifier", "spreading"])
    }

    fn read(input: &mut impl Source) -> Result<Room, InputError> {
        let side = limit(6..=50).capacity(6..=500);
        let rows = input.len("R", side)?;
        let cols = input.len("C", side)?;
        let seconds = input.int("T", limit(1..=1000).capacity(0..=10u64.pow(18)))?;
        let mut upper = None;
        input.end_line()?;
        let cells = input.grid(rows, cols, |input, at| {
            let may_start = at.col == 0 && at.row >= 2 && upper.is_none();
            let is_due = at.col == 0 && upper.map_or(at.row + 4 == rows.get(), |upper| at.row == upper + 1);
            let dust = match is_due || (may_start && input.coin("purifier")) {
                true => input.int("the purifier", -1..=-1)?,
                false => input.int("dust", if may_start { -1 } else { 0 }..=1000)?,
            };
            upper = upper.or((dust < 0).then_some(at.row));
            Ok(dust)
        })?;
        Ok(Room::new(&cells, upper.unwrap_or(0), seconds))
    }

    fn start(room: &Room) -> (Dust, &Room, u64) {
        (room.start.clone(), room, room.seconds)
    }

    fn answer(_: &Room, run: Run<Dust>) -> i32 {
        run.state.total()
    }

    fn plan(plan: SimulationPlan<Self>) -> SimulationPlan<Self> {
        plan.capacity(&["stepwise"], "up to 10^7 seconds", |room| room.seconds <= 10_000_000).draw(draw)
    }
}
