//! Running one engine on one case, with the table that it needs.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Choice;
use crate::base::{Budget, Reason, SoFar, Stop, in_units};
use crate::plugin::engine::{AnyEngine, EngineInfo};
use crate::plugin::erased::AnyAnswer;
use crate::plugin::halt::Halt;
use crate::plugin::solver::{Call, TableCharge};
use crate::plugin::table_cache::{Built, Slot};

/// An engine that was tried, and why it gave no answer.
pub(super) struct FailedAttempt {
    pub(super) engine: usize,
    pub(super) stop: Stop,
}

/// The attempts at one case.
pub(super) struct Attempts<'a> {
    pub(super) choice: Choice<'a>,
    pub(super) call: &'a Call<'a>,
    pub(super) budget: &'a Budget,
    pub(super) last_failure: Option<FailedAttempt>,
    /// The engines that are not worth another attempt.
    pub(super) failed: Vec<usize>,
    /// The best of what their stops have shown.
    so_far: RefCell<SoFar>,
}

impl<'a> Attempts<'a> {
    pub(super) fn new(choice: Choice<'a>, call: &'a Call<'a>, budget: &'a Budget) -> Self {
        Attempts { choice, call, budget, last_failure: None, failed: Vec::new(), so_far: RefCell::default() }
    }

    /// A result whose stop shows the best of all attempts.
    pub(super) fn concluded(&self, result: Result<AnyAnswer, Halt>) -> Result<AnyAnswer, Halt> {
        result.map_err(|halt| match halt {
            Halt::Stopped(stop) => stop.showing(&self.so_far.borrow()).into(),
            other => other,
        })
    }

    pub(super) fn learn_from(&self, stop: &Stop) {
        self.so_far.borrow_mut().merge(stop.so_far());
    }

    /// The place of the engine's table, if it has one.
    pub(super) fn slot(&self, engine: usize) -> Option<Arc<Slot>> {
        let table = self.choice.engine(engine).table.as_ref()?;
        Some(self.call.solver.tables.slot(table, self.choice.case))
    }

    /// The engine's table. A missing one is built only when no other case is running.
    ///
    /// A lock around a parallel build would not do: a thread that waits for its helpers may steal another case,
    /// which then waits for the lock that this thread holds. If the table turns out to have more than `most_states`,
    /// it is not built, and its ledger gets its size.
    pub(super) fn table(&self, engine: usize, slot: &Slot, most_states: u64) -> Result<Arc<Built>, Halt> {
        let Attempts { choice, call, budget, .. } = *self;
        if let Some(built) = slot.built() {
            return Ok(built);
        } else if !call.alone {
            return Err(Halt::RunAlone);
        }
        let charge = call.solver.table_charge;
        let own = if charge == TableCharge::Free { budget.for_free_tables() } else { budget.for_tables() };
        let own = own.allowing_tables(most_states);
        let own = if choice.engine(engine).info.origin.is_added { own } else { choice.blueprint.storing(own) };
        let started = Instant::now();
        let states = budget.states();
        let shared = choice.engine(engine).table.as_ref().expect("an engine with a slot has a table");
        let mut table = shared.build(choice.case, &own);
        let lacks_room = table.as_ref().is_err_and(|stop| matches!(stop.reason(), Reason::MachineMemory { .. }));
        if lacks_room && call.solver.tables.clear() {
            table = shared.build(choice.case, &own);
        }
        call.solver.record_table(started.elapsed(), own.peak_memory());
        let excused = if charge == TableCharge::Full { Duration::ZERO } else { started.elapsed() };
        budget.excuse(excused, budget.states().saturating_sub(states));
        if let Some(stop) = table.as_ref().err().filter(|stop| stop.quote().is_some()) {
            slot.ledger().quoted_states = stop.quote();
            return Err(stop.clone().into());
        }
        let name = choice.engine(engine).info.name;
        let table = table
            .map_err(|stop| stop.showing_nothing().advising(format!("that was while building the table of `{name}`")));
        let built = Built { table, bytes: if charge == TableCharge::Free { 0 } else { own.memory_in_use() } };
        // Making room has emptied the cache, so the table's place there is a new one.
        let new_slot = self.slot(engine);
        Ok(new_slot.as_deref().unwrap_or(slot).keep(built))
    }

