//! The choice of an engine for one case, and its fallbacks.

mod attempt;
mod engine_set;
mod estimated;

use attempt::Attempts;
pub(crate) use engine_set::{EngineSet, EnginesOnCase};
use estimated::Candidate;

use super::halt::Halt;
use super::solver::{Call, Selection};
use super::{Engine, Problem};
use crate::base::{Budget, Reason, ShortVec, Stop};

/// Solves one of the `cases` cases of a file.
pub(crate) fn solve_case<P: Problem>(
    engines: &[Engine<P>],
    case: &P::Case,
    cases: usize,
    call: &Call,
    budget: &Budget,
) -> Result<P::Answer, Halt> {
    let set = EnginesOnCase::new(engines, case);
    choose(&mut Attempts { set: &set, call, budget, cases, last_failure: None, failed: Vec::new() })?;
    Ok(set.answer.into_inner().expect("an engine has answered"))
}

/// Builds those tables of a case that may be worth keeping on disk.
pub(crate) fn prepare(set: &dyn EngineSet, call: &Call, budget: &Budget) -> Result<(), Halt> {
    let attempts = Attempts { set, call, budget, cases: 1, last_failure: None, failed: Vec::new() };
    let is_planned = set.estimates().is_some();
    let is_wanted = |engine: usize| if is_planned { set.info(engine).is_cacheable } else { set.suits(engine, 1) };
    for engine in (0..set.len()).filter(|&engine| set.holds(engine) && is_wanted(engine)) {
        if let Some(slot) = set.slot(engine, &call.solver.tables) {
            attempts.table(engine, &slot, u64::MAX)?.table.as_ref().map_err(Stop::clone)?;
        }
    }
    Ok(())
}

/// The engines that have an estimate, the fastest first; `None` unless they come from a plan.
fn ranking(set: &dyn EngineSet) -> Option<ShortVec<Candidate, 8>> {
    let estimates = set.estimates()?.into_iter().enumerate();
    let mut ranking: ShortVec<Candidate, 8> =
        estimates.filter_map(|(engine, estimate)| Some(Candidate { engine, estimate: estimate? })).collect();
    ranking.sort_by(|a, b| a.estimate.nanos.total_cmp(&b.estimate.nanos));
    Some(ranking)
}

/// How far from `auto`'s choice an engine is for a case that comes alone. Less is nearer.
pub(crate) fn distance_from_choice(set: &dyn EngineSet, engine: usize) -> f64 {
    match set.estimates() {
        Some(estimates) => match estimates.get(engine) {
            Some(Some(estimate)) => estimate.nanos + estimate.table_nanos,
            _ => f64::MAX,
        },
        None => {
            let trial = if set.info(engine).trial_states.is_some() { 2.0 } else { 0.0 };
            let misfit = if set.suits(engine, 1) { 0.0 } else { 1.0 };
            trial + misfit
        }
    }
}

/// Adds what may work to the refusal of an engine that the user chose.
fn advise(stop: Stop, set: &dyn EngineSet, tried: usize) -> Stop {
    let others = (0..set.len()).filter(|&engine| engine != tried && set.holds(engine));
    match others.min_by(|&a, &b| distance_from_choice(set, a).total_cmp(&distance_from_choice(set, b))) {
        Some(_) if stop.lacks_memory() => {
            stop.advising("another engine may need less: --engine auto tries them all".into())
        }
        // An engine that has met its limit only while running gives no hint of which other would not.
        Some(_) if set.holds(tried) && matches!(stop.reason(), Reason::Capacity(_)) => {
            stop.advising("--engine auto tries the other engines".into())
        }
        Some(other) if matches!(stop.reason(), Reason::Capacity(_)) => {
            stop.advising(format!("try --engine {}", set.info(other).name))
        }
        _ => stop,
    }
}

impl Attempts<'_> {
    /// Goes through the engines that suit the case, until one has answered or memory has run short.
    fn in_listed_order(&mut self) -> Result<bool, Halt> {
        let set = self.set;
        for engine in 0..set.len() {
            let suits = set.suits(engine, self.cases * self.call.inputs);
            if self.call.inputs > 1 && suits != set.suits(engine, self.cases) {
                self.call.note_swayed();
            }
            let info = set.info(engine);
            let occasion = Some(info.occasion).filter(|words| !words.is_empty());
            let occasion = occasion.unwrap_or("the first in order of preference that suits the case");
            if suits
                && !self.lacks_memory()
                && self.is_open(engine)
                && self.try_engine(engine, occasion, info.trial_states)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Once memory has run short: the engines that are meant for that. Under a memory limit, the rest may do too.
    fn fall_back(&mut self, order: &[usize]) -> Result<bool, Halt> {
        for wants_fallbacks in [true, false] {
            for &engine in order {
                let is_due = self.last_failure.as_ref().is_some_and(|last_failure| match last_failure.stop.reason() {
                    Reason::Memory { .. } => self.set.info(engine).is_fallback || !wants_fallbacks,
                    Reason::MachineMemory { .. } => self.set.info(engine).is_fallback,
                    _ => false,
                });
                if is_due
                    && self.is_open(engine)
                    && self.try_engine(engine, "", self.set.info(engine).fallback_states)?
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

fn choose(attempts: &mut Attempts) -> Result<(), Halt> {
    let Attempts { set, call, budget, .. } = *attempts;
    if let Selection::Engine(engine) = call.solver.selection {
        budget.note("engine", || set.info(engine).name.to_string());
        return attempts.run(engine, budget).map_err(|halt| match halt {
            Halt::Stopped(stop) => advise(stop, set, engine).into(),
            other => other,
        });
    }
    if set.len() > 0 && set.settle(0) {
        budget.note("engine", || "none (the case needs no search)".to_string());
        return Ok(());
    }
    let ranking = ranking(set).unwrap_or_default();
    if attempts.by_estimates(&ranking)? || attempts.in_listed_order()? {
        return Ok(());
    }
    let order = Vec::from_iter(ranking.iter().map(|candidate| candidate.engine).chain(0..set.len()));
    if attempts.fall_back(&order)? {
        return Ok(());
    }
    Err(attempts
        .last_failure
        .take()
        .map_or_else(|| Stop::capacity("no engine takes this case"), |last_failure| last_failure.stop)
        .into())
}
