//! Why an engine gave no answer.

use std::fmt;
use std::time::Duration;

use crate::base::in_units;

/// An engine stopped without an answer. "Impossible" is an answer, and never a `Stop`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    reason: Reason,
    states: u64,
    depth: Option<u64>,
    advice: Vec<String>,
    /// The states of the tables that were refused before they were begun.
    quote: Option<u64>,
}

/// The cause of a [`Stop`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The time ran out.
    #[non_exhaustive]
    Time {
        /// The time allowed.
        limit: Duration,
    },
    /// The next allocation would have passed the case's limit.
    #[non_exhaustive]
    Memory {
        /// The bytes that the engine would have held.
        needed: u64,
        /// The bytes allowed.
        limit: u64,
    },
    /// The next allocation would have passed the [pool](super::MemoryPool) that all cases draw from.
    #[non_exhaustive]
    MachineMemory {
        /// The bytes that the engine would have held.
        needed: u64,
        /// The size of that share.
        limit: u64,
    },
    /// Too many states were visited.
    #[non_exhaustive]
    States {
        /// The states allowed.
        limit: u64,
    },
    /// The user pressed Ctrl-C, or the budget was [cancelled](super::Budget::with_cancel).
    Interrupted,
    /// The engine cannot take a case of this size, whatever the budget.
    Capacity(String),
    /// A value does not fit its type.
    Overflow,
    /// The model broke a promise of its traits.
    Model(String),
    /// A census cannot write to its work folder for lack of room. It goes on once there is some.
    #[cfg(not(export))]
    DiskFull(String),
    /// A census cannot use its work folder: it belongs to another, is in use, or is damaged.
    #[cfg(not(export))]
    WorkFolder(String),
}

impl Stop {
    pub(crate) fn new(reason: Reason) -> Self {
        Stop(Box::new(Details { reason, states: 0, depth: None, advice: Vec::new(), quote: None }))
    }

    /// For an engine that cannot take a case of this size. `auto` goes on to the next engine.
    #[cold]
    pub fn capacity(why: impl Into<String>) -> Self {
        Stop::new(Reason::Capacity(why.into()))
    }

    /// For a value that does not fit its type.
    #[cold]
    pub fn overflow() -> Self {
        Stop::new(Reason::Overflow)
    }

    /// For a model that broke a promise of its traits. No other engine is tried, and `check` reports the mistake.
    #[cold]
    pub fn model(mistake: impl Into<String>) -> Self {
        Stop::new(Reason::Model(mistake.into()))
    }

    pub(super) fn quoting(states: u64) -> Self {
        let mut stop = Stop::capacity("its tables were not yet worth building");
        stop.0.quote = Some(states);
        stop
    }

    pub(crate) fn quote(&self) -> Option<u64> {
        self.0.quote
    }

    pub(crate) fn after(mut self, states: u64, depth: Option<u64>) -> Self {
        self.0.states = states;
        self.0.depth = depth;
        self
    }

    /// Adds a remark for the user, such as what to try instead.
    pub(crate) fn advising(mut self, advice: String) -> Self {
        self.0.advice.push(advice);
        self
    }

    /// Whether another engine or a larger budget might have given an answer.
    pub(crate) fn is_limit(&self) -> bool {
        !matches!(self.reason(), Reason::Interrupted | Reason::Overflow | Reason::Model(_))
    }

    /// Whether memory ran short.
    pub(crate) fn lacks_memory(&self) -> bool {
        matches!(self.reason(), Reason::Memory { .. } | Reason::MachineMemory { .. })
    }

    /// The cause.
    pub fn reason(&self) -> &Reason {
        &self.0.reason
    }
}

#[cfg(export)]
impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0.reason, f)
    }
}

#[cfg(not(export))]
impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.reason() {
            Reason::Time { limit } => write!(f, "stopped at the time limit of {limit:?}"),
            Reason::Memory { needed, limit } => {
                write!(
                    f,
                    "stopped at the memory limit of {} (it needs {} or more)",
                    in_units(*limit),
                    in_units(*needed)
                )
            }
            Reason::MachineMemory { needed, limit } => {
                let [limit, needed] = [*limit, *needed].map(in_units);
                write!(f, "stopped at this machine's memory limit of {limit} (it needs {needed} or more)")
            }
            Reason::States { limit } => write!(f, "stopped at the state limit of {limit}"),
            Reason::Interrupted => write!(f, "interrupted"),
            Reason::Capacity(why) => write!(f, "past the engine's capacity: {why}"),
            Reason::Overflow => write!(f, "overflow: a value does not fit the engine's number type"),
            Reason::Model(mistake) => write!(f, "the model is wrong: {mistake}"),
            Reason::DiskFull(why) => write!(f, "stopped at a full disk ({why})"),
            Reason::WorkFolder(why) => return f.write_str(why),
        }?;
        if self.0.states > 0 {
            write!(f, " after {} states", self.0.states)?;
        }
        if let Some(depth) = self.0.depth {
            write!(f, ", at depth or bound {depth}")?;
        }
        self.0.advice.iter().try_for_each(|advice| write!(f, "; {advice}"))
    }
}

impl std::error::Error for Stop {}
