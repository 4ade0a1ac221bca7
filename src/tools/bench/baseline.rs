//! What a comparison with saved results can say.
//!
//! Those come from another moment, when the machine may have been faster or slower. The [`reference`](super::reference)
//! workload shows by how much, but no one can say which of its parts an engine resembles. So a row has changed only if
//! it has by the measure of every part.
//!
//! A shared machine also switches between two speeds, as a neighbour on the same core comes and goes. When the share of
//! each changes, any one quantile of a row's times can jump, but not its quick turns and its slow ones together.

use serde::{Deserialize, Serialize};

use super::quantiles::quantile;
use super::{Interval, Measurement, Turn};
use crate::tools::judge::verdict::Verdict;

/// The least ratio of times that counts as a change.
const LEAST_CHANGE: f64 = 1.15;
/// The same where a row has too few turns for one of them to have been undisturbed.
const LEAST_CHANGE_OF_FEW: f64 = 1.6;
const FEW_TURNS: usize = 4;
/// A time that changes by less than this has not changed. It is about what reading the clock takes.
const LEAST_SECONDS: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Change {
    Faster,
    Slower,
    Same,
}

/// A row's time against the baseline's, and what that means.
#[derive(Clone, Copy)]
struct Comparison {
    ratio: f64,
    change: Change,
}

impl Comparison {
    /// `usual` holds the ratios that noise or drift could give as well.
    fn new(ratio: f64, usual: Interval) -> Comparison {
        let change = if ratio > usual.high {
            Change::Slower
        } else if ratio < usual.low {
            Change::Faster
        } else {
            Change::Same
        };
        Comparison { ratio, change }
    }
}

fn is_like(old: &Measurement, row: &Measurement) -> bool {
    let is_same_input =
        old.input_bytes == row.input_bytes && (old.input_hash.is_none() || old.input_hash == row.input_hash);
    is_same_input
        && old.problem == row.problem
        && old.case == row.case
        && old.engine == row.engine
        && old.threads == row.threads
}

/// For a result that was saved without its turns.
fn by_spread(old: &Measurement, row: &Measurement) -> Comparison {
    let least_share = if old.runs.min(row.runs) < 3 { 0.3 } else { 0.1 };
    let noise = (3.0 * (old.spread_seconds + row.spread_seconds)).max(least_share * old.seconds.min(row.seconds));
    let old_seconds = old.seconds.max(1e-9);
    let usual = Interval { low: 1.0 - noise / old_seconds, high: 1.0 + noise / old_seconds };
    Comparison::new(row.seconds / old_seconds, usual)
}

/// Compares one quantile of some time, in the light of the same quantile of the reference's.
fn by_quantile(old: &[Turn], new: &[Turn], share: f64, seconds: fn(&Turn) -> f64) -> Comparison {
    let growth = |time: &dyn Fn(&Turn) -> f64| {
        (quantile(new, share, time) + LEAST_SECONDS) / (quantile(old, share, time) + LEAST_SECONDS)
    };
    let drift = |part: usize| growth(&|turn| turn.reference_seconds[part]);
    let [arithmetic, branches, memory] = [0, 1, 2].map(drift);
    // The part that only waits for memory swings about twice as far as any engine does.
    let memory = memory.sqrt();
    let least = arithmetic.min(branches);
    let most = arithmetic.max(branches);
    let middle = memory.max(least).min(most);
    let margin = if old.len().min(new.len()) < FEW_TURNS { LEAST_CHANGE_OF_FEW } else { LEAST_CHANGE };
    let usual = Interval { low: memory.min(least / margin) / middle, high: memory.max(most * margin) / middle };
    Comparison::new(growth(&seconds) / middle, usual)
}

fn by_turns(old: &[Turn], new: &[Turn], seconds: fn(&Turn) -> f64) -> Comparison {
    let [fastest, median, third_quartile] = [0.0, 0.5, 0.75].map(|share| by_quantile(old, new, share, seconds));
    let all_agree = fastest.change == median.change && third_quartile.change == median.change;
    Comparison { ratio: median.ratio, change: if all_agree { median.change } else { Change::Same } }
}

/// For two rows that passed. If the time without tables is the same, the time with them decides.
fn by_times(old: &Measurement, row: &Measurement) -> Comparison {
    if old.turns.is_empty() {
        return by_spread(old, row);
    }
    let alone = by_turns(&old.turns, &row.turns, |turn| turn.seconds);
    let with_tables = by_turns(&old.turns, &row.turns, Turn::seconds_with_tables);
    if alone.change == Change::Same && with_tables.change != Change::Same { with_tables } else { alone }
}

