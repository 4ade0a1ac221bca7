//! Engines that another crate has written for every search problem.

use super::{Search, SearchProblem};
use crate::base::{Budget, Stop};
use crate::plugin::Engine;
use crate::plugin::engine::{AnyEngine, GUIDED, Solve};
use crate::plugin::erased::typed;
use crate::search::{Outcome, SearchState};

pub(super) type SharedHeuristic<S> = Box<dyn Fn(&S, &<S as SearchState>::Context) -> u64 + Send + Sync>;
type Unguided<S> = fn(Vec<S>, &<S as SearchState>::Context, &Budget) -> Result<Outcome<S>, Stop>;
type Guided<S> = fn(Vec<S>, &<S as SearchState>::Context, &dyn Fn(&S) -> u64, &Budget) -> Result<Outcome<S>, Stop>;

impl<P: SearchProblem> Engine<Search<P>> {
    /// An engine that calls `search(starts, context, budget)`, as [`search::dijkstra`](crate::search::dijkstra) is
    /// called. It is for an [`EngineFor`](crate::EngineFor); in a plan, write [`method`](super::SearchPlan::method).
    #[track_caller]
    pub fn searching(name: &'static str, search: Unguided<P::State>) -> Self {
        Engine::new(name, move |case, budget| {
            let (starts, cx) = P::starts(case);
            search(starts, cx, budget)
        })
    }

    /// An engine that calls `search(starts, context, heuristic, budget)`. It is for an [`EngineFor`](crate::EngineFor),
    /// and is entered only in the problems whose plan has a [`heuristic`](super::SearchPlan::heuristic). It gets the first.
    #[track_caller]
    pub fn guided(name: &'static str, search: Guided<P::State>) -> Self {
        let solve: Solve = Box::new(move |guide, case, budget| {
            let unguided = || Stop::capacity("the problem's plan has no heuristic to give this engine");
            let guide: &SharedHeuristic<P::State> = guide.downcast_ref().ok_or_else(unguided)?;
            let (starts, cx) = P::starts(typed(case));
            Ok(Box::new(search(starts, cx, &|state| guide(state, cx), budget)?))
        });
        let mut engine = AnyEngine::new(name, solve);
        engine.info.origin.kind = GUIDED;
        Engine::made_by(GUIDED, engine)
    }
}
