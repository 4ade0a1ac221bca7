//! What a game's plan tells `check`, `census` and `trace`.

use std::fmt::Display;

use super::{Context, GameAnswer, GamePlan, GameProblem};
use crate::base::{Budget, Stop};
use crate::game::{self, GameState, Play, Ply, ShapedGame};
use crate::kit::Picture;
use crate::plugin::plan::Plan;
use crate::plugin::{Film, Model};

type Move<P> = <<P as GameProblem>::State as GameState>::Move;
type Count<P> = fn(&<P as GameProblem>::State, &Context<P>, bool, &Budget) -> Result<[u64; 3], Stop>;

pub(super) struct Looks<P: GameProblem> {
    draw: fn(&P::Case, &P::State) -> Picture,
    name: Option<fn(&Move<P>) -> String>,
    count: Count<P>,
    /// Whether a case's moves are few enough to be listed.
    is_walkable: fn(&P::Case) -> bool,
}

impl<P: GameProblem> Default for Looks<P> {
    fn default() -> Self {
        Looks {
            draw: |_, position| Picture::text(format_args!("{position:?}")),
            name: None,
            count: game::census,
            is_walkable: |_| true,
        }
    }
}

impl<P: GameProblem> Looks<P> {
    fn replay(&self, case: &P::Case, play: &Play<P::State>, film: &mut Film) {
        const MOST_LISTED: usize = 200;
        let name =
            |ply: &Ply<P::State>| self.name.map_or_else(|| format!("to {:?}", ply.position), |name| name(&ply.played));
        let listed = |plies: &[Ply<P::State>], spell: &dyn Fn(&Ply<P::State>) -> String| {
            let more = (plies.len() > MOST_LISTED).then(|| format!("and {} more", plies.len() - MOST_LISTED));
            Vec::from_iter(plies.iter().take(MOST_LISTED).map(spell).chain(more))
        };
        film.note(format_args!("value for the player to move: {}", play.value));
        if !play.first_moves.is_empty() {
            film.list("first moves", listed(&play.first_moves, &|ply| format!("{} ({})", name(ply), ply.value)));
        }
        film.list("best line", listed(&play.line, &name));
        let start = P::start(case).0;
        let event = |done: usize| {
            let ply = &play.line[done - 1];
            format!("{} player: {}", if ply.is_first_player { "first" } else { "second" }, name(ply))
        };
        let position = |done: usize| play.line[..done].last().map_or(&start, |ply| &ply.position);
        film.sequence(play.line.len(), &event, &|done| (self.draw)(case, position(done)));
    }
}

/// The words that say how things look.
impl<P: GameProblem> GamePlan<P> {
    /// How to draw a position. The default is its `Debug` text.
    #[track_caller]
    pub fn draw(mut self, draw: fn(&P::Case, &P::State) -> Picture) -> Self {
        self.details.looks.draw = draw;
        self.word("draw")
    }

    /// Moves are shown by their `Display`. [`plugin!`](crate::plugin) says this by itself.
    #[track_caller]
    pub(crate) fn named_moves(mut self) -> Self
    where
        Move<P>: Display,
    {
        self.details.looks.name = Some(ToString::to_string);
        self.word("named_moves")
    }

    pub(super) fn declare_shape(mut self) -> Self
    where
        P::State: ShapedGame,
    {
        self.details.looks.count = game::shaped_census;
        self.declare(|case, model| model.check(move || game::check::shape(&P::start(case).0, P::start(case).1)))
    }

    pub(super) fn declare_walkable(mut self, is_walkable: fn(&P::Case) -> bool) -> Self {
        self.details.looks.is_walkable = is_walkable;
        self
    }

    pub(crate) fn declare_to<'a>(self, case: &'a P::Case, model: &mut Model<'a>) {
        let Plan { list, details } = self;
        let looks = details.looks;
        let (start, cx) = P::start(case);
        if (looks.is_walkable)(case) {
            let checked = start.clone();
            let count = looks.count;
            let counts_classes = model.counts_classes;
            model.check(move || game::check::rules(&checked, cx));
            model.count_game_by(move |budget| count(&start, cx, counts_classes, budget));
            list.declare_to(case, model);
        }
        model.replay_answers(move |answer: &GameAnswer<P::State>, film| looks.replay(case, &answer.play, film));
    }
}
