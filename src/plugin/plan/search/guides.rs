//! The words for heuristics.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::facts::Run;
use super::facts::{Companion, Guide, Index, Source};
use super::outside::SharedHeuristic;
use super::{Job, SearchPlan, SearchProblem};
use crate::base::{Budget, Stop};
use crate::plugin::erased::typed;
use crate::plugin::table_cache::{SharedTable, named_after};
use crate::search::pruned::OfState;
use crate::search::{self, Heuristic, SearchState};

type Estimate<'a, S> = OfState<'a, S, u64>;

/// Gives a heuristic whose type only it knows as a plain function.
type Estimator<S> = for<'a> fn(&'a dyn Any, &'a <S as SearchState>::Context) -> Estimate<'a, S>;

impl<'a, S: SearchState + 'static> Job<'a, S> {
    /// The engine's heuristic, whatever its type, if it has one.
    pub(super) fn heuristic(&self) -> Option<Estimate<'a, S>> {
        self.estimator.downcast_ref::<Estimator<S>>().map(|estimator| estimator(self.table, self.cx))
    }

    pub(super) fn guide(&self) -> Estimate<'a, S> {
        self.heuristic().expect("the engine comes with a heuristic")
    }
}

impl<P: SearchProblem, S: SearchState + Debug + Send + Sync + 'static> SearchPlan<P, S> {
    /// Keeps the A* that every heuristic is also to guide.
    pub(super) fn guided_by_all(mut self, index: Index, run: Run) -> Self {
        Companion { run, index, sites: self.list.sites() }.offer_to(&mut self.details.facts.guided);
        self
    }

    fn guide<H: Heuristic<S> + Sync + 'static>(mut self, name: &'static str, source: Source) -> Self
    where
        S::Context: Sync,
    {
        let estimator: Estimator<S> = |heuristic, cx| {
            let heuristic = typed::<H>(heuristic);
            Box::new(move |state| heuristic.estimate(state, cx).0)
        };
        let guide = Guide {
            name,
            source,
            a_star: self
                .erased(|job| search::hash_guided(job.starts, job.inspector, typed::<H>(job.table), job.budget)),
            ida_star: self.erased(|job| search::deepen(job.starts, job.inspector, typed::<H>(job.table), job.budget)),
            beam: self.erased(super::pruning::beam),
            estimator: Arc::new(estimator),
            sites: self.list.sites(),
        };
        self.details.facts.guides.push(guide);
        self.survey(|_, survey| survey.search.has_heuristic = true)
    }

    /// The model has this [`Heuristic`], such as a function `|state, context| -> u64`. Gives `a-star` and `beam`; with
    /// [`solvable`](Self::solvable) also `ida-NAME`. It must never overestimate.
    #[track_caller]
    pub fn heuristic<H: Heuristic<S> + Send + Sync + 'static>(self, name: &'static str, heuristic: H) -> Self
    where
        S::Context: Sync,
    {
        let heuristic = Arc::new(heuristic);
        let mut plan = self.word("heuristic").guide::<H>(name, Source::Given(heuristic.clone()));
        let shared = heuristic.clone();
        if plan.details.lift.is_none() && plan.list.blueprint.guide.is_none() {
            let guide: SharedHeuristic<S> = Box::new(move |state, cx| shared.estimate(state, cx).0);
            plan.list.blueprint.guide = Some(Arc::new(guide));
        }
        let checked = heuristic.clone();
        plan.details.capabilities.push(Box::new(move |_, rules| {
            let heuristic = checked.clone();
            rules.guided::<H, _>(name, move |_| Ok(heuristic.clone()));
        }));
        plan.survey_model(move |starts, cx, survey| {
            let guess = starts.iter().map(|start| heuristic.estimate(start, cx).0).min().unwrap_or(0);
            survey.guess = Some(survey.guess.unwrap_or(0.0).max(guess as f64));
        })
    }

    /// A heuristic that takes work to build, such as a [`PatternDb`](search::PatternDb): once for each `key`, when
    /// that pays. Gives `a-star-NAME`; with [`solvable`](Self::solvable) also `ida-NAME`.
    #[track_caller]
    pub fn built_heuristic<K: PartialEq + Send + Sync + 'static, H: Heuristic<S> + Send + Sync + 'static>(
        self,
        name: &'static str,
        key: fn(&P::Case) -> K,
        build: fn(&K, &Budget) -> Result<H, Stop>,
    ) -> Self
    where
        S::Context: Sync,
    {
        let table =
            SharedTable::new(key, move |key, _, budget| build(key, &named_after(P::about().name, name, key, budget)));
        let mut plan = self.word("built_heuristic").guide::<H>(name, Source::Built(table));
        plan.details
            .capabilities
            .push(Box::new(move |case, rules| rules.guided::<H, H>(name, move |budget| build(&key(case), budget))));
        plan
    }
}
