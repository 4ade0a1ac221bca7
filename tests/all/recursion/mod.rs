//! The engines of recursions.

mod engines;
