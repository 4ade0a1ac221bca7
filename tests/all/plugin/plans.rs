//! What follows from a plan, and what comes with a budget.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use statewalk::dp::{Count128, MAX, Solution};
use statewalk::plan::Masks;
use statewalk::search::Store;
use statewalk::*;

use crate::support::{Desk, plugin};

#[test]
fn a_plugin_without_a_plan_has_two_engines_and_every_command() {
    let desk = Desk::new();
    desk.write("far.in", "8 8\n").write("far.ans", "6\n");
    // A knight in a corner has 2 squares at one move, and the far corner alone at six.
    assert_eq!(desk.example("knight", "census knight far.in").out, "0 1\n1 2\n2 9\n3 20\n4 21\n5 10\n6 1\n");
    desk.example("knight", "list knight").expect(0, "hash-bfs").expect(0, "dijkstra");
    desk.example("knight", "trace knight far.in").expect(0, "Knight(8, 8)");
    desk.example("knight", "solve knight far.in --explain").expect(0, "6\n");
    desk.example("knight", "check").expect(0, "ok");
    desk.example("knight", "batch knight far.in").expect(0, "1 AC");
    desk.example("knight", "validate knight far.in").expect(0, "valid");
    desk.example("knight", "bench knight far.in").expect(0, "hash-bfs").expect(0, "dijkstra");
    desk.write("made.in", desk.example("knight", "gen knight").out);
    assert!(desk.example("knight", "solve knight made.in").out.trim().parse::<i64>().is_ok());
}

/// A place on a line, whose goal is 0. A step down costs 3, and halving 5.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Place(u32);

impl SearchState for Place {
    type Context = ();
    type Move = &'static str;
    type Cost = u32;

    fn successors(&self, _: &(), mut emit: impl FnMut(&'static str, Place, u32)) {
        emit("down", Place(self.0.saturating_sub(1)), 3);
        emit("halve", Place(self.0 / 2), 5);
    }

    fn is_goal(&self, _: &()) -> bool {
        self.0 == 0
    }
}

/// An engine for every model, made of public parts alone: it relaxes all states until nothing changes.
fn relaxing<S: SearchState>(starts: Vec<S>, cx: &S::Context, budget: &Budget) -> Result<Outcome<S>, Stop> {
    use statewalk::search::Cost;
    let mut store = Store::new(budget);
    store.extend(starts)?;
    let mut costs = vec![0; store.states().len()];
    let mut due: Vec<usize> = (0..costs.len()).collect();
    while let Some(number) = due.pop() {
        budget.spend(1)?;
        let mut children = Vec::new();
        kit::accelerated(|| store.states()[number].successors(cx, |_, child, cost| children.push((child, cost))));
        for (child, cost) in children {
            let (place, _) = store.insert(child)?;
            costs.resize(store.states().len(), u64::MAX);
            if costs[number] + cost.weight() < costs[place] {
                costs[place] = costs[number] + cost.weight();
                due.push(place);
            }
        }
    }
    let goals = store.states().iter().zip(costs).filter(|(state, _)| state.is_goal(cx));
    Ok(goals.map(|(_, cost)| cost).min().map_or(Outcome::Impossible, Outcome::costing))
}

impl SearchProblem for Place {
    type Case = Vec<u32>;
    type State = Place;

    fn about() -> About {
        About::new("line", "From the nearer of two places to 0")
    }

    fn read(input: &mut impl Source) -> Result<Vec<u32>, InputError> {
        input.line("place", 2, 0..=100)
    }

    fn starts(places: &Vec<u32>) -> (Vec<Place>, &()) {
        (places.iter().map(|&place| Place(place)).collect(), &())
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.method("relaxing", relaxing)
    }
}

#[test]
fn every_engine_of_a_weighted_model_takes_the_best_of_several_starts() {
    let plugin = plugin!(Place);
    assert_eq!(Vec::from_iter(plugin.engines()), ["bellman-ford", "dijkstra", "relaxing"]);
    for engine in plugin.engines() {
        // From 7: halve to 3, halve to 1, and step down.
        assert_eq!(plugin.solve(b"100 7", engine, &Budget::unlimited()).unwrap(), "13\n", "{engine}");
    }
    plugin.check();
}

/// Three bits, of which each step may set one. Mistake 0 is none.
struct Bits<const MISTAKE: u8>(usize);

impl<const MISTAKE: u8> MaskDp for Bits<MISTAKE> {
    fn bits(&self) -> u32 {
        3
    }

