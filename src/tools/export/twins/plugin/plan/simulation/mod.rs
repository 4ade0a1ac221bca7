//! The export's plan for a simulation.

mod problem;

pub use problem::{Simulated, SimulationProblem};

use super::Plan;
use crate::kit::Picture;
use crate::plugin::Engine;

pub type SimulationPlan<P> = Plan<Simulated<P>, ()>;

fn engines<P: SimulationProblem>() -> Vec<Engine<Simulated<P>>> {
    let plan = Plan::new(());
    #[cfg(feature = "cycle")]
    let plan = plan.offer("", problem::by_cycle::<P>);
    #[cfg(feature = "stepwise")]
    let plan = plan.offer("", problem::stepwise::<P>);
    P::plan(plan).finish()
}

impl<P: SimulationProblem> SimulationPlan<P> {
    pub fn never_repeats(self) -> Self { self }
    pub fn draw(self, _: fn(&P::Case, &P::State) -> Picture) -> Self { self }
}
