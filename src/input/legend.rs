//! Maps: grids of symbols in which some symbols are counted.

use std::ops::RangeInclusive;

use super::primitives::Role;
use super::{InputError, Len, Source};
use crate::kit::{Grid, Point};

/// The rules of a grid for [`Source::map`]. The generator keeps to them without retrying.
///
/// ```
/// use statewalk::input::{self, Legend, Source};
///
/// let legend = Legend::new(".#").border(b'#').count(b'S', 1..=1);
/// assert!(input::parse(b"###\n#S#\n###", |input| input.map(3, 3, &legend)).is_ok());
/// assert!(input::parse(b"###\n#.#\n###", |input| input.map(3, 3, &legend)).is_err());
/// ```
#[derive(Clone, Debug)]
pub struct Legend {
    filling: Vec<u8>,
    border: Option<u8>,
    counted: Vec<(u8, RangeInclusive<usize>)>,
    fixed: Vec<(Point, u8)>,
    digits: bool,
}

impl Legend {
    /// A map in which these symbols may stand anywhere, any number of times.
    pub fn new(filling: &str) -> Self {
        Legend { filling: filling.into(), border: None, counted: Vec::new(), fixed: Vec::new(), digits: false }
    }

    /// As [`new`](Self::new), for one-digit numbers with spaces between them. The grid holds them as characters.
    pub fn of_digits(filling: &str) -> Self {
        Legend { digits: true, ..Legend::new(filling) }
    }

    /// Every cell of the outer ring holds this symbol.
    pub fn border(self, symbol: u8) -> Self {
        Legend { border: Some(symbol), ..self }
    }

    /// This symbol occurs so many times. `usize::MAX` stands for no upper bound.
    pub fn count(mut self, symbol: u8, times: RangeInclusive<usize>) -> Self {
        self.counted.push((symbol, times));
        self
    }

    /// This cell holds this symbol.
    pub fn fixed(mut self, at: Point, symbol: u8) -> Self {
        self.fixed.push((at, symbol));
        self
    }

    fn prescribed(&self, at: Point, rows: Len, cols: Len) -> Option<u8> {
        let outer = at.row == 0 || at.col == 0 || at.row + 1 == rows.value || at.col + 1 == cols.value;
        self.border.filter(|_| outer).or_else(|| self.fixed.iter().find(|cell| cell.0 == at).map(|cell| cell.1))
    }

    /// Where a generator puts the counted symbols. Text needs no such plan.
    fn plan(&self, input: &mut impl Source, rows: Len, cols: Len) -> Vec<(Point, u8)> {
        let mut plan = Vec::<(Point, u8)>::new();
        let cells = rows.value * cols.value;
        for (kind, (symbol, times)) in self.counted.iter().enumerate() {
            input.enter("symbol", Len::from(0), kind);
            let spare = (times.end() - times.start()).min(8).min(cells / 4);
            let count = input.wish("copies", spare, Role::Pick).map_or(0, |more| times.start() + more);
            for copy in 0..count {
                input.enter("copy", Len::from(0), copy);
                let row = input.wish("row", rows.value.saturating_sub(1), Role::Place(rows.name)).unwrap_or(0);
                let col = input.wish("column", cols.value.saturating_sub(1), Role::Place(cols.name)).unwrap_or(0);
                let onward = (0..cells).map(|skip| (row * cols.value + col + skip) % cells);
                let free = onward
                    .map(|cell| Point::new(cell / cols.value, cell % cols.value))
                    .find(|&at| self.prescribed(at, rows, cols).is_none() && plan.iter().all(|put| put.0 != at));
                plan.extend(free.map(|at| (at, *symbol)));
                input.leave();
            }
            input.leave();
        }
        plan
    }

    fn read_cell(&self, input: &mut impl Source, alphabet: &[u8]) -> Result<u8, InputError> {
        if !self.digits {
            return input.take_symbol("cell", alphabet);
        }
        let digit = |symbol: Option<&u8>| symbol.map_or(0, |symbol| symbol.saturating_sub(b'0'));
        let symbol = b'0' + input.int("cell", digit(alphabet.iter().min())..=digit(alphabet.iter().max()))?;
        input.require(alphabet.contains(&symbol), "this number stands for nothing on the map")?;
        Ok(symbol)
    }

    pub(super) fn read_map(&self, input: &mut impl Source, rows: Len, cols: Len) -> Result<Grid<u8>, InputError> {
        let plan = self.plan(input, rows, cols);
        let mut alphabet = self.filling.clone();
        alphabet.extend(self.counted.iter().map(|rule| rule.0).filter(|symbol| !self.filling.contains(symbol)));
        let mut seen = [0; 256];
        let grid = input.grid(rows, cols, |input, at| {
            let prescribed = self.prescribed(at, rows, cols);
            if let Some(pick) = input.wish("cell", self.filling.len().saturating_sub(1), Role::Pick) {
                let planned = plan.iter().find(|put| put.0 == at).map(|put| put.1);
                let symbol = prescribed.or(planned).unwrap_or(self.filling[pick]);
                input.force(i64::from(symbol) - if self.digits { 48 } else { 0 });
            }
            let symbol = self.read_cell(input, &alphabet)?;
            if let Some(wanted) = prescribed.filter(|&wanted| wanted != symbol) {
                let place = if self.border == prescribed { "on the border" } else { "in this cell" };
                return Err(input.error(format!("expected `{}` {place}, found `{}`", wanted as char, symbol as char)));
            }
            seen[usize::from(symbol)] += 1;
            match self.counted.iter().find(|rule| rule.0 == symbol && seen[usize::from(symbol)] > *rule.1.end()) {
                Some((_, times)) => {
                    Err(input.error(format!("expected at most {} of `{}`, found more", times.end(), symbol as char)))
                }
                None => Ok(symbol),
            }
        })?;
        for (symbol, times) in &self.counted {
            let least = *times.start();
            let found = seen[usize::from(*symbol)];
            if found < least {
                return Err(input.error(format!("expected at least {least} of `{}`, found {found}", *symbol as char)));
            }
        }
        Ok(grid)
    }
}
