//! From one case of a batch to its report.

use std::ffi::OsStr;
use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cases::{Case, Rules};
use super::checker::Checker;
use super::job::{Batch, Setup};
use super::limits::Limits;
use super::process::{Program, last_lines};
use super::stated;
use super::verdict::{Fault, Report, Verdict};
use crate::base::files::{Error, read_file, shown, write_case};
use crate::base::{Budget, Reason};
use crate::input::InputError;
use crate::plugin::cases::Input;
use crate::plugin::halt::Halt;
use crate::plugin::handle::{EMPTY_INPUT, ParseFailure};
use crate::plugin::solver::Call;
use crate::tools::host::signals::SuspensionWatch;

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

fn malformed(case: &Case, error: &InputError) -> Cut {
    Cut::failed(Verdict::Invalid, format!("{}:{error}", shown(case.place())))
}

/// A case as its plugin has read it.
struct Parsed<'a> {
    input: Input<'a>,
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
        let stated = parsed.as_ref().map_or_else(Vec::new, |parsed| parsed.input.stated_answers());
        if let Some(expected) = &expected {
            stated::agree_with(&stated, expected).map_err(|why| Cut::failed(Verdict::Invalid, why))?;
        }
        let (output, errors) = match (&batch.program, &parsed) {
            (Some(program), _) => {
                if let Some(parsed) = parsed.as_ref().filter(|_| expected.is_none()) {
                    let is_all_stated = !stated.is_empty() && stated.iter().all(Option::is_some);
                    let reference = if is_all_stated { Vec::new() } else { reference_answer(parsed)? };
                    expected = Some(stated::laid_over(&stated, &reference).unwrap_or(reference));
                }
                self.run(program)?
            }
            (None, Some(parsed)) => {
                let output = self.solve(parsed)?;
                expected = expected.or_else(|| stated::laid_over(&stated, &output));
                (output, Vec::new())
            }
            (None, None) => unreachable!("a case without a program has a plugin"),
        };
        if let Some(out) = &batch.out {
            write_case(&out.join(case.output_name()), &output)?;
            self.report.output_hash = Some(output_hash(&output));
        }

        if let Some(why) = rules.own_checker.as_ref().filter(|_| batch.checker.is_none()) {
            let is_same =
                |expected: &Vec<u8>| batch.comparison.over(rules.comparison).judge(expected, &output, None).is_ok();
            let likeness = if expected.as_ref().is_some_and(is_same) { "matches" } else { "differs from" };
            return Err(Cut::failed(Verdict::Invalid, format!("{why} (the output {likeness} the answer file)")));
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
            (None, _) if rules.has_answers && parsed.is_none() => {
                return Err(Cut::failed(Verdict::Invalid, "the package lacks this case's answer file"));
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
            ParseFailure::Malformed(error) => malformed(self.case, &error),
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
        let run = match &self.rules.given_files {
            Some(files) => program.run_among(files, &arguments, input, &self.limits)?,
            None => program.run(&arguments, input, &self.limits)?,
        };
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
            break match solved {
                Err(Halt::Refused(error)) => return Err(malformed(self.case, &error)),
                solved => solved?.into_bytes(),
            };
        };
        if self.limits.output.is_some_and(|limit| output.len() as u64 > limit) {
            return Err(Cut::failed(Verdict::OutputLimit, "passed the output limit"));
        }
        Ok(output)
    }

    fn compare(&mut self, expected: &[u8], output: &[u8], parsed: Option<&Parsed>) {
        let comparison = self.batch.comparison.over(self.rules.comparison);
        let Err(mismatch) = comparison.judge(expected, output, parsed.map(|parsed| &parsed.input)) else {
            self.report.verdict = Verdict::Accepted;
            return;
        };
        self.report.verdict = Verdict::WrongAnswer;
        self.report.difference = Some(mismatch.difference);
        if let Some(remark) = mismatch.remark {
            self.report.remark(remark);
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
            let jury = (!expected.is_empty()).then(|| judge(expected)).transpose()?;
            let is_jury_accepted = jury.as_ref().is_some_and(|jury| jury.verdict == Verdict::Accepted);
            match (ruling.points, jury.as_ref().and_then(|jury| jury.points)) {
                // testlib does not say what the full score is, so it is that of the expected answer.
                (Some(points), Some(full)) if points > 0.0 && points >= full => {
                    self.report.verdict = Verdict::Accepted;
                    self.report.difference = None;
                }
                (Some(_), Some(full)) => self.report.remark(format_args!("the expected answer gets {full} points")),
                (Some(points), None) if points > 0.0 && !is_jury_accepted => {
                    self.report.verdict = Verdict::Invalid;
                    self.report.remark("the full score is unknown: the answer file must be an output that earns it");
                }
                // An answer file need not be an output, so this proves nothing against the checker.
                _ if jury.is_some() && !is_jury_accepted => {
                    self.report.remark("warning: the checker also rejects the expected answer, so it may be at fault");
                }
                _ => {}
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
