//! Where tables are kept between runs. The engines know only this trait, and nothing of files.

use crate::base::Bytes;

pub(crate) trait TableStore: Send + Sync {
    /// Whether a table of this name may be there.
    fn has(&self, name: &str) -> bool;

    /// The table, if it is whole and was built for this identity.
    fn load(&self, name: &str, identity: &str) -> Option<Bytes>;

    /// Keeps the table if it can.
    fn save(&self, name: &str, identity: &str, table: &[u8]);

    /// Notes that a search goes without its large tables.
    fn miss_large_tables(&self);

    /// Whether the user asked for the large tables to be built.
    fn builds_large_tables(&self) -> bool;
}
