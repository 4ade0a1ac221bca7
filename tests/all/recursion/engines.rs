//! Every memo on seeded graphs, against a loop in the order of their nodes; depth, circles and limits; real-valued answers.

use statewalk::Reason;
use statewalk::prelude::*;

use crate::support::{Desk, Random, is_caught};

/// Each node's edges.
struct Graph(Vec<Vec<usize>>);

impl Graph {
    /// Every edge leads to an earlier node.
    fn new(seed: u64) -> Graph {
        let mut random = Random::new(seed);
        let nodes = 1 + random.below(70);
        Graph(Vec::from_iter(
            (0..nodes)
                .map(|node| Vec::from_iter((0..random.below(3)).filter(|_| node > 0).map(|_| random.below(node)))),
        ))
    }

    fn line(nodes: usize) -> Graph {
        Graph(Vec::from_iter((0..nodes).map(|node| Vec::from_iter(node.checked_sub(1)))))
    }
}

/// The padding makes a key wide.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Node(usize, [u32; 3]);

fn node(number: usize) -> Node {
    Node(number, [0; 3])
}

/// The nodes of its longest path, of which it takes the one that comes last in a dictionary.
impl Recursion for Node {
    type Context = Graph;
    type Value = Vec<usize>;

    fn value(&self, graph: &Graph, mut of: impl FnMut(Node) -> Vec<usize>) -> Vec<usize> {
        let onward = graph.0[self.0].iter().map(|&next| of(node(next)));
        [vec![self.0], onward.max_by_key(|path| (path.len(), path.clone())).unwrap_or_default()].concat()
    }
}

struct Paths<const IS_WIDE: bool>;

impl<const IS_WIDE: bool> RecursionProblem for Paths<IS_WIDE> {
    type Case = Graph;
    type State = Node;
    type Answer = String;

    fn about() -> About {
        About::new("paths", "")
    }

    fn read(input: &mut impl Source) -> Result<Graph, InputError> {
        input.int("seed", 0..=1000).map(Graph::new)
    }

    fn context(graph: &Graph) -> &Graph {
        graph
    }

    fn answer(graph: &Graph, of: impl FnMut(Node) -> Vec<usize>) -> String {
        format!("{:?}", Vec::from_iter((0..graph.0.len()).rev().map(node).map(of)))
    }

    fn plan(plan: RecursionPlan<Self>) -> RecursionPlan<Self> {
        plan.shaped(|graph| {
            shape!(Node { 0: 0..graph.0.len(), 1: Lists::of(3, 0..=if IS_WIDE { u32::MAX } else { 1 }) })
        })
    }
}

#[test]
fn every_memo_gives_the_values_of_a_loop_in_the_right_order() {
    let plugins = [plugin!(Paths<false>), plugin!(Paths<true>)];
    assert_eq!(Vec::from_iter(plugins[0].engines()), ["hashed-memo", "no-memo", "packed-memo", "ranked-memo"]);
    for seed in 0..200 {
        let mut paths: Vec<Vec<usize>> = Vec::new();
        for (node, edges) in Graph::new(seed).0.iter().enumerate() {
            let longest = edges.iter().map(|&next| (paths[next].len(), &paths[next])).max();
            paths.push([node].iter().chain(longest.iter().flat_map(|longest| longest.1)).copied().collect());
        }
        paths.reverse();
        let solve = |plugin: &Plugin, engine| plugin.solve(seed.to_string().as_bytes(), engine, &Budget::unlimited());
        for engine in plugins[0].engines().chain(["auto"]) {
            assert_eq!(solve(&plugins[0], engine).unwrap(), format!("{paths:?}\n"), "{engine} on {seed}");
        }
        assert_eq!(solve(&plugins[1], "auto").unwrap(), format!("{paths:?}\n"));
        assert!(solve(&plugins[1], "ranked-memo").unwrap_err().to_string().contains("up to 2^32 states"));
    }
}

/// Its value is its number of steps to 0. The context sends one number elsewhere.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Count(u32);

impl Recursion for Count {
    type Context = (u32, u32);
    type Value = u32;

    fn value(&self, &(from, to): &(u32, u32), mut of: impl FnMut(Count) -> u32) -> u32 {
        match self.0 {
            0 => 0,
            number => 1 + of(Count(if number == from { to } else { number - 1 })),
        }
    }
}