    fn refusal(&self, engine: usize) -> Stop {
        let need = self.choice.engine(engine).needs.as_ref().map(|bytes| bytes(self.choice.case));
        let need = need.or_else(|| self.choice.candidates()[engine].estimate.bytes);
        let need =
            need.map_or(String::new(), |bytes| format!(", and would need {} for this case", in_units(bytes as u64)));
        let info = &self.choice.engine(engine).info;
        Stop::capacity(format!("`{}` takes {}{need}", info.name, info.capacity))
    }

    /// Runs an engine within `budget`, which is the case's or a part of it.
    pub(super) fn run(&self, engine: usize, budget: &Budget) -> Result<AnyAnswer, Halt> {
        let Attempts { choice, call, .. } = *self;
        if !choice.holds(engine) {
            return Err(self.refusal(engine).into());
        }
        let slot = self.slot(engine);
        let built = slot.map(|slot| self.table(engine, &slot, u64::MAX)).transpose()?;
        let solve_with_tables = || match &built {
            Some(built) => {
                let _lease = budget.borrow(built.bytes)?;
                (choice.engine(engine).solve)(&**built.table.as_ref().map_err(Stop::clone)?, choice.case, budget)
            }
            // The tables of the engines that were tried before are still there.
            None if call.solver.table_charge == TableCharge::Full
                && budget.memory_limit() < u64::MAX
                && choice.cases == 1 =>
            {
                let _lease = budget.borrow(call.solver.tables.bytes())?;
                (choice.engine(engine).solve)(&(), choice.case, budget)
            }
            None => (choice.engine(engine).solve)(&(), choice.case, budget),
        };
        // What a stop shows is kept here until all attempts are over.
        let solve = || {
            solve_with_tables().map_err(|stop| {
                if choice.engine(engine).info.shows_so_far {
                    self.learn_from(&stop);
                }
                stop.showing_nothing()
            })
        };
        let stop = match solve() {
            Ok(answer) => return Ok(answer),
            Err(stop) => stop,
        };
        match stop.reason() {
            Reason::Memory { .. } if call.shares_budget => Err(Halt::RunAlone),
            Reason::MachineMemory { .. } if !call.alone => Err(Halt::RunAlone),
            Reason::MachineMemory { .. } if built.is_none() && call.solver.tables.clear() => Ok(solve()?),
            _ => Err(stop.into()),
        }
    }

    /// Runs an engine for `auto`, for at most `trial_states`. If it gives no answer, and another engine might, that is the
    /// new last failure.
    pub(super) fn try_engine(&mut self, engine: usize, trial_states: Option<u64>) -> Result<Option<AnyAnswer>, Halt> {
        let Attempts { choice, budget, .. } = *self;
        let AnyEngine { info: EngineInfo { name, occasion, .. }, costs, estimate, .. } = choice.engine(engine);
        budget.note("engine", || match &self.last_failure {
            Some(FailedAttempt { engine, stop }) => {
                format!("{name} (auto: {} {stop})", choice.engine(*engine).info.name)
            }
            None if !occasion.is_empty() => format!("{name} (auto: {occasion})"),
            None if costs.is_some() || estimate.is_some() => format!("{name} (auto: it has the best estimate)"),
            None => format!("{name} (auto: the first in order of preference that suits the case)"),
        });
        let trial = trial_states.map(|states| budget.allowing(states));
        let stop = match self.run(engine, trial.as_ref().unwrap_or(budget)) {
            Ok(answer) => return Ok(Some(answer)),
            Err(Halt::Stopped(stop)) => stop,
            Err(halt) => return Err(halt),
        };
        match stop.reason() {
            Reason::States { .. } if trial.is_some() && budget.spend(0).is_ok() => {}
            Reason::Capacity(_) | Reason::Memory { .. } | Reason::MachineMemory { .. } => self.failed.push(engine),
            _ => return Err(stop.into()),
        }
        // Neither a refusal nor a trial must hide the lack of memory that led to it.
        if stop.lacks_memory() && trial.is_none() || !self.lacks_memory() {
            self.last_failure = Some(FailedAttempt { engine, stop });
        }
        Ok(None)
    }

    pub(super) fn lacks_memory(&self) -> bool {
        self.last_failure.as_ref().is_some_and(|last_failure| last_failure.stop.lacks_memory())
    }

    pub(super) fn is_open(&self, engine: usize) -> bool {
        !self.failed.contains(&engine) && self.choice.holds(engine)
    }
}
