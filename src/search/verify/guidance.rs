//! Heuristics.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::size_of;

use super::plain::extent;
use super::suspects::Suspects;
use super::trees::{Extent, walk_tree};
use super::{Found, Inspector, SHORT_SEARCH};
use crate::base::sampling::{Dice, Sampler};
use crate::base::{Budget, LeasedVec, Stop};
use crate::search::{Heuristic, Outcome, SearchState};
use crate::store::Store;

const REMEDY: &str = "an estimate must never be more than the cost of a cheapest way to a goal";

/// A heuristic with a memo may take far longer from scratch, so it is asked that in only one test of so many.
const TESTS_PER_FULL_ESTIMATE: u64 = 256;

/// The states that the probes of a short run may take.
const LEAST_PROBED: u64 = 20_000;

/// IDA* is held against a plain search of a state for so many of its nodes.
const NODES_PER_PLAIN_STATE: u64 = 1024;
const MOST_PLAIN_STATES: u64 = 1 << 20;

#[derive(Clone)]
struct Node<S, M> {
    state: S,
    estimate: u64,
    memo: M,
    /// The cost from the start; for a child, that of its move.
    cost: u64,
}

/// A search that is given its starts, its watch and its budget.
type Engine<'e, 'a, S, H> = &'e dyn Fn(Vec<S>, &mut Guidance<'a, S, H>, &Budget) -> Result<Outcome<S>, Stop>;

/// Runs a search that relies on a heuristic, and then tests its outcome.
pub(crate) fn guided<'a, S: SearchState, H: Heuristic<S>>(
    starts: Vec<S>,
    inspector: Inspector<'a, S>,
    heuristic: &'a H,
    budget: &Budget,
    engine: Engine<'_, 'a, S, H>,
) -> Result<Outcome<S>, Stop> {
    relying_on("the heuristic", starts, inspector, heuristic, budget, engine)
}

/// The same, with the words for all that a wrong outcome may be due to.
pub(super) fn relying_on<'a, S: SearchState, H: Heuristic<S>>(
    declarations: &str,
    starts: Vec<S>,
    inspector: Inspector<'a, S>,
    heuristic: &'a H,
    budget: &Budget,
    engine: Engine<'_, 'a, S, H>,
) -> Result<Outcome<S>, Stop> {
    let mut guidance = Guidance::new(inspector, heuristic, budget);
    let outcome = engine(starts.clone(), &mut guidance, budget)?;
    let claimed = outcome.cost();
    guidance.along(outcome.path().map_or(&[], |path| path.states()))?;
    // No state of a path can have waited with a priority above its cost, unless its estimate was too high.
    let Guidance { highest, .. } = guidance;
    if let Some(cost) = claimed.filter(|&cost| cost < highest) {
        let again = engine(starts, &mut guidance, &budget.off_the_record().with_witness());
        again.map_or(Ok(()), |again| guidance.along(again.path().map_or(&[], |path| path.states())))?;
        let finding = format!("the heuristic overestimates: it has put a path of cost {cost} at {highest}");
        return Err(Stop::broken(finding, REMEDY));
    }
    guidance.probe_suspects(budget)?;
    // An estimate that is too high may have kept the search away from every state that would show it.
    let most = extent(claimed, SHORT_SEARCH);
    let most = if inspector.shares_heuristic { budget.share_of(most) } else { most };
    inspector.doubt(&starts, claimed, most, declarations, budget, &mut |_, path| guidance.along(path)).map(|()| outcome)
}

/// Watches a search that relies on a heuristic.
pub(crate) struct Guidance<'a, S: SearchState, H> {
    inspector: Inspector<'a, S>,
    heuristic: &'a H,
    sampler: Sampler,
    verifies_all: bool,
    tested: u64,
    /// The estimates that the tests have asked for.
    estimated: u64,
    /// Up to so many, a test looks at the children of all children, and later only at those of the highest.
    thorough_estimates: u64,
    /// Each with its estimate.
    suspects: Suspects<(S, u64)>,
    /// The highest priority or bound that the search has come to.
    highest: u64,
    /// About how many states it has visited.
    visited: u64,
    dice: Dice,
    /// The levels of the last tree that was sampled.
    levels: u64,
    /// The size of the last plain search.
    plain_states: u64,
}

impl<'a, S: SearchState, H: Heuristic<S>> Guidance<'a, S, H> {
    pub(crate) fn new(inspector: Inspector<'a, S>, heuristic: &'a H, budget: &Budget) -> Self {
        let first = if inspector.shares_heuristic { budget.shared_first_tests() } else { budget.first_tests() };
        Guidance {
            inspector,
            heuristic,
            sampler: Sampler::new(first),
            verifies_all: budget.verifies_all(),
            tested: 0,
            estimated: 0,
            thorough_estimates: first.saturating_mul(8),
            suspects: Suspects::new(),
            highest: 0,
            visited: 0,
            dice: Dice::default(),
            levels: 16,
            plain_states: 16,
        }
    }

