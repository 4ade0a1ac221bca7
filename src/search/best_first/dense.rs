//! Dijkstra's algorithm and A* over a rank, with arrays in place of a hash table.

use crate::base::{Bits, Budget, LeasedVec, Stop, accelerated, prefetch};
use crate::search::verify::{Guidance, Inspector, RankWatch, guided};
use crate::search::{Cost, Heuristic, Outcome, Rank, SearchState};
use crate::store::Queue;

/// The parent of a start.
const NO_PARENT: u32 = u32::MAX;

/// The states that have been expanded, each with its parent's place in the list. It stays empty without a witness.
struct Trail<S> {
    steps: LeasedVec<(S, u32)>,
}

impl<S: SearchState> Trail<S> {
    fn new(budget: &Budget) -> Self {
        Trail { steps: LeasedVec::new(budget) }
    }

    /// Gives the state's place.
    #[inline(never)]
    fn add(&mut self, state: S, parent: u32) -> Result<u32, Stop> {
        if self.steps.len() >= NO_PARENT as usize {
            return Err(Stop::capacity("a path is kept for up to 2^32 states"));
        } else if state.owned_bytes() > 0 {
            self.steps.pay_for_heap(state.owned_bytes())?;
        }
        self.steps.push((state, parent))?;
        Ok(self.steps.len() as u32 - 1)
    }

    /// The outcome for a goal, which was added last.
    fn solved(&self, cost: u64, cx: &S::Context) -> Result<Outcome<S>, Stop> {
        let backwards = std::iter::successors(self.steps.last(), |&&(_, parent)| self.steps.get(parent as usize));
        let mut states = Vec::from_iter(backwards.map(|(state, _)| state.clone()));
        states.reverse();
        if states.is_empty() { Ok(Outcome::costing(cost)) } else { Outcome::through(states, cx) }
    }
}

/// A cheapest path from any of the starts to a goal.
///
/// Needs [`Rank`]. Finds a cheapest path, or proves that there is none. Keeps a bit for every rank, and a state for each
/// move that has been made and whose turn has not come; for the path, every state that is done too.
pub fn dense_dijkstra<S: Rank>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    dense_cheapest(Vec::from_iter(starts), Inspector::plain(cx), budget)
}

pub(crate) fn dense_cheapest<S: Rank>(
    starts: Vec<S>,
    inspector: Inspector<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let mut watch = RankWatch::new(inspector, budget);
    let outcome = cheapest(&starts, inspector.cx, &mut watch, budget)?;
    watch.conclude(&starts, outcome, budget)
}

pub(super) fn cheapest<S: Rank>(
    starts: &[S],
    cx: &S::Context,
    watch: &mut RankWatch<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    if budget.wants_witness() {
        cheapest_path::<S, u32>(starts, cx, watch, budget)
    } else {
        cheapest_path::<S, ()>(starts, cx, watch, budget)
    }
}

/// What a waiting state knows of its parent: its place in the trail, or nothing, which keeps the queue small.
trait Parent: Copy {
    const NONE: Self;

    /// Notes a state that has this parent, and gives the parent of its children.
    fn extend<S: SearchState>(self, trail: &mut Trail<S>, state: &S) -> Result<Self, Stop>;
}

impl Parent for () {
    const NONE: () = ();

    #[inline(always)]
    fn extend<S: SearchState>(self, _: &mut Trail<S>, _: &S) -> Result<(), Stop> {
        Ok(())
    }
}

impl Parent for u32 {
    const NONE: u32 = NO_PARENT;

    fn extend<S: SearchState>(self, trail: &mut Trail<S>, state: &S) -> Result<u32, Stop> {
        trail.add(state.clone(), self)
    }
}

