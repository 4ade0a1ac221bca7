//! Dominance and the beam, against brute force on seeded maps; their false declarations; and what a stop shows.

use statewalk::prelude::*;
use statewalk::{Reason, Stop};

use crate::support::{Desk, Random, is_caught, on_threads};

const LAST_HOUR: u8 = 9;
const FULL_TANK: u8 = 6;

struct Road {
    to: u8,
    /// It may be 0.
    toll: u32,
    hours: u8,
    fuel: u8,
    /// Who comes before this hour must wait, which is a move of its own.
    opens: u8,
}

struct Map {
    roads: Vec<Vec<Road>>,
    prizes: Vec<i64>,
    moves: usize,
}

impl Map {
    fn new(seed: u64) -> Map {
        let mut random = Random::new(seed);
        let towns = 4 + random.below(5);
        let mut below = |end: usize| random.below(end) as u8;
        let mut road = || Road {
            to: below(towns),
            toll: u32::from(below(7).saturating_sub(2)),
            hours: below(3),
            fuel: below(4),
            opens: below(12).saturating_sub(6),
        };
        let roads = Vec::from_iter((0..towns).map(|_| Vec::from_iter((0..3).map(|_| road()))));
        Map { roads, prizes: Vec::from_iter((0..towns).map(|_| random.below(20) as i64 - 10)), moves: random.below(7) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Van {
    at: u8,
    hour: u8,
    fuel: u8,
}

const START: Van = Van { at: 0, hour: 0, fuel: FULL_TANK };

fn moves(van: &Van, map: &Map) -> Vec<(Van, u32)> {
    let is_open = |road: &&Road| road.opens <= van.hour && van.hour + road.hours <= LAST_HOUR && road.fuel <= van.fuel;
    let drive = |road: &Road| (Van { at: road.to, hour: van.hour + road.hours, fuel: van.fuel - road.fuel }, road.toll);
    let wait = (van.hour < LAST_HOUR).then(|| (Van { hour: van.hour + 1, ..*van }, 0));
    map.roads[usize::from(van.at)].iter().filter(is_open).map(drive).chain(wait).collect()
}

impl SearchState for Van {
    type Context = Map;
    type Move = u8;
    type Cost = u32;

    fn successors(&self, map: &Map, mut emit: impl FnMut(u8, Van, u32)) {
        moves(self, map).into_iter().for_each(|(next, toll)| emit(next.at, next, toll));
    }

    fn is_goal(&self, map: &Map) -> bool {
        usize::from(self.at) == map.roads.len() - 1
    }
}

/// Every way that comes to no state twice.
fn cheapest(way: &mut Vec<Van>, spent: u32, best: &mut Option<u32>, map: &Map) {
    let van = way[way.len() - 1].clone();
    if best.is_some_and(|best| best <= spent) {
        return;
    } else if van.is_goal(map) {
        return *best = Some(spent);
    }
    for (next, toll) in moves(&van, map) {
        if !way.contains(&next) {
            way.push(next);
            cheapest(way, spent + toll, best, map);
            way.pop();
        }
    }
}

fn score(map: &Map, van: &Van) -> Option<i64> {
    (van.at > 0).then(|| map.prizes[usize::from(van.at)] + i64::from(van.fuel))
}

fn highest(van: &Van, left: usize, map: &Map) -> Option<i64> {
    let later = moves(van, map).into_iter().filter(|_| left > 0).map(|(next, _)| highest(&next, left - 1, map));
    later.max().flatten().max(score(map, van))
}

const CHEAPEST: u8 = 0;
const HIGHEST: u8 = 1;
const FORGETS_FUEL: u8 = 2;
const THRIFTLESS: u8 = 3;

struct Delivery<const PLAN: u8>;

impl<const PLAN: u8> SearchProblem for Delivery<PLAN> {
    type Case = Map;
    type State = Van;

    fn about() -> About {
        About::new("delivery", "")
    }

    fn read(input: &mut impl Source) -> Result<Map, InputError> {
        input.int("seed", 0..=1000).map(Map::new)
    }

    fn starts(map: &Map) -> (Vec<Van>, &Map) {
        (vec![START], map)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        let last_toll = |van: &Van, map: &Map| {
            let tolls = map.roads.iter().flatten().filter(|road| usize::from(road.to) == map.roads.len() - 1);
            // It is inconsistent, since it knows the toll only at some hours.
            let toll = tolls.map(|road| u64::from(road.toll)).min().unwrap_or(u64::MAX);
            if van.is_goal(map) || van.hour % 2 == 1 { 0 } else { toll }
        };
        let for_score =
            |plan: SearchPlan<Self>| plan.best_score(|map: &Map| map.moves, score, |_, van, _| 9 + i64::from(van.fuel));
        match PLAN {
            CHEAPEST => {
                plan.heuristic("toll", last_toll).dominance(|van| van.at, |van| (Smaller(van.hour), Larger(van.fuel)))
            }
            // With few moves, an early van cannot always wait long enough.
            HIGHEST => for_score(plan.dominance(|van| (van.at, van.hour), |van| Larger([van.fuel]))),
            FORGETS_FUEL => plan.dominance(|van| van.at, |van| Smaller(van.hour)),
            _ => for_score(plan).dominance(|van| (van.at, van.hour), |van| Smaller(van.fuel)),
        }
    }
}

fn solve(plugin: &Plugin, seed: u64, engine: &str) -> Result<String, String> {
    plugin.solve(seed.to_string().as_bytes(), engine, &Budget::unlimited()).map_err(|error| error.to_string())
}

fn cheapest_answer(seed: u64) -> String {
    let mut best = None;
    cheapest(&mut vec![START], 0, &mut best, &Map::new(seed));
    format!("{}\n", best.map_or(-1, i64::from))
}

fn highest_answer(seed: u64) -> String {
    let map = Map::new(seed);
    format!("{}\n", highest(&START, map.moves, &map).unwrap_or(-1))
}

#[test]
fn dominance_keeps_a_cheapest_path_even_where_a_state_is_as_good_only_by_waiting() {
    let plugin = plugin!(Delivery<CHEAPEST>);
    assert_eq!(Vec::from_iter(plugin.engines()), ["bellman-ford", "a-star", "beam", "dijkstra"]);
    for seed in 0..400 {
        let wanted = Ok(cheapest_answer(seed));
        for engine in plugin.engines().chain(["auto"]) {
            assert_eq!(solve(&plugin, seed, engine), wanted, "{engine} on {seed}");
        }
    }
    plugin.check();
}

#[test]
fn every_engine_finds_the_highest_score_in_the_moves_that_the_case_gives() {
    let plugin = plugin!(Delivery<HIGHEST>);
    assert_eq!(Vec::from_iter(plugin.engines()), ["beam", "best-sequence", "reachable"]);
    for seed in 0..400 {
        let wanted = Ok(highest_answer(seed));
        for engine in plugin.engines().chain(["auto"]) {
            assert_eq!(solve(&plugin, seed, engine), wanted, "{engine} on {seed}");
        }
    }
}

#[test]
fn a_false_dominance_never_gives_a_wrong_answer_to_a_small_case() {
    type Oracle = fn(u64) -> String;
    let plans: [(Plugin, &str, Oracle); 3] = [
        (plugin!(Delivery<FORGETS_FUEL>), "dijkstra", cheapest_answer),
        (plugin!(Delivery<FORGETS_FUEL>), "beam", cheapest_answer),
        (plugin!(Delivery<THRIFTLESS>), "beam", highest_answer),
    ];
    for (plugin, engine, answer) in plans {
        let mut caught = 0;
        for seed in 0..300 {
            match solve(&plugin, seed, engine) {
                Ok(found) => assert_eq!(found, answer(seed), "{engine} on {seed}"),
                error => {
                    is_caught(error, "`dominance`");
                    caught += 1;
                }
            }
        }
        assert!(caught > 5, "{engine} has caught {caught}");
    }
}

#[test]
#[should_panic(expected = "the `dominance` is false: by it Van {")]
fn check_names_the_two_states_of_a_false_dominance() {
    plugin!(Delivery<FORGETS_FUEL>).check();
}

/// A tour of so many towns, whose roads have made-up lengths.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Trip {
    visited: u64,
    at: u64,
}

const HOME: Trip = Trip { visited: 1, at: 0 };

impl SearchState for Trip {
    type Context = u64;
    type Move = u64;
    type Cost = u64;

    fn successors(&self, &towns: &u64, mut emit: impl FnMut(u64, Trip, u64)) {
        for to in (0..towns).filter(|to| self.visited >> to & 1 == 0) {
            emit(to, Trip { visited: self.visited | 1 << to, at: to }, 1 + (self.at * to * to + 7 * to) % 23);
        }
    }

    fn is_goal(&self, &towns: &u64) -> bool {
        u64::from(self.visited.count_ones()) == towns
    }
}

fn towns_left(trip: &Trip, &towns: &u64) -> u64 {
    towns - u64::from(trip.visited.count_ones())
}

#[test]
fn a_wide_beam_gives_the_same_cheapest_path_on_any_number_of_threads() {
    let by_beam =
        |threads| on_threads(threads, || search::beam([HOME], &15, &towns_left, &Budget::unlimited()).unwrap());
    let [alone, together] = [1, 8].map(by_beam);
    assert_eq!(alone.cost(), search::dijkstra([HOME], &15, &Budget::unlimited()).unwrap().cost());
    assert_eq!(alone.path().unwrap().moves(), together.path().unwrap().moves());
}

#[test]
fn a_stop_holds_the_optimum_between_its_bound_and_its_best_and_both_close_in() {
    let optimum = search::dijkstra([HOME], &15, &Budget::unlimited()).unwrap().cost().map(i128::from);
    let stops = [20, 500, 10_000]
        .map(|states| search::beam([HOME], &15, &towns_left, &Budget::unlimited().with_states(states)).unwrap_err());
    for stop in &stops[1..] {
        assert!(stop.bound().is_some() && stop.bound() <= optimum && optimum <= stop.best(), "{stop}");
        let witness = stop.witness([HOME], &15).unwrap();
        assert_eq!(witness.cost().map(i128::from), stop.best());
        assert!(witness.path().unwrap().states()[14].is_goal(&15));
    }
    assert!(stops[0].bound() < stops[2].bound() && stops[2].best() <= stops[1].best());

    let limited = || Budget::unlimited().with_states(300);
    for stop in [search::dijkstra([HOME], &15, &limited()), search::a_star([HOME], &15, &towns_left, &limited())] {
        let stop = stop.unwrap_err();
        assert!(stop.best().is_none() && stop.bound().is_some() && stop.bound() <= optimum, "{stop}");
    }
}

#[test]
fn a_beam_keeps_to_its_memory_and_then_shows_its_best() {
    let budget = Budget::unlimited().with_memory(1 << 20);
    let stop = search::beam([HOME], &40, &towns_left, &budget).unwrap_err();
    assert!(matches!(stop.reason(), Reason::Memory { .. }) && budget.peak_memory() <= 1 << 20);
    assert_eq!(stop.witness([HOME], &40).unwrap().path().unwrap().moves().len(), 39);
}

#[test]
fn a_stopped_depth_first_search_shows_its_best_score() {
    let score = |trip: &Trip| Some((trip.visited % 1000) as i64);
    let stop = search::best_sequence(HOME, &30, 9, score, |_, _| 1000, &Budget::unlimited().with_states(5000));
    let stop: Stop = stop.map(drop).unwrap_err();
    let witness = stop.witness([HOME], &30).unwrap();
    assert_eq!(score(witness.path().unwrap().states().last().unwrap()).map(i128::from), stop.best());
    assert_eq!(stop.bound(), Some(1000));
}

/// So many places whose windows bar nothing.
fn wide_windows(places: usize) -> String {
    let row = |from: usize| String::from_iter((0..places).map(|to| format!("{} ", 1 + (from * to * to + 7 * to) % 23)));
    format!("{places}\n{}\n{}", Vec::from_iter((0..places).map(row)).join("\n"), "0 9999\n".repeat(places))
}

#[test]
fn solve_shows_an_unproven_answer_and_never_passes_it() {
    let desk = Desk::new();
    let words = "time-windows --state-limit 30000";
    let plain = desk.solve(words, wide_windows(30)).expect(3, "; no path costs less than ");
    assert!(plain.out.is_empty() && plain.err.contains("\nmoves: "), "{plain:?}");

    let shown = desk.solve(&format!("{words} --best-so-far --explain"), wide_windows(30)).expect(3, "moves: ");
    let [cost, moves, ..] = Vec::from_iter(shown.out.lines())[..] else { panic!("{shown:?}") };
    let mut tour = Vec::from_iter(moves["moves: ".len()..].split(", ").map(|place| place.parse::<usize>().unwrap()));
    let legs = [0].iter().chain(&tour).zip(&tour).map(|(from, to)| 1 + (from * to * to + 7 * to) % 23);
    assert_eq!(legs.sum::<usize>().to_string(), cost);
    assert!(shown.err.contains(&format!("the best path so far costs {cost};")));
    tour.sort_unstable();
    assert_eq!(tour, Vec::from_iter(0..30));

    let json = &desk.solve(&format!("{words} --json"), wide_windows(30)).expect(3, "").json()[0];
    assert!(json["verdict"] == "TLE" && json["answer"].is_null() && json["bound"].as_u64() < json["best"].as_u64());
    assert_eq!(json["best_answer"], json["best"].to_string());

    desk.write("tests/1.in", wide_windows(30)).write("tests/1.ans", json["best"].to_string());
    desk.run("batch time-windows tests --state-limit 30000").expect(1, "TLE");
}

#[test]
fn auto_goes_on_to_the_beam_when_memory_runs_short() {
    let desk = Desk::new();
    let wanted = desk.solve("time-windows -e bellman-ford", wide_windows(11)).out;
    assert_eq!(desk.solve("time-windows", wide_windows(11)).out, wanted);
    let short = desk.solve("time-windows --memory-limit 2M --stats", wide_windows(30));
    short.expect(3, "engine: beam (auto: a-star stopped at the memory limit").expect(3, "the best path so far costs");
}

#[test]
fn the_factory_of_the_manual_passes_its_check_and_takes_the_beam() {
    let desk = Desk::new();
    desk.example("factory", "check").expect(0, "`dominance`");
    desk.write("order.in", "30  3 0 0  3 0 0  2 11 0  4 0 9");
    desk.example("factory", "solve factory order.in --stats").expect(0, "engine: beam");
}
