//! Held and Karp's DP over walks that visit every item once.

use super::tour_layers::TourLayers;
use crate::base::{Budget, Stop};
use crate::dp::semiring::best::Total;
use crate::dp::{Best, Gain, MAX, MAX_32, MIN, MIN_32, Mask, Semiring, Solution};
use crate::kit::{low_bits, ones};

/// Walks that enter from outside, visit every item exactly once, and leave.
pub trait TourDp {
    /// The number of items.
    fn items(&self) -> usize;

    /// Emits the gain of each link between two items. `None` is the outside: the start, or the end.
    fn links(&self, from: Option<usize>, to: Option<usize>, emit: impl FnMut(Gain));
}

/// A model behind `dyn`. It is asked once for each pair of items, so the engine is compiled once for each semiring.
struct Links<'a> {
    items: usize,
    #[allow(clippy::type_complexity)]
    between: &'a dyn Fn(Option<usize>, Option<usize>, &mut dyn FnMut(Gain)),
}

/// The sum of the links between two items.
fn link<R: Semiring>(model: &Links, semiring: &R, from: Option<usize>, to: Option<usize>) -> R::Value {
    let mut sum = semiring.zero();
    if from != to || model.items == 0 {
        (model.between)(from, to, &mut |gain| sum = semiring.add(&sum, &semiring.single(gain)));
    }
    sum
}

fn fill_layers<R: Semiring>(
    model: &Links,
    semiring: &R,
    keeps_all: bool,
    budget: &Budget,
) -> Result<TourLayers<R::Value>, Stop> {
    TourLayers::fill(model.items, &|from, to| link(model, semiring, from, Some(to)), semiring, keeps_all, budget)
}

/// For each member of a set, the value of the walks through the set that end there and go on to `next`.
fn endings<'a, R: Semiring>(
    model: &'a Links,
    semiring: &'a R,
    layers: &'a TourLayers<R::Value>,
    set: Mask,
    next: Option<usize>,
) -> impl Iterator<Item = (usize, R::Value)> + 'a {
    let onward = move |last: usize| link(model, semiring, Some(last), next);
    ones(set).map(move |last| (last, semiring.multiply(layers.arrival(set ^ 1 << last, last), &onward(last))))
}

fn best_order<T: Total, const MINIMISES: bool>(
    model: &Links,
    best: &Best<T, MINIMISES>,
    budget: &Budget,
) -> Result<Option<Vec<usize>>, Stop> {
    let layers = fill_layers(model, best, true, budget)?;
    let mut set = low_bits(model.items);
    let mut order = Vec::new();
    while let Some((last, value)) = endings(model, best, &layers, set, order.last().copied())
        .reduce(|a, b| if best.add(&a.1, &b.1) == a.1 { a } else { b })
    {
        if best.is_zero(&value) {
            return Ok(None);
        }
        order.push(last);
        set ^= 1 << last;
    }
    order.reverse();
    Ok((model.items > 0 || !best.is_zero(&link(model, best, None, None))).then_some(order))
}

/// A bound on the size of any walk's total gain.
fn reach(model: &Links) -> u128 {
    let stops = || (0..model.items).map(Some).chain([None]);
    let mut largest = 0;
    for from in stops() {
        for to in stops().filter(|&to| from != to || model.items == 0) {
            (model.between)(from, to, &mut |gain| largest = gain.unsigned_abs().max(largest));
        }
    }
    u128::from(largest) * (model.items as u128 + 1)
}

/// As [`tour_dp`], in 32 bits where the answer is a best total gain that fits in them.
pub(crate) fn narrowest_tour_dp<R: Semiring>(
    model: &impl TourDp,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output, Vec<usize>>, Stop> {
    let links = Links { items: model.items(), between: &|from, to, emit| model.links(from, to, emit) };
    if R::IS_BEST && reach(&links) < 1 << 29 {
        let best = if R::MINIMISES { solve(&links, &MIN_32, budget)? } else { solve(&links, &MAX_32, budget)? };
        return Ok(Solution::new(semiring.with_best(best.value)?, best.witness));
    }
    solve(&links, semiring, budget)
}

/// Combines every walk. The witness is the order of the items.
///
/// Needs a [`TourDp`] of up to 32 items. A set costs one vectorised sum over its members, and layers of sets are
/// filled in parallel. It keeps the two widest, about `n C(n, n/2)` values; for a witness, all `n 2^(n - 1)`.
///
/// ```
/// use statewalk::dp::{self, Count128, TourDp, WithCount};
/// use statewalk::{Budget, Gain};
///
/// /// Visit four houses along a road, starting and ending anywhere.
/// struct Houses([Gain; 4]);
///
/// impl TourDp for Houses {
///     fn items(&self) -> usize { 4 }
///     fn links(&self, from: Option<usize>, to: Option<usize>, mut emit: impl FnMut(Gain)) {
///         emit(from.zip(to).map_or(0, |(from, to)| (self.0[from] - self.0[to]).abs()));
///     }
/// }
///
/// let shortest = dp::tour_dp(&Houses([5, 1, 9, 2]), &WithCount(dp::MIN, Count128), &Budget::unlimited())?;
/// assert_eq!(shortest.value, Some((8, 2)));
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn tour_dp<R: Semiring>(
    model: &impl TourDp,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output, Vec<usize>>, Stop> {
    solve(&Links { items: model.items(), between: &|from, to, emit| model.links(from, to, emit) }, semiring, budget)
}

fn solve<R: Semiring>(model: &Links, semiring: &R, budget: &Budget) -> Result<Solution<R::Output, Vec<usize>>, Stop> {
    let layers = fill_layers(model, semiring, false, budget)?;
    let ends = endings(model, semiring, &layers, low_bits(model.items), None);
    let total = ends.fold(link(model, semiring, None, None), |sum, end| semiring.add(&sum, &end.1));
    drop(layers);
    let reach = reach(model);
    let value = semiring.finish(total, reach)?;
    let witness = match (budget.wants_witness(), reach < 1 << 29) {
        (false, _) => None,
        (true, true) if R::MINIMISES => best_order(model, &MIN_32, budget)?,
        (true, true) => best_order(model, &MAX_32, budget)?,
        (true, false) if MAX.finish(0, reach).is_err() => return Err(Stop::overflow()),
        (true, false) if R::MINIMISES => best_order(model, &MIN, budget)?,
        (true, false) => best_order(model, &MAX, budget)?,
    };
    Ok(Solution { value, witness })
}
