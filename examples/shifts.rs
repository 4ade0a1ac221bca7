//! Choose a job or a rest for each day, for the greatest pay. No job is done twice running, and at most K days in a row
//! are worked. Input: `N K`, then for each of N days the pay of its three jobs.

use statewalk::prelude::*;

struct Offers {
    pay: Grid<Gain>,
    most_in_a_row: u8,
}

/// All that a day hands to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Worker {
    /// From 1; 0 after a rest.
    last_job: u8,
    days_in_a_row: u8,
}

const RESTED: Worker = Worker { last_job: 0, days_in_a_row: 0 };

impl LayeredDp for Offers {
    type State = Worker;

    fn steps(&self) -> usize {
        self.pay.rows()
    }

    fn start(&self) -> Worker {
        RESTED
    }

    #[inline]
    fn transitions(&self, day: usize, worker: &Worker, mut emit: impl FnMut(Worker, Gain)) {
        emit(RESTED, 0);
        for (job, &pay) in (1..).zip(self.pay.row(day)) {
            if job != worker.last_job && worker.days_in_a_row < self.most_in_a_row {
                emit(Worker { last_job: job, days_in_a_row: worker.days_in_a_row + 1 }, pay);
            }
        }
    }

    fn accepts(&self, _: &Worker) -> bool {
        true
    }
}

shape!(Worker for Offers, |offers| { last_job: 0..=3, days_in_a_row: 0..=offers.most_in_a_row });

impl DpProblem for Offers {
    type Case = Offers;
    type Kind = Layers;
    type Semiring = Max;

    fn about() -> About {
        About::new("shifts", "The greatest pay, with rests and without a job twice running")
    }

    fn read(input: &mut impl Source) -> Result<Offers, InputError> {
        let days = input.len("N", 1..=10_000)?;
        let most_in_a_row = input.int("K", 1..=100)?;
        input.end_line()?;
        Ok(Offers { pay: input.grid(days, 3, |input, _| input.int("pay", 0..=10i64.pow(12)))?, most_in_a_row })
    }

    fn semiring(_: &Offers) -> Max {
        MAX
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan.shaped()
    }
}

fn main() -> std::process::ExitCode {
    statewalk::cli::main([plugin!(Offers)])
}
