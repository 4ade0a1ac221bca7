//! A snake follows a list of turns and grows on apples, until it hits the wall or itself.
//!
//! The turns depend on the clock, so the clock is part of the state and no state repeats.
//! Input: `N`; `K` and K apples `row column`; `L` and L turns `second L|D`.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};

use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Game {
    /// In the order of their seconds.
    turns: Vec<TimedTurn>,
    start: Snake,
}

struct TimedTurn {
    /// The turn is made after this second.
    second: u64,
    is_left: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Square {
    Empty,
    Apple,
    Body,
}

/// The board at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snake {
    second: u64,
    heading: Direction,
    /// The head is first.
    body: VecDeque<Point>,
    board: Grid<Square>,
}

impl Game {
    fn heading_after(&self, second: u64, heading: Direction) -> Direction {
        match self.turns.binary_search_by_key(&second, |turn| turn.second) {
            Ok(turn) if self.turns[turn].is_left => heading.turn_left(),
            Ok(_) => heading.turn_right(),
            Err(_) => heading,
        }
    }

    /// The second opinion keeps no body: a cell is part of it if the head was there at most `length` seconds ago.
    fn by_visits(&self, budget: &Budget) -> Result<u64, Stop> {
        let mut visits = Grid::from_fn(self.start.board.rows(), self.start.board.cols(), |_| None);
        let mut head = Point::new(0, 0);
        let mut heading = Direction::Right;
        let mut length = 1;
        let mut second = 0;
        let mut meter = budget.meter();
        loop {
            meter.tick(1)?;
            visits[head] = Some(second);
            head = head.step(heading);
            second += 1;
            match visits.get(head) {
                None => return Ok(second),
                Some(Some(visit)) if second - visit <= length => return Ok(second),
                Some(visit) => length += u64::from(visit.is_none() && self.start.board[head] == Square::Apple),
            }
            heading = self.heading_after(second, heading);
        }
    }
}

impl Simulation for Snake {
    type Context = Game;
    type Event = &'static str;
    type Outcome = ();

    #[inline]
    fn step(&mut self, game: &Game, mut emit: impl FnMut(&Self, &'static str)) -> ControlFlow<()> {
        self.second += 1;
        let head = self.body[0].step(self.heading);
        let Some(&square) = self.board.get(head).filter(|&&square| square != Square::Body) else {
            emit(self, "crashes");
            return Break(());
        };
        self.body.push_front(head);
        self.board[head] = Square::Body;
        if square == Square::Empty {
            let tail = self.body.pop_back().unwrap_or(head);
            self.board[tail] = Square::Empty;
        }
        self.heading = game.heading_after(self.second, self.heading);
        emit(self, if square == Square::Apple { "eats an apple" } else { "moves" });
        Continue(())
    }
}

fn draw(snake: &Snake) -> Picture {
    Picture::of(&snake.board, |at, square| match square {
        Square::Body if at == snake.body[0] => Paint::Green.cell("").with_piece('S', snake.heading),
        Square::Body => Paint::Green.cell('s'),
        Square::Apple => Paint::Red.cell('a'),
        Square::Empty => Cell::default(),
    })
    .caption(format_args!("second: {}", snake.second))
}

impl SimulationProblem for Game {
    type Case = Game;
    type State = Snake;
    type Answer = u64;

    fn about() -> About {
        About::new("snake", "The second in which a snake crashes")
            .alias("3190")
            .format(
                "`N`; `K`, then K apples `row column`; `L`, then L turns `X C`: after second X, `L` left or `D` right",
                "the second in which the game ends",
            )
            .samples(samples!["bites-its-tail", "wall"])
    }

    fn read(input: &mut impl Source) -> Result<Game, InputError> {
        let side = input.len("N", limit(2..=100).capacity(2..=1000))?;
        input.end_line()?;
        let room = side.get().pow(2) - 1;
        let apples = input.len("K", limit(0..=room.min(100)).capacity(0..=room.min(10_000)))?;
        let mut taken = vec![Point::new(0, 0)];
        input.end_line()?;
        input.each("apple", apples, |input, _| {
            input.distinct_point(side, side, 1, &mut taken).and_then(|_| input.end_line())
        })?;
        let count = input.len("L", limit(1..=100).capacity(0..=1_000_000))?;
        let mut last = 0;
        input.end_line()?;
        let turns = input.each("turn", count, |input, index| {
            // Drawn freely, most turns would come long after the crash.
            let latest = if input.coin("soon") { last + side.get() as u64 } else { 10_000 };
            let latest = latest.min(10_001u64.saturating_sub((count.get() - index) as u64));
            last = input.int("X", limit(last + 1..=latest).capacity(last + 1..=1_000_000_000))?;
            let turn = TimedTurn { second: last, is_left: input.symbol("C", "LD")? == b'L' };
            input.end_line().map(|()| turn)
        })?;
        let mut board = Grid::from_fn(side.get(), side.get(), |_| Square::Empty);
        taken.iter().for_each(|&at| board[at] = if at == taken[0] { Square::Body } else { Square::Apple });
        let start = Snake { second: 0, heading: Direction::Right, body: VecDeque::from([taken[0]]), board };
        Ok(Game { turns, start })
    }

    fn start(game: &Game) -> (Snake, &Game, u64) {
        (game.start.clone(), game, u64::MAX)
    }

    fn answer(_: &Game, run: Run<Snake>) -> u64 {
        run.steps
    }

    fn plan(plan: SimulationPlan<Self>) -> SimulationPlan<Self> {
        plan.never_repeats().engine(Engine::new("visits", Game::by_visits)).draw(|_, snake| draw(snake))
    }
}
