//! Finding cases, running them, comparing their outputs, and keeping journals. It returns data and prints nothing.

pub(crate) mod batch;
mod case;
pub(crate) mod cases;
pub(crate) mod checker;
pub(crate) mod compare;
pub(crate) mod fingerprint;
pub(crate) mod job;
pub(crate) mod journal;
pub(crate) mod limits;
mod outputs;
pub(crate) mod process;
pub(crate) mod slurm;
mod stated;
pub(crate) mod tolerance;
pub(crate) mod verdict;
