//! The words of a game's plan.

mod looks;
mod problem;

use std::any::Any;
use std::sync::Arc;

use looks::Looks;
pub use problem::{GameAnswer, GameProblem, Played};

use super::Plan;
use super::kinds::{self, Kind};
use super::list::Capacity;
use crate::base::{Budget, Stop};
use crate::game::{
    self, GameState, GameTable, Grundy, Heap, Impartial, OctalValues, Play, Retractable, ShapedGame, Sum,
    Transpositions,
};
use crate::kit::Picture;
use crate::plugin::erased::{of_case, typed};
use crate::plugin::table_cache::SharedTable;
use crate::plugin::{Blueprint, Engine};

/// The plan of a [`GameProblem`].
pub type GamePlan<P> = Plan<Played<P>, Looks<P>>;

type Context<P> = <<P as GameProblem>::State as GameState>::Context;

/// Solves a position, with the engine's table if it has one.
type Solve<P> =
    fn(<P as GameProblem>::State, &Context<P>, &dyn Any, &Budget) -> Result<Play<<P as GameProblem>::State>, Stop>;

fn blueprint<P: GameProblem>() -> Blueprint {
    let plan = GamePlan::<P>::new(Looks::default())
        .play_by(&kinds::MINIMAX, None, |start, cx, _, budget| game::minimax(start, cx, budget))
        .play_by(&kinds::ALPHA_BETA, None, |start, cx, _, budget| {
            // The table is the case's own, and so are the first tests.
            game::alpha_beta(start, cx, &Transpositions::new(budget), &budget.clone().in_batch_of(1))
        })
        .play_by(&kinds::RETROGRADE, None, |start, cx, _, budget| game::retrograde(start, cx, budget));
    let plan = P::plan(plan);
    let looks = plan.details;
    plan.declare(move |case, model| looks.declare(case, model)).list.finish()
}

fn engines<P: GameProblem>() -> Vec<Engine<Played<P>>> {
    super::engines_of(blueprint::<P>())
}

impl<P: GameProblem> GamePlan<P> {
    fn play_by(mut self, kind: &'static Kind, table: Option<Arc<SharedTable>>, solve: Solve<P>) -> Self {
        self.list.offer(
            kind,
            Box::new(move |table, case, budget| {
                let (start, cx) = P::start(typed(case));
                Ok(Box::new(Played::<P>::answer(typed(case), solve(start, cx, table, budget)?)))
            }),
        );
        self.list.last_engine().table = table;
        self
    }

    /// The model has [`bounds`](game::GameState::bounds) or [`good_moves`](game::GameState::good_moves), so `auto` takes
    /// `alpha-beta`. Cases whose keys are equal share its table, and must have the same context.
    #[track_caller]
    pub fn pruned<K: PartialEq + Send + Sync + 'static>(self, key: fn(&P::Case) -> K) -> Self {
        let table = SharedTable::new(key, |_, _, budget| Ok(Transpositions::<P::State>::new(budget)));
        self.word("pruned").play_by(&kinds::PRUNED_ALPHA_BETA, Some(table), |start, cx, table, budget| {
            game::alpha_beta(start, cx, typed(table), budget)
        })
    }

    /// A position can come back, or the answer needs [`plies`](game::Value::plies). Leaves only the engines of retrograde
    /// analysis.
    pub fn cyclic(mut self) -> Self {
        self.details.is_pruned = false;
        self.list.leave_out(&[&kinds::MINIMAX, &kinds::SHAPED_MINIMAX, &kinds::ALPHA_BETA, &kinds::PRUNED_ALPHA_BETA]);
        self
    }

    /// The game has gains, or scores beyond 1 and -1. Leaves out `retrograde`, which would refuse it.
    pub fn scored(mut self) -> Self {
        self.list.leave_out(&[&kinds::RETROGRADE]);
        self
    }

    /// How to draw a position. The default is its `Debug` text.
    #[track_caller]
    pub fn draw(mut self, draw: fn(&P::Case, &P::State) -> Picture) -> Self {
        self.details.draw = draw;
        self.word("draw")
    }

    /// The names of the player to move at a case's start and of the other, for a replay: `["O", "X"]`.
    #[track_caller]
    pub fn players(mut self, names: fn(&P::Case) -> [&'static str; 2]) -> Self {
        self.details.players = names;
        self.word("players")
    }
}

