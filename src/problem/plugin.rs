//! A problem with its types erased.

use std::error::Error;

use super::choice::solve_case;
use super::engine::EngineInfo;
use super::guard::guarded;
use super::model::{Counted, Model};
use super::solver::{Call, Halt, Solver, solve_all};
use super::{About, Engine, Film, Problem};
use crate::input::chooser::Chooser;
use crate::input::{Params, heading, read_whole};
use crate::{Budget, InputError};

/// A [`Problem`] as the commands see it.
pub struct Plugin {
    pub(crate) about: About,
    pub(crate) engines: Vec<EngineInfo>,
    /// The path of the problem's type, by which `export` finds its source.
    pub(crate) type_name: &'static str,
    problem: Box<dyn Erased>,
}

/// The warning about a file of no bytes that a plugin has taken: it is more often a failed download than a case.
pub(crate) const EMPTY_INPUT: &str = "the input is empty";

/// Why an input gave no cases.
#[derive(Debug)]
pub(crate) enum ParseFailure {
    Malformed(InputError),
    Panicked(String),
}

impl std::fmt::Display for ParseFailure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            ParseFailure::Malformed(error) => error.fmt(f),
            ParseFailure::Panicked(panic) => write!(f, " the plugin's reader panicked: {panic}"),
        }
    }
}

impl Plugin {
    /// A problem with its own engines.
    pub fn of<P: Problem>() -> Self {
        Self::with_engines::<P>([])
    }

    /// A problem with more engines after its own: the way to race an engine of yours on a bundled model.
    /// One that has the name of an earlier engine takes its place.
    pub fn with_engines<P: Problem>(more: impl IntoIterator<Item = Engine<P>>) -> Self {
        let mut engines = P::engines();

        for mut engine in more {
            engine.info.is_added = true;
            match engines.iter_mut().find(|other| other.info.name == engine.info.name) {
                Some(namesake) => *namesake = engine,
                None => engines.push(engine),
            }
        }
        let info = engines.iter().map(|engine| engine.info.clone()).collect();
        Plugin { about: P::about(), engines: info, type_name: std::any::type_name::<P>(), problem: Box::new(engines) }
    }

    /// With another default for a parameter: the way for a test to [`solve`](Plugin::solve) a second part.
    ///
    /// # Panics
    /// Unless the problem declares the parameter, and allows the value.
    pub fn with_param(mut self, name: &str, value: i64) -> Self {
        let param = self.about.params.iter_mut().find(|param| param.name == name && param.range.contains(&value));
        let param = param.unwrap_or_else(|| panic!("the problem does not allow {name}={value}"));
        if std::mem::replace(&mut param.default, value) != value {
            // Their answers are for the old default.
            self.about.samples = &[];
        }
        self
    }

    /// The problem's name.
    pub fn name(&self) -> &'static str {
        self.about.name
    }

    /// The names of its engines, without `auto`.
    pub fn engines(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.engines.iter().map(|engine| engine.name)
    }

    /// Solves an input as the `solve` command does, by the named engine or `"auto"`.
    /// The error is an [`InputError`], a [`Stop`](crate::Stop) or a message.
    pub fn solve(&self, input: &[u8], engine: &str, budget: &Budget) -> Result<String, Box<dyn Error + Send + Sync>> {
        let solver = Solver::single(self.engine_named(engine).ok_or(format!("there is no engine `{engine}`"))?);
        let cases = self.parse(input, false, &self.about.default_params()).map_err(|failure| match failure {
            ParseFailure::Malformed(error) => Box::<dyn Error + Send + Sync>::from(error),
            panicked => panicked.to_string().into(),
        })?;
        cases.solve(&solver.alone(), budget).map_err(|halt| match halt {
            Halt::Stopped(stop) => stop.into(),
            other => other.to_string().into(),
        })
    }

    /// The engine's place in the list, or `Some(None)` for `auto`.
    pub(crate) fn engine_named(&self, name: &str) -> Option<Option<usize>> {
        if name == "auto" { Some(None) } else { self.engines().position(|other| other == name).map(Some) }
    }

    pub(crate) fn parse(
        &self,
        bytes: &[u8],
        strict: bool,
        params: &Params,
    ) -> Result<Box<dyn Input + '_>, ParseFailure> {
        let parse = |bytes: &[u8]| guarded(|| self.problem.parse(bytes, strict, params));
        let is_read = |rest: &[u8]| matches!(parse(rest), Ok(Ok(_)));
        parse(bytes)
            .map_err(ParseFailure::Panicked)?
            .map_err(|error| ParseFailure::Malformed(heading::blame(error, bytes, &is_read)))
    }

    /// Runs the plugin's reader on a generator, which then holds the text.
    pub(crate) fn generate(&self, chooser: &mut Chooser) -> Result<(), ParseFailure> {
        guarded(|| self.problem.generate(chooser)).map_err(ParseFailure::Panicked)?.map_err(ParseFailure::Malformed)?;
        chooser.finish();
        Ok(())
    }
}

trait Erased: Send + Sync {
    fn parse(&self, bytes: &[u8], strict: bool, params: &Params) -> Result<Box<dyn Input + '_>, InputError>;
    fn generate(&self, chooser: &mut Chooser) -> Result<(), InputError>;
}

