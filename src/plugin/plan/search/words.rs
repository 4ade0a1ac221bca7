//! The words of a search plan, and the engines that each brings.

use std::fmt::Debug;
use std::sync::Arc;

use super::checks::{self, Models};
use super::facts::{Index, Source};
use super::{
    Job, SearchDetails, SearchPlan, SearchProblem, Searcher, declare, inspector_of, no_such_model, run_second,
};
use crate::base::{Budget, Stop};
use crate::kit::Picture;
use crate::plugin::blueprint::Solvable;
use crate::plugin::erased::{of_case, typed};
use crate::plugin::model::Draw;
use crate::plugin::plan::Plan;
use crate::plugin::plan::kinds::{self, Kind};
use crate::plugin::table_cache::SharedTable;
use crate::search::codec::{Moves, OwnRanks, Shaped, Space};
use crate::search::verify::Inspector;
use crate::search::{self, Cost, DistanceTable, Outcome, Rank, Reversal, Reversible, SearchState, Unit, Unrank};
use crate::shapes::Shape;

type Method<S> = fn(Vec<S>, &<S as SearchState>::Context, &Budget) -> Result<Outcome<S>, Stop>;

impl<S: Shaped> Job<'_, S> {
    pub(super) fn moves(&self) -> Moves {
        S::MOVES.or_undirected(self.is_undirected)
    }
}

impl<S: SearchState> Job<'_, S> {
    /// Tests a second model for an engine that shows its states to no watch.
    fn test_near_starts(&self) -> Result<(), Stop> {
        let Some(mut test) = self.inspector.further else { return Ok(()) };
        search::check::each_near(&self.starts[..self.starts.len().min(1)], self.inspector, &mut test).map(drop)
    }
}

