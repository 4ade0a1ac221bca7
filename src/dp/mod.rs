//! Dynamic programming over bit masks.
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

mod best;
pub(crate) mod check;
mod compile;
mod count;
mod dense;
mod matrix;
mod model;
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

pub use best::{Best, MAX, MAX_32, MIN, MIN_32, Max, Min, WithCount};
pub use compile::Transitions;
#[cfg(feature = "bigint")]
pub use count::CountExact;
pub use count::{Count128, CountMod};
pub use dense::dense_dp;
pub use matrix::matrix_power;
pub use model::{Gain, Mask, MaskDp, Periodic, Profile};
pub(crate) use profile::narrowest_profile_dp;
pub use profile::profile_dp;
pub use recurrence::recurrence;
pub use row::row_dp;
pub use semiring::Semiring;
pub use solution::{Printable, Solution};
pub(crate) use sparse::masks_by_step;
pub use sparse::sparse_dp;
pub use subset::{SubsetDp, subset_dp};
pub(crate) use tour::{AsMasks, narrowest_tour_dp};
pub use tour::{TourDp, sparse_tour_dp, tour_dp};
