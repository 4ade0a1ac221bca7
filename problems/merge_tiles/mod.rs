//! Make the largest tile in five moves of 2048, where no new tile appears.
//!
//! A move at most doubles the largest tile, and no tile can pass the sum of all: that bound prunes most sequences.
//! Input: `N`, then N rows of 0 or powers of two.

use statewalk::prelude::*;

const MOVES: usize = 5;
const TILES: [&str; 11] = ["0", "2", "4", "8", "16", "32", "64", "128", "256", "512", "1024"];

/// The plugin, and its case.
pub struct Game {
    start: Board,
    /// The largest tile that all tiles together could make.
    ceiling: i64,
}

/// A board: each tile's exponent, or 0 for none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board(Grid<u8>);

impl Board {
    fn slid(&self, way: Direction) -> Board {
        let side = self.0.rows();
        let mut after = Grid::from_fn(side, side, |_| 0);
        for line in 0..side {
            // The cells of this line, from the edge that the tiles slide to.
            let cell = |depth: usize| match way {
                Direction::Up => Point::new(depth, line),
                Direction::Down => Point::new(side - 1 - depth, line),
                Direction::Left => Point::new(line, depth),
                Direction::Right => Point::new(line, side - 1 - depth),
            };
            let mut tiles = (0..side).map(|depth| self.0[cell(depth)]).filter(|&tile| tile > 0).peekable();
            let merged =
                std::iter::from_fn(|| tiles.next().map(|tile| tile + u8::from(tiles.next_if_eq(&tile).is_some())));
            merged.enumerate().for_each(|(depth, tile)| after[cell(depth)] = tile);
        }
        Board(after)
    }

    fn largest(&self) -> i64 {
        1 << self.0.cells().iter().copied().max().unwrap_or(0)
    }

    fn draw(&self) -> Picture {
        Picture::of(
            &self.0,
            |_, &tile| if tile == 0 { Cell::default() } else { Paint::nth(tile.into()).cell(1u32 << tile) },
        )
        .caption(format_args!("largest tile: {}", self.largest()))
    }
}

impl SearchState for Board {
    type Context = ();
    type Move = Direction;
    type Cost = Unit;

    fn successors(&self, _: &(), mut emit: impl FnMut(Direction, Board, Unit)) {
        let boards = Direction::ALL.into_iter().map(|way| (way, self.slid(way)));
        boards.filter(|(_, after)| after != self).for_each(|(way, after)| emit(way, after, Unit));
    }

    fn is_goal(&self, _: &()) -> bool {
        false
    }
}

impl SearchProblem for Game {
    type Case = Game;
    type State = Board;

    fn about() -> About {
        About::new("merge-tiles", "The largest tile after five moves of 2048")
            .alias("12100")
            .format(
                "`N`, then N rows of 0 or powers of two from 2 to 1024, not all 0",
                "the largest tile after at most five moves",
            )
            .samples(samples!["chain", "stuck"])
    }

    fn read(input: &mut impl Source) -> Result<Game, InputError> {
        let side = input.len("N", 1..=20)?;
        input.end_line()?;
        let grid = input.grid(side, side, |input, _| Ok(input.word("a tile", &TILES)? as u8))?;
        input.require(grid.cells().iter().any(|&tile| tile > 0), "expected at least one tile, found only zeros")?;
        let sum: i64 = grid.cells().iter().filter(|&&tile| tile > 0).map(|&tile| 1 << tile).sum();
        Ok(Game { start: Board(grid), ceiling: 1 << sum.ilog2() })
    }

    fn starts(game: &Game) -> (Vec<Board>, &()) {
        (vec![game.start.clone()], &())
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.best_score(
            MOVES,
            |_, board| Some(board.largest()),
            |game, board, moves| (board.largest() << moves).min(game.ceiling),
        )
        .draw(|_, board| board.draw())
    }
}
