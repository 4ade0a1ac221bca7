//! Limits are honest, and a stop keeps what was finished.

use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;
use std::time::Duration;

use statewalk::*;

use crate::support::{Desk, plugin};

#[test]
fn a_case_that_passes_alone_passes_in_any_batch() {
    let desk = Desk::new();
    desk.run("gen eight-puzzle --count 100 --out t").expect(0, "100 answers");
    desk.run("batch eight-puzzle t --state-limit 50000").expect(0, "100 AC");
    desk.run("batch eight-puzzle t --engine table --state-limit 10 --memory-limit 1K").expect(0, "100 AC");
    // In a large batch `auto` takes the row DP for these, which counts far more states than matching does.
    for number in 0..100 {
        desk.write(format!("rooms/{number}.in"), format!("1\n60 9\n{}", "xxxxxxxx.\n".repeat(60)));
    }
    desk.run("batch exam-seating rooms/0.in --state-limit 1000").expect(0, "1 DONE");
    desk.run("batch exam-seating rooms --state-limit 1000").expect(0, "100 DONE");
}

#[test]
fn a_stop_names_its_real_cause() {
    let desk = Desk::new();
    let near = "1 2 3 4 5 6 7 0 8";
    let ran = desk.solve("eight-puzzle -e bitset-bfs --memory-limit 4K", near).expect(3, "--engine auto");
    assert!(!ran.err.contains("no other engine"));
    desk.solve("eight-puzzle --memory-limit 4K", near).expect(0, "1\n");
    desk.solve("eight-puzzle -e table --state-limit 100", near).expect(3, "while building the table");
    let far = "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1";
    desk.solve("sliding-puzzle --state-limit 100000", far).expect(3, "tables build");
}

