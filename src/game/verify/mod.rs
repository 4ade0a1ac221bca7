//! Tests of a game's declarations, during the run that relies on them. `check` calls the same tests.
//!
//! An export has a twin of this folder that tests nothing.

mod bounds;
mod context;
mod images;
mod tables;

pub(super) use bounds::{BoundsWatch, from_the_end};
pub(super) use context::Specimens;
pub(super) use images::{symmetry, visit};
pub(super) use tables::{before_building, before_retracting, table};

use super::{GameState, Retractable, Turn};
use crate::base::Stop;
use crate::base::sampling::Dice;

const MOST_PLIES: usize = 100;

#[inline(never)]
pub(super) fn moves<G: GameState>(position: &G, cx: &G::Context) -> Vec<(G, Turn)> {
    let mut moves = Vec::with_capacity(8);
    position.moves(cx, |_, next, turn| moves.push((next, turn)));
    moves
}

/// The positions of a random game, from its end back to the start.
pub(super) fn random_game<G: GameState>(start: &G, cx: &G::Context, dice: &mut Dice) -> Vec<G> {
    let step = |position: &G| {
        let mut moves = moves(position, cx);
        (!moves.is_empty()).then(|| moves.swap_remove(dice.below(moves.len() as u64) as usize).0)
    };
    let mut positions = Vec::from_iter(std::iter::successors(Some(start.clone()), step).take(MOST_PLIES));
    positions.reverse();
    positions
}

/// Tests that each move from a position can be taken back.
pub(super) fn retractions<G: Retractable>(position: &G, cx: &G::Context) -> Result<(), Stop> {
    for (next, _) in moves(position, cx) {
        let mut leads_back = false;
        next.retractions(cx, |earlier| leads_back |= earlier == *position);
        if !leads_back {
            let finding = format!("{position:?} has a move to {next:?}, whose `retractions` leave it out");
            return Err(Stop::broken(finding, "emit every position that has a move to this one; too many do no harm"));
        }
    }
    Ok(())
}
