//! The export's plan for a search.

mod problem;

use std::cell::OnceCell;
use std::rc::Rc;

pub use problem::{Search, SearchProblem};

use super::Plan;
use crate::base::{Budget, Stop};
use crate::kit::Picture;
use crate::plugin::{Engine, remembering};
use crate::search::codec::nodes::Forms;
use crate::search::codec::{Moves, OwnRanks, Shaped, Space, Symmetry};
use crate::search::pruned::{Dominance, KeyAndResources, MoveCount, Objective, Resources, Task, unbeaten_a_star, widening};
use crate::search::verify::Inspector;
use crate::search::{self, DistanceTable, Heuristic, Outcome, Rank, Reversible, SearchState, Unit, Unrank};

pub type SearchPlan<P, S = <P as SearchProblem>::State> = Plan<Search<P>, SearchDetails<P, S>>;
type Found<S> = Result<Outcome<S>, Stop>;
type Starts<C, S> = fn(&C) -> Option<(Vec<S>, &<S as SearchState>::Context)>;

pub struct SearchDetails<P: SearchProblem, S: SearchState> {
    starts: Starts<P::Case, S>,
    lift: Rc<dyn Fn(&P::Case, Outcome<S>) -> Found<P::State>>,
    /// The A* of a rank or a shape. Its word may come after the heuristic's, which looks here only when it runs.
    dense: Rc<OnceCell<Box<dyn Fn(Vec<S>, &S::Context, &dyn Fn(&S) -> u64, &Budget) -> Found<S>>>>,
    #[cfg(any(feature = "unbeaten-dijkstra", feature = "unbeaten-a-star", feature = "built-unbeaten-a-star", feature = "beam", feature = "built-beam", feature = "blind-beam", feature = "score-beam"))]
    dominance: Rc<OnceCell<Box<dyn Dominance<S>>>>,
}

impl<P: SearchProblem, S: SearchState> SearchDetails<P, S> {
    fn new(starts: Starts<P::Case, S>, lift: Rc<dyn Fn(&P::Case, Outcome<S>) -> Found<P::State>>) -> Self {
        SearchDetails {
            starts,
            lift,
            dense: Rc::default(),
            #[cfg(any(feature = "unbeaten-dijkstra", feature = "unbeaten-a-star", feature = "built-unbeaten-a-star", feature = "beam", feature = "built-beam", feature = "blind-beam", feature = "score-beam"))]
            dominance: Rc::default(),
        }
    }
}

fn engines<P: SearchProblem>() -> Vec<Engine<Search<P>>> {
    let plan = SearchPlan::<P>::new(SearchDetails::new(|case| Some(P::starts(case)), Rc::new(|_, outcome| Ok(outcome))));
    #[cfg(feature = "hash-bfs")]
    let plan = plan.method("", search::hash_search);
    #[cfg(feature = "dijkstra")]
    let plan = plan.method("", search::dijkstra);
    #[cfg(feature = "bellman-ford")]
    let plan = plan.method("", search::bellman_ford);
    P::plan(plan).finish()
}

