use statewalk::dp::{self, Count128, CountExact, CountMod, Solution, TourDp, Transitions, WithCount};
use statewalk::{Budget, Gain, Mask, MaskDp, Periodic, Profile, Reason};

use crate::support::Random;

/// Arbitrary transitions, with repeats and mixed gains.
struct Tangle {
    moves: Vec<Vec<Vec<(Mask, Gain)>>>,
    forbidden: Vec<Mask>,
}

impl MaskDp for Tangle {
    fn bits(&self) -> u32 {
        3
    }

    fn steps(&self) -> usize {
        self.forbidden.len()
    }

    fn transitions(&self, step: usize, from: Mask, mut emit: impl FnMut(Mask, Gain)) {
        self.moves[step % self.moves.len()][from as usize].iter().for_each(|&(to, gain)| emit(to, gain));
    }

    fn forbidden(&self, step: usize) -> Mask {
        self.forbidden[step]
    }

    fn accepts(&self, last: Mask) -> bool {
        last % 3 != 1
    }
}

impl Periodic for Tangle {
    fn period(&self) -> usize {
        self.moves.len()
    }
}

fn tangle(seed: u64) -> Tangle {
    let mut random = Random::new(seed);
    let (period, steps) = (1 + random.below(3), random.below(8));
    let mut moves = || (0..random.below(6)).map(|_| (random.below(8) as Mask, random.below(5) as Gain - 2)).collect();
    let moves = (0..period).map(|_| (0..8).map(|_| moves()).collect()).collect();
    Tangle { moves, forbidden: (0..steps).map(|_| 1 << random.below(9)).collect() }
}

/// Every accepted walk, with its total gain.
fn walks(model: &impl MaskDp) -> Vec<(Vec<Mask>, i64)> {
    let mut walks = vec![(Vec::new(), 0)];
    for step in 0..model.steps() {
        for (masks, total) in std::mem::take(&mut walks) {
            model.transitions(step, masks.last().copied().unwrap_or(0), |to, gain| {
                if to & model.forbidden(step) == 0 {
                    walks.push(([&masks[..], &[to]].concat(), total + gain));
                }
            });
        }
    }
    walks.retain(|walk| model.accepts(walk.0.last().copied().unwrap_or(0)));
    walks
}

#[track_caller]
fn assert_best(found: Solution<Option<i64>>, wanted: Option<i64>, walks: &[(Vec<Mask>, i64)]) {
    assert_eq!((found.value, found.witness.is_some()), (wanted, wanted.is_some()));
    assert!(found.witness.zip(wanted).is_none_or(|walk| walks.contains(&walk)));
}

#[test]
fn row_and_sparse_engines_agree_with_listing_every_walk() {
    for seed in 0..400 {
        let (model, budget) = (tangle(seed), Budget::unlimited().with_witness());
        let (walks, compiled) = (walks(&model), Transitions::compile(&model, &budget).unwrap());
        let totals = || walks.iter().map(|walk| walk.1);
        assert_best(dp::row_dp(&model, &compiled, &dp::MAX, &budget).unwrap(), totals().max(), &walks);
        assert_best(dp::row_dp(&model, &compiled, &dp::MIN, &budget).unwrap(), totals().min(), &walks);
        assert_best(dp::sparse_dp(&model, &dp::MAX, &budget).unwrap(), totals().max(), &walks);
        assert_best(dp::sparse_dp(&model, &dp::MIN, &budget).unwrap(), totals().min(), &walks);
        assert_eq!(dp::row_dp(&model, &compiled, &CountMod(7), &budget).unwrap().value as usize, walks.len() % 7);
        assert_eq!(dp::sparse_dp(&model, &CountMod(7), &budget).unwrap().value as usize, walks.len() % 7);
    }
}

/// A tangle whose three bits lie anywhere in a wider mask, and elsewhere in each step.
struct Roaming(Tangle, Vec<[usize; 3]>);

impl MaskDp for Roaming {
    fn bits(&self) -> u32 {
        9
    }

    fn steps(&self) -> usize {
        self.1.len()
    }

    fn transitions(&self, step: usize, from: Mask, mut emit: impl FnMut(Mask, Gain)) {
        let (places, rest) = (self.1[step], from & !self.touches(step));
        let local = (0..3).map(|bit| (from >> places[bit] & 1) << bit).sum();
        self.0.transitions(step, local, |to, gain| {
            emit((0..3).fold(rest, |mask, bit| mask | (to >> bit & 1) << places[bit]), gain)
        });
    }

    fn forbidden(&self, step: usize) -> Mask {
        self.0.forbidden[step]
    }

    fn accepts(&self, last: Mask) -> bool {
        self.0.accepts(last)
    }
}

impl Profile for Roaming {
    fn touches(&self, step: usize) -> Mask {
        self.1[step].iter().map(|place| 1 << place).sum()
    }
}

