//! Forsyth-Edwards Notation, as far as these endings need it.

use statewalk::prelude::*;

use super::rules::{Material, Position};

struct Man {
    letter: u8,
    square: u8,
}

/// The men of the first field, the kings first.
fn read_men(input: &mut impl Source) -> Result<Vec<Man>, InputError> {
    let mut men: Vec<Man> = Vec::new();
    let mut rank = 7;
    let mut file = 0;
    let len = input.count_word("the length of the board's field", 1..=200)?;
    input.each("symbol", len, |input, _| {
        let symbol = input.symbol("a man, a number of empty squares or `/`", "12345678/KQRBNPkqrbnp")?;
        let count = |letters: &[u8]| men.iter().filter(|man| letters.contains(&man.letter)).count();
        match symbol {
            b'/' => {
                input.require(file == 8, "expected 8 squares in this rank, found fewer")?;
                input.require(rank > 0, "expected 8 ranks, found more")?;
                rank -= 1;
                file = 0;
                return Ok(());
            }
            b'1'..=b'8' => file += symbol - b'1',
            b'K' | b'k' => input.require(count(&[symbol]) == 0, "expected one king of each colour, found a second")?,
            b'Q' | b'R' | b'B' | b'N' => {
                input.require(count(b"QRBN") < 2, "expected at most two men beside the kings")?
            }
            _ => return Err(input.error("expected no pawn, and no black man but the king")),
        }
        input.require(file < 8, "expected 8 squares in this rank, found more")?;
        if symbol.is_ascii_alphabetic() {
            men.push(Man { letter: symbol, square: 8 * rank + file });
        }
        file += 1;
        Ok(())
    })?;
    input.require(rank == 0 && file == 8, "expected 8 ranks of 8 squares, found fewer")?;
    men.sort_by_key(|man| b"KkQRBN".iter().position(|&letter| letter == man.letter));
    let has_kings = matches!(men[..], [Man { letter: b'K', .. }, Man { letter: b'k', .. }, ..]);
    input.require(has_kings, "expected a king of each colour")?;
    input.require(men.len() > 2, "expected one or two of `Q R B N` beside the kings")?;
    Ok(men)
}

/// The fields after the side to move may be left out.
pub fn read(input: &mut impl Source) -> Result<(Position, Material), InputError> {
    let men = read_men(input)?;
    let material = Material { men: men.iter().map(|man| man.letter).collect() };
    let squares = std::array::from_fn(|man| men.get(man).map_or(0, |man| man.square));
    let has_room = Position { squares, is_whites_turn: true }.has_room(&material);
    input.require(has_room, "expected a legal position, but the kings touch")?;
    let position = Position { squares, is_whites_turn: input.word("the side to move", &["w", "b"])? == 0 };
    let is_legal = !(position.is_whites_turn && position.is_check(&material));
    input.require(is_legal, "expected a legal position, but Black is in check with White to move")?;
    let fields = input.count_items("the number of further fields", 0..=4)?;
    input.each("field", fields, |input, field| match field {
        0 => input.word("no castling", &["-"]),
        1 => input.word("no square to take en passant", &["-"]),
        _ => input.int("a number of moves", 0..=100_000),
    })?;
    Ok((position, material))
}

/// The FEN of a position in which no man has been taken.
pub fn write(position: &Position, material: &Material) -> String {
    let letter = |square: u8| {
        let man = (0..material.men.len()).find(|&man| position.squares[man] == square);
        man.map_or(b'1', |man| material.men[man])
    };
    let ranks = Vec::from_iter(
        (0..8).rev().map(|rank| String::from_iter((0..8).map(|file| char::from(letter(8 * rank + file))))),
    );
    let board =
        (2..=8).rev().fold(ranks.join("/"), |board, empty| board.replace(&"1".repeat(empty), &empty.to_string()));
    format!("{board} {} - - 0 1\n", if position.is_whites_turn { 'w' } else { 'b' })
}
