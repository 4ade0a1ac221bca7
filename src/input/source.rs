//! The words in which a plugin describes its input.

use std::ops::RangeInclusive;

use super::bounds::Ranges;
use super::primitives::{Extent, Primitives, Role};
use super::{Bounds, InputError, Int, Legend, Len};
use crate::kit::{Grid, Point};

/// Where a plugin's `read` function gets its values: from text, or from a generator that writes the text down.
///
/// Every value has a name, which errors quote and by which the generator keys its choices. Loop with
/// [`each`](Source::each) or its relatives, so that the shrinker can delete a round. The trait is sealed.
#[allow(clippy::len_without_is_empty)]
pub trait Source: Primitives + Sized {
    /// A whole number.
    #[inline(always)]
    fn int<T: Int>(&mut self, name: &'static str, bounds: impl Into<Bounds<T>>) -> Result<T, InputError> {
        let value = self.take_number(name, bounds.into().ranges, Role::Value)?;
        T::try_from(value).map_err(|_| self.error(format!("{name} does not fit its type")))
    }

    /// A number that says how many of something follow.
    #[inline]
    fn len(&mut self, name: &'static str, bounds: impl Into<Bounds<usize>>) -> Result<Len, InputError> {
        Ok(Len { value: self.take_number(name, bounds.into().ranges, Role::Size)? as usize, name })
    }

