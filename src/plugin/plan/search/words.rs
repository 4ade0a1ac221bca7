//! The words of a search plan, and the engines that each brings.

use std::fmt::Debug;
use std::sync::Arc;

use super::view::{View, no_such_model};
use super::{Guided, Search, SearchDetails, SearchPlan, SearchProblem};
use crate::base::{Budget, Stop};
use crate::plugin::plan::{Offer, Plan, costs};
use crate::plugin::table_cache::SharedTable;
use crate::search::{
    self, BestSequence, Cost, DistanceTable, Heuristic, Outcome, Rank, Reversible, SearchState, Unit, Unrank, check,
};

/// A name that lives as long as the engine. A plan is made a few times in a run, so the names are kept only once.
#[cfg(not(export))]
fn engine_name(prefix: &str, heuristic: &str) -> &'static str {
    static NAMES: std::sync::Mutex<Vec<&'static str>> = std::sync::Mutex::new(Vec::new());
    let name = format!("{prefix}-{heuristic}");
    let mut names = NAMES.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    if let Some(known) = names.iter().find(|known| **known == name) {
        return known;
    }
    let name = Box::leak(name.into_boxed_str());
    names.push(name);
    name
}

/// An export makes its plan once.
#[cfg(export)]
fn engine_name(prefix: &str, heuristic: &str) -> &'static str {
    Box::leak(format!("{prefix}-{heuristic}").into_boxed_str())
}

impl<W: crate::plugin::Problem> Offer<W> {
    /// Marks an engine that remembers no states, and so could walk in circles for ever.
    fn deepening(self) -> Self {
        Offer { needs_solvable: true, ..self.for_fallback() }
    }
}

/// A path that is cheapest among those from each start.
fn by_table<S>(starts: Vec<S>, cx: &S::Context, table: &DistanceTable<S>, budget: &Budget) -> Result<Outcome<S>, Stop>
where
    S: Unrank<Cost = Unit> + Reversible,
    S::Context: Sync,
{
    let nearest = starts.into_iter().min_by_key(|start| table.distance(start, cx).unwrap_or(u64::MAX));
    nearest.map_or(Ok(Outcome::Impossible), |start| table.solve(start, cx, budget))
}

