//! States whose bound is at odds with a successor's.
//!
//! That proves nothing, since a bound need not be consistent. But every false bound has such a state on the way that it
//! denies. So the most glaring ones are kept, and after the run a search from each looks for the way that refutes it.

use crate::base::{Budget, Reason, Stop};

const MOST_SUSPECTS: usize = 16;

/// The most states that all of a run's probes may take.
const MOST_PROBED: u64 = 1 << 23;

/// The lowest goes first.
pub(super) type Urgency = (std::cmp::Reverse<u64>, u64);

pub(super) struct Suspects<T>(Vec<(Urgency, T)>);

impl<T: PartialEq> Suspects<T> {
    pub(super) fn new() -> Self {
        Suspects(Vec::new())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, urgency: Urgency, suspect: impl FnOnce() -> T) {
        let place = self.0.partition_point(|other| other.0 <= urgency);
        if place < MOST_SUSPECTS {
            let suspect = suspect();
            if self.0.iter().all(|other| other.1 != suspect) {
                self.0.insert(place, (urgency, suspect));
                self.0.truncate(MOST_SUSPECTS);
            }
        }
    }

    /// Gives each probe a budget with half of the states that the earlier ones have left.
    pub(super) fn probe(
        &self,
        states: u64,
        budget: &Budget,
        probe: &dyn Fn(&T, &Budget) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut left = states.min(MOST_PROBED);
        for (_, suspect) in &self.0 {
            let allowance = budget.off_the_record().with_states(left / 2);
            match probe(suspect, &allowance) {
                Err(stop) if matches!(stop.reason(), Reason::Model(_) | Reason::Interrupted) => return Err(stop),
                _ => left = left.saturating_sub(allowance.states()),
            }
        }
        Ok(())
    }
}
