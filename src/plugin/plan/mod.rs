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
//! | [`GameProblem`] | [`GamePlan`] | `minimax`, `alpha-beta` and `retrograde` |
//!
//! The order of the words does not matter, unless a word says so.

// `export` prints this module as it is, but for the calls that it cuts out by their names: those whose name begins
// with `declare`, `survey`, `estimated`, `word`, `for_fallback` or `cacheable`, and
// those that begin with `offer` and name another engine than its own.

#[cfg(not(export))]
mod costs;
mod dp;
mod game;
mod search;
mod simulation;

use std::sync::Arc;

use costs::{Cost, Survey};
pub use dp::{
    Connected, Dp, DpAnswer, DpDetails, DpKind, DpPlan, DpProblem, Layers, Masks, Partitions, PrintableSemiring, Tours,
    WideTours,
};
pub use game::{GameAnswer, GameDetails, GamePlan, GameProblem, Played};
pub use search::{Search, SearchDetails, SearchPlan, SearchProblem};
pub use simulation::{Simulated, SimulationDetails, SimulationPlan, SimulationProblem};

#[cfg(not(export))]
use super::Model;
use super::engine::{Estimate, Estimator};
use super::site::Site;
use super::{Engine, Problem};

#[cfg(not(export))]
type Declaration<C> = Box<dyn for<'a> Fn(&'a C, &mut Model<'a>)>;
#[cfg(not(export))]
type Surveyor<C> = Box<dyn Fn(&C, &mut Survey) + Send + Sync>;

#[cfg(not(export))]
type Test<C> = fn(&C) -> bool;

/// An engine that a word has brought, with the way to estimate it.
struct Offer<W: Problem> {
    engine: Engine<W>,
    #[cfg(not(export))]
    cost: Option<Cost>,
    /// Whether it runs for ever where there is no solution, and so is only listed if the plan can tell.
    needs_solvable: bool,
}

impl<W: Problem> Offer<W> {
    fn new(engine: Engine<W>) -> Self {
        Offer {
            engine,
            #[cfg(not(export))]
            cost: None,
            needs_solvable: false,
        }
    }

    #[cfg(not(export))]
    fn estimated(self, cost: Cost) -> Self {
        Offer { cost: Some(cost), ..self }
    }

    /// Marks an engine that needs little memory.
    fn for_fallback(mut self) -> Self {
        self.engine.info.is_fallback = true;
        self
    }

    /// Marks an engine whose table may be worth keeping on disk.
    fn cacheable(mut self) -> Self {
        self.engine.info.is_cacheable = true;
        self
    }

    /// For an engine that is far slower than the other of its kind, and needs less memory only on a very easy case.
    #[cfg(not(export))]
    fn estimated_as_second(mut self) -> Self {
        self.engine.info.fallback_states = Some(2_000_000);
        self.estimated(costs::second_opinion)
    }
}

/// A change to the engines of some names, which is made when all words have been said.
struct Amendment<W: Problem> {
    engines: Vec<&'static str>,
    change: Box<dyn Fn(Engine<W>) -> Engine<W>>,
    #[cfg(not(export))]
    word: Site,
    /// For a capacity: its words, and its test.
    #[cfg(not(export))]
    capacity: Option<(&'static str, Test<W::Case>)>,
}

/// What a problem's model can do. Each method is a word, which brings its engines, its checks and its replay.
///
/// It is met as a [`SearchPlan`], a [`SimulationPlan`], a [`DpPlan`] or a [`GamePlan`], whose pages list the words of their family.
#[must_use]
pub struct Plan<W: Problem, D> {
    list: List<W>,
    details: D,
}

/// The part of a plan that is the same in every family.
struct List<W: Problem> {
    offers: Vec<Offer<W>>,
    amendments: Vec<Amendment<W>>,
    #[cfg(not(export))]
    surveyors: Vec<Surveyor<W::Case>>,
    wants_witness: bool,
    /// Every word so far.
    #[cfg(not(export))]
    words: Vec<Site>,
    /// The word that is being said, after those that enclose it.
    open_words: Vec<Option<Site>>,
    #[cfg(not(export))]
    declarations: Vec<Declaration<W::Case>>,
}

impl<W: Problem, D> Plan<W, D> {
    fn new(details: D) -> Self {
        let list = List {
            offers: Vec::new(),
            amendments: Vec::new(),
            #[cfg(not(export))]
            surveyors: Vec::new(),
            wants_witness: false,
            #[cfg(not(export))]
            words: Vec::new(),
            open_words: vec![None],
            #[cfg(not(export))]
            declarations: Vec::new(),
        };
        Plan { list, details }
    }

    /// Begins a word that an export can do without, unless its engine comes from it.
    #[track_caller]
    #[cfg(not(export))]
    fn word(mut self, word: &'static str) -> Self {
        let site = Site::of(word);
        self.list.words.push(site);
        self.list.open_words.pop();
        self.list.open_words.push(Some(site));
        self
    }

    /// Adds an engine, in place of any that has its name.
    fn offer(mut self, kind: &'static str, mut offer: Offer<W>) -> Self {
        let info = &mut offer.engine.info;
        info.origin.kind = kind;
        #[cfg(not(export))]
        info.origin.needed.extend(self.list.open_words.iter().flatten());
        match self.list.offers.iter_mut().find(|other| other.engine.info.name == info.name) {
            Some(namesake) => *namesake = offer,
            None => self.list.offers.push(offer),
        }
        self
    }

