//! The engines for a [`TourDp`] and a [`WideTourDp`].

use super::{DpKind, DpPlan, DpProblem};
use crate::dp::{self, StopByStop, TourDp, WideTourDp};
use crate::plugin::Engine;
use crate::plugin::plan::Offer;
use crate::plugin::plan::costs::{self, TourSurvey};

/// The [kind](DpProblem::Kind) of a case that is a [`TourDp`].
#[non_exhaustive]
pub struct Tours;

/// The [kind](DpProblem::Kind) of a case that is a [`WideTourDp`].
#[non_exhaustive]
pub struct WideTours;

#[cfg(not(export))]
fn look_at(tour: &impl WideTourDp) -> TourSurvey {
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
        .survey(|case, survey| survey.tour = look_at(&dp::Widened(case)))
        .declare(|case, model| {
            if case.items() <= 58 {
                super::masks::declare_masks(std::rc::Rc::new(dp::AsMasks(case)), model);
            }
        })
    }
}

impl<M: WideTourDp + Send + Sync + 'static> DpKind<M> for WideTours {
    type Step = usize;

    fn with_plain_engines<P: DpProblem<Case = M, Kind = WideTours>>(plan: DpPlan<P>) -> DpPlan<P> {
        plan.offer(
            "hashed-dp",
            Offer::new(
                Engine::new("hashed-dp", |case: &M, budget| {
                    Ok(dp::hashed_dp(&StopByStop(case), &P::semiring(case), budget)?.map_witness(dp::order_of))
                })
                .holding("up to 64 items", Box::new(|case: &M| case.items() <= 64)),
            )
            .estimated(costs::sparse_tour_dp),
        )
        .offer(
            "subset-dp",
            Offer::new(
                Engine::new("subset-dp", |case, budget| dp::wide_tour_dp(case, &P::semiring(case), budget)).fallback(),
            )
            .estimated(costs::subset_dp),
        )
        .survey(|case, survey| survey.tour = look_at(case))
        .declare(|case, model| {
            if case.items() <= 64 {
                super::wide::declare_layers(std::rc::Rc::new(StopByStop(case)), model);
            }
        })
    }
}
