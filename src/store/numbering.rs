//! The set of states behind the hashing engines.
//!
//! The table holds only `hash << 32 | number + 1`, at a place given by the hash's top bits. So a lookup can be
//! prefetched, it touches a state only when 32 bits of hash agree, and growth is one sequential pass that reads no state.

use std::mem::needs_drop;

use crate::base::{Budget, Hashing, Lease, Stop, prefetch};
use crate::search::SearchState;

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
    states: Vec<S>,
    slots: Vec<u64>,
    /// A hash's place is its top bits: this many are dropped.
    shift: u32,
    hashing: Hashing,
    budget: &'a Budget,
    states_lease: Lease,
    slots_lease: Lease,
}

impl<'a, S: SearchState> Store<'a, S> {
    /// An empty set.
    pub fn new(budget: &'a Budget) -> Self {
        Store {
            states: Vec::new(),
            slots: vec![0; 2],
            shift: 31,
            hashing: Hashing::default(),
            budget,
            states_lease: budget.empty_lease(),
            slots_lease: budget.empty_lease(),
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
        // A fast hash function may leave its top bits poorly mixed on small keys, and probing depends on them.
        let hash = self.hashing.of(state);
        let hash = ((hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        prefetch(&self.slots, (hash >> self.shift) as usize);
        hash
    }

    /// The state's number, or the place of the free slot where it belongs.
    #[inline(always)]
    fn probe(&self, hash: u32, state: &S) -> Result<usize, usize> {
        let mut place = (hash >> self.shift) as usize;
        loop {
            let slot = self.slots[place];
            if slot == 0 {
                return Err(place);
            }
            let number = slot as u32 as usize - 1;
            if (slot >> 32) as u32 == hash && self.states[number] == *state {
                return Ok(number);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }

    /// A state's number, if the set holds it.
    #[inline]
    pub fn find(&self, state: &S) -> Option<usize> {
        self.probe(self.hash(state), state).ok()
    }

    pub(crate) fn into_states(self) -> Vec<S> {
        self.states
    }

    /// Makes room for `more` states.
    #[inline(always)]
    pub(crate) fn make_room(&mut self, more: usize) -> Result<(), Stop> {
        while (self.states.len() + more) * 8 > self.slots.len() * 5 {
            self.grow()?;
        }
        self.budget.make_room(&mut self.states, more, &mut self.states_lease)
    }

    /// Adds a state for which there is room. Returns its number, and whether it is new.
    #[inline(always)]
    pub(crate) fn insert_hashed(&mut self, hash: u32, state: S) -> Result<(usize, bool), Stop> {
        match self.probe(hash, &state) {
            Ok(number) => Ok((number, false)),
            Err(place) => {
                if needs_drop::<S>() {
                    self.budget.extend(&mut self.states_lease, state.owned_bytes())?;
                }
                self.states.push(state);
                self.slots[place] = u64::from(hash) << 32 | self.states.len() as u64;
                Ok((self.states.len() - 1, true))
            }
        }
    }

    /// Adds those of the states that are new. Their slots are fetched ahead, so this beats one `insert` for each.
    pub fn extend(&mut self, states: impl IntoIterator<Item = S>) -> Result<(), Stop> {
        let mut states = states.into_iter();
        let mut pending = Vec::new();
        loop {
            pending.extend(states.by_ref().take(96).map(|state| (self.hash(&state), state)));
            if pending.is_empty() {
                return Ok(());
            }
            self.make_room(pending.len())?;
            for (hash, state) in pending.drain(..) {
                self.insert_hashed(hash, state)?;
            }
        }
    }

    /// Adds a state unless it is there. Returns its number, and whether it is new.
    #[inline]
    pub fn insert(&mut self, state: S) -> Result<(usize, bool), Stop> {
        self.make_room(1)?;
        self.insert_hashed(self.hash(&state), state)
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Stop> {
        let doublings = if self.slots.len() < 1 << 14 { 2 } else { 1 };
        let shift =
            self.shift.checked_sub(doublings).ok_or_else(|| Stop::capacity("over 2.6 billion hashed states"))?;
        let len = self.slots.len() << doublings;
        let lease = self.budget.reserve_for::<u64>(len as u64)?;
        let mut slots = crate::base::zeroed::<u64>(len);
        for batch in self.slots.chunks(1 << 16) {
            self.budget.spend(0)?;
            for &slot in batch.iter().filter(|&&slot| slot != 0) {
                let mut place = (slot >> 32 >> shift) as usize;
                while slots[place] != 0 {
                    place = (place + 1) & (len - 1);
                }
                slots[place] = slot;
            }
        }
        self.slots = slots;
        self.shift = shift;
        self.slots_lease = lease;
        Ok(())
    }
}