fn cheapest_path<S: Rank, P: Parent>(
    starts: &[S],
    cx: &S::Context,
    watch: &mut RankWatch<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let mut done = Bits::new(S::rank_count(cx), true, budget)?;
    let mut queue = Queue::new(starts.first().map_or(0, S::owned_bytes), budget);
    starts.iter().try_for_each(|start| queue.push(0, (start.clone(), P::NONE)))?;
    let cap = S::cost_cap(cx).min(u64::MAX - 1);
    let mut trail = Trail::new(budget);
    let mut meter = budget.meter();
    let mut overflowed = false;
    let mut sieve = Sieve::default();
    let mut bucket = queue.pop_all(Vec::new())?;
    while !bucket.is_empty() {
        let cost = queue.current();
        for batch in bucket.chunks(BATCH) {
            let found = accelerated(
                #[inline(always)]
                || {
                    let fresh = sieve.sift(batch, cx, done.words_mut(), watch)?;
                    let mut failure = None;
                    meter.tick(fresh.len() as u64)?;
                    for fresh in fresh.chunks(PARENTS_AT_ONCE) {
                        let entries = fresh.iter().map(|&place| &batch[usize::from(place)]);
                        let mut places = [P::NONE; PARENTS_AT_ONCE];
                        for (place, (state, parent)) in places.iter_mut().zip(entries.clone()) {
                            *place = parent.extend(&mut trail, state)?;
                        }
                        // Whether a child is done is asked when its turn comes, which takes no branch.
                        let goal = S::expand_each(
                            entries.map(|(state, _)| state),
                            cx,
                            #[inline(always)]
                            |parent, child, price| {
                                let total = cost.saturating_add(price);
                                if total > cap {
                                    overflowed |= !done.contains(child.rank(cx));
                                } else if let Err(stop) = queue.push(total, (child, places[parent % PARENTS_AT_ONCE])) {
                                    failure = Some(stop);
                                }
                            },
                        );
                        if let Some((state, parent)) = goal.map(|goal| &batch[usize::from(fresh[goal])]) {
                            return parent.extend(&mut trail, state).map(|_| true);
                        }
                    }
                    failure.map_or(Ok(false), Err)
                },
            );
            if found.map_err(|stop| stop.proving(cost))? {
                return trail.solved(cost, cx);
            }
        }
        bucket = queue.pop_all(bucket)?;
    }
    if overflowed && S::cost_cap(cx) == u64::MAX { Err(Stop::overflow()) } else { Ok(Outcome::Impossible) }
}

const BATCH: usize = 4096;
const PARENTS_AT_ONCE: usize = 128;
const WORD: u64 = usize::BITS as u64;

/// Room to find the states of a batch that are yet to be expanded.
#[derive(Default)]
struct Sieve {
    ranks: Vec<u64>,
    fresh: Vec<u16>,
    grouped: Vec<u16>,
}

impl Sieve {
    /// Marks a batch as done, and gives the places of those that were not. Like states come together, so that the
    /// processor can predict the branches of their moves.
    #[inline(always)]
    fn sift<S: Rank, P>(
        &mut self,
        batch: &[(S, P)],
        cx: &S::Context,
        done: &mut [usize],
        watch: &mut RankWatch<S>,
    ) -> Result<&[u16], Stop> {
        let count = S::rank_count(cx);
        let threshold = watch.threshold();
        S::rank_each(batch.iter().map(|(state, _)| state), cx, &mut self.ranks);
        for (rank, (state, _)) in self.ranks.iter().zip(batch) {
            prefetch(done, (*rank / WORD) as usize);
            if !S::IS_DERIVED && threshold.picks_rank(*rank) | (*rank >= count) {
                watch.note(state.clone());
            }
        }
        watch.meet_noted()?;
        self.fresh.resize(batch.len(), 0);
        let fresh = &mut self.fresh[..];
        let mut len = 0;
        for (place, &rank) in self.ranks.iter().enumerate() {
            let word = &mut done[(rank / WORD) as usize];
            // Whether a state is done cannot be predicted, so its place is written either way, and counted only if not.
            fresh[len] = place as u16;
            len += !*word >> (rank % WORD) & 1;
            *word |= 1 << (rank % WORD);
        }
        let fresh = &fresh[..len];
        let group_of = |place: u16| batch[usize::from(place)].0.likeness() % 64;
        if len < 64 {
            return Ok(fresh);
        }
        // This is a counting sort: each group's size becomes the place at which it starts.
        let mut starts = [0; 64];
        fresh.iter().for_each(|&place| starts[group_of(place)] += 1);
        starts.iter_mut().fold(0, |start, size| start + std::mem::replace(size, start));
        self.grouped.resize(len, 0);
        let grouped = &mut self.grouped[..];
        for &place in fresh {
            let start = &mut starts[group_of(place)];
            grouped[*start] = place;
            *start += 1;
        }
        Ok(grouped)
    }
}

