//! The engines and the words of the kinds that are no masks.

use super::{Connected, DpKind, DpPlan, DpProblem, Layers, Partitions, Tours, declare_walk};
use crate::dp::walk::Layered;
use crate::dp::{
    self, ConnectedDp, Count, GroupByGroup, LayeredDp, Mask, PartitionDp, Piece, ShapedDp, StopByStop, TourDp,
};
use crate::kit::Picture;
use crate::plugin::plan::costs::TourSurvey;
use crate::plugin::plan::kinds;
use crate::shapes::Shape;

const HASHED_CENSUS: &str = "hashed-dp (the states after each step)";

impl<M: LayeredDp + Send + 'static> DpKind<M> for Layers {
    type Step = M::State;

    fn with_plain_engines<P: DpProblem<Case = M, Kind = Layers>>(plan: DpPlan<P>) -> DpPlan<P> {
        plan.offer(&kinds::HASHED_DP, |case, budget| dp::hashed_dp(case, &P::semiring(case), budget))
            .survey(|case, survey| survey.layers.steps = case.steps() as f64)
            .declare(|case, model| declare_walk(Layered(case), HASHED_CENSUS, model))
    }
}

/// The words for a [`LayeredDp`].
impl<P: DpProblem<Kind = Layers>> DpPlan<P>
where
    P::Case: LayeredDp + 'static,
{
    /// The case is a [`ShapedDp`]. Gives `ranked-dp`, which keeps the values in arrays.
    #[track_caller]
    pub fn shaped(self) -> Self
    where
        P::Case: ShapedDp,
    {
        self.word("shaped")
            .offer(&kinds::RANKED_DP, |case, budget| dp::ranked_dp(case, &P::semiring(case), budget))
            .survey(|case, survey| survey.layers.ranks = case.shape().count().map(|count| count as f64))
    }
}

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
        plan.offer(&kinds::TOUR_SPARSE_DP, |case, budget| dp::sparse_tour_dp(case, &P::semiring(case), budget))
            .offer(&kinds::TOUR_SUBSET_DP, |case, budget| dp::narrowest_tour_dp(case, &P::semiring(case), budget))
            .survey(|case, survey| survey.tour = look_at(case))
            .declare(|case, model| {
                if case.items() <= 64 {
                    declare_walk(StopByStop(case), "sparse-dp (the states after each step)", model);
                }
            })
    }
}

impl<M: PartitionDp + Send + 'static> DpKind<M> for Partitions {
    type Step = Mask;

    fn with_plain_engines<P: DpProblem<Case = M, Kind = Partitions>>(plan: DpPlan<P>) -> DpPlan<P> {
        plan.offer(&kinds::PARTITION_DP, |case, budget| dp::partition_dp(case, &P::semiring(case), budget))
            .offer(&kinds::PARTITION_HASHED_DP, |case, budget| {
                dp::hashed_partition_dp(case, &P::semiring(case), budget)
            })
            .holding("up to 14 items", |case| case.items() <= 14)
            .declare(|case, model| {
                if case.items() <= 14 {
                    declare_walk(GroupByGroup(case), HASHED_CENSUS, model);
                }
            })
    }
}

impl<M: ConnectedDp + Send + 'static> DpKind<M> for Connected {
    type Step = Piece;

    fn with_plain_engines<P: DpProblem<Case = M, Kind = Connected>>(plan: DpPlan<P>) -> DpPlan<P> {
        plan.offer(&kinds::CONNECTED_HASHED_DP, |case, budget| dp::connected_dp(case, &P::semiring(case), budget))
            .declare(|case, model| {
                model.count_by("hashed-dp (the frontiers after each cell)", move |budget| {
                    dp::frontiers_by_step(case, budget).map(|()| Picture::text("the frontier after the last cell"))
                });
            })
    }
}

/// The words for a [`ConnectedDp`].
impl<P: DpProblem<Kind = Connected, Semiring = Count>> DpPlan<P>
where
    P::Case: ConnectedDp + 'static,
{
    /// The case counts cycles, or paths from one short side to the other. Gives `bracket-dp`, which ranks the frontiers.
    #[track_caller]
    pub fn ranked_brackets(self) -> Self {
        self.word("ranked_brackets")
            .offer(&kinds::BRACKET_DP, |case, budget| dp::bracket_dp(case, &P::semiring(case), budget))
            .holding("cycles, and paths from one short side to the other", dp::has_ranked_brackets)
    }
}
