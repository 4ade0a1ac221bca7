//! Forsyth-Edwards Notation and Extended Position Description, as far as these endings need them.

use statewalk::prelude::*;

use super::Ending;
use super::rules::{Material, Position};

struct Man {
    letter: u8,
    square: u8,
}

/// The next field of the line, which is left unread. In a web address, `_` stands for the space before it.
fn next_field(input: &mut impl Source) -> Result<Vec<u8>, InputError> {
    if input.forgives() && input.unread().starts_with(b"_") {
        input.literal("_")?;
    }
    let rest = input.unread().iter().copied().skip_while(|byte| b" \t,;".contains(byte));
    Ok(rest.take_while(|byte| !b" \t,;\r\n_".contains(byte)).take(100).collect())
}

/// The men of the first field.
fn read_men(input: &mut impl Source) -> Result<Vec<Man>, InputError> {
    let mut men: Vec<Man> = Vec::new();
    let mut rank = 7;
    let mut file = 0;
    let mut follows_number = false;
    let is_in_field = |byte: &&u8| !b" \t,;\r\n_".contains(byte);
    let len = input.unread().iter().skip_while(|byte| !is_in_field(byte)).take_while(is_in_field).take(100).count();
    input.each("symbol", len, |input, _| {
        let symbol = input.symbol("a man, a number of empty squares or `/`", "12345678/KQRBNPkqrbnp")?;
        let is_split = std::mem::replace(&mut follows_number, symbol.is_ascii_digit()) && symbol.is_ascii_digit();
        input.require_for_judge(!is_split, "expected one number for a run of empty squares, found two")?;
        let others = || men.iter().filter(|man| !man.letter.eq_ignore_ascii_case(&b'K'));
        match symbol {
            b'/' => {
                input.require(file == 8, "expected 8 squares in this rank, found fewer")?;
                input.require(rank > 0, "expected 8 ranks, found more")?;
                rank -= 1;
                file = 0;
                return Ok(());
            }
            b'1'..=b'8' => file += symbol - b'1',
            b'K' | b'k' => input.require(
                men.iter().all(|man| man.letter != symbol),
                "expected one king of each colour, found a second",
            )?,
            b'P' | b'p' => return Err(input.error("expected no pawn")),
            _ => {
                let is_one_sided = others().all(|man| man.letter.is_ascii_uppercase() == symbol.is_ascii_uppercase());
                input.require(is_one_sided, "expected a bare king on one side, found men of both colours")?;
                input.require(others().count() < 2, "expected at most two men beside the kings")?;
            }
        }
        input.require(file < 8, "expected 8 squares in this rank, found more")?;
        if symbol.is_ascii_alphabetic() {
            men.push(Man { letter: symbol, square: 8 * rank + file });
        }
        file += 1;
        Ok(())
    })?;
    input.require(rank == 0 && file == 8, "expected 8 ranks of 8 squares, found fewer")?;
    let has_kings = b"Kk".iter().all(|&king| men.iter().any(|man| man.letter == king));
    input.require(has_kings, "expected a king of each colour")?;
    input.require(men.len() > 2, "expected one or two of `Q R B N` beside the kings")?;
    Ok(men)
}

/// Editors leave rights to castle in place when a king or a rook has moved. Those mean nothing.
fn read_castling(input: &mut impl Source, men: &[Man]) -> Result<(), InputError> {
    let stands = |letter: u8, square: u8| men.iter().any(|man| man.letter == letter && man.square == square);
    for _ in next_field(input)? {
        let is_possible = match input.symbol("the rights to castle", "-KQkq")? {
            b'K' => stands(b'K', 4) && stands(b'R', 7),
            b'Q' => stands(b'K', 4) && stands(b'R', 0),
            b'k' => stands(b'k', 60) && stands(b'r', 63),
            b'q' => stands(b'k', 60) && stands(b'r', 56),
            _ => continue,
        };
        input.require(!is_possible, "expected no castling, which the tables do not know: write `-`")?;
        input.require_for_judge(false, "expected no right to castle, since the king or the rook has moved")?;
    }
    Ok(())
}

/// The half-move clock, and the rest of the line: FEN's two numbers or EPD's operations, which may be left out.
fn read_clock(input: &mut impl Source) -> Result<u64, InputError> {
    let mut numbers = Vec::new();
    while numbers.len() < 2 && next_field(input)?.first().is_some_and(|first| !first.is_ascii_alphabetic()) {
        numbers.push(input.int("a number of moves", 0..=100_000)?);
    }
    let clock = numbers.first().copied().unwrap_or(0);
    let opcode = next_field(input)?;
    if !opcode.first().is_some_and(u8::is_ascii_alphabetic) || !opcode.iter().all(u8::is_ascii_alphanumeric) {
        return input.end_line().map(|()| clock);
    }
    let operations = input.raw_line()?.unwrap_or_default();
    let unquoted = String::from_iter(operations.split('"').step_by(2));
    match unquoted.split(';').find_map(|operation| operation.trim().strip_prefix("hmvc")) {
        Some(operand) => {
            operand.trim().parse::<u16>().map(u64::from).map_err(|_| input.error("expected a number after `hmvc`"))
        }
        None => Ok(clock),
    }
}

/// One line. The fields after the side to move may be left out.
pub fn read(input: &mut impl Source) -> Result<Ending, InputError> {
    let men = read_men(input)?;
    let is_swapped = men.iter().any(|man| b"qrbn".contains(&man.letter));
    let letter = |man: &Man| if is_swapped { other_colour(man.letter) } else { man.letter };
    let mut sorted = Vec::from_iter(&men);
    sorted.sort_by_key(|man| b"KkQRBN".iter().position(|&known| known == letter(man)));
    let material = Material { men: sorted.iter().map(|man| letter(man)).collect() };
    let squares = std::array::from_fn(|man| sorted.get(man).map_or(0, |man| man.square));
    let has_room = Position { squares, is_whites_turn: true }.has_room(&material);
    input.require(has_room, "expected a legal position, but the kings touch")?;

    next_field(input)?;
    let position =
        Position { squares, is_whites_turn: (input.word("the side to move", &["w", "b"])? == 0) != is_swapped };
    let is_legal = !(position.is_whites_turn && position.is_check(&material));
    input.require(is_legal, "expected a legal position, but the side that has just moved is in check")?;
    read_castling(input, &men)?;
    if !next_field(input)?.is_empty() {
        input.word("no square to take en passant", &["-"])?;
    }
    let clock = read_clock(input)?;
    let mut ending = Ending { position, material, is_swapped, clock, objection: None };
    if ending.may_restart_clock() {
        ending.objection = Some(input.error(
            "the fastest mate comes after the half-move clock's fifty moves, and giving up a man might restart that: \
             set the clock to 0 for the plies without the rule",
        ));
    }
    Ok(ending)
}

pub fn other_colour(letter: u8) -> u8 {
    if letter.is_ascii_uppercase() { letter.to_ascii_lowercase() } else { letter.to_ascii_uppercase() }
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
