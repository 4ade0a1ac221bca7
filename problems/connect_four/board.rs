//! The rules of Connect Four on bitboards, and what is known of good play.
//!
//! Each column has a bit for each cell from the bottom up, and where there is room a spare one on top, so that no line
//! wraps around.

use std::ops::RangeInclusive;

use statewalk::prelude::*;

/// A board's size.
pub struct Frame {
    pub columns: usize,
    pub rows: usize,
    /// The bits of each column.
    pub height: usize,
    /// The lowest cell of each column, and every cell.
    floor: u64,
    cells: u64,
    /// The steps between neighbours in a line: up, across, and along both diagonals.
    steps: [u64; 4],
    /// The cells of each column, from the middle outwards.
    inside_out: Vec<u64>,
}

impl Frame {
    /// It may have up to 64 cells.
    pub fn new(columns: usize, rows: usize) -> Frame {
        let height = rows + usize::from(columns * (rows + 1) <= 64);
        let floor = (0..columns).map(|column| 1 << (column * height)).sum::<u64>();
        let mut order = Vec::from_iter(0..columns);
        order.sort_by_key(|column| (2 * column + 1).abs_diff(columns));
        let inside_out = order.into_iter().map(|column| low_bits(rows) << (column * height)).collect();
        Frame {
            columns,
            rows,
            height,
            floor,
            cells: floor * low_bits(rows),
            steps: [1, height, height - 1, height + 1].map(|step| step as u64),
            inside_out,
        }
    }

    pub fn column(&self, column: usize) -> u64 {
        low_bits(self.rows) << (column * self.height)
    }

    /// The cells, taken or not, that would complete a line of four with these stones.
    #[inline(always)]
    fn threats(&self, stones: u64) -> u64 {
        if self.height == self.rows {
            return self.threats_without_spare_bits(stones);
        }
        let along = self.steps.map(|step| {
            let behind = stones << step & stones << (2 * step);
            let ahead = stones >> step & stones >> (2 * step);
            behind & (stones << (3 * step) | stones >> step) | ahead & (stones >> (3 * step) | stones << step)
        });
        (along[0] | along[1] | along[2] | along[3]) & self.cells
    }

    /// Here a line can wrap around, so each is held against the cells at which one of its direction can begin.
    #[cold]
    fn threats_without_spare_bits(&self, stones: u64) -> u64 {
        let low_rows = self.floor * low_bits(self.rows - 3);
        let mut threats = 0;
        for (step, beginnings) in self.steps.into_iter().zip([low_rows, self.cells, low_rows << 3, low_rows]) {
            for gap in 0..4 {
                let others = (0..4).filter(|&place| place != gap);
                let lines =
                    others.fold(beginnings & self.cells >> (3 * step), |lines, place| lines & stones >> (place * step));
                threats |= lines << (gap * step);
            }
        }
        threats
    }

    /// The score of a win with the stone of this number in the game, counted from 1. It is 0 past the last.
    #[inline(always)]
    fn win_with(&self, stone: u32) -> i64 {
        ((self.columns * self.rows + 2).saturating_sub(stone as usize) / 2) as i64
    }
}

/// A position: the stones of the player to move, and all stones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    pub own: u64,
    pub taken: u64,
}

impl Board {
    #[inline(always)]
    fn other(&self) -> u64 {
        self.own ^ self.taken
    }

    /// Whether the last move has made a line of four.
    #[inline(always)]
    pub fn is_lost(&self, frame: &Frame) -> bool {
        frame.threats(self.other()) & self.other() != 0
    }

    /// The lowest free cell of each column that has one.
    #[inline(always)]
    pub fn open(&self, frame: &Frame) -> u64 {
        (self.taken << 1 | frame.floor) & (frame.cells ^ self.taken)
    }

    #[inline(always)]
    pub fn after(&self, cell: u64) -> Board {
        Board { own: self.other(), taken: self.taken | cell }
    }

    /// The open cells after which the other player cannot win at once.
    #[inline(always)]
    fn safe(&self, frame: &Frame) -> u64 {
        let dangers = frame.threats(self.other()) & !self.taken;
        let forced = self.open(frame) & dangers;
        // One threat must be blocked, and two cannot be. Nor may a stone go just below a threat.
        let choices = if forced == 0 { self.open(frame) } else { forced * u64::from(forced.is_power_of_two()) };
        choices & !((dangers & !frame.floor) >> 1)
    }
}

impl GameState for Board {
    type Context = Frame;
    /// The column, from 1.
    type Move = usize;

    #[inline(always)]
    fn moves(&self, frame: &Frame, mut emit: impl FnMut(usize, Board, Turn)) {
        for cell in ones(if self.is_lost(frame) { 0 } else { self.open(frame) }) {
            emit(cell / frame.height + 1, self.after(1 << cell), Turn::OTHER);
        }
    }

    #[inline(always)]
    fn score(&self, frame: &Frame) -> i64 {
        if self.is_lost(frame) { -frame.win_with(self.taken.count_ones()) } else { 0 }
    }

    /// A win or a loss within two moves is exact. Otherwise neither player wins before their second stone from now.
    #[inline(always)]
    fn bounds(&self, frame: &Frame) -> RangeInclusive<i64> {
        let win_in = |plies: u32| frame.win_with(self.taken.count_ones() + plies);
        if self.is_lost(frame) {
            -win_in(0)..=-win_in(0)
        } else if frame.threats(self.own) & self.open(frame) != 0 {
            win_in(1)..=win_in(1)
        } else if self.safe(frame) == 0 {
            -win_in(2)..=-win_in(2)
        } else {
            -win_in(4)..=win_in(3)
        }
    }

    /// A move promises more the more threats it leaves, and then the nearer it is to the middle.
    #[inline(always)]
    fn good_moves(&self, frame: &Frame, mut emit: impl FnMut(Board, Turn, u32)) {
        let safe = self.safe(frame);
        for cell in frame.inside_out.iter().map(|column| safe & column).filter(|&cell| cell != 0) {
            let next = self.after(cell);
            emit(next, Turn::OTHER, (frame.threats(next.other()) & !next.taken).count_ones());
        }
    }
}

impl Shaped for Board {
    type Shape = (Subsets, Subsets);

    fn shape(frame: &Frame) -> Self::Shape {
        (Subsets::of(frame.cells), Subsets::of(frame.cells))
    }

    #[inline]
    fn parts(&self) -> (u64, u64) {
        (self.own, self.taken)
    }

    #[inline]
    fn from_parts((own, taken): (u64, u64)) -> Board {
        Board { own, taken }
    }

    fn symmetry(_: &Frame) -> Symmetry<Board> {
        Symmetry::images(|board: &Board, frame: &Frame, emit| {
            let height = frame.height;
            let column = |stones: u64, column: usize| stones >> (column * height) & low_bits(height);
            let mirrored =
                |stones: u64| (0..frame.columns).fold(0, |image, from| image << height | column(stones, from));
            emit(Board { own: mirrored(board.own), taken: mirrored(board.taken) });
        })
    }
}
