//! The one table that numbers things: states, positions and masks.
//!
//! The table holds only `hash << 32 | number + 1`, at a place given by the hash's top bits. So a lookup can be
//! prefetched, it touches a state only when 32 bits of hash agree, and growth is one sequential pass that reads no state.
//! hashbrown's `HashTable` can do neither the first nor the last: `numbering` in `benches/engines/stores.rs` races the two.

use std::hash::Hash;
use std::mem::needs_drop;

use crate::base::{Budget, LeasedVec, Stop, hash_of, hashed_heap_bytes, prefetch};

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

struct Slots<'a> {
    words: LeasedVec<u64>,
    /// A hash's place is its top bits: this many are dropped.
    shift: u32,
    budget: &'a Budget,
}

impl Slots<'_> {
    #[cold]
    #[inline]
    fn grow(&mut self) -> Result<(), Stop> {
        let doublings = if self.words.len() < 1 << 14 { 2 } else { 1 };
        let shift =
            self.shift.checked_sub(doublings).ok_or_else(|| Stop::capacity("over 2.6 billion hashed states"))?;
        let len = 1usize << (32 - shift);
        let mut words = LeasedVec::filled(len as u64, 0, self.budget)?.in_large_pages();
        for batch in self.words.chunks(1 << 16) {
            self.budget.spend(0)?;
            for &slot in batch.iter().filter(|&&slot| slot != 0) {
                let mut place = (slot >> 32 >> shift) as usize;
                while words[place] != 0 {
                    place = (place + 1) & (len - 1);
                }
                words[place] = slot;
            }
        }
        self.words = words;
        self.shift = shift;
        Ok(())
    }
}

impl<'a, S: Eq + Hash> Store<'a, S> {
    /// An empty set of things that own what they hash.
    pub(crate) fn of_keys(budget: &'a Budget) -> Self {
        Self::owning(hashed_heap_bytes, budget)
    }

    /// An empty set of things that own so much of the heap.
    pub(crate) fn owning(owned_bytes: fn(&S) -> u64, budget: &'a Budget) -> Self {
        Store {
            states: LeasedVec::new(budget),
            slots: Slots { words: LeasedVec::new(budget), shift: 31, budget },
            owned_bytes,
        }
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
        prefetch(&self.slots.words, (hash >> self.slots.shift) as usize);
        hash
    }

    /// The state's number, or the place of the free slot where it belongs.
    #[inline(always)]
    fn probe(&self, hash: u32, state: &S) -> Result<usize, usize> {
        let words = &*self.slots.words;
        let mut place = (hash >> self.slots.shift) as usize;
        while let Some(&slot @ 1..) = words.get(place) {
            let number = slot as u32 as usize - 1;
            if (slot >> 32) as u32 == hash && self.states[number] == *state {
                return Ok(number);
            }
            place = (place + 1) & (words.len() - 1);
        }
        Err(place)
    }

    /// A state's number, if the set holds it.
    #[inline]
    pub fn find(&self, state: &S) -> Option<usize> {
        self.probe(self.hash(state), state).ok()
    }

    pub(crate) fn into_states(self) -> Vec<S> {
        self.states.into_parts().0
    }

    /// Forgets every state, and keeps the room. What states own stays reserved, so this is for those that own nothing.
    pub(crate) fn clear(&mut self) {
        self.states.clear();
        self.slots.words.fill(0);
    }

    /// Makes room for `more` states.
    #[inline(always)]
    pub(crate) fn make_room(&mut self, more: usize) -> Result<(), Stop> {
        while (self.states.len() + more) * 8 > self.slots.words.len() * 5 {
            self.slots.grow()?;
        }
        self.states.with_room(more).map(drop)
    }

    /// Adds a state for which there is room. Returns its number, and whether it is new.
    #[inline(always)]
    pub(crate) fn insert_hashed(&mut self, hash: u32, state: S) -> Result<(usize, bool), Stop> {
        match self.probe(hash, &state) {
            Ok(number) => Ok((number, false)),
            Err(place) => {
                if needs_drop::<S>() {
                    self.states.pay_for_heap((self.owned_bytes)(&state))?;
                }
                self.states.with_room(0)?.push(state);
                self.slots.words[place] = u64::from(hash) << 32 | self.states.len() as u64;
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
