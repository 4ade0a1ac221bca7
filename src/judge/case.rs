//! From one case of a batch to its report.

use std::ffi::OsStr;
use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cases::{Case, Rules};
use super::checker::Checker;
use super::job::{Batch, Setup};
use super::limits::Limits;
use super::process::{Program, last_lines};
use super::verdict::{Fault, Report, Verdict};
use crate::host::files::{read_file, write_file};
use crate::host::signals::SuspensionWatch;
use crate::host::{Error, shown};
use crate::problem::cases::Input;
use crate::problem::halt::Halt;
use crate::problem::plugin::{EMPTY_INPUT, ParseFailure};
use crate::problem::solver::Call;
use crate::{Budget, Reason};

/// Why judging ended before a comparison.
pub(super) enum Cut {
    Failed(Fault),
    /// The case must be run again, alone.
    RunAlone,
    /// The whole batch cannot go on.
    Fatal(Error),
}

impl Cut {
    fn failed(verdict: Verdict, why: impl Into<String>) -> Cut {
        Cut::Failed(Fault { verdict, why: why.into() })
    }
}

impl From<Error> for Cut {
    fn from(error: Error) -> Self {
        Cut::Fatal(error)
    }
}

impl From<Halt> for Cut {
    fn from(halt: Halt) -> Self {
        if matches!(halt, Halt::RunAlone) { Cut::RunAlone } else { Cut::failed(Verdict::of(&halt), halt.to_string()) }
    }
}

pub(super) fn output_hash(output: &[u8]) -> u32 {
    xxhash_rust::xxh3::xxh3_64(output) as u32
}

fn unreadable(what: &str, case: &Case) -> impl FnOnce(std::io::Error) -> Cut {
    move |error| Cut::failed(Verdict::Invalid, format!("cannot read {what}{}: {error}", shown(case.place())))
}

/// A case as its plugin has read it.
struct Parsed<'a> {
    input: Box<dyn Input + 'a>,
    call: Call<'a>,
}

/// One case while it is judged.
struct CaseRun<'a> {
    batch: &'a Batch<'a>,
    case: &'a Case,
    rules: &'a Rules,
    limits: Limits,
    report: &'a mut Report,
}

impl Batch<'_> {
    /// Solves a case, by the plugin or by the program, and fills in the report.
    pub(super) fn judge(&self, number: usize, alone: bool, report: &mut Report) -> Result<(), Cut> {
        let (case, setup) = &self.cases[number];
        let no_rules = Rules::default();
        let rules = case.rules.as_deref().unwrap_or(&no_rules);
        let mut case_run = CaseRun { batch: self, case, rules, limits: self.limits.or(rules.limits), report };
        case_run.judge(setup.map(|setup| &self.setups[setup]), alone)
    }
}

impl<'a> CaseRun<'a> {
    fn judge(&mut self, setup: Option<&'a Setup<'a>>, alone: bool) -> Result<(), Cut> {
        let CaseRun { batch, case, rules, .. } = *self;
        if let Some(why) = rules.refusal.as_ref().or(batch.program.as_ref().and(rules.named_files.as_ref())) {
            return Err(Cut::failed(Verdict::Invalid, why));
        }
        let parsed = setup.map(|setup| self.parse(setup, alone)).transpose()?;
        let mut expected =
            case.answer.as_deref().map(read_file).transpose().map_err(unreadable("the answer of ", case))?;
        let (output, errors) = match (&batch.program, &parsed) {
            (Some(program), _) => {
                if let Some(parsed) = parsed.as_ref().filter(|_| expected.is_none()) {
                    expected = Some(reference_answer(parsed)?);
                }
                self.run(program)?
            }
            (None, Some(parsed)) => (self.solve(parsed)?, Vec::new()),
            (None, None) => unreachable!("a case without a program has a plugin"),
        };
        if let Some(out) = &batch.out {
            write_file(&out.join(case.output_name()), &output)?;
            self.report.output_hash = Some(output_hash(&output));
        }

        match (&expected, &batch.checker) {
            (Some(expected), Some(checker)) => self.ask(checker, expected, &output)?,
            (Some(expected), None) => self.compare(expected, &output, parsed.as_ref()),
            (None, _) if batch.requires_answers => {
                return Err(Cut::failed(
                    Verdict::Invalid,
                    "there is no answer file, and --require-answers asks for one",
                ));
            }
            // The plugin has solved the case, so its output is also the answer.
            (None, Some(checker)) if parsed.is_some() => self.ask(checker, &output, &output)?,
            (None, Some(_)) => {
                return Err(Cut::failed(Verdict::Invalid, "the checker needs an answer file; an empty one will do"));
            }
            (None, None) => {
                let start = &output[..output.len().min(200)];
                self.report.answer = Some(String::from_utf8_lossy(start).trim_end().to_string());
            }
        }
        if self.report.verdict == Verdict::WrongAnswer && !errors.trim_ascii().is_empty() {
            self.report.remark(format_args!("its standard error:\n{}", last_lines(&errors)));
        }
        Ok(())
    }

