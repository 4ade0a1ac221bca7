//! The words that let the engines keep one key, or one state, for each class.

use std::fmt::Debug;
use std::sync::Arc;

use super::facts::{AnyJob, Companion, Index, Run};
use super::{Job, SearchPlan, SearchProblem, Searcher};
use crate::plugin::erased::typed;
use crate::plugin::plan::kinds;
use crate::search::codec::nodes::{Forms, Naming};
use crate::search::codec::{Canonical, Shaped, Space, Symmetry};
use crate::search::{self, Cost, SearchState};
use crate::shapes::Shape;

impl<'a, S: SearchState + 'static> Job<'a, S> {
    fn forms(&self) -> Forms<'a, S> {
        Forms::new(self.inspector, *typed::<Canonical<S>>(self.argument), self.budget)
    }
}

impl<P: SearchProblem, S: SearchState + Debug + Send + Sync + 'static> SearchPlan<P, S> {
    /// Keeps the search from both ends that `reversible` is to give.
    fn two_sided_by(mut self, index: Index, run: Run) -> Self {
        Companion { run, index, sites: Vec::new() }.offer_to(&mut self.details.facts.two_sided);
        self
    }

    /// The state is [`Shaped`]. Gives a census on every core, and `packed-bfs` and `bitset-bfs`, or for weighted moves
    /// `dense-dijkstra` and `packed-dijkstra`; with each heuristic, also `dense-a-star`. They all use the symmetries, and
    /// so does `bidirectional-bfs`.
    #[track_caller]
    pub fn shaped(self) -> Self
    where
        S: Shaped,
        S::Context: Sync,
    {
        let plan = self.word("shaped");
        let plan = if S::Cost::IS_UNIT {
            let two_sided = plan
                .erased(|job| search::packed_bidirectional(&job.starts, job.inspector, typed(job.table), job.budget));
            plan.two_sided_by(Index::Shape, two_sided)
                .search_by(&kinds::PACKED_BFS, |job| {
                    search::packed_search(&Space::of(job.inspector, job.budget)?, &job.starts, job.moves(), job.budget)
                })
                .search_by(&kinds::SHAPED_BITSET_BFS, |job| {
                    search::class_bitset_search(job.starts, job.inspector, job.budget)
                })
        } else {
            plan.search_by(&kinds::SHAPED_DIJKSTRA, |job| search::class_dijkstra(job.starts, job.inspector, job.budget))
                .search_by(&kinds::PACKED_DIJKSTRA, |job| {
                    search::packed_dijkstra(job.starts, job.inspector, job.budget)
                })
        };
        let guided = plan.erased(|job| {
            let guide = job.guide();
            search::class_a_star(job.starts, job.inspector, &guide, job.budget)
        });
        plan.guided_by_all(Index::Shape, guided)
            .survey_model(|_, cx, survey| {
                let shape = S::shape(cx);
                survey.has_symmetry = !S::symmetry(cx).is_trivial() || shape.rows(0, 0).iter().any(|row| row.is_bag);
                survey.shape_ranks = shape.count().map(|count| count as f64);
                survey.note_ranks(survey.shape_ranks);
            })
            .capable(|rules| rules.shaped())
    }

    /// The model has no shape, but a [canonical form](Symmetry::canonical). Gives `class-bfs`, or for weighted moves
    /// `class-dijkstra`; with each heuristic, also `class-a-star`. `bidirectional-bfs` and `census --classes` use it too.
    ///
    /// # Panics
    /// For any other kind of symmetry, which is declared with its shape.
    #[track_caller]
    pub fn symmetry(self, symmetry: Symmetry<S>) -> Self {
        let canonical = symmetry.canonical.expect("a plan takes only `Symmetry::canonical`: the others go in `shape!`");
        let mut plan = self.word("symmetry");
        let given = |search: Searcher<S>| -> Run {
            let run = plan.erased(search);
            Arc::new(move |job| run(AnyJob { argument: &canonical, ..job }))
        };
        let guided = given(|job| search::named_a_star(&job.forms(), &job.starts, &job.guide(), job.budget));
        if S::Cost::IS_UNIT {
            let run = given(|job| search::named_bfs(&job.forms(), &job.starts, job.budget));
            let two_sided = given(|job| {
                let mut forms = job.forms();
                forms.reversal = Some(typed(job.table));
                forms.search(
                    &job.starts,
                    &|nodes| search::bidirectional_search(nodes.starts, nodes.inspector, job.budget),
                    job.budget,
                )
            });
            plan.details.facts.offer(&kinds::CLASS_BFS, run, plan.list.sites());
            plan = plan.two_sided_by(Index::CanonicalForm, two_sided);
        } else {
            let run = given(|job| search::named_dijkstra(&job.forms(), &job.starts, job.budget));
            plan.details.facts.offer(&kinds::CLASS_DIJKSTRA, run, plan.list.sites());
        }
        plan.details.capabilities.push(Box::new(move |_, rules| rules.canonical(canonical)));
        plan.guided_by_all(Index::CanonicalForm, guided).survey_model(|_, _, survey| survey.has_symmetry = true)
    }
}
