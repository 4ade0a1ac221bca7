//! The `pathfinding` crate's BFS, Dijkstra and A*, raced on every bundled search problem that they can take:
//! `cargo run --release --example pathfinding_peer -- bench`.

use std::cell::RefCell;

use pathfinding::NodeRefs;
use pathfinding::prelude::{astar, bfs, dijkstra};
use smallvec::SmallVec;
use statewalk::plan::Search;
use statewalk::search::Cost;
use statewalk::{Budget, Engine, EngineFor, Meter, Outcome, SearchProblem, SearchState, Stop, Unit, bundled_with};

/// The moves from a state with their costs. Most models have so few that the list needs no allocation.
type Moves<S> = SmallVec<[(S, u64); 8]>;

/// A model as `pathfinding` asks for it. That has no way to be stopped, so at a limit every state becomes a goal.
struct Graph<'a, S: SearchState> {
    cx: &'a S::Context,
    budget: &'a Budget,
    meter: RefCell<Meter<'a>>,
    stop: RefCell<Option<Stop>>,
}

impl<'a, S: SearchState> Graph<'a, S> {
    fn new(cx: &'a S::Context, budget: &'a Budget) -> Self {
        Graph { cx, budget, meter: RefCell::new(budget.meter()), stop: RefCell::new(None) }
    }

    fn moves(&self, state: &S) -> Moves<S> {
        if let Err(stop) = self.meter.borrow_mut().tick(1) {
            self.stop.replace(Some(stop));
        }
        let mut moves = Moves::new();
        state.successors(self.cx, |_, next, cost| moves.push((next, cost.weight())));
        moves
    }

    fn is_end(&self, state: &S) -> bool {
        state.is_goal(self.cx) || self.stop.borrow().is_some()
    }

    /// The cheapest of the paths that were found, each with its cost.
    fn outcome(&self, paths: impl Iterator<Item = (Vec<S>, u64)>) -> Result<Outcome<S>, Stop> {
        let cheapest = paths.min_by_key(|&(_, cost)| cost).filter(|&(_, cost)| cost <= S::cost_cap(self.cx));
        match (self.stop.take(), cheapest) {
            (Some(stop), _) => Err(stop),
            (None, Some((states, _))) if self.budget.wants_witness() => Outcome::through(states, self.cx),
            (None, Some((_, cost))) => Ok(Outcome::costing(cost)),
            (None, None) => Ok(Outcome::Impossible),
        }
    }
}

struct PeerBfs;

impl<P: SearchProblem<State: SearchState<Cost = Unit>>> EngineFor<Search<P>> for PeerBfs {
    fn engine() -> Engine<Search<P>> {
        Engine::searching("pathfinding-bfs", |starts, cx, budget| {
            let graph = Graph::new(cx, budget);
            let successors = |state: &P::State| graph.moves(state).into_iter().map(|(next, _)| next);
            let path = bfs(NodeRefs::from_iter(&starts), successors, |state| graph.is_end(state));
            graph.outcome(path.into_iter().map(|states| {
                let moves = states.len() as u64 - 1;
                (states, moves)
            }))
        })
    }
}

struct PeerDijkstra;

impl<P: SearchProblem> EngineFor<Search<P>> for PeerDijkstra {
    fn engine() -> Engine<Search<P>> {
        Engine::searching("pathfinding-dijkstra", |starts: Vec<P::State>, cx, budget| {
            let graph = Graph::new(cx, budget);
            // It takes one start, so the search begins at `None`, which leads to every start at no cost.
            let successors = |node: &Option<P::State>| {
                let moves = match node {
                    Some(state) => graph.moves(state),
                    None => starts.iter().map(|start| (start.clone(), 0)).collect(),
                };
                moves.into_iter().map(|(next, cost)| (Some(next), cost))
            };
            let path = dijkstra(&None, successors, |node| node.as_ref().is_some_and(|state| graph.is_end(state)));
            graph.outcome(path.into_iter().map(|(nodes, cost)| (nodes.into_iter().flatten().collect(), cost)))
        })
    }
}

struct PeerAStar;

impl<P: SearchProblem> EngineFor<Search<P>> for PeerAStar {
    fn engine() -> Engine<Search<P>> {
        Engine::guided("pathfinding-a-star", |starts, cx, heuristic, budget| {
            let graph = Graph::new(cx, budget);
            let search = |start| astar(start, |state| graph.moves(state), heuristic, |state| graph.is_end(state));
            graph.outcome(starts.iter().filter_map(search))
        })
    }
}

fn main() -> std::process::ExitCode {
    statewalk::cli::main(bundled_with!(PeerBfs, PeerDijkstra, PeerAStar))
}
