//! The library and the binary, used as users use them. One test program keeps linking short.

mod base;
mod cli;
mod docs;
mod dp;
mod game;
mod imports;
mod input;
mod plugin;
mod problems;
mod recursion;
mod search;
mod shape;
mod sim;
mod store;
mod support;
mod tools;
