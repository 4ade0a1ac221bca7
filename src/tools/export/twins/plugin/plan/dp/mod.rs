//! The export's plan for a DP.

mod problem;

use std::cell::RefCell;
use std::rc::Rc;

use problem::Step;
pub use problem::{Connected, Dp, DpAnswer, DpKind, DpProblem, Layers, Masks, Partitions, Tours};

use super::Plan;
use crate::base::{Budget, Stop};
use crate::dp::{self, ConnectedDp, Count, CountMod, LayeredDp, Mask, MaskDp, PartitionDp, Periodic, Piece, Profile, ShapedDp, Solution, SubsetDp, TourDp, Transitions};
use crate::kit::Picture;
use crate::plugin::{Engine, remembering};

pub type DpPlan<P> = Plan<Dp<P>, DpDetails<P>>;

pub struct DpDetails<P: DpProblem> {
    /// The word `periodic` may come after those that need it, so they look here only when they run.
    #[cfg(any(feature = "row-dp", feature = "matrix-power", feature = "recurrence"))]
    transitions: Rc<RefCell<Option<Box<dyn Fn(&P::Case, &Budget) -> Result<Rc<Transitions>, Stop>>>>>,
    problem: std::marker::PhantomData<P>,
}

fn engines<P: DpProblem>() -> Vec<Engine<Dp<P>>> {
    let details = DpDetails {
        #[cfg(any(feature = "row-dp", feature = "matrix-power", feature = "recurrence"))]
        transitions: Rc::default(),
        problem: std::marker::PhantomData,
    };
    P::plan(P::Kind::with_plain_engines(Plan::new(details))).finish()
}

impl<P: DpProblem> DpPlan<P> {
    fn solve_by(self, solve: fn(&P::Case, &P::Semiring, &Budget) -> Result<DpAnswer<P>, Stop>) -> Self {
        self.offer("", move |case, budget| solve(case, &P::semiring(case), budget))
    }
    pub fn draw(self, _: fn(&P::Case, &[Step<P>]) -> Picture) -> Self { self }
}

impl<M: MaskDp + 'static> DpKind<M> for Masks {
    type Step = Mask;
    fn with_plain_engines<P: DpProblem<Case = M, Kind = Masks>>(plan: DpPlan<P>) -> DpPlan<P> {
        #[cfg(feature = "sparse-dp")]
        return plan.solve_by(dp::sparse_dp);
        #[cfg(feature = "dense-dp")]
        return plan.solve_by(dp::dense_dp);
        plan
    }
}

impl<M: LayeredDp + 'static> DpKind<M> for Layers {
    type Step = M::State;
    fn with_plain_engines<P: DpProblem<Case = M, Kind = Layers>>(plan: DpPlan<P>) -> DpPlan<P> {
        #[cfg(feature = "hashed-dp")]
        return plan.solve_by(dp::hashed_dp);
        plan
    }
}

impl<M: TourDp + 'static> DpKind<M> for Tours {
    type Step = usize;
    fn with_plain_engines<P: DpProblem<Case = M, Kind = Tours>>(plan: DpPlan<P>) -> DpPlan<P> {
        #[cfg(feature = "tour-sparse-dp")]
        return plan.solve_by(dp::sparse_tour_dp);
        #[cfg(feature = "tour-subset-dp")]
        return plan.solve_by(dp::narrowest_tour_dp);
        plan
    }
}

impl<M: PartitionDp + 'static> DpKind<M> for Partitions {
    type Step = Mask;
    fn with_plain_engines<P: DpProblem<Case = M, Kind = Partitions>>(plan: DpPlan<P>) -> DpPlan<P> {
        #[cfg(feature = "partition-dp")]
        return plan.solve_by(dp::partition_dp);
        #[cfg(feature = "partition-hashed-dp")]
        return plan.solve_by(dp::hashed_partition_dp);
        plan
    }
}

impl<M: ConnectedDp + 'static> DpKind<M> for Connected {
    type Step = Piece;
    fn with_plain_engines<P: DpProblem<Case = M, Kind = Connected>>(plan: DpPlan<P>) -> DpPlan<P> {
        #[cfg(feature = "connected-hashed-dp")]
        return plan.solve_by(dp::connected_dp);
        plan
    }
}

impl<P: DpProblem<Kind = Masks>> DpPlan<P> where P::Case: MaskDp + 'static {
    #[cfg(any(feature = "row-dp", feature = "matrix-power", feature = "recurrence"))]
    fn over_transitions(self, solve: fn(&P::Case, &Transitions, &P::Semiring, &Budget) -> Result<DpAnswer<P>, Stop>) -> Self {
        let table = self.details.transitions.clone();
        self.offer("", move |case, budget| solve(case, &*table.borrow().as_ref().unwrap()(case, budget)?, &P::semiring(case), budget))
    }
    pub fn periodic<K: PartialEq + 'static>(self, key: fn(&P::Case) -> K) -> Self where P::Case: Periodic {
        #[cfg(any(feature = "row-dp", feature = "matrix-power", feature = "recurrence"))]
        self.details.transitions.replace(Some(Box::new(remembering(key, |_, case, budget| Transitions::compile(case, budget)))));
        #[cfg(feature = "row-dp")]
        return self.over_transitions(dp::row_dp);
        self
    }
    pub fn matrix_power(self) -> Self where P::Case: Periodic {
        #[cfg(feature = "matrix-power")]
        return self.over_transitions(dp::matrix_power);
        self
    }
    pub fn recurrence(self) -> Self where P: DpProblem<Semiring = CountMod>, P::Case: Periodic {
        #[cfg(feature = "recurrence")]
        return self.over_transitions(dp::recurrence);
        self
    }
    pub fn profile(self) -> Self where P::Case: Profile {
        #[cfg(feature = "profile-dp")]
        return self.solve_by(dp::narrowest_profile_dp);
        self
    }
    pub fn by_cell<M: Profile + 'static>(self, cells: fn(&P::Case) -> M, witness: fn(&P::Case, Vec<Mask>) -> Vec<Mask>) -> Self {
        #[cfg(feature = "cell-profile-dp")]
        return self.offer("", move |case, budget| {
            Ok(dp::narrowest_profile_dp(&cells(case), &P::semiring(case), budget)?.map_witness(|masks| witness(case, masks)))
        });
        self
    }
    pub fn by_subsets(self, answer: fn(&P::Case, Solution<<P::Case as SubsetDp>::Value, Vec<usize>>) -> DpAnswer<P>) -> Self
    where P::Case: SubsetDp {
        #[cfg(feature = "subset-dp")]
        return self.offer("", move |case, budget| Ok(answer(case, dp::subset_dp(case, budget)?)));
        self
    }
}

impl<P: DpProblem<Kind = Layers>> DpPlan<P> where P::Case: ShapedDp + 'static {
    pub fn shaped(self) -> Self {
        #[cfg(feature = "ranked-dp")]
        return self.solve_by(dp::ranked_dp);
        self
    }
}

impl<P: DpProblem<Kind = Connected, Semiring = Count>> DpPlan<P> where P::Case: ConnectedDp + 'static {
    pub fn ranked_brackets(self) -> Self {
        #[cfg(feature = "bracket-dp")]
        return self.solve_by(dp::bracket_dp);
        self
    }
}
