//! Count the ways to leave one peg, where a peg jumps over a neighbour into a hole and removes it.
//!
//! Every jump removes a peg, so only two layers are kept, and the board's turns and mirrors make them up to eight times
//! smaller. Input: rows of `o` (a peg), `.` (a hole) and `#` (no cell), with no size line.

mod drawing;

use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Solitaire {
    board: Board,
    start: Pegs,
}

/// Peg solitaire: a bit for each cell that holds a peg, in reading order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pegs(pub u64);

/// A jump that the board allows: the two cells that need a peg, and the one that needs a hole.
#[derive(Clone, Copy)]
pub struct Jump {
    pub pegs: u64,
    pub hole: u64,
}

pub struct Board {
    pub cells: Grid<bool>,
    pub jumps: Vec<Jump>,
    /// Each cell's bit, and 0 where there is no cell.
    bits: Grid<u64>,
}

impl SearchState for Pegs {
    type Context = Board;
    type Move = Jump;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, board: &Board, mut emit: impl FnMut(Jump, Pegs, Unit)) {
        for &jump in &board.jumps {
            if self.0 & (jump.pegs | jump.hole) == jump.pegs {
                emit(jump, Pegs(self.0 ^ jump.pegs ^ jump.hole), Unit);
            }
        }
    }

    #[inline]
    fn is_goal(&self, _: &Board) -> bool {
        self.0.count_ones() == 1
    }
}

shape!(
    Pegs,
    |board| { 0: Subsets::of(board.bits.cells().iter().sum()) },
    moves: Moves::Onward,
    symmetry: Symmetry::open_cells(&board.cells),
);

impl Board {
    fn new(cells: Grid<bool>) -> Board {
        let mut bits = Grid::from_fn(cells.rows(), cells.cols(), |_| 0);
        for (place, at) in cells.points().filter(|&at| cells[at]).enumerate() {
            bits[at] = 1 << place;
        }
        let bit = |at: Point| bits.get(at).copied().filter(|&bit| bit != 0);
        let jump = |from: Point, way: Direction| {
            Some(Jump { pegs: bit(from)? | bit(from.step(way))?, hole: bit(from.step(way).step(way))? })
        };
        let jumps = cells.points().flat_map(|from| Direction::ALL.map(|way| jump(from, way))).flatten().collect();
        Board { cells, jumps, bits }
    }
}

fn name_jump(game: &Solitaire, jump: Jump) -> String {
    let bits = &game.board.bits;
    let to = bits.locate(&jump.hole).unwrap_or_default();
    let from = bits.points().find(|&at| bits[at] & jump.pegs != 0 && at.distance(to) == 2).unwrap_or_default();
    format!("{from} to {to}")
}

fn draw(game: &Solitaire, pegs: &Pegs) -> Picture {
    Picture::of(&game.board.bits, |_, &bit| match bit {
        0 => Paint::Wall.cell('#'),
        _ if pegs.0 & bit != 0 => Paint::Blue.cell('o'),
        _ => Cell::default(),
    })
    .caption(format_args!("pegs: {}", pegs.0.count_ones()))
}

impl SearchProblem for Solitaire {
    type Case = Solitaire;
    type State = Pegs;

    fn about() -> About {
        About::new("peg-solitaire", "The ways to leave one peg")
            .format(
                "rows of `o` (a peg), `.` (a hole) and `#` (no cell), with up to 64 pegs and holes and no size line",
                "the number of sequences of jumps",
            )
            .samples(samples!["either-way", "stuck"])
    }

    fn read(input: &mut impl Source) -> Result<Solitaire, InputError> {
        let map = drawing::read(input)?;
        let board = Board::new(Grid::from_fn(map.rows(), map.cols(), |at| map[at] != b'#'));
        let pegs = map.points().filter(|&at| map[at] == b'o').map(|at| board.bits[at]).sum();
        Ok(Solitaire { board, start: Pegs(pegs) })
    }

    /// Larger boards would mostly have too many cells.
    fn generate(dice: &mut impl Source) -> Result<Option<String>, InputError> {
        let rows = dice.len("rows", 1..=8)?;
        let cols = dice.len("columns", 1..=8)?;
        let map = dice.grid(rows, cols, |dice, _| dice.symbol("cell", "o.#").map(char::from))?;
        Ok(Some((0..rows.get()).flat_map(|row| map.row(row).iter().chain(&['\n'])).collect()))
    }

    fn starts(game: &Solitaire) -> (Vec<Pegs>, &Board) {
        (vec![game.start.clone()], &game.board)
    }

    fn write(answer: &Outcome<Pegs>, _: usize) -> String {
        answer.score().unwrap_or(0).to_string()
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.shaped().count_paths().name_moves(name_jump).draw(draw)
    }
}
