//! The engine that expects to be fastest, and a table once that pays.
//!
//! A table pays if the work that all the cases would do without it exceeds its cost. So each case may do its share of
//! that much work, with what earlier cases have left of theirs; the first that needs more has the table built. Whatever
//! the cases are like, the work that is then lost is at most the table's cost.

use std::sync::Arc;

use super::Candidate;
use super::attempt::{Attempts, FailedAttempt};
use crate::base::{Reason, ShortVec};
use crate::plugin::erased::AnyAnswer;
use crate::plugin::halt::Halt;
use crate::plugin::solver::TableCharge;
use crate::plugin::table_cache::Slot;

/// What a state of a pattern table is charged: under half of its time, since a guided search that has not ended early
/// is likely to go on for very long.
const NANOS_PER_TABLE_STATE: f64 = 8.0;

/// The cases of a run may need many different tables, so none is built before this much work has gone without it.
const LEAST_NANOS_WITHOUT_TABLE: f64 = 30e3;

/// Tables of up to this many states are built without asking for their size first.
const SMALL_TABLE_STATES: u64 = 200_000;

/// An engine that would be faster if its table were built.
struct Upgrade {
    candidate: Candidate,
    slot: Arc<Slot>,
    table_nanos: f64,
    is_quoted: bool,
}

impl Attempts<'_> {
    fn cases_in_run(&self) -> f64 {
        (self.choice.cases * self.call.inputs) as f64
    }

    /// The fastest engine that can start at once, and of the faster ones the cheapest for the whole run.
    fn options(&self, ranking: &[Candidate]) -> (Option<Candidate>, Option<Upgrade>) {
        let mut upgrade: Option<Upgrade> = None;
        let total = |upgrade: &Upgrade| upgrade.table_nanos + self.cases_in_run() * upgrade.candidate.estimate.nanos;
        for &candidate in ranking.iter().filter(|candidate| self.is_open(candidate.engine)) {
            let Some(slot) = self.slot(candidate.engine) else {
                return (Some(candidate), upgrade);
            };
            match slot.built() {
                Some(built) if built.table.is_err() => continue,
                Some(_) if self.call.remembers => return (Some(candidate), upgrade),
                _ => {}
            }
            let quote = slot.ledger().quoted_states;
            let table_nanos =
                quote.map_or(candidate.estimate.table_nanos, |states| states as f64 * NANOS_PER_TABLE_STATE);
            let other = Upgrade { candidate, slot, table_nanos, is_quoted: quote.is_some() };
            if upgrade.as_ref().is_none_or(|best| total(&other) < total(best)) {
                upgrade = Some(other);
            }
        }
        (None, upgrade)
    }

    /// The work that this case may do before the table is due.
    fn allowance(&self, upgrade: &Upgrade) -> f64 {
        let ledger = upgrade.slot.ledger();
        let (earlier_cases, spent) = if self.call.remembers { (ledger.cases, ledger.nanos) } else { (0, 0.0) };
        let share = upgrade.table_nanos * (earlier_cases + 1) as f64 / self.cases_in_run();
        share.max(LEAST_NANOS_WITHOUT_TABLE).min(upgrade.table_nanos) - spent
    }

    /// Runs `ready` as far as the allowance goes.
    fn try_without_table(&mut self, ready: Candidate, upgrade: &Upgrade) -> Result<Option<AnyAnswer>, Halt> {
        let allowance = self.allowance(upgrade);
        let saving = ready.estimate.nanos - upgrade.candidate.estimate.nanos;
        if saving >= allowance {
            return Ok(None);
        }
        // Most of the case's own limits must be left for the engine that follows the trial.
        let states_left = self.budget.states_left();
        let nanos = self.budget.time_left().map_or(allowance, |time| allowance.min(time.as_nanos() as f64 / 4.0));
        let trial_states = ready.estimate.nanos_per_state.map(|each| ((nanos / each) as u64).min(states_left / 4));
        let states_before = self.budget.states();
        let time_before = self.budget.elapsed();
        let answer = self.try_engine(ready.engine, trial_states)?;
        let states = self.budget.states().saturating_sub(states_before);
        if self.call.remembers {
            let mut ledger = upgrade.slot.ledger();
            ledger.cases += usize::from(answer.is_some());
            ledger.nanos += ready.estimate.nanos_per_state.map_or(saving, |each| each * states as f64);
        }
        // The trial only told whether the table was due, so it is a part of the table's cost.
        if answer.is_none() && self.call.solver.table_charge == TableCharge::Free && !self.call.shares_budget {
            self.budget.excuse(self.budget.elapsed().saturating_sub(time_before), states);
        }
        Ok(answer)
    }

    /// Builds the table, and tells whether its engine can now run.
    fn build(&mut self, upgrade: &Upgrade, is_optional: bool) -> Result<bool, Halt> {
        let engine = upgrade.candidate.engine;
        let most_states = if is_optional && !upgrade.is_quoted { SMALL_TABLE_STATES } else { u64::MAX };
        let stop = match self.table(engine, &upgrade.slot, most_states) {
            Ok(built) => match &built.table {
                Ok(_) => return Ok(true),
                Err(stop) => stop.clone(),
            },
            Err(Halt::Stopped(stop)) if stop.quote().is_some() => return Ok(false),
            Err(halt) => return Err(halt),
        };
        if !stop.is_limit() || matches!(stop.reason(), Reason::Time { .. }) {
            return Err(stop.into());
        }
        self.failed.push(engine);
        self.last_failure = Some(FailedAttempt { engine, stop });
        Ok(false)
    }

    /// Goes through the engines, fastest first, until one has answered or memory has run short.
    pub(super) fn by_estimates(&mut self, mut ranking: ShortVec<Candidate, 12>) -> Result<Option<AnyAnswer>, Halt> {
        // An engine whose table is due counts as ready from then on, even where this call does not remember tables.
        let mut due: ShortVec<usize, 2> = ShortVec::new();
        loop {
            let known =
                ranking.iter().position(|candidate| due.contains(&candidate.engine) && self.is_open(candidate.engine));
            let (ready, upgrade) = self.options(&ranking[..known.unwrap_or(ranking.len())]);
            let ready = ready.or(known.map(|place| ranking[place]));
            if ready.is_some_and(|ready| self.slot(ready.engine).is_some()) {
                self.call.note_swayed();
            }
            let failures = self.failed.len();
            let answer = match (ready, &upgrade) {
                (None, None) => return Ok(None),
                (Some(ready), None) => {
                    // An engine whose own trial has run out may still be fallen back on.
                    ranking.retain(|other| other.engine != ready.engine);
                    let own_trial = self.choice.engine(ready.engine).info.trial_states;
                    self.try_engine(ready.engine, own_trial.or(ready.estimate.trial_states))?
                }
                (Some(ready), Some(upgrade)) => self.try_without_table(ready, upgrade)?,
                (None, Some(_)) => None,
            };
            if answer.is_some() {
                return Ok(answer);
            }
            match upgrade {
                Some(upgrade) if self.build(&upgrade, ready.is_some() && self.failed.len() == failures)? => {
                    due.push(upgrade.candidate.engine);
                }
                Some(_) => {}
                None if self.lacks_memory() => return Ok(None),
                None => {}
            }
        }
    }
}
