//! Dijkstra's algorithm and A*.

use std::cmp::Reverse;

use crate::base::{Budget, LeasedVec, Stop};
use crate::search::verify::{Inspector, guided};
use crate::search::{Cost, Heuristic, Outcome, SearchState};
use crate::store::{Queue, Store};

/// The heuristic of Dijkstra's algorithm.
pub(crate) struct Unguided;

impl<S: SearchState> Heuristic<S> for Unguided {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, _: &S, _: &S::Context) -> (u64, ()) {
        (0, ())
    }
}

/// The outcome for the state of this number, by the parents of all. A start is its own parent.
pub(crate) fn through_parents<S: SearchState>(
    mut number: usize,
    states: &[S],
    parent_of: &dyn Fn(usize) -> u32,
    cx: &S::Context,
) -> Result<Outcome<S>, Stop> {
    let mut path = vec![states[number].clone()];
    while parent_of(number) as usize != number {
        number = parent_of(number) as usize;
        path.push(states[number].clone());
    }
    path.reverse();
    Outcome::through(path, cx)
}

/// A cheapest path from any of the starts to a goal.
///
/// Needs nothing. Finds a cheapest path, or proves that there is none. Keeps every state that it finds, with about 40
/// bytes for each, and 4 more for the path.
pub fn dijkstra<S: SearchState>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let search = BestFirst::new(Vec::from_iter(starts), cx, &Unguided, budget)?;
    Ok(search.run(cx, &Unguided, |_, _| Ok(()))?.0)
}

/// A cheapest path from any of the starts to a goal, trying the most promising states first.
///
/// Needs a [`Heuristic`]. Finds a cheapest path, or proves that there is none. A state is expanded again when a cheaper
/// way to it turns up, so an inconsistent heuristic costs time but never optimality. Keeps what [`dijkstra`] keeps, and
/// the heuristic's memo for each state.
///
/// ```
/// use statewalk::{Budget, SearchState, search};
///
/// #[derive(Clone, PartialEq, Eq, Hash)]
/// struct Town(char);
///
/// impl SearchState for Town {
///     type Context = [(char, char, u32); 5];
///     type Move = char;
///     type Cost = u32;
///     fn successors(&self, roads: &Self::Context, mut emit: impl FnMut(char, Town, u32)) {
///         roads.iter().filter(|road| road.0 == self.0).for_each(|&(_, to, cost)| emit(to, Town(to), cost));
///     }
///     fn is_goal(&self, _: &Self::Context) -> bool { self.0 == 'D' }
/// }
///
/// let roads = [('A', 'B', 3), ('B', 'C', 3), ('C', 'D', 3), ('A', 'C', 8), ('A', 'D', 10)];
/// let inconsistent = |town: &Town, _: &_| match town.0 { 'A' => 9, 'B' => 6, _ => 0 };
/// assert_eq!(search::a_star([Town('A')], &roads, &inconsistent, &Budget::unlimited())?.cost(), Some(9));
/// assert_eq!(search::ida_star([Town('A')], &roads, &inconsistent, &Budget::unlimited())?.cost(), Some(9));
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn a_star<S: SearchState>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    heuristic: &impl Heuristic<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    hash_guided(Vec::from_iter(starts), Inspector::plain(cx), heuristic, budget)
}

pub(crate) fn hash_guided<S: SearchState>(
    starts: Vec<S>,
    inspector: Inspector<S>,
    heuristic: &impl Heuristic<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    guided(starts, inspector, heuristic, budget, &|starts, guidance, budget| {
        let search = BestFirst::new(starts, inspector.cx, heuristic, budget)?;
        let (outcome, priority) =
            search.run(inspector.cx, heuristic, |state, node| guidance.visit(state, node.estimate, &node.memo))?;
        guidance.reach(priority);
        Ok(outcome)
    })
}

#[derive(Clone, Copy)]
pub(crate) struct Node<M> {
    /// The least cost so far; `u64::MAX` for a state that has only been seen.
    pub(crate) cost: u64,
    estimate: u64,
    memo: M,
}

pub(crate) struct BestFirst<'a, S: SearchState, M> {
    pub(crate) store: Store<'a, S>,
    pub(crate) nodes: LeasedVec<Node<M>>,
    /// Kept for a witness only. A start is its own parent.
    parents: LeasedVec<u32>,
    queue: Queue<'a, u32>,
    /// The states that an inconsistent heuristic has put below the queue's present priority.
    overdue: LeasedVec<u32>,
    pending: Vec<(u32, S, S::Move, u64)>,
    cap: u64,
    overflowed: bool,
    budget: &'a Budget,
}

