//! The frontier of a tree or a region: for the last decided cell of each column, the component that it belongs to.
//!
//! A label has five bits, and is 0 for a cell that is left out. Components are numbered as they first appear.

use super::board::{Board, sum};
use super::{Figure, Frontier, Piece};
use crate::base::{Budget, Lease, Stop};
use crate::dp::Gain;
use crate::kit::{Direction, Point};

const MOST_COLUMNS: usize = 25;

/// The label of a new component, until they are numbered again.
const FRESH: u8 = 31;

/// The frontier once the figure is finished.
const WHOLE: u128 = 1 << 127;

/// The gains of what a cell may be.
struct Options {
    unused: Option<Gain>,
    /// By the links that it has: bit 0 for the one up, and bit 1 for the one to the left.
    used: [Option<Gain>; 4],
}

pub(super) struct Labels<'a> {
    board: Board<'a>,
    options: Vec<Options>,
    _lease: Lease,
}

impl<'a> Labels<'a> {
    pub(super) fn new(board: Board<'a>, budget: &Budget) -> Result<Self, Stop> {
        if board.cols > MOST_COLUMNS {
            return Err(Stop::capacity("a tree or a region needs a grid with a side of up to 25 cells"));
        }
        let lease = budget.reserve_for::<Options>(board.cells() as u64)?;
        let options = (0..board.cells()).map(|step| {
            let at = Point::new(step / board.cols, step % board.cols);
            let used = board.cell(at, true);
            let [up, left] = [Direction::Up, Direction::Left].map(|side| board.link(at, side));
            Options {
                unused: board.cell(at, false),
                used: [used, sum([used, up]), sum([used, left]), sum([used, up, left])],
            }
        });
        Ok(Labels { options: options.collect(), board, _lease: lease })
    }

    fn unpack(&self, word: u128) -> [u8; MOST_COLUMNS] {
        let mut labels = [0; MOST_COLUMNS];
        for (col, label) in labels[..self.board.cols].iter_mut().enumerate() {
            *label = (word >> (5 * col)) as u8 & 31;
        }
        labels
    }

    /// The word for these labels, where the two that are `joined` have become one.
    fn pack(&self, labels: &[u8], joined: [u8; 2]) -> u128 {
        let mut numbers = [0; 32];
        let mut count = 0;
        let mut word = 0;
        for (col, &label) in labels[..self.board.cols].iter().enumerate().filter(|&(_, &label)| label != 0) {
            let number = &mut numbers[usize::from(if label == joined[1] { joined[0] } else { label })];
            if *number == 0 {
                count += 1;
                *number = count;
            }
            word |= *number << (5 * col);
        }
        word
    }
}

impl Frontier for Labels<'_> {
    type State = u128;

    fn board(&self) -> &Board<'_> {
        &self.board
    }

    fn cell(&self, step: usize) -> Point {
        Point::new(step / self.board.cols, step % self.board.cols)
    }

    fn choices(&self, step: usize, word: u128, mut emit: impl FnMut(u128, Gain, Piece)) {
        let Options { unused, used } = &self.options[step];
        let col = step % self.board.cols;
        let mut labels = self.unpack(word);
        let up = std::mem::take(&mut labels[col]);
        let left = col.checked_sub(1).map_or(0, |col| labels[col]);
        // Without a link, the component above would leave the frontier, and could never be joined again.
        let must_link_up = up != 0 && !labels.contains(&up);
        if let Some(gain) = *unused {
            match self.pack(&labels, [0; 2]) {
                0 if must_link_up || word == WHOLE => emit(WHOLE, gain, Piece::default()),
                next if !must_link_up => emit(next, gain, Piece::default()),
                _ => {}
            }
        }
        let possible = usize::from(up != 0 && used[1].is_some()) + 2 * usize::from(left != 0 && used[2].is_some());
        for (links, &gain) in used.iter().enumerate().filter(|_| word != WHOLE) {
            let is_allowed = match self.board.figure {
                Figure::Region => links == possible,
                _ => links & !possible == 0 && (links != 3 || up != left),
            };
            let Some(gain) = gain.filter(|_| is_allowed && (links & 1 == 1 || !must_link_up)) else { continue };
            labels[col] = [FRESH, up, left, up][links];
            let piece = Piece { is_used: true, sides: 0 }.linked(Direction::Up, links & 1 == 1);
            let joined = if links == 3 { [up, left] } else { [0; 2] };
            emit(self.pack(&labels, joined), gain, piece.linked(Direction::Left, links >= 2));
        }
    }

    fn is_whole(&self, last: u128) -> bool {
        last == WHOLE || self.unpack(last).iter().max() == Some(&1)
    }
}
