//! The twin of `leader`: nothing stops an export.

use crate::base::{Budget, Stop};

pub struct Leader;

impl Leader {
    pub fn new<S, C: ?Sized>(_: &[S], _: &C, _: Option<i64>, _: &Budget) -> Self { Leader }
    pub fn note<S>(&self, _: i64, _: &[S]) {}
    pub fn shown_in(&self, stop: Stop) -> Stop { stop }
}
