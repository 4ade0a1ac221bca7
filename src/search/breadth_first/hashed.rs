//! Breadth-first layers in a hash table.

use std::hash::Hash;
use std::marker::PhantomData;

use super::driver::{Census, explore};
use super::states::{StateLayers, Watched, census, shortest_path};
use crate::base::{Budget, LeasedVec, Meter, Stop};
use crate::search::codec::nodes::{Classes, Forms, Naming, Node};
use crate::search::model::{Edges, Forwards};
use crate::search::{Outcome, SearchState, Unit};
use crate::store::{IN_FLIGHT, Store};

/// A shortest path from any of the starts to a goal. The [crate's front page](crate) has an example.
///
/// Needs unit costs and nothing else. Finds a shortest path, or proves that there is none. Keeps every state that it
/// finds, and 13 to 26 bytes of table for each; the path costs nothing more.
pub fn hash_bfs<S: SearchState<Cost = Unit>>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    hash_search(Vec::from_iter(starts), cx, budget)
}

/// As [`hash_bfs`], for a caller that knows only at run time that every move costs one.
pub(crate) fn hash_search<S: SearchState>(
    starts: Vec<S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    shortest_path(&mut HashLayers::<S, Forwards>::new(starts, cx, budget)?, cx, budget)
}

/// As [`hash_search`], over classes.
pub(crate) fn named_bfs<N: Clone + Eq + Hash, M: Naming<N>>(
    naming: &M,
    starts: &[M::State],
    budget: &Budget,
) -> Result<Outcome<M::State>, Stop> {
    naming.search(starts, &|nodes| hash_search(nodes.starts, nodes.inspector.cx, budget), budget)
}

/// The number of classes at each number of moves from those of the starts.
pub(crate) fn forms_census<S: SearchState>(forms: &Forms<S>, starts: &[S], budget: &Budget) -> Result<Census<S>, Stop> {
    let classes: &dyn Classes<S> = forms;
    let starts = starts.iter().filter_map(|start| forms.name_of(start)).map(Node::named).collect();
    let census = hash_census_from(starts, &classes, budget);
    forms.mistake()?;
    census.map(|census: Census<Node<S>>| Census::new(census.counts, census.farthest.0))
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
    census(&mut HashLayers::<S, Forwards>::new(starts, cx, budget)?, budget)
}

/// The sizes of the layers down to `depth`, as far as the budget goes.
pub(crate) fn first_layers<S: SearchState>(starts: Vec<S>, cx: &S::Context, depth: u64, budget: &Budget) -> Vec<u64> {
    let mut counts = Vec::new();
    if let Ok(mut layers) = HashLayers::<S, Forwards>::new(starts, cx, budget) {
        let _ = explore(&mut Watched::counting(&mut layers), depth, &mut |count| counts.push(count), budget);
    }
    counts
}

pub(crate) struct HashLayers<'a, S: SearchState, E> {
    pub(crate) store: Store<'a, S>,
    /// Where each layer begins in the store, and where the last one ends.
    pub(crate) bounds: LeasedVec<usize>,
    /// Successors whose slots are on their way into the cache.
    pending: Vec<(u32, S)>,
    cx: &'a S::Context,
    meter: Meter<'a>,
    edges: PhantomData<E>,
}

impl<'a, S: SearchState, E: Edges<S>> HashLayers<'a, S, E> {
    pub(crate) fn new(starts: Vec<S>, cx: &'a S::Context, budget: &'a Budget) -> Result<Self, Stop> {
        let mut store = Store::new(budget);
        store.extend(starts)?;
        let mut bounds = LeasedVec::new(budget);
        bounds.with_room(2)?.extend([0, store.states().len()]);
        Ok(HashLayers { store, bounds, pending: Vec::new(), cx, meter: budget.meter(), edges: PhantomData })
    }
}

impl<S: SearchState, E: Edges<S>> StateLayers<S> for HashLayers<'_, S, E> {
    fn layer(&self, depth: usize) -> &[S] {
        &self.store.states()[self.bounds[depth]..self.bounds[depth + 1]]
    }

    fn advance(&mut self, enough: &mut dyn FnMut(&[S]) -> bool) -> Result<(), Stop> {
        let HashLayers { store, bounds, pending, cx, meter, .. } = self;
        let mut next = bounds[bounds.len() - 2];
        let end = bounds[bounds.len() - 1];
        while next < end {
            let first = next;
            let known = store.states().len();
            while next < end && pending.len() < IN_FLIGHT {
                E::follow(
                    &store.states()[next],
                    cx,
                    #[inline(always)]
                    |child| pending.push((store.hash(&child), child)),
                );
                next += 1;
            }
            meter.tick((next - first) as u64)?;
            store.insert_all(pending)?;
            if enough(&store.states()[known..]) {
                break;
            }
        }
        bounds.push(store.states().len())
    }
}
