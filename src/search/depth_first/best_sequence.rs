//! The best score over all sequences of a few choices.

use std::mem::size_of;
use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::leader::Leader;
use crate::base::{Budget, Stop, lock, on_idle_threads};
use crate::search::verify::Inspector;
use crate::search::{Outcome, SearchState};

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
    best_from_all(vec![start], Inspector::plain(cx), choices, score, bound, budget)
}

/// Tells `announce` of each score that is the highest so far from this start, with the states that lead to it.
fn best_from<S>(
    start: S,
    inspector: Inspector<S>,
    choices: usize,
    score: impl Fn(&S) -> Option<i64> + Sync,
    bound: impl Fn(&S, usize) -> i64 + Sync,
    announce: &(dyn Fn(i64, &[S]) + Sync),
    budget: &Budget,
) -> Result<BestSequence<S>, Stop>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
{
    let cx = inspector.cx;
    let tasks = split(start.clone(), cx, choices);
    let record = AtomicI64::new(i64::MIN);
    let explore = |Task { trail, left }: &Task<S>| {
        budget.spend(0)?;
        let mut trail = trail.clone();
        let mut best = None::<Find<S>>;
        let depth = trail.len() - 1;
        let mut meter = budget.meter();
        let mut lease = budget.empty_lease();
        let entry_bytes = size_of::<(S, usize)>() as u64 + trail[depth].owned_bytes();
        let mut stack = vec![(trail[depth].clone(), *left)];
        while let Some((state, to_go)) = stack.pop() {
            meter.tick(1)?;
            let promise = bound(&state, to_go);
            let known = record.load(Relaxed);
            // For a witness, a tie with another task's find must not prune: which of them is first is a race.
            let tied = if budget.wants_witness() {
                best.as_ref().map(|best| best.score)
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
            lease.raise_to(stack.capacity() as u64 * entry_bytes)?;
            let value = score(&state);
            trail.truncate(depth + (left - to_go));
            trail.push(state);
            if let Some(value) = value.filter(|&value| Some(value) > best.as_ref().map(|best| best.score)) {
                if record.fetch_max(value, Relaxed) < value {
                    announce(value, &trail);
                }
                best =
                    Some(Find { score: value, trail: if budget.wants_witness() { trail.clone() } else { Vec::new() } });
            }
        }
        Ok::<_, Stop>(best)
    };
    // Of equal scores the last is taken, which is that of the earliest task.
    let best = run_tasks(&tasks, explore)?.into_iter().flatten().max_by_key(|find| find.score);
    #[cfg(not(export))]
    crate::search::verify::Scoring { inspector, score: &score, bound: &bound }.verify(
        start,
        choices,
        best.as_ref().map(|best| best.score),
        budget,
    )?;
    match best {
        Some(Find { score, trail }) if budget.wants_witness() => {
            Ok(BestSequence { score: Some(score), outcome: Outcome::through(trail, cx)? })
        }
        best => Ok(BestSequence::scoring(best.map(|best| best.score))),
    }
}

/// As [`best_sequence`], from the best of these starts.
pub(crate) fn best_from_all<S>(
    starts: Vec<S>,
    inspector: Inspector<S>,
    choices: usize,
    score: impl Fn(&S) -> Option<i64> + Sync,
    bound: impl Fn(&S, usize) -> i64 + Sync,
    budget: &Budget,
) -> Result<BestSequence<S>, Stop>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
{
    let leader = Leader::new(&starts, inspector.cx, starts.iter().map(|start| bound(start, choices)).max(), budget);
    let mut best = BestSequence::scoring(None);
    for start in starts.iter().cloned() {
        let found =
            best_from(start, inspector, choices, &score, &bound, &|score, trail| leader.note(score, trail), budget);
        let found = found.map_err(|stop| leader.shown_in(stop))?;
        best = if found.score > best.score { found } else { best };
    }
    Ok(best)
}

/// The same score, from a list of all that the moves reach: a second opinion.
pub(crate) fn best_within<S: SearchState>(
    starts: Vec<S>,
    cx: &S::Context,
    choices: usize,
    score: impl Fn(&S) -> Option<i64>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let reached = crate::search::within(starts, cx, choices as u64, budget)?;
    Ok(BestSequence::scoring(reached.iter().filter_map(score).max()).into())
}

/// A part of the tree of sequences.
struct Task<S> {
    /// The states from the start to its root.
    trail: Vec<S>,
    /// The moves to explore beyond the root. The inner nodes of the split have none.
    left: usize,
}

/// The best state of a task.
struct Find<S> {
    score: i64,
    /// The states from the start to it, if a witness was asked for.
    trail: Vec<S>,
}

/// Cuts off the top of the tree, until it has enough subtrees to share.
fn split<S: SearchState>(start: S, cx: &S::Context, choices: usize) -> Vec<Task<S>> {
    let mut tasks = Vec::new();
    let mut leaves = vec![vec![start]];
    while (1..32).contains(&leaves.len()) && leaves[0].len() <= choices.min(8) {
        for trail in std::mem::take(&mut leaves) {
            trail[trail.len() - 1].successors(cx, |_, child, _| leaves.push([&trail[..], &[child]].concat()));
            tasks.push(Task { trail, left: 0 });
        }
    }
    let left = leaves.first().map_or(0, |trail| choices - (trail.len() - 1));
    tasks.extend(leaves.into_iter().map(|trail| Task { trail, left }));
    tasks
}

/// The result of each task, the last task's first.
fn run_tasks<T: Sync, R: Send>(tasks: &[T], explore: impl Fn(&T) -> Result<R, Stop> + Sync) -> Result<Vec<R>, Stop> {
    let next = AtomicUsize::new(0);
    let results = Mutex::new(Vec::new());
    let work = |until: &dyn Fn() -> bool| {
        while !until() {
            let number = next.fetch_add(1, Relaxed);
            let Some(task) = tasks.get(number) else { break };
            let result = explore(task);
            if result.is_err() {
                next.fetch_max(tasks.len(), Relaxed);
            }
            lock(&results).push((number, result));
        }
    };
    // Waking other threads takes longer than a small tree does.
    let started = std::time::Instant::now();
    work(&|| started.elapsed().as_micros() > 200);
    if next.load(Relaxed) < tasks.len() {
        on_idle_threads(&|| work(&|| false));
    }

    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_by_key(|&(number, _)| std::cmp::Reverse(number));
    results.into_iter().map(|(_, result)| result).collect()
}