impl<'a, S: SearchState, M: Copy> BestFirst<'a, S, M> {
    pub(crate) fn new(
        starts: Vec<S>,
        cx: &S::Context,
        heuristic: &impl Heuristic<S, Memo = M>,
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let mut search = BestFirst {
            store: Store::new(budget),
            nodes: LeasedVec::new(budget),
            parents: LeasedVec::new(budget),
            queue: Queue::new(0, budget),
            overdue: LeasedVec::new(budget),
            pending: Vec::new(),
            cap: S::cost_cap(cx),
            overflowed: false,
            budget,
        };
        for start in starts {
            let guess = heuristic.estimate(&start, cx);
            if let (number, true) = search.store.insert(start)? {
                search.add(guess)?;
                search.offer(number, number, 0)?;
            }
        }
        Ok(search)
    }

    /// Shows each state to `visit` before it is expanded. Gives the outcome, and the highest priority that has had its turn.
    fn run(
        mut self,
        cx: &S::Context,
        heuristic: &impl Heuristic<S, Memo = M>,
        mut visit: impl FnMut(&S, &Node<M>) -> Result<(), Stop>,
    ) -> Result<(Outcome<S>, u64), Stop> {
        let mut meter = self.budget.meter();
        while let Some(number) = self.next_cheapest()? {
            let states = self.store.states();
            if states[number].is_goal(cx) {
                let outcome = match self.budget.wants_witness() {
                    true => through_parents(number, states, &|number| self.parents[number], cx)?,
                    false => Outcome::costing(self.nodes[number].cost),
                };
                return Ok((outcome, self.queue.current()));
            }
            visit(&states[number], &self.nodes[number])?;
            let expanded = meter.tick(1).and_then(|()| self.expand(number, cx, heuristic));
            expanded.map_err(|stop| stop.proving(self.queue.current()))?;
        }
        self.confirm_exhausted().map(|()| (Outcome::Impossible, 0))
    }

    #[inline]
    fn add(&mut self, (estimate, memo): (u64, M)) -> Result<(), Stop> {
        self.nodes.push(Node { cost: u64::MAX, estimate, memo })?;
        if self.budget.wants_witness() { self.parents.push(0) } else { Ok(()) }
    }

    /// Takes a way to a state if it is the cheapest so far.
    #[inline]
    fn offer(&mut self, number: usize, parent: usize, cost: u64) -> Result<(), Stop> {
        let node = &mut self.nodes[number];
        let priority = cost.saturating_add(node.estimate);
        if priority == u64::MAX {
            self.overflowed |= node.estimate != u64::MAX && node.cost == u64::MAX && self.cap == u64::MAX;
        } else if cost < node.cost && priority <= self.cap {
            node.cost = cost;
            if let Some(slot) = self.parents.get_mut(number) {
                *slot = parent as u32;
            }
            if priority < self.queue.current() {
                self.overdue.push(number as u32)?;
            } else {
                self.queue.push(priority, number as u32)?;
            }
        }
        Ok(())
    }

    /// The next state to expand. Entries that a cheaper way has overtaken are dropped.
    #[inline]
    pub(crate) fn next_cheapest(&mut self) -> Result<Option<usize>, Stop> {
        if let Some(number) = self.overdue.pop() {
            return Ok(Some(number as usize));
        }
        loop {
            if self.queue.bucket().is_empty() {
                self.queue.advance()?;
                let nodes = &self.nodes;
                nearest_last(self.queue.bucket(), &|number| nodes[number as usize].estimate);
            }
            let Some(number) = self.queue.bucket().pop() else { return Ok(None) };
            let node = &self.nodes[number as usize];
            if node.cost + node.estimate == self.queue.current() {
                return Ok(Some(number as usize));
            }
        }
    }

    #[inline]
    pub(crate) fn expand(
        &mut self,
        parent: usize,
        cx: &S::Context,
        heuristic: &impl Heuristic<S, Memo = M>,
    ) -> Result<(), Stop> {
        let node = self.nodes[parent];
        let store = &self.store;
        let mut pending = std::mem::take(&mut self.pending);
        store.states()[parent]
            .successors(cx, |step, child, cost| pending.push((store.hash(&child), child, step, cost.weight())));
        self.store.make_room(pending.len())?;
        for (hash, child, step, cost) in pending.drain(..) {
            let (number, is_new) = self.store.insert_hashed(hash, child)?;
            if is_new {
                let mut memo = node.memo;
                let estimate = heuristic.update(&mut memo, node.estimate, step, &self.store.states()[number], cx);
                self.add((estimate, memo))?;
            }
            self.offer(number, parent, node.cost.saturating_add(cost))?;
        }
        self.pending = pending;
        Ok(())
    }

    /// An empty queue proves that nothing more can be reached, unless a cost overflowed.
    pub(crate) fn confirm_exhausted(&self) -> Result<(), Stop> {
        if self.overflowed { Err(Stop::overflow()) } else { Ok(()) }
    }
}

/// When a bucket's turn comes, the states that are nearest to a goal go first.
#[inline]
fn nearest_last(bucket: &mut [u32], estimate: &dyn Fn(u32) -> u64) {
    bucket.sort_unstable_by_key(|&number| Reverse(estimate(number)));
}
