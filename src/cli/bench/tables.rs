//! A benchmark's results as text.

use std::io::{self, Write};

use crate::base::{in_units, printable};
use crate::cli::output::{BOLD, Out, amount, duration, plural};
use crate::tools::bench::baseline::{Change, in_words};
use crate::tools::bench::summary::standings;
use crate::tools::bench::{Interval, Measurement};

fn or_dash(is_known: bool, text: String) -> String {
    if is_known { text } else { "-".to_string() }
}

fn ratio(value: Option<f64>) -> String {
    value.map_or("-".to_string(), |value| {
        format!("{value:.*}", if value < 10.0 { 2 } else { usize::from(value < 100.0) })
    })
}

fn interval(ends: Option<Interval>) -> String {
    ends.map_or("-".to_string(), |ends| format!("{} to {}", ratio(Some(ends.low)), ratio(Some(ends.high))))
}

fn memory(bytes: Option<u64>) -> String {
    match bytes {
        None => "not measured".to_string(),
        Some(0) => "none".to_string(),
        Some(bytes) => in_units(bytes),
    }
}

fn titles(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}

/// The rows of one input.
pub(super) fn print_case(out: &mut Out, rows: &[Measurement], has_baseline: bool) -> io::Result<()> {
    writeln!(out, "{}", out.styled(BOLD, printable(&rows[0].case)))?;
    let mut names =
        vec!["engine", "verdict", "time", "spread", "tables", "ratio", "95% interval", "states", "states/s", "memory"];
    names.extend(has_baseline.then_some("against the baseline"));
    let mut lines = vec![titles(&names)];
    for row in rows {
        let mut line = vec![
            printable(&row.engine),
            row.verdict.to_string(),
            duration(row.seconds),
            or_dash(row.turns.len() > 1, format!("±{:.1}%", 100.0 * row.spread_seconds / row.seconds)),
            or_dash(row.table_seconds > 0.0, duration(row.table_seconds)),
            ratio(row.ratio),
            interval(row.ratio_interval),
            or_dash(row.states > 0, row.states.to_string()),
            or_dash(row.states > 0, amount(row.states_per_second)),
            memory(row.memory_is_measured.then_some(row.memory_bytes)),
        ];
        line.extend(has_baseline.then(|| in_words(row)));
        lines.push(line);
    }
    out.table(&lines, 2)?;
    for row in rows {
        if let Some(message) = &row.message {
            writeln!(out, "  {}: {}", printable(&row.engine), printable(message))?;
        }
    }
    writeln!(out)
}

/// What must not be missed where the rows are too many to print: those that failed, and those that changed.
pub(super) fn print_findings(out: &mut Out, rows: &[Measurement], has_baseline: bool) -> io::Result<()> {
    let place = |row: &Measurement| format!("{} on {} {}", printable(&row.engine), row.problem, row.case);
    for row in rows {
        if let Some(message) = &row.message {
            writeln!(out, "{} {}: {}", out.verdict(row.verdict), place(row), printable(message))?;
        }
    }
    if has_baseline {
        for row in rows.iter().filter(|row| row.change.is_some_and(|change| change != Change::Same)) {
            writeln!(out, "{}: {}", place(row), in_words(row))?;
        }
        let [faster, slower, same, missing] = [Some(Change::Faster), Some(Change::Slower), Some(Change::Same), None]
            .map(|change| rows.iter().filter(|row| row.change == change).count());
        writeln!(out, "against the baseline: {faster} faster, {slower} slower, {same} the same, {missing} not in it")?;
    }
    writeln!(out)
}

/// Each engine over all inputs.
pub(super) fn print_summary(out: &mut Out, rows: &[Measurement]) -> io::Result<()> {
    let cases = rows.chunk_by(|a, b| a.problem == b.problem && a.case == b.case).count();
    let title = format!("{}, on {}", plural(cases, "case"), plural(rows[0].threads, "thread"));
    writeln!(
        out,
        "{}; a ratio is the geometric mean of the time against the best, with tables",
        out.styled(BOLD, title)
    )?;
    let mut lines = vec![titles(&["engine", "solved", "ratio", "95% interval", "time", "tables", "peak memory"])];
    lines.extend(standings(rows).into_iter().map(|standing| {
        vec![
            printable(&standing.engine),
            format!("{} of {}", standing.solved, standing.cases),
            ratio(standing.ratio),
            interval(standing.ratio_interval),
            or_dash(standing.solved > 0, duration(standing.seconds)),
            or_dash(standing.table_seconds > 0.0, duration(standing.table_seconds)),
            or_dash(standing.solved > 0, memory(standing.memory_bytes)),
        ]
    }));
    out.table(&lines, 1)
}
