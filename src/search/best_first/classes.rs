//! Dijkstra's algorithm and A* over the classes of a shape.

use super::dense::cheapest;
use crate::base::{Budget, Stop};
use crate::search::codec::{Class, Codec, Shaped, Space};
use crate::search::verify::{Inspector, RankWatch};
use crate::search::{self, Outcome};

/// A* keeps four bytes for each rank up to this many, and else hashes the keys.
const MOST_DENSE_RANKS: u64 = 1 << 27;

pub(crate) fn class_dijkstra<S: Shaped>(
    starts: Vec<S>,
    inspector: Inspector<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let space = Space::of(inspector, budget)?;
    space.ranks()?;
    space.solve(starts, |starts: Vec<Class<S>>| {
        cheapest(&starts, &space, &mut RankWatch::new(space.class_inspector(), budget), budget)
    })
}

pub(crate) fn class_a_star<S: Shaped>(
    starts: Vec<S>,
    inspector: Inspector<S>,
    guide: &dyn Fn(&S) -> u64,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let space = Space::of(inspector, budget)?;
    space.solve(starts, |starts| {
        let heuristic = |class: &Class<S>, _: &Space<S>| guide(&class.state(&space));
        if space.ranks().is_ok_and(|ranks| ranks <= MOST_DENSE_RANKS) {
            return search::dense_guided(starts, space.class_inspector(), &heuristic, budget);
        }
        budget.note("visited set", || "hashed keys (the shape is too large for an array)".to_string());
        search::hash_guided(starts, space.class_inspector(), &heuristic, budget)
    })
}
