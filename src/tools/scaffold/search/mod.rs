//! A starting point: get from one number to another by adding 1, taking 1, or halving a multiple of 4.

use statewalk::prelude::*;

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

    #[inline(always)]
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

impl Rank for State {
    fn rank_count(_: &Puzzle) -> u64 {
        1001
    }

    #[inline]
    fn rank(&self, _: &Puzzle) -> u64 {
        self.0.into()
    }
}

impl SearchProblem for Puzzle {
    type Case = Puzzle;
    type State = State;

    fn about() -> About {
        About::new("NAME", "Fewest moves from one number to another")
            .format("the start and the goal", "the fewest moves, or -1")
            .samples(samples!["1"])
    }

    fn read(input: &mut impl Source) -> Result<Puzzle, InputError> {
        Ok(Puzzle { start: input.int("start", 0..=1000)?, goal: input.int("goal", 0..=1000)? })
    }

    fn starts(puzzle: &Puzzle) -> (Vec<State>, &Puzzle) {
        (vec![State(puzzle.start)], puzzle)
    }

    // The plan is optional. Each word says what else the model can do; without `ranked`, it needs no `Rank`.
    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.ranked().draw(|_puzzle, state| Picture::text(state.0))
    }
}
