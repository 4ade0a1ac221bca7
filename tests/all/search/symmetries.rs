//! Reduced searches against plain ones, on random symmetric models.

use statewalk::prelude::*;
use statewalk::shape::{Class, Space};

use crate::support::{Desk, Random, on_threads, plugin};

/// Counters on a board. A move changes a cell by a random table of its value and a neighbour's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Counters<const KIND: u8>(Vec<u8>);

const BOARD: u8 = 0;
const ITEMS: u8 = 1;
const VALUES: u8 = 2;
const OWN: u8 = 3;
/// These three are mistakes.
const LOPSIDED: u8 = 4;
const TOO_SMALL: u8 = 5;
const FORGETFUL: u8 = 6;

struct Rules {
    board: Grid<()>,
    base: u8,
    /// What a cell may become beside another, by both their values.
    table: Vec<u8>,
    goal: u8,
}

impl<const KIND: u8> SearchState for Counters<KIND> {
    type Context = Rules;
    type Move = (usize, u8);
    type Cost = Unit;

    fn successors(&self, rules: &Rules, mut emit: impl FnMut((usize, u8), Self, Unit)) {
        for (cell, at) in rules.board.points().enumerate().skip(usize::from(KIND == LOPSIDED)) {
            for (other, near) in rules.board.points().enumerate() {
                let value = match KIND {
                    VALUES if at.distance(near) == 1 && usize::from(rules.table[0]) != cell => self.0[other],
                    VALUES => continue,
                    _ if at.distance(near) == 1 || KIND == ITEMS && at != near => {
                        rules.table[usize::from(self.0[cell] * rules.base + self.0[other])]
                    }
                    _ => continue,
                };
                let mut next = self.clone();
                next.0[cell] = value;
                emit((cell, value), next, Unit);
            }
        }
    }

    fn is_goal(&self, rules: &Rules) -> bool {
        self.0.iter().all(|&value| value == if KIND == VALUES { self.0[0] } else { rules.goal })
    }
}

impl<const KIND: u8> Shaped for Counters<KIND> {
    type Shape = Digits<Vec<u8>>;

    fn shape(rules: &Rules) -> Self::Shape {
        Digits::new(rules.board.cells().len(), usize::from(rules.base - u8::from(KIND == TOO_SMALL)))
    }

    fn parts(&self) -> Vec<u8> {
        self.0.iter().map(|&value| if KIND == FORGETFUL { value.min(1) } else { value }).collect()
    }

    fn from_parts(values: Vec<u8>) -> Self {
        Counters(values)
    }

    fn symmetry(rules: &Rules) -> Symmetry<Self> {
        match KIND {
            ITEMS => Symmetry::items(0..3).and(Symmetry::items(2..4)),
            VALUES => Symmetry::values(0..rules.base.into()),
            OWN => Symmetry::images(|state, _, emit| emit(Counters(state.0.iter().rev().copied().collect()))),
            _ => Symmetry::board(&rules.board),
        }
    }
}

#[track_caller]
fn assert_legal<S: SearchState>(outcome: &Outcome<S>, starts: &[S], cx: &S::Context, wanted: Option<u64>) {
    assert_eq!(outcome.cost(), wanted);
    if let Some(path) = outcome.path() {
        assert!(starts.contains(&path.states()[0]) && path.states().last().unwrap().is_goal(cx));
        assert_eq!(Outcome::through(path.states().to_vec(), cx).unwrap().cost(), wanted);
    }
}

