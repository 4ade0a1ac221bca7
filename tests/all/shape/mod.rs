//! Keys and ranks.

mod keys;