/// Whether a failure is worse than a pass by more than noise could make it. One that only just passed the time limit is not.
fn is_clearly_worse(failed: &Measurement, passed: &Measurement) -> bool {
    let total = |row: &Measurement| row.seconds + row.table_seconds;
    failed.verdict != Verdict::TimeLimit || total(failed) > LEAST_CHANGE_OF_FEW * total(passed)
}

/// Sets the row's change, if the baseline has its like.
pub(crate) fn compare(row: &mut Measurement, baseline: &[Measurement]) {
    let Some(old) = baseline.iter().find(|old| is_like(old, row)) else { return };
    row.baseline_verdict = Some(old.verdict);
    row.change = Some(match (old.verdict.passes(), row.verdict.passes()) {
        (true, true) => {
            let comparison = by_times(old, row);
            row.change_ratio = Some(comparison.ratio);
            comparison.change
        }
        (true, false) if is_clearly_worse(row, old) => Change::Slower,
        (false, true) if is_clearly_worse(old, row) => Change::Faster,
        _ => Change::Same,
    });
}

pub(crate) fn in_words(row: &Measurement) -> String {
    match (row.baseline_verdict, row.change, row.change_ratio) {
        (None, ..) => "not in the baseline".to_string(),
        (Some(old), ..) if old.passes() != row.verdict.passes() => format!("was {old}"),
        (_, Some(Change::Slower), Some(ratio)) => format!("{ratio:.2}x slower"),
        (_, Some(Change::Faster), Some(ratio)) => format!("{:.2}x faster", 1.0 / ratio),
        _ => "no change".to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(verdict: &str, seconds: f64, table_seconds: f64, reference_seconds: [f64; 3]) -> Measurement {
        let mut row: Measurement =
            serde_json::from_str(include_str!("../../../tests/stored/bench.jsonl").lines().next().unwrap()).unwrap();
        // A third of the turns were disturbed.
        let noise = |round: usize| if round % 3 == 1 { 1.7 } else { 1.0 };
        let turn = |round| Turn { round, seconds: seconds * noise(round), table_seconds, reference_seconds };
        row.turns = (0..16).map(turn).collect();
        Measurement { verdict: serde_json::from_value(verdict.into()).unwrap(), seconds, table_seconds, ..row }
    }

    #[test]
    fn a_change_is_what_neither_noise_nor_drift_explains() {
        let old = [row("AC", 1.0, 2.0, [1.0; 3])];
        for (mut new, change, words) in [
            (row("AC", 1.1, 2.0, [1.0; 3]), Change::Same, "no change"),
            (row("AC", 1.3, 2.0, [1.0; 3]), Change::Slower, "1.30x slower"),
            (row("AC", 1.0, 1.0, [1.0; 3]), Change::Faster, "1.50x faster"),
            (row("AC", 1.5, 3.0, [1.5; 3]), Change::Same, "no change"),
            (row("AC", 1.3, 2.0, [1.0, 1.0, 2.0]), Change::Same, "no change"),
            (row("AC", 1.3, 2.0, [1.0, 1.0, 1.2]), Change::Slower, "1.30x slower"),
            (row("AC", 1.95, 3.0, [1.5; 3]), Change::Slower, "1.30x slower"),
            (row("AC", 1.0, 2.0, [2.0; 3]), Change::Faster, "2.00x faster"),
            (row("TLE", 1.1, 2.0, [1.0; 3]), Change::Same, "was AC"),
            (row("TLE", 8.0, 2.0, [1.0; 3]), Change::Slower, "was AC"),
            (row("WA", 1.0, 2.0, [1.0; 3]), Change::Slower, "was AC"),
        ] {
            compare(&mut new, &old);
            assert_eq!((new.change, in_words(&new).as_str()), (Some(change), words), "{new:?}");
        }
    }

    #[test]
    fn a_neighbour_that_stays_for_longer_is_no_change() {
        let disturbed_in = |rounds: usize, seconds: f64| {
            let mut row = row("AC", seconds, 0.0, [1.0; 3]);
            for turn in &mut row.turns {
                turn.seconds = if turn.round < rounds { 1.6 * seconds } else { seconds };
            }
            row
        };
        for (before, after, seconds, change) in [
            (0, 15, 1.0, Change::Same),
            (15, 0, 1.0, Change::Same),
            (16, 6, 1.0, Change::Same),
            (10, 15, 1.3, Change::Slower),
        ] {
            let mut new = disturbed_in(after, seconds);
            compare(&mut new, &[disturbed_in(before, 1.0)]);
            assert_eq!(new.change, Some(change), "{before} and {after} of 16 turns disturbed");
        }
    }
}
