//! What the step-by-step engines share: running to the end, and rebuilding a witness from checkpoints.

use super::{MAX, MIN, Mask, MaskDp, Semiring, Solution};
use crate::base::{Budget, Lease, Stop};
use crate::kit::low_bits;

/// A table of the masks that can be reached after some number of steps, with their values.
pub(crate) trait Sweep<V> {
    /// Replaces the table by these entries, which are the masks before `step`.
    fn load(&mut self, step: usize, entries: &[(Mask, V)]) -> Result<(), Stop>;

    fn advance(&mut self, step: usize) -> Result<(), Stop>;

    /// Shows the entries. Some may have the value zero.
    fn visit(&self, see: impl FnMut(Mask, &V));

    /// The largest size of any gain so far.
    fn largest_gain(&self) -> u32;
}

/// An engine: a way to make a [`Sweep`] of one model over any semiring.
pub(crate) trait Method<M> {
    type Table<'a, R: Semiring + 'a>: Sweep<R::Value>
    where
        Self: 'a,
        M: 'a;

    fn table<'a, R: Semiring>(&'a self, model: &'a M, semiring: &'a R, budget: &'a Budget) -> Self::Table<'a, R>;

    /// The bits that a step may change.
    fn changed(&self, _model: &M, _step: usize) -> Mask {
        Mask::MAX
    }
}

#[cold]
pub(crate) fn mask_too_wide(mask: Mask, bits: u32) -> Stop {
    Stop::model(format!("a transition leads to the mask {mask:#b}, which does not fit in {bits} bits"))
}

/// The bits that no mask of the model may have.
#[inline]
pub(crate) fn outside(model: &impl MaskDp) -> Mask {
    !low_bits(model.bits() as usize)
}

/// The sum over the masks with which a walk may end.
pub(crate) fn accepted<R: Semiring>(table: &impl Sweep<R::Value>, model: &impl MaskDp, semiring: &R) -> R::Value {
    let mut total = semiring.zero();
    table.visit(|mask, value| {
        if model.accepts(mask) {
            total = semiring.add(&total, value);
        }
    });
    total
}

pub(crate) fn solve<M: MaskDp, R: Semiring>(
    method: &impl Method<M>,
    model: &M,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output>, Stop> {
    let mut table = method.table(model, semiring, budget);
    table.load(0, &[(0, semiring.single(0))])?;
    for step in 0..model.steps() {
        budget.reach(step as u64);
        table.advance(step)?;
    }
    let value =
        semiring.finish(accepted(&table, model, semiring), u128::from(table.largest_gain()) * model.steps() as u128)?;
    drop(table);
    let witness = match budget.wants_witness() {
        false => None,
        true if R::MINIMISES => best_walk(method, model, &MIN, budget)?,
        true => best_walk(method, model, &MAX, budget)?,
    };
    Ok(Solution { value, witness })
}

type Snapshot = (Vec<(Mask, i64)>, Lease);

fn snapshot(table: &impl Sweep<i64>, budget: &Budget) -> Result<Snapshot, Stop> {
    let mut count = 0;
    table.visit(|_, value| count += usize::from(!MAX.is_zero(value)));
    let lease = budget.reserve_for::<(Mask, i64)>(count as u64 + 4)?;
    let mut entries = Vec::with_capacity(count);
    table.visit(|mask, &value| entries.extend((!MAX.is_zero(&value)).then_some((mask, value))));
    Ok((entries, lease))
}

/// The mask after each step of a best walk.
///
/// Keeps one table in every sqrt(steps), then replays one stretch at a time from the last: twice the time, and
/// 2 sqrt(steps) tables instead of all.
fn best_walk<M: MaskDp, R: Semiring<Value = i64>>(
    method: &impl Method<M>,
    model: &M,
    best: &R,
    budget: &Budget,
) -> Result<Option<Vec<Mask>>, Stop> {
    let steps = model.steps();
    let _lease = budget.reserve_for::<Mask>(steps as u64)?;
    let stretch = ((steps as f64).sqrt() as usize).max(1);
    let mut table = method.table(model, best, budget);
    let mut checkpoints = Vec::new();
    table.load(0, &[(0, 0)])?;
    for step in 0..steps {
        if step % stretch == 0 {
            checkpoints.push(snapshot(&table, budget)?);
        }
        table.advance(step)?;
    }
    let ends = snapshot(&table, budget)?.0.into_iter().filter(|end| model.accepts(end.0));
    let Some(mut later) = ends.reduce(|a, b| if best.add(&a.1, &b.1) == a.1 { a } else { b }) else { return Ok(None) };

    let mut masks = vec![0; steps];
    while let Some(checkpoint) = checkpoints.pop() {
        let first = checkpoints.len() * stretch;
        let end = steps.min((checkpoints.len() + 1) * stretch);
        table.load(first, &checkpoint.0)?;
        let mut tables = vec![checkpoint];
        for step in first..end - 1 {
            table.advance(step)?;
            tables.push(snapshot(&table, budget)?);
        }
        for (step, (entries, _)) in (first..end).zip(tables).rev() {
            masks[step] = later.0;
            let kept = !method.changed(model, step);
            let earlier = entries.into_iter().filter(|entry| (entry.0 ^ later.0) & kept == 0).find(|&(from, value)| {
                let mut leads = false;
                model.transitions(step, from, |to, gain| leads |= (to, value + i64::from(gain)) == later);
                leads
            });
            later = earlier
                .ok_or_else(|| Stop::model(format!("the transitions of step {step} break a promise of its traits")))?;
            budget.spend(0)?;
        }
    }
    Ok(Some(masks))
}