/// Everything that might depend on the threads.
fn compare<const KIND: u8>(seed: u64, rows: usize, cols: usize) -> String {
    let mut dice = Random::new(seed);
    let base = 3 + dice.below(if rows * cols > 6 { 1 } else { 3 });
    let table = (0..base * base).map(|_| dice.below(base) as u8).collect();
    let rules =
        Rules { board: Grid::from_fn(rows, cols, |_| ()), base: base as u8, table, goal: dice.below(base) as u8 };
    // Few different values make a start that some of the symmetries fix.
    let kinds = 1 + dice.below(base);
    let starts = Vec::from_iter(
        (0..1 + seed % 2).map(|_| Counters::<KIND>((0..rows * cols).map(|_| dice.below(kinds) as u8).collect())),
    );
    let budget = Budget::unlimited().with_witness();

    let plain = search::shortest_paths(starts.clone(), &rules, &budget).unwrap();
    let cost = plain.as_ref().map(|paths| paths.cost);
    let space = Space::<Counters<KIND>>::new(&rules, &budget).unwrap();
    let table = PatternTable::of(
        (0..base).map(|value| Counters(vec![value as u8; rows * cols])).filter(|goal| goal.is_goal(&rules)),
        &rules,
        &budget,
    )
    .unwrap();
    assert_eq!(starts.iter().map(|start| table.distance(start)).min(), Some(cost.unwrap_or(1 << 48)));
    // Halving some estimates makes the heuristic inconsistent.
    let guide = |class: &Class<Counters<KIND>>, space: &Space<_>| {
        table.distance(&class.state(space)) / (1 + class.rank(space) % 2)
    };
    let outcomes = [
        search::packed_bfs(starts.clone(), &rules, &budget),
        search::count_paths(starts.clone(), &rules, &budget),
        search::parallel_bfs(starts.clone(), &rules, &budget),
        space.solve(starts.clone(), |starts: Vec<Class<_>>| search::dense_dijkstra(starts, &space, &budget)),
        space.solve(starts.clone(), |starts| search::dense_a_star(starts, &space, &guide, &budget)),
        space.solve(starts.clone(), |starts: Vec<Class<_, u128>>| search::bitset_bfs(starts, &space, &budget)),
    ]
    .map(Result::unwrap);
    outcomes.iter().for_each(|outcome| assert_legal(outcome, &starts, &rules, cost));
    assert_eq!(outcomes[1].score().map(|ways| ways as u128), plain.and_then(|paths| paths.count));

    let census = search::packed_census(starts.clone(), &rules, &budget).unwrap();
    let parallel = search::parallel_census(starts.clone(), &rules, &budget).unwrap();
    let within = |moves: usize| search::within(starts.clone(), &rules, moves as u64, &budget).unwrap().len() as u64;
    assert_eq!(census.counts, parallel.counts);
    let desk = Desk::new();
    let in_folder = |starts: &[Counters<KIND>], depth: u64| {
        let folder = statewalk::WorkFolder::open(desk.path("work"), "counters").unwrap();
        search::packed_census(
            starts.to_vec(),
            &rules,
            &Budget::unlimited().with_census_depth(depth).with_work_folder(folder),
        )
    };
    assert_eq!(in_folder(&starts, 0).unwrap().counts, census.counts[..1]);
    let resumed = in_folder(&starts, u64::MAX).unwrap();
    assert_eq!(resumed.counts, census.counts);
    let other_start = Counters((0..rows * cols).map(|cell| (starts[0].0[cell] + 1) % base as u8).collect());
    let refusal = in_folder(&[starts[0].clone(), other_start.clone()], 1).map(|census| census.counts);
    assert!(starts.contains(&other_start) || refusal.unwrap_err().to_string().contains("other rules, starts"));
    assert_eq!(census.counts.iter().sum::<u64>(), within(usize::MAX));
    assert_eq!(census.counts.iter().take(3).sum::<u64>(), within(2));
    format!(
        "{:?} {:?} {:?} {:?}",
        outcomes.map(|outcome| outcome.path().map(|path| path.moves().to_vec())),
        census.farthest,
        resumed.farthest,
        parallel.farthest
    )
}

#[test]
fn reduced_and_plain_searches_agree_on_any_number_of_threads() {
    let results = [1, 2, 8].map(|threads| {
        on_threads(threads, || {
            let small = (0..12).flat_map(|seed| {
                let cols = 2 + seed as usize % 4 / 2;
                [
                    compare::<BOARD>(seed, 2, cols),
                    compare::<ITEMS>(seed, 2, 2),
                    compare::<VALUES>(seed, 2, cols),
                    compare::<OWN>(seed, 2, cols),
                ]
            });
            // These are large enough to be shared among threads, and to be counted in two bits.
            Vec::from_iter(small.chain([
                compare::<BOARD>(3, 3, 3),
                compare::<VALUES>(5, 2, 5),
                compare::<OWN>(7, 2, 5),
            ]))
        })
    });
    assert!(results[0] == results[1] && results[0] == results[2]);
}

