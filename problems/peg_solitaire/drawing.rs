//! A board as people draw it: with `#` where there is no cell, or with blanks.

use statewalk::prelude::*;

const MOST_SIDE: usize = 64;

/// The column of each symbol, for each line that has one.
fn columns(text: &[u8]) -> Vec<Vec<usize>> {
    let is_symbol = |byte: u8| !b" \t\r,;".contains(&byte);
    let of_line = |line: &[u8]| Vec::from_iter((0..line.len()).filter(|&at| is_symbol(line[at])).take(MOST_SIDE + 1));
    text.split(|&byte| byte == b'\n').map(of_line).filter(|row| !row.is_empty()).take(MOST_SIDE + 1).collect()
}

/// How the symbols of a text are laid out.
enum Layout {
    /// Each row has all its symbols, so blanks mean nothing.
    Full,
    /// Blanks stand for missing cells. These are the symbols' columns on the board.
    Drawn(Vec<Vec<usize>>),
    /// This row, from 0, could be read in two ways, for this reason.
    Ambiguous(usize, &'static str),
}

impl Layout {
    fn of(text: &[u8]) -> Layout {
        let mut rows = columns(text);
        let margin = rows.iter().map(|row| row[0]).min().unwrap_or(0);
        let is_ragged = rows.iter().any(|row| row.len() != rows[0].len());
        let is_spaced = rows.iter().all(|row| row.windows(2).all(|pair| pair[1] - pair[0] > 1));
        let pitch = if is_spaced && rows.iter().any(|row| row.len() > 1) { 2 } else { 1 };
        let is_shifted = |row: usize| rows[row].len() == rows[row - 1].len() && rows[row][0] != rows[row - 1][0];
        let has_blanks = |row: &Vec<usize>| row[row.len() - 1] - margin >= pitch * row.len();
        if text.contains(&b'#') {
            Layout::Full
        } else if let Some(row) = (1..rows.len()).find(|&row| is_shifted(row)) {
            Layout::Ambiguous(row, "the blanks before this row are indentation or missing cells")
        } else if !is_ragged || !rows.iter().any(has_blanks) {
            Layout::Full
        } else if text.contains(&b'\t') {
            Layout::Ambiguous(0, "a tab stands for an unknown number of blanks")
        } else if let Some(row) = rows.iter().position(|row| row.iter().any(|column| (column - margin) % pitch != 0)) {
            Layout::Ambiguous(row, "the spaces in this row put its cells between the columns of a square grid")
        } else {
            rows.iter_mut().flatten().for_each(|column| *column = (*column - margin) / pitch);
            Layout::Drawn(rows)
        }
    }
}

/// The board's symbols, with `#` for each blank that stands for a missing cell.
pub fn read(input: &mut impl Source) -> Result<Grid<u8>, InputError> {
    let layout = if input.forgives() { Layout::of(input.unread()) } else { Layout::Full };
    let rows = input.count_lines("rows", 1..=MOST_SIDE)?;
    let mut cells = 0;
    let mut read_cell = |input: &mut _| {
        let symbol = Source::symbol(input, "cell", "o.#")?;
        cells += usize::from(symbol != b'#');
        Source::require(input, cells <= 64, "expected at most 64 pegs and holes, found more").map(|()| symbol)
    };
    match layout {
        Layout::Full => {
            let cols = input.count_symbols("columns", 1..=MOST_SIDE)?;
            input.grid(rows, cols, |input, _| read_cell(input))
        }
        Layout::Drawn(columns) => {
            let cols = columns.iter().flatten().max().map_or(0, |last| last + 1);
            input.require(cols <= MOST_SIDE, "expected at most 64 columns")?;
            let mut map = Grid::from_fn(rows.get(), cols, |_| b'#');
            input.each("row", rows, |input, row| {
                for &col in &columns[row] {
                    map[Point::new(row, col)] = read_cell(input)?;
                }
                input.end_line()
            })?;
            Ok(map)
        }
        Layout::Ambiguous(row, why) => {
            input.each("row", row + 1, |input, _| input.raw_line())?;
            Err(input.error(format!("{why}: write `#` wherever there is no cell")))
        }
    }
}
