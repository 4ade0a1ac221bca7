//! Tries an export: compiles it with the compiler at hand, and sets its answers against the plugin's.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::probes::Probe;
use crate::base::files::write_scratch;
use crate::base::printable;
use crate::plugin::solver::{Selection, Solver};
use crate::tools::judge::compare::Comparison;
use crate::tools::judge::limits::Limits;
use crate::tools::judge::process::{Program, last_lines};

/// What became of an export.
#[derive(Default)]
pub(crate) struct Trial {
    /// Why the file must not be handed in.
    pub(crate) fault: Option<String>,
    /// What its engine said of the first input that it does not take.
    pub(super) refusal: Option<String>,
    pub(crate) warnings: Vec<String>,
}

/// Compiles the code to `main` in a folder, and gives the compiler's first error, if it has one.
pub(super) fn first_error(code: &str, folder: &Path, flags: &[&str]) -> std::io::Result<Option<String>> {
    write_scratch(&folder.join("main.rs"), code.as_bytes())?;
    let output = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(flags)
        .args(["--error-format=short", "main.rs"])
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()?;
    let messages = String::from_utf8_lossy(&output.stderr);
    match messages.lines().find(|line| line.starts_with("main.rs:")) {
        _ if output.status.success() => Ok(None),
        Some(error) => Ok(Some(printable(error))),
        None => Err(std::io::Error::other(printable(messages.lines().next().unwrap_or("it failed")))),
    }
}

/// An engine that cannot take an input says so at once, so a run that takes longer than this has shown enough.
const LIMITS: Limits =
    Limits { time: Some(Duration::from_millis(300)), memory: Some(1 << 30), states: None, output: None };

impl Trial {
    pub(super) fn of(code: &str, engine: usize, probes: &[Probe]) -> Trial {
        let mut trial = Trial::default();
        if let Err(why) = tempfile::tempdir().and_then(|folder| trial.run(code, folder.path(), engine, probes)) {
            trial.warnings.push(format!("the file is untried: {why}"));
        }
        trial
    }

    fn run(&mut self, code: &str, folder: &Path, engine: usize, probes: &[Probe]) -> std::io::Result<()> {
        // A judge optimises, and so does not check for overflow. Optimising would only make the trial longer.
        let compile = |edition: &str| first_error(code, folder, &["--edition", edition, "-Cdebug-assertions=off"]);
        if let Some(error) = compile("2021")? {
            if compile("2024")?.is_some() {
                self.fault = Some(format!("does not compile: {error}"));
                return Ok(());
            }
            self.warnings.push(format!("the file compiles only with --edition 2024, which few judges have: {error}"));
        }
        let program = Program::at(&folder.join("main"));
        let solver = Solver::for_trials(Selection::Engine(engine));
        let mut refusals = 0;
        let mut slow_scales = Vec::new();
        for probe in probes {
            if slow_scales.iter().filter(|&&scale| scale == probe.scale).count() == 2 {
                continue;
            }
            if !probe.input.fits(engine) {
                refusals += 1;
                let halt = probe.input.solve(&solver.alone(), &LIMITS.budget()).err();
                self.refusal = self.refusal.take().or(halt.map(|halt| halt.to_string()));
                continue;
            }
            let run = program.run_on(&[], probe.text.as_bytes(), &LIMITS).map_err(std::io::Error::other)?;
            let shown = || {
                format!(
                    "on this input:\n{}",
                    Vec::from_iter(probe.text.lines().take(10).map(|line| format!("{:.100}", printable(line))))
                        .join("\n")
                )
            };
            match run.status.code() {
                _ if run.excess().is_some() => slow_scales.push(probe.scale),
                Some(0) => {
                    let Ok(expected) = probe.input.solve(&solver.alone(), &LIMITS.budget()) else { continue };
                    if let Err(mismatch) =
                        Comparison::default().judge(expected.as_bytes(), &run.output, Some(&probe.input))
                    {
                        self.fault =
                            Some(format!("answers otherwise than the plugin ({}) {}", mismatch.difference, shown()));
                    }
                }
                Some(3) => {
                    refusals += 1;
                    let stop = probe.input.solve(&solver.alone(), &LIMITS.budget()).err();
                    let why = stop.map_or_else(|| printable(&last_lines(&run.errors)), |halt| halt.to_string());
                    self.refusal.get_or_insert(why);
                }
                _ => self.fault = Some(format!("fails ({}) {}", printable(&last_lines(&run.errors)), shown())),
            }
            if self.fault.is_some() {
                return Ok(());
            }
        }
        if let Some(why) = self.refusal.as_ref().filter(|_| refusals == probes.len()) {
            self.fault = Some(format!("takes none of the inputs that were tried: {why}"));
        }
        Ok(())
    }
}
