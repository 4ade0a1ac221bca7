//! The choice of an engine for one case, and its fallbacks.
//!
//! There is one policy: the engines go by their estimates. A place in a list, or a hint, is an estimate too.

mod attempt;
mod estimated;

use attempt::Attempts;

use super::Blueprint;
use super::engine::AnyEngine;
use super::erased::{AnyAnswer, AnyCase};
use super::halt::Halt;
use super::plan::costs::{Estimate, Survey};
use super::solver::{Call, Selection};
use crate::base::{Budget, Reason, ShortVec, Stop};

/// The estimate of the first engine that has none of its own, and the step to the next: more than any real one.
const UNKNOWN_NANOS: f64 = 1e100;

/// The states of the beam's first turn, under `--best-so-far`.
const FIRST_BEAM_STATES: u64 = 20_000;

/// A case before its problem's engines, which are named by their places in the list.
#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    pub(crate) blueprint: &'a Blueprint,
    pub(crate) case: &'a AnyCase,
    /// The number of cases in the case's own file.
    pub(crate) cases: usize,
}

#[derive(Clone, Copy)]
struct Candidate {
    engine: usize,
    estimate: Estimate,
}

impl<'a> Choice<'a> {
    fn engine(&self, engine: usize) -> &'a AnyEngine {
        &self.blueprint.engines[engine]
    }

    fn holds(&self, engine: usize) -> bool {
        self.engine(engine).holds(self.case)
    }

    /// Every engine with its estimate, in the order of the list.
    fn candidates(&self) -> ShortVec<Candidate, 12> {
        let mut survey = Survey::default();
        self.blueprint.surveyors.iter().for_each(|surveyor| surveyor(self.case, &mut survey));
        let estimate_of = |place: usize, engine: &AnyEngine| match (&engine.costs, engine.estimate) {
            (Some(nanos), _) => Estimate::taking(nanos(self.case)),
            (None, Some(estimate)) => estimate(&survey),
            (None, None) => Estimate::taking(UNKNOWN_NANOS * (place + 1) as f64),
        };
        let engines = self.blueprint.engines.iter().enumerate();
        engines.map(|(place, engine)| Candidate { engine: place, estimate: estimate_of(place, engine) }).collect()
    }

    /// How far from `auto`'s choice an engine is for a case that comes alone. Less is nearer.
    pub(crate) fn distance(&self, engine: usize) -> f64 {
        let Estimate { nanos, table_nanos, trial_states, .. } = self.candidates()[engine].estimate;
        let engine = self.engine(engine);
        let is_sure = engine.suits(self.case, 1) && engine.info.trial_states.or(trial_states).is_none();
        if is_sure { nanos + table_nanos } else { nanos + UNKNOWN_NANOS * UNKNOWN_NANOS }
    }

    /// Adds what may work to the refusal of an engine that the user chose.
    fn advise(&self, stop: Stop, tried: usize) -> Stop {
        let others = (0..self.blueprint.engines.len()).filter(|&engine| engine != tried && self.holds(engine));
        let is_refusal = matches!(stop.reason(), Reason::Capacity(_));
        match others.min_by(|&a, &b| self.distance(a).total_cmp(&self.distance(b))) {
            Some(_) if stop.lacks_memory() => {
                stop.advising("another engine may need less: --engine auto tries them all".into())
            }
            // An engine that has met its limit only while running gives no hint of which other would not.
            Some(_) if is_refusal && self.holds(tried) => stop.advising("--engine auto tries the other engines".into()),
            Some(other) if is_refusal => stop.advising(format!("try --engine {}", self.engine(other).info.name)),
            _ => stop,
        }
    }
}

/// Solves a case with the engine that the call names, or with `auto`'s.
pub(crate) fn solve(choice: Choice, call: &Call, budget: &Budget) -> Result<AnyAnswer, Halt> {
    let with_witness = choice.blueprint.wants_witness.then(|| budget.clone().with_witness());
    let budget = with_witness.as_ref().unwrap_or(budget);
    let mut attempts = Attempts::new(choice, call, budget);
    let result = match call.solver.selection {
        Selection::Engine(engine) => {
            budget.note("engine", || choice.engine(engine).info.name.to_string());
            let answer = choice
                .holds(engine)
                .then(|| attempts.denied())
                .flatten()
                .unwrap_or_else(|| attempts.run(engine, budget));
            answer.map_err(|halt| match halt {
                Halt::Stopped(stop) => choice.advise(stop, engine).into(),
                other => other,
            })
        }
        Selection::Auto => match attempts.denied() {
            Some(answer) => {
                budget.note("engine", || "none (the case needs no search)".to_string());
                answer
            }
            None if budget.wants_best_so_far() => attempts.choose_for_any_time(),
            None => attempts.choose(),
        },
    };
    attempts.concluded(result)
}

