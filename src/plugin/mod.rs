//! From a problem to what the commands run: [`Problem`] and the families' plans, `auto`, and [`Plugin`].
//!
//! Cases and answers lose their types at the door, so all but the engines themselves is compiled once for all problems.

mod about;
mod advice;
mod auto;
mod blueprint;
pub(crate) mod cases;
pub(crate) mod engine;
mod erased;
pub(crate) mod fan_out;
pub(crate) mod film;
mod frame_deltas;
pub(crate) mod guard;
pub(crate) mod halt;
pub(crate) mod handle;
pub(crate) mod model;
pub mod plan;
mod problem;
#[doc(hidden)]
pub mod registration;
pub(crate) mod site;
pub(crate) mod solver;
mod table_cache;

pub use about::{About, Sample};
use blueprint::Blueprint;
pub use engine::{Engine, EngineFor};
pub use film::Film;
pub use handle::Plugin;
pub use model::{Model, SearchModel, SimulationModel};
pub use problem::Problem;
