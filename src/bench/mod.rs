//! Timing engines on the same input, and checking that they agree.

pub(crate) mod results;

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::host::Error;
use crate::host::machine::with_resident_growth;
use crate::judge::compare::Comparison;
use crate::judge::limits::Limits;
use crate::judge::process::Program;
use crate::judge::verdict::Verdict;
use crate::problem::cases::Input;
use crate::problem::solver::{Selection, Solver};

/// The version of [`Measurement`]'s stored form.
pub(crate) const VERSION: u32 = 1;

/// One engine on one input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Measurement {
    pub(crate) version: u32,
    pub(crate) problem: String,
    pub(crate) case: String,
    pub(crate) input_bytes: usize,
    pub(crate) threads: usize,
    pub(crate) engine: String,
    pub(crate) verdict: Verdict,
    /// The median of the runs, without the time for tables.
    pub(crate) seconds: f64,
    /// Half the distance between the first and the third quartile.
    pub(crate) spread_seconds: f64,
    pub(crate) runs: usize,
    pub(crate) table_seconds: f64,
    pub(crate) states: u64,
    pub(crate) states_per_second: f64,
    pub(crate) memory_bytes: u64,
    pub(crate) message: Option<String>,
}

/// Measures engines on one input.
pub(crate) struct Trial<'a> {
    pub(crate) problem: &'static str,
    pub(crate) case: &'a str,
    pub(crate) bytes: &'a [u8],
    pub(crate) input: &'a dyn Input,
    /// The answer file, or else the first answer that an engine gave, with where it comes from.
    pub(crate) expected: Option<(Vec<u8>, String)>,
    pub(crate) limits: Limits,
}

/// The median and the spread of repeated runs: at least five, and more of short ones, unless they take seconds.
fn repeat(first: Duration, mut run: impl FnMut() -> Duration) -> (f64, f64, usize) {
    let started = Instant::now();
    let mut times = Vec::new();
    while first < Duration::from_secs(2) && times.len() < 2000 {
        times.push(run().as_secs_f64());
        if started.elapsed() > Duration::from_millis(if times.len() < 5 { 2000 } else { 100 }) {
            break;
        }
    }
    // The first run met cold caches, so it counts only where runs are too long to repeat much.
    times.extend((times.len() < 5).then_some(first.as_secs_f64()));
    times.sort_by(f64::total_cmp);
    let quantile = |quarters: usize| {
        (times[(times.len() - 1) * quarters / 4] + times[((times.len() - 1) * quarters).div_ceil(4)]) / 2.0
    };
    (quantile(2), (quantile(3) - quantile(1)) / 2.0, times.len())
}

impl Trial<'_> {
    /// Runs one engine, or `auto`, with tables of its own.
    pub(crate) fn measure(&mut self, engine: Selection, name: &str) -> Measurement {
        let solver = Solver::for_trials(engine);
        let run = || {
            let budget = self.limits.budget();
            let result = self.input.solve(&solver.alone(), &budget);
            (budget.elapsed(), result, budget)
        };
        let ((first, result, budget), growth) = with_resident_growth(run);
        let tables = solver.table_cost();
        let timing = if result.is_ok() { repeat(first, || run().0) } else { (first.as_secs_f64(), 0.0, 1) };
        let outcome = match result {
            Ok(output) => self.verdict_on(output.into_bytes(), name),
            Err(halt) => (Verdict::of(&halt), Some(halt.to_string())),
        };
        let accounted = budget.peak_memory().max(tables.peak_memory);
        Measurement {
            table_seconds: tables.time.as_secs_f64(),
            states: budget.states(),
            states_per_second: budget.states() as f64 / timing.0.max(1e-9),
            // An engine that reserves nothing is measured from outside; small growth is only its code being paged in.
            memory_bytes: growth.filter(|&growth| accounted == 0 && growth >= 1 << 20).unwrap_or(accounted),
            ..self.row(name, timing, outcome)
        }
    }

    /// Runs another program. Its time includes its start and its reading, which an engine's does not.
    pub(crate) fn measure_program(&mut self, program: &Program) -> Result<Measurement, Error> {
        let run = || program.run_on(&[], self.bytes, &self.limits);
        let first = run()?;
        let timing = if first.failure().is_none() {
            repeat(first.wall, || run().map_or(first.wall, |again| again.wall))
        } else {
            (first.wall.as_secs_f64(), 0.0, 1)
        };
        let outcome = match first.failure() {
            Some(fault) => (fault.verdict, Some(fault.why)),
            None => self.verdict_on(first.output, &program.text),
        };
        Ok(Measurement { memory_bytes: first.memory.unwrap_or(0), ..self.row(&program.text, timing, outcome) })
    }

    fn row(
        &self,
        name: &str,
        (seconds, spread_seconds, runs): (f64, f64, usize),
        (verdict, message): (Verdict, Option<String>),
    ) -> Measurement {
        Measurement {
            version: VERSION,
            problem: self.problem.to_string(),
            case: self.case.to_string(),
            input_bytes: self.bytes.len(),
            threads: crate::platform::threads(),
            engine: name.to_string(),
            verdict,
            seconds,
            spread_seconds,
            runs,
            table_seconds: 0.0,
            states: 0,
            states_per_second: 0.0,
            memory_bytes: 0,
            message,
        }
    }

    fn verdict_on(&mut self, output: Vec<u8>, name: &str) -> (Verdict, Option<String>) {
        let Some((expected, source)) = &self.expected else {
            self.expected = Some((output, name.to_string()));
            return (Verdict::Done, None);
        };
        match Comparison::default().judge(expected, &output, Some(self.input)) {
            Ok(()) => (Verdict::Accepted, None),
            Err(wrong) => (Verdict::WrongAnswer, Some(format!("disagrees with {source} in {}", wrong.difference))),
        }
    }
}
