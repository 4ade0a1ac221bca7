//! Breadth-first search with one visited bit per rank.

use super::driver::Census;
use super::states::{StateLayers, census, shortest_path};
use crate::base::{Bits, Budget, LeasedVec, Meter, Stop, accelerated};
use crate::search::codec::{Class, Codec, Shaped, Space};
use crate::search::verify::{Inspector, RankWatch};
use crate::search::{Outcome, Rank, Unit};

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
    bitset_search(Vec::from_iter(starts), Inspector::plain(cx), budget)
}

/// As [`bitset_bfs`], for a caller that knows only at run time that every move costs one.
pub(crate) fn bitset_search<S: Rank>(
    starts: Vec<S>,
    inspector: Inspector<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let mut layers = BitsetLayers::new(&starts, inspector, budget.wants_witness(), budget)?;
    let outcome = shortest_path(&mut layers, inspector.cx, budget)?;
    layers.watch.conclude(&starts, outcome, budget)
}

/// As [`bitset_search`], over the classes of a shape.
pub(crate) fn class_bitset_search<S: Shaped>(
    starts: Vec<S>,
    inspector: Inspector<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let space = Space::of(inspector, budget)?;
    space.ranks()?;
    space.solve(starts, |starts: Vec<Class<S>>| {
        let mut layers = BitsetLayers::new(&starts, space.class_inspector(), budget.wants_witness(), budget)?;
        shortest_path(&mut layers, &space, budget)
    })
}

/// The number of states at each number of moves from `start`.
///
/// Needs [`Rank`]. Keeps a bit for every rank, and the packed states of two layers.
pub fn bitset_census<S: Rank>(start: S, cx: &S::Context, budget: &Budget) -> Result<Census<S>, Stop> {
    bitset_census_from(&[start], Inspector::plain(cx), budget)
}

pub(crate) fn bitset_census_from<S: Rank>(
    starts: &[S],
    inspector: Inspector<S>,
    budget: &Budget,
) -> Result<Census<S>, Stop> {
    census(&mut BitsetLayers::new(starts, inspector, false, budget)?, budget)
}

struct BitsetLayers<'a, S: Rank> {
    visited: Bits,
    newest: LeasedVec<S>,
    /// The earlier layers if they are kept, else one spare list.
    older: LeasedVec<LeasedVec<S>>,
    keeps_layers: bool,
    /// Room for one batch of successors. It is always full of states, so that writing one needs no branch.
    batch: Vec<S>,
    watch: RankWatch<'a, S>,
    cx: &'a S::Context,
    budget: &'a Budget,
    meter: Meter<'a>,
}

impl<'a, S: Rank> BitsetLayers<'a, S> {
    fn new(starts: &[S], inspector: Inspector<'a, S>, keeps_layers: bool, budget: &'a Budget) -> Result<Self, Stop> {
        let cx = inspector.cx;
        let count = S::rank_count(cx);
        let mut visited = Bits::new(count, false, budget)?;
        let mut newest = LeasedVec::new(budget);
        let mut watch = RankWatch::new(inspector, budget);
        for start in starts {
            watch.meet(start)?;
            if visited.insert(start.rank(cx)) {
                newest.push(start.clone())?;
            }
        }
        let batch = newest.first().map_or(Vec::new(), |start| vec![start.clone(); 256]);
        Ok(BitsetLayers {
            visited,
            newest,
            older: LeasedVec::new(budget),
            keeps_layers,
            batch,
            watch,
            cx,
            budget,
            meter: budget.meter(),
        })
    }
}

/// Writes the unvisited successors of `parents` to the front of `batch`, and returns their number.
#[inline(always)]
fn expand<S: Rank>(
    parents: &[S],
    cx: &S::Context,
    visited: &mut [usize],
    batch: &mut Vec<S>,
    watch: &mut RankWatch<S>,
) -> Result<usize, Stop> {
    const BITS: u64 = usize::BITS as u64;
    let count = S::rank_count(cx);
    let mut fresh = 0;
    let threshold = watch.threshold();
    let mut overflow = Vec::new();
    let room = &mut batch[..];
    for parent in parents {
        parent.successors(
            cx,
            #[inline(always)]
            |_, child, _| {
                let rank = child.rank(cx);
                if !S::IS_DERIVED && threshold.picks_rank(rank) {
                    watch.note(child.clone());
                }
                let Some(word) = visited.get_mut((rank / BITS) as usize) else { return watch.note(child) };
                // Whether a state is new cannot be predicted, so write it either way and count it only if so.
                let new = !*word >> (rank % BITS) & 1;
                *word |= 1 << (rank % BITS);
                match room.get_mut(fresh) {
                    Some(slot) => *slot = child,
                    None => spill(&mut overflow, child, new == 1),
                }
                fresh += new;
            },
        );
    }
    batch.append(&mut overflow);
    watch.meet_noted()?;
    // A rank that is only just out of range has set a spare bit of the last word.
    if visited.get((count / BITS) as usize).is_some_and(|word| word >> (count % BITS) != 0) {
        batch[..fresh].iter().try_for_each(|state| watch.meet(state))?;
    }
    Ok(fresh)
}

#[cold]
fn spill<S>(overflow: &mut Vec<S>, state: S, is_new: bool) {
    if is_new {
        overflow.push(state);
    }
}

impl<S: Rank> StateLayers<S> for BitsetLayers<'_, S> {
    fn layer(&self, depth: usize) -> &[S] {
        self.older.get(depth).filter(|_| self.keeps_layers).unwrap_or(&self.newest)
    }

    fn advance(&mut self, enough: &mut dyn FnMut(&[S]) -> bool) -> Result<(), Stop> {
        let BitsetLayers { visited, newest, older, keeps_layers, batch, watch, cx, budget, meter } = self;
        let spare = if *keeps_layers { None } else { older.pop() };
        let mut next = spare.unwrap_or_else(|| LeasedVec::new(budget));
        next.clear();
        accelerated(
            #[inline(always)]
            || {
                for parents in newest.chunks(64) {
                    meter.tick(parents.len() as u64)?;
                    let fresh = expand(parents, cx, visited.words_mut(), batch, watch)?;
                    let fresh = &batch[..fresh];
                    let held = next.capacity();
                    next.with_room(fresh.len())?.extend_from_slice(fresh);
                    if next.capacity() > held {
                        next.pay_for_heap(fresh[0].owned_bytes() * (next.capacity() - held) as u64)?;
                    }
                    if enough(fresh) {
                        break;
                    }
                }
                Ok(())
            },
        )?;
        older.push(std::mem::replace(newest, next))
    }
}
