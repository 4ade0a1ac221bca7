//! Benchmark results on disk, and as CSV.

use std::io::{self, Write};
use std::path::Path;

use serde_json::Value;

use super::{Measurement, VERSION};
use crate::base::files::{Error, read_file, shown};
use crate::base::printable;

pub(crate) fn as_json_lines(rows: &[Measurement]) -> String {
    rows.iter().map(|row| serde_json::to_string(row).unwrap_or_default() + "\n").collect()
}

pub(crate) fn load(path: &Path) -> Result<Vec<Measurement>, Error> {
    let bytes = read_file(path).map_err(Error::on("read", path))?;
    let text = crate::input::decode::text(&bytes);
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

const COLUMNS: [&str; 19] = [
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
    "ratio",
    "ratio_low",
    "ratio_high",
    "change",
    "change_ratio",
];

/// Text gets an apostrophe where a spreadsheet would take it for a formula.
pub(crate) fn write_csv(out: &mut impl Write, rows: &[Measurement]) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out as &mut dyn Write);
    csv.write_record(COLUMNS)?;
    for row in rows {
        let mut row = serde_json::to_value(row)?;
        row["ratio_low"] = row["ratio_interval"]["low"].clone();
        row["ratio_high"] = row["ratio_interval"]["high"].clone();
        let field = |column: &str| match &row[column] {
            Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
                format!("'{}", printable(text))
            }
            Value::String(text) => printable(text),
            Value::Null => String::new(),
            number => number.to_string(),
        };
        csv.write_record(COLUMNS.map(field))?;
    }
    csv.flush()
}
