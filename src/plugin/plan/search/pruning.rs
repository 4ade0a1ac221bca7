//! The words for best values: `dominance` and `best_score`.

use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::facts::{Pruning, Run};
use super::{Job, SearchPlan, SearchProblem};
use crate::base::{Budget, Stop};
use crate::plugin::erased::typed;
use crate::plugin::plan::kinds;
use crate::search::pruned::{self, Dominance, KeyAndResources, MoveCount, Objective, Resources, Task, unbeaten_a_star};
use crate::search::verify::{Inspector, Scoring};
use crate::search::{self, Outcome, SearchState};
use crate::store::Store;

/// A tree of up to so many moves and leaves is walked sooner than it is looked into.
const SMALL_TREE_MOVES: usize = 8;
const SMALL_TREE_LEAVES: f64 = 1e6;

/// Repeats multiply from layer to layer, so one in so many of the first children is enough to drop them.
const CHILDREN_PER_REPEAT: usize = 50;
const SURVEYED_CHILDREN: usize = 2000;

impl<'a, S: SearchState + 'static> Job<'a, S> {
    fn task(self, objective: Objective<'a, S>) -> Task<'a, S> {
        let dominance = self.dominance.downcast_ref::<Box<dyn Dominance<S>>>();
        Task::new(self.starts, self.inspector, objective, dominance.map(|dominance| &**dominance))
    }

    fn path_task(self) -> Task<'a, S> {
        let heuristic = self.heuristic();
        self.task(Objective::Cheapest(heuristic))
    }
}

pub(super) fn beam<S>(job: Job<S>) -> Result<Outcome<S>, Stop>
where
    S: SearchState<Context: Sync> + Send + Sync + 'static,
{
    let budget = job.budget;
    pruned::widening(&job.path_task(), budget)
}

/// Whether the first layers show that states are met again.
fn has_repeats<S: SearchState>(starts: Vec<S>, cx: &S::Context) -> Result<bool, Stop> {
    let budget = Budget::unlimited();
    let mut store = Store::new(&budget);
    let mut met = starts.len();
    let mut done = 0;
    store.extend(starts)?;
    while done < store.states().len() && met < SURVEYED_CHILDREN {
        let children = Inspector::plain(cx).children(&store.states()[done]);
        met += children.len();
        done += 1;
        store.extend(children.into_iter().map(|child| child.0))?;
    }
    Ok((met - store.states().len()) * CHILDREN_PER_REPEAT >= met)
}

impl<P: SearchProblem, S: SearchState + Debug + Send + Sync + 'static> SearchPlan<P, S> {
    /// Of two states with an equal `key`, one beats the other if it has cost no more, and none of its `resources` is worse.
    /// `dijkstra`, `a-star` and `beam` then keep only the states that no other beats. Gives `beam`.
    ///
    /// The resources are a [`Smaller`](search::Smaller), a [`Larger`](search::Larger), or a tuple of those. The better state
    /// must reach a goal as cheaply as the other does; for a score, it must score as much in as many moves.
    ///
    /// ```
    /// # use statewalk::prelude::*;
    /// # #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    /// # struct Van { visited: u64, at: u8, time: u32, fuel: u32 }
    /// # impl SearchState for Van {
    /// #     type Context = (); type Move = (); type Cost = u32;
    /// #     fn successors(&self, _: &(), _: impl FnMut((), Van, u32)) {}
    /// #     fn is_goal(&self, _: &()) -> bool { true }
    /// # }
    /// # fn plan<P: SearchProblem<State = Van>>(plan: SearchPlan<P>) -> SearchPlan<P> {
    /// plan.dominance(|van| (van.visited, van.at), |van| (Smaller(van.time), Larger(van.fuel)))
    /// # }
    /// ```
    #[track_caller]
    pub fn dominance<K: Eq + Hash, R: Resources>(
        self,
        key: impl Fn(&S) -> K + Send + Sync + 'static,
        resources: impl Fn(&S) -> R + Send + Sync + 'static,
    ) -> Self
    where
        S::Context: Sync,
    {
        let mut plan = self.word("dominance");
        let declaration: Box<dyn Dominance<S>> = Box::new(KeyAndResources(key, resources));
        let best_first = plan.erased(|job| {
            let budget = job.budget;
            unbeaten_a_star(&job.path_task(), budget)
        });
        let beam = plan.erased(beam);
        plan.details.facts.pruning =
            Some(Pruning { dominance: Arc::new(declaration), best_first, beam, sites: plan.list.sites() });
        plan.survey(|_, survey| survey.search.has_dominance = true)
    }
}

impl<P: SearchProblem> SearchPlan<P> {
    /// The problem asks for the highest `score` that at most so many `moves` reach, and not for a path to a goal. Gives
    /// `best-sequence`, `beam` and `reachable`, in place of all path engines.
    ///
    /// `moves` is a number, or a function `|case: &Case| -> usize`. A state whose score is `None` does not count.
    /// `bound(case, state, moves left)` must be at least every score that can still be reached; `|_, _, _| i64::MAX` prunes nothing.
    #[track_caller]
    #[allow(clippy::type_complexity)]
    pub fn best_score(
        self,
        moves: impl MoveCount<P::Case>,
        score: fn(&P::Case, &P::State) -> Option<i64>,
        bound: fn(&P::Case, &P::State, usize) -> i64,
    ) -> Self
    where
        <P::State as SearchState>::Context: Sync,
    {
        let mut plan = self.word("best_score");
        plan.list.blueprint.is_scored = true;
        let starts = plan.details.starts;
        let depth_first: Run = Arc::new(move |job| {
            let case = typed(job.case);
            let Job { starts, inspector, budget, .. } = job.over(starts)?;
            let score = |state: &P::State| score(case, state);
            let bound = |state: &P::State, left| bound(case, state, left);
            Ok(Box::new(Outcome::from(search::best_from_all(starts, inspector, moves.of(case), score, bound, budget)?)))
        });
        let beam: Run = Arc::new(move |job| {
            let case = typed(job.case);
            let objective = Objective::Highest {
                moves: moves.of(case),
                score: Box::new(move |state| score(case, state)),
                bound: Box::new(move |state, left| bound(case, state, left)),
            };
            Ok(Box::new(pruned::widening(&job.over(starts)?.task(objective), job.budget)?))
        });
        let facts = &mut plan.details.facts;
        facts.offer(&kinds::BEST_SEQUENCE, depth_first, plan.list.sites());
        facts.offer(&kinds::SCORE_BEAM, beam, plan.list.sites());
        plan.offer(&kinds::REACHABLE, move |case, budget| {
            let (starts, cx) = P::starts(case);
            search::best_within(starts, cx, moves.of(case), |state| score(case, state), budget)
        })
        .survey(move |case, survey| {
            let search = &mut survey.search;
            let (starts, cx) = P::starts(case);
            search.cap = moves.of(case) as f64;
            search.is_large_tree =
                moves.of(case) > SMALL_TREE_MOVES || search.branching.powf(search.cap) > SMALL_TREE_LEAVES;
            search.has_repeats = search.is_large_tree && has_repeats(starts, cx) == Ok(true);
        })
        .declare(move |case, model| {
            model.check_at_any_size("the bound of `best_score`", move || {
                let (starts, cx) = P::starts(case);
                let score = |state: &P::State| score(case, state);
                let bound = |state: &P::State, left| bound(case, state, left);
                let scoring = Scoring { inspector: Inspector::showing(cx), score: &score, bound: &bound };
                let verify = |start| scoring.verify(start, moves.of(case), None, &Budget::unlimited());
                starts.into_iter().take(2).map(verify).sum()
            });
        })
    }
}
