//! The twin of `store::table` without a cache.

use crate::base::{Budget, LeasedVec, Stop};

pub type RankTable = LeasedVec<u8>;

pub struct Label<'a> {
    pub name: Option<&'a str>,
    pub ranks: u64,
    pub identity: &'a dyn Fn() -> Result<String, Stop>,
}

impl Label<'_> {
    pub fn load_or_build(&self, build: &mut dyn FnMut() -> Result<RankTable, Stop>, _: &Budget) -> Result<RankTable, Stop> { build() }
}

impl Budget {
    pub fn with_table_name(self, _: impl Into<String>) -> Self { self }
    pub fn has_table(&self, _: &str) -> bool { false }
    pub fn builds_large_tables(&self) -> bool { false }
    pub fn miss_large_tables(&self) {}
    pub fn next_table_name(&self) -> Option<String> { None }
}
