//! The next layer of a beam, while it is gathered.
//!
//! The work goes in rounds. First the threads list the children of some parents, by shard. Then each shard takes in its
//! children in the order of their parents. The rounds and the shards never depend on the threads, and so neither does the layer.

use std::mem::size_of;

use super::front::{Arrival, Front, Rules};
use super::task::{Promise, Task};
use super::trail::Step;
use crate::base::{Budget, Lease, LeasedVec, Stop, each_chunk};
use crate::search::verify::{Picker, Watch};
use crate::search::{Cost, SearchState};

const MOST_SHARDS: usize = 64;
const WIDTH_PER_SHARD: usize = 256;

/// The children of a round, and those of one thread's part of it.
const ROUND: usize = 1 << 15;
const PART: usize = 1 << 10;

/// So many children's slots are on their way from memory.
const AHEAD: usize = 8;

/// A state's place in its layer, the best first. No two are the same.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Standing {
    pub(super) promise: Promise,
    pub(super) step: Step,
}

/// An answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Finish {
    pub(super) loss: u64,
    pub(super) step: Step,
}

struct Child<S> {
    arrival: Arrival<S>,
    hash: u64,
    step: Step,
}

/// What a state must pass to come into the layer. It changes only between rounds.
#[derive(Clone, Copy, Default)]
struct Bar {
    /// The loss of the best answer so far.
    record: Option<u64>,
    /// The best state that has been cut from this layer.
    first_cut: Option<Standing>,
}

impl Bar {
    #[inline(always)]
    fn is_bettered_by(&self, loss: u64) -> bool {
        self.record.map_or(true, |record| loss < record)
    }

    #[inline(always)]
    fn admits(&self, standing: &Standing) -> bool {
        self.is_bettered_by(standing.promise.bound) && self.first_cut.map_or(true, |cut| *standing < cut)
    }
}

struct Shard<'a, S> {
    /// The children from each part of a round.
    inbox: Vec<Vec<Child<S>>>,
    front: Front<'a, S, Standing>,
    /// The states of earlier layers, as far as they are remembered.
    earlier: Front<'a, S, ()>,
    /// The children that an earlier state has beaten.
    met_again: u64,
    finish: Option<Finish>,
    /// A sample of the states that have beaten others, with those.
    duels: Vec<[Arrival<S>; 2]>,
}

impl<S: SearchState> Shard<'_, S> {
    fn take_in(&mut self, task: &Task<S>, bar: Bar, picker: Picker, budget: &Budget) -> Result<(), Stop> {
        let Shard { inbox, front, earlier, met_again, finish, duels } = self;
        let mut note = |winner: &Arrival<S>, loser: &Arrival<S>| duels.push([winner.clone(), loser.clone()]);
        for (part, children) in inbox.iter_mut().enumerate() {
            if part % 8 == 7 || children.len() > PART / 4 {
                budget.spend(0)?;
            }
            children.iter().take(AHEAD).for_each(|child| front.fetch(child.hash));
            let mut children = children.drain(..);
            while let Some(Child { arrival, hash, step }) = children.next() {
                if let Some(later) = children.as_slice().get(AHEAD - 1) {
                    front.fetch(later.hash);
                    earlier.fetch(later.hash);
                }
                let is_watched = picker.picks(u64::from(step.parent) << 32 | u64::from(step.choice));
                if let Some(victor) = earlier.victor(hash, &arrival) {
                    *met_again += 1;
                    if is_watched {
                        note(victor, &arrival);
                    }
                    continue;
                }
                front.offer(hash, arrival, if is_watched { Some(&mut note) } else { None }, |arrival| {
                    let appraisal = task.appraise(&arrival.state, arrival.cost);
                    if let Some(loss) = appraisal.loss.filter(|&loss| bar.is_bettered_by(loss)) {
                        *finish = finish.iter().copied().chain([Finish { loss, step }]).min();
                    }
                    Some(Standing { promise: appraisal.promise?, step }).filter(|standing| bar.admits(standing))
                })?;
            }
        }
        Ok(())
    }

    fn remember(&mut self, rules: &Rules<S>, bar: Bar) -> Result<(), Stop> {
        for entry in self.front.entries().iter().filter(|entry| !entry.is_beaten() && bar.admits(&entry.tag)) {
            self.earlier.offer(rules.hash(&entry.arrival.state), entry.arrival.clone(), None, |_| Some(()))?;
        }
        Ok(())
    }
}

