//! The twin of `plugin`: an engine is a function, and nothing chooses between engines.

pub mod plan;
mod problem;

use std::cell::RefCell;
use std::rc::Rc;

pub use problem::Problem;

use crate::base::{Budget, Stop};

pub struct Engine<P: Problem> {
    pub label: &'static str,
    pub solve: Box<dyn Fn(&P::Case, &Budget) -> Result<P::Answer, Stop>>,
}

/// Gives each case the table of its key, which it builds once.
pub fn remembering<C, K: PartialEq, T>(
    key: impl Fn(&C) -> K,
    build: impl Fn(&K, &C, &Budget) -> Result<T, Stop>,
) -> impl Fn(&C, &Budget) -> Result<Rc<T>, Stop> {
    let tables = RefCell::new(Vec::<(K, Rc<T>)>::new());
    move |case, budget| {
        let key = key(case);
        if let Some(known) = tables.borrow().iter().find(|known| known.0 == key) {
            return Ok(known.1.clone());
        }
        let table = Rc::new(build(&key, case, budget)?);
        tables.borrow_mut().push((key, table.clone()));
        Ok(table)
    }
}

impl<P: Problem> Engine<P> {
    pub fn new(label: &'static str, solve: impl Fn(&P::Case, &Budget) -> Result<P::Answer, Stop> + 'static) -> Self {
        Engine { label, solve: Box::new(solve) }
    }
    pub fn shared<K: PartialEq + 'static, T: 'static>(
        label: &'static str,
        key: impl Fn(&P::Case) -> K + 'static,
        prepare: impl Fn(&K, &Budget) -> Result<T, Stop> + 'static,
        solve: impl Fn(&T, &P::Case, &Budget) -> Result<P::Answer, Stop> + 'static,
    ) -> Self {
        let table = remembering(key, move |key, _, budget| prepare(key, budget));
        Self::new(label, move |case, budget| solve(&*table(case, budget)?, case, budget))
    }
    /// What takes the place of each engine that is left out.
    pub fn omitted() -> Self { Self::new("-", |_, _| Err(Stop::capacity("left out"))) }
    pub fn holds(self, capacity: &'static str, holds: fn(&P::Case) -> bool) -> Self {
        let solve = self.solve;
        Self::new(self.label, move |case, budget| if holds(case) { solve(case, budget) } else { Err(Stop::capacity(capacity)) })
    }
    pub fn needs(self, _: fn(&P::Case) -> f64) -> Self { self }
    pub fn costs(self, _: fn(&P::Case) -> f64) -> Self { self }
    pub fn when(self, _: &str, _: fn(&P::Case, usize) -> bool) -> Self { self }
    pub fn try_for(self, _: u64) -> Self { self }
    pub fn fallback(self) -> Self { self }
}