/// Builds those tables of a case that may be worth keeping on disk.
pub(crate) fn prepare(choice: Choice, call: &Call, budget: &Budget) -> Result<(), Halt> {
    let attempts = Attempts::new(choice, call, budget);
    for (place, engine) in choice.blueprint.engines.iter().enumerate() {
        if engine.info.is_cacheable
            && engine.holds(choice.case)
            && engine.suits(choice.case, 1)
            && let Some(slot) = attempts.slot(place)
        {
            attempts.table(place, &slot, u64::MAX)?.table.as_ref().map_err(Stop::clone)?;
        }
    }
    Ok(())
}

impl Attempts<'_> {
    /// The answer, if the plan's `solvable` denies the case.
    fn denied(&self) -> Option<Result<AnyAnswer, Halt>> {
        let Choice { blueprint, case, .. } = self.choice;
        let solvable = blueprint.solvable.as_ref().filter(|solvable| !(solvable.holds)(case))?;
        let has_table = |&engine: &usize| {
            self.choice.engine(engine).info.is_lookup
                && self.choice.holds(engine)
                && self.slot(engine).and_then(|slot| slot.built()).is_some_and(|built| built.table.is_ok())
        };
        // A table that cannot take the case is no witness: its shape may hold only the states that have a solution.
        let by_table =
            (0..blueprint.engines.len()).find(has_table).and_then(|engine| self.run(engine, self.budget).ok());
        Some((solvable.deny)(case, by_table.as_deref().map(|answer| answer as _), self.budget).map_err(Halt::from))
    }

    fn choose(&mut self) -> Result<AnyAnswer, Halt> {
        let mut ranking = self.choice.candidates();
        ranking.sort_by(|a, b| a.estimate.nanos.total_cmp(&b.estimate.nanos));
        let suited = ranking.iter().copied().filter(|candidate| self.suits(candidate.engine)).collect();
        if let Some(answer) = self.by_estimates(suited)? {
            return Ok(answer);
        }
        let answer = self.fall_back(&ranking)?;
        let failure = self.last_failure.take().map(|failure| failure.stop);
        answer.ok_or_else(|| failure.unwrap_or_else(|| Stop::capacity("no engine takes this case")).into())
    }

    /// Where an answer without proof is of use, the beam has a short turn first. If the engines that prove one sooner
    /// then need over three quarters of the time, it has the rest.
    fn choose_for_any_time(&mut self) -> Result<AnyAnswer, Halt> {
        let Attempts { choice, call, budget, .. } = *self;
        let is_beam = |&engine: &usize| choice.engine(engine).info.is_anytime && choice.holds(engine);
        let Some(beam) = (0..choice.blueprint.engines.len()).find(is_beam) else { return self.choose() };
        if (0..choice.blueprint.engines.len()).all(|other| choice.distance(beam) <= choice.distance(other)) {
            return self.choose();
        } else if let Some(answer) = self.try_engine(beam, Some(FIRST_BEAM_STATES))? {
            return Ok(answer);
        }
        let most_of_the_time =
            budget.time_left().map(|left| budget.clone().with_time(budget.elapsed() + left - left / 4));
        let mut exact = Attempts::new(choice, call, most_of_the_time.as_ref().unwrap_or(budget));
        let result = exact.choose();
        match exact.concluded(result) {
            Err(Halt::Stopped(stop)) if matches!(stop.reason(), Reason::Time { .. }) => {
                self.learn_from(&stop);
                budget.note("engine", || "beam (auto: three quarters of the time are over)".to_string());
                self.run(beam, budget)
            }
            result => result,
        }
    }

    fn suits(&self, engine: usize) -> bool {
        let Choice { case, cases, .. } = self.choice;
        let engine = self.choice.engine(engine);
        let suits = engine.suits(case, cases * self.call.inputs);
        if self.call.inputs > 1 && suits != engine.suits(case, cases) {
            self.call.note_swayed();
        }
        suits
    }

    /// Once memory has run short: the engines that are meant for that. Under a memory limit, the rest may do too.
    fn fall_back(&mut self, ranking: &[Candidate]) -> Result<Option<AnyAnswer>, Halt> {
        for wants_fallbacks in [true, false] {
            for &Candidate { engine, .. } in ranking {
                let info = &self.choice.engine(engine).info;
                let is_due = self.last_failure.as_ref().is_some_and(|failure| match failure.stop.reason() {
                    Reason::Memory { .. } => info.is_fallback || !wants_fallbacks,
                    Reason::MachineMemory { .. } => info.is_fallback,
                    _ => false,
                });
                if is_due
                    && self.is_open(engine)
                    && let Some(answer) = self.try_engine(engine, info.fallback_states)?
                {
                    return Ok(Some(answer));
                }
            }
        }
        Ok(None)
    }
}
