//! A grid with blocked cells, on which figures are counted.

use statewalk::prelude::*;

/// What a plugin that reads a floor says of its parameter.
pub const MODULUS: &str = "count modulo this number; 0 for the exact count";

pub struct Floor {
    pub is_open: Grid<bool>,
    pub count: Count,
}

impl Floor {
    /// `R C`, then R rows of `.` open and `*` blocked.
    pub fn read(input: &mut impl Source, most_short_side: usize) -> Result<Floor, InputError> {
        let rows = input.len("R", 1..=1000)?;
        let cols = input.len("C", 1..=1000)?;
        let is_narrow = rows.get().min(cols.get()) <= most_short_side;
        input.require(is_narrow, &format!("expected a grid whose short side is at most {most_short_side}"))?;
        input.end_line()?;
        let is_open = input.grid(rows, cols, |input, _| Ok(input.symbol("cell", ".*")? == b'.'))?;
        Ok(Floor { is_open, count: Count::modulo(input.param("modulus")? as u64) })
    }

    pub fn draw(&self, pieces: &[Piece]) -> Picture {
        Picture::of(&self.is_open, |at, &is_open| match pieces.get(self.is_open.index_of(at)) {
            _ if !is_open => Paint::Wall.cell('*'),
            Some(piece) if piece.is_used() => Paint::Green.cell(piece.symbol()),
            _ => Cell::default(),
        })
    }
}

/// A grid for a generator, quick to count on, in which about one cell in `sparseness` is blocked.
pub fn scattered(dice: &mut impl Source, most: [usize; 2], sparseness: u32) -> Result<Grid<bool>, InputError> {
    let rows = dice.len("long side", 1..=most[0])?;
    let cols = dice.len("short side", 1..=most[1])?;
    let is_open = dice.grid(rows, cols, |dice, _| Ok(dice.int("cell", 0..=sparseness)? != sparseness / 2))?;
    Ok(if dice.coin("across") { is_open.transposed() } else { is_open })
}

/// The input that has these open cells.
pub fn spelled(is_open: &Grid<bool>) -> String {
    let row = |row: usize| String::from_iter(is_open.row(row).iter().map(|&is_open| if is_open { '.' } else { '*' }));
    (0..is_open.rows())
        .map(row)
        .fold(format!("{} {}\n", is_open.rows(), is_open.cols()), |text, row| text + &row + "\n")
}
