//! The twin of `verify` that tests nothing: `export` has run `check`.

use std::marker::PhantomData;

use super::codec::graph::Graph;
use super::codec::{Codec, Moves, Shaped, Space};
use super::{Heuristic, Outcome, Reversible, SearchState};
use crate::base::{Budget, Stop};

type Found<S> = Result<Outcome<S>, Stop>;

pub struct Inspector<'a, S: SearchState> { pub cx: &'a S::Context }

impl<S: SearchState> Clone for Inspector<'_, S> {
    fn clone(&self) -> Self { *self }
}

impl<S: SearchState> Copy for Inspector<'_, S> {}

impl<'a, S: SearchState> Inspector<'a, S> {
    pub fn plain(cx: &'a S::Context) -> Self { Inspector { cx } }
    pub fn showing(cx: &'a S::Context) -> Self { Inspector { cx } }
    pub fn shown(&self, _: &S) -> String { String::new() }
    pub fn goals(&self) -> Result<Vec<S>, Stop> where S: Reversible {
        let mut goals = Vec::new();
        S::goals(self.cx, |goal| goals.push(goal));
        Ok(goals)
    }
}

pub struct ReversalWatch<'a, S>(PhantomData<&'a S>);

impl<S: SearchState> ReversalWatch<'_, S> {
    pub fn new(_: Inspector<S>, _: &Budget) -> Self { ReversalWatch(PhantomData) }
    pub fn visit(&mut self, _: &[S]) -> Result<(), Stop> { Ok(()) }
    pub fn dead_end(&self, _: &S) -> Stop { Stop::model("") }
    pub fn conclude(&self, _: &[S], _: Option<u64>, _: &Budget) -> Result<(), Stop> { Ok(()) }
}

pub struct RankWatch<'a, S>(PhantomData<&'a S>);

#[derive(Clone, Copy)]
pub struct NoRanks;

impl NoRanks {
    pub fn picks_rank(self, _: u64) -> bool { false }
}

impl<S: SearchState> RankWatch<'_, S> {
    pub fn new(_: Inspector<S>, _: &Budget) -> Self { RankWatch(PhantomData) }
    pub fn threshold(&self) -> NoRanks { NoRanks }
    pub fn note(&mut self, _: S) {}
    pub fn meet_noted(&mut self) -> Result<(), Stop> { Ok(()) }
    pub fn meet(&mut self, _: &S) -> Result<(), Stop> { Ok(()) }
    pub fn conclude_guided(&mut self, _: &[S], outcome: Outcome<S>, _: &Budget) -> Found<S> { Ok(outcome) }
    pub fn conclude(&mut self, _: &[S], outcome: Outcome<S>, _: &Budget) -> Found<S> { Ok(outcome) }
}

pub struct ClassWatch;

impl ClassWatch {
    pub fn new(_: &Budget) -> Self { ClassWatch }
    pub fn picks(&self, _: u64) -> bool { false }
}

impl<S: Shaped> Space<'_, S> {
    pub fn passes(&self, _: &S) -> bool { true }
}

#[derive(Default)]
pub struct Picked<K>(PhantomData<K>);

pub struct LayerWatch<'a, K>(PhantomData<&'a K>);

impl<K> LayerWatch<'_, K> {
    pub fn new(_: &dyn Graph<K>, _: Moves, _: &Budget) -> Self { LayerWatch(PhantomData) }
    pub fn expect(&mut self, _: u64) -> Result<(), Stop> { Ok(()) }
    pub fn pick<T>(&self, _: &[T], _: impl Fn(T) -> K, _: impl Fn(T) -> K, _: &mut Picked<K>) -> Result<(), Stop> { Ok(()) }
    pub fn verify(&self, _: K) -> Result<(), Stop> { Ok(()) }
    pub fn finish(&mut self, _: usize, _: Vec<Picked<K>>) -> Result<(), Stop> { Ok(()) }
}

pub struct Guidance<'a, S, H>(PhantomData<&'a (S, H)>);

impl<S: SearchState, H: Heuristic<S>> Guidance<'_, S, H> {
    pub fn reach(&mut self, _: u64) {}
    pub fn visit(&mut self, _: &S, _: u64, _: &H::Memo) -> Result<(), Stop> { Ok(()) }
    pub fn visit_tree<I>(&mut self, _: I, _: u64, _: u64, _: &Budget) -> Result<(), Stop> { Ok(()) }
    pub fn is_hopeless(&mut self, _: &[S], _: &Budget) -> Result<bool, Stop> { Ok(false) }
}

pub fn guided<'a, S: SearchState + 'a, H>(
    starts: Vec<S>,
    _: Inspector<S>,
    _: &'a H,
    budget: &Budget,
    engine: &dyn Fn(Vec<S>, &mut Guidance<'a, S, H>, &Budget) -> Found<S>,
) -> Found<S> {
    engine(starts, &mut Guidance(PhantomData), budget)
}

pub fn by_codec<C: Codec>(_: &C, _: &[C::State], outcome: Outcome<C::State>, _: &Budget) -> Found<C::State> { Ok(outcome) }

pub struct Watch<S>(PhantomData<S>);

#[derive(Clone, Copy)]
pub struct Picker;

impl Picker {
    pub fn picks(self, _: u64) -> bool { false }
}

impl<S> Watch<S> {
    pub fn visit(&mut self, _: &S, _: u64) -> Result<(), Stop> { Ok(()) }
    pub fn reach(&mut self, _: u64) {}
    pub fn picker(&self) -> Picker { Picker }
    pub fn duel(&mut self, _: S, _: S, _: u64) {}
}

pub fn watched<S: SearchState, T>(_: T, budget: &Budget, engine: &dyn Fn(&mut Watch<S>, &Budget) -> Found<S>) -> Found<S> {
    engine(&mut Watch(PhantomData), budget)
}
