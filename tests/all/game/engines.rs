//! The engines of games against a plain fixed-point iteration, and the bundled games against known results.

use std::ops::RangeInclusive;

use statewalk::Reason;
use statewalk::game::{GameTable, Grundy, Heap, Octal, OctalValues, Transpositions};
use statewalk::prelude::*;

use crate::support::{Desk, Random, on_threads};

/// A random game, twice over: a move may cross to the other copy, and swapping the copies is a symmetry.
struct Rules {
    moves: Vec<Vec<Edge>>,
    scores: Vec<i64>,
    parents: Vec<Vec<usize>>,
    /// A mistake in one of the promises, by its name.
    mistake: &'static str,
}

#[derive(Clone, Copy)]
struct Edge {
    to: usize,
    crosses: bool,
    again: bool,
    gain: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Spot {
    node: usize,
    copy: u8,
}

impl GameState for Spot {
    type Context = Rules;
    type Move = usize;

    fn moves(&self, rules: &Rules, mut emit: impl FnMut(usize, Spot, Turn)) {
        for (number, edge) in rules.moves[self.node].iter().enumerate() {
            let turn = if edge.again { Turn::AGAIN } else { Turn::OTHER };
            emit(number, Spot { node: edge.to, copy: self.copy ^ u8::from(edge.crosses) }, turn.gaining(edge.gain));
        }
    }

    fn score(&self, rules: &Rules) -> i64 {
        if rules.mistake == "symmetry" { self.copy.into() } else { rules.scores[self.node] }
    }

    fn bounds(&self, rules: &Rules) -> RangeInclusive<i64> {
        if rules.mistake == "bounds" { 0..=1 } else { i64::MIN..=i64::MAX }
    }

    fn good_moves(&self, rules: &Rules, mut emit: impl FnMut(Spot, Turn, u32)) {
        self.moves(rules, |number, next, turn| {
            if rules.mistake != "good_moves" || number == 0 {
                emit(next, turn, next.node as u32 % 3);
            }
        });
    }
}

impl Retractable for Spot {
    fn retractions(&self, rules: &Rules, mut emit: impl FnMut(Spot)) {
        let copies = if rules.mistake == "retractions" { 0..1 } else { 0..2 };
        rules.parents[self.node].iter().for_each(|&node| copies.clone().for_each(|copy| emit(Spot { node, copy })));
    }
}

impl Shaped for Spot {
    type Shape = (RangeInclusive<usize>, Digits<[u8; 1]>);

    fn shape(rules: &Rules) -> Self::Shape {
        (0..=rules.moves.len() - 1, Digits::new(1, 2))
    }

    fn parts(&self) -> (usize, [u8; 1]) {
        (self.node, [self.copy])
    }

    fn from_parts((node, [copy]): (usize, [u8; 1])) -> Spot {
        Spot { node, copy }
    }

