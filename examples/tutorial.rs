//! The puzzle of `docs/tutorial.md`: sort a row of cards by reversing stretches of it.

use statewalk::prelude::*;

/// The cards from left to right, counted from 0. The context is their number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cards {
    row: Vec<u8>,
}

impl SearchState for Cards {
    type Context = usize;
    type Move = (usize, usize);
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, &count: &usize, mut emit: impl FnMut((usize, usize), Cards, Unit)) {
        for end in 2..=count {
            for start in 0..end - 1 {
                let mut next = self.clone();
                next.row[start..end].reverse();
                emit((start, end), next, Unit);
            }
        }
    }

    fn is_goal(&self, _: &usize) -> bool {
        self.row.windows(2).all(|pair| pair[0] < pair[1])
    }
}

shape!(Cards, |&count| { row: Permutations::new(count) }, moves: Moves::Undoable);

/// Neighbours that do not belong together are a break, and a reversal mends at most two.
fn breaks(cards: &Cards, &count: &usize) -> u64 {
    let inner = cards.row.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) > 1).count();
    let outer = usize::from(cards.row[0] != 0) + usize::from(usize::from(cards.row[count - 1]) != count - 1);
    (inner + outer + 1) as u64 / 2
}

impl Undirected for Cards {
    fn goals(&count: &usize, mut emit: impl FnMut(Cards)) {
        emit(Cards { row: (0..count as u8).collect() });
    }
}

/// The plugin, and its case.
pub struct Puzzle {
    start: Cards,
    count: usize,
}

impl SearchProblem for Puzzle {
    type Case = Puzzle;
    type State = Cards;

    fn about() -> About {
        const SAMPLES: &[Sample] = &[Sample::new("nine", "9\n3 1 5 2 7 4 9 6 8\n", "8\n")];
        About::new("reversals", "Fewest reversals that sort a row of cards").samples(SAMPLES)
    }

    fn read(input: &mut impl Source) -> Result<Puzzle, InputError> {
        let count = input.len("N", 1..=9)?;
        input.end_line()?;
        let mut taken = Vec::new();
        let cards = input.each("card", count, |input, _| input.distinct("card", 1..=count.get(), &mut taken))?;
        let row = cards.into_iter().map(|card| card as u8 - 1).collect();
        Ok(Puzzle { start: Cards { row }, count: count.get() })
    }

    fn starts(puzzle: &Puzzle) -> (Vec<Cards>, &usize) {
        (vec![puzzle.start.clone()], &puzzle.count)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.shaped()
            .heuristic("breaks", breaks)
            .reversible()
            .draw(|puzzle, cards| Picture::new(1, puzzle.count, |at| Paint::Blue.cell(cards.row[at.col] + 1)))
    }
}

fn main() -> std::process::ExitCode {
    statewalk::cli::main([plugin!(Puzzle)])
}