/// The words for any model of the problem.
impl<P: SearchProblem, S: SearchState + Debug + Send + Sync + 'static> SearchPlan<P, S> {
    /// The state has a [`Rank`]. Gives a census in a bit for each rank, and `bitset-bfs`, or for weighted moves
    /// `dense-dijkstra`; with each heuristic, also `dense-a-star`.
    #[track_caller]
    pub fn ranked(self) -> Self
    where
        S: Rank,
    {
        self.word("ranked").with_rank().capable(|rules| rules.ranked())
    }

    fn with_rank(self) -> Self
    where
        S: Rank,
    {
        let plan = if S::Cost::IS_UNIT {
            self.search_by(&kinds::BITSET_BFS, |job| search::bitset_search(job.starts, job.inspector, job.budget))
        } else {
            self.search_by(&kinds::DENSE_DIJKSTRA, |job| search::dense_cheapest(job.starts, job.inspector, job.budget))
        };
        let run = plan.erased(|job| {
            let guide = job.guide();
            search::dense_guided(job.starts, job.inspector, &|state: &S, _: &_| guide(state), job.budget)
        });
        plan.guided_by_all(Index::Rank, run)
            .survey_model(|_, cx, survey| survey.note_ranks(Some(S::rank_count(cx) as f64)))
    }

    /// As [`ranked`](Self::ranked), and the state has [`Unrank`] too. A rank then serves as a key: that gives `packed-bfs`,
    /// and a census on every core or in a work folder.
    #[track_caller]
    pub fn unrankable(self) -> Self
    where
        S: Unrank,
        S::Context: Sync,
    {
        let plan = self.word("unrankable").with_rank().capable(|rules| rules.unrankable());
        if !S::Cost::IS_UNIT {
            return plan;
        }
        plan.search_by(&kinds::RANKED_PACKED_BFS, |job| {
            search::packed_search(
                &OwnRanks::new(job.inspector),
                &job.starts,
                Moves::Any.or_undirected(job.is_undirected),
                job.budget,
            )
        })
    }

    /// The problem asks how many shortest paths lead to a goal, which is then the answer's [`score`](Outcome::score).
    /// Gives `packed-count` and `hash-count`, in place of all path engines.
    #[track_caller]
    pub fn count_paths(mut self) -> Self
    where
        S: Shaped<Cost = Unit>,
        S::Context: Sync,
    {
        self.list.blueprint.is_scored = true;
        self.word("count_paths")
            .search_by(&kinds::PACKED_COUNT, |job| {
                search::packed_count(&Space::of(job.inspector, job.budget)?, &job.starts, job.moves(), job.budget)
            })
            .search_by(&kinds::HASH_COUNT, |job| search::hash_count(job.starts, job.cx, job.budget))
    }

    /// The model is [`Undirected`](crate::Undirected) or [`Reversible`]. Gives `bidirectional-bfs` where every move
    /// costs one. `Undirected` also tells the other engines that the moves are [`Undoable`](Moves::Undoable).
    #[track_caller]
    pub fn reversible(self) -> Self
    where
        S: Reversible,
    {
        let mut plan = self.word("reversible").capable(|rules| rules.reversible());
        plan.details.facts.is_undirected = S::IS_UNDIRECTED;
        if !S::Cost::IS_UNIT {
            return plan;
        }
        plan.details.facts.reversal = Some((Arc::new(Reversal::<S>::new()), plan.list.sites()));
        plan.search_by(&kinds::BIDIRECTIONAL_BFS, |job| {
            search::bidirectional_search(job.starts, job.inspector, job.budget)
        })
    }

    fn table_by<K: PartialEq + Send + Sync + 'static>(
        mut self,
        kind: &'static Kind,
        key: fn(&P::Case) -> K,
        build: fn(Inspector<S>, &Budget) -> Result<DistanceTable<S>, Stop>,
        search: Searcher<S>,
    ) -> Self {
        let starts = self.details.starts;
        let table = SharedTable::new(key, move |_, case, budget| {
            build(inspector_of(case, starts(case).ok_or_else(no_such_model)?.1), budget)
        });
        let run = self.erased(search);
        self.details.facts.offer(kind, run, self.list.sites()).source = Source::Built(table);
        self
    }

    /// Threads may share the context. Gives `parallel-bfs`, and a census on every core, for a model without a shape.
    #[track_caller]
    pub fn parallel(self) -> Self
    where
        S: SearchState<Cost = Unit>,
        S::Context: Sync,
    {
        self.word("parallel")
            .search_by(&kinds::PARALLEL_BFS, |job| {
                job.test_near_starts()?;
                search::parallel_bfs(job.starts, job.cx, job.budget)
            })
            .capable(|rules| rules.parallel())
    }

    /// Adds an engine that is written for any model, as [`search::hash_bfs`] is. It is a second opinion, which `auto`
    /// takes only when the others have failed.
    #[track_caller]
    pub fn method(self, name: &'static str, search: Method<S>) -> Self {
        let mut plan = self.word("method");
        let run = plan.erased(|job| {
            job.test_near_starts()?;
            typed::<Method<S>>(job.table)(job.starts, job.cx, job.budget)
        });
        plan.details.facts.offer_method(name, run, Arc::new(search), plan.list.sites());
        plan
    }
}

impl<P: SearchProblem, S> SearchPlan<P, S>
where
    S: Unrank<Cost = Unit> + Reversible + Debug + Send + Sync + 'static,
    S::Context: Sync,
{
    /// Cases whose `key` is equal have the same context, and so the same goals. Gives `table`: the distance from every
    /// state, which `auto` builds once a batch has enough work for it. A [`Shaped`] model needs no [`Unrank`] for it.
    #[track_caller]
    pub fn table<K: PartialEq + Send + Sync + 'static>(self, key: fn(&P::Case) -> K) -> Self {
        self.word("table")
            .table_by(
                &kinds::DISTANCE_TABLE,
                key,
                |inspector, budget| DistanceTable::over(&OwnRanks::new(inspector), budget),
                |job| {
                    typed::<DistanceTable<S>>(job.table).descend(&OwnRanks::new(job.inspector), job.starts, job.budget)
                },
            )
            .survey_model(|_, cx, survey| survey.note_ranks(Some(S::rank_count(cx) as f64)))
    }
}

/// The word `table` for a model that has a shape. The compiler comes to it only if the model has no [`Unrank`].
pub trait TableOfShape<C>: Sized {
    /// See [`SearchPlan::table`].
    fn table<K: PartialEq + Send + Sync + 'static>(self, key: fn(&C) -> K) -> Self;
}

