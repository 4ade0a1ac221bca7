//! Whether an input shows a fault: in a program against its reference, or among a plugin's engines.

use std::cell::Cell;
use std::time::Instant;

use crate::base::files::Error;
use crate::base::{Reason, Stop, printable};
use crate::plugin::cases::Input;
use crate::plugin::halt::Halt;
use crate::plugin::solver::{Selection, Solver};
use crate::tools::generate::Generator;
use crate::tools::host::signals::interrupted;
use crate::tools::judge::compare::Comparison;
use crate::tools::judge::limits::Limits;
use crate::tools::judge::process::Program;
use crate::tools::judge::verdict::{Fault, Verdict};

/// A fault, and the input that shows it.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) input: Vec<u8>,
    pub(crate) verdict: Verdict,
    /// The engine or the program at fault, and the one that it was compared with.
    pub(crate) culprit: String,
    pub(crate) reference: String,
    pub(crate) expected: Vec<u8>,
    pub(crate) found: Vec<u8>,
    pub(crate) details: String,
}

/// What one input showed.
pub(crate) enum Finding {
    Sound,
    Fault(Box<Failure>),
    /// Too few engines could solve it within the limits for a comparison.
    Unchecked,
}

/// What one solver made of an input.
pub(super) struct Attempt {
    /// `None` if it ran into a limit.
    pub(super) answer: Option<Vec<u8>>,
    pub(super) states: u64,
}

pub(crate) struct Oracle<'a> {
    pub(crate) plugin: Option<Generator<'a>>,
    /// What is tested; without it, the plugin's engines.
    pub(crate) suspect: Option<&'a Program>,
    /// What is trusted; without it, the plugin.
    pub(crate) reference: Option<&'a Program>,
    pub(crate) comparison: Comparison,
    pub(crate) limits: Limits,
    /// When the plugin's engines must give up.
    pub(crate) deadline: Cell<Option<Instant>>,
    /// One for `auto`, then one for each engine.
    solvers: Vec<Solver>,
}

/// An engine that would take longer than this sits the input out. States, unlike seconds, are the same everywhere.
const ENGINE_STATES: u64 = 1_000_000;

/// So does one that would take more memory than this.
const ENGINE_MEMORY: u64 = 256 << 20;

fn broken_reference(name: &str, why: impl std::fmt::Display, input: &[u8]) -> Error {
    let shown = |text: &str| Vec::from_iter(text.lines().take(30).map(printable)).join("\n");
    let why = shown(&why.to_string());
    let input = shown(&String::from_utf8_lossy(&input[..input.len().min(2000)]));
    Error::Usage(format!(
        "the reference ({}) failed, so the run cannot go on: {why}\nits input:\n{input}",
        printable(name)
    ))
}

impl<'a> Oracle<'a> {
    pub(crate) fn new(plugin: Option<Generator<'a>>, limits: Limits) -> Self {
        let engines = plugin.map_or(0, |generator| generator.plugin.engines().count());
        let solvers =
            [Selection::Auto].into_iter().chain((0..engines).map(Selection::Engine)).map(Solver::for_trials).collect();
        let comparison = Comparison::default();
        Oracle { plugin, suspect: None, reference: None, comparison, limits, deadline: Cell::new(None), solvers }
    }

    pub(crate) fn is_out_of_time(&self) -> bool {
        self.deadline.get().is_some_and(|deadline| Instant::now() >= deadline) || interrupted()
    }

    /// Runs one solver within the allowance. A fault is an error.
    fn attempt(&self, input: &Input, solver: usize) -> Result<Attempt, Halt> {
        // Where a program is tested, the user's limits are the program's.
        let (own, states) = match self.suspect {
            Some(_) => (Limits::default(), 50 * ENGINE_STATES),
            None => (self.limits, ENGINE_STATES),
        };
        let mut limits = own.or(Limits { states: Some(states), memory: Some(ENGINE_MEMORY), ..Limits::default() });
        let time_left = self.deadline.get().map(|deadline| deadline.saturating_duration_since(Instant::now()));
        limits.time = limits.time.into_iter().chain(time_left).min();
        let budget = limits.budget();
        match input.solve(&self.solvers[solver].alone(), &budget) {
            Err(halt) if Verdict::of(&halt) == Verdict::RuntimeError => Err(halt),
            result => Ok(Attempt { answer: result.ok().map(String::into_bytes), states: budget.states() }),
        }
    }

    /// Why `auto` gives no answer, with ample states but little memory.
    pub(crate) fn stop_of_auto(&self, input: &Input) -> Option<Stop> {
        let limits = Limits { states: Some(50 * ENGINE_STATES), memory: Some(ENGINE_MEMORY), ..self.limits };
        input.solve(&self.solvers[0].alone(), &limits.budget()).err()?.stop().cloned()
    }