/// The words for any model of the problem.
impl<P: SearchProblem, S: SearchState + Debug + Send + Sync + 'static> SearchPlan<P, S> {
    /// Adds the engine that `make` builds on this plan's model.
    pub(super) fn offer_with(self, kind: &'static str, make: impl FnOnce(&View<P, S>) -> Offer<Search<P>>) -> Self {
        let offer = make(&self.details.view);
        self.offer(kind, offer)
    }

    #[cfg(not(export))]
    pub(super) fn survey_model(
        self,
        surveyor: impl Fn(&[S], &S::Context, &mut costs::SearchSurvey) + Send + Sync + 'static,
    ) -> Self {
        let starts = self.details.view.starts;
        self.survey(move |case, survey| {
            if let Some((starts, cx)) = starts(case) {
                surveyor(&starts, cx, &mut survey.search);
            }
        })
    }

    /// The state has a [`Rank`]. Gives a census in a bit for each rank, and `bitset-bfs`; for weighted moves,
    /// `dense-dijkstra`, and `dense-a-star` with each heuristic that follows.
    #[track_caller]
    pub fn ranked(self) -> Self
    where
        S: Rank,
    {
        self.word("ranked").with_rank().declare_capability(|_, model| model.ranked())
    }

    fn with_rank(mut self) -> Self
    where
        S: Rank,
    {
        if S::Cost::IS_UNIT {
            self = self.offer_with("bitset-bfs", |view| {
                view.search("bitset-bfs", search::bitset_search).for_fallback().estimated(costs::bitset_bfs)
            });
        } else {
            self = self
                .offer_with("dense-dijkstra", |view| {
                    view.search("dense-dijkstra", search::dense_dijkstra)
                        .for_fallback()
                        .estimated(costs::dense_dijkstra)
                })
                .offer_guided("dense-a-star", |starts, cx, guide, budget| {
                    search::dense_a_star(starts, cx, &|state: &S, _: &_| guide(state), budget)
                });
        }
        self.survey_model(|_, cx, survey| survey.ranks = Some(S::rank_count(cx) as f64))
    }

    /// As [`ranked`](Self::ranked), and the state has [`Unrank`] too: a large census takes two bits for each rank and
    /// runs on every core.
    #[track_caller]
    pub fn unrankable(self) -> Self
    where
        S: Unrank,
        S::Context: Sync,
    {
        self.word("unrankable").with_rank().declare_capability(|_, model| model.unrankable())
    }

    /// The model is [`Undirected`](crate::Undirected) or [`Reversible`]. Gives `bidirectional-bfs` where every move
    /// costs one.
    #[track_caller]
    pub fn reversible(mut self) -> Self
    where
        S: Reversible,
    {
        self = self.word("reversible");
        if S::Cost::IS_UNIT {
            self = self.offer_with("bidirectional-bfs", |view| {
                view.search("bidirectional-bfs", search::bidirectional_search).estimated(costs::bidirectional_bfs)
            });
        }
        self.declare_capability(|_, model| model.reversible())
    }

    /// Cases whose `key` is equal have the same context, and so the same goals. Gives `table`: the distance from every
    /// state, which `auto` builds once a batch has enough work for it.
    #[track_caller]
    pub fn table<K: PartialEq + Send + Sync + 'static>(self, key: fn(&P::Case) -> K) -> Self
    where
        S: Unrank<Cost = Unit> + Reversible,
        S::Context: Sync,
    {
        self.word("table")
            .offer_with("table", |view| {
                let starts = view.starts;
                let build = move |case: &P::Case, budget: &Budget| {
                    DistanceTable::<S>::build(starts(case).ok_or_else(no_such_model)?.1, budget)
                };
                view.search_with("table", SharedTable::new("table", key, build), by_table)
                    .estimated(costs::distance_table)
            })
            .survey_model(|_, cx, survey| survey.ranks = Some(S::rank_count(cx) as f64))
    }

    /// The model has this [`Heuristic`], such as a function `|state, context| -> u64`. Gives `a-star`; with
    /// [`solvable`](Self::solvable) also `ida-NAME`. `check` tests that it never overestimates.
    #[track_caller]
    pub fn heuristic<H: Heuristic<S> + Send + Sync + 'static>(self, name: &'static str, heuristic: H) -> Self
    where
        S::Context: Sync,
    {
        let heuristic = Arc::new(heuristic);
        let a_star = self.name_of_a_star(name);
        let deepened = heuristic.clone();
        let guided = heuristic.clone();
        let dense = heuristic.clone();
        let surveyed = heuristic.clone();
        self.word("heuristic")
            .declare_guide(heuristic.clone())
            .offer_with("ida-star", |view| {
                let search = move |starts, cx: &_, budget: &_| search::ida_star(starts, cx, &*deepened, budget);
                view.search(engine_name("ida", name), search).deepening().estimated(costs::ida_star)
            })
            .offer_with("a-star", |view| {
                view.search(a_star, move |starts, cx, budget| search::a_star(starts, cx, &*guided, budget))
                    .estimated(costs::a_star)
            })
            .offer_dense("dense-a-star", |view, search| {
                let search =
                    move |starts, cx: &_, budget: &_| search(starts, cx, &|state| dense.estimate(state, cx).0, budget);
                view.search(engine_name("dense", a_star), search).estimated(costs::dense_a_star)
            })
            .survey_model(move |starts, cx, survey| {
                let guess = starts.iter().map(|start| surveyed.estimate(start, cx).0).min().unwrap_or(0);
                survey.guess = Some(survey.guess.unwrap_or(0.0).max(guess as f64));
            })
            .declare_capability(move |_, model| {
                let heuristic = heuristic.clone();
                model.checked(move |seeds, cx| {
                    check::heuristic(seeds, cx, &*heuristic).map_err(|fault| format!("`{name}`: {fault}"))
                })
            })
    }

    /// Keeps the A* that the heuristics which follow are also to guide.
    pub(super) fn offer_guided(mut self, _kind: &'static str, search: Guided<S>) -> Self {
        self.details.dense_a_star = Some((search, self.list.open_words.last().copied().flatten()));
        self
    }

    /// Adds the engine that `make` builds on that A*, if there is one. It needs the words of both.
    fn offer_dense(self, kind: &'static str, make: impl FnOnce(&View<P, S>, Guided<S>) -> Offer<Search<P>>) -> Self {
        let Some((search, word)) = self.details.dense_a_star else { return self };
        let mut offer = make(&self.details.view, search);
        offer.engine.info.origin.needed.extend(word);
        self.offer(kind, offer)
    }

    /// Threads may share the context. Gives `parallel-bfs`, and a census on every core, for a model without a shape.
    #[track_caller]
    pub fn parallel(self) -> Self
    where
        S: SearchState<Cost = Unit>,
        S::Context: Sync,
    {
        self.word("parallel")
            .offer_with("parallel-bfs", |view| {
                view.search("parallel-bfs", search::parallel_bfs).estimated(costs::parallel_bfs)
            })
            .declare_capability(|_, model| model.counted("parallel-bfs (the plan says so)", search::parallel_census))
    }

    /// The first heuristic's A* has the plain name.
    fn name_of_a_star(&self, heuristic: &str) -> &'static str {
        let is_taken = self.list.offers.iter().any(|offer| offer.engine.info.name == "a-star");
        if is_taken { engine_name("a-star", heuristic) } else { "a-star" }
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
        let table = SharedTable::new(name, key, move |case, budget| build(&key(case), budget));
        self.word("built_heuristic")
            .offer_with("built-ida-star", |view| {
                let offer = view.search_with(engine_name("ida", name), table.clone(), search::ida_star::<S, H>);
                offer.deepening().cacheable().estimated(costs::built_ida_star)
            })
            .offer_with("built-a-star", |view| {
                let search = |starts, cx: &_, heuristic: &H, budget: &_| search::a_star(starts, cx, heuristic, budget);
                view.search_with(engine_name("a-star", name), table.clone(), search)
                    .cacheable()
                    .estimated(costs::built_a_star)
            })
            .offer_dense("dense-a-star", |view, search| {
                let search = move |starts, cx: &_, heuristic: &H, budget: &_| {
                    search(starts, cx, &|state| heuristic.estimate(state, cx).0, budget)
                };
                view.search_with(engine_name("dense-a-star", name), table.clone(), search)
                    .estimated(costs::built_dense_a_star)
            })
            .declare_capability(move |case, model| model.built_heuristic(move |budget| build(&key(case), budget)))
    }

    /// Adds an engine that is written for any model, as [`search::hash_bfs`] is. It is a second opinion, which `auto`
    /// takes only when the others have failed.
    #[track_caller]
    #[allow(clippy::type_complexity)]
    pub fn method(
        self,
        name: &'static str,
        search: fn(Vec<S>, &S::Context, &Budget) -> Result<Outcome<S>, Stop>,
    ) -> Self {
        self.word("method").offer_with("method", |view| view.search(name, search))
    }
}

