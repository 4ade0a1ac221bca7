//! Turn-by-turn simulation.
//!
//! Step counters stay in the engine, or no state would ever repeat. Rules that depend on the clock keep it in the
//! state, and go without cycle detection.

mod cycle;
mod stepwise;

use std::ops::ControlFlow;

pub(crate) use cycle::cycle_start;
pub use cycle::{detect_cycle, jump, jump_with_total};
pub use stepwise::stepwise;
pub(crate) use stepwise::stepwise_with_total;

/// A state that changes by fixed rules, one step at a time.
pub trait Simulation {
    /// What never changes.
    type Context;
    /// One move within a step. Events feed replays, and cost nothing where no one listens.
    type Event;
    /// What the simulation ends with.
    type Outcome;

    /// Plays one step. Emits each event with the state just after it.
    fn step(&mut self, cx: &Self::Context, emit: impl FnMut(&Self, Self::Event)) -> ControlFlow<Self::Outcome>;
}

/// Where a simulation got to.
#[non_exhaustive]
pub struct Run<S: Simulation> {
    /// The state after `steps` steps.
    pub state: S,
    /// The steps played. If the simulation ended, it did so during the last of them.
    pub steps: u64,
    /// What it ended with; `None` if it had not ended.
    pub outcome: Option<S::Outcome>,
    /// The length of its cycle, if a state repeated, which proves that it never ends.
    pub period: Option<u64>,
    /// The total worth of the events, where a worth was given; else 0.
    pub total: i128,
}

impl<S: Simulation> Run<S> {
    /// The step, from 1, in which the simulation ended.
    pub fn ended_in(&self) -> Option<u64> {
        self.outcome.as_ref().map(|_| self.steps)
    }
}

/// It prints as judges expect: the step in which the simulation ended, or `-1`.
impl<S: Simulation> std::fmt::Display for Run<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.ended_in() {
            Some(step) => write!(f, "{step}"),
            None => f.write_str("-1"),
        }
    }
}
