//! What a game states, and the capabilities that it may add.

use std::fmt::Debug;
use std::hash::Hash;
use std::ops::RangeInclusive;

use crate::base::Stop;
use crate::search::codec::Shaped;
use crate::search::{SearchState, Unit};

/// No score, and no sum of gains, may be farther from 0.
pub(super) const MOST_SCORE: i64 = 1 << 61;

/// Who moves after a move, and what the mover gains by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Turn {
    pub(super) gain: i64,
    pub(super) moves_again: bool,
}

impl Turn {
    /// The other player moves next.
    pub const OTHER: Turn = Turn { gain: 0, moves_again: false };

    /// The same player moves again.
    pub const AGAIN: Turn = Turn { gain: 0, moves_again: true };

    /// The mover also scores so many points. Keeping points out of the position lets more positions be the same.
    #[inline(always)]
    pub fn gaining(self, gain: i64) -> Turn {
        Turn { gain, ..self }
    }

    /// What the move is worth to the mover, given the score of the position after it.
    #[inline(always)]
    pub fn worth(self, score: i64) -> Result<i64, Stop> {
        checked(self.gain.saturating_add(if self.moves_again { score } else { -score }))
    }
}

#[inline(always)]
pub(super) fn checked(score: i64) -> Result<i64, Stop> {
    if score.unsigned_abs() <= MOST_SCORE as u64 { Ok(score) } else { Err(Stop::overflow()) }
}

/// A position of a game, as the player to move sees it. What one player scores, the other loses.
///
/// ```
/// use statewalk::prelude::*;
///
/// /// Take one to three matches. Whoever cannot has lost.
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Matches(u32);
///
/// impl GameState for Matches {
///     type Context = ();
///     type Move = u32;
///     fn moves(&self, _: &(), mut emit: impl FnMut(u32, Matches, Turn)) {
///         (1..=self.0.min(3)).for_each(|taken| emit(taken, Matches(self.0 - taken), Turn::OTHER));
///     }
///     fn score(&self, _: &()) -> i64 { -1 }
/// }
///
/// let budget = Budget::unlimited().with_witness();
/// assert_eq!(game::minimax(Matches(20), &(), &budget)?.value.score, -1);
/// assert_eq!(game::alpha_beta(Matches(22), &(), &game::Transpositions::new(&budget), &budget)?.line[0].played, 2);
/// assert_eq!(game::retrograde(Matches(21), &(), &budget)?.value.plies, Some(11));
/// # Ok::<(), Stop>(())
/// ```
pub trait GameState: Clone + Eq + Hash + Debug {
    /// What never changes: the board, the rules' numbers, lookup tables.
    type Context;
    /// A move's name, for a line of play.
    type Move: Copy;

    /// Emits each move, the position after it, and whose turn it is then. A finished game has none.
    fn moves(&self, cx: &Self::Context, emit: impl FnMut(Self::Move, Self, Turn));

    /// What a finished game is worth to the player who would move: 1, 0 or -1 for a win, a draw or a loss, or any score.
    fn score(&self, cx: &Self::Context) -> i64;

    /// For alpha-beta: the least and the most that the position can be worth under best play.
    #[inline(always)]
    fn bounds(&self, _cx: &Self::Context) -> RangeInclusive<i64> {
        -MOST_SCORE..=MOST_SCORE
    }

    /// For alpha-beta: the moves that are worth trying, each with its promise. A best one must be among them, unless
    /// [`bounds`](GameState::bounds) is exact. The highest promise is tried first, and among equals the earliest.
    #[inline(always)]
    fn good_moves(&self, cx: &Self::Context, mut emit: impl FnMut(Self, Turn, u32)) {
        self.moves(cx, |_, next, turn| emit(next, turn, 0));
    }
}

/// A game's positions are a space like any other, so shapes, symmetries and the search engines serve it too.
/// Its goals are the finished games.
#[diagnostic::do_not_recommend]
impl<G: GameState> SearchState for G {
    type Context = G::Context;
    type Move = G::Move;
    type Cost = Unit;

    #[inline(always)]
    fn successors(&self, cx: &G::Context, mut emit: impl FnMut(G::Move, G, Unit)) {
        self.moves(cx, |step, next, _| emit(step, next, Unit));
    }

    fn is_goal(&self, cx: &G::Context) -> bool {
        let mut is_over = true;
        self.moves(cx, |_, _, _| is_over = false);
        is_over
    }
}

/// Any [`GameState`] that is [`Shaped`]. It needs no implementing.
pub trait ShapedGame: GameState + Shaped<Context = <Self as GameState>::Context> {}

impl<G: GameState + Shaped<Context = <G as GameState>::Context>> ShapedGame for G {}

/// A game whose moves can be taken back, which saves retrograde analysis from looking at every position again and again.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot take a move back, which this table needs",
    note = "implement `statewalk::game::Retractable`, or use the table that goes without"
)]
pub trait Retractable: GameState {
    /// Emits every position that has a move to this one. It may emit others of the shape too: they only cost time.
    fn retractions(&self, cx: &Self::Context, emit: impl FnMut(Self));
}

/// The stop of an engine that has met a position again within one line of play.
#[cold]
pub(super) fn cycle_at(position: &impl Debug) -> Stop {
    let remedy = "only `retrograde` solves games with cycles, if they end in 1, 0 or -1 and have no gains";
    Stop::capacity(format!("the game can come back to {position:?}, and {remedy}"))
}