struct Open<S, M> {
    state: S,
    cost: u32,
    parent: u32,
    estimate: u64,
    memo: M,
}

/// A cheapest path from any of the starts to a goal, guided by a heuristic.
///
/// Needs [`Rank`], a [`Heuristic`], and costs that stay below 2^32 - 1. Finds a cheapest path, or proves that there is
/// none, also with an inconsistent heuristic. Keeps four bytes for every rank, and the open states; for the path, the
/// expanded ones too.
pub fn dense_a_star<S: Rank>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    heuristic: &impl Heuristic<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    dense_guided(Vec::from_iter(starts), Inspector::plain(cx), heuristic, budget)
}

pub(crate) fn dense_guided<S: Rank>(
    starts: Vec<S>,
    inspector: Inspector<S>,
    heuristic: &impl Heuristic<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    guided(starts, inspector, heuristic, budget, &|starts, guidance, budget| {
        let mut watch = RankWatch::new(inspector, budget);
        let outcome = most_promising_first(&starts, inspector.cx, heuristic, guidance, &mut watch, budget)?;
        watch.conclude_guided(&starts, outcome, budget)
    })
}

fn most_promising_first<S: Rank, H: Heuristic<S>>(
    starts: &[S],
    cx: &S::Context,
    heuristic: &H,
    guidance: &mut Guidance<S, H>,
    watch: &mut RankWatch<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let count = S::rank_count(cx);
    // Costs are kept inverted, so that untouched memory stands for the highest.
    let mut inverted_costs = LeasedVec::filled(count, 0u32, budget)?;
    let mut queue = Queue::new(starts.first().map_or(0, S::owned_bytes), budget);
    let cap = S::cost_cap(cx).min(u64::MAX - 1);
    let mut trail = Trail::new(budget);
    let mut meter = budget.meter();
    let mut arrivals = Vec::new();
    for state in starts.iter().cloned() {
        let (estimate, memo) = heuristic.estimate(&state, cx);
        watch.meet(&state)?;
        inverted_costs[state.rank(cx) as usize] = !0;
        if estimate <= cap {
            queue.push(estimate, Open { state, cost: 0, parent: NO_PARENT, estimate, memo })?;
        }
    }
    while let Some(open) = queue.pop()? {
        if inverted_costs.get(open.state.rank(cx) as usize) != Some(&!open.cost) {
            continue;
        }
        let parent = if budget.wants_witness() { trail.add(open.state.clone(), open.parent)? } else { NO_PARENT };
        if open.state.is_goal(cx) {
            guidance.reach(queue.current());
            return trail.solved(open.cost.into(), cx);
        }
        guidance.visit(&open.state, open.estimate, &open.memo)?;
        let least = queue.current();
        meter.tick(1).map_err(|stop| stop.proving(least))?;
        open.state.successors(cx, |step, child, price| arrivals.push((child.rank(cx), step, child, price.weight())));
        for (rank, step, state, price) in arrivals.drain(..) {
            if !S::IS_DERIVED && (watch.threshold().picks_rank(rank) || rank >= count) {
                watch.meet(&state)?;
            }
            let best = &mut inverted_costs[rank as usize];
            let cost = u32::try_from(price).map_or(u32::MAX, |price| open.cost.saturating_add(price));
            if cost == u32::MAX {
                return Err(Stop::capacity("dense A* takes costs below 2^32 - 1"));
            } else if cost < !*best {
                *best = !cost;
                let mut memo = open.memo;
                let estimate = heuristic.update(&mut memo, open.estimate, step, &state, cx);
                let total = estimate.saturating_add(cost.into());
                // No path costs less than the present priority, so a child that an inconsistent heuristic puts lower may
                // wait there.
                if total <= cap {
                    let open = Open { state, cost, parent, estimate, memo };
                    queue.push(total.max(least), open).map_err(|stop| stop.proving(least))?;
                }
            }
        }
    }
    Ok(Outcome::Impossible)
}
