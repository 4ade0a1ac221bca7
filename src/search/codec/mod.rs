//! From a state to its key and its rank, and back.

#[cfg(not(export))]
pub(crate) mod check;
pub(crate) mod graph;
mod shaped;
mod space;
mod symmetry;

pub use shaped::{Moves, Shaped};
pub use space::{Class, Space};
pub use symmetry::Symmetry;
