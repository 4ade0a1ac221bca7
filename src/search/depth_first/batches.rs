//! An iteration of IDA* whose heuristic estimates many children at once.

use std::mem::size_of;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::child_batch::{self, ChildBatch};
use super::ida_star::{Findings, Iteration, Node, Root};
use crate::base::Stop;
use crate::search::{Cost, Heuristic, SearchState};

impl<S, H> Iteration<'_, S, H>
where
    S: SearchState + Send + Sync,
    S::Context: Sync,
    H: Heuristic<S> + Sync,
{
    /// One thread's share of an iteration that needs no path; `None` if the heuristic gains nothing by batches.
    #[inline(always)]
    pub(super) fn search_in_batches(
        &self,
        roots: &[Root<S, H::Memo>],
        next: &AtomicUsize,
    ) -> Option<Result<Findings<S>, Stop>> {
        if H::IS_BATCHED && S::Cost::IS_UNIT { Some(self.search_on_one_stack(roots, next)) } else { None }
    }

    /// Without a path to tell them apart, subtrees may share the stack, which keeps every batch full.
    #[inline(always)]
    fn search_on_one_stack(&self, roots: &[Root<S, H::Memo>], next: &AtomicUsize) -> Result<Findings<S>, Stop> {
        const WIDTH: usize = 48;
        let mut findings = self.no_findings();
        let mut batch = ChildBatch::new(self.bound, findings.least_excess);
        let mut meter = self.budget.meter();
        let mut lease = self.budget.empty_lease();
        while self.moot_from.load(Relaxed) > 0 {
            if batch.waiting() < WIDTH / 2 && next.load(Relaxed) < roots.len() {
                if let Some((root, _)) = roots.get(next.fetch_add(1, Relaxed)).cloned() {
                    let Node { state, parent, memo, cost, estimate, .. } = root;
                    batch.push_root(child_batch::Node { state, parent, memo, cost, estimate });
                }
                continue;
            }
            let count = batch.waiting().min(WIDTH);
            if count == 0 {
                break;
            }
            meter.tick(count as u64)?;
            findings.expanded += count as u64;
            if let Some(cost) = batch.expand(WIDTH, self.cx) {
                self.moot_from.store(0, Relaxed);
                return Ok(Findings { goal: Some((0, cost, Vec::new())), ..findings });
            }
            self.heuristic.update_batch(&mut batch);
            lease.raise_to((batch.nodes.capacity() * size_of::<Node<S, H::Memo>>()) as u64)?;
        }
        Ok(Findings { least_excess: batch.least_excess, ..findings })
    }
}
