//! Tests of a model's promises on a sample of its states. Each error names the state that shows the mistake.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt::Debug;

use super::{Cost, Heuristic, Rank, Reversible, SearchState, Unrank};
use crate::base::HashMap;

const STATES_PER_SEED: usize = 1500;

pub(crate) fn moves<S: SearchState>(state: &S, cx: &S::Context) -> Vec<(S::Move, S, u64)> {
    let mut moves = Vec::new();
    state.successors(cx, |step, next, cost| moves.push((step, next, cost.weight())));
    moves
}

/// The states nearest to each seed, with their numbers.
pub(crate) fn sample<S: SearchState>(seeds: &[S], cx: &S::Context) -> (Vec<S>, HashMap<S, usize>) {
    let mut states = Vec::new();
    let mut numbers: HashMap<_, _> = HashMap::default();
    for seed in seeds {
        let mut next = states.len();
        let mut found = vec![seed.clone()];
        let enough = states.len() + STATES_PER_SEED;
        loop {
            for state in found {
                numbers.entry(state.clone()).or_insert_with(|| {
                    states.push(state);
                    states.len() - 1
                });
            }
            if next == states.len() || states.len() >= enough {
                break;
            }
            found = moves(&states[next], cx).into_iter().map(|(_, child, _)| child).collect();
            next += 1;
        }
    }
    (states, numbers)
}

pub(crate) fn determinism<S: SearchState + Debug>(starts: &[S], cx: &S::Context) -> Result<(), String> {
    let outcomes = |state: &S| Vec::from_iter(moves(state, cx).into_iter().map(|(_, child, cost)| (child, cost)));
    match sample(starts, cx).0.iter().find(|state| outcomes(state) != outcomes(state)) {
        Some(state) => Err(format!("`successors` is not deterministic: two calls differ on {state:?}")),
        None => Ok(()),
    }
}

pub(crate) fn rank<S: Rank + Debug>(starts: &[S], cx: &S::Context) -> Result<(), String> {
    let mut owners: HashMap<_, _> = HashMap::default();
    for state in sample(starts, cx).0 {
        let rank = state.rank(cx);
        let count = S::rank_count(cx);
        if rank >= count {
            return Err(format!("a rank is out of range: {state:?} has rank {rank}, but `rank_count` is {count}"));
        } else if let Some(other) = owners.insert(rank, state.clone()) {
            return Err(format!("two ranks collide: {other:?} and {state:?} both have rank {rank}"));
        }
    }
    Ok(())
}

pub(crate) fn unrank<S: Unrank + Debug>(starts: &[S], cx: &S::Context) -> Result<(), String> {
    sample(starts, cx).0.iter().try_for_each(|state| match S::unrank(state.rank(cx), cx) {
        back if back == *state => Ok(()),
        back => Err(format!("`unrank` is no inverse: {state:?} has rank {}, which gives {back:?}", state.rank(cx))),
    })
}

pub(crate) fn reversal<S: Reversible + Debug>(seeds: &[S], cx: &S::Context) -> Result<(), String> {
    let mut goals = Vec::new();
    let mirror = "predecessors do not mirror successors";
    S::goals(cx, |goal| goals.push(goal));
    if let Some(state) = goals.iter().find(|goal| !goal.is_goal(cx)) {
        return Err(format!("`goals` emits {state:?}, which `is_goal` denies"));
    }
    let earlier = |state: &S| {
        let mut found = Vec::new();
        state.predecessors(cx, |before, cost| found.push((before, cost.weight())));
        found
    };
    for state in sample(seeds, cx).0 {
        if state.is_goal(cx) && !goals.contains(&state) {
            return Err(format!("`goals` leaves out the goal {state:?}"));
        }
        if let Some((_, next, cost)) =
            moves(&state, cx).iter().find(|(_, next, cost)| !earlier(next).contains(&(state.clone(), *cost)))
        {
            return Err(format!("{mirror}: {state:?} leads to {next:?} at cost {cost}, but is not its predecessor"));
        }
        let leads_here = |(before, cost): &(S, u64)| {
            moves(before, cx).iter().any(|(_, next, price)| *next == state && price == cost)
        };
        if let Some((before, cost)) = earlier(&state).iter().find(|before| !leads_here(before)) {
            return Err(format!(
                "{mirror}: {before:?} is a predecessor of {state:?} at cost {cost}, but does not lead to it"
            ));
        }
    }
    Ok(())
}

pub(crate) fn heuristic<S: SearchState + Debug>(
    seeds: &[S],
    cx: &S::Context,
    heuristic: &impl Heuristic<S>,
) -> Result<(), String> {
    let (states, numbers) = sample(seeds, cx);
    let full: Vec<_> = states.iter().map(|state| heuristic.estimate(state, cx)).collect();
    let mut carried = full.clone();
    let mut arrivals = vec![Vec::new(); states.len()];
    for (number, state) in states.iter().enumerate() {
        let (estimate, memo) = carried[number];
        if estimate != 0 && state.is_goal(cx) {
            return Err(format!("the heuristic is not 0 at the goal: it is {estimate} at {state:?}"));
        }
        for (step, next, cost) in moves(state, cx) {
            let Some(&child) = numbers.get(&next) else { continue };
            arrivals[child].push((number, cost));
            if estimate != u64::MAX {
                // The memo is handed on from update to update, as in a search, so that a slow drift shows too.
                let mut memo = memo;
                let updated = heuristic.update(&mut memo, estimate, step, &next, cx);
                let wanted = full[child].0;
                if updated != wanted {
                    return Err(format!(
                        "the heuristic's update drifts: from {state:?} to {next:?} it gives {updated}, but the full estimate is {wanted}"
                    ));
                }
                carried[child].1 = memo;
            }
        }
    }

    // A way to a goal within the sample is a real one, so no estimate may exceed its cost.
    let goals = (0..states.len()).filter(|&number| states[number].is_goal(cx));
    let mut queue: BinaryHeap<Reverse<(u64, usize)>> = goals.map(|number| Reverse((0, number))).collect();
    while let Some(Reverse((cost, number))) = queue.pop() {
        if full[number].0 > cost {
            return Err(format!(
                "the heuristic overestimates: it is {} at {:?}, from where a goal costs {cost}",
                full[number].0, states[number]
            ));
        }
        queue.extend(arrivals[number].drain(..).map(|(earlier, price)| Reverse((cost.saturating_add(price), earlier))));
    }
    Ok(())
}
