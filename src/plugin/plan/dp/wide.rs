//! The engines for the kinds of model whose gains have 64 bits.

use super::{DpKind, DpPlan, DpProblem};
use crate::dp::{self, ConnectedDp, Count, GroupByGroup, LayeredDp, Mask, PartitionDp, Piece, ShapedDp};
use crate::kit::Picture;
use crate::plugin::plan::{Offer, costs};
use crate::plugin::{Engine, Model};
use crate::shapes::Shape;

/// The [kind](DpProblem::Kind) of a case that is a [`LayeredDp`].
#[non_exhaustive]
pub struct Layers;

/// The [kind](DpProblem::Kind) of a case that is a [`PartitionDp`].
#[non_exhaustive]
pub struct Partitions;

/// The [kind](DpProblem::Kind) of a case that is a [`ConnectedDp`].
#[non_exhaustive]
pub struct Connected;

/// Declares the check of a walk, and its census: the states that can be reached after each step.
#[cfg(not(export))]
pub(super) fn declare_layers<'a>(
    layers: impl std::ops::Deref<Target: LayeredDp + Sized> + Clone + 'a,
    model: &mut Model<'a>,
) {
    let checked = layers.clone();
    model.check(move || dp::check::layers(&*checked));
    model.count_by("hashed-dp (the states after each step)", move |budget| {
        Ok(Picture::text(format_args!("{:?}", dp::states_by_step(&*layers, budget)?)))
    });
}

impl<M: LayeredDp + Send + 'static> DpKind<M> for Layers {
    type Step = M::State;

    fn with_plain_engines<P: DpProblem<Case = M, Kind = Layers>>(plan: DpPlan<P>) -> DpPlan<P> {
        let engine = Engine::new("hashed-dp", |case, budget| dp::hashed_dp(case, &P::semiring(case), budget));
        plan.offer("hashed-dp", Offer::new(engine.fallback()).estimated(costs::hashed_dp))
            .survey(|case, survey| survey.layers.steps = case.steps() as f64)
            .declare(|case, model| declare_layers(case, model))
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
        let engine = Engine::new("ranked-dp", |case, budget| dp::ranked_dp(case, &P::semiring(case), budget));
        self.word("shaped")
            .offer("ranked-dp", Offer::new(engine).estimated(costs::ranked_dp))
            .survey(|case, survey| survey.layers.ranks = case.shape().count().map(|count| count as f64))
    }
}

impl<M: PartitionDp + Send + 'static> DpKind<M> for Partitions {
    type Step = Mask;

    fn with_plain_engines<P: DpProblem<Case = M, Kind = Partitions>>(plan: DpPlan<P>) -> DpPlan<P> {
        plan.offer(
            "partition-dp",
            Offer::new(Engine::new("partition-dp", |case, budget| dp::partition_dp(case, &P::semiring(case), budget)))
                .estimated(costs::only_choice),
        )
        .offer(
            "hashed-dp",
            Offer::new(
                Engine::new("hashed-dp", |case: &M, budget| {
                    let walk = GroupByGroup(case);
                    Ok(dp::hashed_dp(&walk, &P::semiring(case), budget)?.map_witness(|left| walk.groups(left)))
                })
                .holding("up to 14 items", Box::new(|case: &M| case.items() <= 14)),
            )
            .estimated_as_second(),
        )
        .declare(|case, model| {
            if case.items() <= 14 {
                declare_layers(std::rc::Rc::new(GroupByGroup(case)), model);
            }
        })
    }
}

impl<M: ConnectedDp + Send + 'static> DpKind<M> for Connected {
    type Step = Piece;

    fn with_plain_engines<P: DpProblem<Case = M, Kind = Connected>>(plan: DpPlan<P>) -> DpPlan<P> {
        plan.offer(
            "hashed-dp",
            Offer::new(Engine::new("hashed-dp", |case, budget| dp::connected_dp(case, &P::semiring(case), budget)))
                .estimated_as_second(),
        )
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
        self.word("ranked_brackets").offer(
            "bracket-dp",
            Offer::new(
                Engine::new("bracket-dp", |case, budget| dp::bracket_dp(case, &P::semiring(case), budget))
                    .holding("cycles, and paths from one short side to the other", Box::new(dp::has_ranked_brackets)),
            )
            .estimated(costs::only_choice),
        )
    }
}