    fn parse(&mut self, setup: &'a Setup<'a>, alone: bool) -> Result<Parsed<'a>, Cut> {
        let bytes = read_file(&self.case.input).map_err(unreadable("", self.case))?;
        let input = setup.plugin.parse(&bytes, false, &setup.params).map_err(|failure| match failure {
            ParseFailure::Malformed(error) => {
                Cut::failed(Verdict::Invalid, format!("{}:{error}", shown(self.case.place())))
            }
            ParseFailure::Panicked(panic) => Halt::Panicked(panic).into(),
        })?;
        if bytes.is_empty() {
            self.report.remark(format_args!("warning: {EMPTY_INPUT}"));
        }
        Ok(Parsed { input, call: setup.solver.call(alone) })
    }

    /// The program's output and its standard error.
    fn run(&mut self, program: &Program) -> Result<(Vec<u8>, Vec<u8>), Cut> {
        let arguments = Vec::from_iter(self.rules.arguments.iter().map(OsStr::new));
        let input = File::open(&self.case.input).map_err(unreadable("", self.case))?;
        let run = program.run(&arguments, input, &self.limits)?;
        self.report.seconds = run.wall.as_secs_f64();
        self.report.cpu_seconds = Some(run.cpu.as_secs_f64());
        self.report.memory_bytes = run.memory;
        run.failure().map_or(Ok((run.output, run.errors)), |fault| Err(Cut::Failed(fault)))
    }

    /// The plugin's output.
    fn solve(&mut self, parsed: &Parsed) -> Result<Vec<u8>, Cut> {
        let is_swayed = AtomicBool::new(false);
        let mut call = parsed.call.reporting_sway(&is_swayed);
        let output = loop {
            let watch = SuspensionWatch::start();
            let budget = self.limits.budget();
            let solved = parsed.input.solve(&call, &budget);
            self.report.seconds = budget.elapsed().as_secs_f64();
            self.report.states = Some(budget.states());
            self.report.memory_bytes = Some(budget.peak_memory());
            let stop = solved.as_ref().err().and_then(Halt::stop);
            if watch.was_suspended(stop.is_some_and(|stop| matches!(stop.reason(), Reason::Time { .. }))) {
                continue;
            }
            // A case that passes alone must pass in any batch, so it gets the engines that it would have had alone.
            if stop.is_some_and(|stop| stop.is_limit()) && is_swayed.swap(false, Relaxed) {
                call = call.without_batch();
                continue;
            }
            break solved?.into_bytes();
        };
        if self.limits.output.is_some_and(|limit| output.len() as u64 > limit) {
            return Err(Cut::failed(Verdict::OutputLimit, "passed the output limit"));
        }
        Ok(output)
    }

    fn compare(&mut self, expected: &[u8], output: &[u8], parsed: Option<&Parsed>) {
        let comparison = self.batch.comparison.over(self.rules.comparison);
        let Err(mismatch) = comparison.judge(expected, output, parsed.map(|parsed| &*parsed.input)) else {
            self.report.verdict = Verdict::Accepted;
            return;
        };
        self.report.verdict = Verdict::WrongAnswer;
        self.report.difference = Some(mismatch.difference);
        if let Some(remark) = mismatch.remark {
            self.report.remark(remark);
        }
        if let Some(flags) = self.rules.own_checker {
            self.report.remark(format_args!("the package has its own checker, which may accept this: pass {flags}"));
        }
    }

    fn ask(&mut self, checker: &Checker, expected: &[u8], output: &[u8]) -> Result<(), Error> {
        let judge = |output: &[u8]| checker.judge(&self.case.input, expected, output, &self.rules.validator_flags);
        let ruling = judge(output)?;
        self.report.verdict = ruling.verdict;
        if !ruling.verdict.passes() && !ruling.comment.is_empty() {
            self.report.remark(ruling.comment);
        }
        if ruling.verdict == Verdict::WrongAnswer {
            let mismatch = self.batch.comparison.over(None).judge(expected, output, None).err();
            self.report.difference = mismatch.map(|mismatch| mismatch.difference);
            // An answer file need not be an output, so this proves nothing against the checker.
            if !expected.is_empty() && judge(expected)?.verdict != Verdict::Accepted {
                self.report.remark("warning: the checker also rejects the expected answer, so it may be at fault");
            }
        }
        Ok(())
    }
}

/// The plugin's answer, in place of an answer file. The limits are the program's, so the plugin goes without.
fn reference_answer(parsed: &Parsed) -> Result<Vec<u8>, Cut> {
    match parsed.input.solve(&parsed.call, &Budget::unlimited()) {
        Ok(answer) => Ok(answer.into_bytes()),
        Err(Halt::RunAlone) => Err(Cut::RunAlone),
        Err(halt) => {
            Err(Cut::failed(Verdict::RuntimeError, format!("the plugin gave no answer to compare with: {halt}")))
        }
    }
}
