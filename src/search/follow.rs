//! Playing a sequence of moves that someone else wrote down.

use std::fmt::Display;

use super::{Cost, SearchState};

/// The state that these moves lead to and their total cost, for [`Problem::judge`](crate::Problem::judge).
///
/// A move is named as it displays. The error says which one is not possible.
pub fn follow<'a, S: SearchState>(
    start: S,
    cx: &S::Context,
    moves: impl IntoIterator<Item = &'a str>,
) -> Result<(S, u64), String>
where
    S::Move: Display,
{
    moves.into_iter().zip(1..).try_fold((start, 0u64), |(state, total), (name, number)| {
        let mut taken = None;
        state.successors(cx, |step, next, cost| {
            if taken.is_none() && step.to_string() == name {
                taken = Some((next, total.saturating_add(cost.weight())));
            }
        });
        taken.ok_or_else(|| format!("move {number}, `{name:.40}`, is not possible"))
    })
}
