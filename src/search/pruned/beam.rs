//! Complete anytime beam search (Zhang, 1998; Kuroiwa and Beck, 2023).

use super::layer::NextLayer;
use super::trail::Trail;
use super::{Objective, Task};
use crate::base::{Budget, LeasedVec, Stop};
#[cfg(not(export))]
use crate::base::{Find, SoFar};
use crate::search::verify::{Inspector, Watch, watched};
use crate::search::{Heuristic, Outcome, SearchState};

/// A pass up to this wide remembers all its layers, and so shows whether that pays.
const NARROW: usize = 32;

/// It pays if at least one child is met again for so many states.
const STATES_PER_REPEAT: u64 = 16;

/// A narrow beam may wander for ever in an endless space, so a pass has only so many layers for each state of its width.
const LAYERS_PER_WIDTH: u64 = 4096;

/// Only the full layers grow with the width. Where they are few, it doubles several times at once, up to this factor.
const MOST_GROWTH: u64 = 16;

/// A cheapest path from any of the starts to a goal; and if it is stopped, the best that it has found.
///
/// Needs a [`Heuristic`]. It goes through the layers, and keeps only the most promising states of each. Then it begins
/// again with twice as many or more, until no state that it has cut could have done better. That proves the answer, in a few
/// times as many states as [`a_star`](crate::search::a_star) takes. It keeps two layers, or all of a pass where states
/// come back. It uses every core, and neither the answer nor its path depends on their number.
///
/// ```
/// use statewalk::{Budget, SearchState, search};
///
/// /// The towns that have been visited, and the last of them.
/// #[derive(Clone, PartialEq, Eq, Hash)]
/// struct Trip(u64, u64);
///
/// impl SearchState for Trip {
///     type Context = u64; // the number of towns
///     type Move = u64;
///     type Cost = u64;
///     fn successors(&self, &towns: &u64, mut emit: impl FnMut(u64, Trip, u64)) {
///         for to in (0..towns).filter(|to| self.0 >> to & 1 == 0) {
///             emit(to, Trip(self.0 | 1 << to, to), 1 + (self.1 * to * to + 7 * to) % 23);
///         }
///     }
///     fn is_goal(&self, &towns: &u64) -> bool { u64::from(self.0.count_ones()) == towns }
/// }
///
/// let towns_left = |trip: &Trip, &towns: &u64| towns - u64::from(trip.0.count_ones());
/// let proven = search::beam([Trip(1, 0)], &10, &towns_left, &Budget::unlimited())?;
/// assert_eq!(proven.cost(), search::dijkstra([Trip(1, 0)], &10, &Budget::unlimited())?.cost());
///
/// let stop = search::beam([Trip(1, 0)], &60, &towns_left, &Budget::unlimited().with_states(20_000)).unwrap_err();
/// assert!(stop.bound() < stop.best());
/// assert_eq!(stop.witness([Trip(1, 0)], &60).unwrap().path().unwrap().moves().len(), 59);
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn beam<S, H>(
    starts: impl IntoIterator<Item = S>,
    cx: &S::Context,
    heuristic: &H,
    budget: &Budget,
) -> Result<Outcome<S>, Stop>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
    H: Heuristic<S> + Sync,
{
    let objective = Objective::Cheapest(Some(Box::new(|state: &S| heuristic.estimate(state, cx).0)));
    widening(&Task::new(Vec::from_iter(starts), Inspector::plain(cx), objective, None), budget)
}

pub(crate) fn widening<S>(task: &Task<S>, budget: &Budget) -> Result<Outcome<S>, Stop>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
{
    watched(task, budget, &|watch, budget| {
        let mut beam = Beam::new(task);
        let mut width = 1;
        // The widest pass that has ended, and whether a wider one has run short of memory.
        let mut widest = 0;
        let mut is_tight = false;
        loop {
            width = match beam.pass(width, watch, budget) {
                Ok(true) => break,
                Ok(false) => {
                    widest = width;
                    width * if is_tight { 2 } else { beam.growth }
                }
                Err(stop) if stop.lacks_memory() && widest > 0 && width > 2 * widest => {
                    is_tight = true;
                    2 * widest
                }
                Err(stop) => return Err(beam.shown_in(stop)),
            };
        }
        budget.note("width", || width.to_string());
        beam.outcome()
    })
}

/// What the passes of a search have in common.
pub(super) struct Beam<'a, S: SearchState> {
    task: &'a Task<'a, S>,
    /// The loss of the best answer so far, and the choices that lead to it.
    record: Option<u64>,
    choices: Vec<u32>,
    /// No answer has less loss than this, or than the record.
    bound: u64,
    /// Whether states come back in later layers.
    has_repeats: bool,
    /// The most layers of any pass.
    deepest: u64,
    /// By how much the width must grow for the next pass to take twice the states of the last.
    growth: usize,
    /// The states that all passes have expanded.
    pub(super) expanded: u64,
}

