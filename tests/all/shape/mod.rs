//! Keys and ranks.

mod keys;
mod searches;
