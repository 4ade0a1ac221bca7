//! Iterative-deepening A*.
//!
//! It takes several nodes off its stack at once and keeps or drops their children without a branch. A large iteration
//! is split into subtrees, which idle threads share.

use std::mem::{needs_drop, size_of};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::base::{Budget, Stop, accelerated, lock, on_idle_threads};
use crate::search::verify::{Guidance, Inspector, guided};
use crate::search::{Cost, Heuristic, Outcome, SearchState};

#[derive(Clone)]
pub(super) struct Node<S, M> {
    pub(super) state: S,
    pub(super) parent: S,
    pub(super) memo: M,
    pub(super) cost: u64,
    pub(super) estimate: u64,
    depth: usize,
}

impl<S: Clone, M: Copy> Node<S, M> {
    /// Field by field: a whole clone would go through a temporary, and stall on reading it back.
    #[inline(always)]
    fn copy(&mut self, from: &Self) {
        self.state.clone_from(&from.state);
        self.parent.clone_from(&from.parent);
        self.memo = from.memo;
        self.cost = from.cost;
        self.estimate = from.estimate;
        self.depth = from.depth;
    }
}

/// A subtree's root, and for a witness the states before it.
pub(super) type Root<S, M> = (Node<S, M>, Vec<S>);

/// What one iteration, or a part of it, found.
pub(super) struct Findings<S> {
    /// The subtree's number, the cost and for a witness the states.
    pub(super) goal: Option<(usize, u64, Vec<S>)>,
    /// By how much the next bound lies above the least that it could be.
    pub(super) least_excess: u64,
    pub(super) expanded: u64,
    pub(super) overflowed: bool,
}

pub(super) struct Iteration<'a, S: SearchState, H> {
    pub(super) cx: &'a S::Context,
    pub(super) heuristic: &'a H,
    pub(super) bound: u64,
    pub(super) budget: &'a Budget,
    /// Subtrees from this number on need no more work.
    pub(super) moot_from: AtomicUsize,
}

/// A cheapest path from any of the starts to a goal. [`a_star`](crate::search::a_star) has an example.
///
/// Needs a [`Heuristic`], and every move must cost something. Finds a cheapest path in memory proportional to its
/// length. It remembers only each state's parent, so in a space with cycles it proves a goal impossible only through
/// the heuristic or a [cost cap](SearchState::cost_cap), or slowly if the space has under a million states.
pub fn ida_star<S, H>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    heuristic: &H,
    budget: &Budget,
) -> Result<Outcome<S>, Stop>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
    H: Heuristic<S> + Sync,
{
    deepen(Vec::from_iter(starts), Inspector::plain(cx), heuristic, budget)
}

pub(crate) fn deepen<S, H>(
    starts: Vec<S>,
    inspector: Inspector<S>,
    heuristic: &H,
    budget: &Budget,
) -> Result<Outcome<S>, Stop>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
    H: Heuristic<S> + Sync,
{
    guided(starts, inspector, heuristic, budget, &|starts, guidance, budget| {
        iterate(&starts, inspector.cx, heuristic, guidance, budget)
    })
}

/// An iteration after one of more nodes is shared among threads.
const LARGE_ITERATION: u64 = 4000;

