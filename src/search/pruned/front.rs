//! A set of states of which none beats another: a Pareto front for each key.

use std::mem::needs_drop;

use super::Dominance;
use crate::base::{Budget, Lease, LeasedVec, Stop, hash_of};
use crate::search::SearchState;
use crate::store::Slots;

/// The end of a list of states with one key.
const END: u32 = u32::MAX;

/// In place of a link: the state has been beaten, and is in no list.
const BEATEN: u32 = u32::MAX - 1;

/// A state, and what it took to get there.
#[derive(Clone)]
pub(super) struct Arrival<S> {
    pub(super) state: S,
    pub(super) cost: u64,
    /// The moves on the way that cost nothing.
    pub(super) free_moves: u32,
}

impl<S> Arrival<S> {
    #[inline(always)]
    pub(super) fn after_move(&self, state: S, price: u64) -> Self {
        Arrival { state, cost: self.cost.saturating_add(price), free_moves: self.free_moves + u32::from(price == 0) }
    }
}

pub(super) struct Entry<S, T> {
    pub(super) arrival: Arrival<S>,
    /// What the engine knows of it.
    pub(super) tag: T,
    next: u32,
}

impl<S, T> Entry<S, T> {
    #[inline(always)]
    pub(super) fn is_beaten(&self) -> bool {
        self.next == BEATEN
    }
}

/// Is shown a state that beats another, and that other.
pub(super) type Onlooker<'o, S> = Option<&'o mut dyn FnMut(&Arrival<S>, &Arrival<S>)>;

/// Who beats whom.
pub(super) struct Rules<'a, S>(pub(super) Option<&'a dyn Dominance<S>>);

impl<S: SearchState> Rules<'_, S> {
    /// The low bits of a key's hash choose a shard, and the high ones a slot.
    #[inline(always)]
    pub(super) fn hash(&self, state: &S) -> u64 {
        self.0.map_or_else(|| hash_of(state), |dominance| dominance.hash_key(state))
    }

    #[inline(always)]
    fn are_rivals(&self, one: &S, other: &S) -> bool {
        self.0.map_or_else(|| one == other, |dominance| dominance.share_key(one, other))
    }

    /// Of two rivals: whether the first beats the second, and whether the second beats the first.
    ///
    /// A state may be as good as another only by a free move to that very one, as when waiting costs nothing. So at equal
    /// cost, a state does not beat one that has made more free moves.
    #[inline(always)]
    fn duel(&self, one: &Arrival<S>, other: &Arrival<S>) -> [bool; 2] {
        let [is_no_worse, is_no_better] =
            self.0.map_or([true; 2], |dominance| dominance.weigh(&one.state, &other.state));
        let is_ahead = |one: &Arrival<S>, other: &Arrival<S>| {
            one.cost < other.cost
                || one.cost == other.cost && (one.free_moves >= other.free_moves || one.state == other.state)
        };
        [is_no_worse && is_ahead(one, other), is_no_better && is_ahead(other, one)]
    }
}

/// The states of each key form a list, whose first one has the slot. A beaten state keeps its number.
pub(super) struct Front<'a, S, T> {
    entries: LeasedVec<Entry<S, T>>,
    slots: Slots<'a>,
    keys: usize,
    rules: Rules<'a, S>,
    heap_bytes: u64,
    heap: Lease,
}

impl<'a, S: SearchState, T> Front<'a, S, T> {
    pub(super) fn new(dominance: Option<&'a dyn Dominance<S>>, budget: &'a Budget) -> Self {
        Front {
            entries: LeasedVec::new(budget),
            slots: Slots::new(budget),
            keys: 0,
            rules: Rules(dominance),
            heap_bytes: 0,
            heap: budget.empty_lease(),
        }
    }

    #[inline(always)]
    pub(super) fn entries(&self) -> &[Entry<S, T>] {
        &self.entries
    }

    /// Starts to load the slot of a hash.
    #[inline(always)]
    pub(super) fn fetch(&self, hash: u64) {
        self.slots.fetch((hash >> 32) as u32);
    }

    /// The place of a state's slot, and the first of its rivals.
    #[inline(always)]
    fn rivals(&self, hash: u64, state: &S) -> (usize, u32) {
        let is_rival = |number: usize| self.rules.are_rivals(&self.entries[number].arrival.state, state);
        let (place, first) = self.slots.probe((hash >> 32) as u32, is_rival);
        (place, first.map_or(END, |first| first as u32))
    }

