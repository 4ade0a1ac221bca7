//! Tours as plain walks, which visit only the sets that can be reached.

use crate::base::{Budget, Stop};
use crate::dp::{Gain, LayeredDp, Mask, MaskDp, Semiring, Solution, TourDp, WideGain, WideTourDp, sparse_dp};
use crate::kit::{low_bits, ones};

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

/// As [`tour_dp`](crate::dp::tour_dp), by the sparse engine: slower where most links exist, but it takes up to 58 items with few links.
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

/// A tour of up to 64 items as a layered walk.
pub(crate) struct StopByStop<'a, M>(pub(crate) &'a M);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Visits {
    visited: Mask,
    /// `None` outside.
    last: Option<u8>,
}

impl<M: WideTourDp + Sync> LayeredDp for StopByStop<'_, M> {
    type State = Visits;

    fn steps(&self) -> usize {
        self.0.items() + 1
    }

    fn start(&self) -> Visits {
        Visits::default()
    }

    fn transitions(&self, step: usize, from: &Visits, mut emit: impl FnMut(Visits, WideGain)) {
        let last = from.last.map(usize::from);
        if step == self.0.items() {
            self.0.links(last, None, |gain| emit(Visits::default(), gain));
        }
        for item in ones(low_bits(self.0.items()) & !from.visited) {
            let next = Visits { visited: from.visited | 1 << item, last: Some(item as u8) };
            self.0.links(last, Some(item), |gain| emit(next, gain));
        }
    }

    fn accepts(&self, _: &Visits) -> bool {
        true
    }
}

pub(crate) fn order_of(walk: Vec<Visits>) -> Vec<usize> {
    walk.into_iter().filter_map(|visits| visits.last.map(usize::from)).collect()
}
