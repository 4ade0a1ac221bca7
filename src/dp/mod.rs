//! Dynamic programming over bit masks, and over any other state.
//!
//! A model emits gains. The caller passes a [`Semiring`], so one model answers "the best" ([`MAX`], [`MIN`]), "how
//! many" ([`CountMod`], [`Count128`]) and "how many best" ([`WithCount`]) alike.
//!
//! | The model is | It gets |
//! |---|---|
//! | a [`MaskDp`] | [`sparse_dp`], [`dense_dp`] |
//! | also [`Periodic`] | [`row_dp`], and for up to 10^18 steps [`recurrence`] and [`matrix_power`] |
//! | also a [`Profile`] | [`profile_dp`] |
//! | a [`LayeredDp`] | [`hashed_dp`] |
//! | also a [`ShapedDp`] | [`ranked_dp`] |
//! | a [`TourDp`] | [`tour_dp`] (Held-Karp), [`sparse_tour_dp`] |
//! | a [`SubsetDp`] | [`subset_dp`] |
//! | a [`PartitionDp`] | [`partition_dp`] |
//! | a [`ConnectedDp`] | [`connected_dp`], and for counts of cycles and paths [`bracket_dp`] |

pub(crate) mod check;
mod connected;
mod layered;
mod model;
mod periodic;
mod semiring;
mod solution;
mod subsets;
mod sweep;
mod verify;
pub(crate) mod walk;

pub use connected::{ConnectedDp, Figure, Piece, bracket_dp, connected_dp};
pub(crate) use connected::{frontiers_by_step, has_ranked_brackets};
pub(crate) use layered::profile::narrowest_profile_dp;
pub use layered::profile::profile_dp;
pub use layered::{dense_dp, hashed_dp, ranked_dp, sparse_dp};
pub(crate) use layered::{hashed_on_threads, states_by_step};
pub use model::{Gain, LayeredDp, Mask, MaskDp, Periodic, Profile, ShapedDp};
pub use periodic::compile::Transitions;
pub use periodic::forbidden::Forbidden;
pub use periodic::matrix::matrix_power;
pub use periodic::recurrence::recurrence;
pub use periodic::row::row_dp;
pub use semiring::Semiring;
pub use semiring::best::{Best, MAX, MAX_32, MIN, MIN_32, Max, Min, WithCount};
pub use semiring::count::{Count128, CountMod};
#[cfg(feature = "bigint")]
pub use semiring::exact::CountExact;
pub use semiring::natural::{Count, Natural};
pub use solution::{Printable, Solution};
pub(crate) use subsets::partition::{GroupByGroup, hashed_partition_dp};
pub use subsets::partition::{PartitionDp, partition_dp};
pub use subsets::subset::{SubsetDp, subset_dp};
pub(crate) use subsets::tour::narrowest_tour_dp;
pub use subsets::tour::{TourDp, tour_dp};
pub(crate) use subsets::tour_walks::StopByStop;
pub use subsets::tour_walks::sparse_tour_dp;
