//! Readers.

mod reading;
mod spellings;
