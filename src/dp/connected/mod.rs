//! Connected figures on a grid: the model says what each cell may be, and the engines keep the frontier.

mod board;
mod brackets;
mod dyck;
mod labels;
mod moduli;
mod ranked;

use board::Board;
use brackets::Brackets;
use labels::Labels;

use super::layered::{hashed_on_threads, hashed_witness};
use super::walk::Walk;
use super::{Count, Gain, Natural, Semiring, Solution};
use crate::base::{Budget, Stop};
use crate::kit::{Direction, Point};

/// What the cells in use form, together with the links between them. A figure is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Figure {
    /// One cycle.
    Cycle,
    /// One path between these two cells.
    Path(Point, Point),
    /// One tree. It spans the cells that must be used, and may take in those that need not.
    Tree,
    /// One connected region. Two neighbours in use are always linked, unless a wall parts them.
    Region,
}

/// A choice of cells and of links between side neighbours that form one [`Figure`]. Its gain is the sum of those of the
/// cells, the links and the bends.
///
/// The engines turn the grid so that its short side is the frontier, and always ask in the model's own terms.
pub trait ConnectedDp: Sync {
    /// The numbers of rows and of columns.
    fn size(&self) -> (usize, usize);

    /// What is to be formed.
    fn figure(&self) -> Figure;

    /// The gain of using a cell or of leaving it out; `None` if that is not allowed.
    fn cell(&self, at: Point, is_used: bool) -> Option<Gain>;

    /// The gain of linking a cell to the one on its right or below it; `None` for a wall.
    fn link(&self, _from: Point, _to: Point) -> Option<Gain> {
        Some(0)
    }

    /// For a cycle or a path: the gain of passing through a cell in this way; `None` if that is not allowed.
    /// It is not asked about the ends of a path.
    fn bend(&self, _at: Point, _piece: Piece) -> Option<Gain> {
        Some(0)
    }
}

/// A cell's part in a figure. The default is a cell that is left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Piece {
    is_used: bool,
    /// A bit for each direction, in their order.
    sides: u8,
}

impl Piece {
    /// Whether the cell is a part of the figure.
    pub fn is_used(self) -> bool {
        self.is_used
    }

    /// Whether the cell is linked to its neighbour on this side.
    pub fn has(self, side: Direction) -> bool {
        self.sides >> side as u8 & 1 == 1
    }

    /// Whether the cell is linked to two opposite neighbours, and to no other.
    pub fn is_straight(self) -> bool {
        self.sides == 0b0101 || self.sides == 0b1010
    }

    /// A character of box drawing; a dot for a cell that is left out.
    pub fn symbol(self) -> char {
        "o╵╶└╷│┌├╴┘─┴┐┤┬┼".chars().nth(self.sides.into()).filter(|_| self.is_used).unwrap_or('.')
    }

    fn linked(self, side: Direction, is_linked: bool) -> Piece {
        Piece { sides: self.sides | u8::from(is_linked) << side as u8, ..self }
    }
}

/// A board as a walk over its cells, whose state is the frontier between those that are done and the others.
trait Frontier: Sync {
    type State: Copy + Default + Eq + std::hash::Hash + std::fmt::Debug + Send + Sync;

    fn board(&self) -> &Board<'_>;

    /// The cell that a step decides.
    fn cell(&self, step: usize) -> Point;

    /// Emits each choice for a step's cell: the frontier after it, its gain, and its piece. A link may be in the piece of
    /// either of its cells.
    fn choices(&self, step: usize, from: Self::State, emit: impl FnMut(Self::State, Gain, Piece));

    fn is_whole(&self, last: Self::State) -> bool;
}

struct CellByCell<F>(F);

impl<F: Frontier> Walk for CellByCell<F> {
    type State = F::State;

    fn steps(&self) -> usize {
        self.0.board().cells()
    }

    fn start(&self) -> F::State {
        F::State::default()
    }

    #[inline(always)]
    fn transitions(&self, step: usize, &from: &F::State, mut emit: impl FnMut(F::State, Gain)) -> Result<(), Stop> {
        self.0.choices(step, from, |to, gain, _| emit(to, gain));
        Ok(())
    }

    fn accepts(&self, &last: &F::State) -> bool {
        self.0.is_whole(last)
    }
}

