//! What `check` does with a DP: the [tests of a run](super::verify), on masks that the first steps reach.
//!
//! Each function gives the number of states that it has tested.

use super::walk::{Walk, outside};
use super::{Gain, Mask, MaskDp, Periodic, Profile, verify};
use crate::base::{Budget, Stop};

const STEPS: usize = 200;
const MASKS_PER_STEP: usize = 40;

/// Of a model with more bits, even one mask may have too many transitions to list.
const MOST_BITS: u32 = 40;

/// The transitions from a mask, in order.
fn transitions(model: &impl MaskDp, step: usize, from: Mask) -> Vec<(Mask, Gain)> {
    let mut found = Vec::new();
    model.transitions(step, from, |to, gain| found.push((to, gain)));
    found.sort_unstable();
    found
}

/// Runs `test(step, mask)` on masks that walks reach in their first steps.
fn each_reached(model: &impl MaskDp, test: &dyn Fn(usize, Mask) -> Result<(), Stop>) -> Result<u64, Stop> {
    if model.bits() > MOST_BITS {
        return Ok(0);
    }
    let mut tested = 0;
    let mut masks = vec![0];
    for step in 0..model.steps().min(STEPS) {
        masks.iter().try_for_each(|&mask| test(step, mask))?;
        tested += masks.len() as u64;
        let next = masks.iter().flat_map(|&from| transitions(model, step, from));
        let mut next: Vec<Mask> = next.map(|(to, _)| to).filter(|to| to & model.forbidden(step) == 0).collect();
        next.sort_unstable();
        next.dedup();
        // The sample is spread evenly, so that the high bits are met too.
        masks = next.iter().copied().step_by(next.len() / MASKS_PER_STEP + 1).collect();
    }
    Ok(tested)
}

pub(crate) fn masks(model: &impl MaskDp) -> Result<u64, Stop> {
    each_reached(model, &|step, from| {
        let found = transitions(model, step, from);
        let is_too_wide = |to: Mask| to & outside(model) != 0 && to & model.forbidden(step) == 0;
        if found != transitions(model, step, from) {
            return Err(Stop::model(format!(
                "`transitions` is not deterministic: two calls differ on {from:#b} in step {step}"
            )));
        }
        match found.iter().find(|&&(to, _)| is_too_wide(to)) {
            Some((to, _)) => {
                Err(Stop::model(format!("{from:#b} leads to {to:#b} in step {step}, but `bits` is {}", model.bits())))
            }
            None => Ok(()),
        }
    })
}

pub(crate) fn period(model: &impl Periodic) -> Result<u64, Stop> {
    if let Some(bits) = model.forbidden_bits() {
        verify::forbidden(model, &bits, &Budget::unlimited().in_batch_of(STEPS))?;
    }
    each_reached(model, &|step, from| verify::period(model, step, from))
}

pub(crate) fn touches(model: &impl Profile) -> Result<u64, Stop> {
    each_reached(model, &|step, from| verify::touches(model, step, from))
}

pub(crate) fn layers<M: Walk>(model: &M) -> Result<u64, Stop> {
    let mut tested = 0;
    let mut states = vec![model.start()];
    for step in 0..model.steps().min(STEPS) {
        let mut next = Vec::new();
        tested += states.len() as u64;
        for from in &states {
            let mut calls = [Vec::new(), Vec::new()];
            calls.iter_mut().for_each(|found| _ = model.transitions(step, from, |to, gain| found.push((to, gain))));
            let [found, again] = calls;
            if found != again {
                return Err(Stop::model(format!(
                    "`transitions` is not deterministic: two calls differ on {from:?} in step {step}"
                )));
            }
            next.extend(found.into_iter().map(|(to, _)| to));
        }
        states = next.iter().step_by(next.len() / MASKS_PER_STEP + 1).cloned().collect();
    }
    Ok(tested)
}
