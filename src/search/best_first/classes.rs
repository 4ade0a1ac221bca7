//! Dijkstra's algorithm and A* over classes: those of a shape, or of a canonical form.

use std::hash::Hash;

use super::dense::cheapest;
use crate::base::{Budget, Stop};
use crate::search::codec::nodes::{Classes, Naming, Node, Nodes};
use crate::search::codec::{Class, Codec, Shaped, Space};
use crate::search::verify::{Inspector, RankWatch};
use crate::search::{self, Outcome};
use crate::shapes::AnyKey;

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

/// The same over hashed keys of any width.
pub(crate) fn packed_dijkstra<S: Shaped>(
    starts: Vec<S>,
    inspector: Inspector<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let space = Space::of(inspector, budget)?;
    if space.words() == 1 {
        named_dijkstra::<u64, _>(&space, &starts, budget)
    } else {
        named_dijkstra::<AnyKey, _>(&space, &starts, budget)
    }
}

pub(crate) fn named_dijkstra<N: Clone + Eq + Hash, M: Naming<N>>(
    naming: &M,
    starts: &[M::State],
    budget: &Budget,
) -> Result<Outcome<M::State>, Stop> {
    naming.search(starts, &|nodes| search::dijkstra(nodes.starts, nodes.inspector.cx, budget), budget)
}

pub(crate) fn class_a_star<S: Shaped>(
    starts: Vec<S>,
    inspector: Inspector<S>,
    guide: &dyn Fn(&S) -> u64,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let space = Space::of(inspector, budget)?;
    // A judge takes only so much source, so an export always hashes.
    #[cfg(not(export))]
    if space.ranks().is_ok_and(|ranks| ranks <= MOST_DENSE_RANKS) {
        return space.solve(starts, |starts| {
            let heuristic = |class: &Class<S>, _: &Space<S>| guide(&class.state(&space));
            search::dense_guided(starts, space.class_inspector(), &heuristic, budget)
        });
    }
    budget.note("visited set", || "hashed keys (the shape is too large for an array)".to_string());
    if space.words() == 1 {
        named_a_star::<u64, _>(&space, &starts, guide, budget)
    } else {
        named_a_star::<AnyKey, _>(&space, &starts, guide, budget)
    }
}

pub(crate) fn named_a_star<N: Clone + Eq + Hash, M: Naming<N>>(
    naming: &M,
    starts: &[M::State],
    guide: &dyn Fn(&M::State) -> u64,
    budget: &Budget,
) -> Result<Outcome<M::State>, Stop> {
    let guide = |name: &N| naming.with_state(name, guide);
    naming.search(starts, &|nodes| guided(nodes, &guide, budget), budget)
}

/// It is compiled once for each type of name.
fn guided<'a, N: Clone + Eq + Hash>(
    nodes: Nodes<'a, N>,
    guide: &dyn Fn(&N) -> u64,
    budget: &Budget,
) -> Result<Outcome<Node<'a, N>>, Stop> {
    search::hash_guided(nodes.starts, nodes.inspector, &|node: &Node<N>, _: &&dyn Classes<N>| guide(&node.0), budget)
}
