//! The geometry of a 2x2x2 cube: stickers, turns, and the two coordinates that describe a position.
//!
//! Axes 0, 1 and 2 point up, front and right. A face, and its colour, is `2 * axis`, plus 1 on the far side. Bit `axis`
//! of a corner's number is set on the far side, so corner 7 is down, back and left: the one that is held still.

use statewalk::prelude::*;

/// For each corner, the colour that shows along each axis.
#[derive(Clone, Copy)]
pub struct Corners([[usize; 3]; 8]);

pub const FACES: &str = "UDFBRL";

/// 1 or 2: the step from one axis to the next that goes round this corner in a fixed sense.
fn sense(corner: usize) -> usize {
    1 + corner.count_ones() as usize % 2
}

impl Corners {
    /// The cube whose corners are in the order of this rank, with the first six twisted by these base-3 digits.
    pub fn new(order: u16, twist: u16) -> Corners {
        let mut twists: [usize; 8] = std::array::from_fn(|corner| usize::from(twist) / 3usize.pow(corner as u32) % 3);
        twists[6] = 2 * twists.iter().sum::<usize>() % 3;
        let order = Permutation::unrank(7, order.into());
        let mut colours = [[0; 3]; 8];
        for (corner, shown) in colours.iter_mut().enumerate() {
            let piece = order.at(corner);
            for step in 0..3 {
                let own_axis = step * sense(piece) % 3;
                shown[(twists[corner] + step) * sense(corner) % 3] = 2 * own_axis + (piece >> own_axis & 1);
            }
        }
        Corners(colours)
    }

    /// After a clockwise quarter turn of a face.
    pub fn turned(self, face: usize) -> Corners {
        let axis = face / 2;
        let far = face % 2;
        // The turn exchanges the other two axes, and mirrors one of them.
        let b = (axis + 1 + far) % 3;
        let c = (axis + 2 - far) % 3;
        let mut after = self;
        for corner in (0..8).filter(|corner| corner >> axis & 1 == far) {
            let to = far << axis | (corner >> c & 1) << b | (!corner >> b & 1) << c;
            after.0[to] = self.0[corner];
            after.0[to].swap(b, c);
        }
        after
    }

    /// The order and the twist, with the colours renamed so that the corner that is held still is at home.
    pub fn coordinates(self) -> (u16, u16) {
        let mut renamed = [0; 6];
        for (axis, colour) in self.0[7].into_iter().enumerate() {
            renamed[colour] = 2 * axis + 1;
            renamed[colour ^ 1] = 2 * axis;
        }
        let corners = self.0.map(|shown| shown.map(|colour| renamed[colour]));
        let pieces = corners.map(|shown| shown.iter().map(|colour| ((colour % 2) << (colour / 2)) as u8).sum());
        let twist =
            |corner: usize| corners[corner].iter().position(|&colour| colour < 2).unwrap_or(0) * sense(corner) % 3;
        (
            Permutation::from_items(&pieces).rank(7) as u16,
            (0..6).rev().fold(0, |digits, corner| digits * 3 + twist(corner) as u16),
        )
    }

    /// The cube unfolded: up on top; left, front, right and back in a row; down below.
    pub fn draw(self) -> Picture {
        const PAINTS: [Paint; 6] = [Paint::White, Paint::Yellow, Paint::Green, Paint::Blue, Paint::Red, Paint::Orange];
        Picture::new(6, 8, |at| {
            let (row, col) = (at.row % 2, at.col % 2);
            let (axis, [down, back, left]) = match (at.row / 2, at.col / 2) {
                (0, 1) => (0, [0, 1 - row, 1 - col]),
                (1, 0) => (2, [row, 1 - col, 1]),
                (1, 1) => (1, [row, 0, 1 - col]),
                (1, 2) => (2, [row, col, 0]),
                (1, 3) => (1, [row, 1, col]),
                (2, 1) => (0, [1, row, 1 - col]),
                _ => return Cell::default(),
            };
            let colour = self.0[down | back << 1 | left << 2][axis];
            PAINTS[colour].cell(&FACES[colour..=colour])
        })
    }
}
