//! A starting point: the chance of throwing at least so many heads with some unfair coins.

use statewalk::prelude::*;

/// The plugin, and its case: what never changes during a run.
pub struct Puzzle {
    wanted: usize,
    /// For each coin, its chance of heads in percent.
    percents: Vec<u32>,
}

/// What a value depends on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    thrown: usize,
    heads: usize,
}

impl Recursion for State {
    type Context = Puzzle;
    type Value = f64;

    /// `of` gives any other state's value, which is worked out only once.
    #[inline]
    fn value(&self, puzzle: &Puzzle, mut of: impl FnMut(State) -> f64) -> f64 {
        let Some(&percent) = puzzle.percents.get(self.thrown) else {
            return if self.heads >= puzzle.wanted { 1.0 } else { 0.0 };
        };
        let chance = f64::from(percent) / 100.0;
        let thrown = self.thrown + 1;
        chance * of(State { thrown, heads: self.heads + 1 }) + (1.0 - chance) * of(State { thrown, heads: self.heads })
    }
}

impl RecursionProblem for Puzzle {
    type Case = Puzzle;
    type State = State;
    type Answer = f64;

    fn about() -> About {
        About::new("NAME", "The chance of enough heads")
            .format("the number of coins and of heads, then each coin's chance of heads in percent", "the chance")
            .tolerance(1e-9)
            .samples(samples!["1"])
    }

    fn read(input: &mut impl Source) -> Result<Puzzle, InputError> {
        let coins = input.len("coins", 1..=1000)?;
        let wanted = input.int("heads", 0..=coins.get())?;
        input.end_line()?;
        Ok(Puzzle { wanted, percents: input.line("percent", coins, 0..=100)? })
    }

    fn context(puzzle: &Puzzle) -> &Puzzle {
        puzzle
    }

    fn answer(_puzzle: &Puzzle, mut of: impl FnMut(State) -> f64) -> f64 {
        of(State { thrown: 0, heads: 0 })
    }

    fn write(chance: &f64, _number: usize) -> String {
        format!("{chance:.10}")
    }

    /// With a shape, the values lie in an array. Leave this out until the rules are right.
    fn plan(plan: RecursionPlan<Self>) -> RecursionPlan<Self> {
        plan.shaped(|puzzle| shape!(State { thrown: 0..=puzzle.percents.len(), heads: 0..=puzzle.percents.len() }))
    }
}