impl<F: Frontier> CellByCell<F> {
    /// The figure that a best walk draws.
    fn pieces<R: Semiring>(&self, walk: Vec<F::State>) -> Vec<Piece> {
        let mut from = self.start();
        let chosen = walk.into_iter().enumerate().map(|(step, to)| {
            let mut choices = Vec::new();
            self.0.choices(step, from, |next, gain, piece| {
                if next == to {
                    choices.push((gain, piece));
                }
            });
            from = to;
            let best = choices.into_iter().min_by_key(|&(gain, _)| if R::MINIMISES { gain } else { -gain });
            (self.0.cell(step), best.map(|(_, piece)| piece).unwrap_or_default())
        });
        self.0.board().figure_of(chosen)
    }

    fn solve<R: Semiring>(&self, semiring: &R, budget: &Budget) -> Result<Solution<R::Output, Vec<Piece>>, Stop> {
        Ok(hashed_on_threads(self, semiring, budget)?.map_witness(|walk| self.pieces::<R>(walk)))
    }
}

/// Combines every figure of the model, on every core. The witness is each cell's piece, in reading order.
///
/// Needs a [`ConnectedDp`] whose short side has up to 30 cells for a cycle or a path, and 25 for a tree or a region. It
/// is [`hashed_dp`](super::hashed_dp) over the frontiers that can be reached: about `2.9^side` of brackets, or `4^side` of labels.
///
/// ```
/// use statewalk::dp::{self, ConnectedDp, Count, Figure};
/// use statewalk::kit::Point;
/// use statewalk::{Budget, Gain};
///
/// /// Every cell of a square must be used.
/// struct Square(Figure);
///
/// impl ConnectedDp for Square {
///     fn size(&self) -> (usize, usize) { (4, 4) }
///     fn figure(&self) -> Figure { self.0 }
///     fn cell(&self, _: Point, is_used: bool) -> Option<Gain> { is_used.then_some(0) }
/// }
///
/// let budget = Budget::unlimited();
/// assert_eq!(dp::connected_dp(&Square(Figure::Tree), &dp::Count128, &budget)?.value, 100_352);
/// assert_eq!(dp::bracket_dp(&Square(Figure::Cycle), &Count::EXACT, &budget)?.value, 6.into());
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn connected_dp<R: Semiring>(
    model: &impl ConnectedDp,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output, Vec<Piece>>, Stop> {
    let board = Board::new(model)?;
    match board.figure {
        Figure::Cycle | Figure::Path(..) => CellByCell(Brackets::new(board, budget)?).solve(semiring, budget),
        Figure::Tree | Figure::Region => CellByCell(Labels::new(board, budget)?).solve(semiring, budget),
    }
}

/// Counts the cycles of the model, or its paths from one short side to the other, in one array and on every core.
///
/// Needs a [`ConnectedDp`] of such a figure. It keeps a count for each frontier of brackets: with a short side of 12, 16
/// or 20 cells, they are 42 thousand, 2.4 million or 143 million, whatever the long side. A count by a modulus up to
/// 2^31 takes 4 bytes for each, and one pass. An exact one takes 8, a pass that bounds it, and one for each 63 bits.
/// A witness is found as [`connected_dp`] finds it, which is much slower. That function has an example.
pub fn bracket_dp(
    model: &impl ConnectedDp,
    count: &Count,
    budget: &Budget,
) -> Result<Solution<Natural, Vec<Piece>>, Stop> {
    let board = Board::new(model)?;
    count.finish(Natural::default(), 0)?;
    let value = moduli::count(&board, count.modulus, budget)?;
    if budget.wants_witness() {
        let walk = CellByCell(Brackets::new(board, budget)?);
        let witness = hashed_witness::<_, Count>(&walk, budget)?;
        return Ok(Solution::new(value, witness.map(|states| walk.pieces::<Count>(states))));
    }
    Ok(Solution::new(value, None))
}

/// Whether [`bracket_dp`] takes the model's figure.
pub(crate) fn has_ranked_brackets(model: &impl ConnectedDp) -> bool {
    Board::new(model).is_ok_and(|board| ranked::ends(&board).is_ok())
}

/// Tells the budget how many frontiers each number of cells can have.
pub(crate) fn frontiers_by_step(model: &impl ConnectedDp, budget: &Budget) -> Result<(), Stop> {
    let board = Board::new(model)?;
    match board.figure {
        Figure::Cycle | Figure::Path(..) => {
            super::states_by_step(&CellByCell(Brackets::new(board, budget)?), budget).map(drop)
        }
        Figure::Tree | Figure::Region => {
            super::states_by_step(&CellByCell(Labels::new(board, budget)?), budget).map(drop)
        }
    }
}
