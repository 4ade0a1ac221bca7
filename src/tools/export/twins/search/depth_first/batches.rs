//! The twin of IDA* in batches, which leaves every search to the plain loop.

use super::ida_star::{Findings, Iteration, Root};
use crate::base::Stop;
use crate::search::{Heuristic, SearchState};

impl<S: SearchState, H: Heuristic<S>> Iteration<'_, S, H> {
    pub fn search_in_batches<N>(&self, _: &[Root<S, H::Memo>], _: N) -> Option<Result<Findings<S>, Stop>> { None }
}