impl<P: SearchProblem, S: SearchState + Send + Sync + 'static> SearchPlan<P, S> {
    fn search_by(self, label: &'static str, search: impl Fn(&P::Case, Vec<S>, &S::Context, &Budget) -> Found<S> + 'static) -> Self {
        let starts = self.details.starts;
        let lift = self.details.lift.clone();
        self.offer(label, move |case, budget| {
            let (starts, cx) = starts(case).ok_or_else(|| Stop::capacity("no such model"))?;
            lift(case, search(case, starts, cx, budget)?)
        })
    }
    pub fn method(self, name: &'static str, search: fn(Vec<S>, &S::Context, &Budget) -> Found<S>) -> Self {
        self.search_by(name, move |_, starts, cx, budget| search(starts, cx, budget))
    }
    pub fn ranked(self) -> Self where S: Rank {
        #[cfg(any(feature = "dense-a-star", feature = "built-dense-a-star"))]
        self.details.dense.set(Box::new(|starts, cx, guide, budget| search::dense_a_star(starts, cx, &|state: &S, _: &_| guide(state), budget)));
        #[cfg(feature = "bitset-bfs")]
        return self.method("", |starts, cx, budget| search::bitset_search(starts, Inspector::plain(cx), budget));
        #[cfg(feature = "dense-dijkstra")]
        return self.method("", search::dense_dijkstra);
        self
    }
    pub fn unrankable(self) -> Self where S: Unrank, S::Context: Sync {
        #[cfg(feature = "ranked-packed-bfs")]
        return self.method("", |starts, cx, budget| search::packed_search(&OwnRanks::new(Inspector::plain(cx)), &starts, Moves::Any, budget));
        self.ranked()
    }
    pub fn shaped(self) -> Self where S: Shaped, S::Context: Sync {
        #[cfg(any(feature = "dense-a-star", feature = "built-dense-a-star"))]
        self.details.dense.set(Box::new(|starts, cx, guide, budget| search::class_a_star(starts, Inspector::plain(cx), guide, budget)));
        #[cfg(feature = "packed-bfs")]
        return self.method("", |starts, cx, budget| search::packed_search(&Space::new(cx, budget)?, &starts, S::MOVES, budget));
        #[cfg(feature = "shaped-bitset-bfs")]
        return self.method("", |starts, cx, budget| search::class_bitset_search(starts, Inspector::plain(cx), budget));
        #[cfg(feature = "shaped-dense-dijkstra")]
        return self.method("", |starts, cx, budget| search::class_dijkstra(starts, Inspector::plain(cx), budget));
        #[cfg(feature = "packed-dijkstra")]
        return self.method("", |starts, cx, budget| search::packed_dijkstra(starts, Inspector::plain(cx), budget));
        self
    }
    pub fn symmetry(self, symmetry: Symmetry<S>) -> Self {
        let canonical = symmetry.canonical.unwrap();
        #[cfg(any(feature = "class-a-star", feature = "built-class-a-star"))]
        self.details.dense.set(Box::new(move |starts, cx, guide, budget| search::named_a_star(&Forms::new(Inspector::plain(cx), canonical, budget), &starts, guide, budget)));
        #[cfg(feature = "class-bfs")]
        return self.search_by("", move |_, starts, cx, budget| search::named_bfs(&Forms::new(Inspector::plain(cx), canonical, budget), &starts, budget));
        #[cfg(feature = "class-dijkstra")]
        return self.search_by("", move |_, starts, cx, budget| search::named_dijkstra(&Forms::new(Inspector::plain(cx), canonical, budget), &starts, budget));
        self
    }
    pub fn count_paths(self) -> Self where S: Shaped<Cost = Unit>, S::Context: Sync {
        #[cfg(feature = "packed-count")]
        return self.method("", search::count_paths);
        #[cfg(feature = "hash-count")]
        return self.method("", search::hash_count);
        self
    }
    pub fn reversible(self) -> Self where S: Reversible {
        #[cfg(any(feature = "bidirectional-bfs", feature = "class-bidirectional-bfs"))]
        return self.method("", |starts, cx, budget| search::bidirectional_search(starts, Inspector::plain(cx), budget));
        self
    }
    pub fn parallel(self) -> Self where S: SearchState<Cost = Unit>, S::Context: Sync {
        #[cfg(feature = "parallel-bfs")]
        return self.method("", search::parallel_bfs);
        self
    }
    #[cfg(any(feature = "unbeaten-dijkstra", feature = "unbeaten-a-star", feature = "built-unbeaten-a-star", feature = "beam", feature = "built-beam", feature = "blind-beam", feature = "score-beam"))]
    fn prune_by<T>(
        self,
        label: &'static str,
        get: impl Fn(&P::Case, &Budget) -> Result<T, Stop> + 'static,
        objective: impl for<'a> Fn(&'a P::Case, &'a T, &'a S::Context) -> Objective<'a, S> + 'static,
    ) -> Self where S::Context: Sync {
        let dominance = self.details.dominance.clone();
        self.search_by(label, move |case, starts, cx, budget| {
            let table = get(case, budget)?;
            let task = Task::new(starts, Inspector::plain(cx), objective(case, &table, cx), dominance.get().map(|known| &**known));
            #[cfg(any(feature = "unbeaten-dijkstra", feature = "unbeaten-a-star", feature = "built-unbeaten-a-star"))]
            return unbeaten_a_star(&task, budget);
            widening(&task, budget)
        })
    }
    pub fn dominance<K: Eq + std::hash::Hash, R: Resources>(
        self,
        key: impl Fn(&S) -> K + Send + Sync + 'static,
        resources: impl Fn(&S) -> R + Send + Sync + 'static,
    ) -> Self where S::Context: Sync {
        #[cfg(any(feature = "unbeaten-dijkstra", feature = "unbeaten-a-star", feature = "built-unbeaten-a-star", feature = "beam", feature = "built-beam", feature = "blind-beam", feature = "score-beam"))]
        self.details.dominance.set(Box::new(KeyAndResources(key, resources)));
        #[cfg(any(feature = "unbeaten-dijkstra", feature = "blind-beam"))]
        return self.prune_by("", |_, _| Ok(()), |_, _, _| Objective::Cheapest(None));
        self
    }
    fn guided_by<H: Heuristic<S> + Sync + 'static>(self, name: &'static str, get: impl Fn(&P::Case, &Budget) -> Result<Rc<H>, Stop> + 'static) -> Self
    where S::Context: Sync {
        #[cfg(any(feature = "a-star", feature = "built-a-star"))]
        return self.search_by(name, move |case, starts, cx, budget| search::a_star(starts, cx, &*get(case, budget)?, budget));
        #[cfg(any(feature = "unbeaten-a-star", feature = "built-unbeaten-a-star", feature = "beam", feature = "built-beam"))]
        return self.prune_by(name, get, |_, heuristic, cx| {
            let heuristic = &**heuristic;
            Objective::Cheapest(Some(Box::new(move |state| heuristic.estimate(state, cx).0)))
        });
        #[cfg(any(feature = "ida", feature = "built-ida"))]
        return self.search_by(name, move |case, starts, cx, budget| search::ida_star(starts, cx, &*get(case, budget)?, budget));
        #[cfg(any(feature = "dense-a-star", feature = "built-dense-a-star", feature = "class-a-star", feature = "built-class-a-star"))]
        return {
            let dense = self.details.dense.clone();
            self.search_by(name, move |case, starts, cx, budget| {
                let heuristic = get(case, budget)?;
                dense.get().unwrap()(starts, cx, &|state| heuristic.estimate(state, cx).0, budget)
            })
        };
        self
    }
    pub fn heuristic<H: Heuristic<S> + Sync + 'static>(self, name: &'static str, heuristic: H) -> Self where S::Context: Sync {
        let heuristic = Rc::new(heuristic);
        self.guided_by(name, move |_, _| Ok(heuristic.clone()))
    }
    pub fn built_heuristic<K: PartialEq + 'static, H: Heuristic<S> + Sync + 'static>(
        self,
        name: &'static str,
        key: fn(&P::Case) -> K,
        build: fn(&K, &Budget) -> Result<H, Stop>,
    ) -> Self where S::Context: Sync {
        self.guided_by(name, remembering(key, move |key, _, budget| build(key, budget)))
    }
}

