//! The twin of `verify` that tests nothing: `export` has run `check`.

use std::marker::PhantomData;

use crate::base::{Budget, Stop};

pub struct BoundsWatch;

impl BoundsWatch {
    pub fn new<G, C>(_: &G, _: &C, _: &Budget) -> Result<Self, Stop> { Ok(BoundsWatch) }
    pub fn leave<G, C, T>(&mut self, _: &G, _: i64, _: i64, _: &C, _: &T) -> Result<(), Stop> { Ok(()) }
    pub fn visit<G, C, T>(&mut self, _: &G, _: i64, _: &C, _: &T) -> Result<(), Stop> { Ok(()) }
}

pub struct Specimens<G>(PhantomData<G>);

impl<G> Specimens<G> {
    pub fn new() -> Self { Specimens(PhantomData) }
    pub fn verify<C>(&self, _: &G, _: &C, _: &Budget) -> Result<(), Stop> { Ok(()) }
}

pub fn visit<S, G>(_: &S, _: &G) -> Result<(), Stop> { Ok(()) }
pub fn before_building<S>(_: &S, _: &Budget) -> Result<(), Stop> { Ok(()) }
pub fn before_retracting<S>(_: &S, _: &Budget) -> Result<(), Stop> { Ok(()) }
pub fn table<S, G, V>(_: &S, _: &G, _: &mut V, _: &Budget) -> Result<(), Stop> { Ok(()) }
