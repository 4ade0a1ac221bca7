//! The bound of a search for the best score.

use std::cmp::Reverse;

use super::Inspector;
use super::suspects::Suspects;
use super::trees::{Extent, Walked, walk_tree};
use crate::base::sampling::{Dice, Sampler};
use crate::base::{Budget, Stop};
use crate::search::SearchState;

/// The lines of play that tell the size of the tree, and as many that go on where the bound has pruned.
const PILOT_WIDTH: u64 = 16;

/// The states that the probes of a short run may take.
const LEAST_PROBED: u64 = 100_000;

/// The children of a state whose own moves are tested too.
const MOST_CHILDREN: usize = 8;

/// What is asked of a model beside its moves.
pub(crate) struct Scoring<'a, S: SearchState> {
    pub(crate) inspector: Inspector<'a, S>,
    pub(crate) score: &'a dyn Fn(&S) -> Option<i64>,
    pub(crate) bound: &'a dyn Fn(&S, usize) -> i64,
}

#[derive(Clone, PartialEq)]
struct Node<S> {
    state: S,
    left: usize,
    bound: i64,
}

impl<S: SearchState> Scoring<'_, S> {
    fn node(&self, state: S, left: usize) -> Node<S> {
        Node { bound: (self.bound)(&state, left), state, left }
    }

    fn children(&self, node: &Node<S>) -> Vec<Node<S>> {
        let Some(left) = node.left.checked_sub(1) else { return Vec::new() };
        self.inspector.children(&node.state).into_iter().map(|(child, _)| self.node(child, left)).collect()
    }

    /// Holds a node's bound against the score of a state that it leads to.
    fn hold(&self, node: &Node<S>, reached: &S) -> Result<(), Stop> {
        if node.bound == i64::MAX {
            return Ok(());
        }
        let Some(score) = (self.score)(reached).filter(|&score| score > node.bound) else { return Ok(()) };
        let [state, reached] = [&node.state, reached].map(|state| self.inspector.shown(state));
        Err(Stop::broken(
            format!(
                "the bound of `best_score` is too low: it is {} at {state} with {} moves left, but that reaches {reached}, which scores {score}",
                node.bound, node.left
            ),
            "a bound must be at least every score that can still be reached, the state's own included",
        ))
    }

    /// Looks for a score above a suspect's bound, along the highest bounds.
    fn refute(&self, suspect: &Node<S>, budget: &Budget) -> Result<(), Stop> {
        let mut meter = budget.meter();
        let mut stack = vec![suspect.clone()];
        while let Some(node) = stack.pop() {
            meter.tick(1)?;
            self.hold(suspect, &node.state)?;
            let mut children = self.children(&node);
            children.retain(|child| child.bound > suspect.bound);
            children.sort_by_key(|child| child.bound);
            stack.append(&mut children);
        }
        Ok(())
    }

    /// Gives a node's children. It becomes a suspect if one of them has a higher bound.
    fn test(&self, node: &Node<S>, suspects: &mut Suspects<Node<S>>) -> Result<Vec<Node<S>>, Stop> {
        self.hold(node, &node.state)?;
        let children = self.children(node);
        if let Some(most) = children.iter().map(|child| child.bound).max().filter(|&most| most > node.bound) {
            let urgency = (Reverse(most.abs_diff(node.bound).ilog2().into()), node.left as u64);
            suspects.add(urgency, || node.clone());
        }
        Ok(children)
    }

    /// Tests a sample of the tree that a search has walked to find `best`, and gives the number of its states.
    /// Without a best score there has been no such walk, and the sample is a small one.
    pub(crate) fn verify(&self, start: S, choices: usize, best: Option<i64>, budget: &Budget) -> Result<u64, Stop> {
        let root = self.node(start, choices);
        let mut suspects = Suspects::new();
        let mut dice = Dice::default();
        let mut walk = |extent: Extent, best: Option<i64>| -> Result<Walked, Stop> {
            let mut expand = |node: &Node<S>, deeper: &mut Vec<Node<S>>| {
                let children = self.test(node, &mut suspects)?;
                if Some(node.bound) > best {
                    deeper.extend(children);
                }
                Ok(())
            };
            walk_tree(vec![root.clone()], extent, &mut dice, &mut expand, budget)
        };
        let pilot = Extent { width: PILOT_WIDTH, nodes: u64::MAX };
        let unpruned = walk(pilot, None)?;
        let pruned = walk(pilot, best)?;
        let size = if best.is_some() { pruned.size as u64 } else { 0 }.clamp(4 * 1024, 1 << 40);
        let due = Sampler::new(budget.first_tests()).count(size);
        let extent = match budget.verifies_all() && best.is_some() {
            true => Extent { width: u64::MAX, nodes: u64::MAX },
            false => Extent { width: due / pruned.levels + 1, nodes: due },
        };
        let sampled = walk(extent, best)?;
        suspects.probe(LEAST_PROBED + size, budget, &|suspect, allowance| self.refute(suspect, allowance))?;
        Ok(unpruned.nodes.max(sampled.nodes))
    }
}

/// Watches a search that goes layer by layer.
pub(super) struct BoundWatch<'a, S: SearchState> {
    scoring: Scoring<'a, S>,
    moves: usize,
    sampler: Sampler,
    visited: u64,
    suspects: Suspects<Node<S>>,
}

impl<'a, S: SearchState> BoundWatch<'a, S> {
    pub(super) fn new(scoring: Scoring<'a, S>, moves: usize, budget: &Budget) -> Self {
        BoundWatch {
            scoring,
            moves,
            sampler: Sampler::new(budget.first_tests()),
            visited: 0,
            suspects: Suspects::new(),
        }
    }

    /// A state whose bound is too low is never expanded, so it is looked at from its parent.
    fn test_with_children(&mut self, node: &Node<S>) -> Result<(), Stop> {
        let mut children = self.scoring.test(node, &mut self.suspects)?;
        children.sort_by_key(|child| child.bound);
        let due = if self.sampler.has_taken_all() { MOST_CHILDREN } else { 2 };
        children.iter().take(due).try_for_each(|child| self.scoring.test(child, &mut self.suspects).map(drop))
    }

    pub(super) fn visit(&mut self, state: &S, moves_made: usize) -> Result<(), Stop> {
        self.visited += 1;
        if self.sampler.is_due() {
            self.test_with_children(&self.scoring.node(state.clone(), self.moves - moves_made))?;
        }
        Ok(())
    }

    /// The search has kept away from where the bound is low, so some lines of play go there all the same.
    pub(super) fn conclude(&self, starts: &[S], budget: &Budget) -> Result<(), Stop> {
        let refute = |suspect: &Node<S>, allowance: &Budget| self.scoring.refute(suspect, allowance);
        self.suspects.probe(LEAST_PROBED + self.visited, budget, &refute)?;
        starts
            .iter()
            .take(2)
            .try_for_each(|start| self.scoring.verify(start.clone(), self.moves, None, budget).map(drop))
    }
}