    pub(crate) fn reach(&mut self, priority: u64) {
        self.highest = priority;
    }

    /// Is shown each state that A* expands.
    #[inline(always)]
    pub(crate) fn visit(&mut self, state: &S, estimate: u64, memo: &H::Memo) -> Result<(), Stop> {
        self.visited += 1;
        if self.sampler.is_due() {
            self.test(&Node { state: state.clone(), estimate, memo: *memo, cost: 0 })?;
        }
        Ok(())
    }

    /// The same for a search that does not keep its estimates.
    pub(super) fn visit_unestimated(&mut self, state: &S) -> Result<(), Stop> {
        self.visited += 1;
        if self.sampler.is_due() { self.test(&self.root(state)).map(drop) } else { Ok(()) }
    }

    /// A node's children with their estimates. It becomes a suspect if its own is more than a move's cost above one.
    fn children(&mut self, node: &Node<S, H::Memo>) -> Result<Vec<Node<S, H::Memo>>, Stop> {
        let Guidance { inspector, heuristic, .. } = *self;
        if node.estimate != 0 && node.state.is_goal(inspector.cx) {
            let state = inspector.shown(&node.state);
            let finding = format!("the heuristic is not 0 at the goal: it is {} at {state}", node.estimate);
            return Err(Stop::broken(finding, REMEDY));
        }
        let mut children = Vec::with_capacity(8);
        inspector.each_move(&node.state, &mut |step, state, cost| {
            let mut memo = node.memo;
            // No engine goes on from a dead end, so its memo need not be fit for an update.
            let estimate = match node.estimate {
                u64::MAX => heuristic.estimate(&state, inspector.cx).0,
                parent => heuristic.update(&mut memo, parent, step, &state, inspector.cx),
            };
            children.push(Node { state, estimate, memo, cost });
        });
        self.estimated += children.len() as u64;
        let by_children = children.iter().map(|child| child.estimate.saturating_add(child.cost)).min();
        if let Some(least) = by_children.filter(|&least| least < node.estimate) {
            let urgency = (Reverse((node.estimate - least).ilog2().into()), least);
            self.suspects.add(urgency, || (node.state.clone(), node.estimate));
        }
        Ok(children)
    }

    /// Gives the node's children.
    #[cold]
    #[inline(never)]
    fn test(&mut self, node: &Node<S, H::Memo>) -> Result<Vec<Node<S, H::Memo>>, Stop> {
        self.tested += 1;
        self.inspector.further(&node.state)?;
        let children = self.children(node)?;
        let is_full_due = size_of::<H::Memo>() == 0 || self.verifies_all || self.tested % TESTS_PER_FULL_ESTIMATE == 16;
        for child in children.iter().filter(|_| is_full_due).take(if self.verifies_all { usize::MAX } else { 2 }) {
            let full = self.heuristic.estimate(&child.state, self.inspector.cx).0;
            if full != child.estimate {
                let [from, to] = [&node.state, &child.state].map(|state| self.inspector.shown(state));
                return Err(Stop::broken(
                    format!(
                        "the heuristic's update drifts: from {from} to {to} it gives {}, but the full estimate is {full}",
                        child.estimate
                    ),
                    "`update` must give what `estimate` would, and a move must be at most one move of a pattern",
                ));
            }
        }
        // A state whose estimate is too high is never expanded, so it is looked at from its parent.
        let rise = |child: &&Node<S, H::Memo>| child.estimate.saturating_sub(node.estimate.saturating_add(child.cost));
        if self.verifies_all || (self.estimated < self.thorough_estimates && size_of::<H::Memo>() == 0) {
            children.iter().try_for_each(|child| self.children(child).map(drop))?;
        } else if let Some(child) = children.iter().max_by_key(rise).filter(|child| rise(child) > 0) {
            self.children(child)?;
        }
        Ok(children)
    }

    fn root(&self, state: &S) -> Node<S, H::Memo> {
        let (estimate, memo) = self.heuristic.estimate(state, self.inspector.cx);
        Node { state: state.clone(), estimate, memo, cost: 0 }
    }

    /// Tests a state that no search has come to.
    pub(crate) fn test_alone(&mut self, state: &S) -> Result<(), Stop> {
        self.visited += 1;
        self.test(&self.root(state)).map(drop)
    }

