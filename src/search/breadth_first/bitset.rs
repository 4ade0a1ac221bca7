//! Breadth-first search with one visited bit per rank.

use std::mem::take;

use super::driver::{Layers, count_layers, find_goal};
use crate::base::{Bits, Budget, Lease, Meter, Stop, accelerated};
use crate::search::model::rank_out_of_range;
use crate::search::{Census, Outcome, Rank, Unit};

/// A shortest path from any of the starts to a goal.
///
/// Needs unit costs and [`Rank`]. Finds a shortest path, or proves that there is none. Keeps a bit for every rank
/// and the packed states of two layers; for the path, of all layers.
///
/// ```
/// use statewalk::kit::Permutation;
/// use statewalk::{Budget, Rank, SearchState, Unit, search};
///
/// /// Five books, to be sorted by swapping neighbours.
/// #[derive(Clone, PartialEq, Eq, Hash)]
/// struct Shelf(Permutation);
///
/// impl SearchState for Shelf {
///     type Context = ();
///     type Move = usize;
///     type Cost = Unit;
///     fn successors(&self, _: &(), mut emit: impl FnMut(usize, Shelf, Unit)) {
///         (0..4).for_each(|at| emit(at, Shelf(self.0.swap(at, at + 1)), Unit));
///     }
///     fn is_goal(&self, _: &()) -> bool { self.0 == Permutation::IDENTITY }
/// }
///
/// impl Rank for Shelf {
///     fn rank_count(_: &()) -> u64 { 120 }
///     fn rank(&self, _: &()) -> u64 { self.0.rank(5) }
/// }
///
/// let reversed = Shelf(Permutation::from_items(&[4, 3, 2, 1, 0]));
/// let outcome = search::bitset_bfs([reversed], &(), &Budget::unlimited().with_witness())?;
/// assert_eq!(outcome.path().unwrap().moves().len(), 10);
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn bitset_bfs<S: Rank<Cost = Unit>>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    bitset_search(starts, cx, budget)
}

/// As [`bitset_bfs`], for a caller that knows only at run time that every move costs one.
pub(crate) fn bitset_search<S: Rank>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    find_goal(&mut BitsetLayers::new(starts, cx, budget.wants_witness(), budget)?, cx, budget)
}

/// The number of states at each number of moves from `start`.
///
/// Needs [`Rank`]. Keeps a bit for every rank, and the packed states of two layers.
pub fn bitset_census<S: Rank>(start: S, cx: &S::Context, budget: &Budget) -> Result<Census<S>, Stop> {
    bitset_census_from(vec![start], cx, budget)
}

pub(crate) fn bitset_census_from<S: Rank>(starts: Vec<S>, cx: &S::Context, budget: &Budget) -> Result<Census<S>, Stop> {
    count_layers(&mut BitsetLayers::new(starts, cx, false, budget)?, budget)
}

struct BitsetLayers<'a, S: Rank> {
    visited: Bits,
    newest: Vec<S>,
    /// The earlier layers if they are kept, else one spare list.
    older: Vec<Vec<S>>,
    keeps_layers: bool,
    /// Room for one batch of successors. It is always full of states, so that writing one needs no branch.
    batch: Vec<S>,
    cx: &'a S::Context,
    budget: &'a Budget,
    meter: Meter<'a>,
    lease: Lease,
}

impl<'a, S: Rank> BitsetLayers<'a, S> {
    fn new(
        starts: impl IntoIterator<Item = S>,
        cx: &'a S::Context,
        keeps_layers: bool,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let count = S::rank_count(cx);
        let lease = budget.reserve(count / 8)?;
        let mut visited = Bits::new(count as usize);
        let mut newest = Vec::new();
        for start in starts {
            match start.rank(cx) {
                rank if rank >= count => return Err(rank_out_of_range(rank, count)),
                rank if visited.insert(rank as usize) => newest.push(start),
                _ => {}
            }
        }
        let batch = newest.first().map_or(Vec::new(), |start| vec![start.clone(); 256]);
        Ok(BitsetLayers {
            visited,
            newest,
            older: Vec::new(),
            keeps_layers,
            batch,
            cx,
            budget,
            meter: budget.meter(),
            lease,
        })
    }
}

/// Writes the unvisited successors of `parents` to the front of `batch`, and returns their number.
#[inline(always)]
fn expand<S: Rank>(parents: &[S], cx: &S::Context, visited: &mut [usize], batch: &mut Vec<S>) -> Result<usize, Stop> {
    const BITS: u64 = usize::BITS as u64;
    let count = S::rank_count(cx);
    let mut fresh = 0;
    let mut highest = 0;
    let mut overflow = Vec::new();
    let room = &mut batch[..];
    for parent in parents {
        parent.successors(
            cx,
            #[inline(always)]
            |_, child, _| {
                let rank = child.rank(cx);
                highest = highest.max(rank);
                if let Some(word) = visited.get_mut((rank / BITS) as usize) {
                    // Whether a state is new cannot be predicted, so write it either way and count it only if so.
                    let new = !*word >> (rank % BITS) & 1;
                    *word |= 1 << (rank % BITS);
                    match room.get_mut(fresh) {
                        Some(slot) => *slot = child,
                        None => spill(&mut overflow, child, new == 1),
                    }
                    fresh += new;
                }
            },
        );
    }
    batch.append(&mut overflow);
    if highest < count { Ok(fresh) } else { Err(rank_out_of_range(highest, count)) }
}

#[cold]
fn spill<S>(overflow: &mut Vec<S>, state: S, is_new: bool) {
    if is_new {
        overflow.push(state);
    }
}

impl<S: Rank> Layers<S> for BitsetLayers<'_, S> {
    fn layer(&self, depth: usize) -> &[S] {
        self.older.get(depth).filter(|_| self.keeps_layers).unwrap_or(&self.newest)
    }

    fn advance(&mut self, mut enough: impl FnMut(&[S]) -> bool) -> Result<(), Stop> {
        let BitsetLayers { visited, newest, older, keeps_layers, batch, cx, budget, meter, lease } = self;
        let mut next = if *keeps_layers { Vec::new() } else { older.pop().unwrap_or_default() };
        next.clear();
        accelerated(
            #[inline(always)]
            || {
                for parents in newest.chunks(64) {
                    meter.tick(parents.len() as u64)?;
                    let fresh = expand(parents, cx, visited.words_mut(), batch)?;
                    let fresh = &batch[..fresh];
                    let held = next.capacity();
                    budget.make_room(&mut next, fresh.len(), lease)?;
                    if let Some(state) = fresh.first().filter(|_| next.capacity() > held) {
                        budget.extend(lease, state.owned_bytes() * (next.capacity() - held) as u64)?;
                    }
                    next.extend_from_slice(fresh);
                    if enough(fresh) {
                        break;
                    }
                }
                Ok(())
            },
        )?;
        budget.make_room(older, 1, lease)?;
        older.push(take(newest));
        *newest = next;
        Ok(())
    }
}
