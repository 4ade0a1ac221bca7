//! Interchangeable pieces and canonical forms, against searches that know nothing of them.

use std::collections::{BTreeSet, HashSet};

use statewalk::prelude::*;

use crate::support::{Random, is_caught, on_threads};

/// Like pieces on a ring of cells, and lamps in like colours.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Ring<const KIND: u8> {
    pieces: Vec<u8>,
    lamps: Vec<u8>,
}

const BAG: u8 = 0;
const DECLARED: u8 = 1;
const CANONICAL: u8 = 2;
const SHAPELESS: u8 = 3;

struct Rules {
    pieces: usize,
    cells: u8,
    lamps: usize,
    colours: u8,
    /// Whether the first piece is slower than the others, which makes every symmetry of the pieces false.
    is_lame: bool,
}

impl<const KIND: u8> SearchState for Ring<KIND> {
    type Context = Rules;
    type Move = ();
    type Cost = Unit;

    fn successors(&self, rules: &Rules, mut emit: impl FnMut((), Self, Unit)) {
        for piece in 0..rules.pieces {
            for step in [1, rules.cells - 1, 2, rules.cells - 2].into_iter().take(if rules.is_lame && piece == 0 {
                2
            } else {
                4
            }) {
                let mut next = self.clone();
                next.pieces[piece] = (next.pieces[piece] + step) % rules.cells;
                emit((), next, Unit);
            }
        }
        for lamp in 0..rules.lamps {
            for step in 1..rules.colours {
                let mut next = self.clone();
                next.lamps[lamp] = (next.lamps[lamp] + step) % rules.colours;
                emit((), next, Unit);
            }
        }
    }

    fn is_goal(&self, rules: &Rules) -> bool {
        self.pieces.iter().all(|&cell| cell == rules.cells / 2)
            && self.lamps.iter().all(|&colour| colour == self.lamps[0])
    }
}

impl<const KIND: u8> Undirected for Ring<KIND> {
    fn goals(rules: &Rules, mut emit: impl FnMut(Self)) {
        for colour in 0..rules.colours {
            emit(Ring { pieces: vec![rules.cells / 2; rules.pieces], lamps: vec![colour; rules.lamps] });
        }
    }
}

fn sorted<const KIND: u8>(ring: &Ring<KIND>, _: &Rules) -> Ring<KIND> {
    let mut ring = ring.clone();
    ring.pieces.sort_unstable();
    ring
}

type Bagged = Ring<BAG>;
type Declared = Ring<DECLARED>;
type Canonical = Ring<CANONICAL>;

shape!(
    Bagged,
    |rules| { pieces: Bag::of(rules.pieces, 0..rules.cells), lamps: Digits::new(rules.lamps, rules.colours.into()) },
    moves: Moves::Undoable,
    symmetry: Symmetry::values(0..rules.colours.into()),
);
shape!(
    Declared,
    |rules| { pieces: Lists::of(rules.pieces, 0..rules.cells), lamps: Lists::of(rules.lamps, 0..rules.colours) },
    symmetry: Symmetry::items(0..rules.pieces).on("pieces").and(Symmetry::values(0..rules.colours.into()).on("lamps")),
);
shape!(
    Canonical,
    |rules| { pieces: Lists::of(rules.pieces, 0..rules.cells), lamps: Lists::of(rules.lamps, 0..rules.colours) },
    symmetry: Symmetry::canonical(sorted),
);

fn start<const KIND: u8>(rules: &Rules, dice: &mut Random) -> Ring<KIND> {
    let mut list = |len: usize, base: u8| (0..len).map(|_| dice.below(base.min(3).into()) as u8).collect();
    Ring { pieces: list(rules.pieces, rules.cells), lamps: list(rules.lamps, rules.colours) }
}

fn rules_of(pieces: usize, cells: u8, lamps: usize, colours: u8) -> Rules {
    Rules { pieces, cells, lamps, colours, is_lame: false }
}

