//! Lower bounds on the cost to a goal.

use super::SearchState;
use super::depth_first::child_batch::ChildBatch;

/// An estimate of the cost to the nearest goal that is never too high. It need not be consistent.
///
/// A function `|state, cx| -> u64` is one. Implement the trait where an estimate follows cheaply from its parent's.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no heuristic for `{S}`",
    note = "pass a function `|state: &{S}, cx: &_| -> u64`, or implement `statewalk::Heuristic`"
)]
pub trait Heuristic<S: SearchState> {
    /// What [`update`](Heuristic::update) needs to know of the parent, beside its estimate.
    type Memo: Copy + Send + Sync;

    /// The estimate, from scratch. `u64::MAX` says that no goal can be reached.
    fn estimate(&self, state: &S, cx: &S::Context) -> (u64, Self::Memo);

    /// The estimate of `child`, which `step` led to. `memo` is the parent's, and becomes the child's.
    #[inline(always)]
    fn update(&self, memo: &mut Self::Memo, _parent_estimate: u64, _step: S::Move, child: &S, cx: &S::Context) -> u64 {
        let estimate;
        (estimate, *memo) = self.estimate(child, cx);
        estimate
    }

    /// Whether an update waits for memory, so that IDA* does better to ask for many at once.
    #[doc(hidden)]
    const IS_BATCHED: bool = false;

    /// Admits those children of a batch that are within its bound.
    #[doc(hidden)]
    fn update_batch(&self, _batch: &mut ChildBatch<S, Self::Memo>) {}
}

/// A heuristic that is a closure with its tables, as a function that builds one returns it.
pub type Guide<S> = Box<dyn Fn(&S, &<S as SearchState>::Context) -> u64 + Send + Sync>;

impl<S: SearchState, F: Fn(&S, &S::Context) -> u64> Heuristic<S> for F {
    type Memo = ();

    #[inline(always)]
    fn estimate(&self, state: &S, cx: &S::Context) -> (u64, ()) {
        (self(state, cx), ())
    }
}
