//! The engines with wide gains, against listing every walk, partition or tour.

use statewalk::dp::{Natural, WithCount};
use statewalk::prelude::*;
use statewalk::{Reason, dp::MAX_32};

use crate::support::{Desk, Random, on_threads};

/// The gain for a choice, or none: the same whenever it is asked for.
pub fn gain_of(seed: u64, choice: u64, refusals_in_ten: usize) -> Option<Gain> {
    let mut dice = Random::new(seed << 40 ^ choice.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    // Few different gains make ties.
    (dice.below(10) >= refusals_in_ten).then(|| (dice.below(5) as Gain - 2) * 3_000_000_000)
}

/// Holds an engine to the total gains of all that there is, in each semiring. `gain` checks a witness and adds it up.
macro_rules! agrees {
    ($engine:path, $model:expr, $totals:expr, $gain:expr) => {{
        let totals: &[Gain] = $totals;
        let budget = Budget::unlimited().with_witness();
        let best = totals.iter().copied().max();
        let most = $engine($model, &MAX, &budget).unwrap();
        let least = $engine($model, &MIN, &budget).unwrap();
        let count = $engine($model, &CountMod(7), &budget).unwrap();
        assert_eq!((most.value, least.value), (best, totals.iter().copied().min()));
        assert_eq!(count.value as usize, totals.len() % 7);
        assert_eq!(most.witness.as_deref().map($gain), best);
        assert_eq!(least.witness.as_deref().map($gain), least.value);
        assert_eq!(count.witness.as_deref().map($gain), best);
        let ties = totals.iter().filter(|&&total| Some(total) == best).count() as u128;
        let both = $engine($model, &WithCount(MAX, Count::EXACT), &Budget::unlimited()).unwrap();
        assert_eq!(both.value, best.map(|best| (best, Natural::from(ties))));
    }};
}
pub(crate) use agrees;

/// Each step adds to one of three digits.
struct Dials {
    seed: u64,
    steps: usize,
    base: u8,
    shape_base: u8,
}

impl LayeredDp for Dials {
    type State = Vec<u8>;

    fn steps(&self) -> usize {
        self.steps
    }

    fn start(&self) -> Vec<u8> {
        vec![0, 1, 0]
    }

    fn transitions(&self, step: usize, from: &Vec<u8>, mut emit: impl FnMut(Vec<u8>, Gain)) {
        for turn in 0..6 {
            let mut next = from.clone();
            next[turn % 3] = (from[turn % 3] + [1, 3][turn / 3]) % self.base;
            let choice = u64::from_le_bytes([from[0], from[1], from[2], step as u8, turn as u8, 0, 0, 0]);
            gain_of(self.seed, choice, 4).into_iter().for_each(|gain| emit(next.clone(), gain));
        }
    }

    fn accepts(&self, last: &Vec<u8>) -> bool {
        last[0] != last[2]
    }
}

impl ShapedDp for Dials {
    type Shape = Digits<Vec<u8>>;

    fn shape(&self) -> Self::Shape {
        Digits::new(3, self.shape_base.into())
    }

    fn parts(state: &Vec<u8>) -> Vec<u8> {
        state.clone()
    }

    fn from_parts(parts: Vec<u8>) -> Vec<u8> {
        parts
    }
}

/// Every walk, with its total gain.
fn walks(model: &Dials) -> Vec<(Vec<Vec<u8>>, Gain)> {
    let mut walks = vec![(vec![model.start()], 0)];
    for step in 0..model.steps {
        for (states, total) in std::mem::take(&mut walks) {
            model.transitions(step, &states[step], |next, gain| {
                walks.push(([&states[..], &[next]].concat(), total + gain))
            });
        }
    }
    walks.retain(|(states, _)| model.accepts(&states[model.steps]));
    walks
}

#[test]
fn layered_engines_agree_with_listing_every_walk() {
    for seed in 0..40 {
        let base = 5 + seed as u8 % 3;
        let model = Dials { seed, steps: seed as usize % 8, base, shape_base: base };
        let walks = walks(&model);
        let totals = Vec::from_iter(walks.iter().map(|walk| walk.1));
        let gain = |states: &[Vec<u8>]| walks.iter().find(|walk| walk.0[1..] == *states).unwrap().1;
        agrees!(dp::hashed_dp, &model, &totals, gain);
        agrees!(dp::ranked_dp, &model, &totals, gain);
    }
}

#[test]
fn wide_layers_give_the_same_walk_on_any_number_of_threads() {
    let model = Dials { seed: 1, steps: 36, base: 27, shape_base: 27 };
    let budget = Budget::unlimited().with_witness();
    let both = WithCount(MAX, Count128);
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        on_threads(threads, || {
            [dp::hashed_dp(&model, &both, &budget), dp::ranked_dp(&model, &both, &budget)].map(Result::unwrap)
        })
    });
    assert!(one == two && one == eight && one[0].value == one[1].value && one[0].witness.is_some());
}

#[test]
fn a_state_outside_its_shape_is_an_error() {
    let model = Dials { seed: 1, steps: 6, base: 7, shape_base: 6 };
    let error = dp::ranked_dp(&model, &MAX, &Budget::unlimited()).unwrap_err();
    assert!(error.to_string().contains("does not fit its shape"), "{error}");
}

struct Items {
    seed: u64,
    count: usize,
    scale: Gain,
}

impl PartitionDp for Items {
    fn items(&self) -> usize {
        self.count
    }

    fn gain(&self, group: Mask) -> Option<Gain> {
        gain_of(self.seed, group, self.seed as usize % 8).map(|gain| gain * self.scale)
    }
}

