//! The cases of one file.

use std::any::Any;

use super::auto::{self, Choice};
use super::erased::{AnyCase, CaseList};
use super::guard::guarded;
use super::halt::Halt;
use super::model::{Counted, Coverage, Model};
use super::solver::{Call, solve_all};
use super::{Film, Plugin};
use crate::base::{Budget, Stop};

/// The cases of one file. No method lets a plugin's panic through.
pub(crate) struct Input<'a> {
    pub(super) plugin: &'a Plugin,
    pub(super) cases: Box<dyn CaseList>,
}

impl Input<'_> {
    fn all(&self) -> impl Iterator<Item = &AnyCase> {
        (0..self.cases.len()).map(|index| self.cases.get(index))
    }

    fn choice(&self, index: usize) -> Choice<'_> {
        Choice { blueprint: &self.plugin.blueprint, case: self.cases.get(index), cases: self.cases.len() }
    }

    fn written(&self, index: usize, answer: &dyn Any) -> Result<String, Halt> {
        let text = (self.plugin.format.write)(self.cases.get(index), answer, index + 1).map_err(Halt::Refused)?;
        if text.contains("NaN") && text.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == "NaN") {
            let finding = "its answer holds NaN, which is no number".to_string();
            return Err(Stop::broken(finding, "look for 0.0 / 0.0, or infinity less infinity").into());
        }
        Ok(text + "\n")
    }

    fn model_of<'m>(&'m self, case: &'m AnyCase) -> Model<'m> {
        let mut model = Model::new(self.plugin.step_names.as_deref());
        self.plugin.blueprint.declare(case, &mut model);
        model
    }

    pub(crate) fn case_count(&self) -> usize {
        self.cases.len()
    }

    /// By how much the plugin lets a number in an answer differ.
    pub(crate) fn tolerance(&self) -> Option<f64> {
        self.plugin.about.tolerance
    }

    /// Whether the engine can take every case.
    pub(crate) fn fits(&self, engine: usize) -> bool {
        guarded(|| self.all().all(|case| self.plugin.blueprint.engines[engine].holds(case))).unwrap_or(true)
    }

    /// How far from `auto`'s choice the engine is, on the case where it is farthest.
    pub(crate) fn distance_from_choice(&self, engine: usize) -> f64 {
        let distances = (0..self.cases.len()).map(|index| self.choice(index).distance(engine));
        guarded(|| distances.fold(0.0, f64::max)).unwrap_or(0.0)
    }

    /// The whole output.
    pub(crate) fn solve(&self, call: &Call, budget: &Budget) -> Result<String, Halt> {
        let budget = &budget.clone().in_batch_of(self.cases.len() * call.inputs);
        let answer = |index: usize, call: &Call| match auto::solve(self.choice(index), call, budget) {
            // It would not say which case it is about.
            Err(Halt::Stopped(stop)) if self.cases.len() > 1 => Err(stop.showing_nothing().into()),
            answer => self.written(index, &*answer?),
        };
        let output = guarded(|| solve_all(self.cases.len(), &answer, call, budget)).map_err(Halt::Panicked)??;
        budget.check_time()?;
        Ok(output)
    }

    /// One case's answer, with its replay put on `film` if there is one.
    pub(crate) fn answer(
        &self,
        index: usize,
        call: &Call,
        budget: &Budget,
        film: Option<&mut Film>,
    ) -> Result<String, Halt> {
        let budget = budget.clone().in_batch_of(self.cases.len());
        let budget = &if film.is_some() { budget.with_witness() } else { budget };
        guarded(|| {
            let answer = auto::solve(self.choice(index), call, budget)?;
            budget.check_time()?;
            match film {
                Some(film) => self.filmed(index, &*answer, film, &budget.off_the_record()),
                None => self.written(index, &*answer),
            }
        })
        .map_err(Halt::Panicked)?
    }

    /// The best answer that a stop of this case holds, with its replay put on `film`.
    pub(crate) fn best_so_far(&self, index: usize, stop: &Stop, film: &mut Film) -> Option<String> {
        let written = || {
            let answer = self.plugin.blueprint.best_so_far?(self.cases.get(index), stop)?;
            self.filmed(index, &*answer, film, &Budget::unlimited()).ok()
        };
        guarded(written).ok()?
    }

    fn filmed(&self, index: usize, answer: &dyn Any, film: &mut Film, budget: &Budget) -> Result<String, Halt> {
        let case = self.cases.get(index);
        film.area().apply(|| {
            if let Some(replay) = &self.plugin.blueprint.replay {
                replay(case, answer, film);
            }
            self.model_of(case).complete(answer, film, budget);
        });
        film.stop.take().map_or_else(|| self.written(index, answer), |stop| Err(stop.into()))
    }

    /// Builds the tables that may be worth keeping on disk.
    pub(crate) fn prepare(&self, call: &Call, budget: &Budget) -> Result<(), Halt> {
        let prepare = |index| auto::prepare(self.choice(index), call, budget);
        guarded(|| (0..self.cases.len()).try_for_each(prepare)).map_err(Halt::Panicked)?
    }

    /// `None` unless the case has a model.
    pub(crate) fn census(&self, case: usize, counts_classes: bool, budget: &Budget) -> Option<Result<Counted, Halt>> {
        let budget = &self.plugin.blueprint.storing(budget.clone());
        guarded(|| Some(self.model_of(self.cases.get(case)).census(counts_classes, budget)?.map_err(Halt::from)))
            .unwrap_or_else(|panic| Some(Err(Halt::Panicked(panic))))
    }

    /// Whether the case's census is that of a game, which has no layers.
    pub(crate) fn is_game(&self, case: usize) -> bool {
        guarded(|| self.model_of(self.cases.get(case)).is_game()).unwrap_or(false)
    }

    /// Fails with the first false declaration.
    pub(crate) fn check_models(&self, coverage: &mut Coverage, is_large: bool, budget: &Budget) -> Result<(), String> {
        let budget = &self.plugin.blueprint.storing(budget.clone());
        let mut cases = self.all().take(if is_large { 1 } else { usize::MAX });
        let check_all = || cases.try_for_each(|case| self.model_of(case).run_checks(coverage, is_large, budget));
        guarded(check_all).map_err(|panic| Halt::Panicked(panic).to_string())?
    }

    /// For each case, the answer that the input states. Empty if it states none.
    pub(crate) fn stated_answers(&self) -> Vec<Option<String>> {
        let stated = || self.all().map(self.plugin.format.stated_answer);
        guarded(|| if stated().any(|answer| answer.is_some()) { stated().collect() } else { Vec::new() })
            .unwrap_or_default()
    }

    /// The plugin's own verdict on an output, if it has a judge.
    pub(crate) fn judge(&self, expected: &str, found: &str) -> Ruling {
        let judge = |case: usize, expected: &str, found: &str| {
            (self.plugin.format.judge)(self.cases.get(case), expected, found)
        };
        judge_all(self.cases.len(), &judge, expected.trim_end(), found.trim_end())
    }
}

pub(crate) type Ruling = Option<Result<(), String>>;

/// In a file of many cases, each case is judged on its own line.
fn judge_all(cases: usize, judge: &dyn Fn(usize, &str, &str) -> Ruling, expected: &str, found: &str) -> Ruling {
    guarded(|| match cases {
        1 => judge(0, expected, found),
        _ if [expected, found].iter().any(|text| text.lines().count() != cases) => None,
        _ => {
            let lines = expected.lines().map(str::trim_end).zip(found.lines().map(str::trim_end));
            let differing = lines.enumerate().filter(|(_, (expected, found))| expected != found);
            differing
                .map(|(case, (expected, found))| judge(case, expected, found))
                .find(|verdict| *verdict != Some(Ok(())))
                .unwrap_or(Some(Ok(())))
        }
    })
    .unwrap_or_else(|panic| Some(Err(format!("the plugin's judge panicked: {panic}"))))
}
