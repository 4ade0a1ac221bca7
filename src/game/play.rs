//! What a game's engines return, and the line of play that follows from the values of positions.

use std::fmt;

use super::{GameState, Turn};
use crate::base::{Budget, HashMap, Stop};

/// What a position or a move is worth to the player who moves, under best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Value {
    /// Above 0 for a win, and below for a loss. Play that never ends is a draw.
    pub score: i64,
    /// From retrograde analysis, unless it is a draw: the moves to the end, if the winner hurries and the loser delays.
    pub plies: Option<u64>,
}

impl From<i64> for Value {
    fn from(score: i64) -> Value {
        Value { score, plies: None }
    }
}

impl Value {
    /// The value of the move that leads to a position of this value.
    pub(super) fn before(self, turn: Turn) -> Result<Value, Stop> {
        Ok(Value { score: turn.worth(self.score)?, plies: self.plies.map(|plies| plies + 1) })
    }
}

/// `3`, or with a distance `won in 5` or `lost in 4`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.plies {
            Some(plies) => write!(f, "{} in {plies}", if self.score > 0 { "won" } else { "lost" }),
            None => self.score.fmt(f),
        }
    }
}

/// One move of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ply<G: GameState> {
    /// The move.
    pub played: G::Move,
    /// The position after it.
    pub position: G,
    /// What it is worth to the player who makes it.
    pub value: Value,
    /// Whether that is the player who moves at the start.
    pub is_first_player: bool,
}

/// A position's value and, where the budget [asked for a witness](Budget::with_witness), how it comes about.
#[non_exhaustive]
pub struct Play<G: GameState> {
    /// The value for the player to move.
    pub value: Value,
    /// Every move from the position.
    pub first_moves: Vec<Ply<G>>,
    /// Best play, in which each player takes the first of the best moves. It ends with the game, where a position
    /// repeats, or after a million moves have been weighed.
    pub line: Vec<Ply<G>>,
    /// For a [`Sum`](super::Sum): the Grundy value of each part.
    pub grundy_values: Vec<u64>,
}

impl<G: GameState> Play<G> {
    pub(super) fn worth(value: Value) -> Self {
        Play { value, first_moves: Vec::new(), line: Vec::new(), grundy_values: Vec::new() }
    }

    /// The result of an engine that can tell the value of any position that the start leads to.
    pub fn new(
        start: G,
        cx: &G::Context,
        value_of: &mut dyn FnMut(&G) -> Result<Value, Stop>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut play = Play::worth(value_of(&start)?);
        if budget.wants_witness() {
            play.follow(start, cx, value_of)?;
        }
        Ok(play)
    }

    fn follow(
        &mut self,
        mut position: G,
        cx: &G::Context,
        value_of: &mut dyn FnMut(&G) -> Result<Value, Stop>,
    ) -> Result<(), Stop> {
        const MOST_MOVES: usize = 1_000_000;
        let mut wanted = self.value;
        let mut is_first_player = true;
        let mut weighed = 0;
        let mut seen: HashMap<G, ()> = HashMap::default();
        while weighed < MOST_MOVES && seen.insert(position.clone(), ()).is_none() {
            let mut moves = Vec::new();
            position.moves(cx, |played, next, turn| moves.push((played, next, turn)));
            weighed += moves.len();
            let is_over = moves.is_empty();
            let mut best = None;
            for (played, position, turn) in moves {
                let after = value_of(&position)?;
                let ply = Ply { played, position, value: after.before(turn)?, is_first_player };
                if best.is_none() && ply.value == wanted {
                    best = Some((ply.clone(), turn, after));
                }
                if self.line.is_empty() {
                    self.first_moves.push(ply);
                } else if best.is_some() {
                    break;
                }
            }
            let Some((ply, turn, after)) = best else {
                let mistake =
                    || format!("no move from {position:?} is worth {wanted}: its `bounds` or a symmetry must be wrong");
                return if is_over { Ok(()) } else { Err(Stop::model(mistake())) };
            };
            position = ply.position.clone();
            self.line.push(ply);
            wanted = after;
            is_first_player ^= !turn.moves_again;
        }
        Ok(())
    }
}
