//! What is kept on disk.

mod stored;
mod tables;
#[cfg(target_os = "linux")]
mod writes;
