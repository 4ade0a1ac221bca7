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

mod backward;
pub(crate) mod check;
mod forward;
mod impartial;
mod keys;
mod model;
mod play;
mod verify;

pub use backward::explored::retrograde;
pub(crate) use backward::explored::{census, shaped_census};
pub use backward::table::GameTable;
pub use forward::alpha_beta::alpha_beta;
pub use forward::minimax::{minimax, shaped_minimax};
pub use forward::transpositions::Transpositions;
pub use impartial::grundy::{Grundy, Impartial, Sum};
pub use impartial::octal::{Heap, Octal, OctalValues, Take};
pub use model::{GameState, Retractable, ShapedGame, Turn};
pub use play::{Play, Ply, Value};
