//! Why an engine gave no answer.

use std::time::Duration;

#[cfg(not(export))]
use super::SoFar;

/// An engine stopped without an answer. "Impossible" is an answer, and never a `Stop`.
///
/// A search may have something to show all the same: see [`best`](Stop::best) and [`bound`](Stop::bound).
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
    #[cfg(not(export))]
    so_far: SoFar,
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
    /// The next allocation would have passed the [pool](crate::MemoryPool) that all cases draw from.
    #[non_exhaustive]
    MachineMemory {
        /// The bytes that the engine would have held.
        needed: u64,
        /// The size of that share; `u64::MAX` if there is no pool, and the system has refused.
        limit: u64,
    },
    /// Too many states were visited.
    #[non_exhaustive]
    States {
        /// The states allowed.
        limit: u64,
    },
    /// The user pressed Ctrl-C, or the budget was [cancelled](crate::Budget::with_cancel).
    Interrupted,
    /// The engine cannot take a case of this size, whatever the budget.
    Capacity(String),
    /// A value does not fit its type.
    Overflow,
    /// The model broke a promise of its traits.
    Model(String),
    /// A census cannot write to its work folder for lack of room. It goes on once there is some.
    DiskFull(String),
    /// A census cannot use its work folder: it belongs to another, is in use, or is damaged.
    WorkFolder(String),
}

impl Stop {
    pub(crate) fn new(reason: Reason) -> Self {
        Stop(Box::new(Details {
            reason,
            states: 0,
            depth: None,
            advice: Vec::new(),
            quote: None,
            #[cfg(not(export))]
            so_far: SoFar::default(),
        }))
    }

    #[cfg(not(export))]
    pub(crate) fn so_far(&self) -> &SoFar {
        &self.0.so_far
    }

    #[cfg(not(export))]
    pub(super) fn so_far_mut(&mut self) -> &mut SoFar {
        &mut self.0.so_far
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

    /// For a false declaration: what shows it, and what to write instead.
    #[cold]
    pub(crate) fn broken(finding: String, remedy: &str) -> Self {
        Stop::model(format!("{finding}; {remedy}"))
    }

    /// A model's mistake, with the name of the part that has it, if that has one.
    pub(crate) fn about(mut self, name: &str) -> Self {
        if let (Reason::Model(mistake), false) = (&mut self.0.reason, name.is_empty()) {
            *mistake = format!("`{name}`: {mistake}");
        }
        self
    }

    pub(crate) fn quoting(states: u64) -> Self {
        let mut stop = Stop::capacity("its tables were not yet worth building");
        stop.0.quote = Some(states);
        stop
    }

    /// The states that were visited, the depth that was reached, and the remarks.
    pub(crate) fn progress(&self) -> (u64, Option<u64>, &[String]) {
        (self.0.states, self.0.depth, &self.0.advice)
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

impl std::error::Error for Stop {}
