//! What is kept on disk.

mod rules;
mod stored;
mod tables;
#[cfg(target_os = "linux")]
mod writes;
