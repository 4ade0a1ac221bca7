//! Count the ways to cover a floor with dominoes, modulo 9901.
//!
//! All that one row hands to the next is which of its dominoes stick out. Input: `N M`.

pub(super) mod floor;

use floor::Floor;
use statewalk::prelude::*;

/// The plugin.
pub struct DominoTilings;

impl DpProblem for DominoTilings {
    type Case = Floor;
    type Kind = Masks;
    type Semiring = CountMod;

    fn about() -> About {
        About::new("domino-tilings", "The domino tilings of a grid, modulo 9901")
            .alias("1648")
            .format("`N M`", "the count modulo 9901")
            .samples(samples!["chessboard", "odd"])
    }

    fn read(input: &mut impl Source) -> Result<Floor, InputError> {
        let side = limit(1..=14).capacity(1..=20);
        Ok(Floor::new(input.len("N", side)?.get(), input.len("M", side)?.get()))
    }

    fn semiring(_: &Floor) -> CountMod {
        CountMod(9901)
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        floor::plan(plan)
    }
}