/// The words for a game that is [`Shaped`](crate::shape::Shaped).
impl<P: GameProblem> GamePlan<P>
where
    P::State: ShapedGame,
    Context<P>: Sync,
{
    /// Gives `shaped-minimax`, and a census over classes.
    #[track_caller]
    pub fn shaped(mut self) -> Self {
        self.details.count = game::shaped_census;
        self.details.check_shape = Some(game::check::shape);
        self.word("shaped")
            .play_by(&kinds::SHAPED_MINIMAX, None, |start, cx, _, budget| game::shaped_minimax(start, cx, budget))
    }

    fn look_up(
        self,
        kind: &'static Kind,
        name: fn(&P::Case) -> String,
        build: fn(&str, &Context<P>, &Budget) -> Result<GameTable, Stop>,
    ) -> Self {
        let table = SharedTable::new(name, move |name: &String, case, budget| build(name, P::start(case).1, budget));
        self.play_by(kind, Some(table), |start, cx, table, budget| typed::<GameTable>(table).play(start, cx, budget))
    }

    /// Gives `table`: a [`GameTable`] of every position, which the table cache keeps under its name. Cases of the same name
    /// must have the same context, and no other problem may use that name.
    #[track_caller]
    pub fn table(self, name: fn(&P::Case) -> String) -> Self {
        self.word("table").look_up(&kinds::GAME_TABLE, name, GameTable::build::<P::State>)
    }

    /// As [`table`](Self::table), and much sooner, for a game that is [`Retractable`].
    #[track_caller]
    pub fn retracted_table(mut self, name: fn(&P::Case) -> String) -> Self
    where
        P::State: Retractable,
    {
        self.details.check_retractions = Some(game::check::retractions);
        self.word("retracted_table").look_up(&kinds::RETRACTED_TABLE, name, GameTable::build_by_retracting::<P::State>)
    }
}

/// The words for a [`Sum`] of impartial games.
impl<G: Impartial + Send + Sync + 'static, P: GameProblem<State = Sum<G>>> GamePlan<P> {
    /// Gives `grundy`, which solves each part by itself, in place of the engines that search the whole sum.
    #[track_caller]
    pub fn grundy(self) -> Self {
        self.word("grundy").part_by_part()
    }

    fn part_by_part(mut self) -> Self {
        self.details.is_pruned = false;
        self.list.leave_out(&[&kinds::MINIMAX, &kinds::ALPHA_BETA, &kinds::PRUNED_ALPHA_BETA, &kinds::RETROGRADE]);
        self.play_by(&kinds::GRUNDY, None, |start, cx, _, budget| Grundy::new(cx, budget).play(start))
    }
}

/// The words for an octal game.
impl<P: GameProblem<State = Sum<Heap>>> GamePlan<P> {
    /// As [`grundy`](Self::grundy), for heaps of up to 3,000 tokens; and `periodic`, which proves the period of the values
    /// and then takes any heap.
    #[track_caller]
    pub fn octal(mut self) -> Self {
        let holds = Arc::new(of_case(|case: &P::Case| P::start(case).0.largest_heap() <= 3000));
        self.list.limit(Capacity { engines: vec!["grundy"], words: "heaps of up to 3,000 tokens", holds, site: None });
        self.details.is_walkable = |case| P::start(case).0.largest_heap() <= 100;
        self.word("octal").part_by_part().play_by(&kinds::OCTAL, None, |start, game, _, budget| {
            OctalValues::up_to(game, start.largest_heap(), budget)?.play(start, budget)
        })
    }
}
