//! The one table that numbers things: states, positions and masks.

use std::hash::Hash;
use std::mem::needs_drop;

use super::Slots;
use crate::base::{Budget, LeasedVec, Stop, hash_of, hashed_heap_bytes};

/// So many lookups are under way at once.
pub(crate) const IN_FLIGHT: usize = 96;

/// A set of states that numbers them in the order of their arrival, so that its list doubles as a queue.
///
/// It keeps each state and 13 to 26 bytes more, and reserves them from its budget. With it, an engine for every model
/// is short:
///
/// ```
/// use statewalk::search::{Census, Store};
/// use statewalk::{Budget, SearchState, Stop};
///
/// fn census<S: SearchState>(start: S, cx: &S::Context, budget: &Budget) -> Result<Census<S>, Stop> {
///     let mut store = Store::new(budget);
///     let mut counts = Vec::new();
///     let mut done = 0;
///     store.insert(start)?;
///     while done < store.states().len() {
///         let mut next = Vec::new();
///         let layer = &store.states()[done..];
///         layer.iter().for_each(|state| state.successors(cx, |_, child, _| next.push(child)));
///         budget.spend(layer.len() as u64)?;
///         counts.push(layer.len() as u64);
///         done += layer.len();
///         store.extend(next)?;
///     }
///     Ok(Census::new(counts, store.states()[done - 1].clone()))
/// }
/// ```
pub struct Store<'a, S> {
    states: LeasedVec<S>,
    slots: Slots<'a>,
    owned_bytes: fn(&S) -> u64,
}

impl<'a, S: Eq + Hash> Store<'a, S> {
    /// An empty set of things that own what they hash.
    pub(crate) fn of_keys(budget: &'a Budget) -> Self {
        Self::owning(hashed_heap_bytes, budget)
    }

    /// An empty set of things that own so much of the heap.
    pub(crate) fn owning(owned_bytes: fn(&S) -> u64, budget: &'a Budget) -> Self {
        Store { states: LeasedVec::new(budget), slots: Slots::new(budget), owned_bytes }
    }

    /// Every state, by its number.
    #[inline(always)]
    pub fn states(&self) -> &[S] {
        &self.states
    }

    /// A state's hash. Its slot starts to load, so a later [`Store::insert_hashed`] does not wait.
    #[inline(always)]
    pub(crate) fn hash(&self, state: &S) -> u32 {
        let hash = (hash_of(state) >> 32) as u32;
        self.slots.fetch(hash);
        hash
    }

    /// A state's number, if the set holds it.
    #[inline]
    pub fn find(&self, state: &S) -> Option<usize> {
        self.slots.probe(self.hash(state), |number| self.states[number] == *state).1
    }

    pub(crate) fn into_states(self) -> Vec<S> {
        self.states.into_parts().0
    }

    /// Forgets every state, and keeps the room. What states own stays reserved, so this is for those that own nothing.
    pub(crate) fn clear(&mut self) {
        self.states.clear();
        self.slots.clear();
    }

    /// Makes room for `more` states.
    #[inline(always)]
    pub(crate) fn make_room(&mut self, more: usize) -> Result<(), Stop> {
        self.slots.make_room(self.states.len() + more)?;
        self.states.with_room(more).map(drop)
    }

    /// Adds a state for which there is room. Returns its number, and whether it is new.
    #[inline(always)]
    pub(crate) fn insert_hashed(&mut self, hash: u32, state: S) -> Result<(usize, bool), Stop> {
        match self.slots.probe(hash, |number| self.states[number] == state) {
            (_, Some(number)) => Ok((number, false)),
            (place, None) => {
                if needs_drop::<S>() {
                    self.states.pay_for_heap((self.owned_bytes)(&state))?;
                }
                self.states.with_room(0)?.push(state);
                self.slots.occupy(place, hash, self.states.len() - 1);
                Ok((self.states.len() - 1, true))
            }
        }
    }

    /// Adds those of the states that are new. Their slots are fetched ahead, so this beats one `insert` for each.
    pub fn extend(&mut self, states: impl IntoIterator<Item = S>) -> Result<(), Stop> {
        let mut pending = Vec::new();
        for state in states {
            pending.push((self.hash(&state), state));
            if pending.len() == IN_FLIGHT {
                self.insert_all(&mut pending)?;
            }
        }
        self.insert_all(&mut pending)
    }

    /// Empties a list of states with their hashes into the set.
    pub(crate) fn insert_all(&mut self, pending: &mut Vec<(u32, S)>) -> Result<(), Stop> {
        self.make_room(pending.len())?;
        for (hash, state) in pending.drain(..) {
            self.insert_hashed(hash, state)?;
        }
        Ok(())
    }

    /// Adds a state unless it is there. Returns its number, and whether it is new.
    #[inline]
    pub fn insert(&mut self, state: S) -> Result<(usize, bool), Stop> {
        self.make_room(1)?;
        self.insert_hashed(self.hash(&state), state)
    }
}
