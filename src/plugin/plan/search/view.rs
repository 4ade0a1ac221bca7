//! From a case to one of its models, and from that model's outcome back to the answer.

use std::sync::Arc;

use super::{Search, SearchProblem};
use crate::base::{Budget, Stop};
use crate::plugin::Engine;
use crate::plugin::plan::Offer;
use crate::plugin::table_cache::SharedTable;
use crate::search::{Outcome, SearchState};

/// The starts and the context, if the case has this model.
pub(super) type Starts<C, S> = fn(&C) -> Option<(Vec<S>, &<S as SearchState>::Context)>;
type Lift<P, S> =
    dyn Fn(&<P as SearchProblem>::Case, Outcome<S>) -> Result<Outcome<<P as SearchProblem>::State>, Stop> + Send + Sync;

pub(super) struct View<P: SearchProblem, S: SearchState> {
    pub(super) starts: Starts<P::Case, S>,
    lift: Arc<Lift<P, S>>,
    /// The cases that have this model, in words; empty for all.
    capacity: &'static str,
}

impl<P: SearchProblem> View<P, P::State> {
    pub(super) fn main() -> Self {
        View { starts: |case| Some(P::starts(case)), lift: Arc::new(|_, outcome| Ok(outcome)), capacity: "" }
    }
}

impl<P: SearchProblem, S: SearchState + 'static> View<P, S> {
    /// A second model, each of whose states `lift` turns into one of the problem's own.
    pub(super) fn second(
        capacity: &'static str,
        starts: Starts<P::Case, S>,
        lift: fn(&P::Case, &S) -> P::State,
    ) -> Self {
        let lift =
            move |case: &P::Case, outcome: Outcome<S>| outcome.translate(P::starts(case).1, |state| lift(case, &state));
        View { starts, lift: Arc::new(lift), capacity }
    }

    fn with_capacity(&self, engine: Engine<Search<P>>) -> Offer<Search<P>> {
        let starts = self.starts;
        let holds = Box::new(move |case: &P::Case| starts(case).is_some());
        Offer::new(if self.capacity.is_empty() { engine } else { engine.holding(self.capacity, holds) })
    }

    /// An engine that searches this model.
    pub(super) fn search(
        &self,
        name: &'static str,
        search: impl Fn(Vec<S>, &S::Context, &Budget) -> Result<Outcome<S>, Stop> + Send + Sync + 'static,
    ) -> Offer<Search<P>> {
        let starts = self.starts;
        let lift = self.lift.clone();
        self.with_capacity(Engine::new(name, move |case, budget| {
            let (starts, cx) = starts(case).ok_or_else(no_such_model)?;
            lift(case, search(starts, cx, budget)?)
        }))
    }

    /// An engine that searches this model with a table of type `T`.
    pub(super) fn search_with<T: 'static>(
        &self,
        name: &'static str,
        table: Arc<SharedTable<P::Case>>,
        search: impl Fn(Vec<S>, &S::Context, &T, &Budget) -> Result<Outcome<S>, Stop> + Send + Sync + 'static,
    ) -> Offer<Search<P>> {
        let starts = self.starts;
        let lift = self.lift.clone();
        self.with_capacity(Engine::over_table(name, table, move |table: &T, case: &P::Case, budget: &Budget| {
            let (starts, cx) = starts(case).ok_or_else(no_such_model)?;
            lift(case, search(starts, cx, table, budget)?)
        }))
    }
}

pub(super) fn no_such_model() -> Stop {
    Stop::capacity("the case does not have this engine's model")
}
