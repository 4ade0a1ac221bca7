//! The machine that we run on: its memory, its processor and its signals.

mod control_groups;
pub(crate) mod machine;
pub(crate) mod signals;
