//! All that a plugin usually names, for `use statewalk::prelude::*`.

pub use crate::dp::{
    ConnectedDp, Count, Count128, CountMod, Figure, LayeredDp, MAX, MIN, Max, Min, PartitionDp, Piece, ShapedDp,
    Solution, TourDp,
};
pub use crate::game::{Impartial, Play, Retractable, Sum, Turn};
pub use crate::input::Legend;
pub use crate::kit::{
    Cell, Direction, Grid, Paint, Permutation, Picture, Point, factorial, low_bits, ones, spaced_subsets, subsets,
};
#[doc(hidden)]
pub use crate::plan::TableOfShape;
pub use crate::plan::{Connected, DpAnswer, Layers, Masks, Partitions, Tours};
pub use crate::search::{Guide, Larger, PatternTable, Smaller};
pub use crate::shape::{
    Arrangements, Bag, Booleans, Cells, Converted, Digits, Directions, Grids, Lists, Moves, OneOf, Options,
    Permutations, Sets, Shaped, SignedPermutations, Stacks, Subsets, Symmetry,
};
pub use crate::sim::Run;
pub use crate::{
    About, Budget, DpPlan, DpProblem, Engine, Film, Gain, GamePlan, GameProblem, GameState, Heuristic, InputError,
    Mask, MaskDp, Outcome, Periodic, Plugin, Profile, Rank, Recursion, RecursionPlan, RecursionProblem, Reversible,
    Sample, SearchPlan, SearchProblem, SearchState, Simulation, SimulationPlan, SimulationProblem, Source, Stop,
    Undirected, Unit, Unrank, dp, game, input, kit, limit, plugin, recursion, samples, search, shape, sim,
};
