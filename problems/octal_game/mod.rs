//! Find the Grundy values of heaps in an octal game, and who wins their sum.
//!
//! The values of most such games repeat from some heap on, and a few periods prove that.
//! Input: the game's code, such as `0.77`, `.77` or `4.`; then `N`; then N heap sizes.

use statewalk::game::{Heap, Octal};
use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Heaps {
    game: Octal,
    heaps: Vec<Heap>,
}

fn read_code(input: &mut impl Source) -> Result<Octal, InputError> {
    let len = input.count_word("the code's length", 2..=32)?.get();
    let has_whole_digit = input.peek() != Some(b'.');
    let mut digits = vec![if has_whole_digit { input.symbol("the digit before the point", "04")? - b'0' } else { 0 }];
    input.symbol("a point", ".")?;
    let places = len - 1 - usize::from(has_whole_digit);
    digits.extend(input.each("digit", places, |input, _| Ok(input.symbol("an octal digit", "01234567")? - b'0'))?);
    input.end_line()?;
    Octal::new(&digits).ok_or_else(|| input.error("expected an octal code"))
}

fn draw(_: &Heaps, sum: &Sum<Heap>) -> Picture {
    Picture::new(1, sum.0.len(), |at| Paint::Blue.cell(sum.0[at.col].0)).caption(format_args!("heaps: {}", sum.0.len()))
}

impl GameProblem for Heaps {
    type Case = Heaps;
    type State = Sum<Heap>;

    fn about() -> About {
        About::new("octal-game", "Grundy values of an octal game's heaps, and who wins their sum")
            .format("a code such as `0.77`, then `N`, then N heap sizes", "the Grundy values, then `first` or `second`")
            .samples(samples!["huge-kayles", "kayles", "twins"])
    }

    fn read(input: &mut impl Source) -> Result<Heaps, InputError> {
        let game = read_code(input)?;
        input.ignore_line_breaks();
        let count = input.len("N", 1..=100_000)?;
        input.end_line()?;
        Ok(Heaps { game, heaps: input.line("heap", count, 0..=10u64.pow(18))?.into_iter().map(Heap).collect() })
    }

    /// Many codes have no known period, so their heaps are kept small.
    fn generate(dice: &mut impl Source) -> Result<Option<String>, InputError> {
        let len = dice.len("digits", 1..=3)?;
        let code = String::from_iter(dice.each("digit", len, |dice, _| Ok(dice.int("digit", 0..=7u8)?.to_string()))?);
        let most = dice.len("tens of tokens", 1..=200)?.get() * 10;
        let count = dice.len("N", 1..=100)?;
        let heaps = dice.each("heap", count, |dice, _| Ok(dice.int("heap", 0..=most)?.to_string()))?;
        Ok(Some(format!("0.{code}\n{}\n{}\n", heaps.len(), heaps.join(" "))))
    }

    fn start(case: &Heaps) -> (Sum<Heap>, &Octal) {
        (Sum(case.heaps.clone()), &case.game)
    }

    fn answer(_: &Heaps, play: &Play<Sum<Heap>>) -> String {
        let values = Vec::from_iter(play.grundy_values.iter().map(u64::to_string));
        format!("{}\n{}", values.join(" "), if play.value.score > 0 { "first" } else { "second" })
    }

    fn plan(plan: GamePlan<Self>) -> GamePlan<Self> {
        plan.octal().draw(draw).players(|_| ["the first player", "the second player"])
    }
}
