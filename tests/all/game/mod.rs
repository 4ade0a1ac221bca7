//! The engines of games.

mod declarations;
mod engines;
