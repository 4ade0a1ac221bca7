//! The least cost of joining a row of piles into one, if a move joins two neighbours, and costs the size of the new pile.
//!
//! The last move of a span costs all of it, wherever it splits the span. Input: `N`, then the N sizes.

use statewalk::prelude::*;

/// The plugin, and its case: the total size of the piles before each place.
pub struct Piles(Vec<u64>);

/// The piles from `first` to `last`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    first: usize,
    last: usize,
}

impl Piles {
    fn count(&self) -> usize {
        self.0.len() - 1
    }
}

impl Recursion for Span {
    type Context = Piles;
    type Value = u64;

    #[inline]
    fn value(&self, Piles(before): &Piles, mut of: impl FnMut(Span) -> u64) -> u64 {
        let Span { first, last } = *self;
        let splits = (first..last).map(|split| of(Span { first, last: split }) + of(Span { first: split + 1, last }));
        splits.min().map_or(0, |parts| parts + before[last + 1] - before[first])
    }
}

/// A second opinion, by Garsia and Wachs (1977): join the first pair whose left pile is no larger than the pile after it, and
/// move the new pile left past all smaller ones.
fn by_garsia_wachs(piles: &Piles) -> u64 {
    let mut sizes = Vec::from_iter(piles.0.windows(2).map(|pair| pair[1] - pair[0]));
    let mut cost = 0;
    while sizes.len() > 1 {
        let left = sizes.windows(3).position(|three| three[0] <= three[2]).unwrap_or(sizes.len() - 2);
        let joined: u64 = sizes.drain(left..left + 2).sum();
        let place = sizes[..left].iter().rposition(|&size| size >= joined).map_or(0, |larger| larger + 1);
        sizes.insert(place, joined);
        cost += joined;
    }
    cost
}

impl RecursionProblem for Piles {
    type Case = Piles;
    type State = Span;
    type Answer = u64;

    fn about() -> About {
        About::new("merge-piles", "The least cost of joining a row of piles")
            .format("`N`, then the N sizes", "the least sum of the sizes of all new piles")
            .samples(samples!["greed-fails", "single"])
    }

    fn read(input: &mut impl Source) -> Result<Piles, InputError> {
        let count = input.len("N", 1..=500)?;
        input.end_line()?;
        let mut before = vec![0];
        for size in input.line("size", count, 1..=1_000_000_000u64)? {
            before.push(before[before.len() - 1] + size);
        }
        Ok(Piles(before))
    }

    fn context(piles: &Piles) -> &Piles {
        piles
    }

    fn answer(piles: &Piles, mut of: impl FnMut(Span) -> u64) -> u64 {
        of(Span { first: 0, last: piles.count() - 1 })
    }

    fn plan(plan: RecursionPlan<Self>) -> RecursionPlan<Self> {
        plan.shaped(|piles| shape!(Span { first: 0..piles.count(), last: 0..piles.count() }))
            .engine(Engine::new("garsia-wachs", |piles, _| Ok(by_garsia_wachs(piles))))
    }
}
