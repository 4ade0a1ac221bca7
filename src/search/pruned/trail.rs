//! The ways to a beam's states, as a tree of moves. Branches that have died out are dropped from time to time.

use crate::base::{Budget, LeasedVec, Stop};

/// The last move to a state.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step {
    /// The place of the step before it, or [`Step::START`].
    pub(super) parent: u32,
    /// The number of the move among those of its state, or that of the start.
    pub(super) choice: u32,
}

impl Step {
    pub(super) const START: u32 = u32::MAX;
}

/// A smaller trail is not worth a sweep.
const LEAST_SWEPT: usize = 1 << 12;

/// Each step comes after its parent.
pub(super) struct Trail {
    steps: LeasedVec<Step>,
    /// The steps that the last sweep has left.
    alive: usize,
}

impl Trail {
    pub(super) fn new(budget: &Budget) -> Self {
        Trail { steps: LeasedVec::new(budget), alive: LEAST_SWEPT }
    }

    /// The place of the first of the last so many steps.
    pub(super) fn place_of_last(&self, count: usize) -> u32 {
        (self.steps.len() - count) as u32
    }

    pub(super) fn extend(&mut self, step: Step) -> Result<(), Stop> {
        if self.steps.len() >= Step::START as usize {
            return Err(Stop::capacity("over 4 billion states"));
        }
        self.steps.push(step)
    }

    /// The choices from a start to the end of this step.
    pub(super) fn choices(&self, last: Step) -> Vec<u32> {
        let steps = std::iter::successors(Some(last), |step| self.steps.get(step.parent as usize).copied());
        let mut choices = Vec::from_iter(steps.map(|step| step.choice));
        choices.reverse();
        choices
    }

    /// If the trail has doubled, keeps only what leads to its last `ends` steps, or to the `other` one outside it.
    pub(super) fn sweep(&mut self, ends: usize, other: Option<&mut Step>, budget: &Budget) -> Result<(), Stop> {
        const DEAD: u32 = u32::MAX;
        let len = self.steps.len();
        if len < 2 * self.alive {
            return Ok(());
        }
        let mut places = LeasedVec::filled(len as u64, DEAD, budget)?;
        places[len - ends..].fill(0);
        let revive = |places: &mut [u32], step: Step| places.get_mut(step.parent as usize).map(|place| *place = 0);
        other.as_ref().and_then(|other| revive(&mut places, **other));
        for place in (0..len).rev() {
            if places[place] != DEAD {
                revive(&mut places, self.steps[place]);
            }
        }
        let renumber = |places: &[u32], step: &mut Step| {
            step.parent = places.get(step.parent as usize).copied().unwrap_or(Step::START);
        };
        let mut kept = 0;
        for place in 0..len {
            if places[place] != DEAD {
                places[place] = kept as u32;
                self.steps[kept] = self.steps[place];
                renumber(&places, &mut self.steps[kept]);
                kept += 1;
            }
        }
        if let Some(other) = other {
            renumber(&places, other);
        }
        self.steps.with_room(0)?.truncate(kept);
        self.alive = kept.max(LEAST_SWEPT);
        Ok(())
    }
}
