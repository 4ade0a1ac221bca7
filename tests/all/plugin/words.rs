//! The words of a plan: what each brings, in whatever order they come.

use std::cell::Cell;

use statewalk::plan::Search;
use statewalk::prelude::*;
use statewalk::{DiskCache, Reason};

use crate::support::Desk;

/// A point on a square of this side, which walks to the far corner.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Walker(u32, u32);

impl SearchState for Walker {
    type Context = u32;
    type Move = char;
    type Cost = Unit;

    fn successors(&self, &side: &u32, mut emit: impl FnMut(char, Walker, Unit)) {
        let Walker(x, y) = *self;
        for (name, x, y) in [('E', x + 1, y), ('S', x, y + 1), ('W', x.wrapping_sub(1), y), ('N', x, y.wrapping_sub(1))]
        {
            if x < side && y < side {
                emit(name, Walker(x, y), Unit);
            }
        }
    }

    fn is_goal(&self, &side: &u32) -> bool {
        *self == Walker(side - 1, side - 1)
    }
}

impl Shaped for Walker {
    type Shape = (std::ops::RangeInclusive<u32>, std::ops::RangeInclusive<u32>);

    fn shape(&side: &u32) -> Self::Shape {
        (0..=side - 1, 0..=side - 1)
    }

    fn parts(&self) -> (u32, u32) {
        (self.0, self.1)
    }

    fn from_parts((x, y): (u32, u32)) -> Walker {
        Walker(x, y)
    }
}

impl Undirected for Walker {
    fn goals(&side: &u32, mut emit: impl FnMut(Walker)) {
        emit(Walker(side - 1, side - 1));
    }
}

fn columns(walker: &Walker, &side: &u32) -> u64 {
    (side - 1 - walker.0).into()
}

fn whole_table(&side: &u32, budget: &Budget) -> Result<PatternTable<Walker>, Stop> {
    PatternTable::of([Walker(side - 1, side - 1)], &side, budget)
}

type Word = fn(SearchPlan<Walker>) -> SearchPlan<Walker>;

thread_local! {
    static WORDS: Cell<&'static [Word]> = const { Cell::new(&[]) };
}

impl SearchProblem for Walker {
    type Case = u32;
    type State = Walker;

    fn about() -> About {
        About::new("walker", "From corner to corner")
    }

    fn read(input: &mut impl Source) -> Result<u32, InputError> {
        input.int("side", 1..=2000)
    }

    fn starts(side: &u32) -> (Vec<Walker>, &u32) {
        (vec![Walker(0, 0)], side)
    }

    fn write(answer: &Outcome<Walker>, _: usize) -> String {
        format!("{answer} {}", answer.path().map_or(0, |path| path.moves().len()))
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        WORDS.get().iter().fold(plan, |plan, word| word(plan))
    }
}

fn saying(words: &[Word]) -> Plugin {
    WORDS.set(words.to_vec().leak());
    plugin!(Walker)
}

fn solved(plugin: &Plugin, side: u32, engine: &str, budget: &Budget) -> String {
    plugin.solve(side.to_string().as_bytes(), engine, budget).unwrap_or_else(|error| panic!("{engine}: {error}"))
}

#[test]
fn every_order_of_the_words_gives_the_same_engines() {
    let mut words: [Word; 7] = [
        |plan| plan.heuristic("columns", columns),
        |plan| plan.built_heuristic("whole", |&side| side, whole_table),
        |plan| plan.capacity(&["dense-a-star"], "sides up to 9", |&side| side <= 9),
        |plan| plan.table(|&side| side),
        |plan| plan.shaped().with_witness(),
        |plan| plan.reversible(),
        |plan| plan.solvable(|_| true),
    ];
    let engines = "hash-bfs dijkstra a-star a-star-whole beam bidirectional-bfs bitset-bfs dense-a-star dense-a-star-whole \
        ida-columns ida-whole packed-bfs table";
    for round in 0..2 * words.len() {
        if round == words.len() {
            words.reverse();
        }
        words.rotate_left(1);
        let plugin = saying(&words);
        assert_eq!(Vec::from_iter(plugin.engines()).join(" "), engines);
        plugin.engines().for_each(|engine| assert_eq!(solved(&plugin, 5, engine, &Budget::unlimited()), "8 8\n"));
    }
}

#[test]
fn undirected_tells_a_shape_that_its_moves_can_be_undone() {
    let peak = |words: &[Word]| {
        let budget = Budget::unlimited();
        assert_eq!(solved(&saying(words), 300, "packed-bfs", &budget), "598 0\n");
        budget.peak_memory()
    };
    assert!(peak(&[|plan| plan.shaped().reversible()]) < peak(&[|plan| plan.shaped()]) / 10);
}

#[test]
fn a_second_model_keeps_its_count_of_paths() {
    let plugin = saying(&[|plan| {
        plan.second_model(
            "every side",
            |side| Some(Walker::starts(side)),
            |_, walker| walker.clone(),
            |plan| plan.count_paths(),
        )
    }]);
    // Of the 8 moves, any 4 may be those to the east.
    assert_eq!(solved(&plugin, 5, "packed-count", &Budget::unlimited()), "70 0\n");
    assert_eq!(solved(&plugin, 5, "hash-count", &Budget::unlimited().with_witness()), "70 8\n");
}