pub(super) struct NextLayer<'a, S: SearchState> {
    task: &'a Task<'a, S>,
    width: usize,
    /// The states that a layer may keep. Until one is cut it is twice the width, which often saves the last pass.
    room: usize,
    shards: Vec<Shard<'a, S>>,
    /// For each part of a round, its children by shard.
    outboxes: Vec<Vec<Vec<Child<S>>>>,
    boxes: Lease,
    bar: Bar,
    /// The children of a state in the last round.
    branching: usize,
    /// The best answer since the bar was set up, if it is better than that.
    pub(super) finish: Option<Finish>,
    budget: &'a Budget,
}

impl<'a, S> NextLayer<'a, S>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
{
    pub(super) fn new(task: &'a Task<'a, S>, width: usize, record: Option<u64>, budget: &'a Budget) -> Self {
        let shard = |_| Shard {
            inbox: Vec::new(),
            front: Front::new(task.dominance, budget),
            earlier: Front::new(task.dominance, budget),
            met_again: 0,
            finish: None,
            duels: Vec::new(),
        };
        NextLayer {
            task,
            width,
            room: 2 * width,
            shards: Vec::from_iter((0..(width / WIDTH_PER_SHARD).clamp(1, MOST_SHARDS).next_power_of_two()).map(shard)),
            outboxes: Vec::new(),
            boxes: budget.empty_lease(),
            bar: Bar { record, first_cut: None },
            branching: PART,
            finish: None,
            budget,
        }
    }

    pub(super) fn met_again(&self) -> u64 {
        self.shards.iter().map(|shard| shard.met_again).sum()
    }

    fn make_boxes(&mut self, parts: usize) {
        let shards = self.shards.len();
        while self.outboxes.len() < parts {
            self.outboxes.push(Vec::from_iter((0..shards).map(|_| Vec::new())));
            self.shards.iter_mut().for_each(|shard| shard.inbox.push(Vec::new()));
        }
    }

    /// Moves the children of so many parts from the outboxes to the inboxes, or their room back again.
    fn swap_boxes(&mut self, parts: usize) {
        for (part, outbox) in self.outboxes[..parts].iter_mut().enumerate() {
            for (children, shard) in outbox.iter_mut().zip(&mut self.shards) {
                std::mem::swap(children, &mut shard.inbox[part]);
            }
        }
    }

    #[inline(always)]
    fn post(rules: &Rules<S>, outbox: &mut [Vec<Child<S>>], arrival: Arrival<S>, step: Step) {
        let hash = rules.hash(&arrival.state);
        outbox[hash as usize & (outbox.len() - 1)].push(Child { arrival, hash, step });
    }

    pub(super) fn add_starts(&mut self, watch: &mut Watch<S>) -> Result<(), Stop> {
        self.make_boxes(1);
        for (state, choice) in self.task.starts.iter().cloned().zip(0..) {
            let arrival = Arrival { state, cost: 0, free_moves: 0 };
            Self::post(
                &Rules(self.task.dominance),
                &mut self.outboxes[0],
                arrival,
                Step { parent: Step::START, choice },
            );
        }
        self.deliver(1, watch).map(drop)
    }

    /// Adds the children of a layer, whose first state has this place in the trail.
    pub(super) fn add_children(&mut self, layer: &[Arrival<S>], first: u32, watch: &mut Watch<S>) -> Result<(), Stop> {
        let NextLayer { task, budget, .. } = *self;
        let rules = Rules(task.dominance);
        let counts_moves = task.is_score();
        let mut done = 0;
        while done < layer.len() {
            let part_len = (PART / self.branching).max(1);
            // A narrow beam has small rounds, so that the bar rises early in each layer.
            let parts = (self.width / PART).clamp(1, ROUND / PART).min((layer.len() - done + part_len - 1) / part_len);
            let parents = &layer[done..layer.len().min(done + parts * part_len)];
            self.make_boxes(parts);
            each_chunk(&mut self.outboxes[..parts], 1, &|part, outbox| {
                let mut meter = budget.meter();
                for (arrival, parent) in parents.iter().zip(first + done as u32..).skip(part * part_len).take(part_len)
                {
                    let mut choice = 0;
                    arrival.state.successors(task.inspector.cx, |_, state, price| {
                        let child = arrival.after_move(state, if counts_moves { 1 } else { price.weight() });
                        Self::post(&rules, &mut outbox[0], child, Step { parent, choice });
                        choice += 1;
                    });
                    meter.tick(1)?;
                }
                Ok(())
            })?;
            self.branching = self.deliver(parts, watch)? / parents.len() + 1;
            done += parents.len();
        }
        Ok(())
    }

