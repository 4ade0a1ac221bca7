//! A search plan: from a case to one of its models, and from that model's outcome back to the answer.

mod checks;
mod classes;
mod facts;
mod guides;
mod outside;
mod problem;
mod pruning;
mod words;

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use checks::Models;
use facts::{AnyJob, Facts, Run};
pub use problem::{Search, SearchProblem};
pub use words::TableOfShape;

use super::kinds::{self, Kind};
use super::{Plan, costs};
use crate::base::{Budget, Stop};
use crate::kit::Picture;
use crate::plugin::erased::typed;
use crate::plugin::model::{Draw, SearchRules, Subject};
use crate::plugin::{Blueprint, Engine, Model};
use crate::search::verify::Inspector;
use crate::search::{self, Cost, Outcome, SearchState};

/// The plan of a [`SearchProblem`]. `S` is another state only within [`second_model`](SearchPlan::second_model).
pub type SearchPlan<P, S = <P as SearchProblem>::State> = Plan<Search<P>, SearchDetails<P, S>>;

/// The starts and the context, if the case has this model.
type Starts<C, S> = fn(&C) -> Option<(Vec<S>, &<S as SearchState>::Context)>;
type Lift<P, S> = fn(&<P as SearchProblem>::Case, &S) -> <P as SearchProblem>::State;
type Erase<P, S> = fn(Starts<<P as SearchProblem>::Case, S>, Option<Lift<P, S>>, Searcher<S>) -> Run;
type Painter<P> = fn(&<P as SearchProblem>::Case, &<P as SearchProblem>::State) -> Picture;
type Capability<C, S> = Box<dyn for<'a> Fn(&'a C, &mut SearchRules<'a, S>) + Send + Sync>;
type SecondModel<P> =
    Box<dyn for<'a> Fn(&'a <P as SearchProblem>::Case, Option<Painter<P>>, &mut Model<'a>) + Send + Sync>;

/// What a [`SearchPlan`] knows of one of its models.
pub struct SearchDetails<P: SearchProblem, S: SearchState> {
    starts: Starts<P::Case, S>,
    /// Makes an engine of a search over this model.
    run: Erase<P, S>,
    lift: Option<Lift<P, S>>,
    facts: Box<Facts>,
    capabilities: Vec<Capability<P::Case, S>>,
    second_models: Vec<SecondModel<P>>,
    draw: Option<Painter<P>>,
    solvable: Option<fn(&P::Case) -> bool>,
}

/// What an engine over one model is given.
struct Job<'a, S: SearchState> {
    starts: Vec<S>,
    cx: &'a S::Context,
    inspector: Inspector<'a, S>,
    /// The engine's table or its heuristic, if it has one.
    table: &'a dyn Any,
    /// For an engine that takes any heuristic: the `Estimator` that reads `table`.
    estimator: &'a dyn Any,
    /// What the engine's own word was given.
    argument: &'a dyn Any,
    /// What the word `dominance` was given, if it has been said.
    dominance: &'a dyn Any,
    is_undirected: bool,
    budget: &'a Budget,
}

type Searcher<S> = fn(Job<S>) -> Result<Outcome<S>, Stop>;

impl<'a> AnyJob<'a> {
    fn over<C: 'static, S: SearchState + Debug>(&self, starts: Starts<C, S>) -> Result<Job<'a, S>, Stop> {
        let AnyJob { case, table, estimator, argument, dominance, is_undirected, shares_table, budget } = *self;
        let (starts, cx) = starts(typed(case)).ok_or_else(no_such_model)?;
        let inspector = Inspector { shares_heuristic: shares_table, ..inspector_of(typed::<C>(case), cx) };
        Ok(Job { starts, cx, inspector, table, estimator, argument, dominance, is_undirected, budget })
    }
}

/// A context outside a case that owns nothing lasts as long as the program, so its address tells it from all others.
fn inspector_of<'a, C, S: SearchState + Debug>(case: &C, cx: &'a S::Context) -> Inspector<'a, S> {
    let inspector = Inspector::showing(cx);
    let address = std::ptr::from_ref(cx).addr();
    let is_inside = address.wrapping_sub(std::ptr::from_ref(case).addr()) < size_of::<C>();
    let is_lasting = !is_inside && !std::mem::needs_drop::<C>();
    Inspector { context_id: inspector.context_id.or(is_lasting.then_some(address)), ..inspector }
}

fn no_such_model() -> Stop {
    Stop::capacity("the case does not have this engine's model")
}

fn run_main<P: SearchProblem>(
    starts: Starts<P::Case, P::State>,
    _: Option<Lift<P, P::State>>,
    search: Searcher<P::State>,
) -> Run {
    Arc::new(move |job| Ok(Box::new(search(job.over(starts)?)?)))
}

