//! What a game's plan tells `check`, `census` and `trace`.

use super::{Context, GameAnswer, GameProblem};
use crate::base::{Budget, Stop};
use crate::game::{self, GameState, Play, Ply};
use crate::kit::Picture;
use crate::plugin::erased::typed;
use crate::plugin::{Film, Model};
use crate::search::SearchState;

type Move<P> = <<P as GameProblem>::State as GameState>::Move;
type Count<P> = fn(&<P as GameProblem>::State, &Context<P>, bool, &Budget) -> Result<[u64; 3], Stop>;
type Check<P> = fn(&<P as GameProblem>::State, &Context<P>) -> Result<u64, Stop>;

/// What a [`GamePlan`](super::GamePlan) knows beyond its engines.
pub struct Looks<P: GameProblem> {
    pub(super) draw: fn(&P::Case, &P::State) -> Picture,
    /// The player to move at the start, and the other.
    pub(super) players: fn(&P::Case) -> [&'static str; 2],
    pub(super) count: Count<P>,
    pub(super) check_shape: Option<Check<P>>,
    pub(super) check_retractions: Option<Check<P>>,
    /// Whether the plan has alpha-beta.
    pub(super) is_pruned: bool,
    /// Whether a case's moves are few enough to be listed.
    pub(super) is_walkable: fn(&P::Case) -> bool,
}

impl<P: GameProblem> Default for Looks<P> {
    fn default() -> Self {
        Looks {
            draw: |_, position| Picture::debug(position),
            players: |_| ["the player to move", "the opponent"],
            count: game::census,
            check_shape: None,
            check_retractions: None,
            is_pruned: true,
            is_walkable: |_| true,
        }
    }
}

impl<P: GameProblem> Clone for Looks<P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P: GameProblem> Copy for Looks<P> {}

impl<P: GameProblem> Looks<P> {
    pub(super) fn declare<'a>(self, case: &'a P::Case, model: &mut Model<'a>) {
        if (self.is_walkable)(case) {
            let checks: [(&str, Option<Check<P>>); 3] = [
                ("`moves`", Some(game::check::determinism)),
                ("the shape and its symmetries", self.check_shape),
                ("`retractions`", self.check_retractions),
            ];
            for (subject, check) in checks {
                if let Some(check) = check {
                    model.check(subject, move || check(&P::start(case).0, P::start(case).1));
                }
            }
            if self.is_pruned {
                let bounds = move || game::check::bounds(&P::start(case).0, P::start(case).1);
                model.check_at_any_size("what alpha-beta goes by (`bounds`, `good_moves`)", bounds);
            }
            model.count_game_by(move |counts_classes, budget| {
                (self.count)(&P::start(case).0, P::start(case).1, counts_classes, budget)
            });
        }
        let names = model.names();
        model
            .replay_by(move |answer, film| self.replay(case, &typed::<GameAnswer<P::State>>(answer).play, names, film));
    }

    /// What has become of the game where its best line ends.
    fn ending(&self, case: &P::Case, play: &Play<P::State>) -> String {
        let (start, cx) = P::start(case);
        let [mover, other] = (self.players)(case);
        let score = play.value.score;
        let winner = if score > 0 { mover } else { other };
        let margin = if score.abs() > 1 { format!(", with a score of {}", score.abs()) } else { String::new() };
        let positions = Vec::from_iter([&start].into_iter().chain(play.line.iter().map(|ply| &ply.position)));
        let (last, earlier) = positions.split_last().expect("a line has its start");
        match ((self.is_walkable)(case) && last.is_goal(cx), score) {
            (true, 0) => "the game ends in a draw".to_string(),
            (true, _) => format!("the game ends, and {winner} has won{margin}"),
            (false, 0) if earlier.contains(last) => "a position repeats, so play goes on for ever: a draw".to_string(),
            (false, 0) => "the line is cut off here; the game is a draw".to_string(),
            (false, _) => format!("the line is cut off here; {winner} will win{margin}"),
        }
    }

    fn replay(&self, case: &P::Case, play: &Play<P::State>, names: Option<fn(&Move<P>) -> String>, film: &mut Film) {
        const MOST_LISTED: usize = 200;
        let name =
            |ply: &Ply<P::State>| names.map_or_else(|| format!("to {:?}", ply.position), |name| name(&ply.played));
        let listed = |plies: &[Ply<P::State>], spell: &dyn Fn(&Ply<P::State>) -> String| {
            let more = (plies.len() > MOST_LISTED).then(|| format!("and {} more", plies.len() - MOST_LISTED));
            Vec::from_iter(plies.iter().take(MOST_LISTED).map(spell).chain(more))
        };
        let [mover, other] = (self.players)(case);
        film.note(format_args!("value for {mover}: {}", play.value));
        if !play.first_moves.is_empty() {
            film.list("first moves", listed(&play.first_moves, &|ply| format!("{} ({})", name(ply), ply.value)));
        }
        film.list("best line", listed(&play.line, &name));
        let start = P::start(case).0;
        let ending = self.ending(case, play);
        film.note(&ending);
        let event = |done: usize| {
            let ply = &play.line[done - 1];
            let end = if done == play.line.len() { format!("; {ending}") } else { String::new() };
            format!("{}: {}{end}", if ply.is_first_player { mover } else { other }, name(ply))
        };
        let position = |done: usize| play.line[..done].last().map_or(&start, |ply| &ply.position);
        film.sequence(play.line.len(), &event, &|done| (self.draw)(case, position(done)));
    }
}
