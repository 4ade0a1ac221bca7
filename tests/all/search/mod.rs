//! The engines of searches.

mod census;
mod graphs;
mod puzzles;
mod symmetries;
