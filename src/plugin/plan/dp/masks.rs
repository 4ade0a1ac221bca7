//! The words for a [`MaskDp`].

use std::sync::Arc;

use super::{Dp, DpAnswer, DpKind, DpPlan, DpProblem};
use crate::base::{Budget, Stop};
use crate::dp::{self, CountMod, Mask, MaskDp, Periodic, Profile, Solution, SubsetDp, Transitions};
use crate::kit::Picture;
use crate::plugin::plan::Offer;
use crate::plugin::plan::costs::{self, MaskSurvey};
use crate::plugin::table_cache::SharedTable;
use crate::plugin::{Engine, Model};

/// The [kind](DpProblem::Kind) of a case that is a [`MaskDp`].
#[non_exhaustive]
pub struct Masks;

/// The most steps for an engine that takes every one.
const MOST_STEPS: usize = 10_000_000;

type Solve<P> = fn(&<P as DpProblem>::Case, &Budget) -> Result<DpAnswer<P>, Stop>;
type SolveByTable<P> = fn(&Transitions, &<P as DpProblem>::Case, &Budget) -> Result<DpAnswer<P>, Stop>;

#[cfg(not(export))]
fn look_at(model: &impl MaskDp) -> MaskSurvey {
    MaskSurvey { bits: model.bits().into(), steps: model.steps() as f64, period: 1.0 }
}

/// Declares the checks of any model over masks, and its census: the masks that can be reached after each step.
#[cfg(not(export))]
pub(super) fn declare_masks<'a>(
    masks: impl std::ops::Deref<Target: MaskDp + Sized> + Clone + 'a,
    model: &mut Model<'a>,
) {
    let checked = masks.clone();
    model.check(move || dp::check::masks(&*checked));
    model.count_by("sparse-dp (the masks after each step)", move |budget| {
        let last = dp::masks_by_step(&*masks, budget)?;
        Ok(Picture::text(format_args!("{last:#b}")))
    });
}

/// An engine that takes every step, of masks with at most `most_bits`.
fn stepping<P>(name: &'static str, capacity: &'static str, most_bits: u32, solve: Solve<P>) -> Offer<Dp<P>>
where
    P: DpProblem<Kind = Masks>,
    P::Case: MaskDp,
{
    let holds = move |case: &P::Case| case.bits() <= most_bits && case.steps() <= MOST_STEPS;
    Offer::new(Engine::new(name, solve).holding(capacity, Box::new(holds)))
}

impl<M: MaskDp + Send + Sync + 'static> DpKind<M> for Masks {
    type Step = Mask;

    fn with_plain_engines<P: DpProblem<Case = M, Kind = Masks>>(plan: DpPlan<P>) -> DpPlan<P> {
        plan.offer(
            "sparse-dp",
            stepping::<P>("sparse-dp", "up to 64 bits and 10^7 steps", 64, |case, budget| {
                dp::sparse_dp(case, &P::semiring(case), budget)
            })
            .estimated(costs::sparse_dp),
        )
        .offer(
            "dense-dp",
            stepping::<P>("dense-dp", "up to 16 bits and 10^7 steps", 16, |case, budget| {
                dp::dense_dp(case, &P::semiring(case), budget)
            })
            .estimated(costs::dense_dp),
        )
        .survey(|case, survey| survey.masks = look_at(case))
        .declare(|case, model| declare_masks(case, model))
    }
}

