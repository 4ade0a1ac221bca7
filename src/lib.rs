//! Write a problem's rules once, and get fast engines, a parser with exact errors, a judge and a benchmark.
//!
//! A model states rules through one trait of its family. It holds no queue, no visited set and no table.
//!
//! | Trait | For | Engines |
//! |---|---|---|
//! | [`SearchState`] | shortest paths over states | [`search`] |
//! | [`Simulation`] | turn-by-turn rules | [`sim`] |
//! | [`MaskDp`] | dynamic programming over bit masks | [`dp`] |
//! | [`Recursion`] | memoised recursion | [`recursion`] |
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

// Each folder imports only from those before it. What an export may hold keeps to Rust 1.70, which some judges run.
#[clippy::msrv = "1.70"]
mod base;

#[clippy::msrv = "1.70"]
pub mod kit;

#[clippy::msrv = "1.70"]
pub mod input;

#[clippy::msrv = "1.70"]
#[path = "shape/mod.rs"]
mod shapes;

#[clippy::msrv = "1.70"]
mod store;

#[clippy::msrv = "1.70"]
pub mod search;

#[clippy::msrv = "1.70"]
pub mod sim;

#[clippy::msrv = "1.70"]
pub mod dp;

#[clippy::msrv = "1.70"]
pub mod game;

#[clippy::msrv = "1.70"]
pub mod recursion;

mod macros;

mod plugin;

#[cfg(feature = "cli")]
mod tools;

#[cfg(feature = "cli")]
pub mod cli;

#[cfg(feature = "problems")]
#[clippy::msrv = "1.70"]
#[path = "../problems/mod.rs"]
pub mod problems;

pub mod prelude;

/// Shapes and symmetries: say what a state is made of, and the library packs, ranks and reduces it.
///
/// | A part | Its shape |
/// |---|---|
/// | a number or a letter | a range, such as `-3..=3` or `'a'..='z'` |
/// | a `bool`; a plain enum; an `Option` | [`Booleans`](shape::Booleans); [`OneOf`](shape::OneOf); [`Options`](shape::Options) |
/// | a cell of a grid; a direction | [`Cells`](shape::Cells); [`Directions`](shape::Directions) |
/// | a list of one length; of a bounded one; of interchangeable items | [`Lists`](shape::Lists); [`Stacks`](shape::Stacks); [`Bag`](shape::Bag) |
/// | digits; a permutation; one with signs | [`Digits`](shape::Digits); [`Permutations`](shape::Permutations); [`SignedPermutations`](shape::SignedPermutations) |
/// | an arrangement of like pieces | [`Arrangements`](shape::Arrangements) |
/// | a set; the bits of a `u64` | [`Sets`](shape::Sets); [`Subsets`](shape::Subsets) |
/// | a grid; any other type | [`Grids`](shape::Grids); [`Converted`](shape::Converted) |
/// | several of these | a tuple of up to eight shapes, or [`shape!`] for a struct |
pub mod shape {
    pub use crate::search::codec::{Class, Moves, Shaped, Space, Symmetry};
    pub use crate::shapes::*;
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct TheLibraryAlone;

pub use base::{Budget, Lease, MemoryPool, Meter, Reason, Stop};
pub use dp::{Gain, Mask, MaskDp, Periodic, Profile};
pub use game::GameState;
pub use input::{InputError, Source, limit};
pub use plugin::EngineFor;
pub use plugin::plan::{
    self, DpPlan, DpProblem, GamePlan, GameProblem, RecursionPlan, RecursionProblem, SearchPlan, SearchProblem,
    SimulationPlan, SimulationProblem,
};
#[doc(hidden)]
pub use plugin::registration;
pub use plugin::{About, Engine, Film, Model, Plugin, Problem, Sample, SearchModel, SimulationModel};
pub use recursion::Recursion;
pub use search::{Heuristic, Outcome, Rank, Reversible, SearchState, Undirected, Unit, Unrank};
pub use sim::Simulation;
#[cfg(feature = "cache")]
pub use store::{DiskCache, WorkFolder};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use tools::fuzz;
