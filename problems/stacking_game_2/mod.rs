//! The stacking game in which every piece moves, and takes along the pieces above it.
//!
//! The input and all other rules are those of [`stacking_game`](super::stacking_game).

use statewalk::sim::Run;
use statewalk::{About, InputError, SimulationPlan, SimulationProblem, Source, samples};

use super::stacking_game::rules::{self, Board, Game, Pieces};

/// The plugin.
pub struct StackingGame2;

impl SimulationProblem for StackingGame2 {
    type Case = Game<true>;
    type State = Pieces<true>;
    type Answer = Run<Self::State>;

    fn about() -> About {
        About::new("stacking-game-2", "The turn in which four pieces pile up, when every piece moves")
            .alias("17837")
            .format(rules::INPUT, rules::OUTPUT)
            .samples(samples!["endless", "long", "short"])
    }

    fn read(input: &mut impl Source) -> Result<Game<true>, InputError> {
        Game::read(input)
    }

    fn start(game: &Game<true>) -> (Pieces<true>, &Board, u64) {
        (game.start.clone(), &game.board, rules::TURNS)
    }

    fn answer(_: &Game<true>, run: Run<Pieces<true>>) -> Run<Self::State> {
        run
    }

    fn plan(plan: SimulationPlan<Self>) -> SimulationPlan<Self> {
        plan.draw(|game, pieces| pieces.draw(&game.board))
    }
}
