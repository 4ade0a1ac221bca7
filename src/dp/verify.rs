//! Tests of a mask model's declarations, during the run that relies on them. `check` calls the same tests.
//!
//! An export has a twin of this file that tests nothing.

use super::layered::profile::changes_untouched;
use super::periodic::compile::Phase;
use super::{Forbidden, Mask, MaskDp, Periodic, Profile, Transitions};
use crate::base::sampling::{Dice, Sampler};
use crate::base::{Budget, Stop, mix};

/// The transitions that each test may list, on average. A compiled step takes far less time than listing them does.
const TRANSITIONS_PER_TEST: u64 = 32;
const TRANSITIONS_PER_SHARED_TEST: u64 = 3;

/// Of a longer walk, only so many steps' forbidden bits are compared: at its start, at its end, and spread over it.
const COMPARED_STEPS: usize = 1 << 15;

/// The profile engine takes so many values in the time that others take for a state.
const VALUES_PER_STATE: u64 = 4;

/// What tells one mask's transitions from others, in whatever order they come.
#[derive(Clone, Copy, Default, PartialEq)]
struct Print {
    /// It goes by the bits that each changes, so that it is the same for masks that differ in carried bits.
    hash: u64,
    count: u64,
    changed: Mask,
}

#[inline(never)]
fn print(model: &impl MaskDp, step: usize, from: Mask) -> Print {
    let mut print = Print::default();
    model.transitions(step, from, |to, gain| {
        print.hash = print.hash.wrapping_add(mix(to ^ from, (gain as u64).wrapping_mul(0xff51_afd7_ed55_8ccd)));
        print.count += 1;
        print.changed |= to ^ from;
    });
    print
}

/// The hash of the transitions from each mask of each phase, as they were compiled.
#[derive(Default)]
pub(crate) struct Prints(Vec<Vec<u64>>);

impl Prints {
    pub(super) fn of(model: &impl MaskDp, phases: &[Phase], budget: &Budget) -> Result<Self, Stop> {
        let mut prints = Vec::new();
        for (step, phase) in phases.iter().enumerate() {
            budget.spend(0)?;
            prints.push(phase.masks.iter().map(|&mask| print(model, step, mask).hash).collect());
        }
        Ok(Prints(prints))
    }
}

pub(super) fn period(model: &impl Periodic, step: usize, from: Mask) -> Result<(), Stop> {
    let twin = step % model.period().max(1);
    if print(model, step, from) == print(model, twin, from) {
        return Ok(());
    }
    Err(Stop::broken(
        format!("the model is not `Periodic`: the transitions from {from:#b} differ between steps {twin} and {step}"),
        "move what varies into `forbidden`, give a longer `period`, or leave out the word `periodic`",
    ))
}

/// Tests that a model has the compiled transitions, for an engine that takes so many of its steps.
pub(super) fn transitions(
    model: &impl Periodic,
    compiled: &Transitions,
    taken: usize,
    budget: &Budget,
) -> Result<(), Stop> {
    let phases = &compiled.phases;
    let steps = model.steps();
    let test = |step: usize, place: usize| {
        let from = phases[step % phases.len()].masks[place];
        let found = print(model, step, from);
        if found.hash == compiled.prints.0[step % phases.len()][place] {
            return Ok(found.count);
        }
        period(model, step, from)?;
        Err(Stop::broken(
            format!("the transitions were compiled for other rules: those from {from:#b} in step {step} differ"),
            "the key of `periodic` must hold all of the case that `transitions` depends on",
        ))
    };
    let masks_of = |step: usize| phases[step % phases.len()].masks.len();
    let states = (taken as u64).saturating_mul(masks_of(0) as u64);
    let first = budget.shared_first_tests();
    let is_shared = first < budget.first_tests();
    if (states <= first && taken == steps && !is_shared) || budget.verifies_all() {
        for step in 0..steps {
            budget.spend(0)?;
            (0..masks_of(step)).try_for_each(|place| test(step, place).map(drop))?;
        }
        return Ok(());
    }
    let due = if steps == 0 { 0 } else { Sampler::new(first).count(states) };
    let mut allowance = due * if is_shared { TRANSITIONS_PER_SHARED_TEST } else { TRANSITIONS_PER_TEST };
    let mut dice = Dice(if steps == 0 { 0 } else { mix(steps as u64, model.forbidden(0)) });
    for number in 0..due {
        // Rules tend to make an exception of the last step.
        let step = if number % 16 == 0 { steps - 1 } else { dice.below(steps as u64) as usize };
        if masks_of(step) > 0 {
            allowance = allowance.saturating_sub(test(step, dice.below(masks_of(step) as u64) as usize)?);
        }
        if allowance == 0 {
            break;
        }
    }
    Ok(())
}

/// Tests that the function gives the bits that a skipping engine goes by.
pub(super) fn forbidden(model: &impl Periodic, bits: &Forbidden, budget: &Budget) -> Result<(), Stop> {
    let steps = model.steps();
    let count = if budget.verifies_all() { steps } else { steps.min(budget.share_of(COMPARED_STEPS as u64) as usize) };
    let mut dice = Dice::default();
    let ends = (0..count).chain(count.max(steps - count)..steps);
    let spread = (0..count.min(steps - count)).map(|_| dice.below(steps as u64) as usize);
    let exceptions = bits.exceptions.range(..steps).map(|(&step, _)| step);
    for (number, step) in exceptions.chain(ends).chain(spread).enumerate() {
        if number % 4096 == 0 {
            budget.spend(0)?;
        }
        if model.forbidden(step) != bits.at(step) {
            return Err(Stop::broken(
                format!(
                    "the forbidden bits of step {step} are {:#b}, but by their period they would be {:#b}",
                    model.forbidden(step),
                    bits.at(step)
                ),
                "`Periodic::forbidden_bits` must give the part that repeats, and every step that differs",
            ));
        }
    }
    Ok(())
}

pub(super) fn touches(model: &impl Profile, step: usize, from: Mask) -> Result<(), Stop> {
    let touched = model.touches(step);
    let found = print(model, step, from);
    if found.changed & !touched != 0 {
        let mut stray = from;
        model.transitions(step, from, |to, _| stray = if (to ^ from) & !touched != 0 { to } else { stray });
        return Err(changes_untouched(step, from, stray));
    } else if found == print(model, step, from & touched) {
        return Ok(());
    }
    Err(Stop::broken(
        format!("step {step} reads a bit of {from:#b} that `touches` leaves out: it has only {touched:#b}"),
        "`touches` must have every bit that the step reads or changes",
    ))
}

/// Watches the profile engine.
pub(super) struct TouchWatch(Sampler);

impl TouchWatch {
    pub(super) fn new(budget: &Budget) -> Self {
        TouchWatch(Sampler::new(budget.first_tests()))
    }

    /// Is shown the matrix before each step. `is_reached` tells the places of the masks that some walk has come to.
    pub(super) fn visit(
        &mut self,
        model: &impl Profile,
        step: usize,
        rows: &[Mask],
        columns: &[Mask],
        is_reached: &dyn Fn(usize) -> bool,
    ) -> Result<(), Stop> {
        let len = (rows.len() * columns.len()) as u64;
        let stride = if self.0.has_taken_all() { 1 } else { VALUES_PER_STATE.min(len).max(1) };
        for place in self.0.places(len / stride) {
            let place = (place * stride + step as u64 % stride) as usize;
            if is_reached(place) {
                touches(model, step, rows[place / columns.len()] | columns[place % columns.len()])?;
            }
        }
        Ok(())
    }
}