#[test]
fn ten_million_levels_overflow_no_stack() {
    let shape = shape!(Count { 0: 0..=10_000_000 });
    assert_eq!(recursion::shaped_value(Count(10_000_000), &(0, 0), &shape, &Budget::unlimited()), Ok(10_000_000));
}

#[test]
fn a_circle_is_shown_from_where_it_was_entered() {
    let circle = |start, from, to| recursion::value(Count(start), &(from, to), &Budget::unlimited());
    is_caught(circle(9, 4, 4), "depends on itself: Count(4) -> Count(4);");
    is_caught(circle(900_000, 3, 5), "itself: Count(5) -> Count(4) -> Count(3) -> Count(5);");
    is_caught(
        circle(100_000, 1, 100_000),
        "itself: Count(100000) -> *(99991 more) -> Count(4) *Count(1) -> Count(100000);",
    );
}

#[test]
fn the_stack_counts_as_memory_and_a_stop_gives_it_all_back() {
    let budget = Budget::unlimited().with_memory(4 << 20);
    let stop = recursion::value(Count(1_000_000), &(0, 0), &budget).unwrap_err();
    assert!(matches!(stop.reason(), Reason::Memory { .. }) && budget.reserve(4 << 20).is_ok(), "{stop}");
    let stop = recursion::value(node(4999), &Graph::line(5000), &Budget::unlimited().with_states(100)).unwrap_err();
    assert!(matches!(stop.reason(), Reason::States { .. }), "{stop}");
}

#[test]
fn a_state_outside_its_shape_is_named_with_its_field() {
    let result = recursion::shaped_value(Count(9), &(5, 12), &shape!(Count { 0: 0..=9 }), &Budget::unlimited());
    is_caught(result, "Count(12) does not fit its shape, in the field `0`");
}

#[test]
#[should_panic(expected = "index out of bounds")]
fn a_panic_of_the_model_stays_a_panic() {
    let _ = recursion::value(node(1), &Graph(vec![vec![], vec![7]]), &Budget::unlimited());
}

#[test]
fn explain_shows_the_values_that_the_answer_was_made_from() {
    let out = Desk::new().solve("merge-piles --explain", "2\n3 4").out;
    let both = "Span { first: 0, last: 1 } = 7";
    assert!(
        out.starts_with(&format!(
            "7\nthe answer, from\n    {both}\n{both}, from\n    Span {{ first: 0, last: 0 }} = 0\n"
        )),
        "{out}"
    );
}

#[test]
fn every_command_compares_by_the_tolerance_of_the_plugin() {
    let desk = Desk::new();
    // Four bowls of one sweet take 25 / 3 turns.
    desk.write("near/1.in", "4\n1 1 1 1\n").write("near/1.ans", "8.333333338\n");
    desk.write("far/1.in", "4\n1 1 1 1\n").write("far/1.ans", "8.33333335\n");
    desk.run("batch bowls near").expect(0, "AC");
    desk.run("batch bowls far").expect(1, "WA");
    desk.run("batch bowls far --tolerance 1e-6").expect(0, "AC");
    desk.run("batch bowls near --compare exact").expect(1, "WA");
    desk.run("bench bowls near -e integral").expect(0, "integral");
    desk.run("bench bowls far -e integral").expect(1, "disagrees");
    if cfg!(unix) {
        desk.write("longer.sh", "statewalk solve bowls | sed s/$/4/");
        desk.shell("statewalk stress bowls --exec 'sh longer.sh' --seconds 0.3").expect(0, "");
        desk.run("batch bowls near --exec 'echo NaN'").expect(1, "WA");
    }
}

struct Undefined;

impl statewalk::Problem for Undefined {
    type Case = ();
    type Answer = f64;

    fn about() -> About {
        About::new("undefined", "")
    }

    fn read(_: &mut impl Source) -> Result<(), InputError> {
        Ok(())
    }

    fn engines() -> Vec<Engine<Self>> {
        vec![Engine::new("root", |_, _| Ok((-1f64).sqrt()))]
    }
}

#[test]
fn nan_is_no_answer() {
    is_caught(plugin!(Undefined).solve(b"", "auto", &Budget::unlimited()), "its answer holds NaN");
}
