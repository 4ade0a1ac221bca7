//! Results as files for others to read: JUnit, traces and pages.

pub(crate) mod junit;
pub(crate) mod pages;
pub(crate) mod trace;
