//! A named way to solve a problem's cases.

use std::any::Any;
use std::sync::Arc;

use super::Problem;
use super::site::{Origin, Site};
use super::table_cache::SharedTable;
use crate::base::{Budget, ShortVec, Stop};

/// Solves a case, with the engine's table if it has one.
type Solve<C, A> = dyn Fn(&dyn Any, &C, &Budget) -> Result<A, Stop> + Send + Sync;
type Settle<C, A> = dyn Fn(&C) -> Option<A> + Send + Sync;
type Holds<C> = dyn Fn(&C) -> bool + Send + Sync;

/// Estimates all the engines of a plan at once, since they go by the same look at the case.
pub(crate) type Estimator<C> = dyn Fn(&C) -> ShortVec<Option<Estimate>, 8> + Send + Sync;

/// What an engine expects a case to cost. Only the ratios between engines matter.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Estimate {
    pub(crate) nanos: f64,
    /// For an engine that shares a table: the time to build that.
    pub(crate) table_nanos: f64,
    /// Where the time is only a guess: what a state takes, so that the engine can be tried for a while.
    pub(crate) nanos_per_state: Option<f64>,
    pub(crate) bytes: Option<f64>,
}

/// One of a problem's engines, and when `auto` should take it.
pub struct Engine<P: Problem> {
    pub(crate) info: EngineInfo,
    pub(crate) solve: Box<Solve<P::Case, P::Answer>>,
    pub(crate) table: Option<Arc<SharedTable<P::Case>>>,
    /// Answers the cases that need no search, and so no table.
    pub(crate) settle: Option<Box<Settle<P::Case, P::Answer>>>,
    pub(crate) holds: Box<Holds<P::Case>>,
    pub(crate) suits: fn(&P::Case, usize) -> bool,
    pub(crate) needs: Option<fn(&P::Case) -> f64>,
    pub(crate) costs: Option<fn(&P::Case) -> f64>,
    /// For an engine of a plan. Its own estimate is at its place in the list.
    #[cfg(not(export))]
    pub(crate) estimator: Option<Arc<Estimator<P::Case>>>,
}

/// An engine for every problem that meets the bounds of the `impl`. [`bundled_with!`](crate::bundled_with) enters it in
/// the bundled ones.
///
/// `W` is a family's wrapper: [`Search`](super::plan::Search), [`Simulated`](super::plan::Simulated),
/// [`Dp`](super::plan::Dp) or [`Played`](super::plan::Played).
///
/// ```
/// use statewalk::plan::Search;
/// use statewalk::{Engine, EngineFor, SearchProblem, search};
///
/// struct Mine;
///
/// impl<P: SearchProblem> EngineFor<Search<P>> for Mine {
///     fn engine() -> Engine<Search<P>> {
///         Engine::searching("mine", search::bellman_ford)
///     }
/// }
/// ```
#[cfg(not(export))]
pub trait EngineFor<W: Problem> {
    /// The engine, for this problem.
    fn engine() -> Engine<W>;
}

/// What is known of an engine without its problem's types.
#[derive(Clone, Debug, Default)]
pub(crate) struct EngineInfo {
    pub(crate) name: &'static str,
    /// The cases that it can take, in words; empty for all.
    pub(crate) capacity: &'static str,
    /// The cases for which `auto` takes it, in words; empty for all.
    pub(crate) occasion: &'static str,
    pub(crate) trial_states: Option<u64>,
    pub(crate) is_fallback: bool,
    /// For an engine that needs less memory than the others only on a very easy case: the states that show that.
    pub(crate) fallback_states: Option<u64>,
    /// Whether its table may be worth keeping on disk.
    pub(crate) is_cacheable: bool,
    pub(crate) origin: Origin,
}

impl<P: Problem> Engine<P> {
    /// An engine that solves each case by itself.
    #[track_caller]
    pub fn new(
        name: &'static str,
        solve: impl Fn(&P::Case, &Budget) -> Result<P::Answer, Stop> + Send + Sync + 'static,
    ) -> Self {
        Self::from_parts(name, Box::new(move |_, case, budget| solve(case, budget)), Site::of("new"))
    }

    /// An engine whose cases share tables: `prepare` runs once for each `key`, and `solve` gets what it built.
    ///
    /// No table is ever built inside a parallel batch, so `prepare` may use every thread.
    #[track_caller]
    pub fn shared<K: PartialEq + Send + Sync + 'static, T: Send + Sync + 'static>(
        name: &'static str,
        key: impl Fn(&P::Case) -> K + Send + Sync + 'static,
        prepare: impl Fn(&K, &Budget) -> Result<T, Stop> + Send + Sync + 'static,
        solve: impl Fn(&T, &P::Case, &Budget) -> Result<P::Answer, Stop> + Send + Sync + 'static,
    ) -> Self {
        let key = Arc::new(key);
        let own_key = key.clone();
        let table = SharedTable::new(name, move |case| own_key(case), move |case, budget| prepare(&key(case), budget));
        Self::over_table(name, table, solve)
    }

