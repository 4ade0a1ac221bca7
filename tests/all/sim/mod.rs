//! The engines of simulations.

mod cycles;
