//! What `check` does with a game: the [tests of a run](super::verify), on the positions of a few random games.
//!
//! Each function gives the number of positions that it has tested.

use super::verify::{self, moves, random_game};
use super::{GameState, Retractable, ShapedGame};
use crate::base::sampling::Dice;
use crate::base::{Budget, Stop};
use crate::search::codec::Space;
use crate::search::verify::Inspector;

const GAMES: usize = 6;

/// The size of the minimax that each game's end is held against.
const EXACT_POSITIONS: u64 = 3000;

fn each_played<G: GameState>(start: &G, cx: &G::Context, test: &dyn Fn(&G) -> Result<(), Stop>) -> Result<u64, Stop> {
    let mut dice = Dice::default();
    let positions = Vec::from_iter((0..GAMES).flat_map(|_| random_game(start, cx, &mut dice)));
    positions.iter().try_for_each(test).map(|()| positions.len() as u64)
}

pub(crate) fn determinism<G: GameState>(start: &G, cx: &G::Context) -> Result<u64, Stop> {
    each_played(start, cx, &|position| match moves(position, cx) == moves(position, cx) {
        true => Ok(()),
        false => Err(Stop::model(format!("`moves` is not deterministic: two calls differ on {position:?}"))),
    })
}

pub(crate) fn bounds<G: GameState>(start: &G, cx: &G::Context) -> Result<u64, Stop> {
    let mut dice = Dice::default();
    (0..GAMES).map(|_| verify::from_the_end(start, cx, EXACT_POSITIONS, &mut dice)).sum()
}

pub(crate) fn shape<G: ShapedGame>(start: &G, cx: &<G as GameState>::Context) -> Result<u64, Stop> {
    let near = crate::search::check::shape(std::slice::from_ref(start), Inspector::showing(cx))?;
    let space = Space::<G>::new(cx, &Budget::unlimited())?;
    Ok(near + each_played(start, cx, &|position| verify::symmetry(&space, position))?)
}

pub(crate) fn retractions<G: Retractable>(start: &G, cx: &G::Context) -> Result<u64, Stop> {
    each_played(start, cx, &|position| verify::retractions(position, cx))
}