impl<P: Problem> Erased for Vec<Engine<P>> {
    fn parse(&self, bytes: &[u8], strict: bool, params: &Params) -> Result<Box<dyn Input + '_>, InputError> {
        Ok(Box::new(Cases { engines: self, cases: read_whole(bytes, strict, params, |input| P::read_all(input))? }))
    }

    fn generate(&self, chooser: &mut Chooser) -> Result<(), InputError> {
        match P::generate(chooser)? {
            Some(text) => chooser.text = text,
            None => return P::read_all(chooser).map(drop),
        }
        self.parse(chooser.text.as_bytes(), false, chooser.params).map(drop)
    }
}

/// The cases of one file. No method lets a plugin's panic through.
pub(crate) trait Input: Sync {
    fn case_count(&self) -> usize;

    /// Whether the engine can take every case.
    fn fits(&self, engine: usize) -> bool;

    /// Whether `auto` would consider the engine for every case.
    fn suits(&self, engine: usize) -> bool;

    /// Whether `auto` chooses otherwise in this call's batch than it would for this input alone.
    fn is_swayed_by_batch(&self, call: &Call) -> bool;

    /// The whole output.
    fn solve(&self, call: &Call, budget: &Budget) -> Result<String, Halt>;

    /// One case's answer, with its replay put on `film`.
    fn replay(&self, case: usize, call: &Call, budget: &Budget, film: &mut Film) -> Result<String, Halt>;

    /// Builds the tables that `auto` would use.
    fn prepare(&self, call: &Call, budget: &Budget) -> Result<(), Halt>;

    /// `None` unless there is one case, with a search model.
    fn census(&self, budget: &Budget) -> Option<Result<Counted, Halt>>;

    /// The first promise that a model breaks; without one, the promises that could not be tested.
    fn check_models(&self, budget: &Budget) -> Result<Vec<String>, String>;

    /// The plugin's own verdict on an output, if it has a judge.
    fn judge(&self, expected: &str, found: &str) -> Ruling;
}

struct Cases<'a, P: Problem> {
    engines: &'a [Engine<P>],
    cases: Vec<P::Case>,
}

fn model_of<P: Problem>(case: &P::Case) -> Model<'_> {
    let mut model = Model::new();
    P::model(case, &mut model);
    model
}

impl<P: Problem> Input for Cases<'_, P> {
    fn case_count(&self) -> usize {
        self.cases.len()
    }

    fn fits(&self, engine: usize) -> bool {
        guarded(|| self.cases.iter().all(self.engines[engine].holds)).unwrap_or(true)
    }

    fn suits(&self, engine: usize) -> bool {
        guarded(|| self.cases.iter().all(|case| (self.engines[engine].suits)(case, self.cases.len()))).unwrap_or(true)
    }

    fn is_swayed_by_batch(&self, call: &Call) -> bool {
        let count = self.cases.len();
        let differs = |case: &P::Case| {
            self.engines.iter().any(|engine| (engine.suits)(case, count * call.inputs) != (engine.suits)(case, count))
        };
        call.solver.engine.is_none() && guarded(|| self.cases.iter().any(differs)).unwrap_or(false)
    }

    fn solve(&self, call: &Call, budget: &Budget) -> Result<String, Halt> {
        let answer = |index: usize, call: &Call| {
            let answer = solve_case(self.engines, &self.cases[index], self.cases.len(), call, budget)?;
            Ok(P::write(&answer, index + 1) + "\n")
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
                model_of::<P>(case).complete(&answer, film, &budget.off_the_record());
            });
            film.stop.take().map_or(Ok(P::write(&answer, index + 1) + "\n"), |stop| Err(stop.into()))
        })
        .map_err(Halt::Panicked)?
    }

    fn prepare(&self, call: &Call, budget: &Budget) -> Result<(), Halt> {
        let pairs = self.cases.iter().flat_map(|case| self.engines.iter().map(move |engine| (case, engine)));
        let wanted = pairs.filter(|(case, engine)| (engine.holds)(case) && (engine.suits)(case, 1));
        let mut steps = wanted.filter_map(|(case, engine)| Some((case, engine.prepare.as_ref()?)));
        guarded(|| steps.try_for_each(|(case, prepare)| prepare(case, call, budget))).map_err(Halt::Panicked)?
    }

    fn census(&self, budget: &Budget) -> Option<Result<Counted, Halt>> {
        let [case] = &self.cases[..] else { return None };
        guarded(|| Some(model_of::<P>(case).census(budget)?.map_err(Halt::from)))
            .unwrap_or_else(|panic| Some(Err(Halt::Panicked(panic))))
    }

    fn check_models(&self, budget: &Budget) -> Result<Vec<String>, String> {
        let check_all = || {
            let mut untested = Vec::new();
            for case in &self.cases {
                for check in &model_of::<P>(case).checks {
                    untested.extend(check(budget)?);
                }
            }
            Ok(untested)
        };
        guarded(check_all).map_err(|panic| Halt::Panicked(panic).to_string())?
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
