//! Sort a 3 x 3 grid of the numbers 1 to 9 by swapping side neighbours.
//!
//! A state is a packed permutation, and every swap undoes itself. Input: three lines of three numbers.

use std::fmt;

use statewalk::prelude::*;

/// The plugin, and a position of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SwapGame(Permutation);

/// The two numbers that change places, counted from 0.
#[derive(Clone, Copy)]
pub struct Swap(usize, usize);

const NEIGHBOURS: [(usize, usize); 12] =
    [(0, 1), (1, 2), (3, 4), (4, 5), (6, 7), (7, 8), (0, 3), (1, 4), (2, 5), (3, 6), (4, 7), (5, 8)];

impl SearchState for SwapGame {
    type Context = ();
    type Move = Swap;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, _: &(), mut emit: impl FnMut(Swap, Self, Unit)) {
        for (a, b) in NEIGHBOURS {
            emit(Swap(self.0.at(a), self.0.at(b)), SwapGame(self.0.swap(a, b)), Unit);
        }
    }

    #[inline(always)]
    fn is_goal(&self, _: &()) -> bool {
        self.0 == Permutation::IDENTITY
    }
}

impl Rank for SwapGame {
    fn rank_count(_: &()) -> u64 {
        factorial(9)
    }

    #[inline(always)]
    fn rank(&self, _: &()) -> u64 {
        self.0.rank(9)
    }
}

impl Unrank for SwapGame {
    #[inline(always)]
    fn unrank(rank: u64, _: &()) -> Self {
        SwapGame(Permutation::unrank(9, rank))
    }
}

impl Undirected for SwapGame {
    fn goals(_: &(), mut emit: impl FnMut(Self)) {
        emit(SwapGame(Permutation::IDENTITY));
    }
}

impl fmt::Display for Swap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "swap {} and {}", self.0 + 1, self.1 + 1)
    }
}

fn draw(grid: &SwapGame) -> Picture {
    Picture::new(3, 3, |at| {
        let home = at.row * 3 + at.col;
        let number = grid.0.at(home);
        if number == home { Paint::Green } else { Paint::Yellow }.cell(number + 1)
    })
}

impl SearchProblem for SwapGame {
    type Case = Self;
    type State = Self;

    fn about() -> About {
        About::new("swap-game", "Fewest swaps of neighbours that sort a 3 x 3 grid")
            .alias("1670")
            .format("three lines of three numbers: 1 to 9, each once", "the fewest swaps to 1 2 3 / 4 5 6 / 7 8 9")
            .samples(samples!["corners", "reversed"])
    }

    fn read(input: &mut impl Source) -> Result<Self, InputError> {
        input.ignore_line_breaks();
        input.forgive_brackets(&[*b"[]", *b"()"]);
        input.forgive_packed_digits();
        let mut taken = Vec::new();
        let grid = input.grid(3, 3, |input, _| Ok(input.distinct("number", 1..=9, &mut taken)? as u8 - 1))?;
        Ok(SwapGame(Permutation::from_items(grid.cells())))
    }

    fn starts(start: &Self) -> (Vec<Self>, &()) {
        (vec![*start], &())
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.unrankable().reversible().table(|_| ()).draw(|_, grid| draw(grid))
    }
}
