//! The twin of `input::reader` for a judge's input, which is well formed: it checks values, but not the layout.

use super::bounds::Ranges;
use super::primitives::{Extent, Primitives, Role};
use super::{InputError, Params, Source};

pub struct Reader<'a> {
    bytes: &'a [u8],
    /// What is left of them, with a space for each separator.
    rest: &'a str,
    params: &'a Params,
}

pub fn read_whole<T>(
    bytes: &[u8],
    _: bool,
    params: &Params,
    read: impl FnOnce(&mut Reader) -> Result<T, InputError>,
) -> Result<T, InputError> {
    let start = bytes.iter().position(|byte| (b' '..128).contains(byte)).unwrap_or(0);
    let bytes = Vec::from_iter(bytes[start..].iter().copied().filter(|&byte| byte > 0));
    let plain = |&byte: &u8| if byte < 128 && !b",;\x1a".contains(&byte) { byte as char } else { ' ' };
    read(&mut Reader { bytes: &bytes, rest: &bytes.iter().map(plain).collect::<String>(), params })
}

impl<'a> Reader<'a> {
    fn take(&mut self, len: impl Fn(&str) -> usize) -> &'a str {
        let rest = self.rest.trim_start();
        let (taken, rest) = rest.split_at(len(rest).min(rest.len()));
        self.rest = rest;
        taken
    }

    fn raw(&self) -> &'a [u8] {
        &self.bytes[self.bytes.len() - self.rest.len()..]
    }

    fn expected(&self, name: &str) -> InputError {
        self.objection(format!("expected {name}"))
    }
}

impl Source for Reader<'_> {}

impl Primitives for Reader<'_> {
    fn take_number(&mut self, name: &'static str, ranges: Ranges, _: Role) -> Result<i64, InputError> {
        let value = self.take(|rest| 1 + rest.bytes().skip(1).take_while(u8::is_ascii_digit).count()).parse().ok();
        value.filter(|value| (ranges.capacity.0..=ranges.capacity.1).contains(value)).ok_or_else(|| self.expected(name))
    }

    fn take_symbol(&mut self, name: &'static str, alphabet: &[u8]) -> Result<u8, InputError> {
        if alphabet.contains(&b' ') && self.rest.starts_with(' ') {
            self.rest = &self.rest[1..];
            return Ok(b' ');
        }
        let byte = self.take(|_| 1).bytes().next().unwrap_or(0);
        let spellings = [byte, byte.to_ascii_lowercase(), byte.to_ascii_uppercase()];
        spellings.into_iter().find(|byte| alphabet.contains(byte)).ok_or_else(|| self.expected(name))
    }

    fn take_word(&mut self, name: &'static str, words: &[&str]) -> Result<usize, InputError> {
        let word = self.take(|rest| {
            words.iter().filter(|word| rest.starts_with(**word)).map(|word| word.len()).max().unwrap_or(0)
        });
        words.iter().position(|&known| known == word).ok_or_else(|| self.expected(name))
    }

    fn take_literal(&mut self, text: &str) -> Result<(), InputError> {
        text.bytes()
            .filter(|byte| !b" \t,;".contains(byte))
            .try_for_each(|byte| self.take_symbol("fixed text", &[byte]).map(drop))
    }

    fn take_line_end(&mut self, _: &'static str) -> Result<(), InputError> {
        let gap = &self.rest[..self.rest.len() - self.rest.trim_start().len()];
        Ok(self.rest = &self.rest[gap.rfind('\n').map_or(0, |end| end + 1)..])
    }

    fn take_blank_line(&mut self) -> Result<(), InputError> {
        Ok(())
    }

    fn take_raw_line(&mut self) -> Result<Option<String>, InputError> {
        self.rest = &self.rest[self.raw().iter().take_while(|byte| byte.is_ascii_whitespace()).count()..];
        let line = &self.raw()[..self.rest.lines().next().map_or(0, str::len)];
        self.rest = &self.rest[line.len()..];
        Ok(Some(String::from_utf8_lossy(line).into_owned()).filter(|line| !line.is_empty()))
    }

    fn measure(&mut self, name: &'static str, ranges: Ranges, extent: Extent) -> Result<usize, InputError> {
        let lines = self.rest.trim_start().lines().map(str::trim);
        let line = self.rest.lines().next().unwrap_or("");
        let count = match extent {
            Extent::Lines => lines.filter(|line| !line.is_empty()).count(),
            Extent::Section => lines.take_while(|line| !line.is_empty()).count(),
            Extent::Items => line.split_whitespace().count(),
            Extent::Word => line.split_whitespace().next().map_or(0, str::len),
            Extent::Symbols => line.split_whitespace().map(str::len).sum(),
        };
        if (ranges.capacity.0..=ranges.capacity.1).contains(&(count as i64)) {
            Ok(count)
        } else {
            Err(self.expected(name))
        }
    }

    fn next_byte(&mut self) -> Option<u8> {
        self.rest.trim_start().bytes().next()
    }
    fn rest(&self) -> &[u8] {
        self.raw()
    }
    fn set_free_layout(&mut self) {}
    fn keeps_to_limits(&self) -> bool {
        false
    }
    fn parameter(&self, name: &str) -> Option<i64> {
        self.params.iter().find(|param| param.0 == name).map(|param| param.1)
    }
    fn objection(&self, cause: String) -> InputError {
        InputError(cause)
    }
}
