//! Engines that another crate has written for every search problem.

use std::any::Any;
use std::sync::Arc;

use super::{Guided, Search, SearchPlan, SearchProblem, settled_by};
use crate::base::{Budget, Stop};
use crate::plugin::Engine;
use crate::plugin::plan::Plan;
use crate::search::{Heuristic, Outcome, SearchState};

pub(super) type SharedHeuristic<S> = Arc<dyn Fn(&S, &<S as SearchState>::Context) -> u64 + Send + Sync>;
type Unguided<S> = fn(Vec<S>, &<S as SearchState>::Context, &Budget) -> Result<Outcome<S>, Stop>;

/// The kind of an engine that gets the plan's heuristic in place of a table.
const GUIDED: &str = "guided";

impl<P: SearchProblem> Engine<Search<P>> {
    /// An engine that calls `search(starts, context, budget)`, as [`search::dijkstra`](crate::search::dijkstra) is
    /// called. It is for an [`EngineFor`](crate::EngineFor); in a plan, write [`method`](SearchPlan::method).
    #[track_caller]
    pub fn searching(name: &'static str, search: Unguided<P::State>) -> Self {
        Engine::new(name, move |case, budget| {
            let (starts, cx) = P::starts(case);
            search(starts, cx, budget)
        })
    }

    /// An engine that calls `search(starts, context, heuristic, budget)`. It is for an [`EngineFor`](crate::EngineFor),
    /// and is entered only in the problems whose plan has a [`heuristic`](SearchPlan::heuristic). It gets the first.
    #[track_caller]
    pub fn guided(name: &'static str, search: Guided<P::State>) -> Self {
        let solve = move |guide: &dyn Any, case: &P::Case, budget: &Budget| {
            let unguided = || Stop::model("only `bundled_with!` gives a guided engine its heuristic");
            let guide: &SharedHeuristic<P::State> = guide.downcast_ref().ok_or_else(unguided)?;
            let (starts, cx) = P::starts(case);
            search(starts, cx, &|state| guide(state, cx), budget)
        };
        let mut engine = Engine::from_parts(name, Box::new(solve), crate::plugin::site::Site::of(GUIDED));
        engine.info.origin.kind = GUIDED;
        engine
    }
}

impl<P: SearchProblem, S: SearchState + 'static> SearchPlan<P, S> {
    pub(super) fn declare_guide(mut self, heuristic: Arc<impl Heuristic<S> + Send + Sync + 'static>) -> Self {
        self.details.guide.get_or_insert_with(|| Arc::new(move |state, cx| heuristic.estimate(state, cx).0));
        self
    }
}

impl<P: SearchProblem> SearchPlan<P> {
    /// Gives an engine what the plan gives its own. A problem that asks for a score or a count takes no path engine.
    pub(super) fn admit(self, mut engine: Engine<Search<P>>) -> Option<Engine<Search<P>>> {
        let Plan { list, details } = self;
        if details.is_scored {
            return None;
        }
        if engine.info.origin.kind == GUIDED {
            let guide = details.guide?;
            let solve = engine.solve;
            engine.solve = Box::new(move |_, case, budget| solve(&guide, case, budget));
        }
        Some(settled_by::<P>(details.solvable, if list.wants_witness { engine.witnessed() } else { engine }))
    }
}
