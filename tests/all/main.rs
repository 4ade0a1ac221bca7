//! The library and the binary, used as users use them. One test program keeps linking short.

mod auto;
mod batch;
mod bench;
mod brute_force;
mod census;
mod check;
mod commands;
mod connected;
mod docs;
mod dp;
#[cfg(unix)]
mod export;
mod fuzz;
mod games;
mod graphs;
mod input;
#[cfg(unix)]
mod journal;
#[cfg(unix)]
mod judge;
#[cfg(unix)]
mod layouts;
mod limits;
#[cfg(unix)]
mod packages;
mod plans;
#[cfg(unix)]
mod programs;
mod scaffolds;
mod search;
mod shapes;
mod sim;
#[cfg(unix)]
mod slurm;
mod spellings;
mod stored;
#[cfg(unix)]
mod stress;
mod support;
mod symmetries;
mod tables;
mod trace;
mod wide;
mod words;
#[cfg(target_os = "linux")]
mod writes;