    fn symmetry(_: &Rules) -> Symmetry<Spot> {
        Symmetry::values(0..2)
    }
}

/// With a `scale` above 1, it has gains and scores that are multiples of that.
fn random_game(seed: u64, size: usize, has_cycles: bool, scale: i64) -> Rules {
    let mut dice = Random::new(seed);
    let points =
        |dice: &mut Random| (dice.below(3) as i64 - 1) * scale * if scale > 1 { 1 + dice.below(9) as i64 } else { 1 };
    let mut rules = Rules { moves: Vec::new(), scores: Vec::new(), parents: vec![Vec::new(); size], mistake: "" };
    for node in 0..size {
        let targets = if has_cycles { size } else { node };
        let count = if targets == 0 || dice.below(6) == 0 { 0 } else { 1 + dice.below(3) };
        let edges = Vec::from_iter((0..count).map(|_| Edge {
            to: if has_cycles { dice.below(size) } else { node - 1 - dice.below(node.min(12)) },
            crosses: dice.below(2) == 0,
            again: dice.below(5) == 0,
            gain: if scale > 1 { points(&mut dice) } else { 0 },
        }));
        edges.iter().for_each(|edge| rules.parents[edge.to].push(node));
        rules.moves.push(edges);
        rules.scores.push(points(&mut dice));
    }
    rules
}

/// Each position's score in a game that is called a draw after so many plies, for more and more plies; and the plies
/// from which it is decided.
fn fixed_point(rules: &Rules) -> Vec<(i64, Option<u64>)> {
    let final_score = |node: usize| if rules.moves[node].is_empty() { rules.scores[node] } else { 0 };
    let mut values =
        Vec::from_iter((0..rules.moves.len()).map(|node| (final_score(node), (final_score(node) != 0).then_some(0))));
    for plies in 1.. {
        let next = Vec::from_iter(rules.moves.iter().zip(&values).map(|(edges, &(old, decided))| {
            let worth = |edge: &Edge| edge.gain + values[edge.to].0 * if edge.again { 1 } else { -1 };
            let score = edges.iter().map(worth).max().unwrap_or(old);
            (score, decided.or((score != 0).then_some(plies)))
        }));
        if next == std::mem::replace(&mut values, next.clone()) {
            break;
        }
    }
    values
}

/// Checks that a line is legal and keeps the value, and gives its moves.
fn line_of(play: &Play<Spot>, mut spot: Spot, rules: &Rules, exact: &[(i64, Option<u64>)]) -> Vec<usize> {
    assert_eq!(play.first_moves.len(), rules.moves[spot.node].len());
    let worth = |edge: &Edge| edge.gain + exact[edge.to].0 * if edge.again { 1 } else { -1 };
    assert!(play.first_moves.iter().map(|ply| ply.value.score).eq(rules.moves[spot.node].iter().map(worth)));
    assert!(play.value.plies.is_none_or(|plies| plies == play.line.len() as u64));
    let mut is_first_player = true;
    for ply in &play.line {
        let edge = rules.moves[spot.node][ply.played];
        assert_eq!(
            (ply.position.node, worth(&edge), ply.is_first_player),
            (edge.to, exact[spot.node].0, is_first_player)
        );
        is_first_player ^= !edge.again;
        spot = ply.position;
    }
    play.line.iter().map(|ply| ply.played).collect()
}

/// Everything that might depend on the threads.
fn compare(seed: u64, size: usize, has_cycles: bool, scale: i64) -> Vec<Vec<usize>> {
    let rules = random_game(seed, size, has_cycles, scale);
    let exact = fixed_point(&rules);
    let budget = Budget::unlimited().with_witness();
    // One table is so small that it forgets nearly everything.
    let transpositions = [1 << 12, 1 << 24].map(|bytes| Transpositions::new(&Budget::unlimited().with_memory(bytes)));
    let tables =
        [GameTable::build::<Spot>("", &rules, &budget), GameTable::build_by_retracting::<Spot>("", &rules, &budget)];
    let mut lines = Vec::new();
    for node in (0..size).rev().step_by(size / 40 + 1).take(if size > 1000 { 3 } else { 40 }) {
        let start = Spot { node, copy: 1 };
        let mut plays = vec![game::minimax(start, &rules, &budget), game::shaped_minimax(start, &rules, &budget)];
        plays.extend(
            transpositions.iter().filter(|_| size < 1000).map(|table| game::alpha_beta(start, &rules, table, &budget)),
        );
        for play in plays {
            match play {
                Ok(play) => {
                    assert_eq!(play.value.score, exact[node].0);
                    lines.extend(Some(line_of(&play, start, &rules, &exact)).filter(|_| !has_cycles));
                }
                Err(stop) => assert!(has_cycles && stop.to_string().contains("only `retrograde`"), "{stop}"),
            }
        }
        if scale > 1 {
            assert!(
                tables.iter().all(|table| matches!(table.as_ref().err().map(Stop::reason), Some(Reason::Capacity(_))))
            );
            continue;
        }
        let by_tables = tables.iter().map(|table| table.as_ref().unwrap().play(start, &rules, &budget));
        for play in by_tables.chain([game::retrograde(start, &rules, &budget)]).map(Result::unwrap) {
            assert_eq!((play.value.score, play.value.plies), exact[node], "seed {seed}, node {node}");
            lines.push(line_of(&play, start, &rules, &exact));
        }
    }
    lines
}

#[test]
fn every_engine_agrees_with_a_fixed_point_on_any_number_of_threads() {
    let results = [1, 2, 8].map(|threads| {
        on_threads(threads, || {
            let kinds = [(false, 1), (true, 1), (false, 2), (false, 10_000_000_000)];
            let small = (0..32).map(|seed| {
                let (has_cycles, scale) = kinds[seed as usize % 4];
                compare(seed, 10 + seed as usize, has_cycles, scale)
            });
            Vec::from_iter(small.chain([compare(1, 30_000, true, 1), compare(2, 30_000, false, 1)]))
        })
    });
    assert!(results[0] == results[1] && results[0] == results[2]);
}

#[test]
fn no_engine_recurses_and_a_long_win_fits_its_table() {
    const LEN: usize = 200_001;
    let step =
        |node: usize| Vec::from_iter(node.checked_sub(1).map(|to| Edge { to, crosses: false, again: false, gain: 0 }));
    let parents = (0..LEN).map(|node| Vec::from_iter((node + 1..LEN).take(1))).collect();
    let rules = Rules { moves: (0..LEN).map(step).collect(), scores: vec![-1; LEN], parents, mistake: "" };
    let start = Spot { node: LEN - 1, copy: 0 };
    let budget = Budget::unlimited();
    assert_eq!(game::minimax(start, &rules, &budget).unwrap().value.score, -1);
    assert_eq!(game::alpha_beta(start, &rules, &Transpositions::new(&budget), &budget).unwrap().value.score, -1);
    let table = GameTable::build_by_retracting::<Spot>("", &rules, &budget).unwrap();
    assert_eq!(table.play(start, &rules, &budget).unwrap().value.to_string(), "lost in 200000");
}

#[test]
fn a_score_that_does_not_fit_is_an_overflow() {
    let rules = random_game(2, 40, false, i64::MAX / 9);
    let start = Spot { node: 39, copy: 0 };
    let budget = Budget::unlimited();
    let table = Transpositions::new(&budget);
    for play in [game::minimax(start, &rules, &budget), game::alpha_beta(start, &rules, &table, &budget)] {
        assert_eq!(play.err().unwrap().reason(), &Reason::Overflow);
    }
}

struct Planted<const MISTAKE: usize>;

const MISTAKES: [(&str, &str); 5] = [
    ("", ""),
    ("bounds", "but its `bounds` are 0..=1"),
    ("good_moves", "leaves out every best move from Spot"),
    ("symmetry", "a symmetry maps Spot"),
    ("retractions", "whose `retractions` leave it out"),
];

impl<const MISTAKE: usize> GameProblem for Planted<MISTAKE> {
    type Case = Rules;
    type State = Spot;

