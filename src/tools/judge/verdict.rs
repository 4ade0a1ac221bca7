//! What became of one case.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::Reason;
use crate::plugin::halt::Halt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    /// Solved, with nothing to compare against.
    #[serde(rename = "DONE")]
    Done,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RE")]
    RuntimeError,
    #[serde(rename = "INVALID")]
    Invalid,
}

impl Verdict {
    pub(crate) fn passes(self) -> bool {
        matches!(self, Verdict::Accepted | Verdict::Done)
    }

    pub(crate) fn of(halt: &Halt) -> Verdict {
        match halt {
            Halt::Stopped(stop) => match stop.reason() {
                Reason::Time { .. } | Reason::States { .. } | Reason::Interrupted => Verdict::TimeLimit,
                Reason::Memory { .. } | Reason::MachineMemory { .. } | Reason::Capacity(_) | Reason::DiskFull(_) => {
                    Verdict::MemoryLimit
                }
                Reason::Overflow | Reason::Model(_) | Reason::WorkFolder(_) => Verdict::RuntimeError,
            },
            Halt::Refused(_) => Verdict::Invalid,
            Halt::Panicked(_) | Halt::RunAlone => Verdict::RuntimeError,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["AC", "DONE", "WA", "TLE", "MLE", "OLE", "RE", "INVALID"][*self as usize])
    }
}

/// A verdict that is a failure, and its cause.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) verdict: Verdict,
    pub(crate) why: String,
}

/// The first place where an output differs from the expected one. The texts are escaped and cut short.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Difference {
    pub(crate) line: usize,
    pub(crate) expected: String,
    pub(crate) found: String,
}

/// One line of `--json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Report {
    /// The input's path.
    pub(crate) case: String,
    pub(crate) verdict: Verdict,
    pub(crate) seconds: f64,
    /// For another program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) cpu_seconds: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) memory_bytes: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) states: Option<u64>,
    /// The output, where nothing else shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) answer: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) difference: Option<Difference>,
    /// A hash of what was written under `--out`, for the journal.
    #[serde(skip)]
    pub(crate) output_hash: Option<u32>,
}

impl Report {
    pub(crate) fn new(case: String) -> Self {
        Report {
            case,
            verdict: Verdict::Done,
            seconds: 0.0,
            cpu_seconds: None,
            memory_bytes: None,
            states: None,
            answer: None,
            message: None,
            difference: None,
            output_hash: None,
        }
    }

    /// Whether two reports of one case could be those of the same program.
    pub(crate) fn has_outcome_of(&self, other: &Report) -> bool {
        self.verdict == other.verdict
            && self.answer == other.answer
            && self.difference == other.difference
            && self.output_hash == other.output_hash
    }

    /// Adds a line to the message.
    pub(crate) fn remark(&mut self, remark: impl fmt::Display) {
        self.message = Some(match self.message.take() {
            Some(earlier) => format!("{earlier}\n{remark}"),
            None => remark.to_string(),
        });
    }

    /// What went wrong, line by line.
    pub(crate) fn details(&self) -> Vec<String> {
        let remarks = self.message.iter().flat_map(|message| message.lines()).map(String::from);
        self.difference.iter().map(Difference::to_string).chain(remarks).collect()
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: expected {}, found {}", self.line, self.expected, self.found)
    }
}
