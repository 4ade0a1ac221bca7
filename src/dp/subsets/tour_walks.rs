//! Tours as plain walks, which visit only the sets that can be reached.

use crate::base::{Budget, Stop};
use crate::dp::layered::hashed_alone;
use crate::dp::walk::Walk;
use crate::dp::{Gain, Mask, Semiring, Solution, TourDp};
use crate::kit::{low_bits, ones};

/// As [`tour_dp`](crate::dp::tour_dp), by hashing: slower where most links exist, but it takes up to 64 items with few links.
pub fn sparse_tour_dp<R: Semiring>(
    model: &impl TourDp,
    semiring: &R,
    budget: &Budget,
) -> Result<Solution<R::Output, Vec<usize>>, Stop> {
    if model.items() > 64 {
        return Err(Stop::capacity("the sparse engine takes tours of up to 64 items"));
    }
    let order = |walk: Vec<Visits>| walk.into_iter().filter_map(|visits| visits.last.map(usize::from)).collect();
    Ok(hashed_alone(&StopByStop(model), semiring, budget)?.map_witness(order))
}

/// A tour of up to 64 items as a layered walk.
pub(crate) struct StopByStop<'a, M>(pub(crate) &'a M);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Visits {
    visited: Mask,
    /// `None` outside.
    last: Option<u8>,
}

impl<M: TourDp> Walk for StopByStop<'_, M> {
    type State = Visits;

    fn steps(&self) -> usize {
        self.0.items() + 1
    }

    fn start(&self) -> Visits {
        Visits::default()
    }

    fn transitions(&self, step: usize, from: &Visits, mut emit: impl FnMut(Visits, Gain)) -> Result<(), Stop> {
        let last = from.last.map(usize::from);
        if step == self.0.items() {
            self.0.links(last, None, |gain| emit(Visits::default(), gain));
        }
        for item in ones(low_bits(self.0.items()) & !from.visited) {
            let next = Visits { visited: from.visited | 1 << item, last: Some(item as u8) };
            self.0.links(last, Some(item), |gain| emit(next, gain));
        }
        Ok(())
    }

    fn accepts(&self, _: &Visits) -> bool {
        true
    }
}
