//! The cases of one file, with their types erased.

use super::auto::{self, EnginesOnCase, solve_case};
use super::guard::guarded;
use super::halt::Halt;
use super::model::{Counted, Model};
use super::solver::{Call, solve_all};
use super::{Engine, Film, Problem};
use crate::base::Budget;

/// What declares a case's models: [`Problem::model`], or a plan's own function.
pub(crate) type Declare<P> = for<'a> fn(&'a <P as Problem>::Case, &mut Model<'a>);

/// The cases of one file. No method lets a plugin's panic through.
pub(crate) trait Input: Sync {
    fn case_count(&self) -> usize;

    /// Whether the engine can take every case.
    fn fits(&self, engine: usize) -> bool;

    /// How far from `auto`'s choice the engine is, on the case where it is farthest.
    fn distance_from_choice(&self, engine: usize) -> f64;

    /// The whole output.
    fn solve(&self, call: &Call, budget: &Budget) -> Result<String, Halt>;

    /// One case's answer, with its replay put on `film`.
    fn replay(&self, case: usize, call: &Call, budget: &Budget, film: &mut Film) -> Result<String, Halt>;

    /// Builds the tables that may be worth keeping on disk.
    fn prepare(&self, call: &Call, budget: &Budget) -> Result<(), Halt>;

    /// `None` unless the case has a model.
    fn census(&self, case: usize, counts_classes: bool, budget: &Budget) -> Option<Result<Counted, Halt>>;

    /// Whether the case's census is that of a game, which has no layers.
    fn is_game(&self, case: usize) -> bool;

    /// The first promise that a model breaks; without one, the promises that could not be tested.
    fn check_models(&self, budget: &Budget) -> Result<Vec<String>, String>;

    /// For each case, the answer that the input states. Empty if it states none.
    fn stated_answers(&self) -> Vec<Option<String>>;

    /// The plugin's own verdict on an output, if it has a judge.
    fn judge(&self, expected: &str, found: &str) -> Ruling;
}

pub(super) struct Cases<'a, P: Problem> {
    pub(super) engines: &'a [Engine<P>],
    pub(super) declare: Declare<P>,
    pub(super) cases: Vec<P::Case>,
}

impl<P: Problem> Cases<'_, P> {
    fn written(&self, index: usize, answer: &P::Answer) -> Result<String, Halt> {
        P::confirm(&self.cases[index], answer).map_err(Halt::Refused)?;
        Ok(P::write(answer, index + 1) + "\n")
    }

    fn model_of<'a>(&self, case: &'a P::Case) -> Model<'a> {
        let mut model = Model::new();
        (self.declare)(case, &mut model);
        model
    }
}

impl<P: Problem> Input for Cases<'_, P> {
    fn case_count(&self) -> usize {
        self.cases.len()
    }

    fn fits(&self, engine: usize) -> bool {
        guarded(|| self.cases.iter().all(&self.engines[engine].holds)).unwrap_or(true)
    }

    fn distance_from_choice(&self, engine: usize) -> f64 {
        let distance = |case| auto::distance_from_choice(&EnginesOnCase::new(self.engines, case), engine);
        guarded(|| self.cases.iter().map(distance).fold(0.0, f64::max)).unwrap_or(0.0)
    }

    fn solve(&self, call: &Call, budget: &Budget) -> Result<String, Halt> {
        let answer = |index: usize, call: &Call| {
            let answer = solve_case(self.engines, &self.cases[index], self.cases.len(), call, budget)?;
            self.written(index, &answer)
        };
        let output = guarded(|| solve_all(self.cases.len(), &answer, call, budget)).map_err(Halt::Panicked)??;
        budget.check_time()?;
        Ok(output)
    }

    fn replay(&self, index: usize, call: &Call, budget: &Budget, film: &mut Film) -> Result<String, Halt> {
        let case = &self.cases[index];
        guarded(|| {
            let answer = solve_case(self.engines, case, self.cases.len(), call, &budget.clone().with_witness())?;
            budget.check_time()?;
            film.area().apply(|| {
                P::replay(case, &answer, film);
                self.model_of(case).complete(&answer, film, &budget.off_the_record());
            });
            film.stop.take().map_or_else(|| self.written(index, &answer), |stop| Err(stop.into()))
        })
        .map_err(Halt::Panicked)?
    }

    fn prepare(&self, call: &Call, budget: &Budget) -> Result<(), Halt> {
        let prepare = |case| auto::prepare(&EnginesOnCase::new(self.engines, case), call, budget);
        guarded(|| self.cases.iter().try_for_each(prepare)).map_err(Halt::Panicked)?
    }

    fn census(&self, case: usize, counts_classes: bool, budget: &Budget) -> Option<Result<Counted, Halt>> {
        guarded(|| {
            let mut model = Model::new();
            model.counts_classes = counts_classes;
            (self.declare)(&self.cases[case], &mut model);
            Some(model.census(budget)?.map_err(Halt::from))
        })
        .unwrap_or_else(|panic| Some(Err(Halt::Panicked(panic))))
    }

    fn is_game(&self, case: usize) -> bool {
        guarded(|| self.model_of(&self.cases[case]).is_game()).unwrap_or(false)
    }

    fn check_models(&self, budget: &Budget) -> Result<Vec<String>, String> {
        let check_all = || {
            let mut untested = Vec::new();
            for case in &self.cases {
                for check in &self.model_of(case).checks {
                    untested.extend(check(budget)?);
                }
            }
            Ok(untested)
        };
        guarded(check_all).map_err(|panic| Halt::Panicked(panic).to_string())?
    }

    fn stated_answers(&self) -> Vec<Option<String>> {
        let stated = || self.cases.iter().map(P::stated_answer);
        guarded(|| if stated().any(|answer| answer.is_some()) { stated().collect() } else { Vec::new() })
            .unwrap_or_default()
    }

    fn judge(&self, expected: &str, found: &str) -> Ruling {
        let judge = |case: usize, expected: &str, found: &str| P::judge(&self.cases[case], expected, found);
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
