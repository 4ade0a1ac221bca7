//! Walk out of a maze whose doors open to the keys picked up on the way.
//!
//! A cell is worth visiting again with other keys, so a state is the cell and six bits of keys.
//! Input: `N M`, then N rows of `.`, `#`, keys `a` to `f`, doors `A` to `F`, `0` the start and `1` an exit.

use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Maze {
    map: Grid<u8>,
    start: Walker,
}

/// Where the walker is, and the keys in hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Walker {
    at: Point,
    keys: u8,
}

impl SearchState for Walker {
    type Context = Maze;
    type Move = Direction;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, maze: &Maze, mut emit: impl FnMut(Direction, Walker, Unit)) {
        for (way, at) in maze.map.neighbours(self.at) {
            match maze.map[at] {
                b'#' => {}
                door @ b'A'..=b'F' if self.keys >> (door - b'A') & 1 == 0 => {}
                key @ b'a'..=b'f' => emit(way, Walker { at, keys: self.keys | 1 << (key - b'a') }, Unit),
                _ => emit(way, Walker { at, ..*self }, Unit),
            }
        }
    }

    #[inline(always)]
    fn is_goal(&self, maze: &Maze) -> bool {
        maze.map[self.at] == b'1'
    }
}

impl Rank for Walker {
    fn rank_count(maze: &Maze) -> u64 {
        64 * maze.map.cells().len() as u64
    }

    #[inline(always)]
    fn rank(&self, maze: &Maze) -> u64 {
        64 * maze.map.index_of(self.at) as u64 + u64::from(self.keys)
    }
}

impl Maze {
    fn draw(&self, walker: &Walker) -> Picture {
        let keys: String = ones(walker.keys.into()).map(|key| (b'a' + key as u8) as char).collect();
        Picture::of(&self.map, |at, &symbol| match symbol {
            _ if at == walker.at => Paint::Red.cell('@'),
            b'#' => Paint::Wall.cell('#'),
            b'1' => Paint::White.cell('1'),
            b'.' | b'0' => Cell::default(),
            letter => Paint::nth(usize::from(letter.to_ascii_lowercase() - b'a')).cell(letter as char),
        })
        .caption(format_args!("keys: {}", if keys.is_empty() { "none" } else { &keys }))
    }
}

impl SearchProblem for Maze {
    type Case = Maze;
    type State = Walker;

    fn about() -> About {
        About::new("key-maze", "Fewest steps out of a maze with keys and doors")
            .alias("1194")
            .format(
                "`N M`, then N rows of `.`, `#` wall, keys `a` to `f`, doors `A` to `F`, one start `0` and exits `1`",
                "the fewest steps, or -1",
            )
            .samples(samples!["no-key", "two-doors"])
    }

    fn read(input: &mut impl Source) -> Result<Maze, InputError> {
        let (rows, cols) = input.dimensions(["N", "M"], limit(1..=50).capacity(1..=2000))?;
        let map =
            input.map(rows, cols, &Legend::new(".#abcdefABCDEF").count(b'0', 1..=1).count(b'1', 1..=usize::MAX))?;
        Ok(Maze { start: Walker { at: map.locate(&b'0').unwrap_or_default(), keys: 0 }, map })
    }

    fn starts(maze: &Maze) -> (Vec<Walker>, &Maze) {
        (vec![maze.start], maze)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.ranked().draw(Maze::draw)
    }
}
