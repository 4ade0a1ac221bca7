//! Count the ways to leave one peg, where a peg jumps over a neighbour into a hole and removes it.
//!
//! Every jump removes a peg, so only two layers are kept, and the board's turns and mirrors make them up to eight times
//! smaller. Input: rows of `o` (a peg), `.` (a hole) and `#` (no cell), with no size line.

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

impl Shaped for Pegs {
    type Shape = Subsets;
    const MOVES: Moves = Moves::Onward;

    fn shape(board: &Board) -> Subsets {
        Subsets::of(board.cells.bits(|&is_cell| is_cell))
    }

    #[inline]
    fn parts(&self) -> u64 {
        self.0
    }

    #[inline]
    fn from_parts(pegs: u64) -> Pegs {
        Pegs(pegs)
    }

    fn symmetry(board: &Board) -> Symmetry<Pegs> {
        Symmetry::board(&board.cells)
    }
}

impl Board {
    fn new(cells: Grid<bool>) -> Board {
        let bit = |at: Point| (cells.get(at) == Some(&true)).then(|| 1 << cells.index_of(at));
        let jump = |from: Point, way: Direction| {
            Some(Jump { pegs: bit(from)? | bit(from.step(way))?, hole: bit(from.step(way).step(way))? })
        };
        let jumps = cells.points().flat_map(|from| Direction::ALL.map(|way| jump(from, way))).flatten().collect();
        Board { cells, jumps }
    }
}

fn draw(game: &Solitaire, pegs: &Pegs) -> Picture {
    let cells = &game.board.cells;
    Picture::of(cells, |at, &is_cell| match pegs.0 >> cells.index_of(at) & 1 {
        _ if !is_cell => Paint::Wall.cell('#'),
        1 => Paint::Blue.cell('o'),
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
                "rows of `o` (a peg), `.` (a hole) and `#` (no cell), with no size line",
                "the number of sequences of jumps",
            )
            .samples(samples!["either-way", "stuck"])
    }

    fn read(input: &mut impl Source) -> Result<Solitaire, InputError> {
        let rows = input.count_lines("rows", 1..=8)?;
        let cols = input.count_symbols("columns", 1..=8)?;
        let map = input.grid(rows, cols, |input, _| input.symbol("cell", "o.#"))?;
        let cells = Grid::from_fn(rows.get(), cols.get(), |at| map[at] != b'#');
        Ok(Solitaire { board: Board::new(cells), start: Pegs(map.bits(|&cell| cell == b'o')) })
    }

    fn starts(game: &Solitaire) -> (Vec<Pegs>, &Board) {
        (vec![game.start.clone()], &game.board)
    }

    fn write(answer: &Outcome<Pegs>, _: usize) -> String {
        answer.score().unwrap_or(0).to_string()
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.shaped().count_paths().draw(draw)
    }
}