#[test]
fn the_profile_engine_agrees_with_listing_in_every_semiring() {
    for seed in 0..400 {
        let (inner, mut random, budget) = (tangle(seed), Random::new(!seed), Budget::unlimited().with_witness());
        let places = inner.forbidden.iter().map(|_| [0, 3, 6].map(|first| first + random.below(3))).collect();
        let model = Roaming(inner, places);
        let walks = walks(&model);
        let least = walks.iter().map(|walk| walk.1).min();
        assert_best(dp::profile_dp(&model, &dp::MIN_32, &budget).unwrap(), least, &walks);
        assert_eq!(dp::profile_dp(&model, &CountExact, &budget).unwrap().value, walks.len().into());
        let ties = walks.iter().filter(|walk| Some(walk.1) == least).count() as u128;
        assert_eq!(
            dp::profile_dp(&model, &WithCount(dp::MIN, Count128), &budget).unwrap().value,
            least.map(|least| (least, ties))
        );
    }
}

#[test]
fn skipping_ahead_equals_stepping() {
    for seed in 0..200 {
        let (mut model, budget) = (tangle(seed), Budget::unlimited());
        model.forbidden = (0..seed as usize).map(|step| 1 << (step % model.period() * 4 + 2)).collect();
        let compiled = Transitions::compile(&model, &budget).unwrap();
        for prime in [CountMod(2), CountMod(1_000_000_007)] {
            assert_eq!(dp::recurrence(&model, &compiled, &prime, &budget), dp::sparse_dp(&model, &prime, &budget));
        }
        let best = WithCount(dp::MAX, CountMod(1000));
        assert_eq!(dp::matrix_power(&model, &compiled, &best, &budget), dp::sparse_dp(&model, &best, &budget));
    }
}

#[test]
fn overflow_is_an_error() {
    let doubling = |steps| Tangle { moves: vec![vec![vec![(0, 1 << 32); 2]]], forbidden: vec![0; steps] };
    let budget = Budget::unlimited();
    assert_eq!(dp::sparse_dp(&doubling(127), &Count128, &budget).unwrap().value, 1 << 127);
    assert_eq!(dp::sparse_dp(&doubling(128), &Count128, &budget).unwrap_err().reason(), &Reason::Overflow);
    assert_eq!(dp::sparse_dp(&doubling(200), &CountExact, &budget).unwrap().value.bits(), 201);
    assert_eq!(dp::sparse_dp(&doubling(3), &dp::MAX_32, &budget).unwrap_err().reason(), &Reason::Overflow);
    assert_eq!(dp::sparse_dp(&doubling(3), &dp::MAX, &budget).unwrap().value, Some(3 << 32));
}

/// The gain of the link between any two items, if there is one. The last is the outside.
struct Links(Vec<Vec<Option<Gain>>>);

impl TourDp for Links {
    fn items(&self) -> usize {
        self.0.len() - 1
    }

    fn links(&self, from: Option<usize>, to: Option<usize>, emit: impl FnMut(Gain)) {
        self.0[from.unwrap_or(self.items())][to.unwrap_or(self.items())].into_iter().for_each(emit);
    }
}

#[test]
fn tour_engines_agree_and_their_witnesses_have_the_stated_value() {
    for seed in 0..130 {
        let (mut random, items, budget) = (Random::new(seed), seed as usize % 13, Budget::unlimited().with_witness());
        let model = Links(
            (0..=items)
                .map(|_| (0..=items).map(|_| (random.below(3) > 0).then(|| random.below(9) as Gain - 4)).collect())
                .collect(),
        );
        let semiring = WithCount(dp::MIN_32, CountMod(97));
        let found =
            [dp::tour_dp(&model, &semiring, &budget).unwrap(), dp::sparse_tour_dp(&model, &semiring, &budget).unwrap()];
        assert_eq!(found[0].value, found[1].value);
        for solution in found {
            let total = solution.witness.map(|order| {
                assert!(order.len() == items && (0..items).all(|item| order.contains(&item)));
                [&[items], &order[..], &[items]].concat().windows(2).map(|leg| model.0[leg[0]][leg[1]].unwrap()).sum()
            });
            assert_eq!(total, solution.value.map(|best| best.0));
        }
    }
}

#[test]
fn every_seating_chart_is_legal_and_has_the_stated_size() {
    let (desk, plugin) = (crate::support::Desk::new(), crate::support::plugin("exam-seating"));
    for (seed, engine) in (0..24).zip(plugin.engines().collect::<Vec<_>>().into_iter().cycle()) {
        let input = plugin.small_input(seed, 9).unwrap();
        let line = &desk.solve(&format!("1014 -e {engine} --explain --json"), &input).json()[0];
        let charts = line["explanations"].as_array().unwrap().iter().map(|chart| chart.as_str().unwrap());
        let mut rooms = input.lines().filter(|line| line.contains(['.', 'x']));
        for (chart, answer) in charts.zip(line["answer"].as_str().unwrap().lines()) {
            let rows: Vec<String> =
                chart.lines().filter(|row| !row.contains(':')).map(|row| row.replace(' ', "")).collect();
            assert!(rows.iter().all(|row| Some(&*row.replace('S', ".")) == rooms.next()));
            let seats: Vec<_> = rows
                .iter()
                .enumerate()
                .flat_map(|(row, line)| line.match_indices('S').map(move |seat| (row, seat.0)))
                .collect();
            assert!(seats.iter().all(|a| seats.iter().all(|b| a.1.abs_diff(b.1) != 1 || a.0.abs_diff(b.0) > 1)));
            assert_eq!(seats.len().to_string(), answer);
        }
    }
}

