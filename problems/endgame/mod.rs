//! Find the plies to mate in a chess ending, where one side has one or two men beside the king, and the other has none.
//!
//! Positions repeat, so the game is solved backwards from the mates, once for each set of men. Input: one position on
//! each line, in FEN or EPD.

mod fen;
mod rules;

use rules::{Material, Position};
use statewalk::prelude::*;

/// The plugin, and its case.
pub struct Ending {
    position: Position,
    material: Material,
    /// Whether the men are really Black's.
    is_swapped: bool,
    /// The plies since the last capture.
    clock: u64,
    /// The refusal for a mate that comes too late, where that need not mean a draw.
    objection: Option<InputError>,
}

/// A game is drawn after so many plies without a capture, unless the last one mates.
const FIFTY_MOVES: u64 = 100;

/// The most plies that any of these endings takes: those of bishop and knight.
const LONGEST_MATE: u64 = 66;

impl Ending {
    fn is_too_late(&self, plies: u64) -> bool {
        plies > 0 && self.clock + plies > FIFTY_MOVES
    }

    /// Whether the clock may run out, and the stronger side could still win after the capture of one of its men.
    fn may_restart_clock(&self) -> bool {
        let men = &self.material.men;
        self.clock < FIFTY_MOVES && self.is_too_late(LONGEST_MATE) && men.len() == 4 && b"QR".contains(&men[2])
    }
}

fn draw(Ending { material, is_swapped, .. }: &Ending, position: &Position) -> Picture {
    Picture::new(8, 8, |at| {
        let square = (8 * (7 - at.row) + at.col) as u8;
        let paint = if (at.row + at.col) % 2 == 0 { Paint::Plain } else { Paint::Teal };
        match (0..material.men.len()).find(|&man| position.squares[man] == square) {
            Some(man) => {
                let letter = if *is_swapped { fen::other_colour(material.men[man]) } else { material.men[man] };
                if letter.is_ascii_uppercase() { Paint::White } else { Paint::Wall }.cell(char::from(letter))
            }
            None => paint.cell(""),
        }
    })
    .caption(if position.is_whites_turn != *is_swapped { "White to move" } else { "Black to move" })
}

impl GameProblem for Ending {
    type Case = Ending;
    type State = Position;

    fn about() -> About {
        About::new("endgame", "Plies to mate a bare king with one or two men")
            .format(
                "one position on each line, in FEN or EPD: one side has one or two of `Q R B N`",
                "the plies to mate under best play, or `draw`",
            )
            .samples(samples!["forced", "mate-in-one", "stalemate"])
    }

    fn read(input: &mut impl Source) -> Result<Ending, InputError> {
        fen::read(input)
    }

    fn read_all(input: &mut impl Source) -> Result<Vec<Ending>, InputError> {
        let count = input.count_lines("positions", 1..=100_000)?;
        input.each("position", count, |input, _| fen::read(input))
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

    fn answer(ending: &Ending, play: &Play<Position>) -> String {
        play.value
            .plies
            .filter(|&plies| !ending.is_too_late(plies))
            .map_or("draw".to_string(), |plies| plies.to_string())
    }

    fn confirm(ending: &Ending, play: &Play<Position>) -> Result<(), InputError> {
        let is_too_late = play.value.plies.is_some_and(|plies| ending.is_too_late(plies));
        ending.objection.clone().filter(|_| is_too_late).map_or(Ok(()), Err)
    }

    fn plan(plan: GamePlan<Self>) -> GamePlan<Self> {
        plan.cyclic()
            .shaped()
            .retracted_table(|ending| format!("endgame-{}", String::from_utf8_lossy(&ending.material.men[2..])))
            .capacity(&["retrograde"], "one man beside the kings", |ending| ending.material.men.len() == 3)
            .draw(draw)
            .players(|ending| {
                if ending.position.is_whites_turn != ending.is_swapped {
                    ["White", "Black"]
                } else {
                    ["Black", "White"]
                }
            })
    }
}
