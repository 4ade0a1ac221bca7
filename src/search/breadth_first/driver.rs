//! Breadth-first search, layer by layer, whatever keeps the visited set.

use std::fmt;

use crate::base::{Budget, Stop};
use crate::search::model::unrepeatable;
use crate::search::{Outcome, SearchState};

/// The states at each distance from the starts, as far as they have been found.
pub(crate) trait Layers<S> {
    /// The newest layer, or an older one if the layers are kept.
    fn layer(&self, depth: usize) -> &[S];

    /// Finds the next layer. It shows each batch of new states to `enough`, and stops early when that says so.
    fn advance(&mut self, enough: impl FnMut(&[S]) -> bool) -> Result<(), Stop>;
}

/// How many states lie at each distance from a start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Census<S> {
    /// The count at distance 0, 1, 2 and so on.
    pub counts: Vec<u64>,
    /// A state at the greatest distance.
    pub farthest: S,
}

impl<S> Census<S> {
    /// The result of an engine of your own.
    pub fn new(counts: Vec<u64>, farthest: S) -> Self {
        Census { counts, farthest }
    }
}

/// One `DISTANCE COUNT` line for each distance, as the `census` command prints them.
impl<S> fmt::Display for Census<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (distance, count) in self.counts.iter().enumerate() {
            write!(f, "{}{distance} {count}", if distance > 0 { "\n" } else { "" })?;
        }
        Ok(())
    }
}

/// Searches until a goal appears. For a witness, the layers must be kept.
#[inline(always)]
pub(crate) fn find_goal<S: SearchState>(
    layers: &mut impl Layers<S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let first_goal = |states: &[S]| states.iter().find(|state| state.is_goal(cx)).cloned();
    let mut goal = first_goal(layers.layer(0));
    let mut depth = 0;
    loop {
        match goal {
            Some(goal) if budget.wants_witness() => {
                return Outcome::through(retrace(layers, goal, depth, cx, budget)?, cx);
            }
            Some(_) => return Ok(Outcome::costing(depth as u64)),
            None if layers.layer(depth).is_empty() || depth as u64 >= S::cost_cap(cx) => {
                return Ok(Outcome::Impossible);
            }
            None => {}
        }
        budget.reach(depth as u64);
        layers.advance(|fresh| {
            goal = first_goal(fresh);
            goal.is_some()
        })?;
        depth += 1;
    }
}

/// The states from a start to `end`, which lies at `depth`.
///
/// Each parent is found by expanding the layer before again. That is at most one more pass, and no memory per state.
pub(crate) fn retrace<S: SearchState>(
    layers: &impl Layers<S>,
    end: S,
    depth: usize,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Vec<S>, Stop> {
    let mut states = vec![end];
    for before in (0..depth).rev() {
        let child = &states[states.len() - 1];
        let leads_to_child = |state: &&S| {
            let mut found = false;
            state.successors(cx, |_, next, _| found |= next == *child);
            found
        };
        let mut parent = None;
        for batch in layers.layer(before).chunks(4096) {
            budget.spend(0)?;
            parent = batch.iter().find(leads_to_child);
            if parent.is_some() {
                break;
            }
        }
        states.push(parent.ok_or_else(unrepeatable)?.clone());
    }
    states.reverse();
    Ok(states)
}

/// Counts every layer. The first must not be empty.
pub(crate) fn count_layers<S: Clone>(layers: &mut impl Layers<S>, budget: &Budget) -> Result<Census<S>, Stop> {
    let mut census = Census { counts: Vec::new(), farthest: layers.layer(0)[0].clone() };
    let mut lease = budget.empty_lease();
    while let layer @ [first, ..] = layers.layer(census.counts.len()) {
        budget.reach(census.counts.len() as u64);
        budget.make_room(&mut census.counts, 1, &mut lease)?;
        census.counts.push(layer.len() as u64);
        census.farthest = first.clone();
        if !budget.finish_layer(census.counts.len() - 1, layer.len() as u64) {
            break;
        }
        layers.advance(|_| false)?;
    }
    Ok(census)
}
