//! Engines that go layer by layer.

pub(crate) mod bidirectional;
pub(crate) mod bitset;
pub(crate) mod census;
pub(crate) mod driver;
pub(crate) mod hashed;
pub(crate) mod key_census;
pub(crate) mod keys;
#[cfg(feature = "cache")]
#[clippy::msrv = "1.89"]
pub(crate) mod on_disk;
pub(crate) mod packed;
pub(crate) mod reach;
pub(crate) mod sharded;
pub(crate) mod two_bit;
