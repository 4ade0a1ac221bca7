//! The judge, and the other tools.

mod batch;
mod bench;
#[cfg(unix)]
mod export;
mod fuzz;
#[cfg(unix)]
mod journal;
#[cfg(unix)]
mod judge;
#[cfg(unix)]
mod layouts;
#[cfg(unix)]
mod packages;
#[cfg(unix)]
mod programs;
mod scaffolds;
#[cfg(unix)]
mod slurm;
#[cfg(unix)]
mod stress;
mod trace;
