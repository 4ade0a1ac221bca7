//! A starting point: get from one number to another by adding 1, taking 1, or halving a multiple of 4.

use statewalk::{About, Engine, InputError, Model, Outcome, Problem, SearchState, Source, Unit};
use statewalk::{kit::Picture, samples, search};

/// The plugin, and its case: what never changes during a search.
pub struct Puzzle {
    start: u32,
    goal: u32,
}

/// What a move changes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State(u32);

impl SearchState for State {
    type Context = Puzzle;
    type Move = &'static str;
    type Cost = Unit;

    #[inline]
    fn successors(&self, _: &Puzzle, mut emit: impl FnMut(&'static str, State, Unit)) {
        emit("add 1", State((self.0 + 1).min(1000)), Unit);
        emit("take 1", State(self.0.saturating_sub(1)), Unit);
        if self.0 & 3 == 0 {
            emit("halve", State(self.0 / 2), Unit);
        }
    }

    #[inline]
    fn is_goal(&self, puzzle: &Puzzle) -> bool {
        self.0 == puzzle.goal
    }
}

impl Problem for Puzzle {
    type Case = Puzzle;
    type Answer = Outcome<State>;

    fn about() -> About {
        About::new("NAME", "Fewest moves from one number to another")
            .format("the start and the goal", "the fewest moves, or -1")
            .samples(samples!["1"])
    }

    fn read(input: &mut impl Source) -> Result<Puzzle, InputError> {
        Ok(Puzzle { start: input.int("start", 0..=1000)?, goal: input.int("goal", 0..=1000)? })
    }

    fn engines() -> Vec<Engine<Self>> {
        vec![
            Engine::<Self>::new("hash-bfs", |puzzle, budget| search::hash_bfs([State(puzzle.start)], puzzle, budget)),
            Engine::<Self>::new("dijkstra", |puzzle, budget| search::dijkstra([State(puzzle.start)], puzzle, budget)),
        ]
    }

    fn model<'a>(puzzle: &'a Puzzle, model: &mut Model<'a>) {
        model.search(State(puzzle.start), puzzle).draw(|state| Picture::text(state.0));
    }
}
