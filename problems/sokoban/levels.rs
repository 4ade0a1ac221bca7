//! Levels as their collections are written: ragged rows, between titles and remarks.

use std::collections::BTreeSet;

use statewalk::prelude::*;

use super::{Level, Puzzle, Warehouse};

const MOST_SIDE: usize = 100;
const MOST_LEVELS: usize = 10_000;
const FLOOR: &[u8] = b" -_";
const SYMBOLS: &[u8] = b"#@+$*. -_";

/// A line of a level.
struct Row<'a> {
    /// Its number, and the place in the text at which it begins.
    line: usize,
    offset: usize,
    cells: &'a [u8],
}

/// What is wrong with the line that begins at a place in the text.
struct Fault {
    offset: usize,
    cause: String,
}

impl Row<'_> {
    fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { offset: self.offset, cause: cause.into() }
    }
}

/// The lines that belong to levels. One that has walls at both ends is taken for a row, whatever lies between them.
fn rows_of(text: &[u8]) -> Result<Vec<Row<'_>>, Fault> {
    let mut rows: Vec<Row> = Vec::new();
    let mut offset = 0;
    for (line, whole) in text.split(|&byte| byte == b'\n').enumerate() {
        let cells = whole.split(|&byte| byte == b';').next().unwrap_or(whole);
        let is_drawn = |byte: &u8| !byte.is_ascii_whitespace() && !FLOOR.contains(byte);
        let cells = &cells[..cells.iter().rposition(is_drawn).map_or(0, |last| last + 1)];
        let row = Row { line, offset, cells };
        offset += whole.len() + 1;
        let stranger = cells.iter().find(|byte| !SYMBOLS.contains(byte));
        let begins_with_wall = cells.iter().find(|byte| is_drawn(byte)) == Some(&b'#');
        let follows_row = rows.last().is_some_and(|last| last.line + 1 == line);
        match stranger {
            Some(b'\t') if begins_with_wall => return Err(row.fault("a tab stands for an unknown number of cells")),
            Some(byte) if begins_with_wall && (follows_row || cells.ends_with(b"#")) => {
                return Err(
                    row.fault(format!("expected one of `#@+$*.-_` or a space, found `{}`", byte.escape_ascii()))
                );
            }
            None if cells.iter().any(|byte| b"#@$".contains(byte)) || follows_row && !cells.is_empty() => {
                if cells.len() > MOST_SIDE || rows.len() == MOST_SIDE * MOST_LEVELS {
                    return Err(row.fault("expected at most 10,000 levels, of at most 100 columns"));
                }
                rows.push(row);
            }
            _ => {}
        }
    }
    Ok(rows)
}

fn puzzle_of(rows: &[Row]) -> Result<Puzzle, Fault> {
    if let Some(row) = rows.get(MOST_SIDE) {
        return Err(row.fault("expected a level of at most 100 rows"));
    }
    let cols = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let map = Grid::from_fn(rows.len(), cols, |at| rows[at.row].cells.get(at.col).copied().unwrap_or(b' '));
    let holding = |symbols: &[u8]| Vec::from_iter(map.points().filter(|&at| symbols.contains(&map[at])));
    let player = match holding(b"@+")[..] {
        [player] => player,
        [] => return Err(rows[0].fault("this level has no player: expected one `@` or `+`")),
        [_, second, ..] => return Err(rows[second.row].fault("this level has a second player")),
    };
    let [boxes, targets] = [&b"$*"[..], b".*+"].map(|symbols| BTreeSet::from_iter(holding(symbols)));
    if boxes.len() != targets.len() {
        let cause =
            format!("expected as many boxes as targets in this level, found {} and {}", boxes.len(), targets.len());
        return Err(rows[0].fault(cause));
    }
    let mut is_floor = Grid::from_fn(map.rows(), cols, |at| at == player);
    let mut open = vec![player];
    while let Some(at) = open.pop() {
        if map.neighbours(at).count() < 4 || at.col >= rows[at.row].cells.len() {
            return Err(
                rows[at.row].fault(format!("the wall is open: the player can get out by column {}", at.col + 1))
            );
        }
        for (_, next) in map.neighbours(at) {
            if map[next] != b'#' && !is_floor[next] {
                is_floor[next] = true;
                open.push(next);
            }
        }
    }
    // What lies out of the player's reach never moves, but still has to be on its target.
    boxes.iter().chain(&targets).for_each(|&at| is_floor[at] = true);
    Ok(Puzzle { level: Level::new(is_floor, targets), start: Warehouse { player, boxes } })
}

