//! The words of a simulation's plan.

mod problem;

pub use problem::{Simulated, SimulationProblem};

use super::{Plan, kinds};
use crate::kit::Picture;
use crate::plugin::{Blueprint, Engine};

/// The plan of a [`SimulationProblem`].
pub type SimulationPlan<P> = Plan<Simulated<P>, SimulationDetails<P>>;

/// What a [`SimulationPlan`] knows beyond its engines.
pub struct SimulationDetails<P: SimulationProblem> {
    draw: fn(&P::Case, &P::State) -> Picture,
}

impl<P: SimulationProblem> SimulationPlan<P> {
    /// No state ever comes back, as when the clock is a part of it. `auto` then saves the search for a cycle.
    #[track_caller]
    pub fn never_repeats(self) -> Self {
        self.word("never_repeats").survey(|_, survey| survey.never_repeats = true)
    }

    /// How to draw a state. Each event is a frame, and so is each step without one. The default is its `Debug` text.
    #[track_caller]
    pub fn draw(mut self, draw: fn(&P::Case, &P::State) -> Picture) -> Self {
        self.details.draw = draw;
        self.word("draw")
    }
}

fn blueprint<P: SimulationProblem>() -> Blueprint {
    let is_short = |case: &P::Case| matches!(P::start(case).2, 0..=100_000_000 | u64::MAX);
    let plan = Plan::new(SimulationDetails { draw: |_, state: &P::State| Picture::debug(state) })
        .offer(&kinds::CYCLE, problem::by_cycle::<P>)
        .offer(&kinds::STEPWISE, problem::stepwise::<P>)
        .holding("up to 10^8 steps, or any number until it ends", is_short);
    let plan = P::plan(plan);
    let draw = plan.details.draw;
    let plan = plan.declare(move |case, model| {
        let (start, cx, steps) = P::start(case);
        let name = model.names().unwrap_or(|_| String::new());
        model.simulation(start, cx, steps).shown(name, move |state| draw(case, state));
    });
    plan.list.finish()
}

fn engines<P: SimulationProblem>() -> Vec<Engine<Simulated<P>>> {
    super::engines_of(blueprint::<P>())
}
