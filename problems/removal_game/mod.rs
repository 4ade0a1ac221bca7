//! Two players in turn take the first or the last number of a list. Find the first player's total under best play.
//!
//! What has been taken does not matter to the rest, so it is a move's gain, and a position is only the part that is left.
//! Input: `N`, then N numbers.

use std::ops::RangeInclusive;

use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Numbers(Vec<i64>);

/// The numbers that are left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rest {
    first: usize,
    len: usize,
}

impl GameState for Rest {
    type Context = Numbers;
    type Move = &'static str;

    #[inline(always)]
    fn moves(&self, numbers: &Numbers, mut emit: impl FnMut(&'static str, Rest, Turn)) {
        let Rest { first, len } = *self;
        let Some(len) = len.checked_sub(1) else { return };
        emit("first", Rest { first: first + 1, len }, Turn::OTHER.gaining(numbers.0[first]));
        emit("last", Rest { first, len }, Turn::OTHER.gaining(numbers.0[first + len]));
    }

    fn score(&self, _: &Numbers) -> i64 {
        0
    }
}

impl Shaped for Rest {
    type Shape = (RangeInclusive<usize>, RangeInclusive<usize>);

    fn shape(numbers: &Numbers) -> Self::Shape {
        (0..=numbers.0.len(), 0..=numbers.0.len())
    }

    #[inline]
    fn parts(&self) -> (usize, usize) {
        (self.first, self.len)
    }

    #[inline]
    fn from_parts((first, len): (usize, usize)) -> Rest {
        Rest { first, len }
    }
}

fn draw(numbers: &Numbers, rest: &Rest) -> Picture {
    const PER_ROW: usize = 20;
    Picture::new((numbers.0.len() - 1) / PER_ROW + 1, numbers.0.len().min(PER_ROW), |at| {
        let place = at.row * PER_ROW + at.col;
        if (rest.first..rest.first + rest.len).contains(&place) {
            Paint::Blue.cell(numbers.0[place])
        } else {
            Cell::default()
        }
    })
}

impl GameProblem for Numbers {
    type Case = Numbers;
    type State = Rest;

    fn about() -> About {
        About::new("removal-game", "The first player's total when two take numbers from the ends")
            .alias("1097")
            .format("`N`, then N numbers", "the first player's total under best play")
            .samples(samples!["all-negative", "greedy-fails"])
    }

    fn read(input: &mut impl Source) -> Result<Numbers, InputError> {
        input.ignore_line_breaks();
        let count = input.len("N", limit(1..=5000).capacity(1..=10_000))?;
        input.end_line()?;
        Ok(Numbers(input.line("number", count, -1_000_000_000..=1_000_000_000)?))
    }

    fn start(numbers: &Numbers) -> (Rest, &Numbers) {
        (Rest { first: 0, len: numbers.0.len() }, numbers)
    }

    /// The score is the first player's total less the second's.
    fn answer(numbers: &Numbers, play: &Play<Rest>) -> String {
        ((numbers.0.iter().sum::<i64>() + play.value.score) / 2).to_string()
    }

    fn plan(plan: GamePlan<Self>) -> GamePlan<Self> {
        plan.scored()
            .shaped()
            .capacity(&["alpha-beta"], "up to 60 numbers", |numbers| numbers.0.len() <= 60)
            .draw(draw)
            .players(|_| ["the first player", "the second player"])
    }
}
