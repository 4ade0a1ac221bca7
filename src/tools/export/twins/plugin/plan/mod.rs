//! The export's own plan. Of all the features that name a kind of engine, only the exported one is on.

mod dp;
mod game;
mod recursion;
mod search;
mod simulation;

pub use dp::{Connected, Dp, DpAnswer, DpKind, DpPlan, DpProblem, Layers, Masks, Partitions, Tours};
pub use game::{GameAnswer, GamePlan, GameProblem, Played};
pub use recursion::{RecursionPlan, RecursionProblem, Recursive};
pub use search::{Search, SearchPlan, SearchProblem, TableOfShape};
pub use simulation::{Simulated, SimulationPlan, SimulationProblem};

use super::{Engine, Problem};
use crate::base::{Budget, Stop};
use crate::program::{ENGINE, LABEL};

pub struct Plan<W: Problem, D> {
    engine: Option<Engine<W>>,
    /// What is done to the engine when all words have been said.
    changes: Vec<Box<dyn FnOnce(Engine<W>) -> Engine<W>>>,
    details: D,
}

impl<W: Problem, D> Plan<W, D> {
    fn new(details: D) -> Self { Plan { engine: None, changes: Vec::new(), details } }
    fn offer(self, label: &'static str, solve: impl Fn(&W::Case, &Budget) -> Result<W::Answer, Stop> + 'static) -> Self {
        self.engine(Engine::new(label, solve))
    }
    fn finish(self) -> Vec<Engine<W>> {
        vec![self.changes.into_iter().fold(self.engine.unwrap(), |engine, change| change(engine))]
    }
    pub fn engine(mut self, engine: Engine<W>) -> Self {
        if engine.label == LABEL { self.engine = Some(engine) }
        self
    }
    pub fn capacity(mut self, engines: &[&str], words: &'static str, holds: fn(&W::Case) -> bool) -> Self {
        if engines.contains(&ENGINE) { self.changes.push(Box::new(move |engine| engine.holds(words, holds))) }
        self
    }
    pub fn with_witness(mut self) -> Self {
        self.changes.push(Box::new(|engine| Engine::new(LABEL, move |case, budget| (engine.solve)(case, &budget.clone().with_witness()))));
        self
    }
}
