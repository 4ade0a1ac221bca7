//! Engines over the subsets of some items.

pub(crate) mod partition;
pub(crate) mod set_order;
pub(crate) mod subset;
pub(crate) mod tour;
pub(crate) mod tour_layers;
pub(crate) mod tour_walks;
