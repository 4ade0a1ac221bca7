//! An open-addressed table of packed keys, for one shard of a layer.
//!
//! It is not hashbrown's, because a batch of keys can have their slots prefetched here. `key_sets` in
//! `benches/engines/stores.rs` races the two.

use crate::base::{Budget, LeasedVec, Stop, mix, prefetch};
use crate::shapes::Key;

/// What a search keeps beside each key: nothing, or the number of ways to it.
pub(crate) trait Tally: Copy + Default + Send + Sync {
    const ONE: Self;
    fn merge(&mut self, other: Self);
}

impl Tally for () {
    const ONE: () = ();

    #[inline(always)]
    fn merge(&mut self, _: ()) {}
}

/// It sticks at its largest value, which is an overflow only if it reaches a goal.
impl Tally for u64 {
    const ONE: u64 = 1;

    #[inline(always)]
    fn merge(&mut self, other: u64) {
        *self = self.saturating_add(other);
    }
}

/// The top bits choose the shard, and the 32 after the first 8 the slot.
#[inline(always)]
pub(crate) fn hash<K: Key>(key: K) -> u64 {
    mix(0, key.digest())
}

pub(crate) struct KeyTable<K, T> {
    /// Keys are kept inverted. No key fills its whole word, so 0 marks an empty slot.
    slots: LeasedVec<(K, T)>,
    len: usize,
}

impl<K: Key, T: Tally> KeyTable<K, T> {
    pub(crate) fn new(budget: &Budget) -> Self {
        KeyTable { slots: LeasedVec::new(budget), len: 0 }
    }

    #[inline(always)]
    fn home(&self, key: K) -> usize {
        ((u64::from((hash(key) >> 24) as u32) * self.slots.len() as u64) >> 32) as usize
    }

    /// The slot that holds the key, or else the empty one where it belongs.
    #[inline(always)]
    fn place(&self, key: K) -> usize {
        let mut place = self.home(key);
        // The inverted key and 0 are told from all others by one comparison, and so by one branch.
        while self.slots[place].0.min(self.slots[place].0 ^ !key) != K::default() {
            place = if place + 1 == self.slots.len() { 0 } else { place + 1 };
        }
        place
    }

    /// Makes room for so many more keys, and keeps the table at most half full.
    pub(crate) fn make_room(&mut self, more: usize, budget: &Budget) -> Result<(), Stop> {
        let wanted = self.len + more;
        if 2 * wanted <= self.slots.len() {
            return Ok(());
        }
        let old = std::mem::replace(&mut self.slots, LeasedVec::filled(3 * wanted as u64, Default::default(), budget)?);
        for &(inverted, tally) in old.iter().filter(|slot| slot.0 != K::default()) {
            let place = self.place(!inverted);
            self.slots[place] = (inverted, tally);
        }
        Ok(())
    }

    pub(crate) fn contains(&self, key: K) -> bool {
        self.len > 0 && self.slots[self.place(key)].0 == !key
    }

    /// Adds a key for which there is room, and tells whether it is new.
    #[inline(always)]
    pub(crate) fn insert(&mut self, key: K, tally: T) -> bool {
        let place = self.place(key);
        let slot = &mut self.slots[place];
        let is_new = slot.0 == K::default();
        slot.0 = !key;
        slot.1.merge(tally);
        self.len += usize::from(is_new);
        is_new
    }

    #[inline(always)]
    pub(crate) fn extend(&mut self, entries: &[(K, T)], budget: &Budget) -> Result<(), Stop> {
        const AHEAD: usize = 24;
        self.make_room(entries.len(), budget)?;
        for &(key, _) in entries.iter().take(AHEAD) {
            prefetch(&self.slots, self.home(key));
        }
        for (number, &(key, tally)) in entries.iter().enumerate() {
            if let Some(&(later, _)) = entries.get(number + AHEAD) {
                prefetch(&self.slots, self.home(later));
            }
            self.insert(key, tally);
        }
        Ok(())
    }

    /// Takes all entries out, and keeps the room.
    pub(crate) fn drain(&mut self, budget: &Budget) -> Result<LeasedVec<(K, T)>, Stop> {
        // Whether a slot is taken cannot be predicted, so each is written, and counted only if so.
        let mut entries = LeasedVec::filled(self.len as u64 + 1, Default::default(), budget)?;
        let mut taken = 0;
        for slot in self.slots.iter_mut() {
            let (inverted, tally) = std::mem::take(slot);
            entries[taken] = (!inverted, tally);
            taken += usize::from(inverted != K::default());
        }
        entries.pop();
        self.len = 0;
        Ok(entries)
    }
}
