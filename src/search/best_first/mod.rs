//! Engines that take the cheapest state first.

pub(crate) mod bellman_ford;
pub(crate) mod classes;
pub(crate) mod dense;
pub(crate) mod distances;
pub(crate) mod hashed;