impl<P: SearchProblem, S> TableOfShape<P::Case> for SearchPlan<P, S>
where
    S: Shaped<Cost = Unit> + Reversible + Send + Sync + 'static,
    S::Context: Sync,
{
    #[track_caller]
    fn table<K: PartialEq + Send + Sync + 'static>(self, key: fn(&P::Case) -> K) -> Self {
        let build =
            |inspector: Inspector<S>, budget: &Budget| DistanceTable::over(&Space::of(inspector, budget)?, budget);
        self.word("table")
            .table_by(&kinds::SHAPED_DISTANCE_TABLE, key, build, |job| {
                typed::<DistanceTable<S>>(job.table).descend(
                    &Space::of(job.inspector, job.budget)?,
                    job.starts,
                    job.budget,
                )
            })
            .survey_model(|_, cx, survey| survey.note_ranks(S::shape(cx).count().map(|count| count as f64)))
    }
}

/// The words for the problem as a whole.
impl<P: SearchProblem> SearchPlan<P> {
    /// How to draw a state. The default is its `Debug` text.
    #[track_caller]
    pub fn draw(mut self, draw: fn(&P::Case, &P::State) -> Picture) -> Self {
        self.details.draw = Some(draw);
        self.word("draw")
    }

    /// How to name a move, in a replay and in `--explain`. The default is its `Display` text, or else its `Debug` text.
    #[track_caller]
    pub fn name_moves(mut self, name: fn(&P::Case, <P::State as SearchState>::Move) -> String) -> Self {
        self.details
            .capabilities
            .push(Box::new(move |case, rules| rules.name = Some(Box::new(move |&step| name(case, step)))));
        self.word("name_moves")
    }

    /// Tells without a search whether a goal can be reached, as parity does: `|_| true` if one always can.
    ///
    /// The other cases are answered at once. It also makes IDA* safe, which would search them for ever.
    pub fn solvable(mut self, solvable: fn(&P::Case) -> bool) -> Self {
        self.list.blueprint.solvable = Some(Solvable {
            holds: of_case(solvable),
            deny: |case, by_table, budget| {
                checks::denial::<P>(typed(case), by_table.map(typed), budget)?;
                Ok(Box::new(Outcome::<P::State>::Impossible))
            },
        });
        self.details.solvable = Some(solvable);
        self
    }

    /// Some cases also have a faster model, as small boards have one with a rank. `starts` gives it for those cases,
    /// which `capacity` names in words. `lift` turns its states into the problem's own, with the same moves and goals, and
    /// `words` are its plan.
    #[track_caller]
    #[allow(clippy::type_complexity)]
    pub fn second_model<S: SearchState + Debug + Send + Sync + 'static>(
        self,
        capacity: &'static str,
        starts: fn(&P::Case) -> Option<(Vec<S>, &S::Context)>,
        lift: fn(&P::Case, &S) -> P::State,
        words: fn(SearchPlan<P, S>) -> SearchPlan<P, S>,
    ) -> Self {
        let Plan { mut list, mut details, problem } = self.word("second_model");
        list.enclosing_word = list.sites().pop();
        let second = SearchDetails::new(starts, run_second::<P, S>, Some(lift));
        let Plan { mut list, details: second, .. } = words(Plan { list, details: second, problem });
        list.enclosing_word = None;
        let SearchDetails { mut facts, mut capabilities, .. } = second;
        capabilities.push(Box::new(move |case, rules| {
            rules.second(Box::new(move |state| Models::<P, S> { case, starts, lift }.same_moves(state)));
        }));
        facts.capacity = Some((capacity, Arc::new(of_case(move |case| starts(case).is_some()))));
        details.facts.second_models.push(*facts);
        details.second_models.push(Box::new(move |case, draw, model| {
            let draw = draw.map(|draw| Box::new(move |state: &S| draw(case, &lift(case, state))) as Draw<S>);
            declare(case, starts, &capabilities, draw, model);
        }));
        Plan { list, details, problem }
    }
}
