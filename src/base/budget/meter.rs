//! Counting states in an inner loop, with a look at the limits now and then.

use std::time::{Duration, Instant};

use super::{Budget, Stop};

const LONGEST_STRETCH: u64 = 4096;

/// Counts one thread's states cheaply. See [`Budget::meter`].
pub struct Meter<'a> {
    budget: &'a Budget,
    pending: u64,
    /// The states between two looks at the limits. A state may take a nanosecond or a second, so it starts short.
    stretch: u64,
    last_look: Option<Instant>,
}

impl<'a> Meter<'a> {
    #[inline]
    pub(super) fn new(budget: &'a Budget) -> Self {
        Meter { budget, pending: 0, stretch: 1, last_look: None }
    }

    /// Counts `states` more.
    #[inline(always)]
    pub fn tick(&mut self, states: u64) -> Result<(), Stop> {
        self.pending += states;
        if self.pending > self.stretch { self.look() } else { Ok(()) }
    }

    /// The states that may be visited before the next [`tick`](Meter::tick): at least one.
    #[inline(always)]
    pub(crate) fn allowance(&self) -> u64 {
        self.stretch.saturating_sub(self.pending) + 1
    }

    #[inline(never)]
    fn look(&mut self) -> Result<(), Stop> {
        let now = Instant::now();
        let taken = self.last_look.replace(now).map(|last| now - last);
        self.stretch = match taken {
            None => self.stretch,
            Some(taken) if taken < Duration::from_micros(30) => self.stretch * 32,
            Some(taken) if taken < Duration::from_millis(1) => self.stretch * 2,
            Some(taken) if taken < Duration::from_millis(4) => self.stretch,
            Some(_) => self.stretch / 4,
        };
        self.stretch = self.stretch.min(LONGEST_STRETCH).min(self.budget.limits.states).max(1);
        self.budget.spend(std::mem::take(&mut self.pending))
    }
}

impl Drop for Meter<'_> {
    #[inline]
    fn drop(&mut self) {
        self.budget.count(self.pending);
    }
}
