//! What `--stats` tells the author of a slow model.

use crate::base::Budget;

/// A search that hashes so many whole states takes a noticeable time.
const MANY_STATES: u64 = 200_000;

/// Notes what a shape would gain, after a run that has hashed whole states.
pub(crate) fn advise_shape(budget: &Budget) {
    if budget.states() >= MANY_STATES {
        budget.note("advice", || {
            let bytes = budget.peak_memory() / budget.states();
            format!(
                "this took {bytes} bytes for each state that it expanded; with `shape!`, and `shaped()` in the plan, only its packed key is kept, in a few words or even a bit, like pieces in a `Bag` are searched once, and unit moves use every core"
            )
        });
    }
}
