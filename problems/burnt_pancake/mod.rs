//! Sort a stack of pancakes by flipping its top part, so that each ends with its burnt side down.
//!
//! A flip parts only one pair of neighbours, so the pairs that do not belong together are a lower bound.
//! Input: `N`, then the sizes 1 to N from the top down, each negative if its burnt side is up.

use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Pancakes {
    start: Stack,
    count: usize,
}

/// Burnt pancakes, the top one first: each one's size from 1, negative if its burnt side is up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stack(pub Vec<i8>);

impl SearchState for Stack {
    type Context = usize;
    type Move = usize;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, &count: &usize, mut emit: impl FnMut(usize, Stack, Unit)) {
        for flipped in 1..=count {
            let mut next = self.clone();
            next.0[..flipped].reverse();
            for pancake in &mut next.0[..flipped] {
                *pancake = -*pancake;
            }
            emit(flipped, next, Unit);
        }
    }

    #[inline]
    fn is_goal(&self, _: &usize) -> bool {
        self.0.iter().zip(1..).all(|(&pancake, size)| pancake == size)
    }
}

shape!(Stack, |&count| { 0: SignedPermutations::new(count) }, moves: Moves::Undoable);

impl Undirected for Stack {
    fn goals(&count: &usize, mut emit: impl FnMut(Stack)) {
        emit(Stack((1..=count as i8).collect()));
    }
}

/// The neighbours that do not lie as in a sorted stack, or in one that is upside down. The plate is the largest pancake.
fn gaps(stack: &Stack, &count: &usize) -> u64 {
    let inner = stack.0.windows(2).filter(|pair| pair[1] != pair[0] + 1).count();
    inner as u64 + u64::from(stack.0[count - 1] != count as i8)
}

fn draw(case: &Pancakes, stack: &Stack) -> Picture {
    Picture::new(case.count, case.count, |at| {
        let pancake = stack.0[at.row];
        let paint = if pancake < 0 { Paint::Red } else { Paint::Orange };
        match at.col {
            0 => paint.cell(pancake),
            col if col < pancake.unsigned_abs().into() => paint.cell('='),
            _ => Cell::default(),
        }
    })
}

impl SearchProblem for Pancakes {
    type Case = Pancakes;
    type State = Stack;

    fn about() -> About {
        About::new("burnt-pancake", "Fewest flips that sort a stack of burnt pancakes")
            .format("`N`, then the sizes 1 to N, top first, each negative if its burnt side is up", "the fewest flips")
            .samples(samples!["five", "turned-over"])
    }

    fn read(input: &mut impl Source) -> Result<Pancakes, InputError> {
        input.ignore_line_breaks();
        let count = input.len("N", 1..=12)?;
        input.end_line()?;
        let largest = count.get() as i8;
        let mut taken = vec![0];
        let pancakes = input.each("pancake", count, |input, _| {
            let pancake = input.int("size", -largest..=largest)?;
            if taken.contains(&pancake.abs()) {
                return Err(input
                    .error(format!("expected each of 1 to {largest} once, with a sign or without, found {pancake}")));
            }
            taken.push(pancake.abs());
            Ok(pancake)
        })?;
        Ok(Pancakes { start: Stack(pancakes), count: count.get() })
    }

    /// Sizes that are drawn one by one would nearly always repeat.
    fn generate(dice: &mut impl Source) -> Result<Option<String>, InputError> {
        let count = dice.len("N", 1..=12)?;
        let mut taken = Vec::new();
        let pancakes = dice.each("pancake", count, |dice, _| {
            let size = dice.distinct("size", 1..=count.get(), &mut taken)?;
            Ok(format!("{}{size}", if dice.coin("burnt side up") { "-" } else { "" }))
        })?;
        Ok(Some(format!("{}\n{}\n", count.get(), pancakes.join(" "))))
    }

    fn starts(case: &Pancakes) -> (Vec<Stack>, &usize) {
        (vec![case.start.clone()], &case.count)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.shaped()
            .reversible()
            .solvable(|_| true)
            .heuristic("gap", gaps)
            .name_moves(|_, flipped| format!("flip {flipped}"))
            .draw(draw)
    }
}
