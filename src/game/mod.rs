//! Finite games of two players with perfect information, solved exactly.
//!
//! A model implements [`GameState`]. Every engine takes the position, the context and a [`Budget`](crate::Budget), and
//! gives a [`Play`] or a [`Stop`](crate::Stop).
//!
//! | The model adds | It gets |
//! |---|---|
//! | nothing | [`minimax`], [`alpha_beta`], and for a game with cycles [`retrograde`] |
//! | [`Shaped`](crate::shape::Shaped) | [`shaped_minimax`], and a [`GameTable`] of every position |
//! | also [`Retractable`] | the same table, much sooner |
//! | [`Impartial`], in place of `GameState` | [`Grundy`] values, and as a [`Sum`] all of the above |
//!
//! An [`Octal`] game has values for heaps of any size, once their period is proved.

mod alpha_beta;
#[cfg(not(export))]
pub(crate) mod check;
mod explored;
mod grundy;
mod keys;
mod minimax;
mod model;
mod octal;
mod play;
mod retrograde;
mod table;
mod transpositions;

pub use alpha_beta::alpha_beta;
pub use explored::retrograde;
#[cfg(not(export))]
pub(crate) use explored::{census, shaped_census};
pub use grundy::{Grundy, Impartial, Sum};
pub use minimax::{minimax, shaped_minimax};
pub use model::{GameState, Retractable, ShapedGame, Turn};
pub use octal::{Heap, Octal, OctalValues, Take};
pub use play::{Play, Ply, Value};
pub use table::GameTable;
pub use transpositions::Transpositions;
