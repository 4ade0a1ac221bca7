//! Engines that work back from the finished games.

pub(crate) mod explored;
pub(crate) mod retrograde;
pub(crate) mod table;
