//! The engines of games.

mod engines;
