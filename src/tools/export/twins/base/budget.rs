//! The twin of `budget` without limits: the judge has its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::Stop;

#[derive(Clone)]
pub struct Budget {
    witness: bool,
    depth: u64,
    states: Arc<AtomicU64>,
}

#[derive(Debug)]
pub struct Lease;

#[derive(Clone, Debug)]
pub struct MemoryPool;

pub struct Meter<'a> {
    budget: &'a Budget,
    pending: u64,
}

impl Lease {
    pub fn grow(&mut self, _: u64) -> Result<(), Stop> { Ok(()) }
    pub fn raise_to(&mut self, _: u64) -> Result<(), Stop> { Ok(()) }
    pub fn make_room<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> { Ok(items.reserve(more)) }
    pub fn make_map_room<M>(&mut self, _: &mut M, _: usize) -> Result<(), Stop> { Ok(()) }
}

impl MemoryPool {
    pub fn new(_: u64) -> Self { MemoryPool }
}

impl Budget {
    pub fn unlimited() -> Self { Budget { witness: false, depth: u64::MAX, states: Arc::default() } }
    pub fn with_time(self, _: Duration) -> Self { self }
    pub fn with_memory(self, _: u64) -> Self { self }
    pub fn with_states(self, _: u64) -> Self { self }
    pub fn with_cancel(self, _: Arc<AtomicBool>) -> Self { self }
    pub fn with_pool(self, _: MemoryPool) -> Self { self }
    pub fn with_verify_all(self) -> Self { self }
    pub fn with_witness(self) -> Self { Budget { witness: true, ..self } }
    pub fn with_census_depth(self, depth: u64) -> Self { Budget { depth, ..self } }
    pub fn with_layer_listener(self, _: impl Fn(u64, u64)) -> Self { self }
    pub fn wants_witness(&self) -> bool { self.witness }
    pub fn states(&self) -> u64 { self.states.load(Relaxed) }
    pub fn peak_memory(&self) -> u64 { 0 }
    pub fn spend(&self, states: u64) -> Result<(), Stop> { Ok(self.count(states)) }
    pub fn meter(&self) -> Meter<'_> { Meter { budget: self, pending: 0 } }
    pub fn note(&self, _: &str, _: impl FnOnce() -> String) {}
    pub fn reserve(&self, _: u64) -> Result<Lease, Stop> { Ok(Lease) }

    pub fn count(&self, states: u64) { self.states.fetch_add(states, Relaxed); }
    pub fn off_the_record(&self) -> Self { Budget::unlimited() }
    pub fn finish_layer(&self, distance: usize, _: u64) -> bool { (distance as u64) < self.depth }
    pub fn memory_left(&self) -> u64 { u64::MAX }
    pub fn ask_for_tables(&self, _: u64) -> Result<(), Stop> { Ok(()) }
    pub fn reach(&self, _: u64) {}
    pub fn expect(&self, _: u64) {}
    pub fn reserve_for<T>(&self, _: u64) -> Result<Lease, Stop> { Ok(Lease) }
    pub fn empty_lease(&self) -> Lease { Lease }
}

impl Meter<'_> {
    pub fn allowance(&self) -> u64 { u64::MAX }
    pub fn tick(&mut self, states: u64) -> Result<(), Stop> { Ok(self.pending += states) }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) { self.budget.count(self.pending) }
}