/// The words for a [`MaskDp`].
impl<P: DpProblem<Kind = Masks>> DpPlan<P>
where
    P::Case: MaskDp + 'static,
{
    fn over_transitions(&self, name: &'static str, solve: SolveByTable<P>) -> Engine<Dp<P>> {
        let table = self.details.transitions.clone().expect("`periodic` must come before the words that skip periods");
        Engine::over_table(name, table, solve)
    }

    /// The case is [`Periodic`]. Gives `row-dp`, over transitions that are compiled once for each `key`: cases whose
    /// keys are equal must have the same transitions. `check` tests that they repeat.
    pub fn periodic<K: PartialEq + Send + Sync + 'static>(mut self, key: fn(&P::Case) -> K) -> Self
    where
        P::Case: Periodic,
    {
        let table: Arc<SharedTable<P::Case>> = SharedTable::new("transitions", key, Transitions::compile);
        self.details.transitions = Some(table);
        let holds = |case: &P::Case| case.bits() <= 64 && case.steps() <= MOST_STEPS;
        let row_dp =
            self.over_transitions("row-dp", |rows, case, budget| dp::row_dp(case, rows, &P::semiring(case), budget));
        let row_dp = row_dp.holding("up to 64 bits and 10^7 steps", Box::new(holds));
        // The words that skip periods need this one, so no export may cut it out.
        self.list.keep_in_every_export();
        self.offer("row-dp", Offer::new(row_dp).estimated(costs::row_dp))
            .survey(|case, survey| survey.masks.period = case.period() as f64)
            .declare(|case, model| model.check(move || dp::check::period(case)))
    }

    /// After [`periodic`](Self::periodic): the forbidden bits repeat too. Gives `matrix-power`, for up to 10^18 steps.
    #[track_caller]
    pub fn matrix_power(self) -> Self
    where
        P::Case: Periodic,
    {
        let engine = self.over_transitions("matrix-power", |rows, case, budget| {
            dp::matrix_power(case, rows, &P::semiring(case), budget)
        });
        self.word("matrix_power").offer("matrix-power", Offer::new(engine).estimated(costs::matrix_power))
    }

    /// As [`matrix_power`](Self::matrix_power), for a count modulo a prime. Gives `recurrence`, which takes more masks.
    #[track_caller]
    pub fn recurrence(self) -> Self
    where
        P: DpProblem<Semiring = CountMod>,
        P::Case: Periodic,
    {
        let engine = self.over_transitions("recurrence", |rows, case, budget| {
            dp::recurrence(case, rows, &P::semiring(case), budget)
        });
        self.word("recurrence").offer("recurrence", Offer::new(engine).estimated(costs::recurrence))
    }

    /// The case is a [`Profile`]: it goes cell by cell. Gives `profile-dp`. `check` tests what each step touches.
    #[track_caller]
    pub fn profile(self) -> Self
    where
        P::Case: Profile,
    {
        self.word("profile")
            .offer(
                "profile-dp",
                stepping::<P>("profile-dp", "up to 40 bits and 10^7 steps", 40, |case, budget| {
                    dp::narrowest_profile_dp(case, &P::semiring(case), budget)
                })
                .estimated(costs::profile_dp),
            )
            .survey(|case, survey| survey.cells = look_at(case))
            .declare(|case, model| model.check(move || dp::check::touches(case)))
    }

    /// As [`profile`](Self::profile), for a second model of the same problem that goes cell by cell.
    /// `witness` turns that model's masks into those of the case's own steps.
    #[track_caller]
    pub fn by_cell<M: Profile + 'static>(
        self,
        cells: fn(&P::Case) -> M,
        witness: fn(&P::Case, Vec<Mask>) -> Vec<Mask>,
    ) -> Self {
        let engine = Engine::new("profile-dp", move |case: &P::Case, budget| {
            let solution = dp::narrowest_profile_dp(&cells(case), &P::semiring(case), budget)?;
            Ok(solution.map_witness(|masks| witness(case, masks)))
        });
        let holds = move |case: &P::Case| case.steps() <= MOST_STEPS && cells(case).bits() <= 40;
        let offer = Offer::new(engine.holding("up to 40 bits and 10^7 steps", Box::new(holds)));
        self.word("by_cell")
            .offer("profile-dp", offer.estimated(costs::profile_dp))
            // The steps of a very long case cannot be counted cell by cell.
            .survey(move |case, survey| {
                survey.cells = if holds(case) { look_at(&cells(case)) } else { MaskSurvey::default() };
            })
            .declare(move |case, model| {
                model.check(move || if holds(case) { dp::check::touches(&cells(case)) } else { Ok(()) });
            })
    }

    /// The case is also a [`SubsetDp`]. Gives `subset-dp`, whose value and order of items `answer` converts.
    #[track_caller]
    #[allow(clippy::type_complexity)]
    pub fn by_subsets(
        self,
        answer: fn(&P::Case, Solution<<P::Case as SubsetDp>::Value, Vec<usize>>) -> DpAnswer<P>,
    ) -> Self
    where
        P::Case: SubsetDp,
    {
        let engine =
            Engine::new("subset-dp", move |case: &P::Case, budget| Ok(answer(case, dp::subset_dp(case, budget)?)));
        self.word("by_subsets")
            .offer("subset-dp", Offer::new(engine).estimated(costs::subset_dp))
            .survey(|case, survey| survey.tour.items = case.items())
    }
}
