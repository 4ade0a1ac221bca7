//! The machine that we run on: its memory, its processor and its signals.

mod control_groups;
pub(crate) mod launcher;
pub(crate) mod machine;
#[cfg(feature = "mpi")]
pub(crate) mod mpi;
pub(crate) mod signals;
