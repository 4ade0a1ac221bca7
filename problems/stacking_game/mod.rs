//! Pieces that walk over a coloured board and pile up; only the bottom piece of a stack moves.
//!
//! Most games never end, but fall into a short cycle, so cycle detection saves most of the 1000 turns.
//! Input: `N K`, N rows of colours, and K lines `row column direction`.

pub(super) mod rules;

use rules::{Board, Game, Pieces};
use statewalk::sim::Run;
use statewalk::{About, InputError, SimulationPlan, SimulationProblem, Source, samples};

/// The plugin.
pub struct StackingGame;

impl SimulationProblem for StackingGame {
    type Case = Game<false>;
    type State = Pieces<false>;
    type Answer = Run<Self::State>;

    fn about() -> About {
        About::new("stacking-game", "The turn in which four pieces pile up, when only bottom pieces move")
            .alias("17780")
            .format(rules::INPUT, rules::OUTPUT)
            .samples(samples!["endless", "long", "short"])
    }

    fn read(input: &mut impl Source) -> Result<Game<false>, InputError> {
        Game::read(input)
    }

    fn start(game: &Game<false>) -> (Pieces<false>, &Board, u64) {
        (game.start.clone(), &game.board, rules::TURNS)
    }

    fn answer(_: &Game<false>, run: Run<Pieces<false>>) -> Run<Self::State> {
        run
    }

    fn plan(plan: SimulationPlan<Self>) -> SimulationPlan<Self> {
        plan.draw(|game, pieces| pieces.draw(&game.board))
    }
}
