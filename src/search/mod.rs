//! Shortest paths over states, and the other questions that people ask of a state space.
//!
//! A model implements [`SearchState`]; each further capability unlocks faster engines. Every path engine takes the
//! starts, the context and a [`Budget`](crate::Budget), and gives an [`Outcome`] or a [`Stop`](crate::Stop).
//!
//! | The model adds | It gets |
//! |---|---|
//! | nothing | [`hash_bfs`], [`dijkstra`], [`bellman_ford`], [`distances`], [`shortest_paths`], [`within`], [`exactly`], [`best_sequence`] |
//! | [`Rank`] | [`bitset_bfs`], [`dense_dijkstra`], [`dense_a_star`] |
//! | `Send + Sync` | [`parallel_bfs`], [`parallel_census`] |
//! | [`Shaped`](crate::shape::Shaped) | [`packed_bfs`], [`packed_census`], [`count_paths`], a [`PatternTable`], and every other engine over a [`Class`](crate::shape::Class) |
//! | [`Unrank`] | [`two_bit_census`], and with [`Reversible`] a [`DistanceTable`] |
//! | [`Reversible`], or [`Undirected`] | [`bidirectional_bfs`] |
//! | a [`Heuristic`] | [`a_star`], [`ida_star`] |
//! | an [`Abstraction`] | a [`PatternDb`], which is a heuristic |

mod bellman_ford;
mod best_first;
mod best_sequence;
mod bidirectional;
mod bitset_bfs;
mod bucket_queue;
pub(crate) mod check;
#[cfg(not(export))]
#[clippy::msrv = "1.89"]
mod child_batch;
mod class_graph;
mod dense_best_first;
mod distance_table;
mod distances;
mod follow;
#[cfg(feature = "cache")]
#[clippy::msrv = "1.89"]
pub(crate) mod frontier;
mod hash_bfs;
mod heuristic;
mod ida_star;
mod key_census;
mod key_layers;
mod key_table;
mod layers;
mod model;
mod outcome;
mod packed_bfs;
mod packed_census;
mod parallel_bfs;
mod pattern_db;
mod pattern_table;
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
pub use dense_best_first::{dense_a_star, dense_dijkstra};
pub use distance_table::DistanceTable;
pub use distances::{Distances, ShortestPaths, distances, shortest_paths};
pub use follow::follow;
pub(crate) use hash_bfs::{first_layers, hash_census_from, hash_search};
pub use hash_bfs::{hash_bfs, hash_census};
pub use heuristic::{Guide, Heuristic};
pub use ida_star::ida_star;
pub use layers::Census;
pub use model::{Cost, Rank, Reversible, SearchState, Undirected, Unit, Unrank};
pub use outcome::{Outcome, Path};
pub(crate) use packed_bfs::packed_search;
pub use packed_bfs::{count_paths, packed_bfs};
pub use packed_census::{class_census, packed_census};
pub use parallel_bfs::{parallel_bfs, parallel_census};
pub use pattern_db::{Abstraction, PatternDb};
pub use pattern_table::PatternTable;
pub use reach::{exactly, within};
pub use store::Store;
pub use two_bit::two_bit_census;
pub(crate) use two_bit::two_bit_census_from;
