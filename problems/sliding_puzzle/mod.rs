//! Sliding puzzles of any shape from 2 x 2 to 25 cells.
//!
//! Parity settles half of all boards at once. Small shapes use the 8-puzzle's ranked model; large ones use IDA* on
//! additive pattern databases. Input: rows of numbers, 0 for the blank; one line of 4, 9, 16 or 25 is a square.

mod layouts;
mod patterns;
mod tiles;

use patterns::database;
use statewalk::kit::Grid;
use statewalk::search::{self, DistanceTable};
use statewalk::{About, Budget, Engine, InputError, Model, Outcome, Problem, Source, Stop, limit, samples};
pub use tiles::{Manhattan, Shape, Slide, Tiles};

use super::eight_puzzle::board::{self, Board, Frame};

/// The plugin.
pub struct SlidingPuzzle;

/// A board to solve.
pub struct Puzzle {
    /// The position.
    pub start: Tiles,
    /// The context of its search.
    pub shape: Shape,
    /// Whether parity allows a solution.
    pub solvable: bool,
    grid: Grid<u8>,
}

type Answer = Result<Outcome<Tiles>, Stop>;

impl Puzzle {
    fn cells(&self) -> usize {
        self.grid.cells().len()
    }

    /// The shape that tables are needed for. An unsolvable board needs none, so it asks for the smallest.
    fn table_shape(&self) -> (usize, usize) {
        if self.solvable { (self.grid.rows(), self.grid.cols()) } else { (2, 2) }
    }

    fn by(&self, engine: impl FnOnce([Tiles; 1], &Shape) -> Answer) -> Answer {
        if self.solvable { engine([self.start], &self.shape) } else { Ok(Outcome::Impossible) }
    }

    fn by_rank(&self, engine: impl FnOnce(Board, &Frame) -> Result<Outcome<Board>, Stop>) -> Answer {
        let frame = Frame::of(self.grid.rows(), self.grid.cols(), true);
        self.by(|_, shape| {
            engine(frame.board(&self.grid), frame)?.translate(shape, |board| Tiles::new(&frame.tiles(board)))
        })
    }
}

impl Problem for SlidingPuzzle {
    type Case = Puzzle;
    type Answer = Outcome<Tiles>;

    fn about() -> About {
        About::new("sliding-puzzle", "Fewest slides that solve a sliding puzzle of up to 25 cells")
            .format("rows of numbers, 0 for the blank (the judge's limit is 12 cells, or 4 x 4); one line of 4, 9, 16 or 25 numbers is a square", "the fewest moves to 1, 2, ..., blank, or -1")
            .samples(samples!["fifteen", "two-by-three", "unsolvable"])
    }

    fn read(input: &mut impl Source) -> Result<Puzzle, InputError> {
        input.forgive_brackets(&[*b"[]", *b"()"]);
        input.forgive_packed_digits();
        let lines = input.count_lines("rows", limit(1..=6).capacity(1..=12))?;
        let items = input.count_items(
            "columns",
            if lines.get() == 1 { limit(4..=16).capacity(4..=25) } else { limit(2..=6).capacity(2..=12) },
        )?;
        let (cells, mut taken) = (lines.get() * items.get(), Vec::new());
        input.require(cells <= 25, "expected a board of at most 25 cells")?;
        let rows = if lines.get() == 1 { (2..=5).find(|side| side * side == cells) } else { Some(lines.get()) };
        let rows = rows.ok_or_else(|| {
            input.error(format!("expected 4, 9, 16 or 25 numbers in a board on one line, found {cells}"))
        })?;
        input.require_for_judge(
            cells <= 12 || (rows, cells) == (4, 16),
            "expected a board of at most 12 cells, or 4 x 4",
        )?;
        let numbers =
            input.grid(lines, items, |input, _| Ok(input.distinct("tile", 0..=cells - 1, &mut taken)? as u8))?;
        let grid = Grid::from_vec(rows, cells / rows, numbers.cells().to_vec());
        Ok(Puzzle {
            start: Tiles::new(&grid),
            shape: Shape::new(rows, cells / rows),
            solvable: board::is_solvable(&grid),
            grid,
        })
    }

    fn engines() -> Vec<Engine<Self>> {
        vec![
            Engine::<Self>::shared(
                "table",
                Puzzle::table_shape,
                |&(rows, cols), budget| DistanceTable::build(Frame::of(rows, cols, true), budget),
                |table, puzzle, budget| puzzle.by_rank(|start, frame| table.solve(start, frame, budget)),
            )
            .holds("up to 12 cells", |puzzle| puzzle.cells() <= 12)
            .when("a large batch of up to 10 cells shares one table", |puzzle, cases| {
                puzzle.cells() <= 10 && cases >= 200
            }),
            Engine::<Self>::new("ida-manhattan", |puzzle, budget| {
                puzzle.by(|start, shape| search::ida_star(start, shape, &Manhattan, budget))
            })
            .when("an easy board is solved before tables could be loaded", |_, cases| cases < 10)
            .try_for(60_000)
            .fallback(),
            Engine::<Self>::shared(
                "ida-pdb",
                Puzzle::table_shape,
                |&(rows, cols), budget| database(rows, cols, budget),
                |tables, puzzle, budget| puzzle.by(|start, shape| search::ida_star(start, shape, tables, budget)),
            ),
            Engine::<Self>::new("a-star", |puzzle, budget| {
                puzzle.by(|start, shape| search::a_star(start, shape, &Manhattan, budget))
            }),
            Engine::<Self>::new("bidirectional-bfs", |puzzle, budget| {
                puzzle.by(|start, shape| search::bidirectional_bfs(start, shape, budget))
            }),
            Engine::<Self>::new("bitset-bfs", |puzzle, budget| {
                puzzle.by_rank(|start, frame| search::bitset_bfs([start], frame, budget))
            })
            .holds("up to 12 cells", |puzzle| puzzle.cells() <= 12),
            Engine::<Self>::new("hash-bfs", |puzzle, budget| {
                puzzle.by(|start, shape| search::hash_bfs(start, shape, budget))
            }),
        ]
    }

    fn model<'a>(puzzle: &'a Puzzle, model: &mut Model<'a>) {
        let (rows, cols) = (puzzle.grid.rows(), puzzle.grid.cols());
        if puzzle.cells() <= 12 {
            let frame = Frame::of(rows, cols, puzzle.solvable);
            model
                .search(frame.board(&puzzle.grid), frame)
                .unrankable()
                .reversible()
                .draw(|&state| board::draw(&frame.tiles(state)));
        }
        model
            .search(puzzle.start, &puzzle.shape)
            .reversible()
            .heuristic(Manhattan)
            .built_heuristic(move |budget: &Budget| database(rows, cols, budget))
            .draw(|tiles| board::draw(&tiles.grid(&puzzle.shape)));
    }
}
