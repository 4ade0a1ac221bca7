//! Any semiring after up to 10^18 equal steps, through powers of the transfer matrix.

use super::row::{Compiled, row_dp};
use super::skipping::skippable;
use crate::base::{Budget, Lease, Stop};
use crate::dp::sweep::{Method, accepted};
use crate::dp::walk::Masked;
use crate::dp::{Periodic, Semiring, Solution, Transitions};

/// Combines every walk of the model. It gives a witness for up to 10,000 steps.
///
/// Needs [`Periodic`], with forbidden bits that repeat too. With `n` masks it takes `O(n^3 log steps)` time, and
/// keeps two matrices of `n^2` values. Steps that [differ](Periodic::forbidden_bits) take `O(n^2 log steps)` each, and
/// `log steps` matrices in all.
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
    let forbidden = if steps < period { None } else { skippable(model, transitions, budget)? };
    let Some(forbidden) = forbidden else { return row_dp(model, transitions, semiring, budget) };
    let size = masks.len();
    let _lease = budget.reserve_for::<[R::Value; 2]>((size as u64).pow(2))?;
    let usual = Compiled { transitions, forbidden: &|step| forbidden.usually_at(step) };
    let mut table = usual.table(semiring, budget);
    let mut matrix = Vec::with_capacity(size.pow(2));
    for &mask in masks {
        table.load(0, &[(mask, semiring.single(0))])?;
        (0..period).try_for_each(|step| table.advance(step).map(drop))?;
        table.visit(&mut |_, value| matrix.push(value.clone()));
    }

    // The periods that have an exception are taken step by step, and so is the part of one at the end.
    let mut walked = Vec::from_iter(forbidden.exceptions.range(..steps).map(|(step, _)| step / period));
    walked.push(steps / period);
    walked.dedup();
    let mut powers =
        Powers { matrices: vec![matrix], keeps_all: walked.len() > 1, leases: Vec::new(), size, semiring, budget };
    let exact = Compiled { transitions, forbidden: &|step| forbidden.at(step) };
    drop(table);
    let mut table = exact.table(semiring, budget);
    let mut vector = vec![semiring.zero(); size];
    vector[0] = semiring.single(0);
    let mut done = 0;
    for round in walked {
        let skipped = powers.apply(std::mem::take(&mut vector), round - done)?;
        table.load(0, &Vec::from_iter(masks.iter().copied().zip(skipped)))?;
        (round * period..steps).take(period).try_for_each(|step| table.advance(step).map(drop))?;
        table.visit(&mut |_, value| vector.push(value.clone()));
        done = round + 1;
    }
    let reach = u128::from(transitions.largest_gain) * steps as u128;
    Ok(Solution { value: semiring.finish(accepted(&*table, &Masked(model), semiring), reach)?, witness: None })
}

/// The matrix of 1, 2, 4 and so on periods, as far as they have been needed.
struct Powers<'a, R: Semiring> {
    matrices: Vec<Vec<R::Value>>,
    /// Without it, each is emptied once the next is there.
    keeps_all: bool,
    leases: Vec<Lease>,
    size: usize,
    semiring: &'a R,
    budget: &'a Budget,
}

impl<R: Semiring> Powers<'_, R> {
    /// The values after so many more periods.
    fn apply(&mut self, mut vector: Vec<R::Value>, rounds: usize) -> Result<Vec<R::Value>, Stop> {
        for bit in 0..(usize::BITS - rounds.leading_zeros()) as usize {
            if bit == self.matrices.len() {
                self.square()?;
            }
            if rounds >> bit & 1 == 1 {
                vector = product(&vector, &self.matrices[bit], self.size, self.semiring, self.budget)?;
            }
        }
        Ok(vector)
    }

    fn square(&mut self) -> Result<(), Stop> {
        let Powers { size, semiring, budget, .. } = *self;
        let last = self.matrices.last_mut().expect("there is the matrix of one period");
        let heap = 3 * last.iter().map(|value| semiring.heap_bytes(value)).sum::<u64>();
        if self.keeps_all {
            self.leases.push(budget.reserve_for::<R::Value>(last.len() as u64)?);
        } else {
            self.leases.clear();
        }
        self.leases.push(budget.reserve(heap)?);
        let square = product(last, last, size, semiring, budget)?;
        if !self.keeps_all {
            *last = Vec::new();
        }
        self.matrices.push(square);
        Ok(())
    }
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
