//! What the commands do, short of printing it.

pub(crate) mod bench;
pub(crate) mod export;
pub mod fuzz;
pub(crate) mod generate;
pub(crate) mod host;
pub(crate) mod judge;
pub(crate) mod report;
pub(crate) mod scaffold;
pub(crate) mod stress;
