//! `bounds` and `good_moves`, which alpha-beta relies on.

use super::{moves, random_game};
use crate::base::sampling::{Dice, Sampler};
use crate::base::{Budget, Stop, hash_of};
use crate::game::forward::alpha_beta::bar_after;
use crate::game::forward::minimax::{HashedMemo, Minimax};
use crate::game::forward::transpositions::Table;
use crate::game::keys::Whole;
use crate::game::model::MOST_SCORE;
use crate::game::{GameState, Turn};

/// The positions that each test adds to what the tests may search. Most need none, and so leave more for the others.
const EFFORT_PER_TEST: u64 = 4;
const EFFORT_PER_FIRST_TEST: u64 = 16;

/// It is also the deepest that a test goes.
const MOST_EFFORT: u64 = 512;

const BOUNDS: &str = "`bounds` must hold the position's value under best play, with the gains of its moves";
const GOOD_MOVES: &str = "`good_moves` must be among the moves, and hold a best one";

/// Whether a move is worth more than a bar, if that can be told.
type Passes<'p, G> = &'p mut dyn FnMut(&(G, Turn), i64) -> Option<bool>;

fn good_moves<G: GameState>(position: &G, cx: &G::Context) -> Vec<(G, Turn)> {
    let mut good = Vec::with_capacity(8);
    position.good_moves(cx, |next, turn, _| good.push((next, turn)));
    good
}

fn outside<G: GameState>(position: &G, cx: &G::Context, worth: String) -> Stop {
    Stop::broken(format!("{position:?} is worth {worth}, but its `bounds` are {:?}", position.bounds(cx)), BOUNDS)
}

/// Holds what is declared of a position against what its moves are worth. The good moves are tested at one bar.
fn verify<G: GameState>(position: &G, cx: &G::Context, bar: i64, passes: Passes<G>) -> Result<(), Stop> {
    let (lower, upper) = position.bounds(cx).into_inner();
    let all = moves(position, cx);
    if all.is_empty()
        && !(lower..=upper).contains(&position.score(cx))
        && position.score(cx).unsigned_abs() <= MOST_SCORE as u64
    {
        return Err(outside(position, cx, position.score(cx).to_string()));
    } else if let Some((next, _)) = all.iter().find(|next| upper < MOST_SCORE && passes(next, upper) == Some(true)) {
        return Err(outside(position, cx, format!("more than {upper} by the move to {next:?}")));
    } else if lower > -MOST_SCORE && !all.is_empty() && all.iter().all(|next| passes(next, lower - 1) == Some(false)) {
        return Err(outside(position, cx, format!("less than {lower} by every move")));
    } else if lower == upper {
        return Ok(());
    }
    let good = good_moves(position, cx);
    if let Some((next, _)) = good.iter().find(|next| !all.contains(next)) {
        let finding = format!("`good_moves` leads from {position:?} to {next:?}, but `moves` does not");
        return Err(Stop::broken(finding, GOOD_MOVES));
    }
    let better = all.iter().find(|next| !good.contains(next) && (good.is_empty() || passes(next, bar) == Some(true)));
    match better.filter(|_| good.iter().all(|next| passes(next, bar) == Some(false))) {
        Some((next, _)) => Err(left_out(position, next)),
        None => Ok(()),
    }
}

fn left_out<G: GameState>(position: &G, better: &G) -> Stop {
    let finding =
        format!("`good_moves` leaves out every best move from {position:?}: the move to {better:?} is worth more");
    Stop::broken(finding, GOOD_MOVES)
}

/// Tests a random game from its end backwards, as far as a minimax of so many positions goes. Gives those tested.
pub(crate) fn from_the_end<G: GameState>(
    start: &G,
    cx: &G::Context,
    positions: u64,
    dice: &mut Dice,
) -> Result<u64, Stop> {
    let budget = Budget::unlimited().with_states(positions);
    let mut exact = Minimax { keys: Whole, memo: HashedMemo::new(&budget), cx, budget: &budget };
    let mut tested = 0;
    for position in &random_game(start, cx, dice) {
        let Ok(score) = exact.score(position) else { break };
        if !position.bounds(cx).contains(&score) {
            return Err(outside(position, cx, score.to_string()));
        }
        verify(position, cx, score - 1, &mut |(next, turn), bar| {
            Some(exact.score(next).and_then(|after| turn.worth(after)).ok()? > bar)
        })?;
        tested += 1;
    }
    Ok(tested)
}

