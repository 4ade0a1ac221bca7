//! A false declaration of a DP is caught by the run that relies on it, and skipping by period is exact.

use statewalk::dp::{Forbidden, Transitions};
use statewalk::prelude::*;

use crate::support::{Random, Scale, is_caught};

/// Each step sets or clears one bit, and gains by setting it.
#[derive(Clone)]
struct Switches {
    bits: u32,
    steps: usize,
    gain: Gain,
    /// Where a step gains one more.
    flaw: Option<Scale>,
    holes: Forbidden,
    /// What it says of them.
    declared: Option<Forbidden>,
}

impl Switches {
    fn new(bits: u32, steps: usize) -> Switches {
        Switches { bits, steps, gain: 1, flaw: None, holes: Forbidden::none(), declared: None }
    }
}

impl MaskDp for Switches {
    fn bits(&self) -> u32 {
        self.bits
    }

    fn steps(&self) -> usize {
        self.steps
    }

    fn transitions(&self, step: usize, from: Mask, mut emit: impl FnMut(Mask, Gain)) {
        let is_flawed =
            self.flaw.is_some_and(|scale| step >= self.period() && scale.is_flawed(step as u32, from as u32));
        emit(from & !self.touches(step), 0);
        emit(from | self.touches(step), self.gain + Gain::from(is_flawed));
    }

    fn forbidden(&self, step: usize) -> Mask {
        self.holes.at(step)
    }

    fn accepts(&self, _: Mask) -> bool {
        true
    }
}

impl Periodic for Switches {
    fn period(&self) -> usize {
        self.bits as usize
    }

    fn forbidden_bits(&self) -> Option<Forbidden> {
        self.declared.clone()
    }
}

impl Profile for Switches {
    fn touches(&self, step: usize) -> Mask {
        1 << (step % self.bits as usize)
    }
}

fn compiled(model: &Switches) -> Transitions {
    Transitions::compile(model, &Budget::unlimited()).unwrap()
}

#[test]
fn transitions_that_do_not_repeat_or_read_another_bit_are_caught() {
    let budget = &Budget::unlimited();
    let small = &Switches { flaw: Some(Scale::Small), ..Switches::new(4, 20) };
    is_caught(
        dp::row_dp(small, &compiled(small), &MAX, budget),
        "not `Periodic`*from 0b11 differ between steps 2 and 6",
    );
    is_caught(dp::matrix_power(small, &compiled(small), &MAX, budget), "not `Periodic`");
    is_caught(dp::profile_dp(small, &MAX, budget), "step 6 reads a bit of 0b11 that `touches` leaves out");

    let large = &Switches { flaw: Some(Scale::Large), ..Switches::new(10, 10_000) };
    is_caught(dp::row_dp(large, &compiled(large), &MAX, budget), "not `Periodic`");
    is_caught(dp::profile_dp(&Switches { bits: 12, ..large.clone() }, &MAX, budget), "`touches` leaves out");
}

#[test]
fn transitions_of_other_rules_are_caught() {
    let model = Switches::new(4, 1_000_000);
    let other = compiled(&Switches { gain: 2, ..model.clone() });
    is_caught(dp::row_dp(&model, &other, &MAX, &Budget::unlimited()), "the key of `periodic`");
    is_caught(dp::matrix_power(&model, &other, &MAX, &Budget::unlimited()), "the key of `periodic`");
}

#[test]
fn one_hole_in_a_very_long_walk_is_not_skipped() {
    let budget = &Budget::unlimited();
    let holes = Forbidden::none().except(1_000_000_000_000, 0b01);
    let model = &Switches { declared: Some(holes.clone()), holes, ..Switches::new(2, 2_000_000_000_000) };
    assert_eq!(dp::matrix_power(model, &compiled(model), &MAX, budget).unwrap().value, Some(2_000_000_000_000 - 1));

    let invented = &Switches { holes: Forbidden::none(), ..model.clone() };
    is_caught(
        dp::matrix_power(invented, &compiled(model), &MAX, budget),
        "step 1000000000000*`Periodic::forbidden_bits`",
    );
    let forgotten = &Switches { holes: Forbidden::repeating([0, 0, 0, 1]), ..model.clone() };
    is_caught(dp::matrix_power(forgotten, &compiled(model), &MAX, budget), "the forbidden bits of step");
}

#[test]
fn skipping_over_exceptions_agrees_with_taking_every_step() {
    let budget = &Budget::unlimited();
    let count = &CountMod(1_000_000_007);
    let mut random = Random::new(24);
    for _ in 0..200 {
        let steps = random.below(120);
        let mut holes =
            Forbidden::repeating((0..[0, 1, 3][random.below(3)]).map(|_| (random.below(8) & random.below(8)) as Mask));
        for _ in 0..random.below(5) {
            holes = holes.except(random.below(steps + 3), random.below(8) as Mask);
        }
        let model = &Switches { declared: Some(holes.clone()), holes, ..Switches::new(3, steps) };
        let wanted = dp::sparse_dp(model, count, budget).unwrap().value;
        assert_eq!(dp::matrix_power(model, &compiled(model), count, budget).unwrap().value, wanted);
        assert_eq!(dp::recurrence(model, &compiled(model), count, budget).unwrap().value, wanted);
    }
}

impl DpProblem for Switches {
    type Case = Switches;
    type Kind = Masks;
    type Semiring = Max;

    fn about() -> About {
        About::new("switches", "")
    }

    fn read(input: &mut impl Source) -> Result<Switches, InputError> {
        Ok(Switches { gain: input.int("gain", 1..=9)?, ..Switches::new(3, 10) })
    }

    fn semiring(_: &Switches) -> Max {
        MAX
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan.by_cell(|_| Switches::new(3, 10), |_, masks| masks)
    }
}

#[test]
fn a_second_model_of_other_gains_is_caught() {
    let solve = |input: &[u8]| plugin!(Switches).solve(input, "profile-dp", &Budget::unlimited());
    assert_eq!(solve(b"1").unwrap(), "10\n");
    is_caught(solve(b"2"), "`by_cell` gives 10, but the case's own transitions give 20");
}
