//! Write a problem's rules once, and get fast engines, a parser with exact errors, a judge and a benchmark.
//!
//! A model states rules through one trait of its family. It holds no queue, no visited set and no table.
//!
//! | Trait | For | Engines |
//! |---|---|---|
//! | [`SearchState`] | shortest paths over states | [`search`] |
//! | [`Simulation`] | turn-by-turn rules | [`sim`] |
//! | [`MaskDp`] | dynamic programming over bit masks | [`dp`] |
//! | [`GameState`] | games of two players | [`game`] |
//!
//! ```
//! use statewalk::{Budget, SearchState, Unit, search};
//!
//! /// The litres in a jug of three and a jug of five.
//! #[derive(Clone, PartialEq, Eq, Hash)]
//! struct Jugs(u8, u8);
//!
//! impl SearchState for Jugs {
//!     type Context = u8; // the litres wanted
//!     type Move = &'static str;
//!     type Cost = Unit;
//!
//!     fn successors(&self, _: &u8, mut emit: impl FnMut(&'static str, Jugs, Unit)) {
//!         let Jugs(small, large) = *self;
//!         let poured = large.min(3 - small);
//!         emit("fill the large jug", Jugs(small, 5), Unit);
//!         emit("pour it into the small one", Jugs(small + poured, large - poured), Unit);
//!         emit("empty the small jug", Jugs(0, large), Unit);
//!     }
//!
//!     fn is_goal(&self, wanted: &u8) -> bool {
//!         self.1 == *wanted
//!     }
//! }
//!
//! let outcome = search::hash_bfs([Jugs(0, 0)], &4, &Budget::unlimited())?;
//! assert_eq!(outcome.cost(), Some(6));
//! # Ok::<(), statewalk::Stop>(())
//! ```
//!
//! A [`plan`] ties a model to an input format and to its engines, and `cli::main` gives a list of problems every command.

// Much of what is private serves the command line alone.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The bundled plugins import `statewalk::...`, as a plugin in another crate does.
extern crate self as statewalk;

// What an export may hold uses nothing newer than Rust 1.70, which some judges run.
#[clippy::msrv = "1.70"]
mod budget;
#[clippy::msrv = "1.70"]
pub mod dp;
#[clippy::msrv = "1.70"]
pub mod game;
#[clippy::msrv = "1.70"]
pub mod input;
#[clippy::msrv = "1.70"]
pub mod kit;
#[clippy::msrv = "1.70"]
pub mod plan;
#[cfg(feature = "problems")]
#[clippy::msrv = "1.70"]
#[path = "../problems/mod.rs"]
pub mod problems;
#[clippy::msrv = "1.70"]
pub mod search;
#[clippy::msrv = "1.70"]
pub mod shape;
#[clippy::msrv = "1.70"]
pub mod sim;

#[cfg(feature = "cli")]
mod bench;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cache")]
mod disk_cache;
#[cfg(feature = "cli")]
mod export;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod fuzz;
#[cfg(feature = "cli")]
mod generate;
#[cfg(feature = "cache")]
mod host;
#[cfg(feature = "cli")]
mod judge;
mod platform;
pub mod prelude;
mod problem;
#[cfg(not(export))]
#[doc(hidden)]
pub mod registration;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod scaffold;
#[cfg(feature = "cli")]
mod stress;
#[cfg(feature = "cache")]
mod work_folder;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct TheLibraryAlone;

pub use budget::{Budget, Lease, MemoryPool, Meter, Reason, Stop};
#[cfg(feature = "cache")]
pub use disk_cache::DiskCache;
pub use dp::{Gain, Mask, MaskDp, Periodic, Profile};
pub use game::GameState;
pub use input::{InputError, Source, limit};
pub use plan::{
    DpPlan, DpProblem, GamePlan, GameProblem, SearchPlan, SearchProblem, SimulationPlan, SimulationProblem,
};
#[cfg(not(export))]
pub use problem::EngineFor;
pub use problem::{About, Engine, Film, Model, Plugin, Problem, Sample, SearchModel, SimulationModel};
pub use search::{Heuristic, Outcome, Rank, Reversible, SearchState, Undirected, Unit, Unrank};
pub use sim::Simulation;
#[cfg(feature = "cache")]
pub use work_folder::WorkFolder;