#[test]
fn a_census_that_stops_keeps_its_finished_layers() {
    let desk = Desk::new();
    desk.write("goal.in", "1 2 3 4 5 6 7 8 0");
    let whole = desk.run("census eight-puzzle goal.in").out;
    let cut = desk.run("census eight-puzzle goal.in --state-limit 20000").expect(3, "state limit").out;
    assert!(cut.lines().count() > 12 && cut.len() < whole.len() && whole.starts_with(&cut), "{cut}");
    let report = &desk.run("census eight-puzzle goal.in --state-limit 20000 --json").json()[0];
    assert_eq!((report["verdict"].as_str(), report["counts"][3].as_u64()), (Some("TLE"), Some(8)));
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_a_benchmarks_rows_and_the_hardest_input_so_far() {
    let desk = Desk::new();
    desk.write("stop.sh", "kill -INT $PPID; sleep 5");
    desk.run("bench kings -e row-dp --exec 'sh stop.sh' --save rows.jsonl").expect(130, "row-dp");
    assert_eq!(desk.read("rows.jsonl").lines().count(), 1);
    let cut = desk.run("gen bridge --hardest --seconds 0.01").expect(0, "the hardest input so far");
    assert!(cut.out.starts_with("16\n"));
}

#[test]
fn a_trace_of_a_huge_picture_shows_a_part_of_it() {
    let desk = Desk::new();
    let wall = format!("{}\n", "1 ".repeat(600));
    desk.write(
        "room.in",
        format!("600 600\n300 300 0\n{wall}{}{wall}", format!("1 {}1\n", "0 ".repeat(598)).repeat(598)),
    );
    let ran = desk.run("trace robot-vacuum room.in --memory-limit 4M --centre 301,301 --to 0");
    ran.expect(0, "of 600 x 600 cells, (250, 250) to (351, 351) are shown").expect(0, "[R^]");
    desk.run("trace robot-vacuum room.in --html room.html").expect(0, "wrote");
    assert!(desk.read("room.html").len() < 2 << 20);
}

#[test]
fn a_trace_ends_at_the_cycle_that_it_has_found() {
    let desk = Desk::new();
    desk.write("blinker.in", "5 5 1000000\n.....\n.....\n.###.\n.....\n.....\n");
    let frames = desk.run("trace life blinker.in --json").json();
    assert_eq!(Vec::from_iter(frames[1..].iter().map(|frame| frame["step"].as_u64().unwrap())), [0, 1, 2, 1_000_000]);
}

#[test]
#[cfg(target_os = "linux")]
fn stress_keeps_to_a_modest_memory() {
    Desk::new().shell("ulimit -v 1500000; statewalk stress pancake --seconds 1 --jobs 1").expect(0, "no failure");
}

#[test]
#[cfg(unix)]
fn the_shrinker_tries_small_inputs_before_it_cuts_down_a_large_one() {
    let desk = Desk::new();
    // It is wrong on the first input and then only on small ones, so cutting that first one down leads nowhere.
    desk.write(
        "s.sh",
        format!(
            "read r c; [ -e ran ] && [ $r$c != 25 ] && echo $r $c | '{}' solve kings; touch ran",
            crate::support::BINARY
        ),
    );
    desk.run("stress kings --exec 'sh s.sh' --seed 4 --out f").expect(1, "a failure");
    assert_eq!(desk.read("f/kings-1.in"), "2 5\n");
}

#[test]
fn list_shows_the_true_capacities() {
    let limits_of = |problem: &str, name: &str| {
        let listed = Desk::new().run(&format!("list {problem} --json")).json().remove(0);
        let limit = listed["limits"].as_array().unwrap().iter().find(|limit| limit["name"] == name).unwrap();
        [&limit["judge"][1], &limit["capacity"][1]].map(|end| end.as_u64().unwrap())
    };
    assert_eq!(limits_of("elevator-rides", "weight"), [1_000_000_000; 2]);
    assert_eq!(limits_of("grid-cycles", "R"), [1000; 2]);
    assert_eq!(limits_of("octal-game", "N"), [100_000; 2]);
    assert_eq!(limits_of("robot-vacuum", "r"), [48, 1998]);
    assert_eq!(limits_of("hamiltonian-flights", "a"), [20, 26]);
}

struct Sleepy;

impl Simulation for Sleepy {
    type Context = ();
    type Event = ();
    type Outcome = ();

    fn step(&mut self, _: &(), _: impl FnMut(&Self, ())) -> ControlFlow<()> {
        std::thread::sleep(Duration::from_millis(10));
        ControlFlow::Continue(())
    }
}

#[test]
fn slow_steps_stop_within_a_few_of_them() {
    let budget = Budget::unlimited().with_time(Duration::from_millis(50));
    assert!(sim::stepwise(Sleepy, &(), u64::MAX, &budget).is_err());
    assert!(budget.states() <= 8, "{}", budget.states());
}

#[test]
fn an_engine_that_never_looked_at_the_clock_is_still_too_slow() {
    let careless = Engine::<plan::Simulated<problems::life::Life>>::new("careless", |_, _| {
        std::thread::sleep(Duration::from_millis(30));
        Ok(0)
    });
    let input = plugin("life").small_input(0, 0).unwrap();
    let budget = Budget::unlimited().with_time(Duration::from_millis(10));
    let error = Plugin::with_engines([careless]).solve(input.as_bytes(), "careless", &budget).unwrap_err();
    assert!(error.to_string().contains("time limit"), "{error}");
}

/// A counter with a cache of a mebibyte, which it neither compares nor hashes.
#[derive(Clone, Eq)]
struct Cached(u32, Vec<u8>);

impl PartialEq for Cached {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Hash for Cached {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl SearchState for Cached {
    type Context = ();
    type Move = ();
    type Cost = Unit;

    fn successors(&self, _: &(), mut emit: impl FnMut((), Self, Unit)) {
        emit((), Cached(self.0 + 1, self.1.clone()), Unit);
    }

    fn is_goal(&self, _: &()) -> bool {
        self.0 == 50
    }

    fn owned_bytes(&self) -> u64 {
        self.1.capacity() as u64
    }
}

#[test]
fn a_state_that_says_its_size_is_held_to_the_memory_limit() {
    let search =
        |limit: u64| search::hash_bfs([Cached(0, vec![0; 1 << 20])], &(), &Budget::unlimited().with_memory(limit));
    assert!(matches!(search(10 << 20).unwrap_err().reason(), Reason::Memory { .. }));
    assert_eq!(search(60 << 20).unwrap().cost(), Some(50));
}

#[test]
fn a_program_that_has_used_rayon_still_gets_its_threads() {
    let desk = Desk::new();
    let mut command = desk.write("n.in", "504").command(crate::support::example("faulty"), "solve faulty n.in -j 3");
    Desk::finish(command.env("FAULTY_USES_RAYON", "1").env("RAYON_NUM_THREADS", "1")).expect(0, "3\n");
}
