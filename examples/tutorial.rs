//! The puzzle of `docs/tutorial.md`: sort a row of cards by reversing stretches of it.

use statewalk::Sample;
use statewalk::prelude::*;

/// The first draft: the cards in a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Listed(Vec<u8>);

impl SearchState for Listed {
    type Context = ();
    type Move = (usize, usize);
    type Cost = Unit;

    fn successors(&self, _: &(), mut emit: impl FnMut((usize, usize), Listed, Unit)) {
        for end in 2..=self.0.len() {
            for start in 0..end - 1 {
                let mut cards = self.0.clone();
                cards[start..end].reverse();
                emit((start, end), Listed(cards), Unit);
            }
        }
    }

    fn is_goal(&self, _: &()) -> bool {
        self.0.is_sorted()
    }
}

const SAMPLES: &[Sample] = &[Sample::new("nine", "9\n3 1 5 2 7 4 9 6 8\n", "8\n")];

impl SearchProblem for Listed {
    type Case = Listed;
    type State = Listed;

    fn about() -> About {
        About::new("draft", "Fewest reversals that sort a row of cards").samples(SAMPLES)
    }

    fn read(input: &mut impl Source) -> Result<Listed, InputError> {
        let count = input.len("N", 1..=9)?;
        input.end_line()?;
        let mut taken = Vec::new();
        let cards = input.each("card", count, |input, _| input.distinct("card", 1..=count.get(), &mut taken))?;
        Ok(Listed(cards.into_iter().map(|card| card as u8 - 1).collect()))
    }

    fn starts(cards: &Listed) -> (Vec<Listed>, &()) {
        (vec![cards.clone()], &())
    }
}

/// The cards in one word. The context is their number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Packed(Permutation);

impl SearchState for Packed {
    type Context = usize;
    type Move = usize; // 100 * the first place + the last, counted from 1
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, &count: &usize, mut emit: impl FnMut(usize, Packed, Unit)) {
        for end in 2..count + 1 {
            let flipped = self.0.reverse_prefix(end);
            for start in 0..end - 1 {
                let cards = flipped.reverse_prefix(end - start).reverse_prefix(end);
                emit(100 * (start + 1) + end, Packed(cards), Unit);
            }
        }
    }

    #[inline(always)]
    fn is_goal(&self, _: &usize) -> bool {
        self.0 == Permutation::IDENTITY
    }
}

impl Rank for Packed {
    fn rank_count(&count: &usize) -> u64 {
        factorial(count)
    }

    #[inline(always)]
    fn rank(&self, &count: &usize) -> u64 {
        self.0.rank(count)
    }
}

/// Neighbours that do not belong together are a break, and a reversal mends at most two.
#[inline(always)]
fn breaks(cards: &Packed, &count: &usize) -> u64 {
    let inner = (0..count).filter(|&place| cards.0.at(place).abs_diff(cards.0.at(place + 1)) > 1).count();
    (inner as u64 + u64::from(cards.0.at(0) != 0) + 1) >> 1
}

struct Reversals {
    start: Packed,
    count: usize,
}

impl SearchProblem for Reversals {
    type Case = Reversals;
    type State = Packed;

    fn about() -> About {
        About::new("reversals", "Fewest reversals that sort a row of cards").samples(SAMPLES)
    }

    fn read(input: &mut impl Source) -> Result<Reversals, InputError> {
        let Listed(cards) = Listed::read(input)?;
        Ok(Reversals { start: Packed(Permutation::from_items(&cards)), count: cards.len() })
    }

    fn starts(row: &Reversals) -> (Vec<Packed>, &usize) {
        (vec![row.start], &row.count)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.ranked()
            .heuristic("breaks", breaks)
            .solvable(|_| true)
            .draw(|row, cards| Picture::new(1, row.count, |at| Paint::Blue.cell(cards.0.at(at.col) + 1)))
    }
}

fn main() -> std::process::ExitCode {
    statewalk::cli::main([plugin!(Listed), plugin!(Reversals)])
}
