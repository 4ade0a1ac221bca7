//! The choice of an engine for one case, and its fallbacks.

use std::cell::Cell;

use super::engine::EngineInfo;
use super::solver::{Call, Halt};
use super::{Engine, Problem};
use crate::budget::in_units;
use crate::{Budget, Reason, Stop};

/// A case before its problem's engines. The choice sees only this, and so is compiled once for all problems.
trait EngineSet {
    fn engines(&self) -> usize;
    fn info(&self, engine: usize) -> &EngineInfo;
    fn holds(&self, engine: usize) -> bool;
    fn suits(&self, engine: usize, cases: usize) -> bool;
    fn needs(&self, engine: usize) -> Option<f64>;
    /// Keeps the answer, if there is one.
    fn solve(&self, engine: usize, call: &Call, budget: &Budget) -> Result<(), Halt>;
}

struct Entry<'a, P: Problem> {
    engines: &'a [Engine<P>],
    case: &'a P::Case,
    answer: Cell<Option<P::Answer>>,
}

impl<P: Problem> EngineSet for Entry<'_, P> {
    fn engines(&self) -> usize {
        self.engines.len()
    }

    fn info(&self, engine: usize) -> &EngineInfo {
        &self.engines[engine].info
    }

    fn holds(&self, engine: usize) -> bool {
        (self.engines[engine].holds)(self.case)
    }

    fn suits(&self, engine: usize, cases: usize) -> bool {
        (self.engines[engine].suits)(self.case, cases)
    }

    fn needs(&self, engine: usize) -> Option<f64> {
        self.engines[engine].needs.map(|bytes| bytes(self.case))
    }

    fn solve(&self, engine: usize, call: &Call, budget: &Budget) -> Result<(), Halt> {
        (self.engines[engine].solve)(self.case, call, budget).map(|answer| self.answer.set(Some(answer)))
    }
}

/// Solves one of the `cases` cases of a file.
pub(crate) fn solve_case<P: Problem>(
    engines: &[Engine<P>],
    case: &P::Case,
    cases: usize,
    call: &Call,
    budget: &Budget,
) -> Result<P::Answer, Halt> {
    let entry = Entry { engines, case, answer: Cell::new(None) };
    choose(&entry, cases, call, budget)?;
    Ok(entry.answer.into_inner().expect("an engine has answered"))
}

fn attempt(set: &dyn EngineSet, engine: usize, call: &Call, budget: &Budget) -> Result<(), Halt> {
    let info = set.info(engine);
    if !set.holds(engine) {
        let need = |bytes: f64| format!(", and would need {} for this case", in_units(bytes as u64));
        let need = set.needs(engine).map_or(String::new(), need);
        return Err(Stop::capacity(format!("`{}` takes {}{need}", info.name, info.capacity)).into());
    }
    match set.solve(engine, call, budget) {
        Err(Halt::Stopped(stop)) => match stop.reason() {
            Reason::Memory { .. } if call.shares_budget => Err(Halt::RunAlone),
            Reason::MachineMemory { .. } if !call.alone => Err(Halt::RunAlone),
            Reason::MachineMemory { .. } if !info.shares_tables && call.solver.tables.clear() => {
                set.solve(engine, call, budget)
            }
            _ => Err(stop.into()),
        },
        result => result,
    }
}

/// Adds the engines that may work to a refusal.
fn advise(stop: Stop, set: &dyn EngineSet, tried: usize) -> Stop {
    let others = (0..set.engines()).filter(|&engine| engine != tried && set.holds(engine));
    if stop.lacks_memory() && others.clone().next().is_some() {
        return stop.advising("another engine may need less: --engine auto tries them all".to_string());
    }
    let works = |&engine: &usize| set.info(engine).trial_states.is_none() && set.suits(engine, 1);
    match others.into_iter().find(works).filter(|_| matches!(stop.reason(), Reason::Capacity(_))) {
        Some(other) => stop.advising(format!("try --engine {}", set.info(other).name)),
        None => stop,
    }
}

/// The rounds in which `auto` goes through the engines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Round {
    /// Those that suit the case, in order of preference.
    Preferred,
    /// Once memory has run short: those that are meant for that.
    Fallbacks,
    /// Under a memory limit, any of the others may still need less.
    Rest,
}

fn choose(set: &dyn EngineSet, cases: usize, call: &Call, budget: &Budget) -> Result<(), Halt> {
    if let Some(engine) = call.solver.engine {
        budget.note("engine", || set.info(engine).name.to_string());
        return attempt(set, engine, call, budget).map_err(|halt| match halt {
            Halt::Stopped(stop) => advise(stop, set, engine).into(),
            other => other,
        });
    }
    let mut setback: Option<(usize, Stop)> = None;
    let mut failed = Vec::new();
    for round in [Round::Preferred, Round::Fallbacks, Round::Rest] {
        for engine in 0..set.engines() {
            let &EngineInfo { name, occasion, is_fallback, trial_states, .. } = set.info(engine);
            let stop = setback.as_ref().map(|(_, stop)| stop);
            let is_due = match round {
                Round::Preferred => !stop.is_some_and(Stop::lacks_memory) && set.suits(engine, cases * call.inputs),
                Round::Fallbacks => is_fallback && stop.is_some_and(Stop::lacks_memory),
                Round::Rest => stop.is_some_and(|stop| matches!(stop.reason(), Reason::Memory { .. })),
            };
            if !is_due || failed.contains(&engine) || !set.holds(engine) {
                continue;
            }
            budget.note("engine", || match &setback {
                Some((earlier, stop)) => format!("{name} (auto: {} {stop})", set.info(*earlier).name),
                None if occasion.is_empty() => {
                    format!("{name} (auto: the first in order of preference that suits the case)")
                }
                None => format!("{name} (auto: {occasion})"),
            });
            let trial = trial_states.filter(|_| round == Round::Preferred).map(|states| budget.allowing(states));
            let stop = match attempt(set, engine, call, trial.as_ref().unwrap_or(budget)) {
                Err(Halt::Stopped(stop)) => stop,
                result => return result,
            };
            match stop.reason() {
                Reason::States { .. } if trial.is_some() && budget.spend(0).is_ok() => {}
                Reason::Capacity(_) | Reason::Memory { .. } | Reason::MachineMemory { .. } => failed.push(engine),
                _ => return Err(stop.into()),
            }
            // A refusal must not hide the lack of memory that led to it.
            if round == Round::Preferred || stop.lacks_memory() {
                setback = Some((engine, stop));
            }
        }
    }
    Err(setback.map_or_else(|| Stop::capacity("no engine takes this case"), |(_, stop)| stop).into())
}
