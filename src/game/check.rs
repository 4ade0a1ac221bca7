//! Tests of a game's promises on the positions of a few random games. Each error names the position.

use super::forward::minimax::{HashedMemo, Minimax};
use super::keys::Whole;
use super::{GameState, Retractable, ShapedGame, Turn};
use crate::base::Budget;
use crate::search::codec::{Codec, Space};

const GAMES: usize = 6;
const MOST_PLIES: usize = 100;

fn moves<G: GameState>(position: &G, cx: &G::Context) -> Vec<(G, Turn)> {
    let mut moves = Vec::new();
    position.moves(cx, |_, next, turn| moves.push((next, turn)));
    moves
}

/// The positions of each game, from its end back to the start.
fn games<G: GameState>(start: &G, cx: &G::Context) -> Vec<Vec<G>> {
    let mut dice = oorandom::Rand32::new(0);
    let mut step = |position: &G| {
        let mut moves = moves(position, cx);
        (!moves.is_empty()).then(|| moves.swap_remove(dice.rand_range(0..moves.len() as u32) as usize).0)
    };
    let game = |_| {
        let mut positions = Vec::from_iter(std::iter::successors(Some(start.clone()), &mut step).take(MOST_PLIES));
        positions.reverse();
        positions
    };
    (0..GAMES).map(game).collect()
}

/// Tests that the moves repeat, and sets `bounds` and `good_moves` against minimax as far as a short one goes.
pub(crate) fn rules<G: GameState>(start: &G, cx: &G::Context) -> Result<(), String> {
    for game in games(start, cx) {
        if let Some(position) = game.iter().find(|position| moves(*position, cx) != moves(*position, cx)) {
            return Err(format!("`moves` is not deterministic: two calls differ on {position:?}"));
        }
        let budget = Budget::unlimited().with_states(3000);
        let mut exact = Minimax { keys: Whole, memo: HashedMemo::new(&budget), cx, budget: &budget };
        for position in &game {
            let Ok(score) = exact.score(position) else { break };
            let bounds = position.bounds(cx);
            let all = moves(position, cx);
            let mut good = Vec::new();
            position.good_moves(cx, |next, turn, _| good.push((next, turn)));
            if !bounds.contains(&score) {
                return Err(format!("{position:?} is worth {score}, but its `bounds` are {bounds:?}"));
            } else if bounds.start() == bounds.end() {
                continue;
            } else if let Some((next, _)) = good.iter().find(|good| !all.contains(good)) {
                return Err(format!("`good_moves` leads from {position:?} to {next:?}, but `moves` does not"));
            }
            let is_best = |(next, turn): &(G, Turn)| exact.score(next).and_then(|after| turn.worth(after)) == Ok(score);
            if !all.is_empty() && !good.iter().any(is_best) {
                return Err(format!("`good_moves` leaves out every best move from {position:?}"));
            }
        }
    }
    Ok(())
}

/// Tests the shape and the symmetries as for a search, and then that a symmetry keeps the scores and the turns.
pub(crate) fn shape<G: ShapedGame>(start: &G, cx: &<G as GameState>::Context) -> Result<(), String> {
    crate::search::codec::check::shape(std::slice::from_ref(start), cx)?;
    let Ok(space) = Space::<G>::new(cx, &Budget::unlimited()) else { return Ok(()) };
    let outline = |position: &G| {
        let class = |(next, turn): (G, Turn)| (space.class_key::<u128>(&next), turn.gain, turn.moves_again);
        let mut classes = Vec::from_iter(moves(position, cx).into_iter().map(class));
        classes.sort_unstable();
        (classes.is_empty().then(|| position.score(cx)), classes)
    };
    for position in games(start, cx).concat() {
        let images = space.pack(&position).map_or(Vec::new(), |key| space.images(key));
        let own = outline(&position);
        if let Some(image) =
            images.into_iter().take(16).map(|key| space.unpack(key)).find(|image| outline(image) != own)
        {
            return Err(format!("a symmetry maps {position:?} to {image:?}, whose moves, turns or score are others"));
        }
    }
    space.confirm().map_err(|stop| stop.to_string())
}

pub(crate) fn retractions<G: Retractable>(start: &G, cx: &G::Context) -> Result<(), String> {
    for position in games(start, cx).concat() {
        for (next, _) in moves(&position, cx) {
            let mut leads_back = false;
            next.retractions(cx, |earlier| leads_back |= earlier == position);
            if !leads_back {
                return Err(format!("{position:?} has a move to {next:?}, whose `retractions` leave it out"));
            }
        }
    }
    Ok(())
}