impl TourDp for Items {
    fn items(&self) -> usize {
        self.count
    }

    fn links(&self, from: Option<usize>, to: Option<usize>, emit: impl FnMut(Gain)) {
        let choice = from.map_or(0, |from| from + 1) * 100 + to.map_or(0, |to| to + 1);
        gain_of(self.seed, choice as u64, 2).map(|gain| gain * self.scale).into_iter().for_each(emit);
    }
}

impl Items {
    fn groups_gain(&self, groups: &[Mask]) -> Option<Gain> {
        assert_eq!(groups.iter().sum::<Mask>(), low_bits(self.count));
        assert_eq!(groups.iter().map(|group| group.count_ones() as usize).sum::<usize>(), self.count);
        groups.iter().map(|&group| self.gain(group)).sum()
    }

    fn tour_gain(&self, order: &[usize]) -> Option<Gain> {
        assert!(order.len() == self.count && order.iter().map(|item| 1 << item).sum::<Mask>() == low_bits(self.count));
        let stops = Vec::from_iter([None].into_iter().chain(order.iter().copied().map(Some)).chain([None]));
        let link = |pair: &[Option<usize>]| {
            let mut found = None;
            self.links(pair[0], pair[1], |gain| found = Some(gain));
            found
        };
        stops.windows(2).map(link).sum()
    }
}

#[test]
fn partitions_agree_with_listing_them() {
    for seed in 0..30 {
        let model = Items { seed, count: seed as usize % 9, scale: 1 };
        let mut partitions: Vec<Vec<Mask>> = vec![Vec::new()];
        for item in 0..model.count {
            for groups in std::mem::take(&mut partitions) {
                for place in 0..=groups.len() {
                    let mut next = groups.clone();
                    next.resize(groups.len().max(place + 1), 0);
                    next[place] |= 1 << item;
                    partitions.push(next);
                }
            }
        }
        let totals = Vec::from_iter(partitions.iter().filter_map(|groups| model.groups_gain(groups)));
        agrees!(dp::partition_dp, &model, &totals, |groups| model.groups_gain(groups).unwrap());
    }
    for threads in [1, 2, 8] {
        let all = Items { seed: 0, count: 15, scale: 1 };
        let bell = on_threads(threads, || dp::partition_dp(&all, &CountMod(1 << 31), &Budget::unlimited()));
        assert_eq!(bell.unwrap().value, 1_382_958_545);
    }
}

#[test]
fn wide_tours_agree_with_listing_them() {
    for seed in 0..21 {
        let model = Items { seed, count: seed as usize % 7, scale: 1 };
        let orders = (0..factorial(model.count)).map(|rank| Permutation::unrank(model.count, rank));
        let totals =
            orders.filter_map(|order| model.tour_gain(&Vec::from_iter((0..model.count).map(|at| order.at(at)))));
        agrees!(dp::tour_dp, &model, &Vec::from_iter(totals), |order| model.tour_gain(order).unwrap());
    }
}

impl DpProblem for Items {
    type Case = Items;
    type Kind = Tours;
    type Semiring = Min;

    fn about() -> About {
        About::new("items", "A tour with random links")
    }

    fn read(input: &mut impl Source) -> Result<Items, InputError> {
        Ok(Items { seed: input.int("seed", 0..=99)?, count: input.len("n", 0..=8)?.get(), scale: 1 })
    }

    fn semiring(_: &Items) -> Min {
        MIN
    }
}

#[test]
fn a_gain_or_a_total_that_does_not_fit_is_an_overflow() {
    let budget = Budget::unlimited();
    let dials = Dials { seed: 0, steps: 3, base: 5, shape_base: 5 };
    let items = Items { seed: 0, count: 6, scale: 1 };
    let huge = Items { scale: 1_500_000_000, ..items };
    let stops = [
        dp::hashed_dp(&dials, &MAX_32, &budget).err(),
        dp::ranked_dp(&dials, &dp::MIN_32, &budget).err(),
        dp::partition_dp(&items, &dp::MIN_32, &budget).err(),
        dp::tour_dp(&items, &dp::MIN_32, &budget).err(),
        dp::partition_dp(&huge, &MAX, &budget).err(),
        dp::tour_dp(&huge, &MIN, &budget).err(),
        dp::tour_dp(&huge, &Count128, &budget.clone().with_witness()).err(),
    ];
    assert!(stops.iter().all(|stop| stop.as_ref().map(Stop::reason) == Some(&Reason::Overflow)), "{stops:?}");
}

#[test]
fn the_plugins_of_the_manual_pass_their_checks() {
    plugin!(Items).check();
    let desk = Desk::new();
    desk.example("shifts", "check").expect(0, "ok");
    desk.example("assignment", "check").expect(0, "ok");
    // Two days of work, a rest, and the best job again.
    desk.write("days.in", "4 2\n9000000000 1 1\n9000000000 8000000000 1\n1 1 5\n9000000000 1 1\n");
    assert_eq!(desk.example("shifts", "solve shifts days.in").out, "26000000000\n");
}

#[test]
fn a_symmetric_matrix_is_held_to_its_mirror_image() {
    let desk = Desk::new();
    desk.solve("grouping", "3\n0 1 2\n1 0 3\n2 4 0\n").expect(2, "case.txt:4:3: expected 3, as in row 2, column 3");
    desk.solve("grouping", "2\n0 1\n1 5\n").expect(2, "case.txt:3:3").expect(2, "diagonal");
}
