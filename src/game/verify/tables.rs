//! A table of every position: what its building relies on, and whether it is of a case's own rules.

use super::{moves, retractions, symmetry};
use crate::base::sampling::{Dice, Sampler};
use crate::base::{Budget, Stop, hash_of};
use crate::game::{GameState, Retractable, ShapedGame, Value};
use crate::search::codec::{Codec, Space};

/// The plies of best play that are replayed.
const MOST_PLIES: usize = 256;

type ValueOf<'v, G> = &'v mut dyn FnMut(&G) -> Result<Value, Stop>;

fn each_sampled<G: ShapedGame>(
    space: &Space<G>,
    test: &dyn Fn(&G) -> Result<(), Stop>,
    budget: &Budget,
) -> Result<(), Stop> {
    for (number, rank) in Sampler::new(budget.first_tests()).places(space.ranks()?).enumerate() {
        if number % 256 == 0 {
            budget.spend(0)?;
        }
        test(&space.unrank(rank))?;
    }
    Ok(())
}

pub(crate) fn before_building<G: ShapedGame>(space: &Space<G>, budget: &Budget) -> Result<(), Stop> {
    if space.is_symmetric() { each_sampled(space, &|position| symmetry(space, position), budget) } else { Ok(()) }
}

pub(crate) fn before_retracting<G: ShapedGame + Retractable>(space: &Space<G>, budget: &Budget) -> Result<(), Stop> {
    before_building(space, budget)?;
    each_sampled(space, &|position| retractions(position, space.cx), budget)
}

/// The higher, the better for the mover: a quick win, a slow win, a draw, a slow loss, a quick loss.
fn merit(value: &Value) -> (i64, i64) {
    (value.score, -value.score * value.plies.unwrap_or(0) as i64)
}

/// Tests that a position's value is that of its best move, and gives the position after that.
fn best_move<G: GameState>(position: &G, cx: &G::Context, value_of: ValueOf<G>) -> Result<Option<G>, Stop> {
    let mut best: Option<(Value, G)> = None;
    for (next, turn) in moves(position, cx) {
        let value = value_of(&next)?.before(turn)?;
        if !best.as_ref().is_some_and(|best| merit(&best.0) >= merit(&value)) {
            best = Some((value, next));
        }
    }
    let ending = |score: i64| Value { score, plies: (score != 0).then_some(0) };
    let wanted = best.as_ref().map_or_else(|| ending(position.score(cx)), |best| best.0);
    let found = value_of(position)?;
    if found == wanted {
        return Ok(best.map(|best| best.1));
    }
    Err(Stop::broken(
        format!("the table has {position:?} as {found}, but this case's own moves from there make it {wanted}"),
        "its name is its key, and must hold all that the rules depend on; if it does, --verify-all tests `retractions` and the symmetries",
    ))
}

/// Replays best play by the case's own rules, and holds a few other positions against them.
pub(crate) fn table<G: ShapedGame>(
    space: &Space<G>,
    start: &G,
    value_of: ValueOf<G>,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut position = Some(start.clone());
    for _ in 0..MOST_PLIES {
        let Some(earlier) = position else { break };
        position = best_move(&earlier, space.cx, value_of)?;
    }
    let ranks = space.ranks()?;
    let mut dice = Dice(hash_of(start));
    for _ in 0..budget.share_of(256) {
        best_move(&space.unrank(dice.below(ranks)), space.cx, value_of)?;
    }
    Ok(())
}
