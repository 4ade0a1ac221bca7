//! The one loop over layers. What is kept and what is asked are its parameters.

use std::fmt;

use crate::base::{Budget, LeasedVec, Stop};

/// What a breadth-first search keeps: a hash set, a bitset, two bits for each rank, packed keys or files.
pub(crate) trait Layers {
    /// The size of the newest layer. It is 0 once there is no further one.
    fn count(&mut self) -> Result<u64, Stop>;

    /// Whether the newest layer holds a goal. Layers that are only ever counted need not know.
    fn has_goal(&mut self) -> Result<bool, Stop> {
        Ok(false)
    }

    /// Finds the next layer; or only as much of it as shows a goal.
    fn advance(&mut self) -> Result<(), Stop>;
}

/// The fewest moves to a goal, if that is at most `cap`.
pub(crate) fn find_goal(layers: &mut dyn Layers, cap: u64, budget: &Budget) -> Result<Option<u64>, Stop> {
    let mut found = None;
    let mut least = 0;
    let mut goes_on = |depth: u64, _, layers: &mut dyn Layers| {
        found = layers.has_goal()?.then_some(depth);
        least = depth + 1;
        Ok(found.is_none() && depth < cap)
    };
    walk(layers, &mut goes_on, budget).map_err(|stop| stop.proving(least))?;
    Ok(found)
}

/// The size of each layer, as far as the budget wants them. Its listener hears of each.
pub(crate) fn take_census(layers: &mut dyn Layers, budget: &Budget) -> Result<Vec<u64>, Stop> {
    let mut counts = LeasedVec::new(budget);
    let mut goes_on = |depth: u64, count: u64, _: &mut dyn Layers| {
        if count == u64::MAX {
            return Err(Stop::capacity("a layer has 2^64 states or more; its classes can still be counted"));
        }
        counts.push(count).map(|()| budget.finish_layer(depth as usize, count))
    };
    walk(layers, &mut goes_on, budget)?;
    if counts.is_empty() { Err(Stop::model("a census needs a start")) } else { Ok(counts.into_parts().0) }
}

/// Finds the layers down to `last`, and shows the size of each to `see`.
pub(crate) fn explore(
    layers: &mut dyn Layers,
    last: u64,
    see: &mut dyn FnMut(u64),
    budget: &Budget,
) -> Result<(), Stop> {
    let mut goes_on = |depth: u64, count: u64, _: &mut dyn Layers| {
        see(count);
        Ok(depth < last)
    };
    walk(layers, &mut goes_on, budget)
}

/// Is asked about each layer that is not empty, with its depth and its size, whether the next one is wanted.
type Question<'a> = dyn FnMut(u64, u64, &mut dyn Layers) -> Result<bool, Stop> + 'a;

fn walk(layers: &mut dyn Layers, goes_on: &mut Question, budget: &Budget) -> Result<(), Stop> {
    for depth in 0.. {
        let count = layers.count()?;
        if count == 0 {
            break;
        }
        budget.reach(depth);
        if !goes_on(depth, count, layers)? {
            break;
        }
        layers.advance()?;
    }
    Ok(())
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
