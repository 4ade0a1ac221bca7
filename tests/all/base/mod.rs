//! Limits and stops.

mod limits;
