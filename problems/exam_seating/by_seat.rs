//! The seating rules, one seat at a time.

use statewalk::prelude::*;

/// Bit `c` is the latest seat of column `c`. Bit `cols` keeps the seat that the last step replaced: the one in front
/// of the next seat and to its left.
pub struct BySeat(pub Grid<bool>);

impl BySeat {
    /// The bits of the seats that a student in this column would watch.
    #[inline]
    fn watched(&self, col: usize) -> Mask {
        let cols = self.0.cols();
        let left = 1 << col >> 1;
        let front_right = (2 << col) % (1 << cols);
        let front_left = 1 << cols;
        left | front_right | front_left
    }
}

impl MaskDp for BySeat {
    fn bits(&self) -> u32 {
        self.0.cols() as u32 + 1
    }

    fn steps(&self) -> usize {
        self.0.cells().len()
    }

    #[inline]
    fn transitions(&self, seat: usize, from: Mask, mut emit: impl FnMut(Mask, Gain)) {
        let cols = self.0.cols();
        let col = seat % cols;
        let replaced = if col + 1 < cols { from >> col & 1 } else { 0 };
        let empty = from & !(1 << col | 1 << cols) | replaced << cols;
        emit(empty, 0);
        if !self.0.cells()[seat] && from & self.watched(col) == 0 {
            emit(empty | 1 << col, 1);
        }
    }

    fn accepts(&self, _: Mask) -> bool {
        true
    }
}

impl Profile for BySeat {
    fn touches(&self, seat: usize) -> Mask {
        let col = seat % self.0.cols();
        self.watched(col) | 1 << col
    }
}
