//! The words for a [`MaskDp`].

use super::{DpAnswer, DpKind, DpPlan, DpProblem, Masks, spelled};
use crate::base::{Budget, Reason, Stop};
use crate::dp::walk::Masked;
use crate::dp::{self, CountMod, Mask, MaskDp, Periodic, Printable, Profile, Solution, SubsetDp, Transitions};
use crate::kit::Picture;
use crate::plugin::erased::typed;
use crate::plugin::plan::costs::MaskSurvey;
use crate::plugin::plan::kinds::{self, Kind};
use crate::plugin::table_cache::SharedTable;

/// The most steps for an engine that takes every one.
const MOST_STEPS: usize = 10_000_000;

/// The transitions from one wider mask may be too many to list.
const MOST_COMPARED_BITS: u32 = 20;

type SolveByTable<P> = fn(&Transitions, &<P as DpProblem>::Case, &Budget) -> Result<DpAnswer<P>, Stop>;

fn look_at(model: &impl MaskDp) -> MaskSurvey {
    MaskSurvey { bits: model.bits().into(), steps: model.steps() as f64, period: 1.0 }
}

/// The answer of a second model. Its states are others, so only a case that is small enough for both can test it.
fn against_the_case<P: DpProblem<Kind = Masks, Case: MaskDp>>(
    case: &P::Case,
    answer: DpAnswer<P>,
    word: &str,
    budget: &Budget,
) -> Result<DpAnswer<P>, Stop> {
    if case.bits() > MOST_COMPARED_BITS || (case.steps() as u128) << case.bits() > budget.first_tests().into() {
        return Ok(answer);
    }
    match dp::hashed_on_threads(&Masked(case), &P::semiring(case), &budget.off_the_record()) {
        Ok(plain) if plain.value.printed() != answer.value.printed() => Err(Stop::broken(
            format!("the second model of `{word}` gives {answer}, but the case's own transitions give {plain}"),
            "both must have the same walks and gains",
        )),
        Err(stop) if matches!(stop.reason(), Reason::Model(_) | Reason::Interrupted) => Err(stop),
        _ => Ok(answer),
    }
}

impl<M: MaskDp + Send + Sync + 'static> DpKind<M> for Masks {
    type Step = Mask;

    fn with_plain_engines<P: DpProblem<Case = M, Kind = Masks>>(plan: DpPlan<P>) -> DpPlan<P> {
        plan.offer(&kinds::SPARSE_DP, |case, budget| dp::hashed_on_threads(&Masked(case), &P::semiring(case), budget))
            .stepping("up to 64 bits and 10^7 steps", 64)
            .offer(&kinds::DENSE_DP, |case, budget| dp::dense_dp(case, &P::semiring(case), budget))
            .stepping("up to 16 bits and 10^7 steps", 16)
            .survey(|case, survey| survey.masks = look_at(case))
            .declare(|case, model| {
                model.check("`transitions`", move || dp::check::masks(case));
                model.count_by("sparse-dp (the masks after each step)", move |budget| {
                    Ok(Picture::text(spelled(&dp::states_by_step(&Masked(case), budget)?)))
                });
            })
    }
}

