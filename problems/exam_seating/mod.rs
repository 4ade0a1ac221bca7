//! Seat the most students so that none sits beside, or diagonally next to, another.
//!
//! Which rows may follow a row depends on the width alone; broken seats only forbid bits. So the transitions are
//! compiled once for each width. And students only ever watch a column of the other parity, so a large room is an
//! independent set in a bipartite graph.
//!
//! Input: the number of rooms; for each, `N M` and N rows of `.` and `x` (broken).

mod by_matching;
mod by_seat;

use by_seat::BySeat;
use statewalk::prelude::*;

/// The plugin.
pub struct ExamSeating;

/// A room: `true` for a broken seat. As a model it fills one row in each step, and the mask is that row's students.
pub struct Room(pub Grid<bool>);

/// The number of students, and their seats.
pub type Seating = Solution<Option<i64>, Vec<Point>>;

/// The number of students, and each row's: in one mask, or in several if the room is wider than 64.
type Rows = Solution<Option<i64>>;

pub(super) const INPUT: &str = "the number of rooms; for each, `N M` and N rows of `.` (seat) and `x` (broken)";

impl Room {
    /// Reads a room whose sides the judge limits to `longest`.
    pub(super) fn read(input: &mut impl Source, longest: usize) -> Result<Room, InputError> {
        let (rows, cols) = input.dimensions(["N", "M"], limit(1..=longest).capacity(1..=200))?;
        Ok(Room(input.grid(rows, cols, |input, _| Ok(input.symbol("seat", ".x")? == b'x'))?))
    }

    fn rows_of(&self, seats: impl Iterator<Item = Point>) -> Vec<Mask> {
        let words = (self.0.cols() + 63) / 64;
        let mut rows = vec![0; self.0.rows() * words];
        seats.for_each(|seat| rows[seat.row * words + seat.col / 64] |= 1 << (seat.col % 64));
        rows
    }

    fn seats_of(&self, rows: &[Mask]) -> Vec<Point> {
        let words = (self.0.cols() + 63) / 64;
        self.0.points().filter(|at| rows[at.row * words + at.col / 64] >> (at.col % 64) & 1 == 1).collect()
    }

    fn replay(&self, seats: &[Point], film: &mut Film) {
        let mut taken = Grid::from_fn(self.0.rows(), self.0.cols(), |_| false);
        seats.iter().for_each(|&at| taken[at] = true);
        film.steps(self.0.rows(), |rows| {
            Picture::of(&self.0, |at, &broken| match (broken, taken[at] && at.row < rows) {
                (true, _) => Paint::Wall.cell('x'),
                (_, true) => Paint::Green.cell('S'),
                _ => Cell::default(),
            })
            .caption(format_args!("students: {}", seats.iter().filter(|seat| seat.row < rows).count()))
        });
    }
}

impl MaskDp for Room {
    fn bits(&self) -> u32 {
        self.0.cols() as u32
    }

    fn steps(&self) -> usize {
        self.0.rows()
    }

    #[inline]
    fn transitions(&self, _: usize, in_front: Mask, mut emit: impl FnMut(Mask, Gain)) {
        let unwatched = low_bits(self.0.cols()) & !(in_front << 1 | in_front >> 1);
        spaced_subsets(unwatched).for_each(|row| emit(row, row.count_ones() as Gain));
    }

    #[inline]
    fn forbidden(&self, row: usize) -> Mask {
        self.0.row_bits(row, |&broken| broken)
    }

    fn accepts(&self, _: Mask) -> bool {
        true
    }
}

impl Periodic for Room {}

/// The plan, for any problem about such rooms.
pub(super) fn plan<P: DpProblem<Case = Room, Kind = Masks, Semiring = Max>>(plan: DpPlan<P>) -> DpPlan<P> {
    plan.periodic(|room| room.0.cols())
        .by_cell(
            |room| BySeat(room.0.clone()),
            |room, masks| masks.chunks(room.0.cols()).map(|row| row[row.len() - 1] & low_bits(row.len())).collect(),
        )
        .engine(
            Engine::new("matching", by_matching::solve)
                .costs(|room: &Room| 30.0 * room.0.cells().len() as f64)
                .fallback(),
        )
        .capacity(&["row-dp", "sparse-dp"], "up to 16 columns", |room| room.0.cols() <= 16)
        .capacity(&["profile-dp"], "up to 20 columns", |room| room.0.cols() <= 20)
        .replay(|room, best, film| {
            room.replay(&best.witness.as_ref().map_or(Vec::new(), |rows| room.seats_of(rows)), film)
        })
}

impl DpProblem for ExamSeating {
    type Case = Room;
    type Kind = Masks;
    type Semiring = Max;

    fn about() -> About {
        About::new("exam-seating", "Most students in a room with none beside or diagonally next to another")
            .alias("1014")
            .alias("11014")
            .format(INPUT, "one number per room")
            .samples(samples!["hall", "rooms"])
    }

    fn read_all(input: &mut impl Source) -> Result<Vec<Room>, InputError> {
        input.cases("rooms", 100, Self::read)
    }

    fn read(input: &mut impl Source) -> Result<Room, InputError> {
        Room::read(input, 10)
    }

    fn semiring(_: &Room) -> Max {
        MAX
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        self::plan(plan)
    }
}