    /// Why the engine turns the input down once it has begun, whatever the limits.
    pub(crate) fn refusal(&self, input: &Input, selection: Selection) -> Option<Stop> {
        let solver = match selection {
            Selection::Auto => 0,
            Selection::Engine(engine) => engine + 1,
        };
        let halt = input.solve(&self.solvers[solver].alone(), &self.limits.budget()).err()?;
        halt.stop().filter(|stop| matches!(stop.reason(), Reason::Capacity(_))).cloned()
    }

    fn parse(&self, text: &[u8]) -> Result<Option<Input<'a>>, Error> {
        let parse = |own: Generator<'a>| {
            own.plugin
                .parse(text, false, own.params)
                .map_err(|failure| broken_reference(own.plugin.name(), failure, text))
        };
        self.plugin.map(parse).transpose()
    }

    /// The plugin's answer and its states, for the explorer. A fault is left for [`Oracle::test`] to report.
    pub(super) fn run_plugin(&self, text: &[u8]) -> Attempt {
        let attempt = self.parse(text).ok().flatten().and_then(|input| self.attempt(&input, 0).ok());
        attempt.unwrap_or(Attempt { answer: Some(b"a fault".to_vec()), states: 0 })
    }

    pub(crate) fn test(&self, text: &[u8]) -> Result<Finding, Error> {
        let input = self.parse(text)?;
        let name = self.plugin.map_or("", |own| own.plugin.name());
        let Some(suspect) = self.suspect else {
            return Ok(input.map_or(Finding::Unchecked, |input| self.test_engines(text, &input, None)));
        };
        let (reference, expected) = match (self.reference, &input) {
            (Some(program), _) => {
                let run = program.run_on(&[], text, &Limits::default())?;
                if let Some(fault) = run.failure() {
                    return Err(broken_reference(&program.text, fault.why, text));
                }
                (program.text.as_str(), run.output)
            }
            (None, Some(input)) => {
                let attempt = self.attempt(input, 0).map_err(|halt| broken_reference(name, halt, text))?;
                let Some(answer) = attempt.answer else { return Ok(Finding::Unchecked) };
                (name, answer)
            }
            (None, None) => return Ok(Finding::Unchecked),
        };
        let run = suspect.run_on(&[], text, &self.limits)?;
        let Some(Fault { verdict, why: details }) =
            run.failure().or_else(|| self.mismatch(&expected, &run.output, input.as_ref()))
        else {
            return Ok(Finding::Sound);
        };
        Ok(Finding::Fault(Box::new(Failure {
            input: text.into(),
            verdict,
            culprit: suspect.text.clone(),
            reference: reference.into(),
            expected,
            found: run.output,
            details,
        })))
    }

    fn mismatch(&self, expected: &[u8], found: &[u8], input: Option<&Input>) -> Option<Fault> {
        let wrong = self.comparison.judge(expected, found, input).err()?;
        let remark = wrong.remark.map_or(String::new(), |remark| format!("\n{remark}"));
        Some(Fault { verdict: Verdict::WrongAnswer, why: format!("{}{remark}", wrong.difference) })
    }

    /// Sets every engine against the known answer, or else against the first engine that has one.
    pub(crate) fn test_engines(&self, text: &[u8], input: &Input, known: Option<&[u8]>) -> Finding {
        let mut trusted = known.map(|answer| ("the sample's answer", answer.to_vec()));
        let mut compared = false;
        for (engine, name) in self
            .plugin
            .iter()
            .flat_map(|own| own.plugin.engines())
            .enumerate()
            .filter(|&(engine, _)| input.fits(engine))
        {
            let answer = self.attempt(input, engine + 1).map(|attempt| attempt.answer);
            let (found, fault) = match (answer, &trusted) {
                (Err(halt), _) => (Vec::new(), Some(Fault { verdict: Verdict::RuntimeError, why: halt.to_string() })),
                (Ok(None), _) => continue,
                (Ok(Some(found)), None) => {
                    trusted = Some((name, found));
                    continue;
                }
                (Ok(Some(found)), Some((_, expected))) => {
                    let fault = self.mismatch(expected, &found, Some(input));
                    (found, fault)
                }
            };
            if let Some(Fault { verdict, why: details }) = fault {
                let (reference, expected) = trusted.unwrap_or_default();
                return Finding::Fault(Box::new(Failure {
                    input: text.into(),
                    verdict,
                    culprit: name.into(),
                    reference: reference.into(),
                    expected,
                    found,
                    details,
                }));
            }
            compared = true;
        }
        if compared { Finding::Sound } else { Finding::Unchecked }
    }
}
