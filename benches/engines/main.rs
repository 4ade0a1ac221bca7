//! Each engine, with the `pathfinding` crate beside it where that can do the job.

mod dp;
mod search;
mod sim;
mod stores;

/// Shows each engine's peak memory (`max alloc`) beside its time.
#[global_allocator]
static ALLOCATOR: divan::AllocProfiler = divan::AllocProfiler::system();

fn main() {
    divan::main();
}