/// A search of little effort, which goes by what is declared of later positions, and by what the table knows.
struct Glance<'a, G: GameState> {
    table: &'a Table<G>,
    cx: &'a G::Context,
    effort: u64,
}

impl<G: GameState> Glance<'_, G> {
    fn move_passes(&mut self, (next, turn): &(G, Turn), bar: i64) -> Option<bool> {
        Some(self.passes(next, bar_after(*turn, bar).ok()?)? == turn.moves_again)
    }

    fn passes(&mut self, position: &G, bar: i64) -> Option<bool> {
        let decides = |[lower, upper]: [i64; 2]| (lower > bar || upper <= bar).then_some(lower > bar);
        let (lower, upper) = position.bounds(self.cx).into_inner();
        let known = decides([lower, upper]).or_else(|| decides(self.table.bounds(position, hash_of(position))));
        if known.is_some() {
            return known;
        }
        self.effort = self.effort.checked_sub(1)?;
        let good = good_moves(position, self.cx);
        let mut passes = Some(good.is_empty() && position.score(self.cx) > bar);
        for next in &good {
            match self.move_passes(next, bar) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => passes = None,
            }
        }
        passes
    }
}

/// Watches alpha-beta.
pub(crate) struct BoundsWatch {
    sampler: Sampler,
    /// The positions that tests may still search.
    effort: u64,
    /// Whether the next position whose good moves have all failed is to be tested.
    awaits_failure: bool,
}

impl BoundsWatch {
    /// A false bound may end the search at its start, so this begins with a look at the other end of the game.
    pub(crate) fn new<G: GameState>(start: &G, cx: &G::Context, budget: &Budget) -> Result<Self, Stop> {
        let first = budget.shared_first_tests();
        from_the_end(start, cx, first.min(10_000) * 2, &mut Dice(hash_of(start)))?;
        Ok(BoundsWatch { sampler: Sampler::new(first), effort: 0, awaits_failure: false })
    }

    #[inline(always)]
    pub(crate) fn visit<G: GameState>(
        &mut self,
        position: &G,
        bar: i64,
        cx: &G::Context,
        table: &Table<G>,
    ) -> Result<(), Stop> {
        if self.sampler.is_due() { self.test(position.clone(), bar, cx, table) } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn test<G: GameState>(&mut self, position: G, bar: i64, cx: &G::Context, table: &Table<G>) -> Result<(), Stop> {
        self.effort += if self.sampler.has_taken_all() { EFFORT_PER_FIRST_TEST } else { EFFORT_PER_TEST };
        self.awaits_failure = true;
        self.glance(cx, table, &|glance| verify(&position, cx, bar, &mut |next, bar| glance.move_passes(next, bar)))
    }

    /// Is shown each position whose search has ended, with the bound that was found.
    #[inline(always)]
    pub(crate) fn leave<G: GameState>(
        &mut self,
        position: &G,
        bar: i64,
        found: i64,
        cx: &G::Context,
        table: &Table<G>,
    ) -> Result<(), Stop> {
        if self.awaits_failure && found <= bar { self.test_failure(position.clone(), found, cx, table) } else { Ok(()) }
    }

    /// No good move is worth more than `most`, so no other may be.
    #[cold]
    #[inline(never)]
    fn test_failure<G: GameState>(
        &mut self,
        position: G,
        most: i64,
        cx: &G::Context,
        table: &Table<G>,
    ) -> Result<(), Stop> {
        self.awaits_failure = false;
        let good = good_moves(&position, cx);
        let others = Vec::from_iter(moves(&position, cx).into_iter().filter(|next| !good.contains(next)));
        self.glance(
            cx,
            table,
            &|glance| match others.iter().find(|next| glance.move_passes(next, most) == Some(true)) {
                Some((next, _)) => Err(left_out(&position, next)),
                None if most < *position.bounds(cx).start() => Err(outside(&position, cx, format!("at most {most}"))),
                None => Ok(()),
            },
        )
    }

    fn glance<G: GameState>(
        &mut self,
        cx: &G::Context,
        table: &Table<G>,
        test: &dyn Fn(&mut Glance<G>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let effort = (self.effort / 2).min(MOST_EFFORT);
        let mut glance = Glance { table, cx, effort };
        let tested = test(&mut glance);
        self.effort -= effort - glance.effort;
        tested
    }
}