fn compare<const KIND: u8>(rules: &Rules, seed: u64) -> String
where
    Ring<KIND>: Shaped<Context = Rules, Cost = Unit>,
{
    let mut dice = Random::new(seed);
    let starts = Vec::from_iter((0..1 + seed % 2).map(|_| start::<KIND>(rules, &mut dice)));
    let budget = Budget::unlimited().with_witness();
    let plain = search::shortest_paths(starts.clone(), rules, &budget).unwrap().unwrap();
    let counted = search::count_paths(starts.clone(), rules, &budget).unwrap();
    assert_eq!((counted.cost(), counted.score().map(|ways| ways as u128)), (Some(plain.cost), plain.count));
    let path = counted.path().unwrap().states();
    assert!(starts.contains(&path[0]) && path[path.len() - 1].is_goal(rules));

    let census = search::packed_census(starts.clone(), rules, &budget).unwrap();
    let distances = search::within(starts.clone(), rules, 2, &budget).unwrap();
    assert_eq!(census.counts.iter().take(3).sum::<u64>(), distances.len() as u64);
    let all = u64::from(rules.cells).pow(rules.pieces as u32) * u64::from(rules.colours).pow(rules.lamps as u32);
    assert_eq!(census.counts.iter().sum::<u64>(), all);
    format!("{path:?} {:?}", census.farthest)
}

#[test]
fn sorted_searches_agree_with_plain_ones_on_any_number_of_threads() {
    let results = [1, 4].map(|threads| {
        on_threads(threads, || {
            let sizes = [rules_of(2, 5, 2, 2), rules_of(4, 5, 2, 3), rules_of(1, 5, 3, 9), rules_of(8, 3, 1, 1)];
            let results = sizes.iter().flat_map(|rules| (0..2).map(move |seed| (rules, seed))).map(|(rules, seed)| {
                [compare::<BAG>(rules, seed), compare::<DECLARED>(rules, seed), compare::<CANONICAL>(rules, seed)]
            });
            Vec::from_iter(results)
        })
    });
    assert_eq!(results[0], results[1]);
}

#[test]
fn a_class_is_counted_once() {
    let rules = rules_of(9, 3, 0, 1);
    let budget = Budget::unlimited();
    let all = search::within([Bagged { pieces: vec![0; 9], lamps: vec![] }], &rules, u64::MAX, &budget).unwrap();
    let classes = HashSet::<Bagged>::from_iter(all.iter().map(|ring| sorted(ring, &rules))).len() as u64;
    let counts = [
        search::class_census([Bagged { pieces: vec![0; 9], lamps: vec![] }], &rules, &budget).unwrap().counts,
        search::class_census([Declared { pieces: vec![0; 9], lamps: vec![] }], &rules, &budget).unwrap().counts,
        search::class_census([Canonical { pieces: vec![0; 9], lamps: vec![] }], &rules, &budget).unwrap().counts,
    ];
    assert_eq!(counts.map(|counts| counts.iter().sum::<u64>()), [classes; 3]);
}

#[test]
fn many_like_pieces_are_counted_exactly_or_not_at_all() {
    let census = |pieces: usize| {
        search::packed_census(
            [Bagged { pieces: vec![0; pieces], lamps: vec![] }],
            &rules_of(pieces, 3, 0, 1),
            &Budget::unlimited(),
        )
    };
    assert_eq!(census(40).unwrap().counts.iter().sum::<u64>(), 3u64.pow(40));
    assert!(census(44).unwrap_err().to_string().contains("2^64 states or more"));
}

impl<const KIND: u8> Ring<KIND> {
    fn read_case(input: &mut impl Source) -> Result<(Self, Rules), InputError> {
        let rules =
            Rules { is_lame: input.int("lame", 0..=1)? == 1, ..rules_of(input.int("pieces", 2..=40)?, 6, 2, 2) };
        Ok((Ring { pieces: vec![0; rules.pieces], lamps: vec![0, 1] }, rules))
    }

    fn steps_left(&self, _: &Rules) -> u64 {
        self.pieces.iter().filter(|&&cell| cell != 3).count() as u64
    }
}

