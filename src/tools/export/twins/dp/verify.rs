//! The twin of `verify` that tests nothing: `export` has run `check`.

use crate::base::{Budget, Stop};

#[derive(Default)]
pub struct Prints;

impl Prints {
    pub fn of<M, P>(_: &M, _: &P, _: &Budget) -> Result<Self, Stop> { Ok(Prints) }
}

pub fn transitions<M, T>(_: &M, _: &T, _: usize, _: &Budget) -> Result<(), Stop> { Ok(()) }
pub fn forbidden<M, F>(_: &M, _: &F, _: &Budget) -> Result<(), Stop> { Ok(()) }

pub struct TouchWatch;

impl TouchWatch {
    pub fn new(_: &Budget) -> Self { TouchWatch }
    pub fn visit<M>(&mut self, _: &M, _: usize, _: &[u64], _: &[u64], _: &dyn Fn(usize) -> bool) -> Result<(), Stop> { Ok(()) }
}
