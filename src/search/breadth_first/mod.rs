//! Engines that go layer by layer. A new one is a new way to keep [`Layers`](driver::Layers).

pub(super) mod bidirectional;
pub(super) mod bitset;
#[cfg(not(export))]
pub(super) mod both_ends;
pub(super) mod census;
pub(super) mod driver;
pub(super) mod hashed;
pub(super) mod keys;
#[cfg(feature = "cache")]
#[clippy::msrv = "1.89"]
mod on_disk;
pub(super) mod packed;
pub(super) mod reach;
pub(super) mod sharded;
mod states;
pub(super) mod two_bit;
