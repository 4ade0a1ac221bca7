//! Held and Karp's DP over walks that visit every item once.

use super::best::Total;
use super::tour_layers::TourLayers;
use super::{Best, Gain, MAX, MAX_32, MIN, MIN_32, Mask, MaskDp, Semiring, Solution, sparse_dp};
use crate::kit::{low_bits, ones};
use crate::{Budget, Stop};

/// Walks that enter from outside, visit every item exactly once, and leave.
pub trait TourDp {
    /// The number of items.
    fn items(&self) -> usize;

    /// Emits the gain of each link between two items. `None` is the outside: the start, or the end.
    fn links(&self, from: Option<usize>, to: Option<usize>, emit: impl FnMut(Gain));
}

/// The sum of the links between two items.
fn link<R: Semiring>(model: &impl TourDp, semiring: &R, from: Option<usize>, to: Option<usize>) -> R::Value {
    let mut sum = semiring.zero();
    if from != to || model.items() == 0 {
        model.links(from, to, |gain| sum = semiring.add(&sum, &semiring.single(gain)));
    }
    sum
}

fn fill_layers<R: Semiring>(
    model: &impl TourDp,
    semiring: &R,
    keeps_all: bool,
    budget: &Budget,
) -> Result<TourLayers<R::Value>, Stop> {
    TourLayers::fill(model.items(), &|from, to| link(model, semiring, from, Some(to)), semiring, keeps_all, budget)
}

/// For each member of a set, the value of the walks through the set that end there and go on to `next`.
fn endings<'a, R: Semiring>(
    model: &'a impl TourDp,
    semiring: &'a R,
    layers: &'a TourLayers<R::Value>,
    set: Mask,
    next: Option<usize>,
) -> impl Iterator<Item = (usize, R::Value)> + 'a {
    let onward = move |last: usize| link(model, semiring, Some(last), next);
    ones(set).map(move |last| (last, semiring.multiply(layers.arrival(set ^ 1 << last, last), &onward(last))))
}

fn best_order<T: Total, const MINIMISES: bool>(
    model: &impl TourDp,
    best: &Best<T, MINIMISES>,
    budget: &Budget,
) -> Result<Option<Vec<usize>>, Stop> {
    let layers = fill_layers(model, best, true, budget)?;
    let mut set = low_bits(model.items());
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
    Ok((model.items() > 0 || !best.is_zero(&link(model, best, None, None))).then_some(order))
}

/// A bound on the size of any walk's total gain.
fn reach(model: &impl TourDp) -> u128 {
    let stops = || (0..model.items()).map(Some).chain([None]);
    let mut largest = 0;
    for from in stops() {
        for to in stops().filter(|&to| from != to || model.items() == 0) {
            model.links(from, to, |gain| largest = gain.unsigned_abs().max(largest));
        }
    }
    u128::from(largest) * (model.items() as u128 + 1)
}

/// As [`tour_dp`], in 32 bits where the answer is a best total gain that fits in them.
pub(crate) fn narrowest_tour_dp<R: Semiring>(
    model: &impl TourDp,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output, Vec<usize>>, Stop> {
    if R::IS_BEST && reach(model) < 1 << 29 {
        let best = if R::MINIMISES { tour_dp(model, &MIN_32, budget)? } else { tour_dp(model, &MAX_32, budget)? };
        return Ok(Solution::new(semiring.with_best(best.value)?, best.witness));
    }
    tour_dp(model, semiring, budget)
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
    let layers = fill_layers(model, semiring, false, budget)?;
    let ends = endings(model, semiring, &layers, low_bits(model.items()), None);
    let total = ends.fold(link(model, semiring, None, None), |sum, end| semiring.add(&sum, &end.1));
    drop(layers);
    let reach = reach(model);
    let value = semiring.finish(total, reach)?;
    let witness = match (budget.wants_witness(), reach < 1 << 29) {
        (false, _) => None,
        (true, true) if R::MINIMISES => best_order(model, &MIN_32, budget)?,
        (true, true) => best_order(model, &MAX_32, budget)?,
        (true, false) if R::MINIMISES => best_order(model, &MIN, budget)?,
        (true, false) => best_order(model, &MAX, budget)?,
    };
    Ok(Solution { value, witness })
}

/// A tour as a walk over masks: `the visited items << 6 | one more than the last`.
pub(crate) struct AsMasks<'a, M>(pub(crate) &'a M);

impl<M: TourDp> MaskDp for AsMasks<'_, M> {
    fn bits(&self) -> u32 {
        self.0.items() as u32 + 6
    }

    fn steps(&self) -> usize {
        self.0.items() + 1
    }

    #[inline]
    fn transitions(&self, step: usize, from: Mask, mut emit: impl FnMut(Mask, Gain)) {
        let last = (from as usize & 63).checked_sub(1);
        if step == self.0.items() {
            self.0.links(last, None, |gain| emit(0, gain));
        }
        for item in ones(low_bits(self.0.items()) & !(from >> 6)) {
            self.0.links(last, Some(item), |gain| emit(from & !63 | 64 << item | (item as Mask + 1), gain));
        }
    }

    fn accepts(&self, _: Mask) -> bool {
        true
    }
}

/// As [`tour_dp`], by the sparse engine: slower where most links exist, but it takes up to 58 items with few links.
pub fn sparse_tour_dp<R: Semiring>(
    model: &impl TourDp,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output, Vec<usize>>, Stop> {
    if model.items() > 58 {
        return Err(Stop::capacity("the sparse engine takes tours of up to 58 items"));
    }
    let order = |masks: Vec<Mask>| masks.iter().filter_map(|&mask| (mask as usize & 63).checked_sub(1)).collect();
    Ok(sparse_dp(&AsMasks(model), semiring, budget)?.map_witness(order))
}
