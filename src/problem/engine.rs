//! A named way to solve a problem's cases.

use std::sync::Arc;

use super::Problem;
use super::solver::{Call, Halt};
use crate::{Budget, Stop};

type Solve<P> = dyn Fn(&<P as Problem>::Case, &Call, &Budget) -> Result<<P as Problem>::Answer, Halt> + Send + Sync;
type Prepare<P> = dyn Fn(&<P as Problem>::Case, &Call, &Budget) -> Result<(), Halt> + Send + Sync;
type Holds<P> = fn(&<P as Problem>::Case) -> bool;
type Suits<P> = fn(&<P as Problem>::Case, usize) -> bool;

/// One of a problem's engines, and when `auto` should take it.
pub struct Engine<P: Problem> {
    pub(crate) info: EngineInfo,
    pub(crate) solve: Box<Solve<P>>,
    /// Builds a case's tables, for an engine that shares some.
    pub(crate) prepare: Option<Box<Prepare<P>>>,
    pub(crate) holds: Holds<P>,
    pub(crate) suits: Suits<P>,
    pub(crate) needs: Option<fn(&P::Case) -> f64>,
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
    pub(crate) shares_tables: bool,
    /// Whether it comes from outside the problem's own list.
    pub(crate) is_added: bool,
}

impl<P: Problem> Engine<P> {
    /// An engine that solves each case by itself.
    pub fn new(
        name: &'static str,
        solve: impl Fn(&P::Case, &Budget) -> Result<P::Answer, Stop> + Send + Sync + 'static,
    ) -> Self {
        Self::from_parts(name, Box::new(move |case, _, budget| Ok(solve(case, budget)?)), None)
    }

    /// An engine whose cases share tables: `prepare` runs once for each `key`, and `solve` gets what it built.
    ///
    /// No table is ever built inside a parallel batch, so `prepare` may use every thread.
    pub fn shared<K: PartialEq + Send + Sync + 'static, T: Send + Sync + 'static>(
        name: &'static str,
        key: impl Fn(&P::Case) -> K + Send + Sync + 'static,
        prepare: impl Fn(&K, &Budget) -> Result<T, Stop> + Send + Sync + 'static,
        solve: impl Fn(&T, &P::Case, &Budget) -> Result<P::Answer, Stop> + Send + Sync + 'static,
    ) -> Self {
        let fetch = Arc::new(move |case: &P::Case, call: &Call, budget: &Budget| {
            call.solver.tables.get(name, key(case), &prepare, call, budget)
        });
        let fetch_only = fetch.clone();
        let prepare = move |case: &P::Case, call: &Call, budget: &Budget| {
            Ok(fetch_only(case, call, budget)?.table.as_ref().map(drop).map_err(Stop::clone)?)
        };
        let solve = move |case: &P::Case, call: &Call, budget: &Budget| {
            let cached = fetch(case, call, budget)?;
            let _lease = budget.borrow(cached.bytes)?;
            Ok(solve(cached.table.as_ref().map_err(Stop::clone)?, case, budget)?)
        };
        Self::from_parts(name, Box::new(solve), Some(Box::new(prepare)))
    }

    fn from_parts(name: &'static str, solve: Box<Solve<P>>, prepare: Option<Box<Prepare<P>>>) -> Self {
        Engine {
            info: EngineInfo { name, shares_tables: prepare.is_some(), ..EngineInfo::default() },
            solve,
            prepare,
            holds: |_| true,
            suits: |_, _| true,
            needs: None,
        }
    }

    /// The cases that the engine can take at all. It refuses the others with these words: "up to 16 columns".
    pub fn holds(mut self, capacity: &'static str, holds: fn(&P::Case) -> bool) -> Self {
        (self.info.capacity, self.holds) = (capacity, holds);
        self
    }

    /// About how many bytes a case would take. The refusal of one that the engine cannot hold says so.
    pub fn needs(mut self, bytes: fn(&P::Case) -> f64) -> Self {
        self.needs = Some(bytes);
        self
    }

    /// The cases for which `auto` takes the engine, and why. `suits` also gets the number of cases in the batch.
    pub fn when(mut self, occasion: &'static str, suits: fn(&P::Case, usize) -> bool) -> Self {
        (self.info.occasion, self.suits) = (occasion, suits);
        self
    }

    /// `auto` gives the engine this many states, and then goes on to the next: for one that is best on easy cases.
    pub fn try_for(mut self, states: u64) -> Self {
        self.info.trial_states = Some(states);
        self
    }

    /// `auto` falls back to this engine when another runs short of memory.
    pub fn fallback(mut self) -> Self {
        self.info.is_fallback = true;
        self
    }
}
