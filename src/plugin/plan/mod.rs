//! Declare a model once: the engines, `auto`, `check`, `census`, `trace` and `--explain` follow.
//!
//! Implement the trait of your family, and name the type in [`plugin!`](crate::plugin). That already gives two engines
//! and every command. The trait's `plan` then adds a word for each further thing that the model can do.
//!
//! | Trait | Its words are on | Engines without a word |
//! |---|---|---|
//! | [`SearchProblem`] | [`SearchPlan`] | `hash-bfs` and `dijkstra`; for weighted moves, `dijkstra` and `bellman-ford` |
//! | [`SimulationProblem`] | [`SimulationPlan`] | `cycle` and `stepwise` |
//! | [`DpProblem`] | [`DpPlan`] | `sparse-dp` and `dense-dp`; the other [kinds](DpProblem::Kind) have their own |
//! | [`RecursionProblem`] | [`RecursionPlan`] | `hashed-memo` and `no-memo` |
//! | [`GameProblem`] | [`GamePlan`] | `minimax`, `alpha-beta` and `retrograde` |
//!
//! Words only gather facts, and the engines follow from all of them at the end. So their order does not matter.

pub(crate) mod costs;
mod dp;
mod game;
mod kinds;
mod list;
mod recursion;
mod search;
mod simulation;

use std::marker::PhantomData;
use std::sync::Arc;

pub use dp::{Connected, Dp, DpAnswer, DpKind, DpPlan, DpProblem, Layers, Masks, Partitions, Tours};
pub use game::{GameAnswer, GamePlan, GameProblem, Played};
use kinds::Kind;
use list::{Capacity, List};
pub use recursion::{RecursionPlan, RecursionProblem, Recursive};
#[doc(hidden)]
pub use search::TableOfShape;
pub use search::{Search, SearchPlan, SearchProblem};
pub use simulation::{Simulated, SimulationPlan, SimulationProblem};

use super::erased::{of_case, typed};
use super::site::Site;
use super::{Blueprint, Engine, Model, Problem};
use crate::base::{Budget, Stop};

/// What a problem's model can do. Each method is a word, which brings its engines, its checks and its replay.
///
/// It is met as a [`SearchPlan`], a [`SimulationPlan`], a [`DpPlan`], a [`RecursionPlan`] or a [`GamePlan`], whose pages list the words of their family.
#[must_use]
pub struct Plan<W: Problem, D> {
    list: Box<List>,
    details: D,
    problem: PhantomData<fn(W)>,
}

impl<W: Problem, D> Plan<W, D> {
    fn new(details: D) -> Self {
        Plan { list: Box::default(), details, problem: PhantomData }
    }

    /// Begins a word that an export can do without, unless its engine comes from it.
    #[track_caller]
    fn word(mut self, word: &'static str) -> Self {
        self.list.begin_word(Site::of(word));
        self
    }

    /// Adds an engine of the library that needs no table.
    fn offer(
        mut self,
        kind: &'static Kind,
        solve: impl Fn(&W::Case, &Budget) -> Result<W::Answer, Stop> + Send + Sync + 'static,
    ) -> Self {
        self.list.offer(kind, Box::new(move |_, case, budget| Ok(Box::new(solve(typed(case), budget)?))));
        self
    }

    /// Limits the engine that was offered last.
    fn holding(mut self, capacity: &'static str, holds: impl Fn(&W::Case) -> bool + Send + Sync + 'static) -> Self {
        self.list.last_engine().limit(capacity, Arc::new(of_case(holds)));
        self
    }

    /// Adds to what the engines' estimates go by.
    fn survey(mut self, surveyor: impl Fn(&W::Case, &mut costs::Survey) + Send + Sync + 'static) -> Self {
        self.list.blueprint.surveyors.push(Box::new(move |case, survey| surveyor(typed(case), survey)));
        self
    }

    /// Adds to what `check`, `census` and `trace` know of the model.
    fn declare(mut self, declaration: impl for<'a> Fn(&'a W::Case, &mut Model<'a>) + Send + Sync + 'static) -> Self {
        self.list.blueprint.declarations.push(Box::new(move |case, model| declaration(typed(case), model)));
        self
    }

    /// Adds an engine for a special method. Unless it says what it [costs](Engine::costs), `auto` takes it only after
    /// the others have failed. No other engine may have its name.
    #[track_caller]
    pub fn engine(self, engine: Engine<W>) -> Self {
        let mut plan = self.word("engine");
        plan.list.offer_own(engine.erased);
        plan
    }

    /// The cases that these engines can take at all. They refuse the others with these words: "up to 16 columns".
    #[track_caller]
    pub fn capacity(mut self, engines: &[&'static str], words: &'static str, holds: fn(&W::Case) -> bool) -> Self {
        let holds = Arc::new(of_case(holds));
        self.list.limit(Capacity { engines: engines.to_vec(), words, holds, site: Some(Site::of("capacity")) });
        self
    }

    /// Every answer holds its moves or its arrangement, for a problem whose `write` prints them.
    pub fn with_witness(mut self) -> Self {
        self.list.blueprint.wants_witness = true;
        self
    }
}

/// The engines of a plan, for [`Problem::engines`].
fn engines_of<W: Problem>(blueprint: Blueprint) -> Vec<Engine<W>> {
    blueprint.engines.into_iter().map(Engine::typed).collect()
}
