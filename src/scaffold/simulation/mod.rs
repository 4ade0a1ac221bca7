//! A starting point: a dial whose value is multiplied in every step.

use std::ops::ControlFlow;

use statewalk::{About, Engine, InputError, Model, Problem, Simulation, Source};
use statewalk::{kit::Picture, samples, sim};

/// The plugin, and its case: what never changes during a run.
pub struct Puzzle {
    size: u64,
    factor: u64,
    steps: u64,
}

/// What a step changes. It has no step counter, so it can repeat, and whole cycles can be skipped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State(u64);

impl Simulation for State {
    type Context = Puzzle;
    type Event = &'static str;
    type Outcome = ();

    #[inline]
    fn step(&mut self, puzzle: &Puzzle, mut emit: impl FnMut(&Self, &'static str)) -> ControlFlow<()> {
        self.0 = self.0 * puzzle.factor % puzzle.size;
        emit(self, "the dial turns");
        ControlFlow::Continue(())
    }
}

impl Problem for Puzzle {
    type Case = Puzzle;
    type Answer = u64;

    fn about() -> About {
        About::new("NAME", "A dial's value after many steps")
            .format("the dial's size, the factor and the number of steps", "the last value")
            .samples(samples!["1"])
    }

    fn read(input: &mut impl Source) -> Result<Puzzle, InputError> {
        let (size, factor) = (input.int("size", 2..=10_000)?, input.int("factor", 0..=100)?);
        Ok(Puzzle { size, factor, steps: input.int("steps", 0..=10u64.pow(18))? })
    }

    fn engines() -> Vec<Engine<Self>> {
        vec![
            Engine::<Self>::new("cycle", |case, budget| Ok(sim::jump(State(1), case, case.steps, budget)?.state.0)),
            Engine::<Self>::new("stepwise", |case, budget| {
                Ok(sim::stepwise(State(1), case, case.steps, budget)?.state.0)
            })
            .holds("up to 10^8 steps", |case| case.steps <= 100_000_000),
        ]
    }

    fn model<'a>(puzzle: &'a Puzzle, model: &mut Model<'a>) {
        model.simulation(State(1), puzzle, puzzle.steps).draw(|state| Picture::text(state.0));
    }
}
