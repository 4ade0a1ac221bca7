//! `check` names each mistake that is planted in a model.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use statewalk::*;

use crate::support::Desk;

static CALLS: AtomicU64 = AtomicU64::new(0);

/// Counts down to 0 from at most 9. Mistake 0 is none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Count<const MISTAKE: u8>(u64);

impl<const MISTAKE: u8> SearchState for Count<MISTAKE> {
    type Context = ();
    type Move = u8;
    type Cost = Unit;

    fn successors(&self, _: &(), mut emit: impl FnMut(u8, Self, Unit)) {
        if self.0 > 0 && (MISTAKE != 1 || CALLS.fetch_add(1, Relaxed).is_multiple_of(2)) {
            emit(0, Count(self.0 - 1), Unit);
        }
    }

    fn is_goal(&self, _: &()) -> bool {
        self.0 == 0
    }
}

impl<const MISTAKE: u8> Rank for Count<MISTAKE> {
    fn rank_count(_: &()) -> u64 {
        if MISTAKE == 2 { 5 } else { 10 }
    }

    fn rank(&self, _: &()) -> u64 {
        if MISTAKE == 3 { self.0.min(4) } else { self.0 }
    }
}

impl<const MISTAKE: u8> Unrank for Count<MISTAKE> {
    fn unrank(rank: u64, _: &()) -> Self {
        Count(if MISTAKE == 4 { rank % 5 } else { rank })
    }
}

impl<const MISTAKE: u8> Reversible for Count<MISTAKE> {
    fn goals(_: &(), mut emit: impl FnMut(Self)) {
        emit(Count(0));
    }

    fn predecessors(&self, _: &(), mut emit: impl FnMut(Self, Unit)) {
        emit(Count(self.0 + 1 + u64::from(MISTAKE == 5 && self.0 == 5)), Unit);
    }
}

struct Guess;

impl<const MISTAKE: u8> Heuristic<Count<MISTAKE>> for Guess {
    type Memo = ();

    fn estimate(&self, count: &Count<MISTAKE>, _: &()) -> (u64, ()) {
        (count.0 + u64::from((MISTAKE, count.0) == (6, 0) || (MISTAKE, count.0) == (7, 5)), ())
    }

    fn update(&self, _: &mut (), _: u64, _: u8, child: &Count<MISTAKE>, _: &()) -> u64 {
        self.estimate(child, &()).0 - u64::from((MISTAKE, child.0) == (8, 5))
    }
}

impl<const MISTAKE: u8> Simulation for Count<MISTAKE> {
    type Context = ();
    type Event = ();
    type Outcome = ();

    fn step(&mut self, _: &(), _: impl FnMut(&Self, ())) -> ControlFlow<()> {
        self.0 += if MISTAKE == 9 { CALLS.fetch_add(1, Relaxed) } else { 1 };
        ControlFlow::Continue(())
    }
}

impl<const MISTAKE: u8> Problem for Count<MISTAKE> {
    type Case = Self;
    type Answer = u64;

    fn about() -> About {
        About::new("count", "")
            .samples(const { &[Sample::new("one", "1\n", if MISTAKE == 11 { "2\n" } else { "1\n" })] })
    }

    fn read(input: &mut impl Source) -> Result<Self, InputError> {
        input.int("n", 0..=9).map(Count)
    }

    fn engines() -> Vec<Engine<Self>> {
        vec![
            Engine::<Self>::new("first", |count, _| Ok(count.0)),
            Engine::<Self>::new("second", |count, _| Ok(if MISTAKE == 10 { count.0.min(4) } else { count.0 })),
        ]
    }

    fn model<'a>(count: &'a Self, model: &mut Model<'a>) {
        model.search(count.clone(), &()).unrankable().reversible().heuristic(Guess);
        model.simulation(count.clone(), &(), 100);
    }
}

#[track_caller]
fn names<const MISTAKE: u8>(wanted: &str) {
    let message =
        *std::panic::catch_unwind(|| Plugin::of::<Count<MISTAKE>>().check()).unwrap_err().downcast::<String>().unwrap();
    assert!(wanted.split('*').all(|part| message.contains(part)), "{message}");
}

#[test]
fn each_planted_mistake_is_named_with_its_state() {
    Plugin::of::<Count<0>>().check();
    names::<1>("`successors` is not deterministic*Count(");
    names::<2>("rank is out of range*Count(");
    names::<3>("ranks collide*have rank 4");
    names::<4>("`unrank` is no inverse*Count(");
    names::<5>("predecessors do not mirror successors*Count(5)");
    names::<6>("not 0 at the goal*Count(0)");
    names::<7>("overestimates*Count(5)");
    names::<8>("update drifts*Count(5)");
    names::<9>("`step` is not deterministic*Count(");
    names::<10>("`second` disagrees with first*input:\n5");
    names::<11>("the sample `one` fails");
}

#[test]
fn every_bundled_plugin_passes_its_check() {
    let ran = Desk::new().run("check").expect(0, "ok");
    // Building the tables of a large board is past the budget of a check.
    ran.expect(0, "warning: the heuristic `pdb` was not tested on the inputs where")
        .expect(0, "    tested `Unrank`, on ");
}

#[test]
fn new_adds_a_folder_and_an_entry_in_the_repository_and_a_crate_elsewhere() {
    let desk = Desk::new();
    desk.run("new my-maze --kind search").expect(0, "my-maze/src/my_maze/mod.rs");
    assert!(desk.read("my-maze/Cargo.toml").contains(crate::support::ROOT));
    desk.run("new my-maze --kind search").expect(2, "exists");
    desk.run("new ../up --kind search").expect(2, "lower-case words");
    desk.run("new other --kind mask-dp --source file:///some/where").expect(0, "Next");
    assert!(desk.read("other/Cargo.toml").contains("git = \"file:///some/where\""));

    desk.write("Cargo.toml", "[package]\nname = \"statewalk\"\n")
        .write("problems/mod.rs", include_str!("../../../problems/mod.rs"));
    desk.run("new lamp --kind simulation").expect(0, "problems/lamp/mod.rs");
    let list = desk.read("problems/mod.rs");
    assert!(list.contains("\nmod lab;\nmod lamp;\npub mod life;\n"));
    assert!(list.contains("::Lab,\n    Lamp = lamp::Puzzle,\n    Life = "));
}
