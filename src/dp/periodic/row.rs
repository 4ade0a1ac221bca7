//! The dense row engine: compiled transitions over an array of the legal masks.

use std::mem::swap;

use crate::base::{Budget, Lease, LeasedVec, Meter, Stop};
use crate::dp::sweep::{Method, Sweep, solve};
use crate::dp::walk::Masked;
use crate::dp::{Mask, Periodic, Semiring, Solution, Transitions, verify};

/// Combines every walk of the model, through transitions that were compiled for it or for one like it.
///
/// Needs [`Periodic`] and its compiled [`Transitions`]. A step costs one sum for each distinct part of a
/// predecessor set, and calls the model only for the forbidden bits. Keeps one value per mask and per sum.
///
/// ```
/// use statewalk::dp::{self, Transitions};
/// use statewalk::{Budget, Gain, Mask, MaskDp, Periodic};
///
/// /// Take days off, never two in a row and never a busy one.
/// struct Holidays<'a>(&'a [bool]);
///
/// impl MaskDp for Holidays<'_> {
///     fn bits(&self) -> u32 { 1 }
///     fn steps(&self) -> usize { self.0.len() }
///     fn transitions(&self, _: usize, was_off: Mask, mut emit: impl FnMut(Mask, Gain)) {
///         (0..=1 - was_off).for_each(|off| emit(off, off as Gain));
///     }
///     fn forbidden(&self, day: usize) -> Mask { self.0[day].into() }
///     fn accepts(&self, _: Mask) -> bool { true }
/// }
///
/// impl Periodic for Holidays<'_> {}
///
/// let budget = Budget::unlimited();
/// let transitions = Transitions::compile(&Holidays(&[]), &budget)?;
/// let week = Holidays(&[true, false, false, false, true, true, false]);
/// assert_eq!(dp::row_dp(&week, &transitions, &dp::MAX, &budget)?.value, Some(3));
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn row_dp<R: Semiring>(
    model: &impl Periodic,
    transitions: &Transitions,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output>, Stop> {
    transitions.confirm(model)?;
    verify::transitions(model, transitions, model.steps(), budget)?;
    solve(&Compiled { transitions, forbidden: &|step| model.forbidden(step) }, &Masked(model), semiring, budget)
}

/// All that the row engine needs of a model, so that it is compiled once for each semiring.
#[derive(Clone, Copy)]
pub(super) struct Compiled<'a> {
    pub(super) transitions: &'a Transitions,
    pub(super) forbidden: &'a dyn Fn(usize) -> Mask,
}

struct RowTable<'a, R: Semiring> {
    slots: LeasedVec<R::Value>,
    next: LeasedVec<R::Value>,
    phase: usize,
    compiled: Compiled<'a>,
    semiring: &'a R,
    meter: Meter<'a>,
    /// For what the values own.
    heap: Lease,
}

impl Method<Mask> for Compiled<'_> {
    fn table<'a, R: Semiring>(&'a self, semiring: &'a R, budget: &'a Budget) -> Box<dyn Sweep<Mask, R::Value> + 'a> {
        Box::new(RowTable {
            slots: LeasedVec::new(budget),
            next: LeasedVec::new(budget),
            phase: 0,
            compiled: *self,
            semiring,
            meter: budget.meter(),
            heap: budget.empty_lease(),
        })
    }
}

impl<R: Semiring> Sweep<Mask, R::Value> for RowTable<'_, R> {
    fn load(&mut self, step: usize, entries: &[(Mask, R::Value)]) -> Result<(), Stop> {
        let phases = &self.compiled.transitions.phases;
        let len = phases.iter().map(|phase| phase.masks.len() + phase.sums.len() + 1).max().unwrap_or(0);
        self.slots.refill(len, self.semiring.zero())?;
        self.next.refill(len, self.semiring.zero())?;
        self.phase = step % phases.len();
        for (mask, value) in entries {
            self.slots[phases[self.phase].masks.partition_point(|other| other < mask)] = value.clone();
        }
        Ok(())
    }

    fn advance(&mut self, step: usize) -> Result<u64, Stop> {
        let semiring = self.semiring;
        let phases = &self.compiled.transitions.phases;
        let phase = &phases[self.phase];
        self.phase = if self.phase + 1 == phases.len() { 0 } else { self.phase + 1 };
        let slots = &mut self.slots[..];
        let next = &mut self.next[..];
        let targets = &phases[self.phase].masks;
        let reached = slots[..phase.masks.len()].iter().map(|value| u32::from(!semiring.is_zero(value))).sum::<u32>();
        self.meter.tick(u64::from(reached.max(1)))?;

        for (slot, &[a, b]) in (phase.masks.len()..).zip(&phase.sums) {
            slots[slot] = semiring.add(&slots[a as usize], &slots[b as usize]);
        }
        let zero = phase.masks.len() + phase.sums.len();
        slots[zero] = semiring.zero();
        let forbidden = (self.compiled.forbidden)(step);
        for ((value, &(slot, gain)), &mask) in next.iter_mut().zip(&phase.arrivals).zip(targets) {
            // Which masks are forbidden cannot be predicted, so select the slot by arithmetic.
            let allowed = usize::from(mask & forbidden == 0).wrapping_neg();
            *value = semiring.extend(&slots[zero ^ (zero ^ slot as usize) & allowed], gain);
        }
        for &(to, slot, gain) in
            phase.further_arrivals.iter().filter(|arrival| targets[arrival.0 as usize] & forbidden == 0)
        {
            next[to as usize] = semiring.add(&next[to as usize], &semiring.extend(&slots[slot as usize], gain));
        }

        let heap = next[..targets.len()].iter().map(|value| semiring.heap_bytes(value)).max().unwrap_or(0);
        self.heap.raise_to(heap * 2 * next.len() as u64)?;
        swap(&mut self.slots, &mut self.next);
        Ok(self.compiled.transitions.largest_gain)
    }

    fn visit(&self, see: &mut dyn FnMut(&Mask, &R::Value)) {
        let masks = &self.compiled.transitions.phases[self.phase].masks;
        masks.iter().zip(self.slots.iter()).for_each(|(mask, value)| see(mask, value));
    }
}
