//! The fewest moves of a knight from a corner to a given square.

use statewalk::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Knight(i32, i32);

impl SearchState for Knight {
    type Context = Knight; // the square to reach
    type Move = (i32, i32);
    type Cost = Unit;

    fn successors(&self, _: &Knight, mut emit: impl FnMut((i32, i32), Knight, Unit)) {
        for jump in [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)] {
            let x = self.0 + jump.0;
            let y = self.1 + jump.1;
            if (1..=8).contains(&x) && (1..=8).contains(&y) {
                emit(jump, Knight(x, y), Unit);
            }
        }
    }

    fn is_goal(&self, goal: &Knight) -> bool {
        self == goal
    }
}

shape!(Knight, |_| { 0: 1..=8, 1: 1..=8 }, moves: Moves::Undoable);

impl SearchProblem for Knight {
    type Case = Knight;
    type State = Knight;

    fn about() -> About {
        About::new("knight", "Fewest knight moves from a1")
    }

    fn read(input: &mut impl Source) -> Result<Knight, InputError> {
        Ok(Knight(input.int("file", 1..=8)?, input.int("rank", 1..=8)?))
    }

    fn starts(goal: &Knight) -> (Vec<Knight>, &Knight) {
        (vec![Knight(1, 1)], goal)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.shaped()
    }
}

fn main() -> std::process::ExitCode {
    statewalk::cli::main([plugin!(Knight)])
}
