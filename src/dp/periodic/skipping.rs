//! What the engines that skip ahead share: deciding whether they may.

use crate::base::{Budget, Stop};
use crate::dp::Periodic;

/// The most steps for which they give a witness.
const LONGEST_WITNESS: usize = 10_000;

/// The most steps whose forbidden bits are all looked at, and that the row engine takes over.
const LONGEST_CHECK: usize = 1 << 26;

/// Of a longer walk, this many steps are looked at: at its start, at its end, and spread over it.
const SAMPLE: usize = 1 << 16;

/// Whether equal periods may be skipped. If not, the row engine must take every step.
pub(crate) fn may_skip(model: &impl Periodic, budget: &Budget) -> Result<bool, Stop> {
    let steps = model.steps();
    let period = model.period().max(1);
    if budget.wants_witness() && steps <= LONGEST_WITNESS {
        return Ok(false);
    }
    let breaks_period = |&step: &usize| model.forbidden(step) != model.forbidden(step % period);
    if steps <= LONGEST_CHECK {
        return Ok(!(0..steps).any(|step| breaks_period(&step)));
    }
    // The stride is odd, so that no pattern of every second or fourth step hides between the samples.
    let spread = (0..steps).step_by((steps / SAMPLE) | 1);
    match (0..SAMPLE)
        .chain(steps - SAMPLE..steps)
        .find(breaks_period)
        .or_else(|| spread.into_iter().find(breaks_period))
    {
        Some(step) => Err(Stop::model(format!(
            "the forbidden bits of step {step} differ from those of step {}, so no period can be skipped",
            step % period
        ))),
        None => Ok(true),
    }
}