    /// Tests a sample of the tree of an iteration of IDA*, in which it has expanded so many nodes.
    pub(crate) fn visit_tree(
        &mut self,
        starts: impl Iterator<Item = (S, u64, H::Memo)>,
        bound: u64,
        expanded: u64,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.highest = bound;
        self.visited += expanded;
        self.sampler.count(expanded);
        let due = self.sampler.tested().saturating_sub(self.tested);
        let sample = match due {
            _ if self.verifies_all => Extent { width: u64::MAX, nodes: u64::MAX },
            0 => return Ok(()),
            _ if due >= expanded => Extent { width: due, nodes: due },
            _ => Extent { width: due / self.levels + 1, nodes: 2 * due + self.levels },
        };
        let roots = starts.map(|(state, estimate, memo)| (Node { state, estimate, memo, cost: 0 }, None)).collect();
        let mut dice = Dice(self.dice.below(u64::MAX));
        let mut expand = |(node, parent): &(Node<S, H::Memo>, Option<S>), deeper: &mut Vec<_>| {
            for mut child in self.test(node)? {
                child.cost = child.cost.saturating_add(node.cost);
                let is_onward = child.cost > node.cost && parent.as_ref() != Some(&child.state);
                if is_onward && child.cost.saturating_add(child.estimate) <= bound {
                    deeper.push((child, Some(node.state.clone())));
                }
            }
            Ok(())
        };
        let walked = walk_tree(roots, sample, &mut dice, &mut expand, budget)?;
        self.levels = self.levels.max(walked.levels);
        Ok(())
    }

    /// Whether a plain search shows that IDA* would go round for ever. It grows with the work that has been done.
    pub(crate) fn is_hopeless(&mut self, starts: &[S], budget: &Budget) -> Result<bool, Stop> {
        let states = (self.visited / NODES_PER_PLAIN_STATE).min(MOST_PLAIN_STATES);
        if states < 8 * self.plain_states {
            return Ok(false);
        }
        self.plain_states = states;
        match self.inspector.plain_search(starts, states, budget)? {
            Found::Goal { path, .. } => self.along(&path).map(|()| false),
            found => Ok(matches!(found, Found::NoGoal)),
        }
    }

    /// Holds the estimate at each state of a path against what remains of it.
    fn along(&self, path: &[S]) -> Result<(), Stop> {
        let mut left = 0u64;
        for (place, state) in path.iter().enumerate().rev() {
            if let Some(next) = path.get(place + 1) {
                let costs = self.inspector.children(state).into_iter().filter(|child| child.0 == *next);
                left = left.saturating_add(costs.map(|child| child.1).min().unwrap_or(u64::MAX));
            }
            let estimate = self.heuristic.estimate(state, self.inspector.cx).0;
            if estimate > left {
                return Err(overestimate(&self.inspector.shown(state), estimate, left));
            }
        }
        Ok(())
    }

    pub(crate) fn probe_suspects(&self, budget: &Budget) -> Result<(), Stop> {
        let estimate = |state: &S| self.heuristic.estimate(state, self.inspector.cx).0;
        let least = if self.inspector.shares_heuristic { budget.share_of(LEAST_PROBED) } else { LEAST_PROBED };
        self.suspects.probe(least + self.visited, budget, &|(state, claimed), allowance| {
            refute(self.inspector, state, *claimed, &estimate, allowance)
        })
    }
}

fn overestimate(state: &str, estimate: u64, cost: u64) -> Stop {
    let estimate = if estimate == u64::MAX { "u64::MAX".to_string() } else { estimate.to_string() };
    let finding = format!("the heuristic overestimates: it is {estimate} at {state}, from where a goal costs {cost}");
    Stop::broken(finding, REMEDY)
}

/// Looks for a way to a goal that costs less than is claimed. Any will do, so the states nearest to a goal go first.
fn refute<S: SearchState>(
    inspector: Inspector<S>,
    suspect: &S,
    claimed: u64,
    estimate: &dyn Fn(&S) -> u64,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut store = Store::new(budget);
    store.insert(suspect.clone())?;
    let mut costs = LeasedVec::filled(1, 0u64, budget)?;
    let mut queue = BinaryHeap::from([Reverse((0, 0, 0))]);
    let mut lease = budget.empty_lease();
    let mut meter = budget.meter();
    while let Some(Reverse((_, cost, number))) = queue.pop() {
        let state = &store.states()[number];
        if state.is_goal(inspector.cx) {
            return Err(overestimate(&inspector.shown(suspect), claimed, cost));
        } else if cost > costs[number] {
            continue;
        }
        meter.tick(1)?;
        for (child, price) in inspector.children(state) {
            let cost = cost.saturating_add(price);
            let rest = estimate(&child);
            if cost.saturating_add(rest) >= claimed {
                continue;
            }
            let (number, is_new) = store.insert(child)?;
            if is_new {
                costs.push(u64::MAX)?;
            }
            if cost < costs[number] {
                costs[number] = cost;
                queue.push(Reverse((cost.saturating_add(rest.saturating_mul(2)), cost, number)));
            }
        }
        lease.raise_to(24 * queue.capacity() as u64)?;
    }
    Ok(())
}