fn iterate<S, H>(
    states: &[S],
    cx: &S::Context,
    heuristic: &H,
    guidance: &mut Guidance<S, H>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
    H: Heuristic<S> + Sync,
{
    let start = |state: S| {
        let (estimate, memo) = heuristic.estimate(&state, cx);
        (Node { parent: state.clone(), state, memo, cost: 0, estimate, depth: 0 }, Vec::new())
    };
    let starts: Vec<Root<S, H::Memo>> = states.iter().cloned().map(start).collect();
    let mut bound = starts.iter().map(|start| start.0.estimate).min().unwrap_or(u64::MAX);
    let mut expanded = 0;
    let mut overflowed = false;
    while bound < u64::MAX && bound <= S::cost_cap(cx) {
        budget.reach(bound);
        let iteration = Iteration { cx, heuristic, bound, budget, moot_from: AtomicUsize::new(usize::MAX) };
        let is_large = expanded > LARGE_ITERATION;
        let findings = iteration.run(&starts, is_large).map_err(|stop| stop.proving(bound))?;
        // How far the threads had come when one found a goal is a race.
        let visited = if is_large && findings.goal.is_some() { expanded } else { findings.expanded };
        let roots = starts.iter().map(|(start, _)| (start.state.clone(), start.estimate, start.memo));
        guidance.visit_tree(roots, bound, visited, budget)?;
        match findings.goal {
            Some((_, _, states)) if budget.wants_witness() => return Outcome::through(states, cx),
            Some((_, cost, _)) => return Ok(Outcome::costing(cost)),
            None if guidance.is_hopeless(states, budget)? => return Ok(Outcome::Impossible),
            None => {
                bound += 1 + findings.least_excess;
                expanded = findings.expanded;
                overflowed = findings.overflowed;
            }
        }
    }
    if overflowed && S::cost_cap(cx) == u64::MAX { Err(Stop::overflow()) } else { Ok(Outcome::Impossible) }
}

impl<S, H> Iteration<'_, S, H>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
    H: Heuristic<S> + Sync,
{
    /// Writing a state that is then dropped pays only if that is cheaper than a mispredicted branch.
    const BRANCHLESS: bool = size_of::<S>() <= 32 && !needs_drop::<S>();

    pub(super) fn no_findings(&self) -> Findings<S> {
        Findings { goal: None, least_excess: u64::MAX - (self.bound + 1), expanded: 0, overflowed: false }
    }

    fn run(&self, starts: &[Root<S, H::Memo>], is_large: bool) -> Result<Findings<S>, Stop> {
        let mut all = self.no_findings();
        let mut roots: Vec<_> =
            starts.iter().filter(|start| self.admits(0, start.0.estimate, false, &mut all)).cloned().collect();
        // The split never depends on the number of threads, and so neither does the path.
        for _ in 0..64 {
            if is_large && roots.len() < 200 {
                roots = self.split(roots, &mut all)?;
            }
        }
        let next = AtomicUsize::new(0);
        let all = Mutex::new(Ok(all));
        let work = || {
            let result = accelerated(
                #[inline(always)]
                || self.search_subtrees(&roots, &next),
            );
            let mut all = lock(&all);
            match (&mut *all, result) {
                (Ok(all), Ok(own)) => {
                    all.goal = all.goal.take().into_iter().chain(own.goal).min_by_key(|goal| goal.0);
                    all.least_excess = all.least_excess.min(own.least_excess);
                    all.expanded += own.expanded;
                    all.overflowed |= own.overflowed;
                }
                (Ok(_), Err(stop)) => {
                    self.moot_from.store(0, Relaxed);
                    *all = Err(stop);
                }
                (Err(_), _) => {}
            }
        };
        if is_large {
            on_idle_threads(&work)
        } else {
            work()
        }
        all.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Replaces each root that is no goal by its children.
    fn split(&self, roots: Vec<Root<S, H::Memo>>, findings: &mut Findings<S>) -> Result<Vec<Root<S, H::Memo>>, Stop> {
        let mut deeper = Vec::new();
        let mut children = Vec::new();
        for (node, mut trail) in roots {
            if node.state.is_goal(self.cx) {
                deeper.push((node, trail));
                continue;
            }
            let count = self.expand(&node, &mut children, 0, findings)?;
            trail.extend(self.budget.wants_witness().then_some(node.state));
            deeper.extend(children[..count].iter().map(|child| (child.clone(), trail.clone())));
        }
        Ok(deeper)
    }

    /// Whether a cost plus its estimate is within the bound. Else it counts towards the next bound.
    #[inline(always)]
    fn admits(&self, cost: u64, estimate: u64, goes_back: bool, findings: &mut Findings<S>) -> bool {
        // A move back gets a total of all ones, which no bound admits.
        let total = cost.saturating_add(estimate) | u64::from(goes_back).wrapping_neg();
        // Measured from just past the bound, totals within it wrap to huge numbers, so a plain minimum will do.
        findings.least_excess = findings.least_excess.min(total.wrapping_sub(self.bound + 1));
        findings.overflowed |= !S::Cost::IS_UNIT && total == u64::MAX && estimate != u64::MAX && !goes_back;
        total <= self.bound
    }

    /// Writes the children that are within the bound to `stack` from `top` on, and returns the new top.
    #[inline(always)]
    fn expand(
        &self,
        node: &Node<S, H::Memo>,
        stack: &mut Vec<Node<S, H::Memo>>,
        mut top: usize,
        findings: &mut Findings<S>,
    ) -> Result<usize, Stop> {
        let mut free_move = false;
        node.state.successors(
            self.cx,
            #[inline(always)]
            |step, child, price| {
                // A heuristic with a memo does real work, which is worth a branch to save.
                let goes_back = child == node.parent;
                if size_of::<H::Memo>() > 0 && goes_back {
                    return;
                }
                if top == stack.len() {
                    push_copy(stack, node);
                }
                let slot = &mut stack[top];
                slot.memo = node.memo;
                let cost = if S::Cost::IS_UNIT { node.cost + 1 } else { node.cost.saturating_add(price.weight()) };
                free_move |= price.weight() == 0;
                slot.estimate = self.heuristic.update(&mut slot.memo, node.estimate, step, &child, self.cx);
                let stays = self.admits(cost, slot.estimate, goes_back, findings);
                if Self::BRANCHLESS || stays {
                    slot.parent.clone_from(&node.state);
                    slot.state = child;
                    slot.cost = cost;
                    slot.depth = node.depth + 1;
                    top += usize::from(stays);
                }
            },
        );
        findings.expanded += 1;
        if free_move { Err(Stop::capacity("IDA* needs every move to cost something")) } else { Ok(top) }
    }

    #[inline(always)]
    fn search_subtrees(&self, roots: &[Root<S, H::Memo>], next: &AtomicUsize) -> Result<Findings<S>, Stop> {
        let witness = self.budget.wants_witness();
        if Self::BRANCHLESS && !witness {
            if let Some(findings) = self.search_in_batches(roots, next) {
                return findings;
            }
        }
        let mut findings = self.no_findings();
        // With one node at a time, the latest node at each depth is the path.
        let width = if witness || !Self::BRANCHLESS { 1 } else { 16 };
        let mut stack = Vec::new();
        let mut active = Vec::new();
        let mut meter = self.budget.meter();
        let mut lease = self.budget.empty_lease();
        loop {
            let number = next.fetch_add(1, Relaxed);
            let Some((root, before)) = roots.get(number) else { return Ok(findings) };
            let node_bytes = size_of::<Node<S, H::Memo>>() as u64 + 2 * root.state.owned_bytes();
            let mut trail = before.clone();
            let mut top = 0;
            let mut count = 1;
            active.resize(width, root.clone());
            active[0].copy(root);
            while count + top > 0 {
                if number >= self.moot_from.load(Relaxed) {
                    return Ok(findings);
                }
                meter.tick(count as u64)?;
                for node in &active[..count] {
                    if witness {
                        trail.truncate(node.depth);
                        trail.push(node.state.clone());
                    }
                    if node.estimate == 0 && node.state.is_goal(self.cx) {
                        self.moot_from.fetch_min(if witness { number } else { 0 }, Relaxed);
                        return Ok(Findings { goal: Some((number, node.cost, trail)), ..findings });
                    }
                    top = self.expand(node, &mut stack, top, &mut findings)?;
                }
                lease.raise_to(stack.capacity() as u64 * node_bytes)?;
                count = top.min(width);
                top -= count;
                for (active, node) in active.iter_mut().zip(&stack[top..top + count]) {
                    active.copy(node);
                }
            }
        }
    }
}

#[cold]
fn push_copy<T: Clone>(items: &mut Vec<T>, item: &T) {
    items.push(item.clone());
}