    /// A member that beats this state.
    pub(super) fn victor(&self, hash: u64, arrival: &Arrival<S>) -> Option<&Arrival<S>> {
        let mut number = self.rivals(hash, &arrival.state).1;
        while let Some(rival) = self.entries.get(number as usize) {
            if self.rules.duel(&rival.arrival, arrival)[0] {
                return Some(&rival.arrival);
            }
            number = rival.next;
        }
        None
    }

    /// Adds a state, and drops those that it beats; unless it is beaten itself, or `tag_of` then has no use for it.
    #[inline(always)]
    pub(super) fn offer(
        &mut self,
        hash: u64,
        arrival: Arrival<S>,
        mut onlooker: Onlooker<S>,
        tag_of: impl FnOnce(&Arrival<S>) -> Option<T>,
    ) -> Result<bool, Stop> {
        self.slots.make_room(self.keys + 1)?;
        let (place, first) = self.rivals(hash, &arrival.state);
        let mut beats_some = false;
        let mut before = END;
        let mut number = first;
        while let Some(rival) = self.entries.get(number as usize) {
            let [loses, wins] = self.rules.duel(&rival.arrival, &arrival);
            if loses {
                if let Some(onlooker) = &mut onlooker {
                    onlooker(&rival.arrival, &arrival);
                }
                // The state that has beaten this one is likely to beat the next, so it goes to the head of its list.
                if before != END {
                    self.entries[before as usize].next =
                        std::mem::replace(&mut self.entries[number as usize].next, first);
                    self.slots.occupy(place, (hash >> 32) as u32, number as usize);
                }
                return Ok(false);
            }
            beats_some |= wins;
            before = std::mem::replace(&mut number, rival.next);
        }
        let Some(tag) = tag_of(&arrival) else { return Ok(false) };
        if needs_drop::<S>() {
            self.heap_bytes += arrival.state.owned_bytes();
            self.heap.raise_to(self.heap_bytes)?;
        }
        let newcomer = self.entries.len();
        if newcomer >= BEATEN as usize {
            return Err(Stop::capacity("over 4 billion states"));
        }
        self.entries.push(Entry { arrival, tag, next: first })?;
        self.slots.occupy(place, (hash >> 32) as u32, newcomer);
        self.keys += usize::from(first == END);
        if beats_some {
            self.drop_beaten_by(newcomer, onlooker);
        }
        Ok(true)
    }

    fn drop_beaten_by(&mut self, first: usize, mut onlooker: Onlooker<S>) {
        let mut before = first;
        while self.entries[before].next != END {
            let number = self.entries[before].next as usize;
            let [winner, rival] = [first, number].map(|number| &self.entries[number].arrival);
            if self.rules.duel(winner, rival)[0] {
                if let Some(onlooker) = &mut onlooker {
                    onlooker(winner, rival);
                }
                self.entries[before].next = std::mem::replace(&mut self.entries[number].next, BEATEN);
            } else {
                before = number;
            }
        }
    }

    /// Keeps the unbeaten states whose tags pass a test, and numbers them anew.
    pub(super) fn keep(&mut self, stays: impl Fn(&T) -> bool) {
        self.entries.retain(|entry| !entry.is_beaten() && stays(&entry.tag));
        self.forget_keys();
        for number in 0..self.entries.len() {
            let state = &self.entries[number].arrival.state;
            let hash = self.rules.hash(state);
            let (place, first) = self.rivals(hash, state);
            self.heap_bytes += state.owned_bytes();
            self.entries[number].next = first;
            self.slots.occupy(place, (hash >> 32) as u32, number);
            self.keys += usize::from(first == END);
        }
    }

    /// Takes out the unbeaten states, and keeps the room.
    pub(super) fn unbeaten(&mut self) -> impl Iterator<Item = Entry<S, T>> + '_ {
        self.forget_keys();
        self.entries.drain().filter(|entry| !entry.is_beaten())
    }

    fn forget_keys(&mut self) {
        if std::mem::take(&mut self.keys) > 0 {
            self.slots.clear();
        }
        self.heap_bytes = 0;
    }
}