/// The words for a [`MaskDp`].
impl<P: DpProblem<Kind = Masks>> DpPlan<P>
where
    P::Case: MaskDp + 'static,
{
    /// Limits the last engine, which takes every step, to masks of at most `most_bits`.
    fn stepping(self, capacity: &'static str, most_bits: u32) -> Self {
        self.holding(capacity, move |case| case.bits() <= most_bits && case.steps() <= MOST_STEPS)
    }

    /// Adds an engine that gets the transitions of the word `periodic` at the end.
    fn over_transitions(mut self, kind: &'static Kind, solve: SolveByTable<P>) -> Self {
        self.list
            .offer(kind, Box::new(move |table, case, budget| Ok(Box::new(solve(typed(table), typed(case), budget)?))));
        self
    }

    /// The case is [`Periodic`]. Gives `row-dp`, over transitions that are compiled once for each `key`: cases whose
    /// keys are equal must have the same transitions.
    #[track_caller]
    pub fn periodic<K: PartialEq + Send + Sync + 'static>(self, key: fn(&P::Case) -> K) -> Self
    where
        P::Case: Periodic,
    {
        let mut plan = self.word("periodic");
        let table = SharedTable::new(key, |_, case, budget| Transitions::compile(case, budget));
        plan.details.transitions = Some((table, plan.list.sites()));
        plan.over_transitions(&kinds::ROW_DP, |rows, case, budget| dp::row_dp(case, rows, &P::semiring(case), budget))
            .stepping("up to 64 bits and 10^7 steps", 64)
            .survey(|case, survey| survey.masks.period = case.period() as f64)
            .declare(|case, model| model.check("`Periodic`", move || dp::check::period(case)))
    }

    /// With [`periodic`](Self::periodic): the forbidden bits repeat too. Gives `matrix-power`, for up to 10^18 steps.
    #[track_caller]
    pub fn matrix_power(self) -> Self
    where
        P::Case: Periodic,
    {
        self.word("matrix_power").over_transitions(&kinds::MATRIX_POWER, |rows, case, budget| {
            dp::matrix_power(case, rows, &P::semiring(case), budget)
        })
    }

    /// As [`matrix_power`](Self::matrix_power), for a count modulo a prime. Gives `recurrence`, which takes more masks.
    #[track_caller]
    pub fn recurrence(self) -> Self
    where
        P: DpProblem<Semiring = CountMod>,
        P::Case: Periodic,
    {
        self.word("recurrence").over_transitions(&kinds::RECURRENCE, |rows, case, budget| {
            dp::recurrence(case, rows, &P::semiring(case), budget)
        })
    }

    /// The case is a [`Profile`]: it goes cell by cell. Gives `profile-dp`.
    #[track_caller]
    pub fn profile(self) -> Self
    where
        P::Case: Profile,
    {
        self.word("profile")
            .offer(&kinds::PROFILE_DP, |case, budget| dp::narrowest_profile_dp(case, &P::semiring(case), budget))
            .stepping("up to 40 bits and 10^7 steps", 40)
            .survey(|case, survey| _ = survey.cells.get_or_insert_with(|| look_at(case)))
            .declare(|case, model| model.check("`touches`", move || dp::check::touches(case)))
    }

    /// As [`profile`](Self::profile), for a second model of the same problem that goes cell by cell.
    /// `witness` turns that model's masks into those of the case's own steps.
    #[track_caller]
    pub fn by_cell<M: Profile + 'static>(
        self,
        cells: fn(&P::Case) -> M,
        witness: fn(&P::Case, Vec<Mask>) -> Vec<Mask>,
    ) -> Self {
        let holds = move |case: &P::Case| case.steps() <= MOST_STEPS && cells(case).bits() <= 40;
        self.word("by_cell")
            .offer(&kinds::CELL_PROFILE_DP, move |case, budget| {
                let solution = dp::narrowest_profile_dp(&cells(case), &P::semiring(case), budget)?;
                against_the_case::<P>(case, solution.map_witness(|masks| witness(case, masks)), "by_cell", budget)
            })
            .holding("up to 40 bits and 10^7 steps", holds)
            // The steps of a very long case cannot be counted cell by cell.
            .survey(move |case, survey| survey.cells = holds(case).then(|| look_at(&cells(case))))
            .declare(move |case, model| {
                model.check("`touches`", move || if holds(case) { dp::check::touches(&cells(case)) } else { Ok(0) });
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
        self.word("by_subsets")
            .offer(&kinds::SUBSET_DP, move |case, budget| {
                against_the_case::<P>(case, answer(case, dp::subset_dp(case, budget)?), "by_subsets", budget)
            })
            .survey(|case, survey| survey.tour.items = case.items())
    }
}
