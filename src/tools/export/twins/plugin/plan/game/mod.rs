//! The export's plan for a game.

mod problem;

pub use problem::{GameAnswer, GameProblem, Played};

use super::Plan;
use crate::base::{Budget, Stop};
use crate::game::{self, GameState, GameTable, Heap, Impartial, Play, Retractable, ShapedGame, Sum, Transpositions};
use crate::kit::Picture;
use crate::plugin::{Engine, remembering};

pub type GamePlan<P> = Plan<Played<P>, ()>;
type Context<P> = <<P as GameProblem>::State as GameState>::Context;

fn engines<P: GameProblem>() -> Vec<Engine<Played<P>>> {
    let plan = GamePlan::<P>::new(());
    #[cfg(feature = "minimax")]
    let plan = plan.play_by(|_, start, cx, budget| game::minimax(start, cx, budget));
    #[cfg(feature = "alpha-beta")]
    let plan = plan.play_by(|_, start, cx, budget| game::alpha_beta(start, cx, &Transpositions::new(budget), budget));
    #[cfg(feature = "retrograde")]
    let plan = plan.play_by(|_, start, cx, budget| game::retrograde(start, cx, budget));
    P::plan(plan).finish()
}

impl<P: GameProblem> GamePlan<P> {
    fn play_by(self, solve: impl Fn(&P::Case, P::State, &Context<P>, &Budget) -> Result<Play<P::State>, Stop> + 'static) -> Self {
        self.offer("", move |case, budget| {
            let (start, cx) = P::start(case);
            Ok(Played::<P>::answer(case, solve(case, start, cx, budget)?))
        })
    }
    pub fn pruned<K: PartialEq + 'static>(self, key: fn(&P::Case) -> K) -> Self {
        let table = remembering(key, |_, _, budget| Ok(Transpositions::<P::State>::new(budget)));
        #[cfg(feature = "pruned-alpha-beta")]
        return self.play_by(move |case, start, cx, budget| game::alpha_beta(start, cx, &*table(case, budget)?, budget));
        self
    }
    pub fn cyclic(self) -> Self { self }
    pub fn scored(self) -> Self { self }
    pub fn players(self, _: fn(&P::Case) -> [&'static str; 2]) -> Self { self }
    pub fn draw(self, _: fn(&P::Case, &P::State) -> Picture) -> Self { self }
}

impl<P: GameProblem> GamePlan<P> where P::State: ShapedGame, Context<P>: Sync {
    pub fn shaped(self) -> Self {
        #[cfg(feature = "shaped-minimax")]
        return self.play_by(|_, start, cx, budget| game::shaped_minimax(start, cx, budget));
        self
    }
    fn look_up(self, name: fn(&P::Case) -> String, build: fn(&str, &Context<P>, &Budget) -> Result<GameTable, Stop>) -> Self {
        let table = remembering(name, move |name: &String, case, budget| build(name, P::start(case).1, budget));
        self.play_by(move |case, start, cx, budget| table(case, budget)?.play(start, cx, budget))
    }
    pub fn table(self, name: fn(&P::Case) -> String) -> Self {
        #[cfg(feature = "game-table")]
        return self.look_up(name, GameTable::build::<P::State>);
        self
    }
    pub fn retracted_table(self, name: fn(&P::Case) -> String) -> Self where P::State: Retractable {
        #[cfg(feature = "retracted-table")]
        return self.look_up(name, GameTable::build_by_retracting::<P::State>);
        self
    }
}

impl<G: Impartial + Send + Sync + 'static, P: GameProblem<State = Sum<G>>> GamePlan<P> {
    pub fn grundy(self) -> Self {
        #[cfg(feature = "grundy")]
        return self.play_by(|_, start, cx, budget| game::Grundy::new(cx, budget).play(start));
        self
    }
}

impl<P: GameProblem<State = Sum<Heap>>> GamePlan<P> {
    pub fn octal(self) -> Self {
        #[cfg(feature = "periodic")]
        return self.play_by(|_, start, cx, budget| game::OctalValues::up_to(cx, start.largest_heap(), budget)?.play(start, budget));
        self.grundy()
    }
}