impl<const KIND: u8> SearchProblem for Counters<KIND> {
    type Case = Rules;
    type State = Self;

    fn about() -> About {
        About::new("counters", "Counters on a board")
    }

    fn read(input: &mut impl Source) -> Result<Rules, InputError> {
        let table = (0..9).map(|pair| (pair / 3 + 1) % 3).collect();
        Ok(Rules { board: Grid::from_fn(2, 2, |_| ()), base: 3, table, goal: input.int("goal", 1..=2)? })
    }

    fn starts(rules: &Rules) -> (Vec<Self>, &Rules) {
        (vec![Counters(vec![0; 4])], rules)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.shaped().parallel()
    }
}

#[test]
fn check_names_the_state_and_an_engine_gives_no_answer() {
    plugin!(Counters<BOARD>).check();
    type Make = fn() -> Plugin;
    let plugins: [(Make, &str); 3] = [
        (
            || plugin!(Counters<LOPSIDED>),
            "a symmetry maps Counters([0, 0, 0, 0]) to Counters([0, 0, 0, 0]), but does not map the moves",
        ),
        (|| plugin!(Counters<TOO_SMALL>), "Counters([2, 0, 0, 0]) does not fit its shape"),
        (|| plugin!(Counters<FORGETFUL>), "does not come back from its parts"),
    ];
    for (plugin, words) in &plugins {
        let complaint = *std::panic::catch_unwind(|| plugin().check()).unwrap_err().downcast::<String>().unwrap();
        assert!(complaint.contains(words), "{complaint}");
    }
    for (plugin, words) in &plugins[1..] {
        let error = plugin().solve(b"2", "packed-bfs", &Budget::unlimited()).unwrap_err().to_string();
        assert!(error.contains(words.rsplit(") ").next().unwrap()), "{error}");
    }
}

#[test]
fn a_census_counts_states_or_classes_and_says_how() {
    let desk = Desk::new();
    // One disc goes to any of three like pegs. From the first peg, only two of the others are alike.
    desk.write("home.in", "1 4\n").write("away.in", "1 1\n");
    assert_eq!(desk.run("census hanoi home.in").out, "0 1\n1 3\n");
    assert_eq!(desk.run("census hanoi home.in --classes").out, "0 1\n1 1\n");
    assert_eq!(desk.run("census hanoi away.in --classes").out, "0 1\n1 2\n");

    let counts = desk
        .write("ten.in", format!("10 {}", "1 ".repeat(10)))
        .run("census hanoi ten.in --stats")
        .expect(0, "two bits for each rank")
        .out;
    assert_eq!(
        counts.lines().map(|line| line.split_once(' ').unwrap().1.parse::<u64>().unwrap()).sum::<u64>(),
        1 << 20
    );
    desk.write("full.in", format!("oo......\n{}", "........\n".repeat(7)));
    desk.run("census peg-solitaire full.in --stats").expect(0, "the shape is too large to rank");
}

#[test]
fn a_table_that_cannot_fit_is_refused_before_it_is_allocated() {
    let budget = Budget::unlimited().with_memory(1 << 20);
    let error = plugin("hanoi").solve(format!("16 {}", "1 ".repeat(16)).as_bytes(), "a-star-pdb", &budget).unwrap_err();
    assert!(error.to_string().contains("memory limit") && budget.peak_memory() <= 1 << 20, "{error}");
}

#[test]
fn both_engines_that_count_paths_show_one() {
    let desk = Desk::new();
    desk.write("row.in", ".oo.\n");
    for engine in ["hash-count", "packed-count"] {
        desk.run(&format!("trace peg-solitaire row.in -e {engine}")).expect(0, "pegs: 1").expect(0, "answer: 2");
    }
}
