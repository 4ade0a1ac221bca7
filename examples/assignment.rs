//! Give each of N workers one of N jobs, at the least total cost. Input: `N`, then each worker's N costs.
//!
//! The workers choose in turn, so the jobs that are taken tell whose turn it is.

use statewalk::dp::SubsetDp;
use statewalk::prelude::*;

struct Costs(Grid<Gain>);

impl SubsetDp for Costs {
    type Value = Gain;

    fn items(&self) -> usize {
        self.0.rows()
    }

    fn start(&self) -> Gain {
        0
    }

    #[inline(always)]
    fn take(&self, cost: Gain, taken: Mask, job: usize) -> Gain {
        cost + self.0[Point::new(taken.count_ones() as usize, job)]
    }
}

impl MaskDp for Costs {
    fn bits(&self) -> u32 {
        self.items() as u32
    }

    fn steps(&self) -> usize {
        self.items()
    }

    fn transitions(&self, _: usize, taken: Mask, mut emit: impl FnMut(Mask, Gain)) {
        ones(low_bits(self.items()) & !taken).for_each(|job| emit(taken | 1 << job, self.take(0, taken, job)));
    }

    fn accepts(&self, _: Mask) -> bool {
        true
    }
}

/// The jobs that are taken after each worker.
fn masks(order: Vec<usize>) -> Vec<Mask> {
    (1..=order.len()).map(|workers| order[..workers].iter().map(|job| 1 << job).sum()).collect()
}

impl DpProblem for Costs {
    type Case = Costs;
    type Kind = Masks;
    type Semiring = Min;

    fn about() -> About {
        About::new("assignment", "The cheapest way to give each worker a job")
    }

    fn read(input: &mut impl Source) -> Result<Costs, InputError> {
        let count = input.len("N", 1..=24)?;
        input.end_line()?;
        Ok(Costs(input.grid(count, count, |input, _| input.int("cost", 0..=1_000_000))?))
    }

    fn semiring(_: &Costs) -> Min {
        MIN
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan.by_subsets(|_, best| Solution::new(Some(best.value), best.witness.map(masks)))
    }
}

fn main() -> std::process::ExitCode {
    statewalk::cli::main([plugin!(Costs)])
}
