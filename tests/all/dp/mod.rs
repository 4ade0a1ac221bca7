//! The engines of dynamic programming.

mod connected;
mod declarations;
mod layered;
mod masks;
