//! Engines for masks whose transitions repeat.

pub(crate) mod compile;
pub(super) mod forbidden;
pub(crate) mod matrix;
pub(crate) mod recurrence;
pub(crate) mod row;
pub(crate) mod skipping;
