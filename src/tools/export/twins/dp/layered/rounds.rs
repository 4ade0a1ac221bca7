//! The twin of `dp::layered::rounds` for one thread.

pub use super::table::Alone as OnThreads;
