//! What engines keep: sets of states, queues, tables, the cache and work folders.

#[cfg(feature = "cache")]
#[clippy::msrv = "1.89"]
pub(crate) mod cache;
#[cfg(feature = "cache")]
#[clippy::msrv = "1.89"]
pub(crate) mod key_files;
pub(crate) mod key_table;
pub(crate) mod numbering;
pub(crate) mod queue;
#[cfg(feature = "cache")]
#[clippy::msrv = "1.89"]
pub(crate) mod work_folder;

#[cfg(feature = "cache")]
pub use cache::DiskCache;
pub use numbering::Store;
#[cfg(feature = "cache")]
pub use work_folder::WorkFolder;
