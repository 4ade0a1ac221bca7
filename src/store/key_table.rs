//! An open-addressed table of packed keys, for one shard of a layer.

use crate::base::{Budget, Lease, Stop, prefetch};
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
    let wide: u128 = key.into();
    let word = wide as u64 ^ ((wide >> 64) as u64).wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
    (word ^ word >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub(crate) struct KeyTable<K, T> {
    /// Keys are kept inverted. No key fills its whole word, so 0 marks an empty slot.
    slots: Vec<(K, T)>,
    len: usize,
    lease: Lease,
}

impl<K: Key, T: Tally> KeyTable<K, T> {
    pub(crate) fn new(budget: &Budget) -> Self {
        KeyTable { slots: Vec::new(), len: 0, lease: budget.empty_lease() }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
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
        let lease = budget.reserve_for::<(K, T)>(3 * wanted as u64)?;
        let old = std::mem::replace(&mut self.slots, vec![Default::default(); 3 * wanted]);
        for (inverted, tally) in old.into_iter().filter(|slot| slot.0 != K::default()) {
            let place = self.place(!inverted);
            self.slots[place] = (inverted, tally);
        }
        self.lease = lease;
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
    pub(crate) fn drain(&mut self) -> Vec<(K, T)> {
        // Whether a slot is taken cannot be predicted, so each is written, and counted only if so.
        let mut entries = vec![Default::default(); self.len + 1];
        let mut taken = 0;
        for slot in &mut self.slots {
            let (inverted, tally) = std::mem::take(slot);
            entries[taken] = (!inverted, tally);
            taken += usize::from(inverted != K::default());
        }
        entries.truncate(std::mem::take(&mut self.len));
        entries
    }
}
