//! Breadth-first search with a hash table.

use super::driver::{Layers, count_layers, find_goal};
use crate::base::{Budget, Lease, Meter, Stop};
use crate::search::{Census, Outcome, SearchState, Unit};
use crate::store::Store;

/// A shortest path from any of the starts to a goal. The [crate's front page](crate) has an example.
///
/// Needs unit costs and nothing else. Finds a shortest path, or proves that there is none. Keeps every state that it
/// finds, and 13 to 26 bytes of table for each; the path costs nothing more.
pub fn hash_bfs<S: SearchState<Cost = Unit>>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    hash_search(starts, cx, budget)
}

/// As [`hash_bfs`], for a caller that knows only at run time that every move costs one.
pub(crate) fn hash_search<S: SearchState>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    find_goal(&mut HashLayers::new(starts, Forwards(cx), budget)?, cx, budget)
}

/// The number of states at each number of moves from `start`, for any model.
///
/// Needs nothing. Keeps every state, and 13 to 26 bytes of table for each.
pub fn hash_census<S: SearchState>(start: S, cx: &S::Context, budget: &Budget) -> Result<Census<S>, Stop> {
    hash_census_from(vec![start], cx, budget)
}

pub(crate) fn hash_census_from<S: SearchState>(
    starts: Vec<S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Census<S>, Stop> {
    count_layers(&mut HashLayers::new(starts, Forwards(cx), budget)?, budget)
}

/// The sizes of the layers down to `depth`, as far as the budget goes.
pub(crate) fn first_layers<S: SearchState>(starts: Vec<S>, cx: &S::Context, depth: u64, budget: &Budget) -> Vec<u64> {
    let Ok(mut layers) = HashLayers::new(starts, Forwards(cx), budget) else { return Vec::new() };
    let first = layers.layer(0).len() as u64;
    let deeper = (1..=depth as usize)
        .map_while(|depth| layers.advance(|_| false).ok().map(|()| layers.layer(depth).len() as u64));
    std::iter::once(first).chain(deeper).collect()
}

/// The moves that a search follows.
pub(crate) trait Edges<S> {
    fn follow(&self, from: &S, emit: impl FnMut(S));
}

pub(crate) struct Forwards<'a, C>(pub(crate) &'a C);

impl<S: SearchState> Edges<S> for Forwards<'_, S::Context> {
    #[inline(always)]
    fn follow(&self, from: &S, mut emit: impl FnMut(S)) {
        from.successors(
            self.0,
            #[inline(always)]
            |_, next, _| emit(next),
        );
    }
}

pub(crate) struct HashLayers<'a, S, E> {
    pub(crate) store: Store<'a, S>,
    /// Where each layer begins in the store, and where the last one ends.
    pub(crate) bounds: Vec<usize>,
    edges: E,
    /// Successors whose slots are on their way into the cache.
    pending: Vec<(u32, S)>,
    budget: &'a Budget,
    meter: Meter<'a>,
    lease: Lease,
}

impl<'a, S: SearchState, E: Edges<S>> HashLayers<'a, S, E> {
    pub(crate) fn new(starts: impl IntoIterator<Item = S>, edges: E, budget: &'a Budget) -> Result<Self, Stop> {
        let mut store = Store::new(budget);
        for start in starts {
            store.insert(start)?;
        }
        let bounds = vec![0, store.states().len()];
        Ok(HashLayers {
            store,
            bounds,
            edges,
            pending: Vec::new(),
            budget,
            meter: budget.meter(),
            lease: budget.empty_lease(),
        })
    }
}

impl<S: SearchState, E: Edges<S>> Layers<S> for HashLayers<'_, S, E> {
    fn layer(&self, depth: usize) -> &[S] {
        &self.store.states()[self.bounds[depth]..self.bounds[depth + 1]]
    }

    fn advance(&mut self, mut enough: impl FnMut(&[S]) -> bool) -> Result<(), Stop> {
        const IN_FLIGHT: usize = 96;
        let HashLayers { store, bounds, edges, pending, budget, meter, lease } = self;
        let mut next = bounds[bounds.len() - 2];
        let end = bounds[bounds.len() - 1];
        while next < end {
            let first = next;
            let known = store.states().len();
            while next < end && pending.len() < IN_FLIGHT {
                edges.follow(
                    &store.states()[next],
                    #[inline(always)]
                    |child| pending.push((store.hash(&child), child)),
                );
                next += 1;
            }
            meter.tick((next - first) as u64)?;
            store.make_room(pending.len())?;
            for (hash, child) in pending.drain(..) {
                store.insert_hashed(hash, child)?;
            }
            if enough(&store.states()[known..]) {
                break;
            }
        }
        budget.make_room(bounds, 1, lease)?;
        bounds.push(store.states().len());
        Ok(())
    }
}
