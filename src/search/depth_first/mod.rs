//! Engines that keep only one line of moves.

pub(crate) mod best_sequence;
#[cfg(not(export))]
#[clippy::msrv = "1.89"]
pub(crate) mod child_batch;
pub(crate) mod ida_star;
