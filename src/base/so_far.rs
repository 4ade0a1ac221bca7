//! What a search has to show when it is stopped: its best answer, and the bound that it has proven.

use std::fmt;

use super::{Reason, Stop};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct SoFar {
    /// Whether the search is for a highest score, and not for a least cost.
    pub(crate) is_score: bool,
    pub(crate) best: Option<Find>,
    /// No answer is better than this.
    pub(crate) bound: Option<i128>,
}

/// An answer that is not known to be the best.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Find {
    pub(crate) value: i128,
    /// The number of the start, and then that of each move among those of its state.
    pub(crate) choices: Vec<u32>,
}

impl SoFar {
    pub(crate) fn value(&self) -> Option<i128> {
        self.best.as_ref().map(|best| best.value)
    }

    /// Adds what another search of the same case has found.
    pub(crate) fn merge(&mut self, other: &SoFar) {
        self.is_score |= other.is_score;
        let sign = if self.is_score { -1 } else { 1 };
        if other.value().is_some_and(|new| self.value().map_or(true, |old| sign * new < sign * old)) {
            self.best.clone_from(&other.best);
        }
        self.bound = self.bound.into_iter().chain(other.bound).max_by_key(|bound| sign * bound);
    }
}

/// The words of a stop's message, each part after a semicolon.
impl fmt::Display for SoFar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value() {
            Some(score) if self.is_score => write!(f, "; the best score so far is {score}")?,
            Some(cost) => write!(f, "; the best path so far costs {cost}")?,
            None => {}
        }
        match self.bound {
            Some(bound) if self.is_score => write!(f, "; no score is above {bound}"),
            Some(bound) => write!(f, "; no path costs less than {bound}"),
            None => Ok(()),
        }
    }
}

impl Stop {
    /// The cost, or the score, of the best answer that the search had found. [`witness`](Stop::witness) gives its moves.
    pub fn best(&self) -> Option<i128> {
        self.so_far().value()
    }

    /// What the search had proven: no path costs less than this, or no score is higher.
    pub fn bound(&self) -> Option<i128> {
        self.so_far().bound
    }

    /// Adds what a search has found. After a false declaration, that proves nothing.
    pub(crate) fn showing(mut self, so_far: &SoFar) -> Self {
        if !matches!(self.reason(), Reason::Model(_)) {
            self.so_far_mut().merge(so_far);
        }
        self
    }

    /// Adds that no path is cheaper than this.
    pub(crate) fn proving(self, least_cost: u64) -> Self {
        self.showing(&SoFar { bound: Some(least_cost.into()).filter(|_| least_cost > 0), ..SoFar::default() })
    }

    /// For a stop that may come from a search for something else, which says nothing of the case's answer.
    pub(crate) fn showing_nothing(mut self) -> Self {
        *self.so_far_mut() = SoFar::default();
        self
    }
}
