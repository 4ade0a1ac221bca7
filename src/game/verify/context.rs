//! The key of a table of transpositions, which cases share.

use std::sync::OnceLock;

use super::{moves, random_game};
use crate::base::sampling::Dice;
use crate::base::{Budget, Stop, hash_of};
use crate::game::GameState;

const GAMES: usize = 4;

/// A few positions of the first case, each with a hash of what the rules make of it. The finished games come first.
pub(crate) struct Specimens<G>(OnceLock<Vec<(G, u64)>>);

fn outline<G: GameState>(position: &G, cx: &G::Context) -> u64 {
    let moves = moves(position, cx);
    hash_of(&(moves.is_empty().then(|| position.score(cx)), moves))
}

impl<G: GameState> Specimens<G> {
    pub(crate) fn new() -> Self {
        Specimens(OnceLock::new())
    }

    /// Tests that a case's context gives them the same moves and scores.
    pub(crate) fn verify(&self, start: &G, cx: &G::Context, budget: &Budget) -> Result<(), Stop> {
        if std::mem::size_of::<G::Context>() == 0 {
            return Ok(());
        }
        let specimens = self.0.get_or_init(|| {
            let mut dice = Dice::default();
            let mut ends = Vec::new();
            let mut others = Vec::new();
            for _ in 0..GAMES {
                let mut game = random_game(start, cx, &mut dice).into_iter();
                ends.extend(game.next());
                others.extend(game);
            }
            dice.thin(&mut others, usize::MAX);
            ends.into_iter().chain(others).map(|position| (position.clone(), outline(&position, cx))).collect()
        });
        let due = budget.shared_first_tests().saturating_add(GAMES as u64).try_into().unwrap_or(usize::MAX);
        match specimens.iter().take(due).find(|(position, known)| outline(position, cx) != *known) {
            Some((position, _)) => Err(Stop::broken(
                format!(
                    "the table of alpha-beta is that of other rules: in another case, {position:?} has other moves or another score"
                ),
                "the key of `pruned` must hold all of the case that the moves and the scores depend on",
            )),
            None => Ok(()),
        }
    }
}
