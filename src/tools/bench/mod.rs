//! Timing engines on the same input, and checking that they agree.

pub(crate) mod baseline;
mod quantiles;
pub(crate) mod race;
mod reference;
pub(crate) mod results;
pub(crate) mod suite;
pub(crate) mod summary;

use serde::{Deserialize, Serialize};

use super::judge::verdict::Verdict;

/// The version of [`Measurement`]'s stored form.
pub(crate) const VERSION: u32 = 1;

/// One engine on one input. A stored result may lack the fields that have a default.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Measurement {
    pub(crate) version: u32,
    pub(crate) problem: String,
    pub(crate) case: String,
    pub(crate) input_bytes: usize,
    #[serde(default)]
    pub(crate) input_hash: Option<String>,
    pub(crate) threads: usize,
    pub(crate) engine: String,
    pub(crate) verdict: Verdict,
    /// The median of the turns, without the time for tables.
    pub(crate) seconds: f64,
    /// Half the distance between the first and the third quartile.
    pub(crate) spread_seconds: f64,
    pub(crate) runs: usize,
    pub(crate) table_seconds: f64,
    /// Its time against the best on the input, with the tables of both.
    #[serde(default)]
    pub(crate) ratio: Option<f64>,
    /// Where that ratio lies with a confidence of 95%, if there were enough turns to tell.
    #[serde(default)]
    pub(crate) ratio_interval: Option<Interval>,
    pub(crate) states: u64,
    pub(crate) states_per_second: f64,
    pub(crate) memory_bytes: u64,
    /// Without this, a memory of 0 says nothing.
    #[serde(default)]
    pub(crate) memory_is_measured: bool,
    pub(crate) message: Option<String>,
    #[serde(default)]
    pub(crate) baseline_verdict: Option<Verdict>,
    #[serde(default)]
    pub(crate) change: Option<baseline::Change>,
    /// The time against the baseline's, after allowing for the machine's drift.
    #[serde(default)]
    pub(crate) change_ratio: Option<f64>,
    #[serde(default)]
    pub(crate) turns: Vec<Turn>,
    /// The better and better answers of an anytime search, in its first run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) finds: Vec<TimedFind>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct TimedFind {
    pub(crate) seconds: f64,
    /// A cost or a score.
    pub(crate) best: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Interval {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

/// An engine's part in one round of a race.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Turn {
    pub(crate) round: usize,
    /// The median of its runs in that round.
    pub(crate) seconds: f64,
    pub(crate) table_seconds: f64,
    /// What each part of the reference workload took just before.
    pub(crate) reference_seconds: reference::Times,
}

impl Turn {
    fn seconds_with_tables(&self) -> f64 {
        (self.seconds + self.table_seconds).max(1e-9)
    }
}
