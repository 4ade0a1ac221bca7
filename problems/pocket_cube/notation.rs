//! Scrambles in the usual notation. Faces are numbered as in [`FACES`](super::corners::FACES).

use statewalk::prelude::*;

/// A quarter, a half and three quarters of a turn, for each face.
pub const NAMES: [&str; 18] =
    ["U", "U2", "U'", "D", "D2", "D'", "F", "F2", "F'", "B", "B2", "B'", "R", "R2", "R'", "L", "L2", "L'"];

/// Turns of the whole cube, about the axes of U, F and R.
const ROTATIONS: [&str; 9] = ["y", "y2", "y'", "z", "z2", "z'", "x", "x2", "x'"];

/// Half turns with a direction, which makes no difference.
const PRIMED_HALVES: [&str; 9] = ["U2'", "D2'", "F2'", "B2'", "R2'", "L2'", "y2'", "z2'", "x2'"];

const EMPTY: &str = "expected a line of turns, found that the input is empty; a solved cube is one empty line";

/// The faces whose clockwise quarter turns make the turn of this name.
fn quarter_turns(name: &str) -> Vec<usize> {
    let name = name.strip_suffix("2'").map_or(name.to_string(), |letter| format!("{letter}2"));
    match ROTATIONS.iter().position(|&rotation| rotation == name) {
        // On this cube a rotation is a turn of one face, and the opposite turn of the face behind it.
        Some(place) => [0, 1, 1, 1].map(|side| place / 3 * 2 + side).repeat(place % 3 + 1),
        None => NAMES.iter().position(|&turn| turn == name).map_or(Vec::new(), |place| vec![place / 3; place % 3 + 1]),
    }
}

/// Reads one line of turns, and gives them as clockwise quarter turns.
pub fn read(input: &mut impl Source) -> Result<Vec<usize>, InputError> {
    input.require(!(input.forgives() && input.unread().is_empty()), EMPTY)?;
    let mut names = NAMES.to_vec();
    if input.forgives() {
        names.extend(ROTATIONS.iter().chain(&PRIMED_HALVES));
        // A list of scrambles numbers them: `1.` or `1)`.
        if input.peek().is_some_and(|first| first.is_ascii_digit()) {
            input.int("the scramble's number", 0..=u32::MAX)?;
            if let Some(mark) = input.peek().filter(|mark| b".):".contains(mark)) {
                input.literal(&char::from(mark).to_string())?;
            }
        }
        input.forgive_brackets(&[*b"()"]);
    }
    let count = input.count_items("turns", limit(0..=100).capacity(0..=1_000_000))?;
    let turns = input.each("turn", count, |input, _| input.word("a turn", &names))?;
    input.end_line()?;
    let quarters = Vec::from_iter(names.into_iter().map(quarter_turns));
    Ok(turns.into_iter().flat_map(|turn| quarters[turn].iter().copied()).collect())
}
