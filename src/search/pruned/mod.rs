//! Engines for the best value that prune by a bound and by dominance, and have an answer to show before they end.

mod a_star;
mod beam;
mod dominance;
mod front;
mod layer;
mod task;
mod trail;

pub(crate) use a_star::unbeaten_a_star;
pub use beam::beam;
pub(crate) use beam::widening;
pub(crate) use dominance::{Dominance, KeyAndResources};
pub use dominance::{Larger, Resources, Smaller};
pub use task::MoveCount;
pub(crate) use task::{Objective, OfState, Task};