    fn steps(&self) -> usize {
        self.0
    }

    fn transitions(&self, step: usize, from: Mask, mut emit: impl FnMut(Mask, Gain)) {
        emit(from, 0);
        emit(from | 1 << (step % 3), 1);
    }

    fn accepts(&self, _: Mask) -> bool {
        true
    }
}

impl<const MISTAKE: u8> Periodic for Bits<MISTAKE> {
    fn period(&self) -> usize {
        if MISTAKE == 1 { 2 } else { 3 }
    }
}

impl<const MISTAKE: u8> Profile for Bits<MISTAKE> {
    fn touches(&self, step: usize) -> Mask {
        if MISTAKE == 2 { 1 } else { 1 << (step % 3) }
    }
}

impl<const MISTAKE: u8> DpProblem for Bits<MISTAKE> {
    type Case = Self;
    type Kind = Masks;
    type Semiring = Count128;

    fn about() -> About {
        About::new("bits", "Walks over three bits")
    }

    fn read(input: &mut impl Source) -> Result<Self, InputError> {
        input.int("steps", 6..=100).map(Bits)
    }

    fn semiring(_: &Self) -> Count128 {
        Count128
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan.periodic(|_| ()).matrix_power().profile()
    }
}

fn complaint(plugin: fn() -> Plugin) -> String {
    *std::panic::catch_unwind(|| plugin().check()).unwrap_err().downcast::<String>().unwrap()
}

#[test]
fn check_tests_the_promises_of_a_dp() {
    plugin!(Bits<0>).check();
    let [period, touches] = [complaint(|| plugin!(Bits<1>)), complaint(|| plugin!(Bits<2>))];
    assert!(period.contains("not `Periodic`"), "{period}");
    assert!(touches.contains("touches"), "{touches}");
}

#[test]
fn every_dp_engine_prints_a_count_past_64_bits() {
    let plugin = plugin!(Bits<0>);
    for engine in plugin.engines() {
        assert_eq!(
            plugin.solve(b"100", engine, &Budget::unlimited()).unwrap(),
            format!("{}\n", 1u128 << 100),
            "{engine}"
        );
    }
    assert_eq!(Solution::new(-5i64, Some(())).to_string(), "-5");
    assert_eq!(dp::dense_dp(&Bits::<0>(7), &MAX, &Budget::unlimited()).unwrap().to_string(), "7");
}

#[test]
fn moves_with_a_name_are_shown_without_a_picture() {
    let desk = Desk::new();
    desk.write("case.in", "7\n");
    desk.example("exported", "solve countdown case.in --explain").expect(0, "moves: 3, 3, 1");
}

#[test]
fn a_library_user_can_cancel_an_engine() {
    let budget = Budget::unlimited().with_cancel(Arc::new(AtomicBool::new(true)));
    let error = plugin("eight-puzzle").solve(b"8 6 7 2 5 4 3 0 1", "hash-bfs", &budget).unwrap_err();
    assert_eq!(error.downcast::<Stop>().unwrap().reason(), &Reason::Interrupted);
}

#[test]
fn a_library_user_can_keep_tables_on_disk() {
    let desk = Desk::new();
    let budget = Budget::unlimited().with_cache(DiskCache::new(desk.path("tables")));
    let board = b"1 2 3 4 5 6 7 8 9 10 11 12 13 0 14 15";
    assert_eq!(plugin("sliding-puzzle").solve(board, "ida-pdb", &budget).unwrap(), "2\n");
    assert!(std::fs::read_dir(desk.path("tables")).unwrap().count() > 0);
}
