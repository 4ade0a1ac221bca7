//! Find the plies to mate in a chess ending, where White has one or two men beside the king, and Black has none.
//!
//! Positions repeat, so the game is solved backwards from the mates, once for each set of men. Input: a position in FEN.

mod fen;
mod rules;

use rules::{Material, Position};
use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Ending {
    position: Position,
    material: Material,
}

fn draw(Ending { material, .. }: &Ending, position: &Position) -> Picture {
    Picture::new(8, 8, |at| {
        let square = (8 * (7 - at.row) + at.col) as u8;
        let paint = if (at.row + at.col) % 2 == 0 { Paint::Plain } else { Paint::Teal };
        match (0..material.men.len()).find(|&man| position.squares[man] == square) {
            Some(man) if material.men[man] == b'k' => Paint::Wall.cell('k'),
            Some(man) => Paint::White.cell(char::from(material.men[man])),
            None => paint.cell(""),
        }
    })
    .caption(if position.is_whites_turn { "White to move" } else { "Black to move" })
}

impl GameProblem for Ending {
    type Case = Ending;
    type State = Position;

    fn about() -> About {
        About::new("endgame", "Plies to mate a bare king with one or two men")
            .format(
                "a position in FEN: White has one or two of `Q R B N`",
                "the plies to mate under best play, or `draw`",
            )
            .samples(samples!["forced", "mate-in-one", "stalemate"])
    }

    fn read(input: &mut impl Source) -> Result<Ending, InputError> {
        fen::read(input).map(|(position, material)| Ending { position, material })
    }

    fn generate(dice: &mut impl Source) -> Result<Option<String>, InputError> {
        // Each further man makes the table 64 times as large, so only the largest inputs have two.
        let count = 1 + dice.len("size", 0..=20)?.get() / 16;
        let mut men = b"Kk".to_vec();
        men.extend(dice.each("man", count, |dice, _| dice.symbol("man", "QRBN"))?);
        let mut taken = Vec::new();
        dice.each("square", men.len(), |dice, _| dice.distinct("square", 0..=63, &mut taken))?;
        let squares = std::array::from_fn(|man| taken.get(man).map_or(0, |&square| square as u8));
        let position = Position { squares, is_whites_turn: dice.coin("White's turn") };
        let material = Material { men };
        let is_legal = position.has_room(&material) && !(position.is_whites_turn && position.is_check(&material));
        dice.require(is_legal, "the position is illegal")?;
        Ok(Some(fen::write(&position, &material)))
    }

    fn start(ending: &Ending) -> (Position, &Material) {
        (ending.position, &ending.material)
    }

    fn answer(_: &Ending, play: &Play<Position>) -> String {
        play.value.plies.map_or("draw".to_string(), |plies| plies.to_string())
    }

    fn plan(plan: GamePlan<Self>) -> GamePlan<Self> {
        plan.cyclic()
            .shaped()
            .retracted_table(|ending| format!("endgame-{}", String::from_utf8_lossy(&ending.material.men[2..])))
            .capacity(&["retrograde"], "one man beside the kings", |ending| ending.material.men.len() == 3)
            .draw(draw)
    }
}