#[test]
fn a_size_that_does_not_fit_is_refused_with_its_need_and_an_engine_that_works() {
    let desk = crate::support::Desk::new();
    desk.solve("1014 -e row-dp", format!("1\n1 24\n{}\n", ".".repeat(24)))
        .expect(3, "GiB for this case; try --engine matching");
    desk.solve("salesman --memory-limit 50M", format!("26\n{}", format!("{}\n", "1 ".repeat(26)).repeat(26)))
        .expect(3, "it needs 495.9 MiB");
}

#[test]
fn tsplib_layouts_and_metrics_are_read_and_other_features_named() {
    let desk = crate::support::Desk::new();
    let weight = |a: usize, b: usize| if a == b { 0 } else { 1 << (a.max(b) * (a.max(b) - 1) / 2 + a.min(b)) };
    for layout in [
        "FULL_MATRIX",
        "UPPER_ROW",
        "LOWER_ROW",
        "UPPER_DIAG_ROW",
        "LOWER_DIAG_ROW",
        "UPPER_COL",
        "LOWER_COL",
        "UPPER_DIAG_COL",
        "LOWER_DIAG_COL",
    ] {
        let cells = (0..25).map(|n| if layout.ends_with("COL") { (n % 5, n / 5) } else { (n / 5, n % 5) });
        let listed = cells.filter(|&(row, col)| {
            layout.starts_with('F')
                || if row == col { layout.contains("DIAG") } else { (row < col) == layout.starts_with('U') }
        });
        let numbers: String = listed.map(|(row, col)| format!("{} ", weight(row, col))).collect();
        let text = format!(
            "TYPE : TSP\nDIMENSION: 5\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {layout}\nEDGE_WEIGHT_SECTION\n{numbers}\nEOF\n"
        );
        // The tour 4 0 3 2 1.
        assert_eq!(desk.solve("salesman", text).out, format!("{}\n", 64 + 8 + 32 + 4 + 128), "{layout}");
    }
    let triangle = |metric: &str| {
        format!("DIMENSION: 3\nEDGE_WEIGHT_TYPE: {metric}\nNODE_COORD_SECTION\n1 0 0\n3 0 10.5\n2 1e1 0\n")
    };
    desk.solve("salesman", triangle("EUC_2D")).expect(0, &format!("{}\n", 10 + 11 + 15));
    desk.solve("salesman", triangle("ATT")).expect(0, &format!("{}\n", 4 + 4 + 5));
    desk.solve("salesman", "NAME: ".repeat(200_000)).expect(2, "at most 1 MiB");
    desk.solve("salesman", triangle("MAN_2D")).expect(2, "2:1: the TSPLIB feature `EDGE_WEIGHT_TYPE: MAN_2D`");
    desk.solve("salesman", triangle("ATT") + "FIXED_EDGES_SECTION\n1 2\n-1\n").expect(2, "FIXED_EDGES_SECTION");
    desk.solve("salesman", triangle("ATT").replace("3 0 10", "1 0 10")).expect(2, "expected a new city");
}

/// One bit, and a gain of 1 for setting it, which is forbidden in every second step.
struct Alternating(usize);

impl MaskDp for Alternating {
    fn bits(&self) -> u32 {
        1
    }

    fn steps(&self) -> usize {
        self.0
    }

    fn transitions(&self, _: usize, _: Mask, mut emit: impl FnMut(Mask, Gain)) {
        emit(0, 0);
        emit(1, 1);
    }

    fn forbidden(&self, step: usize) -> Mask {
        step.is_multiple_of(2).into()
    }

    fn accepts(&self, _: Mask) -> bool {
        true
    }
}

impl Periodic for Alternating {}

#[test]
fn no_engine_skips_periods_whose_forbidden_bits_differ() {
    let budget = Budget::unlimited();
    let transitions = dp::Transitions::compile(&Alternating(0), &budget).unwrap();
    let count = dp::CountMod(1_000_000_007);
    assert_eq!(dp::matrix_power(&Alternating(6), &transitions, &dp::MAX, &budget).unwrap().value, Some(3));
    assert_eq!(dp::recurrence(&Alternating(40), &transitions, &count, &budget).unwrap().value, 1 << 20);
    let endless = Alternating(1 << 40);
    for stop in [
        dp::matrix_power(&endless, &transitions, &count, &budget),
        dp::recurrence(&endless, &transitions, &count, &budget),
    ] {
        assert!(matches!(stop.unwrap_err().reason(), statewalk::Reason::Model(_)));
    }
}
