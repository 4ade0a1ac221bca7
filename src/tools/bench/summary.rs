//! Each engine's results over many inputs.

use serde::Serialize;

use super::{Interval, Measurement};

/// One engine's line. Its times and its memory are of the cases that it solved.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Standing {
    pub(crate) engine: String,
    pub(crate) cases: usize,
    pub(crate) solved: usize,
    /// The geometric mean of its ratios to the best.
    pub(crate) ratio: Option<f64>,
    /// The same mean of the ends of their intervals. It is on the wide side, as if all cases erred the same way.
    pub(crate) ratio_interval: Option<Interval>,
    pub(crate) seconds: f64,
    /// The longest build. Each case has built its tables anew, which a batch would do once.
    pub(crate) table_seconds: f64,
    /// The highest peak that was measured.
    pub(crate) memory_bytes: Option<u64>,
}

fn geometric_mean(values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    let logs: Vec<f64> = values.map(|value| value.map(f64::ln)).collect::<Option<_>>()?;
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}

fn standing(engine: &str, rows: &[&Measurement]) -> Standing {
    let own = Vec::from_iter(rows.iter().filter(|row| row.engine == engine));
    let solved = Vec::from_iter(own.iter().filter(|row| row.verdict.passes()));
    let end = |end: fn(Interval) -> f64| geometric_mean(solved.iter().map(|row| row.ratio_interval.map(end)));
    let ends = end(|interval| interval.low).zip(end(|interval| interval.high));
    Standing {
        engine: engine.to_string(),
        cases: own.len(),
        solved: solved.len(),
        ratio: geometric_mean(solved.iter().map(|row| row.ratio)),
        ratio_interval: ends.map(|(low, high)| Interval { low, high }),
        seconds: solved.iter().map(|row| row.seconds).sum(),
        table_seconds: solved.iter().map(|row| row.table_seconds).fold(0.0, f64::max),
        memory_bytes: solved.iter().filter(|row| row.memory_is_measured).map(|row| row.memory_bytes).max(),
    }
}

/// A line for each engine: first those that failed least, and among them the fastest.
pub(crate) fn standings<'a>(rows: impl IntoIterator<Item = &'a Measurement>) -> Vec<Standing> {
    let rows = Vec::from_iter(rows);
    let mut engines = Vec::from_iter(rows.iter().map(|row| row.engine.as_str()));
    engines.sort_unstable();
    engines.dedup();
    let mut standings = Vec::from_iter(engines.into_iter().map(|engine| standing(engine, &rows)));
    let failed = |standing: &Standing| standing.cases - standing.solved;
    let ratio = |standing: &Standing| standing.ratio.unwrap_or(f64::INFINITY);
    standings.sort_by(|a, b| failed(a).cmp(&failed(b)).then(ratio(a).total_cmp(&ratio(b))));
    standings
}
