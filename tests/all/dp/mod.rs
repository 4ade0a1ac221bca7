//! The engines of dynamic programming.

mod connected;
mod layered;
mod masks;
