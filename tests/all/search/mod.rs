//! The engines of searches.

mod bags;
mod best_values;
mod census;
mod declarations;
mod graphs;
mod puzzles;
mod symmetries;
