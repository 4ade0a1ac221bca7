//! The textbook engine: an array with a value for every mask.

use std::mem::swap;

use crate::base::{Budget, Lease, Meter, Stop};
use crate::dp::sweep::{Method, Sweep, mask_too_wide, solve};
use crate::dp::{Mask, MaskDp, Semiring, Solution};

/// Combines every walk of the model, in an array that is indexed by the mask.
///
/// It needs masks of up to 30 bits, and keeps two values for each of the `2^bits`. A step looks at them all, and at the
/// transitions of those that some walk reaches. So it beats [`sparse_dp`](crate::dp::sparse_dp) where most are reached.
///
/// ```
/// use statewalk::dp::{self, Count128};
/// use statewalk::{Budget, Gain, Mask, MaskDp};
///
/// /// Ten coin tosses, with never two heads in a row.
/// struct Tosses;
///
/// impl MaskDp for Tosses {
///     fn bits(&self) -> u32 { 1 }
///     fn steps(&self) -> usize { 10 }
///     fn transitions(&self, _: usize, was_heads: Mask, mut emit: impl FnMut(Mask, Gain)) {
///         (0..=1 - was_heads).for_each(|heads| emit(heads, 0));
///     }
///     fn accepts(&self, _: Mask) -> bool { true }
/// }
///
/// assert_eq!(dp::dense_dp(&Tosses, &Count128, &Budget::unlimited())?.to_string(), "144");
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn dense_dp<R: Semiring>(model: &impl MaskDp, semiring: &R, budget: &Budget) -> Result<Solution<R::Output>, Stop> {
    if model.bits() > 30 {
        return Err(Stop::capacity("the dense engine takes masks of up to 30 bits"));
    }
    solve(&Indexed, model, semiring, budget)
}

struct Indexed;

struct IndexedTable<'a, M, R: Semiring> {
    values: Vec<R::Value>,
    next: Vec<R::Value>,
    largest_gain: u32,
    /// The heap that the values are taken to own.
    paid_heap: u64,
    model: &'a M,
    semiring: &'a R,
    budget: &'a Budget,
    meter: Meter<'a>,
    lease: Lease,
}

impl<M: MaskDp> Method<M> for Indexed {
    type Table<'a, R: Semiring + 'a>
        = IndexedTable<'a, M, R>
    where
        M: 'a;

    fn table<'a, R: Semiring>(&'a self, model: &'a M, semiring: &'a R, budget: &'a Budget) -> Self::Table<'a, R> {
        IndexedTable {
            values: Vec::new(),
            next: Vec::new(),
            largest_gain: 0,
            paid_heap: 0,
            model,
            semiring,
            budget,
            meter: budget.meter(),
            lease: budget.empty_lease(),
        }
    }
}

impl<M: MaskDp, R: Semiring> Sweep<R::Value> for IndexedTable<'_, M, R> {
    fn load(&mut self, _: usize, entries: &[(Mask, R::Value)]) -> Result<(), Stop> {
        let len = 1 << self.model.bits();
        for table in [&mut self.values, &mut self.next] {
            table.clear();
            self.budget.make_room(table, len, &mut self.lease)?;
            table.resize(len, self.semiring.zero());
        }
        for (mask, value) in entries {
            self.values[*mask as usize] = value.clone();
        }
        Ok(())
    }

    fn advance(&mut self, step: usize) -> Result<(), Stop> {
        let IndexedTable { values, next, largest_gain, model, semiring, meter, .. } = self;
        let forbidden = model.forbidden(step);
        let mut stray = None;
        let mut heap = 0;
        let mut is_empty = true;
        for (from, value) in values.iter_mut().enumerate().filter(|(_, value)| !semiring.is_zero(value)) {
            let value = std::mem::replace(value, semiring.zero());
            model.transitions(step, from as Mask, |to, gain| match next.get_mut(to as usize) {
                _ if to & forbidden != 0 => {}
                Some(sum) => {
                    *largest_gain = gain.unsigned_abs().max(*largest_gain);
                    *sum = semiring.add(sum, &semiring.extend(&value, gain));
                }
                None => stray = Some(to),
            });
            heap += 2 * semiring.heap_bytes(&value);
            is_empty = false;
            meter.tick(1)?;
        }
        // A table without a state takes time to scan too, so the limits must still be looked at.
        meter.tick(u64::from(is_empty))?;
        if let Some(mask) = stray {
            return Err(mask_too_wide(mask, model.bits()));
        }
        swap(values, next);
        if heap > self.paid_heap {
            self.budget.extend(&mut self.lease, heap - self.paid_heap)?;
            self.paid_heap = heap;
        }
        Ok(())
    }

    fn visit(&self, mut see: impl FnMut(Mask, &R::Value)) {
        let reached = self.values.iter().enumerate().filter(|(_, value)| !self.semiring.is_zero(value));
        reached.for_each(|(mask, value)| see(mask as Mask, value));
    }

    fn largest_gain(&self) -> u32 {
        self.largest_gain
    }
}
