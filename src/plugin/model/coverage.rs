//! How much of a model `check` has seen.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::{Reason, Stop};

/// A declaration that was tested fewer times than this, in all, is named.
const FEW_STATES: u64 = 100;
const FEW_CASES: u64 = 5;

/// What is tested, such as "`Rank`".
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    OfStates(String),
    OfCases(String),
    /// What no plan declares, and so is not listed.
    Unlisted,
}

impl From<&str> for Subject {
    fn from(name: &str) -> Self {
        Subject::OfStates(name.to_string())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Coverage {
    tests: BTreeMap<Subject, u64>,
    /// What could not be tested, in sentences.
    pub(crate) gaps: BTreeSet<String>,
}

impl Subject {
    fn words(&self, count: u64) -> (&str, String) {
        let plural = if count == 1 { "" } else { "s" };
        match self {
            Subject::OfStates(name) => (name, format!("{count} state{plural}")),
            Subject::OfCases(name) => (name, format!("{count} case{plural}")),
            Subject::Unlisted => ("the plan", String::new()),
        }
    }
}

impl Coverage {
    /// Adds the result of one test on one input, and fails with the mistake that it has found.
    pub(super) fn add(&mut self, subject: &Subject, result: Result<u64, Stop>) -> Result<(), String> {
        let count = match result {
            Ok(count) => count,
            Err(stop) => match stop.reason() {
                Reason::Model(mistake) => return Err(mistake.clone()),
                _ => {
                    let name = subject.words(0).0;
                    self.gaps
                        .insert(format!("{name} was not tested on the inputs where it takes too much time or room"));
                    0
                }
            },
        };
        if *subject != Subject::Unlisted {
            *self.tests.entry(subject.clone()).or_default() += count;
        }
        Ok(())
    }

    /// A line for each declaration: "`Rank`, on 4100 states".
    pub(crate) fn tested(&self) -> impl Iterator<Item = String> {
        self.tests.iter().map(|(subject, &count)| {
            let (name, amount) = subject.words(count);
            format!("{name}, on {amount}")
        })
    }

    pub(crate) fn barely_tested(&self) -> impl Iterator<Item = String> {
        let is_few = |subject: &Subject, count: u64| {
            count < if matches!(subject, Subject::OfCases(_)) { FEW_CASES } else { FEW_STATES }
        };
        self.tests.iter().filter(move |&(subject, &count)| is_few(subject, count)).map(|(subject, &count)| {
            let (name, amount) = subject.words(count);
            format!("{name} was barely tested: on {amount}; add samples that have more")
        })
    }
}
