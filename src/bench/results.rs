//! Benchmark results on disk, and what a comparison of two runs can say.

use std::io::{self, Write};
use std::path::Path;

use serde_json::Value;

use super::{Measurement, VERSION};
use crate::host::files::read_file;
use crate::host::{Error, shown};
use crate::input::printable;

/// Runs on one machine differ by this much even when their own spreads are tiny.
const LEAST_CHANGE: f64 = 0.1;

pub(crate) fn as_json_lines(rows: &[Measurement]) -> String {
    rows.iter().map(|row| serde_json::to_string(row).unwrap_or_default() + "\n").collect()
}

pub(crate) fn load(path: &Path) -> Result<Vec<Measurement>, Error> {
    let bytes = read_file(path).map_err(Error::on("read", path))?;
    let text = String::from_utf8_lossy(&crate::input::decode::to_utf8(&bytes)).into_owned();
    let parse = |line: &str| match serde_json::from_str::<Value>(line).map_err(|error| error.to_string())? {
        row if row["version"].is_u64() && row["version"] != VERSION => {
            Err(format!("it has format version {}", row["version"]))
        }
        row => serde_json::from_value(row).map_err(|error| error.to_string()),
    };
    let lines = text.lines().zip(1..).filter(|line| !line.0.trim().is_empty());
    lines
        .map(|(line, number)| {
            parse(line).map_err(|why| {
                Error::Usage(format!(
                    "{}:{number}: expected a result of `bench --save`: {}",
                    shown(path),
                    printable(&why)
                ))
            })
        })
        .collect()
}

/// How a measurement compares with its like in a baseline. A difference within the noise is no change.
pub(crate) fn change(row: &Measurement, baseline: &[Measurement]) -> String {
    let is_like = |old: &&Measurement| {
        (&old.problem, &old.case, &old.engine, old.threads, old.input_bytes)
            == (&row.problem, &row.case, &row.engine, row.threads, row.input_bytes)
    };
    match baseline.iter().find(is_like) {
        None => "not in the baseline".to_string(),
        Some(old) if old.verdict.passes() != row.verdict.passes() => format!("was {}", old.verdict),
        Some(old) if row.verdict.passes() => {
            // A run too long to repeat has no spread to go by.
            let floor = LEAST_CHANGE * if old.runs.min(row.runs) < 3 { 3.0 } else { 1.0 };
            let noise = (3.0 * (old.spread_seconds + row.spread_seconds)).max(floor * old.seconds.min(row.seconds));
            match row.seconds - old.seconds {
                more if more > noise => format!("{:.2}x slower", row.seconds / old.seconds),
                more if -more > noise => format!("{:.2}x faster", old.seconds / row.seconds),
                _ => "no change".to_string(),
            }
        }
        Some(_) => "no change".to_string(),
    }
}

const COLUMNS: [&str; 14] = [
    "problem",
    "case",
    "engine",
    "threads",
    "verdict",
    "seconds",
    "spread_seconds",
    "runs",
    "table_seconds",
    "states",
    "states_per_second",
    "memory_bytes",
    "input_bytes",
    "message",
];

/// Text is quoted, and gets an apostrophe where a spreadsheet would take it for a formula.
pub(crate) fn write_csv(out: &mut impl Write, rows: &[Measurement]) -> io::Result<()> {
    writeln!(out, "{}", COLUMNS.join(","))?;
    for row in rows {
        let row = serde_json::to_value(row)?;
        let field = |column: &str| match &row[column] {
            Value::String(text) => format!(
                "\"{}{}\"",
                if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" },
                printable(text).replace('"', "\"\"")
            ),
            Value::Null => String::new(),
            number => number.to_string(),
        };
        writeln!(out, "{}", COLUMNS.map(field).join(","))?;
    }
    Ok(())
}