    /// Adds to what the engines' estimates go by.
    #[cfg(not(export))]
    fn survey(mut self, surveyor: impl Fn(&W::Case, &mut Survey) + Send + Sync + 'static) -> Self {
        self.list.surveyors.push(Box::new(surveyor));
        self
    }

    /// Adds an engine for a special method. Unless it says what it [costs](Engine::costs), `auto` takes it only after
    /// the others have failed.
    #[track_caller]
    pub fn engine(self, engine: Engine<W>) -> Self {
        self.word("engine").offer("engine", Offer::new(engine))
    }

    /// The cases that these engines can take at all. They refuse the others with these words: "up to 16 columns".
    #[track_caller]
    pub fn capacity(mut self, engines: &[&'static str], words: &'static str, holds: fn(&W::Case) -> bool) -> Self {
        let change = move |mut engine: Engine<W>| {
            let own = std::mem::replace(&mut engine.holds, Box::new(holds));
            engine.holding(words, Box::new(move |case| holds(case) && own(case)))
        };
        self.list.amendments.push(Amendment {
            engines: engines.to_vec(),
            change: Box::new(change),
            #[cfg(not(export))]
            word: Site::of("capacity"),
            #[cfg(not(export))]
            capacity: Some((words, holds)),
        });
        self
    }

    /// Every answer holds its moves or its arrangement, for a problem whose `write` prints them.
    pub fn with_witness(mut self) -> Self {
        self.list.wants_witness = true;
        self
    }

    /// Lists an engine under another name.
    #[track_caller]
    #[doc(hidden)]
    pub fn rename(mut self, engine: &'static str, name: &'static str) -> Self {
        let change = move |mut engine: Engine<W>| {
            engine.info.name = name;
            engine
        };
        self.list.amendments.push(Amendment {
            engines: vec![engine],
            change: Box::new(change),
            #[cfg(not(export))]
            word: Site::of("rename"),
            #[cfg(not(export))]
            capacity: None,
        });
        self
    }
}

impl<W: Problem> List<W> {
    /// Begins a word that changes the question, so that no export can do without it.
    fn keep_in_every_export(&mut self) {
        self.open_words = vec![None];
    }

    /// The engines, each with what `auto` and `export` need to know of the plan.
    fn into_engines(self) -> Vec<Engine<W>> {
        let List { offers, amendments, wants_witness, .. } = self;
        #[cfg(not(export))]
        let words = Vec::from_iter(self.words.into_iter().chain(amendments.iter().map(|amendment| amendment.word)));
        let names: Vec<&str> = offers.iter().map(|offer| offer.engine.info.name).collect();
        #[cfg(not(export))]
        for name in amendments.iter().flat_map(|amendment| &amendment.engines) {
            assert!(
                names.contains(name),
                "the plan names an engine `{name}`, but its engines are {}",
                names.join(", ")
            );
        }
        #[cfg(not(export))]
        let estimator = estimator(&offers, self.surveyors);
        let finish = |(Offer { mut engine, .. }, name): (Offer<W>, &'static str)| {
            for amendment in amendments.iter().filter(|amendment| amendment.engines.contains(&name)) {
                engine = (amendment.change)(engine);
                #[cfg(not(export))]
                engine.info.origin.needed.push(amendment.word);
            }
            if wants_witness {
                engine = engine.witnessed();
            }
            #[cfg(not(export))]
            engine.info.origin.spare.extend(&words);
            #[cfg(not(export))]
            engine.estimator.replace(estimator.clone());
            engine
        };
        offers.into_iter().zip(names.iter().copied()).map(finish).collect()
    }
}

#[cfg(not(export))]
fn estimator<W: Problem>(offers: &[Offer<W>], surveyors: Vec<Surveyor<W::Case>>) -> Arc<Estimator<W::Case>> {
    let costs = Vec::from_iter(offers.iter().map(|offer| (offer.cost, offer.engine.costs)));
    Arc::new(move |case| {
        let mut survey = Survey::default();
        surveyors.iter().for_each(|surveyor| surveyor(case, &mut survey));
        let estimates = costs.iter().map(|&(planned, own)| match own {
            Some(nanos) => Some(Estimate { nanos: nanos(case), ..Estimate::default() }),
            None => planned.map(|cost| cost(&survey)),
        });
        estimates.collect()
    })
}

#[cfg(not(export))]
impl<W: Problem, D> Plan<W, D> {
    /// Adds to what `check`, `census` and `trace` know of the model.
    fn declare(mut self, declaration: impl for<'a> Fn(&'a W::Case, &mut Model<'a>) + 'static) -> Self {
        self.list.declarations.push(Box::new(declaration));
        self
    }
}

#[cfg(not(export))]
impl<W: Problem> List<W> {
    fn declare_to<'a>(&self, case: &'a W::Case, model: &mut Model<'a>) {
        self.declarations.iter().for_each(|declaration| declaration(case, model));
        // The census of masks is that engine's work, and one call of `transitions` cannot be stopped.
        let limits = self.amendments.iter().filter(|amendment| amendment.engines.contains(&"sparse-dp"));
        if let Some((words, _)) = limits.filter_map(|amendment| amendment.capacity).find(|(_, holds)| !holds(case)) {
            model.refuse_census(words);
        }
    }
}