fn run_second<P: SearchProblem, S: SearchState + Debug + 'static>(
    starts: Starts<P::Case, S>,
    lift: Option<Lift<P, S>>,
    search: Searcher<S>,
) -> Run {
    let lift = lift.expect("a second model has a lift");
    Arc::new(move |job| {
        let case = typed(job.case);
        let models = Models::<P, S> { case, starts, lift };
        models.same_starts()?;
        let same_moves = |state: &S| models.same_moves(state);
        let mut job = job.over(starts)?;
        let budget = job.budget;
        job.inspector.further = Some(&same_moves);
        Ok(Box::new(match search(job).map_err(|stop| models.lifted(stop))? {
            Outcome::Impossible => models.impossible(budget)?,
            solved => solved.translate(P::starts(case).1, |state| lift(case, &state))?,
        }))
    })
}

impl<P: SearchProblem, S: SearchState + Debug + 'static> SearchDetails<P, S> {
    fn new(starts: Starts<P::Case, S>, run: Erase<P, S>, lift: Option<Lift<P, S>>) -> Self {
        SearchDetails {
            starts,
            run,
            lift,
            facts: Box::default(),
            capabilities: Vec::new(),
            second_models: Vec::new(),
            draw: None,
            solvable: None,
        }
    }
}

/// Declares a model, if the case has it.
fn declare<'a, C, S: SearchState + Debug + 'static>(
    case: &'a C,
    starts: Starts<C, S>,
    capabilities: &[Capability<C, S>],
    draw: Option<Draw<'a, S>>,
    model: &mut Model<'a>,
) {
    let Some((starts, cx)) = starts(case).filter(|(starts, _)| !starts.is_empty()) else { return };
    let mut rules = SearchRules::new(starts, cx);
    rules.draw = draw;
    rules.name = model.names::<S::Move>().map(|name| Box::new(name) as _);
    for capability in capabilities {
        capability(case, &mut rules);
    }
    model.add_search(rules);
}

impl<P: SearchProblem, S: SearchState + Debug + Send + Sync + 'static> SearchPlan<P, S> {
    fn erased(&self, search: Searcher<S>) -> Run {
        (self.details.run)(self.details.starts, self.details.lift, search)
    }

    /// Adds an engine that searches this plan's model.
    fn search_by(mut self, kind: &'static Kind, search: Searcher<S>) -> Self {
        let run = self.erased(search);
        self.details.facts.offer(kind, run, self.list.sites());
        self
    }

    fn survey_model(
        self,
        surveyor: impl Fn(&[S], &S::Context, &mut costs::SearchSurvey) + Send + Sync + 'static,
    ) -> Self {
        let starts = self.details.starts;
        self.survey(move |case, survey| {
            if let Some((starts, cx)) = starts(case) {
                surveyor(&starts, cx, &mut survey.search);
            }
        })
    }

    /// Adds to what `check` and `census` know of this model.
    fn capable(mut self, capability: for<'a> fn(&mut SearchRules<'a, S>)) -> Self {
        self.details.capabilities.push(Box::new(move |_, rules| capability(rules)));
        self
    }
}

fn plain_plan<P: SearchProblem>() -> SearchPlan<P> {
    let plan = SearchPlan::<P>::new(SearchDetails::new(|case| Some(P::starts(case)), run_main::<P>, None));
    let plan = if <P::State as SearchState>::Cost::IS_UNIT {
        plan.search_by(&kinds::HASH_BFS, |job| search::hash_search(job.starts, job.cx, job.budget))
    } else {
        plan.search_by(&kinds::BELLMAN_FORD, |job| search::bellman_ford(job.starts, job.cx, job.budget))
    };
    plan.search_by(&kinds::DIJKSTRA, |job| search::dijkstra(job.starts, job.cx, job.budget)).survey_model(
        |starts, cx, survey| {
            if let Some(start) = starts.first() {
                start.successors(cx, |_, _, _| survey.branching += 1.0);
            }
            survey.owns_heap = std::mem::needs_drop::<P::State>();
            survey.cap = P::State::cost_cap(cx) as f64;
            survey.is_weighted = !<P::State as SearchState>::Cost::IS_UNIT;
        },
    )
}

fn blueprint<P: SearchProblem>() -> Blueprint {
    let Plan { mut list, details, .. } = P::plan(plain_plan::<P>());
    let SearchDetails { starts, facts, capabilities, second_models, draw, solvable, .. } = details;
    let must_ignore_moves = !list.blueprint.wants_witness && !list.blueprint.is_scored;
    list.blueprint.declarations.push(Box::new(move |case, model| {
        let case = typed(case);
        // A second model is there for its speed, so it goes first, and takes the census.
        for second in &second_models {
            second(case, draw, model);
        }
        declare(
            case,
            starts,
            &capabilities,
            draw.map(|draw| Box::new(move |state: &P::State| draw(case, state)) as Draw<_>),
            model,
        );
        if let Some(solvable) = solvable {
            model.check(Subject::OfCases("`solvable`".into()), move || checks::solvable::<P>(case, solvable(case)));
        }
        if must_ignore_moves {
            model.check(Subject::Unlisted, move || checks::ignores_moves::<P>(case));
        }
    }));
    list.blueprint.best_so_far = Some(|case, stop| {
        let (starts, cx) = P::starts(typed(case));
        Some(Box::new(stop.witness(starts, cx)?))
    });
    facts.finish(*list)
}

fn engines<P: SearchProblem>() -> Vec<Engine<Search<P>>> {
    super::engines_of(blueprint::<P>())
}
