//! Plans, `auto` and `check`.

mod auto;
mod check;
mod plans;
mod words;
