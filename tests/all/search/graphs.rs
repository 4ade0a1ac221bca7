//! Every search engine on generated graphs, against the `pathfinding` crate.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use pathfinding::prelude as peer;
use statewalk::search::{self, Cost, DistanceTable};
use statewalk::{Budget, Outcome, Rank, Reason, Reversible, SearchState, Unit, Unrank};

use crate::support::Random;

struct Graph<C> {
    edges: Vec<Vec<(usize, C)>>,
    /// For each node, the edges that lead to it.
    arrivals: Vec<Vec<(usize, C)>>,
    goals: Vec<usize>,
    cap: u64,
}

#[derive(Clone, Copy, Debug)]
struct Node<C>(usize, PhantomData<C>);

fn node<C>(at: usize) -> Node<C> {
    Node(at, PhantomData)
}

impl<C> PartialEq for Node<C> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<C> Eq for Node<C> {}

impl<C> std::hash::Hash for Node<C> {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl<C: Cost> SearchState for Node<C> {
    type Context = Graph<C>;
    type Move = usize;
    type Cost = C;

    fn successors(&self, graph: &Graph<C>, mut emit: impl FnMut(usize, Self, C)) {
        graph.edges[self.0].iter().enumerate().for_each(|(edge, &(to, cost))| emit(edge, node(to), cost));
    }

    fn is_goal(&self, graph: &Graph<C>) -> bool {
        graph.goals.contains(&self.0)
    }

    fn cost_cap(graph: &Graph<C>) -> u64 {
        graph.cap
    }
}

impl<C: Cost> Rank for Node<C> {
    fn rank_count(graph: &Graph<C>) -> u64 {
        graph.edges.len() as u64
    }

    fn rank(&self, _: &Graph<C>) -> u64 {
        self.0 as u64
    }
}

impl<C: Cost> Unrank for Node<C> {
    fn unrank(rank: u64, _: &Graph<C>) -> Self {
        node(rank as usize)
    }
}

impl<C: Cost> Reversible for Node<C> {
    fn goals(graph: &Graph<C>, emit: impl FnMut(Self)) {
        graph.goals.iter().map(|&goal| node(goal)).for_each(emit);
    }

    fn predecessors(&self, graph: &Graph<C>, mut emit: impl FnMut(Self, C)) {
        graph.arrivals[self.0].iter().for_each(|&(from, cost)| emit(node(from), cost));
    }
}

impl<C: Cost> Graph<C> {
    fn random(random: &mut Random, nodes: usize, degree: usize, cost: impl Fn(&mut Random) -> C) -> Self {
        let edges: Vec<Vec<(usize, C)>> = (0..nodes)
            .map(|_| (0..random.below(degree)).map(|_| (random.below(nodes), cost(random))).collect())
            .collect();
        let mut arrivals = vec![Vec::new(); nodes];
        for (from, edges) in edges.iter().enumerate() {
            edges.iter().for_each(|&(to, cost)| arrivals[to].push((from, cost)));
        }
        Graph { edges, arrivals, goals: (0..1 + random.below(2)).map(|_| random.below(nodes)).collect(), cap: u64::MAX }
    }

    fn from(&self, at: usize) -> Vec<(usize, u64)> {
        self.edges[at].iter().map(|edge| (edge.0, edge.1.weight())).collect()
    }

    fn cheapest(&self, starts: &[usize]) -> Option<u64> {
        let costs =
            starts.iter().filter_map(|start| peer::dijkstra(start, |&at| self.from(at), |at| self.goals.contains(at)));
        costs.map(|path| path.1).min().filter(|&cost| cost <= self.cap)
    }

