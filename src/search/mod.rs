//! Shortest paths over states, and the other questions that people ask of a state space.
//!
//! A model implements [`SearchState`]; each further capability unlocks faster engines. Every path engine takes the
//! starts, the context and a [`Budget`](crate::Budget), and gives an [`Outcome`] or a [`Stop`](crate::Stop). It tests the
//! declarations that it relies on as it runs, and a false one is a [`Reason::Model`](crate::Reason).
//!
//! | The model adds | It gets |
//! |---|---|
//! | nothing | [`hash_bfs`], [`dijkstra`], [`bellman_ford`], [`distances`], [`shortest_paths`], [`within`], [`exactly`], [`best_sequence`] |
//! | [`Rank`] | [`bitset_bfs`], [`dense_dijkstra`], [`dense_a_star`] |
//! | `Send + Sync` | [`parallel_bfs`], [`parallel_census`] |
//! | [`Shaped`](crate::shape::Shaped) | [`packed_bfs`], [`packed_census`], [`count_paths`], a [`PatternTable`], and every other engine over a [`Class`](crate::shape::Class) |
//! | [`Unrank`] | [`two_bit_census`], and with [`Reversible`] a [`DistanceTable`] |
//! | [`Reversible`], or [`Undirected`] | [`bidirectional_bfs`] |
//! | a [`Heuristic`] | [`a_star`], [`ida_star`], [`beam`] |
//! | an [`Abstraction`] | a [`PatternDb`], which is a heuristic |

mod best_first;
mod breadth_first;
pub(crate) mod check;
pub(crate) mod codec;
mod depth_first;
mod follow;
mod heuristic;
mod model;
mod outcome;
pub(crate) mod pruned;
mod tables;
pub(crate) mod verify;

pub use best_first::bellman_ford::bellman_ford;
pub(crate) use best_first::classes::{class_a_star, class_dijkstra, named_a_star, named_dijkstra, packed_dijkstra};
pub use best_first::dense::{dense_a_star, dense_dijkstra};
pub(crate) use best_first::dense::{dense_cheapest, dense_guided};
pub(crate) use best_first::distances::hash_count;
pub use best_first::distances::{Distances, ShortestPaths, distances, shortest_paths};
pub(crate) use best_first::hashed::hash_guided;
pub use best_first::hashed::{a_star, dijkstra};
pub use breadth_first::bidirectional::bidirectional_bfs;
pub(crate) use breadth_first::bidirectional::bidirectional_search;
pub use breadth_first::bitset::{bitset_bfs, bitset_census};
pub(crate) use breadth_first::bitset::{bitset_census_from, bitset_search, class_bitset_search};
#[cfg(not(export))]
pub(crate) use breadth_first::both_ends::packed_bidirectional;
pub(crate) use breadth_first::census::{census, has_work_folder, shaped_census, two_bit_census_from};
pub use breadth_first::census::{class_census, packed_census, two_bit_census};
pub use breadth_first::driver::Census;
pub(crate) use breadth_first::hashed::{first_layers, forms_census, hash_census_from, hash_search, named_bfs};
pub use breadth_first::hashed::{hash_bfs, hash_census};
pub(crate) use breadth_first::keys::Counting;
pub use breadth_first::packed::{count_paths, packed_bfs};
pub(crate) use breadth_first::packed::{packed_count, packed_search};
pub use breadth_first::reach::{exactly, within};
pub use breadth_first::sharded::{parallel_bfs, parallel_census};
pub use depth_first::best_sequence::{BestSequence, best_sequence};
pub(crate) use depth_first::best_sequence::{best_from_all, best_within};
pub(crate) use depth_first::ida_star::deepen;
pub use depth_first::ida_star::ida_star;
pub use follow::follow;
pub use heuristic::{Guide, Heuristic};
pub(crate) use model::Reversal;
pub use model::{Cost, Rank, Reversible, SearchState, Undirected, Unit, Unrank};
#[cfg(not(export))]
pub(crate) use outcome::choices_of;
pub use outcome::{Outcome, Path};
pub use pruned::{Larger, Smaller, beam};
pub use tables::distance_table::DistanceTable;
pub(crate) use tables::distances::probes;
pub use tables::pattern_db::{Abstraction, PatternDb};
pub use tables::pattern_table::PatternTable;

pub use crate::store::Store;
