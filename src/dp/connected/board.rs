//! A model's grid as the engines see it: with its short side across.

use super::{ConnectedDp, Figure, Piece};
use crate::base::Stop;
use crate::dp::Gain;
use crate::kit::{Direction, Grid, Point};

pub(super) struct Board<'a> {
    model: &'a dyn ConnectedDp,
    is_transposed: bool,
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) figure: Figure,
}

/// What may happen at one cell of a cycle or a path, by the plugs that lead in and by those that lead out.
///
/// Rows are swept to the right and to the left by turns, so the frontier never has to be shifted. A cell touches two of
/// its places: the one that has its column's number (bit 0), and the next (bit 1).
///
/// ```text
/// to the right:  in 0 = left, in 1 = up      out 0 = down, out 1 = right
/// to the left:   in 0 = up, in 1 = right     out 0 = left, out 1 = down
/// ```
pub(super) struct Plugs {
    pub(super) at: Point,
    pub(super) gains: [[Option<Gain>; 4]; 4],
}

/// The sum of gains that are all allowed. One that is too large stays so, and the engine then reports the overflow.
pub(super) fn sum(gains: impl IntoIterator<Item = Option<Gain>>) -> Option<Gain> {
    let total: i128 = gains.into_iter().map(|gain| gain.map(i128::from)).sum::<Option<i128>>()?;
    Some(total.clamp((-Gain::MAX).into(), Gain::MAX.into()) as Gain)
}

impl<'a> Board<'a> {
    pub(super) fn new(model: &'a dyn ConnectedDp) -> Result<Self, Stop> {
        let (rows, cols) = model.size();
        let mut board = Board {
            model,
            is_transposed: cols > rows,
            rows: rows.max(cols),
            cols: rows.min(cols),
            figure: model.figure(),
        };
        if let Figure::Path(first, last) = board.figure {
            if [first, last].iter().any(|end| end.row >= rows || end.col >= cols) {
                return Err(Stop::model(format!("a path from {first} to {last} leaves its grid of {rows} x {cols}")));
            }
            // A square is turned if that puts the ends in its first and last rows.
            board.is_transposed |= rows == cols && first.col.abs_diff(last.col) > first.row.abs_diff(last.row);
            board.figure = Figure::Path(board.turned(first), board.turned(last));
        }
        Ok(board)
    }

    /// From the board's terms to the model's, or back.
    fn turned(&self, at: Point) -> Point {
        if self.is_transposed { Point::new(at.col, at.row) } else { at }
    }

    fn turned_piece(&self, piece: Piece) -> Piece {
        // Transposing swaps up with left and right with down, which reverses the order of the directions.
        if self.is_transposed { Piece { sides: piece.sides.reverse_bits() >> 4, ..piece } } else { piece }
    }

    pub(super) fn cells(&self) -> usize {
        self.rows.saturating_mul(self.cols)
    }

    pub(super) fn cell(&self, at: Point, is_used: bool) -> Option<Gain> {
        self.model.cell(self.turned(at), is_used)
    }

    /// `None` also where the neighbour is off the board, or cannot be used.
    pub(super) fn link(&self, at: Point, side: Direction) -> Option<Gain> {
        let other = Some(at.step(side)).filter(|other| other.row < self.rows && other.col < self.cols)?;
        let [from, to] = if matches!(side, Direction::Right | Direction::Down) { [at, other] } else { [other, at] };
        self.cell(other, true).and_then(|_| self.model.link(self.turned(from), self.turned(to)))
    }

    /// The cell of a step, when rows are swept both ways by turns.
    pub(super) fn winding(&self, step: usize) -> Point {
        let row = step / self.cols;
        Point::new(row, if row % 2 == 0 { step % self.cols } else { self.cols - 1 - step % self.cols })
    }

    /// The piece of a cell that has these [`Plugs`].
    pub(super) fn piece(&self, at: Point, plugs_in: usize, plugs_out: usize) -> Piece {
        let piece = Piece { is_used: plugs_in + plugs_out > 0 || self.ends_at(at) > 0, sides: 0 };
        let plugs = sides(at).into_iter().enumerate();
        plugs.fold(piece, |piece, (bit, side)| piece.linked(side, (plugs_in | plugs_out << 2) >> bit & 1 == 1))
    }

    /// How many of a path's two ends are in this cell.
    pub(super) fn ends_at(&self, at: Point) -> u32 {
        if let Figure::Path(first, last) = self.figure { u32::from(at == first) + u32::from(at == last) } else { 0 }
    }

    pub(super) fn plugs(&self, step: usize) -> Plugs {
        let at = self.winding(step);
        let used = self.cell(at, true);
        let links = [2, 3].map(|bit| self.link(at, sides(at)[bit]));
        let gain = |plugs_in: usize, plugs_out: usize| {
            let piece = self.piece(at, plugs_in, plugs_out);
            let bend = match (piece.sides.count_ones(), self.ends_at(at)) {
                (0, 0) => return self.cell(at, false),
                (2, 0) => used.and_then(|_| self.model.bend(self.turned(at), self.turned_piece(piece))),
                (sides, ends) => (sides + ends == 2).then_some(0),
            };
            let links_out = (0..2).filter(|bit| plugs_out >> bit & 1 == 1).map(|bit| links[bit]);
            sum(links_out.chain([used, bend]))
        };
        Plugs { at, gains: [0, 1, 2, 3].map(|plugs_in| [0, 1, 2, 3].map(|plugs_out| gain(plugs_in, plugs_out))) }
    }

    /// Each cell's piece, in the model's terms and order, with every link in the pieces of both its cells.
    pub(super) fn figure_of(&self, chosen: impl Iterator<Item = (Point, Piece)>) -> Vec<Piece> {
        let mut pieces = Grid::from_fn(self.rows, self.cols, |_| Piece::default());
        for (at, piece) in chosen {
            pieces[at] = Piece { sides: pieces[at].sides | piece.sides, ..piece };
            for side in Direction::ALL.iter().copied().filter(|&side| piece.has(side)) {
                pieces[at.step(side)] = pieces[at.step(side)].linked(side.reverse(), true);
            }
        }
        let (rows, cols) = self.model.size();
        Grid::from_fn(rows, cols, |at| self.turned_piece(pieces[self.turned(at)])).cells().to_vec()
    }
}

/// The sides of a cell's two plugs in, and of its two plugs out.
fn sides(at: Point) -> [Direction; 4] {
    use Direction::{Down, Left, Right, Up};
    if at.row % 2 == 0 { [Left, Up, Down, Right] } else { [Up, Right, Left, Down] }
}
