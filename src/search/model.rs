//! What a search model states, and the capabilities that it may add.

use std::hash::Hash;

use crate::base::{Budget, Stop};
use crate::store::Store;

/// The cost of one move: [`Unit`], or a whole number.
pub trait Cost: Copy {
    /// Whether every move costs one.
    const IS_UNIT: bool = false;

    /// The cost as a number.
    fn weight(self) -> u64;
}

/// The cost of a move where all moves cost one. Breadth-first engines demand it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Unit;

impl Cost for Unit {
    const IS_UNIT: bool = true;

    #[inline(always)]
    fn weight(self) -> u64 {
        1
    }
}

impl Cost for u32 {
    #[inline(always)]
    fn weight(self) -> u64 {
        self.into()
    }
}

impl Cost for u64 {
    #[inline(always)]
    fn weight(self) -> u64 {
        self
    }
}

/// A state of a puzzle, and the moves from it. Mark the methods `#[inline]`: engines call them in their inner loops.
pub trait SearchState: Clone + Eq + Hash {
    /// What never changes: walls, the goal, lookup tables.
    type Context;
    /// What a person reads in a solution.
    type Move: Copy;
    /// [`Unit`], unless moves are weighted.
    type Cost: Cost;

    /// Emits each move with the state that it leads to and its cost, always in the same order.
    fn successors(&self, cx: &Self::Context, emit: impl FnMut(Self::Move, Self, Self::Cost));

    /// Whether the search may end here.
    fn is_goal(&self, cx: &Self::Context) -> bool;

    /// The most that the rules let a solution cost. A goal that lies farther away is [impossible](super::Outcome).
    #[inline]
    fn cost_cap(_cx: &Self::Context) -> u64 {
        u64::MAX
    }

    /// The bytes that this state owns on the heap, which count towards the memory limit.
    ///
    /// The default goes by what the state hashes, and errs on the high side. Implement it if yours owns more, such as a cache.
    #[inline]
    fn owned_bytes(&self) -> u64 {
        crate::base::hashed_heap_bytes(self)
    }
}

/// A dense index of the states, which lets engines keep a bit for each instead of a hash table.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no dense index, which this engine needs",
    note = "implement `statewalk::Rank` (`kit::Permutation` ranks permutations), or use `search::hash_bfs`"
)]
pub trait Rank: SearchState {
    /// One more than the largest rank.
    fn rank_count(cx: &Self::Context) -> u64;

    /// This state's index. No two states that one search can reach may share it.
    fn rank(&self, cx: &Self::Context) -> u64;

    /// Whether the library has made the rank, so that it needs no test.
    #[doc(hidden)]
    const IS_DERIVED: bool = false;

    /// A number below 64 that states share whose moves probably take the same branches.
    #[doc(hidden)]
    #[inline(always)]
    fn likeness(&self) -> usize {
        0
    }

    /// Replaces `ranks` by those of these states.
    #[doc(hidden)]
    #[inline(always)]
    fn rank_each<'s>(states: impl Iterator<Item = &'s Self>, cx: &Self::Context, ranks: &mut Vec<u64>)
    where
        Self: 's,
    {
        ranks.clear();
        for state in states {
            ranks.push(state.rank(cx));
        }
    }

    /// Emits the successors of these states, each with its parent's place and its cost; or gives the place of a goal.
    #[doc(hidden)]
    #[inline(always)]
    fn expand_each<'s>(
        states: impl Iterator<Item = &'s Self>,
        cx: &Self::Context,
        emit: impl FnMut(usize, Self, u64),
    ) -> Option<usize>
    where
        Self: 's,
    {
        expand_in_turn(states, cx, emit)
    }
}

/// See [`Rank::expand_each`].
#[inline(always)]
pub(crate) fn expand_in_turn<'s, S: SearchState + 's>(
    states: impl Iterator<Item = &'s S>,
    cx: &S::Context,
    mut emit: impl FnMut(usize, S, u64),
) -> Option<usize> {
    for (place, state) in states.enumerate() {
        if state.is_goal(cx) {
            return Some(place);
        }
        state.successors(
            cx,
            #[inline(always)]
            |_, child, cost| emit(place, child, cost.weight()),
        );
    }
    None
}

/// The way back from a rank to its state, which lets engines keep no states at all.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be rebuilt from its rank, which this engine needs",
    note = "implement `statewalk::Unrank`, or use `search::bitset_bfs` and `search::bitset_census`"
)]
pub trait Unrank: Rank {
    /// The state that has this rank.
    fn unrank(rank: u64, cx: &Self::Context) -> Self;
}

