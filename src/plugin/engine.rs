//! A named way to solve a problem's cases.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use super::Problem;
use super::erased::{AnyAnswer, AnyCase, OfCase, of_case, typed};
use super::plan::costs::Cost;
use super::site::{Origin, Site};
use super::table_cache::SharedTable;
use crate::base::{Budget, Stop};

/// Solves a case, with the engine's table if it has one.
pub(crate) type Solve = Box<dyn Fn(&dyn Any, &AnyCase, &Budget) -> Result<AnyAnswer, Stop> + Send + Sync>;

/// Tells from a case, and the number of cases in its batch, whether `auto` may take an engine.
type Suits = Box<dyn Fn(&AnyCase, usize) -> bool + Send + Sync>;

/// The kind of an outside engine that gets the plan's heuristic in place of a table.
pub(crate) const GUIDED: &str = "guided";

/// One of a problem's engines, and when `auto` should take it.
pub struct Engine<P: Problem> {
    pub(crate) erased: AnyEngine,
    problem: PhantomData<fn(P)>,
}

/// An engine for every problem that meets the bounds of the `impl`. [`bundled_with!`](crate::bundled_with) enters it in
/// the bundled ones.
///
/// `W` is a family's wrapper: [`Search`](super::plan::Search), [`Simulated`](super::plan::Simulated),
/// [`Dp`](super::plan::Dp), [`Recursive`](super::plan::Recursive) or [`Played`](super::plan::Played).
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
pub trait EngineFor<W: Problem> {
    /// The engine, for this problem.
    fn engine() -> Engine<W>;
}

pub(crate) struct AnyEngine {
    pub(crate) info: EngineInfo,
    pub(crate) solve: Solve,
    pub(crate) table: Option<Arc<SharedTable>>,
    /// The tests that a case must pass to be taken at all.
    limits: Vec<Arc<OfCase<bool>>>,
    suits: Option<Suits>,
    pub(crate) needs: Option<OfCase<f64>>,
    /// Its author's estimate, which goes before the plan's.
    pub(crate) costs: Option<OfCase<f64>>,
    pub(crate) estimate: Option<Cost>,
}

/// What is said of an engine.
#[derive(Clone, Debug, Default)]
pub(crate) struct EngineInfo {
    pub(crate) name: &'static str,
    /// The cases that it can take, in words; empty for all.
    pub(crate) capacity: &'static str,
    /// The cases for which `auto` takes it, in words; empty for all.
    pub(crate) occasion: &'static str,
    pub(crate) trial_states: Option<u64>,
    pub(crate) is_fallback: bool,
    /// Whether it has an answer early on, and betters it as long as it runs.
    pub(crate) is_anytime: bool,
    /// Whether the best answer and the bound in its stops are the case's. Another engine may have searched for something else.
    pub(crate) shows_so_far: bool,
    /// For an engine that needs less memory than the others only on a very easy case: the states that show that.
    pub(crate) fallback_states: Option<u64>,
    /// Whether its table may be worth keeping on disk.
    pub(crate) is_cacheable: bool,
    /// Whether its table holds the answer to every case.
    pub(crate) is_lookup: bool,
    pub(crate) origin: Origin,
}

impl AnyEngine {
    pub(crate) fn new(name: &'static str, solve: Solve) -> Self {
        let info = EngineInfo { name, origin: Origin { label: name, ..Origin::default() }, ..EngineInfo::default() };
        AnyEngine {
            info,
            solve,
            table: None,
            limits: Vec::new(),
            suits: None,
            needs: None,
            costs: None,
            estimate: None,
        }
    }

    /// Takes only the cases that also pass this test, and refuses all others with these words.
    pub(crate) fn limit(&mut self, capacity: &'static str, holds: Arc<OfCase<bool>>) {
        self.info.capacity = capacity;
        self.limits.push(holds);
    }

    /// The later limits are tried first, since a plan's `capacity` may be there to keep a case from an earlier test.
    pub(crate) fn holds(&self, case: &AnyCase) -> bool {
        self.limits.iter().rev().all(|holds| holds(case))
    }

    pub(crate) fn suits(&self, case: &AnyCase, cases: usize) -> bool {
        self.suits.as_ref().is_none_or(|suits| suits(case, cases))
    }
}

impl<P: Problem> Engine<P> {
    /// An engine that solves each case by itself.
    #[track_caller]
    pub fn new(
        name: &'static str,
        solve: impl Fn(&P::Case, &Budget) -> Result<P::Answer, Stop> + Send + Sync + 'static,
    ) -> Self {
        Self::made_by(
            "new",
            AnyEngine::new(name, Box::new(move |_, case, budget| Ok(Box::new(solve(typed(case), budget)?)))),
        )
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
        let solve: Solve = Box::new(move |table, case, budget| Ok(Box::new(solve(typed(table), typed(case), budget)?)));
        let mut engine = AnyEngine::new(name, solve);
        engine.table = Some(SharedTable::new(key, move |key, _, budget| prepare(key, budget)));
        engine.info.is_cacheable = true;
        Self::made_by("shared", engine)
    }

    #[track_caller]
    pub(crate) fn made_by(function: &'static str, mut erased: AnyEngine) -> Self {
        erased.info.origin.needed.push(Site::of(function));
        Self::typed(erased)
    }

    pub(crate) fn typed(erased: AnyEngine) -> Self {
        Engine { erased, problem: PhantomData }
    }

    /// Notes the call of a hint for `auto`, which an export can do without.
    #[track_caller]
    fn hinted(mut self, hint: &'static str) -> Self {
        self.erased.info.origin.spare.push(Site::of(hint));
        self
    }

    /// The cases that the engine can take at all. It refuses the others with these words: "up to 16 columns".
    #[track_caller]
    pub fn holds(mut self, capacity: &'static str, holds: fn(&P::Case) -> bool) -> Self {
        self.erased.info.origin.needed.push(Site::of("holds"));
        self.erased.limit(capacity, Arc::new(of_case(holds)));
        self
    }

    /// About how many bytes a case would take. The refusal of one that the engine cannot hold says so.
    #[track_caller]
    pub fn needs(mut self, bytes: fn(&P::Case) -> f64) -> Self {
        self.erased.needs = Some(of_case(bytes));
        self.hinted("needs")
    }

    /// About how many nanoseconds a case takes. `auto` takes the engines that have an estimate first, the fastest before
    /// the others, and then those without one in their order.
    #[track_caller]
    pub fn costs(mut self, nanos: fn(&P::Case) -> f64) -> Self {
        self.erased.costs = Some(of_case(nanos));
        self.hinted("costs")
    }

    /// The cases for which `auto` may take the engine, and why. `suits` also gets the number of cases in the batch.
    #[track_caller]
    pub fn when(mut self, occasion: &'static str, suits: fn(&P::Case, usize) -> bool) -> Self {
        self.erased.info.occasion = occasion;
        self.erased.suits = Some(Box::new(move |case, cases| suits(typed(case), cases)));
        self.hinted("when")
    }

    /// `auto` gives the engine this many states, and then goes on to the next.
    #[track_caller]
    pub fn try_for(mut self, states: u64) -> Self {
        self.erased.info.trial_states = Some(states);
        self.hinted("try_for")
    }

    /// `auto` falls back to this engine when another runs short of memory.
    #[track_caller]
    pub fn fallback(mut self) -> Self {
        self.erased.info.is_fallback = true;
        self.hinted("fallback")
    }
}
