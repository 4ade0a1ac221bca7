//! How much of the heap a value owns, as far as its `Hash` shows that.
//!
//! A list of numbers is hashed in one piece, so its block is known. All else is hashed number by number, and may lie in
//! a list of structs or in a tree. The estimate takes the tree, which is the larger, so that a memory limit holds.

use std::hash::{Hash, Hasher};
use std::mem::{needs_drop, size_of};
use std::ops::Range;

/// A list hashes its length, but not its address and its capacity.
const UNHASHED_HEADER: u64 = 16;

/// A tree's nodes may be half empty, and the first has room for eleven items however few there are.
const TREE_FACTOR: u64 = 3;
const TREE_ROOT: u64 = 96;

struct Tally {
    /// The addresses of the value itself.
    inside: Range<usize>,
    lists: u64,
    list_bytes: u64,
    /// The bytes that were hashed number by number, or in an array within the value.
    loose_bytes: u64,
}

macro_rules! count_as_loose {
    ($($method:ident: $number:ty),*) => {
        $(fn $method(&mut self, _: $number) {
            self.loose_bytes += size_of::<$number>() as u64;
        })*
    };
}

impl Hasher for Tally {
    fn write(&mut self, bytes: &[u8]) {
        let len = bytes.len() as u64;
        if self.inside.contains(&(bytes.as_ptr() as usize)) {
            // An array has just hashed its length, which it does not store.
            self.loose_bytes = (self.loose_bytes + len).saturating_sub(size_of::<usize>() as u64);
        } else if len > 0 {
            self.lists += 1;
            // An allocator puts a word before each block, and rounds it up.
            self.list_bytes += ((len + 8 + 15) & !15).max(32);
        }
    }

    // The signed numbers are passed on to these.
    count_as_loose!(write_u8: u8, write_u16: u16, write_u32: u32, write_u64: u64, write_u128: u128, write_usize: usize);

    fn finish(&self) -> u64 {
        0
    }
}

#[inline]
pub(crate) fn hashed_heap_bytes<T: Hash>(value: &T) -> u64 {
    if !needs_drop::<T>() {
        return 0;
    }
    let address = value as *const T as usize;
    let mut tally = Tally { inside: address..address + size_of::<T>(), lists: 0, list_bytes: 0, loose_bytes: 0 };
    value.hash(&mut tally);
    let room_inside = (size_of::<T>() as u64).saturating_sub(UNHASHED_HEADER * tally.lists.max(1));
    match tally.loose_bytes.saturating_sub(room_inside) {
        0 => tally.list_bytes.max(32),
        outside => tally.list_bytes + TREE_FACTOR * outside + TREE_ROOT,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// The true sizes follow from the layouts of `std`, and from blocks that are rounded up to 16 bytes after a word.
    #[test]
    fn the_estimate_is_at_least_the_true_size_and_at_most_twice_that() {
        let points = |count: usize| ((0usize, 0usize), BTreeSet::from_iter((0..count).map(|row| (row, row))));
        let estimates_and_sizes = [
            (hashed_heap_bytes(&vec![0u8; 10]), 32),
            (hashed_heap_bytes(&(7u32, vec![0u32; 100], vec![0u8; 3])), 416 + 32),
            (hashed_heap_bytes(&"x".repeat(100)), 112),
            (hashed_heap_bytes(&([0u8; 64], vec![0u8; 3])), 32),
            // The list of 14 headers, and a block for each.
            (hashed_heap_bytes(&vec![vec![0u8; 4]; 14]), 352 + 14 * 32),
            // One leaf, and then two leaves under a root.
            (hashed_heap_bytes(&points(3)), 208),
            (hashed_heap_bytes(&points(14)), 2 * 208 + 304),
            (hashed_heap_bytes(&BTreeSet::from([1usize, 2])), 112),
        ];
        for (estimate, size) in estimates_and_sizes {
            assert!((size..=2 * size).contains(&estimate), "{estimate} for {size}");
        }
        assert_eq!(hashed_heap_bytes(&[0u64; 9]), 0);
    }
}