impl<'a, S> Beam<'a, S>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
{
    pub(super) fn new(task: &'a Task<'a, S>) -> Self {
        Beam {
            task,
            record: None,
            choices: Vec::new(),
            bound: 0,
            has_repeats: false,
            deepest: 0,
            growth: 2,
            expanded: 0,
        }
    }

    pub(super) fn record(&self) -> Option<u64> {
        self.record
    }

    /// The best answer, once it is proven.
    pub(super) fn outcome(&self) -> Result<Outcome<S>, Stop> {
        let Some(loss) = self.record else { return self.task.impossible() };
        let outcome = Outcome::by_choices(&self.choices, &self.task.starts, self.task.inspector.cx)?;
        Ok(if self.task.is_score() { outcome.scored(self.task.value_of(loss) as i64) } else { outcome })
    }

    #[cfg(not(export))]
    fn so_far(&self, choices: Vec<u32>) -> SoFar {
        let bound = self.bound.min(self.record.unwrap_or(u64::MAX));
        SoFar {
            is_score: self.task.is_score(),
            best: self.record.map(|loss| Find { value: self.task.value_of(loss), choices }),
            bound: (bound > 0).then(|| self.task.value_of(bound)),
        }
    }

    pub(super) fn shown_in(&self, stop: Stop) -> Stop {
        #[cfg(not(export))]
        let stop = stop.showing(&self.so_far(self.choices.clone()));
        stop
    }

    /// Notes a bound that has been proven, and tells the progress line.
    pub(super) fn prove(&mut self, bound: u64, budget: &Budget) {
        self.bound = self.bound.max(bound);
        #[cfg(not(export))]
        budget.report(&self.so_far(Vec::new()));
    }

    /// Goes through the layers once, and tells whether the best answer is now proven.
    pub(super) fn pass(&mut self, width: usize, watch: &mut Watch<S>, budget: &Budget) -> Result<bool, Stop> {
        let mut next = NextLayer::new(self.task, width, self.record, budget);
        let mut trail = Trail::new(budget);
        let least_cut = self.walk(width, &mut next, &mut trail, watch, budget);
        if let Some(finish) = next.finish {
            self.record = Some(finish.loss);
            self.choices = trail.choices(finish.step);
        }
        Ok(least_cut?.map_or(true, |_| self.record.is_some_and(|record| record <= self.bound)))
    }

    /// Gives the least bound of a state that was cut.
    fn walk(
        &mut self,
        width: usize,
        next: &mut NextLayer<S>,
        trail: &mut Trail,
        watch: &mut Watch<S>,
        budget: &Budget,
    ) -> Result<Option<u64>, Stop> {
        let mut layer = LeasedVec::new(budget);
        let mut heap = budget.empty_lease();
        let mut least_cut = None;
        let mut in_full_layers = 0;
        let expanded_before = self.expanded;
        let remembers_all = width <= NARROW || self.has_repeats;
        next.add_starts(watch)?;
        for depth in 0u64.. {
            let mut least_kept = None;
            let mut heap_bytes = 0;
            layer.clear();
            // A pass that goes far deeper than all before it may be going round in circles.
            let cut = next.close(remembers_all || depth > 2 * self.deepest, &mut |arrival, standing| {
                watch.visit(&arrival.state, arrival.cost)?;
                least_kept = least_kept.into_iter().chain([standing.promise.bound]).min();
                heap_bytes += arrival.state.owned_bytes();
                trail.extend(standing.step)?;
                layer.push(arrival)
            })?;
            heap.raise_to(heap_bytes)?;
            in_full_layers += cut.map_or(0, |_| layer.len() as u64);
            least_cut = least_cut.into_iter().chain(cut).min();
            let least_open = least_cut.into_iter().chain(least_kept).min();
            self.record = next.finish.map(|finish| finish.loss).or(self.record);
            self.prove(least_open.or(self.record).unwrap_or(0), budget);
            let is_proven = self.record.is_some_and(|record| record <= self.bound);
            if layer.is_empty() || is_proven || depth / LAYERS_PER_WIDTH >= width as u64 {
                self.deepest = self.deepest.max(depth);
                let expanded = self.expanded - expanded_before;
                self.growth = (1 + expanded / in_full_layers.max(1)).clamp(2, MOST_GROWTH).next_power_of_two() as usize;
                if remembers_all {
                    self.has_repeats = next.met_again() * STATES_PER_REPEAT >= expanded;
                }
                return Ok(least_open);
            }
            trail.sweep(layer.len(), next.finish.as_mut().map(|finish| &mut finish.step), budget)?;
            self.expanded += layer.len() as u64;
            next.add_children(&layer, trail.place_of_last(layer.len()), watch)?;
        }
        Ok(least_cut)
    }
}
