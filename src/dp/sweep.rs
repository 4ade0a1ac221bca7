//! What the step-by-step engines share: running to the end, a census, and rebuilding a witness from checkpoints.

use super::walk::Walk;
use super::{Gain, MAX, MIN, Semiring, Solution};
use crate::base::{Budget, LeasedVec, Stop};

/// A table of the states that can be reached after some number of steps, with their values.
pub(crate) trait Sweep<S, V> {
    /// Replaces the table by these entries, which are the states before `step`.
    fn load(&mut self, step: usize, entries: &[(S, V)]) -> Result<(), Stop>;

    /// Takes a step, and gives a bound on the size of its gains.
    fn advance(&mut self, step: usize) -> Result<u64, Stop>;

    /// Shows the entries, in an order that never depends on the threads. Some may have the value zero.
    fn visit(&self, see: &mut dyn FnMut(&S, &V));
}

/// An engine: a way to make a [`Sweep`] of one model over any semiring.
pub(crate) trait Method<S> {
    fn table<'a, R: Semiring>(&'a self, semiring: &'a R, budget: &'a Budget) -> Box<dyn Sweep<S, R::Value> + 'a>;

    /// Whether a step could lead from one state to the other, as far as that is known without asking the model.
    fn may_lead(&self, _step: usize, _from: &S, _to: &S) -> bool {
        true
    }
}

/// The sum over the states in which a walk may end.
pub(crate) fn accepted<W: Walk, R: Semiring>(
    table: &dyn Sweep<W::State, R::Value>,
    walk: &W,
    semiring: &R,
) -> R::Value {
    let mut total = semiring.zero();
    table.visit(&mut |state, value| {
        if !semiring.is_zero(value) && walk.accepts(state) {
            total = semiring.add(&total, value);
        }
    });
    total
}

pub(crate) fn solve<W: Walk, R: Semiring>(
    method: &impl Method<W::State>,
    walk: &W,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output, Vec<W::State>>, Stop> {
    let mut table = method.table(semiring, budget);
    table.load(0, &[(walk.start(), semiring.single(0))])?;
    let mut reach = 0;
    for step in 0..walk.steps() {
        budget.reach(step as u64);
        reach += u128::from(table.advance(step)?);
    }
    let value = semiring.finish(accepted(&*table, walk, semiring), reach)?;
    drop(table);
    Ok(Solution { value, witness: witness::<W, R>(method, walk, budget)? })
}

/// The state after each step of a best walk, if the budget asks for it.
pub(crate) fn witness<W: Walk, R: Semiring>(
    method: &impl Method<W::State>,
    walk: &W,
    budget: &Budget,
) -> Result<Option<Vec<W::State>>, Stop> {
    if !budget.wants_witness() {
        return Ok(None);
    }
    let leads = |step: usize, from: &W::State, to: &W::State, gain: Gain| {
        let mut leads = false;
        method.may_lead(step, from, to)
            && walk.transitions(step, from, |next, own| leads |= own == gain && next == *to).is_ok()
            && leads
    };
    let mut table = if R::MINIMISES { method.table(&MIN, budget) } else { method.table(&MAX, budget) };
    let rules =
        Rules { steps: walk.steps(), minimises: R::MINIMISES, accepts: &|last| walk.accepts(last), leads: &leads };
    best_walk(&mut *table, walk.start(), &rules, budget)
}

/// Tells the budget how many states each number of steps can reach, as long as there are any, and gives a last one.
pub(crate) fn census<W: Walk>(method: &impl Method<W::State>, walk: &W, budget: &Budget) -> Result<W::State, Stop> {
    let mut last = walk.start();
    let mut table = method.table(&MAX, budget);
    table.load(0, &[(walk.start(), 0)])?;
    for step in 0..=walk.steps() {
        let mut count = 0;
        table.visit(&mut |state, _| {
            if count == 0 {
                last = state.clone();
            }
            count += 1;
        });
        if count == 0 || !budget.finish_layer(step, count) || step == walk.steps() {
            break;
        }
        table.advance(step)?;
    }
    Ok(last)
}

/// What the way back needs of a model.
struct Rules<'a, S> {
    steps: usize,
    minimises: bool,
    accepts: &'a dyn Fn(&S) -> bool,
    /// Whether a step leads from one state to the other with this gain.
    leads: &'a dyn Fn(usize, &S, &S, Gain) -> bool,
}

fn snapshot<S: Clone>(table: &dyn Sweep<S, i64>, budget: &Budget) -> Result<LeasedVec<(S, i64)>, Stop> {
    let mut count = 0;
    table.visit(&mut |_, total| count += usize::from(!MAX.is_zero(total)));
    let mut snapshot = LeasedVec::new(budget);
    let entries = snapshot.with_room(count + 4)?;
    table.visit(&mut |state, total| {
        if !MAX.is_zero(total) {
            entries.push((state.clone(), *total));
        }
    });
    Ok(snapshot)
}

/// Keeps one table in every sqrt(steps), then replays one stretch at a time from the last: twice the time, and
/// 2 sqrt(steps) tables instead of all.
fn best_walk<S: Clone>(
    table: &mut dyn Sweep<S, i64>,
    start: S,
    rules: &Rules<S>,
    budget: &Budget,
) -> Result<Option<Vec<S>>, Stop> {
    let stretch = ((rules.steps as f64).sqrt() as usize).max(1);
    let mut states = LeasedVec::new(budget);
    states.with_room(rules.steps)?;
    let mut checkpoints = Vec::new();
    let mut reach = 0;
    table.load(0, &[(start, 0)])?;
    for step in 0..rules.steps {
        if step % stretch == 0 {
            checkpoints.push(snapshot(table, budget)?);
        }
        reach += u128::from(table.advance(step)?);
    }
    MAX.finish(0, reach)?;
    let mut best: Option<(S, i64)> = None;
    table.visit(&mut |state, &total| {
        let is_better =
            best.as_ref().map_or(true, |best| if rules.minimises { total < best.1 } else { total > best.1 });
        if is_better && !MAX.is_zero(&total) && (rules.accepts)(state) {
            best = Some((state.clone(), total));
        }
    });
    let Some(mut later) = best else { return Ok(None) };

    while let Some(checkpoint) = checkpoints.pop() {
        let first = checkpoints.len() * stretch;
        table.load(first, &checkpoint)?;
        let mut tables = vec![checkpoint];
        for step in first..rules.steps.min(first + stretch) - 1 {
            table.advance(step)?;
            tables.push(snapshot(table, budget)?);
        }
        while let Some(entries) = tables.pop() {
            let step = first + tables.len();
            let earlier = entries.iter().find(|(from, total)| (rules.leads)(step, from, &later.0, later.1 - total));
            let broken = || Stop::model(format!("the transitions of step {step} break a promise of its traits"));
            states.push(std::mem::replace(&mut later, earlier.ok_or_else(broken)?.clone()).0)?;
            budget.spend(0)?;
        }
    }
    states.reverse();
    Ok(Some(states.into_parts().0))
}
