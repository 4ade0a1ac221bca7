//! The best score that a depth-first search has met, for a stop to show.

use std::sync::Mutex;

use crate::base::{Budget, Find, SoFar, Stop, lock};
use crate::search::{SearchState, choices_of};

pub(super) struct Leader<'a, S: SearchState> {
    starts: &'a [S],
    cx: &'a S::Context,
    bound: Option<i64>,
    /// The score, and the states that lead to it.
    best: Mutex<Option<(i64, Vec<S>)>>,
    budget: &'a Budget,
}

impl<'a, S: SearchState> Leader<'a, S> {
    pub(super) fn new(starts: &'a [S], cx: &'a S::Context, bound: Option<i64>, budget: &'a Budget) -> Self {
        Leader { starts, cx, bound: bound.filter(|&bound| bound < i64::MAX), best: Mutex::new(None), budget }
    }

    fn so_far(&self, best: Option<Find>) -> SoFar {
        SoFar { is_score: true, best, bound: self.bound.map(i128::from) }
    }

    pub(super) fn note(&self, score: i64, trail: &[S]) {
        let mut best = lock(&self.best);
        if best.as_ref().map_or(true, |best| best.0 < score) {
            *best = Some((score, trail.to_vec()));
            self.budget.report(&self.so_far(Some(Find { value: score.into(), choices: Vec::new() })));
        }
    }

    pub(super) fn shown_in(&self, stop: Stop) -> Stop {
        let find = |(score, trail): &(i64, Vec<S>)| {
            Some(Find { value: (*score).into(), choices: choices_of(trail, self.starts, self.cx)? })
        };
        stop.showing(&self.so_far(lock(&self.best).as_ref().and_then(find)))
    }
}