/// A level ends where its rows lie further apart than any others do, so a file may have a blank line after each line.
fn puzzles_of(text: &[u8]) -> Result<Vec<Puzzle>, Fault> {
    let rows = rows_of(text)?;
    let pitch = rows.windows(2).map(|pair| pair[1].line - pair[0].line).min().unwrap_or(1);
    let mut puzzles = Vec::new();
    let mut first = 0;
    for (place, row) in rows.iter().enumerate() {
        if !rows.get(place + 1).is_some_and(|next| next.line == row.line + pitch) {
            if puzzles.len() == MOST_LEVELS {
                return Err(rows[first].fault("expected at most 10,000 levels"));
            }
            puzzles.push(puzzle_of(&rows[first..=place])?);
            first = place + 1;
        }
    }
    if puzzles.is_empty() {
        return Err(Fault {
            offset: 0,
            cause: "expected a level: rows of `#@+$*.` and spaces, written out in full".into(),
        });
    }
    Ok(puzzles)
}

/// Every level of the input, of which there is one at least.
pub fn read(input: &mut impl Source) -> Result<Vec<Puzzle>, InputError> {
    let len = input.unread().len();
    let puzzles = puzzles_of(input.unread());
    let last = puzzles.as_ref().map_or_else(|fault| fault.offset, |_| len);
    while len - input.unread().len() <= last && input.raw_line()?.is_some() {}
    puzzles.map_err(|fault| input.error(fault.cause))
}

/// A walled room. Its boxes are pulled off their targets, so that most levels have a solution.
pub fn generate(dice: &mut impl Source) -> Result<String, InputError> {
    let rows = 2 + dice.len("rows", 1..=6)?.get();
    let cols = 2 + dice.len("columns", 1..=6)?.get().max(3);
    let is_inside = |at: Point| (1..rows - 1).contains(&at.row) && (1..cols - 1).contains(&at.col);
    let mut map = Grid::from_fn(rows, cols, |at| if is_inside(at) { '-' } else { '#' });
    let cells = Vec::from_iter(map.points().filter(|&at| is_inside(at)));
    let box_count = dice.len("boxes", 1..=3)?.get().min(cells.len() / 3);
    let mut taken = Vec::new();
    let mut picked = dice.each("thing", 1 + box_count + cells.len() / 7, |dice, _| {
        dice.distinct("cell", 0..=cells.len() - 1, &mut taken).map(|cell| cells[cell])
    })?;
    picked.split_off(1 + box_count).into_iter().for_each(|wall| map[wall] = '#');
    let mut player = picked.remove(0);
    let mut boxes = picked.clone();
    for way in dice.each("step", 4 * cells.len(), |dice, _| dice.int("way", 0..=3usize))? {
        let way = Direction::ALL[way];
        if map[player.step(way)] != '#' && !boxes.contains(&player.step(way)) {
            if let Some(pulled) = boxes.iter_mut().find(|at| **at == player.step(way.reverse())) {
                *pulled = player;
            }
            player = player.step(way);
        }
    }
    picked.iter().for_each(|&target| map[target] = '.');
    boxes.iter().for_each(|&at| map[at] = if map[at] == '.' { '*' } else { '$' });
    map[player] = if map[player] == '.' { '+' } else { '@' };
    Ok((0..rows).flat_map(|row| map.row(row).iter().chain(&['\n'])).collect())
}
