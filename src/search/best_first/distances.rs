//! The distance to every state, and all shortest paths at once.

use super::hashed::{BestFirst, Unguided, dijkstra};
use crate::base::{Budget, LeasedVec, Stop};
use crate::search::{Cost, Outcome, SearchState};

/// The least cost from the starts to each state that can be reached. See [`distances`].
pub struct Distances<'a, S: SearchState> {
    search: BestFirst<'a, S, ()>,
}

impl<S: SearchState> Distances<'_, S> {
    /// A state's distance, if it can be reached.
    pub fn get(&self, state: &S) -> Option<u64> {
        Some(self.search.nodes[self.search.store.find(state)?].cost).filter(|&cost| cost != u64::MAX)
    }

    /// Every state that can be reached, with its distance.
    pub fn iter(&self) -> impl Iterator<Item = (&S, u64)> {
        let costs = self.search.nodes.iter().map(|node| node.cost);
        self.search.store.states().iter().zip(costs).filter(|&(_, cost)| cost != u64::MAX)
    }
}

/// The distance from the nearest start to every state. Goals play no part.
///
/// Needs nothing, and takes weighted moves. It runs [`dijkstra`](crate::search::dijkstra), and keeps what that keeps.
pub fn distances<'a, S: SearchState>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &'a Budget,
) -> Result<Distances<'a, S>, Stop> {
    let mut search = BestFirst::new(Vec::from_iter(starts), cx, &Unguided, budget)?;
    let mut meter = budget.meter();
    while let Some(number) = search.next_cheapest()? {
        meter.tick(1)?;
        search.expand(number, cx, &Unguided)?;
    }
    search.confirm_exhausted().map(|()| Distances { search })
}

/// All cheapest paths to a goal. See [`shortest_paths`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShortestPaths<S> {
    /// What each costs.
    pub cost: u64,
    /// How many sequences of moves they are; `None` if that is 2^128 - 1 or more.
    pub count: Option<u128>,
    /// The states that lie on at least one, nearest first.
    pub states: Vec<S>,
}

/// The cost, and then the count.
impl<S> std::fmt::Display for ShortestPaths<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.count {
            Some(count) => write!(f, "{} {count}", self.cost),
            None => write!(f, "{} overflow", self.cost),
        }
    }
}

/// How many cheapest paths lead from the starts to a goal, and through which states; `None` if there is none.
/// Every move must cost something.
///
/// Needs nothing, and takes weighted moves. It runs [`dijkstra`](crate::search::dijkstra), and keeps what that keeps.
pub fn shortest_paths<S: SearchState>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Option<ShortestPaths<S>>, Stop> {
    let mut search = BestFirst::new(Vec::from_iter(starts), cx, &Unguided, budget)?;
    let mut meter = budget.meter();
    let mut settled = LeasedVec::new(budget);
    let mut best = None;
    while let Some(number) = search.next_cheapest()? {
        let cost = search.nodes[number].cost;
        if best.is_some_and(|best| cost > best) {
            break;
        }
        meter.tick(1)?;
        settled.push(number)?;
        if search.store.states()[number].is_goal(cx) {
            best.get_or_insert(cost);
        }
        search.expand(number, cx, &Unguided)?;
    }
    let Some(cost) = best else { return search.confirm_exhausted().map(|()| None) };

    // Going backwards, count the cheapest ways on from each state. Those that have some lie on a shortest path.
    let states = search.store.states();
    let mut ways = LeasedVec::filled(search.nodes.len() as u64, 0u128, budget)?;
    let mut free_move = false;
    for &number in settled.iter().rev() {
        meter.tick(1)?;
        ways[number] = u128::from(states[number].is_goal(cx));
        states[number].successors(cx, |_, child, price| {
            free_move |= price.weight() == 0;
            let arrival = search.nodes[number].cost.saturating_add(price.weight());
            let child = search.store.find(&child).filter(|&child| search.nodes[child].cost == arrival);
            ways[number] = ways[number].saturating_add(child.map_or(0, |child| ways[child]));
        });
    }
    if free_move {
        return Err(Stop::capacity("paths can be counted only where every move costs something"));
    }
    let from_starts = settled.iter().filter(|&&number| search.nodes[number].cost == 0);
    let count = from_starts.fold(0u128, |sum, &number| sum.saturating_add(ways[number]));
    let states = settled.iter().filter(|&&number| ways[number] > 0).map(|&number| states[number].clone()).collect();
    Ok(Some(ShortestPaths { cost, count: (count != u128::MAX).then_some(count), states }))
}

/// As [`count_paths`](crate::search::count_paths), by hashing: a second opinion.
pub(crate) fn hash_count<S: SearchState>(starts: Vec<S>, cx: &S::Context, budget: &Budget) -> Result<Outcome<S>, Stop> {
    let Some(paths) = shortest_paths(starts.clone(), cx, budget)? else { return Ok(Outcome::Impossible) };
    let count = paths.count.and_then(|count| i64::try_from(count).ok()).ok_or_else(Stop::overflow)?;
    let one_path = if budget.wants_witness() { dijkstra(starts, cx, budget)? } else { Outcome::costing(paths.cost) };
    Ok(one_path.scored(count))
}
