//! A 3 x 4 sliding puzzle as it is first written. Its shape alone lets `census` walk all 239,500,800 positions.

use statewalk::prelude::*;

/// A 3 x 4 sliding puzzle: the tile in each cell, 0 for the blank.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slide(pub [u8; 12]);

impl SearchState for Slide {
    type Context = ();
    type Move = u8;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, _: &(), mut emit: impl FnMut(u8, Slide, Unit)) {
        let blank = self.0.iter().position(|&tile| tile == 0).unwrap();
        let (row, col) = (blank / 4, blank % 4);
        for (possible, step) in [(col > 0, -1), (col < 3, 1), (row > 0, -4), (row < 2, 4)] {
            if possible {
                let from = blank.wrapping_add_signed(step);
                let mut next = self.clone();
                next.0.swap(blank, from);
                emit(self.0[from], next, Unit);
            }
        }
    }

    #[inline]
    fn is_goal(&self, _: &()) -> bool {
        self.0 == [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 0]
    }
}

shape!(Slide, |_| { 0: Permutations::new(12) }, moves: Moves::Undoable);

impl SearchProblem for Slide {
    type Case = Slide;
    type State = Slide;

    fn about() -> About {
        About::new("plain-slide", "Fewest slides that solve a 3 x 4 sliding puzzle")
            .format("three rows of four tiles, 0 for the blank", "the fewest moves, or -1")
    }

    fn read(input: &mut impl Source) -> Result<Slide, InputError> {
        let mut taken = Vec::new();
        let tiles = input.grid(3, 4, |input, _| input.distinct("tile", 0..=11, &mut taken))?;
        Ok(Slide(std::array::from_fn(|cell| tiles.cells()[cell] as u8)))
    }

    fn starts(start: &Slide) -> (Vec<Slide>, &()) {
        (vec![start.clone()], &())
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.shaped()
    }
}

fn main() -> std::process::ExitCode {
    statewalk::cli::main([plugin!(Slide)])
}