#[test]
#[should_panic = "two engines named `dijkstra`"]
fn an_engine_may_not_take_the_name_of_another() {
    saying(&[|plan| plan.method("dijkstra", search::bellman_ford)]);
}

#[test]
fn an_added_engine_gets_the_terms_of_the_plan() {
    saying(&[|plan| plan.with_witness().solvable(|&side| side != 4).heuristic("columns", columns)]);
    let plugin = Plugin::with_engines([
        Engine::<Search<Walker>>::searching("mine", search::bellman_ford),
        Engine::guided("led", |starts, cx, guide, budget| {
            search::a_star(starts, cx, &|at: &Walker, _: &u32| guide(at), budget)
        }),
    ]);
    for engine in ["mine", "led"] {
        assert_eq!(solved(&plugin, 3, engine, &Budget::unlimited()), "4 4\n");
        crate::support::is_caught(plugin.solve(b"4", engine, &Budget::unlimited()), "`solvable` denies");
    }
}

#[test]
fn a_pattern_table_is_cached_under_its_key() {
    let desk = Desk::new();
    let plugin = saying(&[|plan| {
        plan.built_heuristic(
            "rows",
            |&side| side,
            |&side, budget| {
                let rebuild = |(x, _)| Walker(x, 0);
                PatternTable::projected(
                    (0..=side - 1, 0..=1100u32),
                    |at: &Walker| (at.0, 0),
                    rebuild,
                    [Walker(side - 1, 0)],
                    &side,
                    budget,
                )
            },
        )
    }]);
    let run = |side: u32| {
        let budget = Budget::unlimited().with_cache(DiskCache::new(desk.path("tables")));
        assert_eq!(solved(&plugin, side, "a-star-rows", &budget), format!("{} 0\n", 2 * side - 2));
        let files = std::fs::read_dir(desk.path("tables")).unwrap().map(|file| file.unwrap().metadata().unwrap());
        let mut times = Vec::from_iter(files.map(|file| file.modified().unwrap()));
        times.sort();
        times
    };
    let first = run(1000);
    assert_eq!(first.len(), 1);
    assert_eq!(run(1000), first);
    assert_eq!(run(999).len(), 2);
}

#[test]
fn a_table_outlives_the_truncation_of_its_file() {
    let desk = Desk::new();
    let load = || {
        let budget = Budget::unlimited().with_cache(DiskCache::new(desk.path("."))).with_table_name("square");
        let table = whole_table(&1100, &budget).unwrap();
        (table, budget.states())
    };
    assert!(load().1 > 0);
    let (table, states) = load();
    assert_eq!(states, 0);
    desk.write("square-1.table", "");
    assert_eq!(table.distance(&Walker(1000, 1090)), 99 + 9);
}

#[test]
fn distances_without_a_way_can_be_added() {
    let table = PatternTable::of(Vec::new(), &3, &Budget::unlimited()).unwrap();
    assert_eq!(table.distance(&Walker(0, 0)) + table.distance(&Walker(1, 1)), 1 << 49);
    assert_eq!(table.estimate(&Walker(0, 0), &3).0, u64::MAX);
}

/// The same walker, with a rank of its own in a space of any size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Numbered(Walker);

impl SearchState for Numbered {
    type Context = u32;
    type Move = char;
    type Cost = Unit;

    fn successors(&self, side: &u32, mut emit: impl FnMut(char, Numbered, Unit)) {
        self.0.successors(side, |name, next, cost| emit(name, Numbered(next), cost));
    }

    fn is_goal(&self, side: &u32) -> bool {
        self.0.is_goal(side)
    }
}

impl Rank for Numbered {
    fn rank_count(&side: &u32) -> u64 {
        u64::from(side).pow(2)
    }

    fn rank(&self, &side: &u32) -> u64 {
        u64::from(self.0.0) * u64::from(side) + u64::from(self.0.1)
    }
}

#[test]
fn more_ranks_than_the_machine_holds_are_a_stop() {
    for side in [1 << 21, 1 << 25, u32::MAX] {
        let stop =
            search::bitset_bfs([Numbered(Walker(0, 0))], &side, &Budget::unlimited().with_states(9)).unwrap_err();
        // A system that promises any amount lets the search begin.
        assert!(matches!(stop.reason(), Reason::MachineMemory { .. } | Reason::States { .. }), "{stop}");
    }
}

#[test]
fn a_model_with_an_unrank_keeps_its_census_in_a_folder() {
    let desk = Desk::new();
    desk.write("goal.in", "1 2 3 4 5 6 7 8 0\n");
    desk.run("census eight-puzzle goal.in --work w --depth 10").expect(0, "10 286\n");
    let resumed = desk.run("census eight-puzzle goal.in --work w").expect(0, "up to distance 10");
    assert_eq!(resumed.out, desk.run("census eight-puzzle goal.in").out);
}
