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
//! | a [`TourDp`] | [`tour_dp`] (Held-Karp), [`sparse_tour_dp`] |
//! | a [`SubsetDp`] | [`subset_dp`] |
//!
//! Those have gains of 32 bits. The others have gains of 64.
//!
//! | The model is | It gets |
//! |---|---|
//! | a [`LayeredDp`] | [`hashed_dp`] |
//! | also a [`ShapedDp`] | [`ranked_dp`] |
//! | a [`WideTourDp`] | [`wide_tour_dp`] |
//! | a [`PartitionDp`] | [`partition_dp`] |
//! | a [`ConnectedDp`] | [`connected_dp`], and for counts of cycles and paths [`bracket_dp`] |

mod best;
pub(crate) mod check;
mod compile;
mod connected;
mod count;
mod dense;
mod layered;
mod matrix;
mod model;
mod natural;
mod partition;
mod profile;
mod recurrence;
mod row;
mod semiring;
mod set_order;
mod skipping;
mod solution;
mod sparse;
mod subset;
mod sweep;
mod tour;
mod tour_layers;
mod tour_walks;

pub use best::{Best, MAX, MAX_32, MIN, MIN_32, Max, Min, WithCount};
pub use compile::Transitions;
#[cfg(not(export))]
pub(crate) use connected::frontiers_by_step;
pub(crate) use connected::has_ranked_brackets;
pub use connected::{ConnectedDp, Figure, Piece, bracket_dp, connected_dp};
#[cfg(feature = "bigint")]
pub use count::CountExact;
pub use count::{Count128, CountMod};
pub use dense::dense_dp;
pub(crate) use layered::states_by_step;
pub use layered::{LayeredDp, ShapedDp, hashed_dp, ranked_dp};
pub use matrix::matrix_power;
pub use model::{Gain, Mask, MaskDp, Periodic, Profile, WideGain};
pub use natural::{Count, Natural};
pub(crate) use partition::GroupByGroup;
pub use partition::{PartitionDp, partition_dp};
pub(crate) use profile::narrowest_profile_dp;
pub use profile::profile_dp;
pub use recurrence::recurrence;
pub use row::row_dp;
pub use semiring::Semiring;
pub use solution::{Printable, Solution};
pub(crate) use sparse::masks_by_step;
pub use sparse::sparse_dp;
pub use subset::{SubsetDp, subset_dp};
pub use tour::{TourDp, WideTourDp, tour_dp, wide_tour_dp};
pub(crate) use tour::{Widened, narrowest_tour_dp};
pub use tour_walks::sparse_tour_dp;
pub(crate) use tour_walks::{AsMasks, StopByStop, order_of};
