//! Take everyone up in the fewest elevator rides.
//!
//! For a set of people, fewer rides are always better, and then a lighter last ride. So each set keeps one pair, and
//! people board one at a time. Input: `n x`, then n weights.

use statewalk::dp::SubsetDp;
use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Elevator {
    most: u64,
    weights: Vec<u64>,
}

/// The number of rides, and who has gone up after each.
type Rides = Solution<Option<i64>>;

impl SubsetDp for Elevator {
    /// `rides << 32 | the last ride's load`
    type Value = u64;

    fn items(&self) -> usize {
        self.weights.len()
    }

    fn start(&self) -> u64 {
        1 << 32
    }

    #[inline(always)]
    fn take(&self, value: u64, _: Mask, person: usize) -> u64 {
        let weight = self.weights[person];
        // Filling the load with ones and adding 1 carries into the rides, and so begins an empty one.
        weight + if (value & low_bits(32)) + weight <= self.most { value } else { (value | low_bits(32)) + 1 }
    }
}

/// The second opinion, in 3^n steps: each step is a whole ride, which takes the first person who is waiting.
impl MaskDp for Elevator {
    fn bits(&self) -> u32 {
        self.items() as u32
    }

    fn steps(&self) -> usize {
        self.items()
    }

    fn transitions(&self, _: usize, gone: Mask, mut emit: impl FnMut(Mask, Gain)) {
        let waiting = low_bits(self.items()) & !gone;
        let first = waiting & waiting.wrapping_neg();
        let rides = subsets(waiting ^ first).map(|others| others | first);
        rides
            .filter(|&ride| ones(ride).map(|person| self.weights[person]).sum::<u64>() <= self.most)
            .for_each(|ride| emit(gone | ride, (ride != 0).into()));
    }

    fn accepts(&self, gone: Mask) -> bool {
        gone == low_bits(self.items())
    }
}

impl Elevator {
    /// The rides that the best order of boarding fills.
    fn rides(&self, best: Solution<u64, Vec<usize>>) -> Rides {
        let mut gone = vec![0; (best.value >> 32) as usize];
        let mut value = self.start();
        for &person in best.witness.iter().flatten() {
            value = self.take(value, 0, person);
            gone[(value >> 32) as usize - 1..].iter_mut().for_each(|people| *people |= 1 << person);
        }
        Solution::new(Some(gone.len() as i64), Some(gone))
    }

    fn replay(&self, best: &Rides, film: &mut Film) {
        let gone = best.witness.as_deref().unwrap_or_default();
        let rides = [0].iter().chain(gone).zip(gone).map(|(before, after)| after ^ before);
        let rides: Vec<Mask> = rides.filter(|&ride| ride != 0).collect();
        let fullest = rides.iter().map(|ride| ride.count_ones() as usize).max().unwrap_or(0);
        film.steps(rides.len(), |done| {
            Picture::new(rides.len(), fullest, |at| {
                let person = rides[..done].get(at.row).and_then(|&ride| ones(ride).nth(at.col));
                person.map(|person| Paint::nth(at.row).cell(self.weights[person])).unwrap_or_default()
            })
            .caption(format_args!("rides: {done}"))
        });
    }
}

impl DpProblem for Elevator {
    type Case = Elevator;
    type Kind = Masks;
    type Semiring = Min;

    fn about() -> About {
        About::new("elevator-rides", "Fewest elevator rides that take everyone up")
            .alias("1653")
            .format("`n x`, then n weights of at most x", "the fewest rides that each weigh at most x")
            .samples(samples!["greedy-fails", "one-each"])
    }

    fn read(input: &mut impl Source) -> Result<Elevator, InputError> {
        input.ignore_line_breaks();
        let count = input.len("n", limit(1..=20).capacity(1..=28))?;
        let most = input.int("x", 1..=1_000_000_000)?;
        input.end_line()?;
        Ok(Elevator { most, weights: input.line("weight", count, 1..=most)? })
    }

    fn semiring(_: &Elevator) -> Min {
        MIN
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan.by_subsets(Elevator::rides)
            .capacity(&["sparse-dp", "dense-dp"], "up to 14 people", |elevator| elevator.items() <= 14)
            .replay(Elevator::replay)
    }
}
