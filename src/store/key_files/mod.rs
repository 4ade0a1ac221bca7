//! Sorted sets of keys on disk.

pub(crate) mod blocks;
pub(crate) mod buckets;
pub(crate) mod cursor;
pub(crate) mod scrambling;
