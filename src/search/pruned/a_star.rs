//! Dijkstra's algorithm and A* that keep only the states which no other beats.
//!
//! They find no answer before the best, so now and then they make a pass of the beam. Its answer is one to show if the
//! search is stopped, and no state that cannot better it is kept.

use super::Task;
use super::beam::Beam;
use super::front::{Arrival, Front, Rules};
use crate::base::{Budget, Lease, Stop};
use crate::search::verify::{Watch, watched};
use crate::search::{Cost, Outcome, SearchState};
use crate::store::Queue;

/// The states of one priority that are expanded together, so that their children's slots load at once.
const BATCH: usize = 16;

/// A shorter search needs no beam.
const STATES_BEFORE_A_PASS: u64 = 1000;

/// The states of the search for each one of the beam: before that has an answer, and after.
const STATES_PER_BEAM_STATE: [u64; 2] = [8, 16];

/// The share of a memory limit that is kept for the beam's passes.
const BYTES_PER_BEAM_BYTE: u64 = 8;

struct BestFirst<'a, S: SearchState> {
    task: &'a Task<'a, S>,
    /// Each state has the number of its parent. A start is its own.
    front: Front<'a, S, u32>,
    queue: Queue<'a, u32>,
    /// Each with the hash of its key, and its parent.
    children: Vec<(Arrival<S>, u64, Option<u32>)>,
    beam: Beam<'a, S>,
    /// The width of the beam's next pass, unless that has run short of memory.
    width: Option<usize>,
    /// The memory that is held back for it.
    beam_room: Option<Lease>,
    expanded: u64,
    budget: &'a Budget,
}

pub(crate) fn unbeaten_a_star<S>(task: &Task<S>, budget: &Budget) -> Result<Outcome<S>, Stop>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
{
    watched(task, budget, &|watch, budget| {
        let rules = Rules(task.dominance);
        let start = |state: &S| (Arrival { state: state.clone(), cost: 0, free_moves: 0 }, rules.hash(state), None);
        let mut search = BestFirst {
            task,
            front: Front::new(task.dominance, budget),
            queue: Queue::new(0, budget),
            children: Vec::from_iter(task.starts.iter().map(start)),
            beam: Beam::new(task),
            width: Some(1),
            beam_room: None,
            expanded: 0,
            budget,
        };
        search.run(watch).map_err(|stop| search.beam.shown_in(stop))
    })
}

impl<S> BestFirst<'_, S>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
{
    fn run(&mut self, watch: &mut Watch<S>) -> Result<Outcome<S>, Stop> {
        let cx = self.task.inspector.cx;
        let rules = Rules(self.task.dominance);
        let mut meter = self.budget.meter();
        loop {
            self.admit_children(watch)?;
            if self.queue.bucket().is_empty() {
                self.queue.advance()?;
                self.beam.prove(self.queue.current(), self.budget);
            }
            let is_outdone = self.beam.record().is_some_and(|record| record <= self.queue.current());
            if is_outdone || self.queue.bucket().is_empty() || self.is_proven_by_beam(watch)? {
                return self.beam.outcome();
            }
            for _ in 0..BATCH {
                let Some(number) = self.queue.bucket().pop() else { break };
                let entry = &self.front.entries()[number as usize];
                let arrival = &entry.arrival;
                if entry.is_beaten() {
                    continue;
                } else if arrival.state.is_goal(cx) {
                    watch.reach(self.queue.current());
                    return self.path_to(number);
                }
                meter.tick(1)?;
                watch.visit(&arrival.state, arrival.cost)?;
                self.expanded += 1;
                let (front, children) = (&self.front, &mut self.children);
                arrival.state.successors(cx, |_, state, price| {
                    let hash = rules.hash(&state);
                    front.fetch(hash);
                    children.push((arrival.after_move(state, price.weight()), hash, Some(number)));
                });
            }
        }
    }

    fn admit_children(&mut self, watch: &mut Watch<S>) -> Result<(), Stop> {
        let record = self.beam.record().unwrap_or(u64::MAX);
        let picker = watch.picker();
        let mut duels = Vec::new();
        let mut note = |winner: &Arrival<S>, loser: &Arrival<S>| duels.push([winner.clone(), loser.clone()]);
        for (arrival, hash, parent) in self.children.drain(..) {
            let number = self.front.entries().len() as u32;
            let mut priority = 0;
            let is_watched = picker.picks(hash ^ u64::from(number));
            let task = self.task;
            let is_new =
                self.front.offer(hash, arrival, if is_watched { Some(&mut note) } else { None }, |arrival| {
                    let appraisal = task.appraise(&arrival.state, arrival.cost);
                    priority = appraisal.promise.map(|promise| promise.bound).or(appraisal.loss)?;
                    (priority < record).then(|| parent.unwrap_or(number))
                })?;
            if is_new {
                // No path costs less than the present priority, so a child that is put lower may wait there.
                self.queue.push(priority.max(self.queue.current()), number)?;
            }
        }
        duels.into_iter().for_each(|[winner, loser]| watch.duel(winner.state, loser.state, loser.cost));
        Ok(())
    }

    /// Makes a pass if one is due. A pass takes about as many states as all before it.
    fn is_proven_by_beam(&mut self, watch: &mut Watch<S>) -> Result<bool, Stop> {
        let share = STATES_PER_BEAM_STATE[usize::from(self.beam.record().is_some())];
        let is_due = self.expanded >= STATES_BEFORE_A_PASS.max(2 * self.beam.expanded * share);
        let Some(width) = self.width.filter(|_| is_due) else { return Ok(false) };
        self.beam_room = None;
        let is_proven = self.beam.pass(width, watch, self.budget);
        #[cfg(not(export))]
        if self.budget.memory_limit() < u64::MAX {
            self.beam_room = self.budget.borrow(self.budget.memory_limit() / BYTES_PER_BEAM_BYTE).ok();
        }
        self.width = is_proven.is_ok().then_some(2 * width);
        is_proven.or_else(|stop| if stop.lacks_memory() { Ok(false) } else { Err(stop) })
    }

    fn path_to(&self, goal: u32) -> Result<Outcome<S>, Stop> {
        let entries = self.front.entries();
        let parent = |&number: &u32| Some(entries[number as usize].tag).filter(|&parent| parent != number);
        let numbers = Vec::from_iter(std::iter::successors(Some(goal), parent));
        let states = numbers.iter().rev().map(|&number| entries[number as usize].arrival.state.clone());
        Outcome::through(states.collect(), self.task.inspector.cx)
    }
}
