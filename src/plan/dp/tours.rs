//! The engines for a [`TourDp`].

use super::{DpKind, DpPlan, DpProblem};
use crate::Engine;
use crate::dp::{self, TourDp};
use crate::plan::Offer;
use crate::plan::costs::{self, TourSurvey};

/// The [kind](DpProblem::Kind) of a case that is a [`TourDp`].
pub struct Tours;

#[cfg(not(export))]
fn look_at(tour: &impl TourDp) -> TourSurvey {
    let items = tour.items();
    let mut linked = 0;
    for (from, to) in (0..items * items).map(|pair| (pair / items, pair % items)).filter(|(from, to)| from != to) {
        let mut has_link = false;
        tour.links(Some(from), Some(to), |_| has_link = true);
        linked += usize::from(has_link);
    }
    TourSurvey { items, density: linked as f64 / (items * items.saturating_sub(1)).max(1) as f64 }
}

impl<M: TourDp + Send + Sync + 'static> DpKind<M> for Tours {
    type Step = usize;

    fn with_plain_engines<P: DpProblem<Case = M, Kind = Tours>>(plan: DpPlan<P>) -> DpPlan<P> {
        plan.offer(
            "sparse-dp",
            Offer::new(Engine::new("sparse-dp", |case, budget| dp::sparse_tour_dp(case, &P::semiring(case), budget)))
                .estimated(costs::sparse_tour_dp),
        )
        .offer(
            "subset-dp",
            Offer::new(
                Engine::new("subset-dp", |case, budget| dp::narrowest_tour_dp(case, &P::semiring(case), budget))
                    .fallback(),
            )
            .estimated(costs::subset_dp),
        )
        .survey(|case, survey| survey.tour = look_at(case))
        .declare(|case, model| {
            if case.items() <= 58 {
                super::masks::declare_masks(std::rc::Rc::new(dp::AsMasks(case)), model);
            }
        })
    }
}