/// The words for the problem as a whole.
impl<P: SearchProblem> SearchPlan<P> {
    pub(super) fn with_plain_engines(mut self) -> Self {
        let is_weighted = !<P::State as SearchState>::Cost::IS_UNIT;
        if <P::State as SearchState>::Cost::IS_UNIT {
            self = self
                .offer_with("hash-bfs", |view| view.search("hash-bfs", search::hash_search).estimated(costs::hash_bfs));
        } else {
            self = self.offer_with("bellman-ford", |view| {
                view.search("bellman-ford", search::bellman_ford).estimated(costs::bellman_ford)
            });
        }
        self.offer_with("dijkstra", |view| view.search("dijkstra", search::dijkstra).estimated(costs::dijkstra))
            .survey_model(move |starts, cx, survey| {
                if let Some(start) = starts.first() {
                    start.successors(cx, |_, _, _| survey.branching += 1.0);
                }
                survey.cap = P::State::cost_cap(cx) as f64;
                survey.is_weighted = is_weighted;
            })
    }

    /// Tells without a search whether a goal can be reached, as parity does: `|_| true` if one always can.
    ///
    /// The other cases are answered at once. It also makes IDA* safe, which would search them for ever.
    pub fn solvable(mut self, solvable: fn(&P::Case) -> bool) -> Self {
        self.details.solvable = Some(solvable);
        self
    }

    /// The problem asks for the highest `score` that at most `choices` moves reach, and not for a path to a goal.
    /// Gives `best-sequence` and `reachable`, in place of all path engines.
    ///
    /// A state whose score is `None` does not count. `bound(case, state, choices left)` must be at least every score
    /// that can still be reached; `|_, _, _| i64::MAX` prunes nothing.
    #[allow(clippy::type_complexity)]
    pub fn best_score(
        mut self,
        choices: usize,
        score: fn(&P::Case, &P::State) -> Option<i64>,
        bound: fn(&P::Case, &P::State, usize) -> i64,
    ) -> Self
    where
        <P::State as SearchState>::Context: Sync,
    {
        self.details.is_scored = true;
        self.list.keep_in_every_export();
        self.offer(
            "best-sequence",
            Offer::new(crate::plugin::Engine::new("best-sequence", move |case: &P::Case, budget| {
                let (starts, cx) = P::starts(case);
                let mut best = BestSequence::scoring(None);
                for start in starts {
                    let bound = |state: &P::State, left: usize| bound(case, state, left);
                    let found = search::best_sequence(start, cx, choices, |state| score(case, state), bound, budget)?;
                    best = if found.score > best.score { found } else { best };
                }
                Ok(best.into())
            }))
            .for_fallback()
            .estimated(costs::best_sequence),
        )
        .offer(
            "reachable",
            Offer::new(crate::plugin::Engine::new("reachable", move |case: &P::Case, budget| {
                let (starts, cx) = P::starts(case);
                let reached = search::within(starts, cx, choices as u64, budget)?;
                Ok(BestSequence::scoring(reached.iter().filter_map(|state| score(case, state)).max()).into())
            }))
            .estimated(costs::reachable),
        )
        .survey(move |_, survey| survey.search.cap = choices as f64)
    }

    /// Some cases also have a faster model, as small boards have one with a rank. `starts` gives it for those cases,
    /// which `capacity` names in words. `lift` turns its states into the problem's own, and `words` are its plan.
    #[track_caller]
    #[allow(clippy::type_complexity)]
    pub fn second_model<S: SearchState + Debug + Send + Sync + 'static>(
        self,
        capacity: &'static str,
        starts: fn(&P::Case) -> Option<(Vec<S>, &S::Context)>,
        lift: fn(&P::Case, &S) -> P::State,
        words: fn(SearchPlan<P, S>) -> SearchPlan<P, S>,
    ) -> Self {
        let Plan { mut list, details } = self.word("second_model");
        list.open_words.push(None);
        let Plan { mut list, details: second } =
            words(Plan { list, details: SearchDetails::new(View::second(capacity, starts, lift)) });
        list.open_words.pop();
        Plan { list, details }.declare_second(second, lift)
    }
}
