//! What the engines that keep whole states share: watching for a goal, and the way back from it.

use super::driver::{Census, Layers, find_goal, take_census};
use crate::base::{Budget, Stop};
use crate::search::model::unrepeatable;
use crate::search::{Outcome, SearchState};

/// The states at each distance from the starts, as far as they have been found.
pub(crate) trait StateLayers<S> {
    /// The newest layer, or an older one if the layers are kept.
    fn layer(&self, depth: usize) -> &[S];

    /// Finds the next layer. It shows each batch of new states to `enough`, and stops early when that says so.
    fn advance(&mut self, enough: &mut dyn FnMut(&[S]) -> bool) -> Result<(), Stop>;
}

/// Layers of states, with the state that the question is about.
pub(crate) struct Watched<'a, S: SearchState> {
    layers: &'a mut dyn StateLayers<S>,
    depth: usize,
    /// The context, if a goal is looked for.
    seeks: Option<&'a S::Context>,
    /// The goal; or if none is looked for, a state of the last layer that had one.
    found: Option<S>,
}

fn first_goal<S: SearchState>(states: &[S], cx: &S::Context) -> Option<S> {
    for state in states {
        if state.is_goal(cx) {
            return Some(state.clone());
        }
    }
    None
}

impl<'a, S: SearchState> Watched<'a, S> {
    pub(crate) fn counting(layers: &'a mut dyn StateLayers<S>) -> Self {
        Watched { layers, depth: 0, seeks: None, found: None }
    }
}

impl<S: SearchState> Layers for Watched<'_, S> {
    fn count(&mut self) -> Result<u64, Stop> {
        let layer = self.layers.layer(self.depth);
        if let (None, Some(first)) = (self.seeks, layer.first()) {
            self.found = Some(first.clone());
        }
        Ok(layer.len() as u64)
    }

    fn has_goal(&mut self) -> Result<bool, Stop> {
        Ok(self.found.is_some())
    }

    fn advance(&mut self) -> Result<(), Stop> {
        let Watched { layers, seeks, found, .. } = self;
        self.depth += 1;
        layers.advance(&mut |fresh| {
            let Some(cx) = seeks else { return false };
            *found = first_goal(fresh, cx);
            found.is_some()
        })
    }
}

/// Searches until a goal appears. For a witness, the layers must be kept.
pub(crate) fn shortest_path<S: SearchState>(
    layers: &mut dyn StateLayers<S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let mut watched = Watched { found: first_goal(layers.layer(0), cx), layers, depth: 0, seeks: Some(cx) };
    match find_goal(&mut watched, S::cost_cap(cx), budget)?.zip(watched.found) {
        Some((depth, goal)) if budget.wants_witness() => {
            Outcome::through(retrace(watched.layers, goal, depth as usize, cx, budget)?, cx)
        }
        Some((depth, _)) => Ok(Outcome::costing(depth)),
        None => Ok(Outcome::Impossible),
    }
}

pub(crate) fn census<S: SearchState>(layers: &mut dyn StateLayers<S>, budget: &Budget) -> Result<Census<S>, Stop> {
    let mut watched = Watched::counting(layers);
    let counts = take_census(&mut watched, budget)?;
    Ok(Census { counts, farthest: watched.found.expect("a census has a layer") })
}

/// The states from a start to `end`, which lies at `depth`.
///
/// Each parent is found by expanding the layer before again. That is at most one more pass, and no memory per state.
pub(crate) fn retrace<S: SearchState>(
    layers: &dyn StateLayers<S>,
    end: S,
    depth: usize,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Vec<S>, Stop> {
    let mut states = vec![end];
    'layers: for before in (0..depth).rev() {
        for (place, parent) in layers.layer(before).iter().enumerate() {
            if place % 4096 == 0 {
                budget.spend(0)?;
            }
            let child = &states[states.len() - 1];
            let mut leads_to_child = false;
            parent.successors(cx, |_, next, _| leads_to_child |= next == *child);
            if leads_to_child {
                states.push(parent.clone());
                continue 'layers;
            }
        }
        return Err(unrepeatable());
    }
    states.reverse();
    Ok(states)
}
