//! The best score over all sequences of a few choices.

use std::mem::size_of;
use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::{Outcome, SearchState};
use crate::platform::on_idle_threads;
use crate::{Budget, Stop};

/// The result of [`best_sequence`]. It prints as its score, or `-1` if it has none.
#[non_exhaustive]
pub struct BestSequence<S: SearchState> {
    /// The highest score of any state reached.
    pub score: Option<i64>,
    /// The way to such a state, which has its states and moves if a witness was asked for.
    pub outcome: Outcome<S>,
}

impl<S: SearchState> BestSequence<S> {
    /// The result of an engine of your own.
    pub fn new(score: Option<i64>, outcome: Outcome<S>) -> Self {
        BestSequence { score, outcome }
    }

    /// A score from an engine of your own, with no moves to show.
    pub fn scoring(score: Option<i64>) -> Self {
        BestSequence { score, outcome: score.map_or(Outcome::Impossible, |_| Outcome::costing(0)) }
    }
}

/// An outcome that prints as the score.
impl<S: SearchState> From<BestSequence<S>> for Outcome<S> {
    fn from(best: BestSequence<S>) -> Self {
        match (best.score, best.outcome) {
            (Some(score), Outcome::Impossible) => Outcome::costing(0).scored(score),
            (Some(score), solved) => solved.scored(score),
            (None, _) => Outcome::Impossible,
        }
    }
}

impl<S: SearchState> std::fmt::Display for BestSequence<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.score.unwrap_or(-1))
    }
}

/// The highest `score` of a state that at most `choices` moves reach from `start`. Goals and costs play no part.
///
/// A state whose score is `None` does not count. `bound(state, choices left)` must be at least every score that can
/// still be reached, the state's own included; pass `|_, _| i64::MAX` to prune nothing.
///
/// Needs nothing. Walks the whole tree of sequences depth first, but for the branches that a bound rules out, in
/// memory proportional to the number of choices. Subtrees run in parallel; the result never depends on the threads.
pub fn best_sequence<S>(
    start: S,
    cx: &S::Context,
    choices: usize,
    score: impl Fn(&S) -> Option<i64> + Sync,
    bound: impl Fn(&S, usize) -> i64 + Sync,
    budget: &Budget,
) -> Result<BestSequence<S>, Stop>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
{
    // Each task is a trail, and how many moves to explore beyond it: none for the inner nodes of the split.
    let mut tasks = Vec::new();
    let mut leaves = vec![vec![start]];
    while (1..32).contains(&leaves.len()) && leaves[0].len() <= choices.min(8) {
        for trail in std::mem::take(&mut leaves) {
            trail[trail.len() - 1].successors(cx, |_, child, _| leaves.push([&trail[..], &[child]].concat()));
            tasks.push((trail, 0));
        }
    }
    let left = leaves.first().map_or(0, |trail| choices + 1 - trail.len());
    tasks.extend(leaves.into_iter().map(|trail| (trail, left)));

    let next = AtomicUsize::new(0);
    let record = AtomicI64::new(i64::MIN);
    let finds = Mutex::new(Vec::new());
    let explore = |(trail, left): &(Vec<S>, usize)| {
        budget.spend(0)?;
        let mut trail = trail.clone();
        let mut best = None::<(i64, Vec<S>)>;
        let depth = trail.len() - 1;
        let mut meter = budget.meter();
        let mut lease = budget.empty_lease();
        let mut paid = 0;
        let mut stack = vec![(trail[depth].clone(), *left)];
        while let Some((state, to_go)) = stack.pop() {
            meter.tick(1)?;
            let promise = bound(&state, to_go);
            let known = record.load(Relaxed);
            // For a witness, a tie with another task's find must not prune: which of them is first is a race.
            let tied = if budget.wants_witness() {
                best.as_ref().map(|best| best.0)
            } else {
                Some(known).filter(|&known| known > i64::MIN)
            };
            if promise < known || Some(promise) == tied {
                continue;
            }
            let children = stack.len();
            if to_go > 0 {
                state.successors(cx, |_, child, _| stack.push((child, to_go - 1)));
                stack[children..].reverse();
            }
            if stack.len() > paid {
                budget.extend(
                    &mut lease,
                    (2 * stack.len() - paid) as u64 * (size_of::<(S, usize)>() as u64 + state.owned_bytes()),
                )?;
                paid = 2 * stack.len();
            }
            let value = score(&state);
            trail.truncate(depth + left - to_go);
            trail.push(state);
            if let Some(value) = value.filter(|&value| Some(value) > best.as_ref().map(|best| best.0)) {
                record.fetch_max(value, Relaxed);
                best = Some((value, if budget.wants_witness() { trail.clone() } else { Vec::new() }));
            }
        }
        Ok::<_, Stop>(best)
    };
    let work = |until: &dyn Fn() -> bool| {
        while !until() {
            let number = next.fetch_add(1, Relaxed);
            let Some(task) = tasks.get(number) else { break };
            let found = explore(task);
            next.fetch_max(if found.is_err() { tasks.len() } else { 0 }, Relaxed);
            finds.lock().unwrap_or_else(PoisonError::into_inner).push((number, found));
        }
    };
    // Waking other threads takes longer than a small tree does.
    let started = std::time::Instant::now();
    work(&|| started.elapsed().as_micros() > 200);
    if next.load(Relaxed) < tasks.len() {
        on_idle_threads(|| work(&|| false));
    }

    let mut finds = finds.into_inner().unwrap_or_else(PoisonError::into_inner);
    finds.sort_by_key(|find| std::cmp::Reverse(find.0));
    let finds = finds.into_iter().map(|find| find.1).collect::<Result<Vec<_>, Stop>>()?;
    match finds.into_iter().flatten().max_by_key(|find| find.0) {
        Some((score, trail)) if budget.wants_witness() => {
            Ok(BestSequence { score: Some(score), outcome: Outcome::through(trail, cx)? })
        }
        best => Ok(BestSequence::scoring(best.map(|best| best.0))),
    }
}
