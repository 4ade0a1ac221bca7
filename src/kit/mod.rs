//! What models are made of: grids, directions, packed permutations, bit tricks and pictures.
//! An engine of your own also finds the processor's features here.

mod bits;
mod flood;
mod grid;
pub(crate) mod lehmer;
mod matching;
mod permutation;
mod picture;
mod reordering;
mod subset_sums;

pub use bits::{combinations, low_bits, ones, spaced_subsets, subsets};
pub use flood::BitBoard;
pub use grid::{Direction, Grid, Point};
pub use matching::Matching;
pub use permutation::{Permutation, factorial, is_odd};
pub(crate) use picture::Area;
pub use picture::{Cell, Paint, Picture};
pub use reordering::{Reordering, Shift};
pub use subset_sums::{subset_convolution, subset_sums, superset_sums};

pub use crate::base::{accelerated, prefetch};