macro_rules! problem {
    ($kind:ident, $plan:expr) => {
        impl SearchProblem for Ring<$kind> {
            type Case = (Self, Rules);
            type State = Self;

            fn about() -> About {
                About::new("ring", "Like pieces on a ring")
            }

            fn read(input: &mut impl Source) -> Result<Self::Case, InputError> {
                Self::read_case(input)
            }

            fn starts((start, rules): &Self::Case) -> (Vec<Self>, &Rules) {
                (vec![start.clone()], rules)
            }

            fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
                let words: fn(SearchPlan<Self>) -> SearchPlan<Self> = $plan;
                words(plan.reversible().heuristic("left", Self::steps_left))
            }
        }
    };
}

problem!(BAG, |plan| plan.shaped());
problem!(SHAPELESS, |plan| plan.symmetry(Symmetry::canonical(sorted)));

#[test]
fn each_engine_of_a_plan_keeps_to_classes_and_finds_a_false_symmetry() {
    for (plugin, engines) in [
        (plugin!(Ring<BAG>), ["packed-bfs", "bidirectional-bfs", "dense-a-star"]),
        (plugin!(Ring<SHAPELESS>), ["class-bfs", "bidirectional-bfs", "class-a-star"]),
    ] {
        for engine in engines {
            // Each piece needs two moves, and one lamp must change. The plain space has 6^11 states.
            let budget = Budget::unlimited().with_states(100_000).with_witness();
            assert_eq!(plugin.solve(b"0 11", engine, &budget).unwrap(), "23\n", "{engine}");
            is_caught(plugin.solve(b"1 3", engine, &Budget::unlimited()), "symmetry");
        }
    }
}

/// Like tubes of like marbles. A move passes a marble to another tube, and costs its weight.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Tubes(Vec<BTreeSet<u8>>);

impl SearchState for Tubes {
    type Context = u8;
    type Move = u8;
    type Cost = u32;

    fn successors(&self, _: &u8, mut emit: impl FnMut(u8, Tubes, u32)) {
        for (from, to) in (0..3).flat_map(|from| [(from, (from + 1) % 3), (from, (from + 2) % 3)]) {
            let Some(&marble) = self.0[from].first() else { continue };
            let mut next = self.clone();
            next.0[from].remove(&marble);
            next.0[to].insert(marble);
            emit(marble, next, u32::from(marble) + self.0[to].len() as u32);
        }
    }

    fn is_goal(&self, _: &u8) -> bool {
        self.0.iter().all(|tube| tube.len() == 2)
    }
}

shape!(Tubes, |&kinds| { 0: Bag::of(3, Sets::any(0..kinds)) });

impl SearchProblem for Tubes {
    type Case = (u8, Tubes);
    type State = Tubes;

    fn about() -> About {
        About::new("tubes", "Marbles in like tubes")
    }

    fn read(input: &mut impl Source) -> Result<(u8, Tubes), InputError> {
        let kinds = input.int("kinds", 6..=64)?;
        Ok((kinds, Tubes(vec![(kinds - 6..kinds).collect(), BTreeSet::new(), BTreeSet::new()])))
    }

    fn starts((kinds, start): &(u8, Tubes)) -> (Vec<Tubes>, &u8) {
        (vec![start.clone()], kinds)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.shaped().heuristic("none", |_: &Tubes, _: &u8| 0)
    }
}

#[test]
fn weighted_searches_take_bags_and_wide_keys() {
    for kinds in [6u64, 20, 64] {
        // The four lightest marbles move, and two of them go into a tube that holds one already.
        let wanted = format!("{}\n", 4 * (kinds - 6) + 6 + 2);
        for engine in ["dijkstra", "packed-dijkstra", "dense-a-star", "auto"] {
            let budget = Budget::unlimited().with_witness().with_memory(1 << 30);
            assert_eq!(
                plugin!(Tubes).solve(kinds.to_string().as_bytes(), engine, &budget).unwrap(),
                wanted,
                "{engine}"
            );
        }
    }
}
