//! Sorted sets of keys on disk.

mod arithmetic;
pub(crate) mod blocks;
pub(crate) mod buckets;
pub(crate) mod cursor;
pub(crate) mod scrambling;
pub(crate) mod sizes;
