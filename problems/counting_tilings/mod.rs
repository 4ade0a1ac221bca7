//! [`domino_tilings`](super::domino_tilings) modulo 1,000,000,007, on floors of up to 10^18 rows.
//!
//! The counts of a narrow floor obey a linear recurrence, which the first few hundred of them reveal. Input: `n m`.

use statewalk::prelude::*;

use super::domino_tilings::floor::{self, Floor};

/// The plugin.
pub struct CountingTilings;

impl DpProblem for CountingTilings {
    type Case = Floor;
    type Kind = Masks;
    type Semiring = CountMod;

    fn about() -> About {
        About::new("counting-tilings", "The domino tilings of a long grid, modulo 1,000,000,007")
            .alias("2181")
            .format("`n m`: both up to 20, or m up to 10^18 when n is at most 10", "the count modulo 1,000,000,007")
            .samples(samples!["endless-strip", "three-by-four"])
    }

    fn read(input: &mut impl Source) -> Result<Floor, InputError> {
        let rows = input.len("n", limit(1..=10).capacity(1..=20))?.get();
        let longest = if rows <= 10 { 10usize.saturating_pow(18) } else { 20 };
        Ok(Floor::new(rows, input.len("m", limit(1..=1000).capacity(1..=longest))?.get()))
    }

    fn semiring(_: &Floor) -> CountMod {
        CountMod(1_000_000_007)
    }

    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        floor::plan(plan)
    }
}
