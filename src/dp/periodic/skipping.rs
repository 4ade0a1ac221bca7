//! What the engines that skip ahead share: deciding whether they may.

use crate::base::{Budget, Stop};
use crate::dp::{Forbidden, Periodic, Transitions, verify};

/// The most steps for which they give a witness.
const LONGEST_WITNESS: usize = 10_000;

/// The most steps whose forbidden bits are all looked at, and that the row engine takes over.
const LONGEST_CHECK: usize = 1 << 26;

/// The forbidden bits, if equal periods may be skipped. If not, the row engine must take every step.
pub(crate) fn skippable(
    model: &impl Periodic,
    transitions: &Transitions,
    budget: &Budget,
) -> Result<Option<Forbidden>, Stop> {
    let steps = model.steps();
    let period = model.period().max(1);
    if budget.wants_witness() && steps <= LONGEST_WITNESS {
        return Ok(None);
    }
    let given = model.forbidden_bits();
    let is_derived = given.is_none() && steps <= LONGEST_CHECK;
    let forbidden = given.unwrap_or_else(|| Forbidden::repeating((0..period).map(|step| model.forbidden(step))));
    if period % forbidden.repeating.len().max(1) != 0 {
        let finding =
            format!("`forbidden_bits` repeat after {} steps, but the period is {period}", forbidden.repeating.len());
        return Err(Stop::broken(finding, "make `period` a multiple of that"));
    } else if !is_derived {
        verify::forbidden(model, &forbidden, budget)?;
    } else if (0..steps).zip(forbidden.repeating.iter().cycle()).any(|(step, &bits)| model.forbidden(step) != bits) {
        return Ok(None);
    }
    verify::transitions(model, transitions, steps.min(LONGEST_WITNESS), budget).map(|()| Some(forbidden))
}
