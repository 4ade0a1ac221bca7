//! Engines that keep only one line of moves.

mod batches;
pub(crate) mod best_sequence;
#[clippy::msrv = "1.89"]
pub(crate) mod child_batch;
pub(crate) mod ida_star;
mod leader;