    fn about() -> About {
        About::new("planted", "A random game")
    }

    fn read(input: &mut impl Source) -> Result<Rules, InputError> {
        let seed = input.int("seed", 0..=999)?;
        Ok(Rules { mistake: MISTAKES[MISTAKE].0, ..random_game(seed, 30, MISTAKE == 0 && seed % 2 == 0, 1) })
    }

    fn start(rules: &Rules) -> (Spot, &Rules) {
        (Spot { node: 29, copy: 1 }, rules)
    }

    fn plan(plan: GamePlan<Self>) -> GamePlan<Self> {
        plan.shaped().retracted_table(|rules| format!("{:?}", rules.parents))
    }
}

struct Restricted;

impl GameProblem for Restricted {
    type Case = Rules;
    type State = Spot;

    fn about() -> About {
        About::new("restricted", "A game with two words that each leave engines out")
    }

    fn read(input: &mut impl Source) -> Result<Rules, InputError> {
        Planted::<0>::read(input)
    }

    fn start(rules: &Rules) -> (Spot, &Rules) {
        Planted::<0>::start(rules)
    }

    fn plan(plan: GamePlan<Self>) -> GamePlan<Self> {
        plan.cyclic().scored().table(|rules| format!("{:?}", rules.parents))
    }
}

#[test]
fn words_that_leave_engines_out_add_up() {
    assert_eq!(Vec::from_iter(plugin!(Restricted).engines()), ["table"]);
}

#[test]
fn check_names_each_planted_mistake() {
    plugin!(Planted<0>).check();
    let plugins: [fn() -> Plugin; 4] =
        [|| plugin!(Planted<1>), || plugin!(Planted<2>), || plugin!(Planted<3>), || plugin!(Planted<4>)];
    for (plugin, (_, words)) in plugins.iter().zip(&MISTAKES[1..]) {
        let complaint = *std::panic::catch_unwind(|| plugin().check()).unwrap_err().downcast::<String>().unwrap();
        assert!(complaint.contains(words), "{complaint}");
    }
}

#[test]
fn grundy_values_tell_what_minimax_finds_of_a_whole_sum() {
    let budget = Budget::unlimited().with_witness();
    for seed in 0..60 {
        let mut dice = Random::new(seed);
        let game =
            Octal::new(&[4 * u8::from(seed % 7 == 0), dice.below(8) as u8, dice.below(8) as u8, dice.below(8) as u8])
                .unwrap();
        let sum = Sum(Vec::from_iter((0..3).map(|_| Heap(dice.below(9) as u64))));
        let whole = game::minimax(sum.clone(), &game, &budget).unwrap();
        let mut grundy = Grundy::new(&game, &budget);
        let values = OctalValues::up_to(&game, 400, &budget).unwrap();
        assert!((0..=400).all(|heap| values.value(heap) == grundy.value(&Heap(heap)).ok()), "{game:?}");
        assert_eq!(grundy.play(sum.clone()).unwrap().value, whole.value);
        for found in [grundy.winning_move(&sum.0), values.winning_move(&sum.0)] {
            let wins = |(_, step)| whole.first_moves.iter().any(|ply| ply.played == step && ply.value.score > 0);
            assert_eq!(found.unwrap().map(wins), (whole.value.score > 0).then_some(true));
        }
    }
}

#[test]
fn a_proved_period_answers_any_heap_and_an_unproved_one_stops() {
    let desk = Desk::new();
    // Dawson's Kayles has the period 34 from 53 on. In 0.33, one or two are taken, so a value is the rest by 3.
    desk.solve("octal-game --stats", "0.07\n1\n1000000\n").expect(0, "period: 34, from a heap of 53 on");
    let ran = desk.solve("octal-game --explain", "0.33\n2\n1000000000000000000 3\n");
    ran.expect(0, "1 0\nfirst\n").expect(0, "best line: 1000000000000000000 -> 999999999999999999");
    desk.solve("octal-game", "0.007\n1\n1000000\n").expect(3, "no period is proved by the heaps up to 65536");
    desk.solve("octal-game", "0.78\n1\n1\n").expect(2, "case.txt:1:4: expected an octal digit");
}

#[test]
fn small_boards_of_connect_four_have_their_published_sizes_and_are_draws() {
    let desk = Desk::new();
    let small = "connect-four --param columns=4 --param rows=4";
    assert_eq!(desk.solve(small, "-\n").out, "0\n");
    let census = &desk.run(&format!("census {small} case.txt --json")).json()[0];
    assert_eq!(census["states"], 161_029);
    assert_eq!(["won", "drawn", "lost"].map(|result| census[result].as_u64().unwrap()).iter().sum::<u64>(), 161_029);
    desk.run(&format!("census {small} case.txt --depth 3")).expect(2, "has no layers");
    // On one row of four, the players' stones fill the cells by turns, and no one wins.
    assert_eq!(
        desk.run("census connect-four case.txt --param columns=4 --param rows=1").out,
        "won 0\ndrawn 35\nlost 0\n"
    );
}

#[test]
fn a_wrong_move_or_position_is_refused_with_its_place() {
    let desk = Desk::new();
    for (problem, input, words) in [
        ("connect-four", "44\n1111111\n", ":2:7: expected a column that has room"),
        ("connect-four", "12121212\n", ":1:8: expected no more moves"),
        ("connect-four", "128\n", ":1:3: expected a column"),
        ("connect-four", "1 2\n", ":1:3: this is a second move or a score"),
        ("connect-four --param columns=9 --param rows=8", "1\n", "at most 64"),
        ("endgame", "7k/8/6K1/8/8/8/R7 w\n", "8 ranks"),
        ("endgame", "7k/8/6K2/8/8/8/8/R7 w\n", ":1:8: expected 8 squares in this rank, found more"),
        ("endgame", "7k/8/6K1/8/8/8/8/rR6 w\n", ":1:19: expected a bare king on one side"),
        ("endgame", "7k/8/6K1/8/8/8/P7/8 w\n", "expected no pawn"),
        ("endgame", "7k/8/6K1/8/8/8/8/R7 w - - 0 1 k7/8/1K6/8/8/8/8/7R w\n", "expected the end of the line"),
        (
            "endgame",
            "7k/8/6K1/8/8/8/8/R7 w\n8/8/8/4k3/8/8/8/KN5R w - - 95 70\n",
            "case.txt:2:31: the fastest mate comes",
        ),
        ("endgame", "7k/6K1/8/8/8/8/8/R7 w\n", "the kings touch"),
        ("endgame", "7k/8/6K1/8/8/8/8/7R w\n", ":1:21: expected a legal position, but the side that has just moved"),
        ("endgame", "7k/8/6K1/8/8/8/8/8 w\n", "one or two of"),
        ("endgame", "7k/8/6K1/8/8/8/8/RRR5 w\n", "at most two men"),
        ("endgame", "7k/8/8/8/8/8/8/R3K3 w Q - 0 1\n", "no castling"),
    ] {
        desk.solve(problem, input).expect(2, words);
    }
}

#[test]
fn explain_gives_the_line_and_every_first_move() {
    let desk = Desk::new();
    let ran = desk.solve("endgame --explain", "6k1/8/6K1/8/8/8/8/5R2 b\n");
    ran.expect(0, "first moves: Kg8-h8 (lost in 2)\n").expect(0, "best line: Kg8-h8, Rf1-f8\n");
    desk.run("trace endgame case.txt").expect(0, "White: Rf1-f8; the game ends, and White has won");
    // The king takes the rook, or else is mated.
    desk.solve("endgame --explain", "8/8/8/8/8/2K5/8/kR6 b\n").expect(0, "draw\n").expect(0, "Ka1-b1 (0)");
    desk.solve("removal-game --explain", "4\n3 9 1 2\n").expect(0, "first moves: first (-5), last (7)");
}

#[test]
fn a_game_that_no_engine_takes_is_told_why() {
    let desk = Desk::new();
    desk.write("case.in", "1\n");
    desk.example("exported", "check ring").expect(0, "no engine takes one of the small inputs");
    desk.example("exported", "solve ring case.in -e retrograde").expect(3, "Token(0) scores -5");
    desk.example("exported", "solve bare case.in -e alpha-beta").expect(3, "--engine auto tries the other engines");
    desk.example("exported", "list ring").expect(0, "games without cycles");
}

#[test]
fn positions_are_read_as_their_communities_write_them() {
    let desk = Desk::new();
    for (problem, input, answer) in [
        ("connect-four", "1 1 2 2 3 3\n112233 -7\n11 22 33\n", "18 18 18"),
        ("connect-four --param columns=4 --param rows=4", "1 +1\n1 0\n- 1\n", "0 0 0"),
        ("endgame", "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; id \"hmvc 100;\";\n\n7K/8/6k1/8/8/8/8/r7 b KQkq -\n", "1 1"),
        ("endgame", "7k/8/6K1/8/8/8/44/R7_w_-_-_0_1", "1"),
        ("endgame", "6k1/8/6K1/8/8/8/8/5R2 b - - 98 70\n6k1/8/6K1/8/8/8/8/5R2 b - - hmvc 99;\n", "2 draw"),
        ("octal-game", ".07\n2\n4 16\n", "2 5 first"),
        // A heap is split in two, so its value is whether it has an odd number of gaps.
        ("octal-game", "4.\n3\n1 2 5\n", "0 1 0 first"),
    ] {
        let ran = desk.solve(problem, input).expect(0, "");
        assert_eq!(Vec::from_iter(ran.out.split_whitespace()).join(" "), answer, "{input}");
    }
    desk.write("a.in", "7k/8/6K1/8/8/8/44/R7 w\n").run("validate endgame a.in").expect(1, "one number for a run");
    desk.write("a.in", "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#;\n").run("validate endgame a.in").expect(0, "1 valid");
    desk.solve("endgame --explain", "7K/8/6k1/8/8/8/8/r7 b\n").expect(0, "White to move").expect(0, "Ra1-a8");
}

#[test]
fn a_score_after_the_moves_is_the_answer_that_a_batch_expects() {
    let desk = Desk::new();
    desk.write("t/1.in", "112233 18\n112233\n").run("batch connect-four t --require-answers").expect(0, "1 AC");
    desk.write("t/1.in", "112233\n112233 5\n")
        .run("batch connect-four t")
        .expect(1, r#"line 2: expected "5", found "18""#);
    #[cfg(unix)]
    desk.run(r#"batch connect-four t --exec 'printf "18\n5\n"'"#).expect(0, "1 AC");
    desk.write("t/1.ans", "18\n18\n").run("batch connect-four t").expect(1, "line 2 of the answer file");
}
