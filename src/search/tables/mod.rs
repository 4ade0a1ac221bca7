//! Distances that are found once, and looked up many times.

pub(crate) mod distance_table;
pub(crate) mod distances;
pub(crate) mod pattern_db;
pub(crate) mod pattern_table;
