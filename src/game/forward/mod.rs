//! Engines that search on from a position.

pub(crate) mod alpha_beta;
pub(crate) mod minimax;
pub(crate) mod transpositions;
