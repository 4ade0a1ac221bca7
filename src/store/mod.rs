//! What engines keep: sets of states, queues, tables, the cache and work folders.

#[cfg(feature = "cache")]
#[clippy::msrv = "1.89"]
pub(crate) mod cache;
#[cfg(feature = "cache")]
#[clippy::msrv = "1.89"]
pub(crate) mod cluster;
#[cfg(feature = "cache")]
#[clippy::msrv = "1.89"]
pub(crate) mod key_files;
pub(crate) mod key_table;
mod numbering;
mod queue;
mod rules;
mod slots;
mod table;
#[cfg(feature = "cache")]
#[clippy::msrv = "1.89"]
pub(crate) mod work_folder;

#[cfg(feature = "cache")]
pub use cache::DiskCache;
pub(crate) use numbering::IN_FLIGHT;
pub use numbering::Store;
pub(crate) use queue::Queue;
pub(crate) use rules::RulesVersion;
pub(crate) use slots::Slots;
pub(crate) use table::{Label, RankTable};
#[cfg(feature = "cache")]
pub use work_folder::WorkFolder;
