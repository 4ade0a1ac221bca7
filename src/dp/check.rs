//! Tests of a model's promises on a sample of its steps and masks. Each error names the step and the mask.

use super::walk::{Walk, outside};
use super::{Gain, Mask, MaskDp, Periodic, Profile};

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
fn each_reached(model: &impl MaskDp, test: &dyn Fn(usize, Mask) -> Result<(), String>) -> Result<(), String> {
    if model.bits() > MOST_BITS {
        return Ok(());
    }
    let mut masks = vec![0];
    for step in 0..model.steps().min(STEPS) {
        masks.iter().try_for_each(|&mask| test(step, mask))?;
        let next = masks.iter().flat_map(|&from| transitions(model, step, from));
        let mut next: Vec<Mask> = next.map(|(to, _)| to).filter(|to| to & model.forbidden(step) == 0).collect();
        next.sort_unstable();
        next.dedup();
        // The sample is spread evenly, so that the high bits are met too.
        masks = next.iter().copied().step_by(next.len() / MASKS_PER_STEP + 1).collect();
    }
    Ok(())
}

pub(crate) fn masks(model: &impl MaskDp) -> Result<(), String> {
    each_reached(model, &|step, from| {
        let found = transitions(model, step, from);
        let is_too_wide = |to: Mask| to & outside(model) != 0 && to & model.forbidden(step) == 0;
        if found != transitions(model, step, from) {
            return Err(format!("`transitions` is not deterministic: two calls differ on {from:#b} in step {step}"));
        }
        match found.iter().find(|&&(to, _)| is_too_wide(to)) {
            Some((to, _)) => Err(format!("{from:#b} leads to {to:#b} in step {step}, but `bits` is {}", model.bits())),
            None => Ok(()),
        }
    })
}

pub(crate) fn period(model: &impl Periodic) -> Result<(), String> {
    each_reached(model, &|step, from| {
        let twin = step % model.period().max(1);
        if transitions(model, step, from) == transitions(model, twin, from) {
            return Ok(());
        }
        Err(format!(
            "the model is not `Periodic`: the transitions from {from:#b} differ between steps {twin} and {step}"
        ))
    })
}

pub(crate) fn touches(model: &impl Profile) -> Result<(), String> {
    each_reached(model, &|step, from| {
        let touched = model.touches(step);
        let found = transitions(model, step, from);
        let carried =
            transitions(model, step, from & touched).into_iter().map(|(to, gain)| (to | from & !touched, gain));
        if let Some((to, _)) = found.iter().find(|(to, _)| (to ^ from) & !touched != 0) {
            Err(format!("step {step} leads from {from:#b} to {to:#b}, and so changes a bit that `touches` leaves out"))
        } else if !carried.eq(found) {
            Err(format!("step {step} reads a bit of {from:#b} that `touches` leaves out"))
        } else {
            Ok(())
        }
    })
}

pub(crate) fn layers<M: Walk>(model: &M) -> Result<(), String> {
    let mut states = vec![model.start()];
    for step in 0..model.steps().min(STEPS) {
        let mut next = Vec::new();
        for from in &states {
            let mut calls = [Vec::new(), Vec::new()];
            calls.iter_mut().for_each(|found| _ = model.transitions(step, from, |to, gain| found.push((to, gain))));
            let [found, again] = calls;
            if found != again {
                return Err(format!("`transitions` is not deterministic: two calls differ on {from:?} in step {step}"));
            }
            next.extend(found.into_iter().map(|(to, _)| to));
        }
        states = next.iter().step_by(next.len() / MASKS_PER_STEP + 1).cloned().collect();
    }
    Ok(())
}