    /// The second half of a round. Gives the number of children.
    fn deliver(&mut self, parts: usize, watch: &mut Watch<S>) -> Result<usize, Stop> {
        let NextLayer { task, bar, budget, .. } = *self;
        let boxes = || self.outboxes.iter().flatten();
        let count: usize = boxes().map(Vec::len).sum();
        let room: usize = boxes().map(Vec::capacity).sum();
        let owned = boxes().find_map(|children| children.first()).map_or(0, |child| child.arrival.state.owned_bytes());
        self.boxes.raise_to((room * size_of::<Child<S>>()) as u64 + count as u64 * owned)?;
        self.swap_boxes(parts);
        let picker = watch.picker();
        self.on_shards(count, &|shard| shard.take_in(task, bar, picker, budget))?;
        self.swap_boxes(parts);
        for shard in &mut self.shards {
            self.finish = self.finish.into_iter().chain(shard.finish.take()).min();
            shard.duels.drain(..).for_each(|[winner, loser]| watch.duel(winner.state, loser.state, loser.cost));
        }
        self.bar.record = self.finish.map(|finish| finish.loss).or(bar.record);
        if self.len() / 2 > self.room {
            self.raise_bar()?;
            let bar = self.bar;
            self.on_shards(self.len(), &|shard| {
                shard.front.keep(|standing| bar.admits(standing));
                Ok(())
            })?;
        }
        Ok(count)
    }

    /// Does some work on every shard; in parallel, if it concerns enough states.
    fn on_shards(
        &mut self,
        states: usize,
        work: &(dyn Fn(&mut Shard<S>) -> Result<(), Stop> + Sync),
    ) -> Result<(), Stop> {
        let together = if states < PART { self.shards.len() } else { 1 };
        each_chunk(&mut self.shards, together, &|_, shards| shards.iter_mut().try_for_each(work))
    }

    /// Its states, with those that have been beaten since.
    fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.front.entries().len()).sum()
    }

    /// Sets the bar so that no more states pass than the layer is wide.
    fn raise_bar(&mut self) -> Result<(), Stop> {
        if self.len() <= self.room {
            return Ok(());
        }
        let mut standings = LeasedVec::new(self.budget);
        let unbeaten = self.shards.iter().flat_map(|shard| shard.front.entries()).filter(|entry| !entry.is_beaten());
        standings.with_room(self.len())?.extend(unbeaten.map(|entry| entry.tag).filter(|tag| self.bar.admits(tag)));
        if standings.len() > self.room {
            self.room = self.width;
            self.bar.first_cut = Some(*standings.select_nth_unstable(self.width).1);
        }
        Ok(())
    }

    /// Hands over the layer's states, and begins the next. Gives the least bound among those that were cut.
    pub(super) fn close(
        &mut self,
        remembers: bool,
        take: &mut dyn FnMut(Arrival<S>, Standing) -> Result<(), Stop>,
    ) -> Result<Option<u64>, Stop> {
        self.raise_bar()?;
        let bar = self.bar;
        if remembers {
            let rules = Rules(self.task.dominance);
            self.on_shards(self.len(), &|shard| shard.remember(&rules, bar))?;
        }
        for shard in &mut self.shards {
            let mut entries = shard.front.unbeaten().filter(|entry| bar.admits(&entry.tag));
            entries.try_for_each(|entry| take(entry.arrival, entry.tag))?;
        }
        Ok(self.bar.first_cut.take().map(|cut| cut.promise.bound))
    }
}
