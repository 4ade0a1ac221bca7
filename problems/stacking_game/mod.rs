//! Pieces that walk over a coloured board and pile up; only the bottom piece of a stack moves.
//!
//! Most games never end, but fall into a short cycle, so cycle detection saves most of the 1000 turns.
//! Input: `N K`, N rows of colours, and K lines `row column direction`.

mod rules;

pub use rules::Game;
use rules::{Board, Pieces};
use statewalk::prelude::*;

pub const INPUT: &str = "`N K`; N rows of N colours (0 white, 1 red, 2 blue); K lines `row column direction` \
                         (1 right, 2 left, 3 up, 4 down)";
pub const OUTPUT: &str = "the turn in which a cell first holds four pieces, or -1 if 1000 turns pass";

impl<const ANY: bool> SimulationProblem for Game<ANY> {
    type Case = Self;
    type State = Pieces<ANY>;
    type Answer = Run<Pieces<ANY>>;

    fn about() -> About {
        if ANY {
            return super::stacking_game_2::about();
        }
        About::new("stacking-game", "The turn in which four pieces pile up, when only bottom pieces move")
            .alias("17780")
            .format(INPUT, OUTPUT)
            .samples(samples!["endless", "long", "short"])
    }

    fn read(input: &mut impl Source) -> Result<Self, InputError> {
        rules::read(input)
    }

    fn start(game: &Self) -> (Pieces<ANY>, &Board, u64) {
        (game.start.clone(), &game.board, 1000)
    }

    fn answer(_: &Self, run: Run<Pieces<ANY>>) -> Self::Answer {
        run
    }

    fn plan(plan: SimulationPlan<Self>) -> SimulationPlan<Self> {
        plan.draw(|game, pieces| pieces.draw(&game.board))
    }
}
