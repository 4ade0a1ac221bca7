//! Counts after up to 10^18 equal steps, through a linear recurrence.

use super::row::{Compiled, row_dp};
use super::skipping::skippable;
use crate::base::{Budget, Stop};
use crate::dp::sweep::{Method, accepted};
use crate::dp::walk::Masked;
use crate::dp::{CountMod, Periodic, Semiring, Solution, Transitions};

/// The number of walks of the model, modulo a prime. It gives a witness for up to 10,000 steps.
///
/// Needs [`Periodic`], with forbidden bits that repeat too, and a prime modulus. With `n` masks, the counts obey a
/// recurrence of order `n` at most. The row engine gives the first `2n`, Berlekamp and Massey's algorithm finds the
/// shortest recurrence, and powering `x` modulo its polynomial skips ahead: `O(n^2 log steps)` time, `O(n)` memory.
/// Where some steps [differ](Periodic::forbidden_bits), it is [`matrix_power`](crate::dp::matrix_power).
pub fn recurrence(
    model: &impl Periodic,
    transitions: &Transitions,
    count: &CountMod,
    budget: &Budget,
) -> Result<Solution<u32>, Stop> {
    transitions.confirm(model)?;
    let prime = u64::from(count.0);
    if prime < 2 || (2..).take_while(|divisor| divisor * divisor <= prime).any(|divisor| prime % divisor == 0) {
        return Err(Stop::capacity("a recurrence needs a prime modulus; `matrix_power` takes any"));
    }
    let period = transitions.phases.len();
    let steps = model.steps();
    let known = 2 * transitions.phases[steps % period].masks.len() + 2;
    let forbidden = if steps / period < known { None } else { skippable(model, transitions, budget)? };
    let Some(forbidden) = forbidden else { return row_dp(model, transitions, count, budget) };
    if !forbidden.exceptions.is_empty() {
        return super::matrix::matrix_power(model, transitions, count, budget);
    }
    let _lease = budget.reserve_for::<[u64; 5]>(known as u64)?;
    let compiled = Compiled { transitions, forbidden: &|step| forbidden.usually_at(step) };
    let mut table = compiled.table(count, budget);
    let mut terms = Vec::new();
    table.load(0, &[(0, 1)])?;
    for step in 0..known * period {
        if step % period == steps % period {
            terms.push(u64::from(accepted(&*table, &Masked(model), count)));
        }
        table.advance(step)?;
    }
    let coefficients = shortest_recurrence(&terms, prime, budget)?;
    budget.note("recurrence", || format!("of order {}", coefficients.len()));
    let weights = power_of_x(steps / period, &coefficients, prime, budget)?;
    let value = weights.iter().zip(&terms).fold(0, |sum, (weight, term)| (sum + weight * term) % prime);
    Ok(Solution { value: count.finish(value as u32, 0)?, witness: None })
}

/// By Fermat's little theorem, the inverse is `value` to the power of `prime - 2`.
fn inverse(value: u64, prime: u64) -> u64 {
    (0..32)
        .rev()
        .fold(1, |power, bit| power * power % prime * if (prime - 2) >> bit & 1 == 1 { value } else { 1 } % prime)
}

/// The fewest `c` with `terms[i] = c[0] terms[i - 1] + c[1] terms[i - 2] + ...` throughout.
fn shortest_recurrence(terms: &[u64], prime: u64, budget: &Budget) -> Result<Vec<u64>, Stop> {
    // `current` is 1 - c[0] x - c[1] x^2 - ...; `older` is what it was before its order last grew, `gap` terms ago.
    let mut current = vec![1];
    let mut older = vec![1];
    let mut older_error = 1;
    let mut gap = 1;
    let mut order = 0;
    for at in 0..terms.len() {
        budget.spend(order as u64)?;
        let error = current.iter().zip(terms[..=at].iter().rev()).fold(0, |sum, (c, term)| (sum + c * term) % prime);
        if error != 0 {
            let before = current.clone();
            let scale = prime - error * inverse(older_error, prime) % prime;
            current.resize(current.len().max(older.len() + gap), 0);
            current[gap..].iter_mut().zip(&older).for_each(|(c, old)| *c = (*c + scale * old) % prime);
            if 2 * order <= at {
                order = at + 1 - order;
                older = before;
                older_error = error;
                gap = 0;
            }
        }
        gap += 1;
    }
    current.resize(order + 1, 0);
    Ok(current[1..].iter().map(|c| (prime - c) % prime).collect())
}

/// The weights that make term number `exponent` from the first terms.
fn power_of_x(exponent: usize, coefficients: &[u64], prime: u64, budget: &Budget) -> Result<Vec<u64>, Stop> {
    let mut weights = vec![1];
    for bit in (0..usize::BITS - exponent.leading_zeros()).rev() {
        budget.spend(coefficients.len() as u64)?;
        let mut square = vec![0; 2 * weights.len()];
        for (i, a) in weights.iter().enumerate() {
            square[i + (exponent >> bit & 1)..]
                .iter_mut()
                .zip(&weights)
                .for_each(|(sum, b)| *sum = (*sum + a * b) % prime);
        }
        while square.len() > coefficients.len() {
            let top = square.pop().unwrap_or(0);
            square.iter_mut().rev().zip(coefficients).for_each(|(sum, c)| *sum = (*sum + top * c) % prime);
        }
        weights = square;
    }
    Ok(weights)
}
