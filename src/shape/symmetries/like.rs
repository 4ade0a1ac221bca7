//! Interchangeable items or values of one list.

use super::Row;
use crate::shapes::Words;

#[derive(Clone)]
pub(super) struct Like {
    /// The number of its row.
    pub(super) row: usize,
    pub(super) is_of_values: bool,
    /// The items' places or the values' codes, in rising order.
    pub(super) members: Vec<usize>,
    at: u32,
    width: u32,
    len: usize,
}

impl Like {
    pub(super) fn new(number: usize, row: &Row, is_of_values: bool, mut members: Vec<usize>) -> Like {
        members.sort_unstable();
        members.dedup();
        Like { row: number, is_of_values, members, at: row.at, width: row.width, len: row.len }
    }

    pub(super) fn is_in(&self, row: usize, is_of_values: bool) -> bool {
        self.row == row && self.is_of_values == is_of_values
    }

    #[inline(always)]
    fn item<W: Words + ?Sized>(&self, key: &W, place: usize) -> u64 {
        key.field(self.at + place as u32 * self.width, self.width)
    }

    /// Puts an item in the place of another.
    #[inline(always)]
    fn replace<W: Words + ?Sized>(&self, key: &mut W, place: usize, item: u64) {
        key.put(self.at + place as u32 * self.width, self.item(key, place) ^ item);
    }

    /// Makes a key the least of those that differ from it only in the order of the members. The last place weighs most.
    #[inline(always)]
    pub(super) fn sort<W: Words + ?Sized>(&self, key: &mut W, room: &mut Vec<u64>) {
        if self.is_of_values { self.sort_values(key, room) } else { self.sort_items(key, room) }
    }

    /// A move changes few items of a sorted key, so insertion has little to do.
    #[inline(always)]
    fn sort_items<W: Words + ?Sized>(&self, key: &mut W, room: &mut Vec<u64>) {
        room.resize(self.members.len(), 0);
        let items = &mut room[..];
        for (mut slot, &place) in self.members.iter().enumerate() {
            let item = self.item(key, place);
            while slot > 0 && items[slot - 1] < item {
                items[slot] = items[slot - 1];
                slot -= 1;
            }
            items[slot] = item;
        }
        for (&place, &item) in self.members.iter().zip(&*items) {
            self.replace(key, place, item);
        }
    }

    /// The values are named anew in the order in which they turn up.
    #[inline(always)]
    fn sort_values<W: Words + ?Sized>(&self, key: &mut W, names: &mut Vec<u64>) {
        const UNNAMED: u64 = u64::MAX;
        names.clear();
        names.extend(0..=self.members[self.members.len() - 1] as u64);
        self.members.iter().for_each(|&member| names[member] = UNNAMED);
        let mut free = self.members.iter();
        for place in (0..self.len).rev() {
            if let Some(name) = names.get_mut(self.item(key, place) as usize) {
                if *name == UNNAMED {
                    *name = free.next().map_or(0, |&member| member as u64);
                }
                self.replace(key, place, *name);
            }
        }
    }

    /// The number of keys that sort to this one, or `u64::MAX` if that is less.
    pub(super) fn orders_of(&self, key: &[u64]) -> u64 {
        if self.is_of_values {
            let is_used = |&&member: &&usize| (0..self.len).any(|place| self.item(key, place) == member as u64);
            let used = self.members.iter().take_while(is_used).count();
            return (1..=self.members.len() as u64).rev().take(used).fold(1, u64::saturating_mul);
        }
        let mut orders = 1;
        let mut run = 1;
        for (pair, placed) in self.members.windows(2).zip(2..) {
            run = if self.item(key, pair[0]) == self.item(key, pair[1]) { run + 1 } else { 1 };
            let Ok(more) = u64::try_from(u128::from(orders) * placed / run) else { return u64::MAX };
            orders = more;
        }
        orders
    }

    pub(super) fn swap(&self, key: &mut [u64], first: usize, second: usize) {
        if !self.is_of_values {
            let [first_item, second_item] = [first, second].map(|place| self.item(key, place));
            self.replace(key, first, second_item);
            return self.replace(key, second, first_item);
        }
        for place in 0..self.len {
            let item = self.item(key, place) as usize;
            if item == first || item == second {
                self.replace(key, place, (item ^ first ^ second) as u64);
            }
        }
    }

    /// The sets of those members that may still be swapped. `allows` is shown a swap.
    pub(super) fn refined(&self, allows: &super::Allows) -> Vec<Like> {
        let mut likes: Vec<Like> = Vec::new();
        for &member in &self.members {
            match likes.iter_mut().find(|like| allows(&|key| self.swap(key, like.members[0], member))) {
                Some(like) => like.members.push(member),
                None => likes.push(Like { members: vec![member], ..self.clone() }),
            }
        }
        likes
    }
}
