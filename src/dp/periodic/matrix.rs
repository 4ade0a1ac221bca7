//! Any semiring after up to 10^18 equal steps, through powers of the transfer matrix.

use super::row::{Compiled, row_dp};
use super::skipping::may_skip;
use crate::base::{Budget, Stop};
use crate::dp::sweep::{Method, accepted};
use crate::dp::walk::Masked;
use crate::dp::{Periodic, Semiring, Solution, Transitions};

/// Combines every walk of the model. It gives a witness for up to 10,000 steps.
///
/// Needs [`Periodic`], with forbidden bits that repeat too. With `n` masks it takes `O(n^3 log steps)` time, and
/// keeps two matrices of `n^2` values.
pub fn matrix_power<R: Semiring>(
    model: &impl Periodic,
    transitions: &Transitions,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output>, Stop> {
    transitions.confirm(model)?;
    let period = transitions.phases.len();
    let steps = model.steps();
    let masks = &transitions.phases[0].masks;
    if steps < period || !may_skip(model, budget)? {
        return row_dp(model, transitions, semiring, budget);
    }
    let _lease = budget.reserve_for::<[R::Value; 2]>((masks.len() as u64).pow(2))?;
    let compiled = Compiled { transitions, forbidden: &|step| model.forbidden(step) };
    let mut table = compiled.table(semiring, budget);
    let mut matrix = Vec::with_capacity(masks.len().pow(2));
    for &mask in masks {
        table.load(0, &[(mask, semiring.single(0))])?;
        (0..period).try_for_each(|step| table.advance(step).map(drop))?;
        table.visit(&mut |_, value| matrix.push(value.clone()));
    }

    let mut vector = vec![semiring.zero(); masks.len()];
    vector[0] = semiring.single(0);
    let mut rounds = steps / period;
    let mut _heap = None;
    while rounds > 0 {
        if rounds % 2 == 1 {
            vector = product(&vector, &matrix, masks.len(), semiring, budget)?;
        }
        rounds /= 2;
        if rounds > 0 {
            // The old lease is given back first, so that the two never count together.
            _heap = None;
            _heap = Some(budget.reserve(3 * matrix.iter().map(|value| semiring.heap_bytes(value)).sum::<u64>())?);
            matrix = product(&matrix, &matrix, masks.len(), semiring, budget)?;
        }
    }
    table.load(0, &Vec::from_iter(masks.iter().copied().zip(vector)))?;
    (0..steps % period).try_for_each(|step| table.advance(step).map(drop))?;
    let reach = u128::from(transitions.largest_gain) * steps as u128;
    Ok(Solution { value: semiring.finish(accepted(&*table, &Masked(model), semiring), reach)?, witness: None })
}

/// Rows of `size` values, times a square matrix.
fn product<R: Semiring>(
    rows: &[R::Value],
    matrix: &[R::Value],
    size: usize,
    semiring: &R,
    budget: &Budget,
) -> Result<Vec<R::Value>, Stop> {
    let mut result = vec![semiring.zero(); rows.len()];
    for (sums, row) in result.chunks_mut(size).zip(rows.chunks(size)) {
        budget.spend(size as u64)?;
        for (factor, onward) in row.iter().zip(matrix.chunks(size)).filter(|pair| !semiring.is_zero(pair.0)) {
            for (sum, value) in sums.iter_mut().zip(onward) {
                *sum = semiring.add(sum, &semiring.multiply(factor, value));
            }
        }
    }
    Ok(result)
}