    /// A line that gives the rows and the columns of a grid, with the same bounds for both.
    #[inline]
    fn dimensions(
        &mut self,
        names: [&'static str; 2],
        bounds: impl Into<Bounds<usize>>,
    ) -> Result<(Len, Len), InputError> {
        let bounds = bounds.into();
        let sides = (self.len(names[0], bounds)?, self.len(names[1], bounds)?);
        self.end_line()?;
        Ok(sides)
    }

    /// A number that names one of `among` things, the first being `first`. Returns it counted from 0.
    #[inline]
    fn index(&mut self, name: &'static str, among: Len, first: usize) -> Result<usize, InputError> {
        let ranges = Ranges::between(first as i64, (first + among.value) as i64 - 1);
        Ok(self.take_number(name, ranges, Role::Place(among.name))? as usize - first)
    }

    /// One character of an ASCII alphabet. A letter in the other case is forgiven, unless the alphabet has both.
    #[inline(always)]
    fn symbol(&mut self, name: &'static str, alphabet: &str) -> Result<u8, InputError> {
        self.take_symbol(name, alphabet.as_bytes())
    }

    /// One of these words, in exactly this spelling. Returns its index.
    fn word(&mut self, name: &'static str, words: &[&str]) -> Result<usize, InputError> {
        self.take_word(name, words)
    }

    /// Fixed text, with the spaces that belong around it: `literal(" -> ")`. The empty text joins two values.
    fn literal(&mut self, text: &str) -> Result<(), InputError> {
        self.take_literal(text)
    }

    /// The end of a line.
    #[inline]
    fn end_line(&mut self) -> Result<(), InputError> {
        self.take_line_end("")
    }

    /// The empty line between two sections.
    fn blank_line(&mut self) -> Result<(), InputError> {
        self.take_blank_line()
    }

    /// From here on, the forgiving reader takes the values however they are split into lines.
    fn ignore_line_breaks(&mut self) {
        self.set_free_layout();
    }

    /// Whether this is the forgiving reader, which may take spellings that `validate` refuses and `gen` never writes.
    #[inline]
    fn forgives(&self) -> bool {
        !self.keeps_to_limits()
    }

    /// From here on, the forgiving reader skips these pairs of brackets, such as `&[*b"[]", *b"()"]`, if they match.
    /// In a list of lists, each inner list counts as a line.
    fn forgive_brackets(&mut self, pairs: &[[u8; 2]]) {
        self.allow_brackets(pairs);
    }

    /// For up to ten distinct one-digit numbers that end the input: the forgiving reader takes them without spaces too.
    fn forgive_packed_digits(&mut self) {
        self.allow_packed_digits();
    }

    /// A size that the text does not state: the number of lines up to the end, blank ones aside.
    fn count_lines(&mut self, name: &'static str, bounds: impl Into<Bounds<usize>>) -> Result<Len, InputError> {
        Ok(Len { value: self.measure(name, bounds.into().ranges, Extent::Lines)?, name })
    }

    /// The number of lines up to the next blank one, or the end.
    fn count_section(&mut self, name: &'static str, bounds: impl Into<Bounds<usize>>) -> Result<Len, InputError> {
        Ok(Len { value: self.measure(name, bounds.into().ranges, Extent::Section)?, name })
    }

    /// The number of numbers or words that are left on the line.
    fn count_items(&mut self, name: &'static str, bounds: impl Into<Bounds<usize>>) -> Result<Len, InputError> {
        Ok(Len { value: self.measure(name, bounds.into().ranges, Extent::Items)?, name })
    }

    /// The number of symbols that are left on the line.
    fn count_symbols(&mut self, name: &'static str, bounds: impl Into<Bounds<usize>>) -> Result<Len, InputError> {
        Ok(Len { value: self.measure(name, bounds.into().ranges, Extent::Symbols)?, name })
    }

    /// The number of symbols up to the next space, or the line's end.
    fn count_word(&mut self, name: &'static str, bounds: impl Into<Bounds<usize>>) -> Result<Len, InputError> {
        Ok(Len { value: self.measure(name, bounds.into().ranges, Extent::Word)?, name })
    }

    /// Reads `count` things. `item` gets the source and the index of the round.
    #[inline(always)]
    fn each<T>(
        &mut self,
        name: &'static str,
        count: impl Into<Len>,
        mut item: impl FnMut(&mut Self, usize) -> Result<T, InputError>,
    ) -> Result<Vec<T>, InputError> {
        let count = count.into();
        // The count is only a claim until the items have been read.
        let mut items = Vec::with_capacity(count.value.min(1024));
        for index in 0..count.value {
            self.enter(name, count, index);
            items.push(item(self, index).map_err(|error| error.within(name, index))?);
            self.leave();
        }
        Ok(items)
    }

    /// A line with the number of cases, and then the cases: the usual body of
    /// [`Problem::read_all`](crate::Problem::read_all). The judge allows `most`, and `solve` a million.
    fn cases<T>(
        &mut self,
        name: &'static str,
        most: usize,
        mut case: impl FnMut(&mut Self) -> Result<T, InputError>,
    ) -> Result<Vec<T>, InputError> {
        let count = self.len(name, super::limit(1..=most).capacity(1..=most.max(1_000_000)))?;
        self.end_line()?;
        self.each("case", count, |input, _| case(input))
    }

    /// A line of `count` numbers.
    fn line<T: Int>(
        &mut self,
        name: &'static str,
        count: impl Into<Len>,
        bounds: impl Into<Bounds<T>>,
    ) -> Result<Vec<T>, InputError> {
        let bounds = bounds.into();
        let values = self.each(name, count, |input, _| input.int(name, bounds))?;
        self.end_line()?;
        Ok(values)
    }

    /// A grid with one row on each line. `cell` reads a number or a symbol.
    #[inline(always)]
    fn grid<T>(
        &mut self,
        rows: impl Into<Len>,
        cols: impl Into<Len>,
        mut cell: impl FnMut(&mut Self, Point) -> Result<T, InputError>,
    ) -> Result<Grid<T>, InputError> {
        let rows = rows.into();
        let cols = cols.into();
        let mut cells = Vec::with_capacity(rows.value.saturating_mul(cols.value).min(1 << 16));
        self.each("row", rows, |input, row| {
            for col in 0..cols.value {
                input.enter("column", cols, col);
                cells.push(cell(input, Point::new(row, col)).map_err(|error| error.within("column", col))?);
                input.leave();
            }
            input.take_line_end("the row is too long: ")
        })?;
        Ok(Grid::from_vec(rows.value, cols.value, cells))
    }

    /// A square matrix of numbers that is its own transpose, with `diagonal` all along that. Each row is a line.
    fn symmetric_matrix<T: Int>(
        &mut self,
        name: &'static str,
        side: impl Into<Len>,
        bounds: impl Into<Bounds<T>>,
        diagonal: T,
    ) -> Result<Grid<T>, InputError> {
        let side = side.into();
        let bounds = bounds.into();
        let widened = |number: T| number.try_into().unwrap_or(i64::MAX);
        let mut earlier = Vec::new();
        self.grid(side, side, |input, Point { row, col }| {
            let value = if col > row {
                input.int(name, bounds)?
            } else {
                let wanted = if col == row { diagonal } else { earlier[col * side.value + row] };
                input.force(widened(wanted));
                let found =
                    if col == row { input.int("diagonal", wanted..=wanted)? } else { input.int(name, bounds)? };
                let [wanted, number] = [wanted, found].map(widened);
                if number != wanted {
                    let [row, col] = [row + 1, col + 1];
                    let cause = format!("expected {wanted}, as in row {col}, column {row} of a symmetric matrix");
                    return Err(input.error(format!("{cause}, found {number}")));
                }
                found
            };
            earlier.push(value);
            Ok(value)
        })
    }

    /// A grid of symbols with rules about its border and about how often a symbol occurs.
    fn map(&mut self, rows: impl Into<Len>, cols: impl Into<Len>, legend: &Legend) -> Result<Grid<u8>, InputError> {
        legend.read_map(self, rows.into(), cols.into())
    }

    /// A number that is not in `taken` yet, and is then added to it: one item of a permutation.
    #[inline]
    fn distinct(
        &mut self,
        name: &'static str,
        range: RangeInclusive<usize>,
        taken: &mut Vec<usize>,
    ) -> Result<usize, InputError> {
        let spare = (range.end() - range.start()).saturating_sub(taken.len());
        if let Some(wish) = self.wish(name, spare, Role::Pick) {
            let free = range.clone().filter(|value| !taken.contains(value)).nth(wish);
            self.force(free.unwrap_or(*range.start()) as i64);
        }
        let value = self.int(name, range.clone())?;
        if taken.contains(&value) {
            let (first, last) = range.into_inner();
            return Err(self.error(format!("{name} {value} is repeated: expected each of {first} to {last} once")));
        }
        taken.push(value);
        Ok(value)
    }

    /// A row and a column, the first of each being `first`, that are not in `taken` yet and are then added to it.
    /// Returns them counted from 0.
    #[inline]
    fn distinct_point(
        &mut self,
        rows: Len,
        cols: Len,
        first: usize,
        taken: &mut Vec<Point>,
    ) -> Result<Point, InputError> {
        let row = self.wish("row", rows.value.saturating_sub(1), Role::Place(rows.name));
        let col = self.wish("column", cols.value.saturating_sub(1), Role::Place(cols.name));
        if let Some((row, col)) = row.zip(col) {
            let cells = rows.value * cols.value;
            let onward = (0..cells).map(|skip| (row * cols.value + col + skip) % cells);
            let free =
                onward.map(|cell| Point::new(cell / cols.value, cell % cols.value)).find(|at| !taken.contains(at));
            let at = free.unwrap_or_default();
            self.force((at.row + first) as i64);
            self.force((at.col + first) as i64);
        }
        let at = Point::new(self.index("row", rows, first)?, self.index("column", cols, first)?);
        if taken.contains(&at) {
            let row = at.row + first;
            let col = at.col + first;
            return Err(self.error(format!("expected a free cell, but row {row}, column {col} is already taken")));
        }
        taken.push(at);
        Ok(at)
    }

    /// Refuses the input, at the value read last, unless `holds`. The generator tries again.
    #[inline]
    fn require(&mut self, holds: bool, cause: &str) -> Result<(), InputError> {
        if holds { Ok(()) } else { Err(self.error(cause)) }
    }

    /// As [`require`](Source::require), for a limit of the judge that `solve` does not need.
    #[inline]
    fn require_for_judge(&mut self, holds: bool, cause: &str) -> Result<(), InputError> {
        self.require(holds || !self.keeps_to_limits(), cause)
    }

    /// An error at the value or the raw line that was read last.
    #[cold]
    fn error(&self, cause: impl Into<String>) -> InputError {
        self.objection(cause.into())
    }

    /// A coin that only the generator tosses, to steer it toward a rare value. It is `false` for text.
    fn coin(&mut self, name: &'static str) -> bool {
        self.wish(name, 1, Role::Pick) == Some(1)
    }

    /// The value of a parameter that the plugin declares with [`About::param`](crate::About::param).
    fn param(&self, name: &str) -> Result<i64, InputError> {
        self.parameter(name).ok_or_else(|| self.error(format!("the plugin declares no parameter `{name}`")))
    }

    /// The next character that is no space or line end, left unread. The generator has none.
    fn peek(&mut self) -> Option<u8> {
        self.next_byte()
    }

    /// All the text that is still to be read, for a format in which it matters how things are laid out.
    /// The generator has none.
    fn unread(&self) -> &[u8] {
        self.rest()
    }

    /// The next line that is not blank, of up to 1 MiB, for a format that the other words cannot describe.
    /// The generator has none.
    fn raw_line(&mut self) -> Result<Option<String>, InputError> {
        self.take_raw_line()
    }
}
