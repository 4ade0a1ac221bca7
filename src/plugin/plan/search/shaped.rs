//! The words for a model that has a shape.

use super::{SearchPlan, SearchProblem};
use crate::base::{Budget, Stop};
use crate::plugin::plan::costs;
use crate::search::codec::{Class, Shaped, Space};
use crate::search::{self, Cost, Outcome, SearchState, Unit};
use crate::shapes::Shape;

/// A* keeps four bytes for each rank up to this many, and else hashes the keys.
const MOST_DENSE_RANKS: u64 = 1 << 27;

fn dijkstra_over_classes<S: Shaped>(starts: Vec<S>, cx: &S::Context, budget: &Budget) -> Result<Outcome<S>, Stop> {
    let space = Space::new(cx, budget)?;
    space.ranks()?;
    space.solve(starts, |starts: Vec<Class<S>>| search::dense_dijkstra(starts, &space, budget))
}

fn a_star_over_classes<S: Shaped>(
    starts: Vec<S>,
    cx: &S::Context,
    guide: &dyn Fn(&S) -> u64,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let space = Space::new(cx, budget)?;
    space.solve(starts, |starts| {
        let heuristic = |class: &Class<S>, _: &Space<S>| guide(&space.unpack(class.key));
        if space.ranks().is_ok_and(|ranks| ranks <= MOST_DENSE_RANKS) {
            return search::dense_a_star(starts, &space, &heuristic, budget);
        }
        budget.note("visited set", || "hashed keys (the shape is too large for an array)".to_string());
        search::a_star(starts, &space, &heuristic, budget)
    })
}

fn count_by_hashing<S: SearchState>(starts: Vec<S>, cx: &S::Context, budget: &Budget) -> Result<Outcome<S>, Stop> {
    let Some(paths) = search::shortest_paths(starts.clone(), cx, budget)? else { return Ok(Outcome::Impossible) };
    let count = paths.count.and_then(|count| i64::try_from(count).ok()).ok_or_else(Stop::overflow)?;
    let one_path =
        if budget.wants_witness() { search::dijkstra(starts, cx, budget)? } else { Outcome::costing(paths.cost) };
    Ok(one_path.scored(count))
}

/// The words for a model that has a shape.
impl<P: SearchProblem, S: Shaped + Send + Sync + 'static> SearchPlan<P, S>
where
    S::Context: Sync,
{
    /// The state is [`Shaped`]. Gives a census on every core, and `packed-bfs`, or for weighted moves `dense-dijkstra`;
    /// with each heuristic that follows, also `dense-a-star`. They all use the symmetries, which `check` tests.
    #[track_caller]
    pub fn shaped(mut self) -> Self {
        self = self.word("shaped");
        if S::Cost::IS_UNIT {
            self = self.offer_with("packed-bfs", |view| {
                view.search("packed-bfs", search::packed_search).for_fallback().estimated(costs::packed_bfs)
            });
        } else {
            self = self.offer_with("dense-dijkstra", |view| {
                view.search("dense-dijkstra", dijkstra_over_classes).for_fallback().estimated(costs::dense_dijkstra)
            });
        }
        self.offer_guided("dense-a-star", a_star_over_classes)
            .survey_model(|_, cx, survey| survey.ranks = S::shape(cx).count().map(|count| count as f64))
            .declare_capability(|_, model| model.shaped())
    }

    /// The problem asks how many shortest paths lead to a goal, which is then the answer's [`score`](Outcome::score).
    /// Gives `packed-count` and `hash-count`, in place of all path engines.
    pub fn count_paths(mut self) -> Self
    where
        S: SearchState<Cost = Unit>,
    {
        self.details.is_scored = true;
        self.list.keep_in_every_export();
        self.offer_with("packed-count", |view| {
            view.search("packed-count", search::count_paths).estimated(costs::packed_bfs)
        })
        .offer_with("hash-count", |view| view.search("hash-count", count_by_hashing).estimated(costs::dijkstra))
    }
}
