//! Cheapest paths without a priority queue.

use std::collections::VecDeque;

use super::hashed::through_parents;
use crate::base::{Budget, LeasedVec, Stop};
use crate::search::{Cost, Outcome, SearchState};
use crate::store::Store;

#[derive(Clone, Copy)]
struct Label {
    cost: u64,
    /// A start is its own parent.
    parent: u32,
    is_queued: bool,
}

/// A cheapest path from any of the starts to a goal, by Bellman and Ford's method with a queue.
///
/// It needs nothing, and proves a goal impossible. A state is expanded again whenever a cheaper way to it turns up, so
/// it is slower than [`dijkstra`](crate::search::dijkstra), to which it is an independent second opinion. It keeps every state
/// that it finds, with about 40 bytes for each.
///
/// ```
/// use statewalk::{Budget, SearchState, search};
///
/// #[derive(Clone, PartialEq, Eq, Hash)]
/// struct Floor(u32);
///
/// impl SearchState for Floor {
///     type Context = ();
///     type Move = &'static str;
///     type Cost = u32;
///     fn successors(&self, _: &(), mut emit: impl FnMut(&'static str, Floor, u32)) {
///         emit("take the lift", Floor(self.0 + 5), 6);
///         emit("climb", Floor(self.0 + 1), 2);
///     }
///     fn is_goal(&self, _: &()) -> bool { self.0 == 7 }
/// }
///
/// assert_eq!(search::bellman_ford([Floor(0)], &(), &Budget::unlimited())?.cost(), Some(10));
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn bellman_ford<S: SearchState>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    budget: &Budget,
) -> Result<Outcome<S>, Stop> {
    let mut store = Store::new(budget);
    store.extend(Vec::from_iter(starts))?;
    let mut labels = LeasedVec::new(budget);
    let mut queue = VecDeque::new();
    for start in 0..store.states().len() as u32 {
        labels.push(Label { cost: 0, parent: start, is_queued: true })?;
        queue.push_back(start);
    }
    let mut goal: Option<usize> = None;
    let mut has_overflowed = false;
    let mut children = Vec::new();
    let mut meter = budget.meter();
    while let Some(parent) = queue.pop_front() {
        meter.tick(1)?;
        let number = parent as usize;
        labels[number].is_queued = false;
        let cost = labels[number].cost;
        if goal.is_some_and(|goal| labels[goal].cost <= cost) {
            continue;
        } else if store.states()[number].is_goal(cx) {
            goal = Some(number);
            continue;
        }
        store.states()[number]
            .successors(cx, |_, child, price| children.push((child, cost.saturating_add(price.weight()))));
        for (child, cost) in children.drain(..).filter(|&(_, cost)| cost <= S::cost_cap(cx)) {
            let (child, is_new) = store.insert(child)?;
            if is_new {
                labels.push(Label { cost: u64::MAX, parent, is_queued: false })?;
                has_overflowed |= cost == u64::MAX;
            }
            if cost < labels[child].cost {
                if !labels[child].is_queued {
                    queue.push_back(child as u32);
                }
                labels[child] = Label { cost, parent, is_queued: true };
            }
        }
    }
    match goal {
        Some(goal) if budget.wants_witness() => {
            through_parents(goal, store.states(), &|number| labels[number].parent, cx)
        }
        Some(goal) => Ok(Outcome::costing(labels[goal].cost)),
        None if has_overflowed => Err(Stop::overflow()),
        None => Ok(Outcome::Impossible),
    }
}
