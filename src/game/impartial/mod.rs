//! Sums of games in which both players have the same moves.

pub(crate) mod grundy;
pub(crate) mod octal;
