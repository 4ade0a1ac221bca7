//! The engines of searches.

mod census;
mod declarations;
mod graphs;
mod puzzles;
mod symmetries;
