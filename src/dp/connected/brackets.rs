//! The frontier of a cycle or a path, as one word.
//!
//! Each place has two bits. The two ends of a stretch of line are a pair of brackets, since stretches cannot cross. The
//! other end of a stretch that begins at an end of the path is loose.

use super::board::{Board, Plugs};
use super::{Figure, Frontier, Piece};
use crate::base::{Budget, Lease, Stop};
use crate::dp::Gain;
use crate::kit::Point;

const OPEN: u64 = 1;
const CLOSE: u64 = 2;
const LOOSE: u64 = 3;

/// The frontier once the figure is finished.
const WHOLE: u64 = 1 << 63;

pub(super) struct Brackets<'a> {
    board: Board<'a>,
    plugs: Vec<Plugs>,
    _lease: Lease,
}

impl<'a> Brackets<'a> {
    pub(super) fn new(board: Board<'a>, budget: &Budget) -> Result<Self, Stop> {
        if board.cols > 30 {
            return Err(Stop::capacity("a cycle or a path needs a grid with a side of up to 30 cells"));
        }
        let lease = budget.reserve_for::<Plugs>(board.cells() as u64)?;
        Ok(Brackets { plugs: (0..board.cells()).map(|step| board.plugs(step)).collect(), board, _lease: lease })
    }
}

/// The word in which the partner of the bracket at this place is another plug.
#[inline(always)]
fn with_partner(word: u64, mut place: usize, plug: u64) -> u64 {
    let looks_right = word >> (2 * place) & 3 == OPEN;
    let mut depth = 0;
    loop {
        let found = word >> (2 * place) & 3;
        depth += i32::from(found == OPEN) - i32::from(found == CLOSE);
        if depth == 0 {
            return word ^ (found ^ plug) << (2 * place);
        }
        place = if looks_right { place + 1 } else { place - 1 };
    }
}

impl Brackets<'_> {
    /// The frontier after the plugs at this place and the next have met, or one of them has met an end of the path.
    #[inline(always)]
    fn joined(&self, word: u64, place: usize) -> Option<u64> {
        let others = !(15 << (2 * place));
        let finished = (word & others == 0).then_some(WHOLE);
        let changed = match [word >> (2 * place) & 3, word >> (2 * place + 2) & 3] {
            [OPEN, CLOSE] => return finished.filter(|_| self.board.figure == Figure::Cycle),
            [0 | LOOSE, 0 | LOOSE] => return finished,
            [CLOSE, OPEN] => word,
            [OPEN, OPEN] => with_partner(word, place + 1, OPEN),
            [CLOSE, CLOSE] => with_partner(word, place, CLOSE),
            [0 | LOOSE, _] => with_partner(word, place + 1, LOOSE),
            _ => with_partner(word, place, LOOSE),
        };
        Some(changed & others)
    }
}

impl Frontier for Brackets<'_> {
    type State = u64;

    fn board(&self) -> &Board<'_> {
        &self.board
    }

    fn cell(&self, step: usize) -> Point {
        self.plugs[step].at
    }

    #[inline(always)]
    fn choices(&self, step: usize, word: u64, mut emit: impl FnMut(u64, Gain, Piece)) {
        let Plugs { at, gains } = &self.plugs[step];
        let shift = 2 * at.col;
        let [first, second] = [word >> shift & 3, word >> (shift + 2) & 3];
        let plugs_in = usize::from(first != 0) + 2 * usize::from(second != 0);
        let others = word & !(15 << shift);
        for (plugs_out, &gain) in gains[plugs_in].iter().enumerate() {
            let Some(gain) = gain else { continue };
            let next = match (plugs_in, plugs_out) {
                (0, 0) if self.board.ends_at(*at) == 0 => Some(word),
                _ if word == WHOLE => None,
                (_, 0) => self.joined(word, at.col),
                (0, 3) => Some(others | (OPEN | CLOSE << 2) << shift),
                (0, _) => Some(others | LOOSE << (shift + 2 * (plugs_out - 1))),
                _ => Some(others | (first | second) << (shift + 2 * (plugs_out - 1))),
            };
            if let Some(next) = next {
                emit(next, gain, self.board.piece(*at, plugs_in, plugs_out));
            }
        }
    }

    fn is_whole(&self, last: u64) -> bool {
        last == WHOLE
    }
}
