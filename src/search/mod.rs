//! Shortest paths over states, and the other questions that people ask of a state space.
//!
//! A model implements [`SearchState`]; each further capability unlocks faster engines. Every path engine takes the
//! starts, the context and a [`Budget`](crate::Budget), and gives an [`Outcome`] or a [`Stop`](crate::Stop).
//!
//! | The model adds | It gets |
//! |---|---|
//! | nothing | [`hash_bfs`], [`dijkstra`], [`bellman_ford`], [`distances`], [`shortest_paths`], [`within`], [`exactly`], [`best_sequence`] |
//! | [`Rank`] | [`bitset_bfs`] |
//! | [`Unrank`] | [`two_bit_census`], and with [`Reversible`] a [`DistanceTable`] |
//! | [`Reversible`], or [`Undirected`] | [`bidirectional_bfs`] |
//! | a [`Heuristic`] | [`a_star`], [`ida_star`] |
//! | an [`Abstraction`] | a [`PatternDb`], which is a heuristic |

mod bellman_ford;
mod best_first;
mod best_sequence;
mod bidirectional;
mod bitset_bfs;
pub(crate) mod check;
mod distance_table;
mod distances;
mod follow;
mod hash_bfs;
mod heuristic;
mod ida_star;
mod layers;
mod model;
mod outcome;
mod pattern_db;
mod queue;
mod reach;
mod store;
mod two_bit;

pub use bellman_ford::bellman_ford;
pub use best_first::{a_star, dijkstra};
pub use best_sequence::{BestSequence, best_sequence};
pub use bidirectional::bidirectional_bfs;
pub(crate) use bidirectional::bidirectional_search;
pub use bitset_bfs::{bitset_bfs, bitset_census};
pub(crate) use bitset_bfs::{bitset_census_from, bitset_search};
pub use distance_table::DistanceTable;
pub use distances::{Distances, ShortestPaths, distances, shortest_paths};
pub use follow::follow;
pub(crate) use hash_bfs::{first_layers, hash_census_from, hash_search};
pub use hash_bfs::{hash_bfs, hash_census};
pub use heuristic::Heuristic;
pub use ida_star::ida_star;
pub use layers::Census;
pub use model::{Cost, Rank, Reversible, SearchState, Undirected, Unit, Unrank};
pub use outcome::{Outcome, Path};
pub use pattern_db::{Abstraction, PatternDb};
pub use reach::{exactly, within};
pub use store::Store;
pub use two_bit::two_bit_census;
pub(crate) use two_bit::two_bit_census_from;
