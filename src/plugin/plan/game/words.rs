//! The words that bring a game's engines.

use super::{Context, GamePlan, GameProblem, Played};
use crate::base::{Budget, Stop};
use crate::game::{
    self, GameTable, Grundy, Heap, Impartial, OctalValues, Retractable, ShapedGame, Sum, Transpositions,
};
use crate::plugin::Engine;
use crate::plugin::plan::{Offer, costs};
use crate::plugin::table_cache::SharedTable;

type Build<P> = fn(&str, &Context<P>, &Budget) -> Result<GameTable, Stop>;

impl<P: GameProblem> GamePlan<P> {
    /// The model has [`bounds`](game::GameState::bounds) or [`good_moves`](game::GameState::good_moves), so `auto` takes
    /// `alpha-beta`. Cases whose keys are equal share its table, and must have the same context.
    #[track_caller]
    pub fn pruned<K: PartialEq + Send + Sync + 'static>(self, key: fn(&P::Case) -> K) -> Self {
        let table = SharedTable::new("transpositions", key, |_, budget| Ok(Transpositions::<P::State>::new(budget)));
        let engine = Engine::over_table("alpha-beta", table, |table, case, budget| {
            let (start, cx) = P::start(case);
            Ok(Played::<P>::answer(case, game::alpha_beta(start, cx, table, budget)?))
        });
        self.word("pruned").offer("alpha-beta", Offer::new(engine).estimated(costs::only_choice).for_fallback())
    }

    /// A position can come back, or the answer needs [`plies`](game::Value::plies). Leaves only the engines of retrograde
    /// analysis.
    pub fn cyclic(mut self) -> Self {
        self.details.unfit.extend(["minimax", "shaped-minimax", "alpha-beta"]);
        self
    }

    /// The game has gains, or scores beyond 1 and -1. Leaves out `retrograde`, which would refuse it.
    pub fn scored(mut self) -> Self {
        self.details.unfit.extend(["retrograde"]);
        self
    }
}

/// The words for a game that is [`Shaped`](crate::search::codec::Shaped).
impl<P: GameProblem> GamePlan<P>
where
    P::State: ShapedGame,
    Context<P>: Sync,
{
    /// Gives `shaped-minimax`, and a census over classes. `check` tests the shape and the symmetries.
    #[track_caller]
    pub fn shaped(self) -> Self {
        self.word("shaped")
            .offer(
                "shaped-minimax",
                Played::engine("shaped-minimax", game::shaped_minimax).estimated(costs::shaped_minimax),
            )
            .declare_shape()
    }

    fn table_engine(name: fn(&P::Case) -> String, build: Build<P>) -> Offer<Played<P>> {
        let table = SharedTable::new("table", name, move |case, budget| build(&name(case), P::start(case).1, budget));
        Offer::new(Engine::over_table("table", table, |table: &GameTable, case, budget| {
            let (start, cx) = P::start(case);
            Ok(Played::<P>::answer(case, table.play(start, cx, budget)?))
        }))
    }

    /// Gives `table`: a [`GameTable`] of every position, which the table cache keeps under its name. Cases of the same name
    /// must have the same context, and no other problem may use that name.
    #[track_caller]
    pub fn table(self, name: fn(&P::Case) -> String) -> Self {
        self.word("table").offer(
            "table",
            Self::table_engine(name, GameTable::build::<P::State>).estimated(costs::only_choice).cacheable(),
        )
    }

    /// As [`table`](Self::table), and much sooner, for a game that is [`Retractable`]. `check` tests its retractions.
    #[track_caller]
    pub fn retracted_table(self, name: fn(&P::Case) -> String) -> Self
    where
        P::State: Retractable,
    {
        self.word("retracted_table")
            .offer(
                "table",
                Self::table_engine(name, GameTable::build_by_retracting::<P::State>)
                    .estimated(costs::only_choice)
                    .cacheable(),
            )
            .declare(|case, model| {
                model.check(move || game::check::retractions(&P::start(case).0, P::start(case).1));
            })
    }
}

/// The words for a [`Sum`] of impartial games.
impl<G: Impartial + Send + Sync + 'static, P: GameProblem<State = Sum<G>>> GamePlan<P> {
    /// Gives `grundy`, which solves each part by itself, in place of the engines that search the whole sum.
    pub fn grundy(mut self) -> Self {
        self.details.unfit.extend(["minimax", "alpha-beta", "retrograde"]);
        self.list.keep_in_every_export();
        self.offer(
            "grundy",
            Played::engine("grundy", |start, cx, budget| Grundy::new(cx, budget).play(start)).estimated(costs::minimax),
        )
    }
}

fn largest_heap(Sum(heaps): &Sum<Heap>) -> u64 {
    heaps.iter().max().map_or(0, |heap| heap.0)
}

/// The words for an octal game.
impl<P: GameProblem<State = Sum<Heap>>> GamePlan<P> {
    /// As [`grundy`](Self::grundy), for heaps of up to 3,000 tokens; and `periodic`, which proves the period of the values
    /// and then takes any heap.
    pub fn octal(self) -> Self {
        let is_small = |case: &P::Case| largest_heap(&P::start(case).0) <= 3000;
        self.grundy()
            .capacity(&["grundy"], "heaps of up to 3,000 tokens", is_small)
            .offer(
                "periodic",
                Played::engine("periodic", |start: Sum<Heap>, game, budget| {
                    OctalValues::up_to(game, largest_heap(&start), budget)?.play(start, budget)
                })
                .estimated(costs::only_choice),
            )
            .declare_walkable(|case| largest_heap(&P::start(case).0) <= 100)
    }
}