/// A model that can be searched backwards.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be searched backwards, which this engine needs",
    note = "implement `statewalk::Undirected` (the goals) if every move can be undone, or else `statewalk::Reversible`",
    note = "or use `search::hash_bfs`"
)]
pub trait Reversible: SearchState {
    /// Whether the predecessors are the successors.
    #[doc(hidden)]
    const IS_UNDIRECTED: bool = false;

    /// Emits every goal.
    fn goals(cx: &Self::Context, emit: impl FnMut(Self));

    /// Emits each state that has a move to this one, with that move's cost.
    fn predecessors(&self, cx: &Self::Context, emit: impl FnMut(Self, Self::Cost));
}

/// A model in which every move can be undone by one of the same cost. That makes it [`Reversible`].
pub trait Undirected: SearchState {
    /// Emits every goal.
    fn goals(cx: &Self::Context, emit: impl FnMut(Self));
}

#[diagnostic::do_not_recommend]
impl<S: Undirected> Reversible for S {
    const IS_UNDIRECTED: bool = true;

    fn goals(cx: &S::Context, emit: impl FnMut(S)) {
        <S as Undirected>::goals(cx, emit);
    }

    #[inline(always)]
    fn predecessors(&self, cx: &S::Context, mut emit: impl FnMut(S, S::Cost)) {
        self.successors(
            cx,
            #[inline(always)]
            |_, state, cost| emit(state, cost),
        );
    }
}

/// What [`Reversible`] says of a model, for an engine that is not compiled with that trait.
#[cfg(not(export))]
pub(crate) struct Reversal<S: SearchState> {
    pub(crate) is_undirected: bool,
    pub(crate) goals: fn(&S::Context, &mut dyn FnMut(S)),
    pub(crate) predecessors: super::codec::words::Follow<S>,
    /// Tests at one state what `Moves::Undoable` does not; or without one, tests the goals.
    pub(crate) verify: fn(&super::verify::Inspector<S>, Option<&S>) -> Result<(), Stop>,
}

#[cfg(not(export))]
impl<S: Reversible> Reversal<S> {
    pub(crate) fn new() -> Self {
        Reversal {
            is_undirected: S::IS_UNDIRECTED,
            goals: |cx, emit| S::goals(cx, emit),
            predecessors: |state, cx, emit| state.predecessors(cx, |parent, _| emit(parent)),
            verify: |inspector, state| {
                state.map_or_else(|| inspector.goals().map(drop), |state| inspector.reversal_beyond_undoing(state))
            },
        }
    }
}

#[cold]
pub(crate) fn rank_out_of_range(state: &str, rank: u64, count: u64) -> Stop {
    let finding = format!("a rank is out of range: {state} has rank {rank}, but `rank_count` is {count}");
    Stop::broken(finding, "`rank_count` must be more than every rank")
}

#[cold]
pub(crate) fn unrepeatable() -> Stop {
    Stop::model("the path cannot be rebuilt: a state's moves differ from one call to the next".to_string())
}

/// The way in which a search follows the moves.
pub(crate) trait Edges<S: SearchState> {
    fn follow(from: &S, cx: &S::Context, emit: impl FnMut(S));

    /// Tests what following them from this state relies on.
    #[cfg(not(export))]
    fn verify(_state: &S, _inspector: &super::verify::Inspector<S>) -> Result<(), Stop> {
        Ok(())
    }
}

pub(crate) struct Forwards;

impl<S: SearchState> Edges<S> for Forwards {
    #[inline(always)]
    fn follow(from: &S, cx: &S::Context, mut emit: impl FnMut(S)) {
        from.successors(
            cx,
            #[inline(always)]
            |_, next, _| emit(next),
        );
    }
}

pub(crate) struct Backwards;

impl<S: Reversible> Edges<S> for Backwards {
    #[inline(always)]
    fn follow(from: &S, cx: &S::Context, mut emit: impl FnMut(S)) {
        from.predecessors(
            cx,
            #[inline(always)]
            |earlier, _| emit(earlier),
        );
    }

    #[cfg(not(export))]
    fn verify(state: &S, inspector: &super::verify::Inspector<S>) -> Result<(), Stop> {
        inspector.reversal(state)
    }
}

impl<'a, S: SearchState> Store<'a, S> {
    /// An empty set.
    pub fn new(budget: &'a Budget) -> Self {
        Store::owning(S::owned_bytes, budget)
    }
}
