use std::ops::ControlFlow;

use statewalk::{Budget, Reason, Simulation, sim};

use crate::support::Random;

/// Follows a table of successors, and ends where that leads outside.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Walker(usize);

impl Simulation for Walker {
    type Context = Vec<usize>;
    type Event = usize;
    type Outcome = ();

    fn step(&mut self, next: &Vec<usize>, mut emit: impl FnMut(&Self, usize)) -> ControlFlow<()> {
        self.0 = next[self.0];
        emit(self, self.0);
        if self.0 < next.len() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

#[test]
fn a_jump_equals_plain_stepping() {
    for seed in 0..500 {
        let mut random = Random::new(seed);
        let size = 1 + random.below(300);
        let next: Vec<usize> = (0..size).map(|_| random.below(size + 1)).collect();
        let (cap, budget) = (random.below(3000) as u64 >> random.below(10), Budget::unlimited());
        let (mut at, mut steps) = (0, 0);
        while steps < cap && at < size {
            (at, steps) = (next[at], steps + 1);
        }
        for engine in [sim::stepwise, sim::jump] {
            let run = engine(Walker(0), &next, cap, &budget).unwrap();
            assert_eq!((run.state.0, run.steps, run.outcome.is_some()), (at, steps, at == size));
        }
        let ended = sim::detect_cycle(Walker(0), &next, cap, &budget).unwrap().ended_in();
        assert_eq!(ended, (at == size).then_some(steps));
    }
}

#[test]
fn a_run_that_finds_no_cycle_in_its_budget_says_so() {
    let ring: Vec<usize> = (1..100_000).chain([0]).collect();
    let stop = sim::jump(Walker(0), &ring, u64::MAX, &Budget::unlimited().with_states(5000)).err().unwrap();
    assert!(matches!(stop.reason(), Reason::States { .. }) && stop.to_string().contains("no cycle"));
    assert_eq!(sim::jump(Walker(0), &ring, u64::MAX, &Budget::unlimited()).unwrap().state, Walker(51_615));
}

#[test]
fn a_total_keeps_growing_over_skipped_cycles() {
    let (next, budget) = (vec![1, 2, 3, 4, 2], Budget::unlimited());
    let total = |steps| sim::jump_with_total(Walker(0), &next, steps, |at| at as i64, &budget).unwrap().1;
    for steps in 0..100 {
        assert_eq!(
            total(steps),
            [1].into_iter().chain([2, 3, 4].into_iter().cycle()).take(steps as usize).sum::<i128>()
        );
    }
    assert_eq!(total(10u64.pow(18)), 3 * 10i128.pow(18) - 2);
}

#[test]
fn stats_give_the_start_and_length_of_the_cycle() {
    let blinker_and_speck =
        "8 8 1000\n........\n.###....\n........\n........\n........\n.....#..\n........\n........\n";
    crate::support::Desk::new()
        .solve("life --stats", blinker_and_speck)
        .expect(0, "starts after 1 steps, and is 2 long");
}