    /// An engine that uses a table of type `T`, which other engines may share.
    #[track_caller]
    pub(crate) fn over_table<T: 'static>(
        name: &'static str,
        table: Arc<SharedTable<P::Case>>,
        solve: impl Fn(&T, &P::Case, &Budget) -> Result<P::Answer, Stop> + Send + Sync + 'static,
    ) -> Self {
        let solve = move |table: &dyn Any, case: &P::Case, budget: &Budget| {
            solve(table.downcast_ref().ok_or_else(|| Stop::model("two tables have one name"))?, case, budget)
        };
        Engine { table: Some(table), ..Self::from_parts(name, Box::new(solve), Site::of("shared")) }
    }

    /// What an export puts in the place of each engine that it leaves out.
    #[cfg(export)]
    pub fn omitted() -> Self {
        Self::new("", |_, _| Err(Stop::capacity("this engine was left out")))
    }

    pub(crate) fn from_parts(name: &'static str, solve: Box<Solve<P::Case, P::Answer>>, site: Site) -> Self {
        Engine {
            info: EngineInfo {
                name,
                origin: Origin { needed: vec![site], ..Origin::default() },
                ..EngineInfo::default()
            },
            solve,
            table: None,
            settle: None,
            holds: Box::new(|_| true),
            suits: |_, _| true,
            needs: None,
            costs: None,
            #[cfg(not(export))]
            estimator: None,
        }
    }

    /// The same engine, but every answer holds its witness.
    pub(crate) fn witnessed(mut self) -> Self {
        let solve = self.solve;
        self.solve = Box::new(move |table, case, budget| solve(table, case, &budget.clone().with_witness()));
        self
    }

    /// The cases that the engine can take at all. It refuses the others with these words: "up to 16 columns".
    #[track_caller]
    pub fn holds(mut self, capacity: &'static str, holds: fn(&P::Case) -> bool) -> Self {
        self.info.origin.needed.push(Site::of("holds"));
        self.holding(capacity, Box::new(holds))
    }

    pub(crate) fn holding(mut self, capacity: &'static str, holds: Box<Holds<P::Case>>) -> Self {
        self.info.capacity = capacity;
        self.holds = holds;
        self
    }

    /// About how many bytes a case would take. The refusal of one that the engine cannot hold says so.
    #[track_caller]
    pub fn needs(mut self, bytes: fn(&P::Case) -> f64) -> Self {
        self.info.origin.spare.push(Site::of("needs"));
        self.needs = Some(bytes);
        self
    }

    /// About how many nanoseconds a case takes. In a [plan](crate::plan), `auto` sets this against the estimates of
    /// the other engines; without it, the engine is only a second opinion.
    #[track_caller]
    pub fn costs(mut self, nanos: fn(&P::Case) -> f64) -> Self {
        self.info.origin.spare.push(Site::of("costs"));
        self.costs = Some(nanos);
        self
    }

    /// In a list of [`Problem::engines`]: the cases for which `auto` takes the engine, and why.
    /// `suits` also gets the number of cases in the batch.
    #[track_caller]
    pub fn when(mut self, occasion: &'static str, suits: fn(&P::Case, usize) -> bool) -> Self {
        self.info.origin.spare.push(Site::of("when"));
        self.info.occasion = occasion;
        self.suits = suits;
        self
    }

    /// In a list of [`Problem::engines`]: `auto` gives the engine this many states, and then goes on to the next.
    #[track_caller]
    pub fn try_for(mut self, states: u64) -> Self {
        self.info.origin.spare.push(Site::of("try_for"));
        self.info.trial_states = Some(states);
        self
    }

    /// `auto` falls back to this engine when another runs short of memory.
    #[track_caller]
    pub fn fallback(mut self) -> Self {
        self.info.origin.spare.push(Site::of("fallback"));
        self.info.is_fallback = true;
        self
    }

    /// The same engine for another problem with the same cases, whose answers `convert` makes.
    #[doc(hidden)]
    pub fn adapt<Q: Problem<Case = P::Case>>(self, convert: fn(&P::Case, P::Answer) -> Q::Answer) -> Engine<Q> {
        let Engine { info, solve, table, settle, holds, .. } = self;
        let solve = Box::new(move |table: &dyn Any, case: &P::Case, budget: &Budget| {
            solve(table, case, budget).map(|answer| convert(case, answer))
        });
        let settle = settle.map(|settle| {
            Box::new(move |case: &P::Case| settle(case).map(|answer| convert(case, answer))) as Box<Settle<_, _>>
        });
        Engine {
            info,
            solve,
            table,
            settle,
            holds,
            suits: self.suits,
            needs: self.needs,
            costs: self.costs,
            #[cfg(not(export))]
            estimator: self.estimator,
        }
    }
}
