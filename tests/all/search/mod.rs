//! The engines of searches.

mod bags;
mod census;
mod declarations;
mod graphs;
mod puzzles;
mod symmetries;
