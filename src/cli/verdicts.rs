//! How `batch` and `merge` show their cases: a line each, a summary, and report files.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use serde_json::json;

use super::Exit;
use super::output::{Out, duration, plural, progress_bar};
use crate::base::files::{Error, write_with};
use crate::base::{in_units, printable};
use crate::input::decode;
use crate::tools::judge::process::SAMPLED_WELL;
use crate::tools::judge::verdict::{Report, Verdict};
use crate::tools::report::junit;
use crate::tools::report::pages::{self, Page};

#[derive(clap::Args, Clone, Debug, Default)]
pub(super) struct ReportArgs {
    /// Print one JSON object per case
    #[arg(long)]
    json: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a page of the verdicts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl ReportArgs {
    pub(super) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.junit.iter().chain(&self.html)
    }
}

pub(super) struct Listing<'a> {
    args: &'a ReportArgs,
    /// What is judged, for the page; empty where that is not known.
    subject: String,
    cases: usize,
    out: Out,
    bar: ProgressBar,
    tally: BTreeMap<Verdict, usize>,
    /// Kept only for report files.
    reports: Vec<Report>,
    /// The start of the input of each of the first failures, by its place in `reports`.
    inputs: BTreeMap<usize, String>,
    flushed: Instant,
}

/// Prints a case's line, and for a failure what went wrong.
fn print_report(out: &mut Out, report: &Report) -> io::Result<()> {
    write!(out, "{} {:>8}", out.verdict(report.verdict), duration(report.seconds))?;
    if let Some(cpu) = report.cpu_seconds {
        write!(out, " {:>8} cpu {:>10}", duration(cpu), report.memory_bytes.map_or("-".to_string(), in_units))?;
    }
    write!(out, "  {}", printable(&report.case))?;
    match report
        .answer
        .as_deref()
        .map(|answer| answer.split_once('\n').map_or((answer, ""), |(line, _)| (line, " ...")))
    {
        Some((line, more)) => writeln!(out, "  {}{more}", printable(line))?,
        None => writeln!(out)?,
    }
    report.details().iter().try_for_each(|line| writeln!(out, "    {}", printable(line)))
}

/// The first 2000 bytes of a file, as text.
fn start_of(path: &Path) -> Option<String> {
    let size = path.metadata().ok().filter(Metadata::is_file)?.len();
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(2000).read_to_end(&mut bytes).ok()?;
    // At the end it would be out of sight, and dots would look like a row of a grid.
    let warning = (size > 2000).then(|| format!("(only the first 2000 of {size} bytes are shown)"));
    Some(Vec::from_iter(warning.into_iter().chain(decode::text(&bytes).lines().map(printable))).join("\n"))
}

impl<'a> Listing<'a> {
    pub(super) fn new(args: &'a ReportArgs, subject: String, cases: usize) -> Self {
        let bar = progress_bar(cases as u64, "[{bar:30}] {pos}/{len} cases, {elapsed} {msg}");
        Listing {
            args,
            subject,
            cases,
            out: Out::new(),
            bar,
            tally: BTreeMap::new(),
            reports: Vec::new(),
            inputs: BTreeMap::new(),
            flushed: Instant::now(),
        }
    }

    pub(super) fn add(&mut self, input: &Path, report: Report) -> Result<(), Error> {
        *self.tally.entry(report.verdict).or_default() += 1;
        self.bar.inc(1);
        // In a large batch, a line for each accepted case would bury the failures.
        if self.args.json || report.verdict != Verdict::Accepted || report.message.is_some() || self.cases <= 200 {
            let is_due = !self.bar.is_hidden() || self.flushed.elapsed() > Duration::from_millis(50);
            self.bar.suspend(|| {
                if self.args.json {
                    self.out.json(&report)?
                } else {
                    print_report(&mut self.out, &report)?
                }
                if is_due {
                    self.flushed = Instant::now();
                    self.out.flush()?;
                }
                io::Result::Ok(())
            })?;
        }
        if self.args.html.is_some() && !report.verdict.passes() && self.inputs.len() < 2000 {
            self.inputs.extend(start_of(input).map(|text| (self.reports.len(), text)));
        }
        if self.args.files().next().is_some() {
            self.reports.push(report);
        }
        Ok(())
    }

    /// Prints the summary with a remark after it, and writes the report files.
    pub(super) fn finish(mut self, not_run: &[String], remark: &str) -> Result<Exit, Error> {
        self.bar.finish_and_clear();
        let judged: usize = self.tally.values().sum();
        let mut counts: Vec<String> = self.tally.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
        if judged < self.cases || judged == 0 {
            counts.push(format!("{} not run", self.cases - judged));
        }
        let mut summary = format!("{}: {}{remark}", plural(self.cases, "case"), counts.join(", "));
        if self.tally.contains_key(&Verdict::Done) {
            summary += "; DONE cases have no expected answer, and were not judged";
        }
        if self.args.json {
            self.out.flush().map(|()| say!("{summary}"))?
        } else {
            writeln!(self.out, "{summary}")?
        }
        self.out.flush()?;
        if let Some(path) = &self.args.junit {
            write_with(path, |file| {
                let mut file = BufWriter::new(file);
                junit::write(&mut file, &self.reports, not_run).and_then(|()| file.flush())
            })?;
        }
        if let Some(path) = &self.args.html {
            let reports = self.reports.iter().enumerate().map(|(place, report)| {
                let is_too_quick = report.cpu_seconds.is_some() && report.seconds < SAMPLED_WELL.as_secs_f64();
                json!({
                    "case": printable(&report.case),
                    "verdict": report.verdict,
                    "seconds": report.seconds,
                    "memory_bytes": report.memory_bytes.filter(|_| !is_too_quick),
                "is_too_quick": is_too_quick,
                    "details": Vec::from_iter(report.details().iter().map(|line| printable(line))),
                    "input": self.inputs.get(&place),
                })
            });
            let subject = printable(&self.subject);
            let data = json!({ "subject": subject, "summary": summary, "reports": Vec::from_iter(reports) });
            pages::write(path, Page::Batch, &data)?;
        }
        Ok(Exit::passing(self.tally.keys().all(|verdict| verdict.passes())))
    }
}

impl Drop for Listing<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
