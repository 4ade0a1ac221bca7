//! Sort a stack of pancakes by flipping its top part.
//!
//! Two neighbours whose sizes differ by more than one form a gap, and a flip closes at most one gap. That bound is so
//! tight that IDA* sorts 60 pancakes. Input: `N`, then the sizes 1 to N from the top down.

mod short;

use std::fmt;

use short::Short;
use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Pancakes {
    start: Stack,
    count: usize,
}

/// The sizes from the top down, counted from 0. The plate and all below it have the size of their place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stack([u8; 64]);

/// How many pancakes are turned over.
#[derive(Clone, Copy)]
pub struct Flip(usize);

impl Stack {
    fn new(size_at: impl Fn(usize) -> Option<usize>) -> Stack {
        Stack(std::array::from_fn(|place| size_at(place).unwrap_or(place) as u8))
    }

    #[inline(always)]
    fn gap(&self, a: usize, b: usize) -> u64 {
        (self.0[a].abs_diff(self.0[b]) > 1).into()
    }

    fn draw(&self, count: usize) -> Picture {
        let cell = |size: usize, col: usize| match col {
            0 => Paint::Orange.cell(size + 1),
            _ if col <= size => Paint::Orange.cell('='),
            _ => Cell::default(),
        };
        Picture::new(count, count, |at| cell(self.0[at.row].into(), at.col))
            .caption(format_args!("gaps: {}", Gaps.estimate(self, &count).0))
    }
}

impl SearchState for Stack {
    type Context = usize;
    type Move = Flip;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, &count: &usize, mut emit: impl FnMut(Flip, Stack, Unit)) {
        // The top of every flip is a slice of the reversed stack. Whole-array copies and blends vectorise.
        let mut reversed = [0; 128];
        reversed.iter_mut().zip(self.0.iter().rev()).for_each(|(to, &size)| *to = size);
        for flipped in 2..count.min(63) + 1 {
            let top = &reversed[64 - flipped..][..64];
            let mut sizes = self.0;
            (0..64)
                .for_each(|place| sizes[place] = if (place as u8) < flipped as u8 { top[place] } else { sizes[place] });
            emit(Flip(flipped), Stack(sizes), Unit);
        }
    }

    #[inline]
    fn is_goal(&self, _: &usize) -> bool {
        self.0.windows(2).all(|pair| pair[0] < pair[1])
    }
}

/// The number of gaps, that above the plate included.
struct Gaps;

impl Heuristic<Stack> for Gaps {
    type Memo = ();

    fn estimate(&self, stack: &Stack, &count: &usize) -> (u64, ()) {
        ((0..count).map(|place| stack.gap(place, place + 1)).sum(), ())
    }

    /// Only the pair at the spatula changes, and its old upper half is now on top.
    #[inline(always)]
    fn update(&self, _: &mut (), parent: u64, Flip(flipped): Flip, child: &Stack, _: &usize) -> u64 {
        parent + child.gap(flipped - 1, flipped) - child.gap(0, flipped)
    }
}

impl fmt::Display for Flip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "flip {}", self.0)
    }
}

impl Pancakes {
    fn short(&self) -> Option<(Vec<Short>, &usize)> {
        (self.count <= 16).then(|| (vec![Short(Permutation::from_items(&self.start.0[..self.count]))], &self.count))
    }
}

fn tall(short: &Short) -> Stack {
    Stack::new(|place| (place < 16).then(|| short.0.at(place)))
}

impl SearchProblem for Pancakes {
    type Case = Self;
    type State = Stack;

    fn about() -> About {
        About::new("pancake", "Fewest prefix reversals that sort a stack")
            .format("`N`, then the sizes 1 to N, top first", "the fewest flips")
            .samples(samples!["six", "upside-down"])
    }

    fn read(input: &mut impl Source) -> Result<Self, InputError> {
        input.ignore_line_breaks();
        let count = input.len("N", 1..=60)?;
        let mut taken = Vec::new();
        input.end_line()?;
        let sizes = input.each("pancake", count, |input, _| input.distinct("size", 1..=count.get(), &mut taken))?;
        Ok(Pancakes { start: Stack::new(|place| sizes.get(place).map(|size| size - 1)), count: count.get() })
    }

    fn starts(case: &Self) -> (Vec<Stack>, &usize) {
        (vec![case.start.clone()], &case.count)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.solvable(|_| true)
            .heuristic("gap", Gaps)
            .second_model("up to 16 pancakes", Pancakes::short, |_, short| tall(short), |plan| plan.unrankable())
            .capacity(&["bitset-bfs"], "up to 11 pancakes", |case| case.count <= 11)
            .draw(|case, stack| stack.draw(case.count))
    }
}