impl<P: SearchProblem, S: Unrank<Cost = Unit> + Reversible + Send + Sync + 'static> SearchPlan<P, S> where S::Context: Sync {
    pub fn table<K: PartialEq + 'static>(self, key: fn(&P::Case) -> K) -> Self {
        #[cfg(feature = "distance-table")]
        return {
            let starts = self.details.starts;
            let table = remembering(key, move |_, case, budget| DistanceTable::<S>::build(starts(case).unwrap().1, budget));
            self.search_by("", move |case, starts, cx, budget| table(case, budget)?.descend(&OwnRanks::new(Inspector::plain(cx)), starts, budget))
        };
        self
    }
}

pub trait TableOfShape<C>: Sized {
    fn table<K: PartialEq + 'static>(self, key: fn(&C) -> K) -> Self;
}

#[cfg(feature = "shaped-distance-table")]
impl<P: SearchProblem, S: Shaped + Reversible + Send + Sync + 'static> TableOfShape<P::Case> for SearchPlan<P, S> where S::Context: Sync {
    fn table<K: PartialEq + 'static>(self, key: fn(&P::Case) -> K) -> Self {
        let starts = self.details.starts;
        let table = remembering(key, move |_, case, budget| DistanceTable::<S>::over(&Space::new(starts(case).unwrap().1, budget)?, budget));
        self.search_by("", move |case, starts, cx, budget| table(case, budget)?.descend(&Space::new(cx, budget)?, starts, budget))
    }
}

impl<P: SearchProblem> SearchPlan<P> {
    pub fn draw(self, _: fn(&P::Case, &P::State) -> Picture) -> Self { self }
    pub fn name_moves(self, _: fn(&P::Case, <P::State as SearchState>::Move) -> String) -> Self { self }
    pub fn solvable(mut self, solvable: fn(&P::Case) -> bool) -> Self {
        self.changes.push(Box::new(move |engine| {
            Engine::new(engine.label, move |case, budget| if solvable(case) { (engine.solve)(case, budget) } else { Ok(Outcome::Impossible) })
        }));
        self
    }
    pub fn best_score(self, moves: impl MoveCount<P::Case>, score: fn(&P::Case, &P::State) -> Option<i64>, bound: fn(&P::Case, &P::State, usize) -> i64) -> Self
    where <P::State as SearchState>::Context: Sync {
        #[cfg(feature = "best-sequence")]
        return self.search_by("", move |case, starts, cx, budget| {
            search::best_from_all(starts, Inspector::plain(cx), moves.of(case), |state| score(case, state), |state, left| bound(case, state, left), budget).map(Outcome::from)
        });
        #[cfg(feature = "score-beam")]
        return self.prune_by("", |_, _| Ok(()), move |case, _, _| Objective::Highest {
            moves: moves.of(case),
            score: Box::new(move |state| score(case, state)),
            bound: Box::new(move |state, left| bound(case, state, left)),
        });
        #[cfg(feature = "reachable")]
        return self.search_by("", move |case, starts, cx, budget| search::best_within(starts, cx, moves.of(case), |state| score(case, state), budget));
        self
    }
    pub fn second_model<S: SearchState + 'static>(
        self,
        _: &str,
        starts: Starts<P::Case, S>,
        lift: fn(&P::Case, &S) -> P::State,
        words: fn(SearchPlan<P, S>) -> SearchPlan<P, S>,
    ) -> Self {
        let lift = Rc::new(move |case: &P::Case, outcome: Outcome<S>| outcome.translate(P::starts(case).1, |state| lift(case, &state)));
        let second = words(Plan { engine: self.engine, changes: self.changes, details: SearchDetails::new(starts, lift) });
        Plan { engine: second.engine, changes: second.changes, details: self.details }
    }
}