    /// Runs an engine with and without a witness, on one thread and on two.
    #[track_caller]
    fn assert_solves(&self, starts: &[usize], engine: impl Fn(Vec<Node<C>>, &Budget) -> Outcome<Node<C>> + Sync)
    where
        C: Send + Sync,
    {
        static POOLS: std::sync::LazyLock<[rayon::ThreadPool; 2]> = std::sync::LazyLock::new(|| {
            [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
        });
        for pool in &*POOLS {
            let run = |budget: Budget| pool.install(|| engine(starts.iter().map(|&at| node(at)).collect(), &budget));
            assert_eq!(run(Budget::unlimited()).cost(), self.cheapest(starts));
            let replayed = run(Budget::unlimited().with_witness()).path().map(|path| {
                let walk =
                    |(at, cost): (usize, u64), &edge: &usize| (self.from(at)[edge].0, cost + self.from(at)[edge].1);
                let (end, cost) = path.moves().iter().fold((path.states()[0].0, 0), walk);
                assert!(starts.contains(&path.states()[0].0) && self.goals.contains(&end) && cost == path.cost());
                cost
            });
            assert_eq!(replayed, self.cheapest(starts));
        }
    }
}

#[test]
fn breadth_first_engines_find_shortest_paths() {
    for seed in 0..300 {
        let random = &mut Random::new(seed);
        let (nodes, degree) = if seed % 50 == 0 { (900, 90) } else { (1 + random.below(60), 4) };
        let graph =
            &Graph { cap: if seed % 3 == 0 { 3 } else { u64::MAX }, ..Graph::random(random, nodes, degree, |_| Unit) };
        let starts = [random.below(nodes), random.below(nodes)];
        for engine in [search::hash_bfs, search::bitset_bfs, search::bidirectional_bfs, search::dijkstra] {
            graph.assert_solves(&starts, |starts, budget| engine(starts, graph, budget).unwrap());
        }
        graph.assert_solves(&starts[..1], |starts, budget| {
            DistanceTable::build(graph, budget).unwrap().solve(starts[0], graph, budget).unwrap()
        });
    }
}

#[test]
fn weighted_engines_stay_optimal_under_inconsistent_heuristics() {
    for seed in 0..400 {
        let random = &mut Random::new(seed);
        let (nodes, scale, least) = (1 + random.below(30), [1, 9000][seed as usize % 2], u64::from(seed % 5 > 0));
        let mut graph = Graph::random(random, nodes, 5, |random| (least + random.below(4) as u64) * scale);
        let guesses: Vec<u64> =
            (0..nodes).map(|at| graph.cheapest(&[at]).unwrap_or(9) * random.below(4) as u64 / 3).collect();
        let (guess, starts) =
            (|at: &Node<u64>, _: &Graph<u64>| guesses[at.0], [random.below(nodes), random.below(nodes)]);
        graph.assert_solves(&starts, |starts, budget| search::dijkstra(starts, &graph, budget).unwrap());
        graph.assert_solves(&starts, |starts, budget| search::a_star(starts, &graph, &guess, budget).unwrap());
        graph.cap = 18 * scale;
        if least > 0 {
            graph.assert_solves(&starts, |starts, budget| search::ida_star(starts, &graph, &guess, budget).unwrap());
        }
    }
}

#[test]
fn the_other_questions_agree_with_listing() {
    for seed in 0..300 {
        let (random, budget) = (&mut Random::new(seed), Budget::unlimited().with_witness());
        let graph = &Graph::random(random, 12, 5, |random| 1 + random.below(2) as u64);
        let set = |nodes: Vec<Node<u64>>| BTreeSet::from_iter(nodes.iter().map(|at| at.0));

        let (ours, theirs) =
            (search::distances([node(0)], graph, &budget).unwrap(), peer::dijkstra_all(&0, |&at| graph.from(at)));
        assert!((1..12).all(|at| ours.get(&node(at)) == theirs.get(&at).map(|entry| entry.1)));

        // Every walk of up to seven moves, with its cost.
        let mut walks = vec![(vec![0], 0)];
        let mut next = 0;
        while let Some((walk, cost)) = walks.get(next).filter(|walk| walk.0.len() <= 7).cloned() {
            walks.extend(
                graph.from(walk[walk.len() - 1]).iter().map(|edge| ([&walk[..], &[edge.0]].concat(), cost + edge.1)),
            );
            next += 1;
        }
        let ends = |fits: fn(usize) -> bool| {
            BTreeSet::from_iter(walks.iter().filter(|walk| fits(walk.0.len() - 1)).map(|walk| *walk.0.last().unwrap()))
        };
        assert_eq!(set(search::within([node(0)], graph, 2, &budget).unwrap()), ends(|moves| moves <= 2));
        assert_eq!(set(search::exactly([node(0)], graph, 4, &budget).unwrap()), ends(|moves| moves == 4));

        let best = search::best_sequence(node(0), graph, 5, |at| (at.0 > 0).then_some(at.0 as i64), |_, _| 11, &budget)
            .unwrap();
        assert_eq!(best.score, ends(|moves| moves <= 5).last().map(|&at| at as i64).filter(|&at| at > 0));
        assert!(
            best.outcome.path().is_none_or(
                |path| path.moves().len() <= 5 && Some(path.states().last().unwrap().0 as i64) == best.score
            )
        );

        let all = search::shortest_paths([node(0)], graph, &budget).unwrap();
        assert_eq!(all.as_ref().map(|all| all.cost), graph.cheapest(&[0]));
        if let Some(all) = all.filter(|all| all.cost <= 7) {
            let shortest: Vec<_> = walks
                .iter()
                .filter(|walk| walk.1 == all.cost && graph.goals.contains(walk.0.last().unwrap()))
                .collect();
            assert_eq!(all.count, Some(shortest.len() as u128));
            assert_eq!(set(all.states), shortest.iter().flat_map(|walk| walk.0.clone()).collect());
        }
    }
}

#[test]
fn a_rank_out_of_range_is_an_error() {
    for wild in [2, 1 << 40] {
        let graph = Graph {
            edges: vec![vec![(wild, Unit)], vec![]],
            arrivals: vec![vec![], vec![]],
            goals: vec![1],
            cap: u64::MAX,
        };
        assert!(matches!(
            search::bitset_bfs([node(0)], &graph, &Budget::unlimited()).unwrap_err().reason(),
            Reason::Model(_)
        ));
        assert!(matches!(
            search::two_bit_census(node(0), &graph, &Budget::unlimited()).unwrap_err().reason(),
            Reason::Model(_)
        ));
    }
}

#[test]
fn a_cost_that_overflows_is_not_called_impossible() {
    let graph = Graph {
        edges: vec![vec![(1, 1 << 63)], vec![(2, 1u64 << 63)], vec![]],
        arrivals: Vec::new(),
        goals: vec![2],
        cap: u64::MAX,
    };
    assert_eq!(search::dijkstra([node(0)], &graph, &Budget::unlimited()).unwrap_err().reason(), &Reason::Overflow);
    let stop = search::ida_star([node(0)], &graph, &|_: &_, _: &_| 0, &Budget::unlimited()).unwrap_err();
    assert_eq!(stop.reason(), &Reason::Overflow);
}
