//! The source that reads text, forgivingly or strictly.

use std::borrow::Cow;

use super::bounds::Ranges;
use super::primitives::{Extent, Primitives, Role};
use super::{InputError, Params, Source, decode, spellings};
use crate::base::MAX_INPUT_BYTES;

/// The [`Source`] that reads text. See [`parse`](super::parse) and [`parse_strictly`](super::parse_strictly).
pub struct Reader<'a> {
    /// The text that errors quote.
    original: &'a [u8],
    /// The same, but for the brackets that were forgiven.
    text: Cow<'a, [u8]>,
    at: usize,
    /// Where the value that was read last begins, and its name.
    last: (usize, &'static str),
    previous: Token,
    strict: bool,
    free_layout: bool,
    /// Whether each digit is a number of its own.
    is_packed: bool,
    params: &'a Params,
}

/// What was read last, which decides whether a space must follow.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    LineStart,
    Literal,
    Symbol,
    Item,
}

pub(crate) fn read_whole<T>(
    bytes: &[u8],
    strict: bool,
    params: &Params,
    read: impl FnOnce(&mut Reader) -> Result<T, InputError>,
) -> Result<T, InputError> {
    if bytes.len() as u64 > MAX_INPUT_BYTES {
        return Err(InputError::at_offset(b"", 0, format!("the input is over {} MiB", MAX_INPUT_BYTES >> 20)));
    }
    let text = if strict { Cow::Borrowed(bytes) } else { decode::forgiving(bytes)? };
    let mut reader = Reader {
        original: &text,
        text: Cow::Borrowed(&text),
        at: 0,
        last: (0, ""),
        previous: Token::LineStart,
        strict,
        free_layout: false,
        is_packed: false,
        params,
    };
    let value = read(&mut reader)?;
    if reader.previous != Token::LineStart {
        reader.take_line_end("")?;
    }
    if !strict {
        reader.skip(true);
    }
    if reader.at < text.len() {
        return Err(reader.unexpected("input left over: expected the end of the input"));
    }
    Ok(value)
}

#[inline(always)]
fn is_gap(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';')
}

#[inline(always)]
fn ends_item(byte: u8) -> bool {
    is_gap(byte) || byte == b'\n' || byte == b'\r'
}

impl Reader<'_> {
    /// The next byte, or 0 at the end.
    #[inline(always)]
    fn byte(&self) -> u8 {
        self.text.get(self.at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn skip(&mut self, lines: bool) {
        while is_gap(self.byte()) || (lines && self.byte() == b'\n') {
            self.at += 1;
        }
    }

    /// Moves over what separates the last value from one of kind `next`.
    #[inline(always)]
    fn approach(&mut self, next: Token, name: &'static str) -> Result<(), InputError> {
        let spaced = self.previous == Token::Item || (self.previous == Token::Symbol && next == Token::Item);
        if spaced && self.byte() == b' ' {
            self.at += 1;
        } else if spaced {
            self.check_gap()?;
        }
        if self.byte() <= b',' || self.byte() == b';' {
            self.skip_forgiven();
        }
        self.last = (self.at, name);
        self.previous = next;
        Ok(())
    }

    fn skip_forgiven(&mut self) {
        if !self.strict {
            self.skip(self.free_layout || self.previous == Token::LineStart);
        }
    }

    /// Objects to what follows a value, where it is not the usual space.
    fn check_gap(&mut self) -> Result<(), InputError> {
        if self.at == self.text.len() || self.byte() == b'\n' {
            Ok(())
        } else if self.previous == Token::Item && !ends_item(self.byte()) {
            self.at = self.last.0;
            let kind = if self.byte().is_ascii_alphabetic() { "" } else { ", a whole number" };
            Err(self.unexpected(&format!("expected {}{kind}", self.last.1)).earlier())
        } else if self.strict {
            Err(self.unexpected("expected one space"))
        } else {
            Ok(())
        }
    }

    fn item(&self) -> &[u8] {
        let rest = &self.text[self.at..];
        &rest[..rest.iter().take(40).take_while(|&&byte| !ends_item(byte)).count()]
    }

    /// An error here, which goes on to say what is here.
    #[cold]
    fn unexpected(&self, expected: &str) -> InputError {
        let line_start = self.at == 0 || self.text[self.at - 1] == b'\n';
        let found = match &self.text[self.at..] {
            [] if self.text.iter().all(|&byte| ends_item(byte)) => "that the input is empty".to_string(),
            [] => "the end of the input".to_string(),
            [b'\n', ..] if line_start => "a blank line".to_string(),
            [b'\n', ..] => "the end of the line: it is too short".to_string(),
            [b'\r', ..] => "a carriage return (a CRLF or CR line end)".to_string(),
            [b' ', ..] => "an extra space".to_string(),
            [b'\t', ..] => "a tab".to_string(),
            [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "a byte order mark".to_string(),
            [byte @ (b',' | b';'), ..] => format!("`{}`", *byte as char),
            _ => format!("`{}`", String::from_utf8_lossy(self.item())),
        };
        InputError::at_offset(self.original, self.at, format!("{expected}, found {found}"))
    }

    #[inline(always)]
    fn range(&self, ranges: Ranges) -> (i64, i64) {
        if self.strict { ranges.judge } else { ranges.capacity }
    }

    /// Reads the numbers that the fast path leaves: signed, long or with leading zeros. Objects to all else.
    fn unusual_number(&mut self, name: &str, (low, high): (i64, i64)) -> Result<i64, InputError> {
        self.at = self.last.0;
        let rest = &self.text[self.at..];
        let sign = usize::from(self.byte() == b'-' || self.byte() == b'+');
        let most_digits = if self.is_packed { 1 } else { usize::MAX };
        let spelling =
            &rest[..sign + rest[sign..].iter().take(most_digits).take_while(|byte| byte.is_ascii_digit()).count()];
        match std::str::from_utf8(spelling).ok().and_then(|digits| digits.parse::<i64>().ok()) {
            Some(value) if self.strict && value.to_string().as_bytes() != spelling => {
                Err(self.unexpected(&format!("expected {name} without a leading zero or a needless sign")))
            }
            Some(value) if low <= value && value <= high => {
                self.at += spelling.len();
                if self.is_packed {
                    self.previous = Token::Literal;
                }
                Ok(value)
            }
            _ if low == high => Err(self.unexpected(&format!("expected {name} to be {low}"))),
            _ => Err(self.unexpected(&format!("expected {name}, a number from {low} to {high}"))),
        }
    }

    fn unusual_symbol(&mut self, name: &str, alphabet: &[u8]) -> Result<u8, InputError> {
        let byte = self.byte();
        if !self.strict && byte.is_ascii_alphabetic() && alphabet.contains(&(byte ^ 32)) {
            self.at += 1;
            return Ok(byte ^ 32);
        }
        let expected = format!("expected {name}, one of `{}`", String::from_utf8_lossy(alphabet));
        if byte.is_ascii_graphic() {
            return Err(self.objection(format!("{expected}, found `{}`", byte as char)));
        }
        Err(self.unexpected(&expected))
    }
}

impl Source for Reader<'_> {}

impl Primitives for Reader<'_> {
    #[inline(always)]
    fn take_number(&mut self, name: &'static str, ranges: Ranges, role: Role) -> Result<i64, InputError> {
        self.approach(Token::Item, name)?;
        let start = self.at;
        let mut value = 0i64;
        while self.byte().is_ascii_digit() {
            value = value.wrapping_mul(10).wrapping_add(i64::from(self.byte() - b'0'));
            self.at += 1;
        }
        let (low, high) = self.range(ranges);
        if (1..=18).contains(&(self.at - start)) && low <= value && value <= high && !(self.strict | self.is_packed) {
            Ok(value)
        } else {
            self.unusual_number(name, (low, high)).map_err(|error| error.about_size(role == Role::Size))
        }
    }

    #[inline(always)]
    fn take_symbol(&mut self, name: &'static str, alphabet: &[u8]) -> Result<u8, InputError> {
        // Where a space is one of the symbols, it is no gap to forgive.
        if self.byte() == b' ' && self.previous != Token::Item && alphabet.contains(&b' ') {
            self.last = (self.at, name);
            self.previous = Token::Symbol;
        } else {
            self.approach(Token::Symbol, name)?;
        }
        let byte = self.byte();
        if alphabet.iter().fold(false, |known, &symbol| known | (symbol == byte)) {
            self.at += 1;
            Ok(byte)
        } else {
            self.unusual_symbol(name, alphabet)
        }
    }

    fn take_word(&mut self, name: &'static str, words: &[&str]) -> Result<usize, InputError> {
        self.approach(Token::Item, name)?;
        let rest = &self.text[self.at..];
        // A word may be followed by punctuation, but not by more of a word. The longest one that fits is meant.
        let whole = |word: &str| !rest.get(word.len()).is_some_and(u8::is_ascii_alphanumeric);
        let fitting = (0..words.len()).filter(|&at| rest.starts_with(words[at].as_bytes()) && whole(words[at]));
        match fitting.max_by_key(|&at| words[at].len()) {
            Some(index) => {
                self.at += words[index].len();
                Ok(index)
            }
            None => Err(self.unexpected(&format!("expected {name}, one of `{}`", words.join(" ")))),
        }
    }

    fn take_literal(&mut self, text: &str) -> Result<(), InputError> {
        let strict = self.strict;
        for byte in text.bytes().filter(|&byte| strict || !is_gap(byte)) {
            self.skip_forgiven();
            if self.byte() != byte && (strict || !self.byte().eq_ignore_ascii_case(&byte)) {
                return Err(self.unexpected(&format!("expected `{text}`")));
            }
            self.at += 1;
            self.previous = Token::Literal;
        }
        self.previous = Token::Literal;
        Ok(())
    }

    #[inline]
    fn take_line_end(&mut self, fault: &'static str) -> Result<(), InputError> {
        if self.byte() != b'\n' {
            if self.previous == Token::Item && !ends_item(self.byte()) {
                self.check_gap()?;
            }
            if !self.strict {
                self.skip(false);
            }
        }
        if self.byte() == b'\n' {
            self.at += 1;
        } else if self.strict || !(self.free_layout || self.at == self.text.len()) {
            let fault = if ends_item(self.byte()) || self.at == self.text.len() { "" } else { fault };
            return Err(self.unexpected(&format!("{fault}expected the end of the line")));
        }
        self.previous = Token::LineStart;
        Ok(())
    }

    fn take_blank_line(&mut self) -> Result<(), InputError> {
        if self.strict { self.take_line_end("") } else { Ok(()) }
    }

    fn take_raw_line(&mut self) -> Result<Option<String>, InputError> {
        self.skip(true);
        let line = self.text[self.at..].split(|&byte| byte == b'\n').next().unwrap_or(b"");
        if line.is_empty() {
            return Ok(None);
        } else if line.len() > 1 << 20 {
            return Err(self.unexpected("expected a line of at most 1 MiB"));
        } else if let Some(offset) = self.strict.then(|| decode::first_oddity(line)).flatten() {
            self.at += offset;
            return Err(self.unexpected("expected plain text"));
        }
        self.last = (self.at, "");
        self.previous = Token::LineStart;
        self.at = self.text.len().min(self.at + line.len() + 1);
        Ok(Some(String::from_utf8_lossy(line).into_owned()))
    }

    fn measure(&mut self, name: &'static str, ranges: Ranges, extent: Extent) -> Result<usize, InputError> {
        let start = self.at;
        self.skip_forgiven();
        let (low, high) = self.range(ranges);
        let mut lines = self.text[self.at..].split(|&byte| byte == b'\n');
        let filled = |line: &&[u8]| !line.iter().all(|&byte| ends_item(byte));
        // Counting stops just past the limit, so that a huge input is refused at once.
        let enough = (high as usize).saturating_add(1);
        let count = match extent {
            Extent::Lines => lines.filter(filled).take(enough).count(),
            Extent::Section => lines.take_while(filled).take(enough).count(),
            Extent::Items if !self.is_packed => {
                lines.next().unwrap_or(b"").split(|&byte| ends_item(byte)).filter(filled).take(enough).count()
            }
            Extent::Word => {
                let word = lines.next().unwrap_or(b"").iter().take_while(|&&byte| !ends_item(byte));
                word.filter(|&&byte| byte & 0xc0 != 0x80).take(enough).count()
            }
            Extent::Items | Extent::Symbols => {
                let line = lines.next().unwrap_or(b"");
                line.iter().filter(|&&byte| !ends_item(byte) && byte & 0xc0 != 0x80).take(enough).count()
            }
        };
        if (low..=high).contains(&(count as i64)) {
            // The gap after a value is checked when the next one is read.
            if self.previous == Token::Item {
                self.at = start;
            }
            return Ok(count);
        }
        let expected = format!("expected {low} to {high} {name}");
        let found = if count == enough { "more".to_string() } else { count.to_string() };
        Err(if count == 0 {
            self.unexpected(&expected)
        } else {
            InputError::at_offset(self.original, self.at, format!("{expected}, found {found}"))
        })
    }

    fn next_byte(&mut self) -> Option<u8> {
        self.text[self.at..].iter().copied().find(|&byte| !ends_item(byte))
    }

    fn rest(&self) -> &[u8] {
        &self.text[self.at..]
    }

    fn set_free_layout(&mut self) {
        self.free_layout = true;
    }

    fn allow_brackets(&mut self, pairs: &[[u8; 2]]) {
        if let Some(rest) = spellings::without_brackets(&self.text[self.at..], pairs).filter(|_| !self.strict) {
            self.text.to_mut()[self.at..].copy_from_slice(&rest);
        }
    }

    fn allow_packed_digits(&mut self) {
        let items = self.text[self.at..].split(|&byte| ends_item(byte)).filter(|item| !item.is_empty());
        self.is_packed = !self.strict && spellings::are_packed_digits(items);
    }

    fn keeps_to_limits(&self) -> bool {
        self.strict
    }

    fn parameter(&self, name: &str) -> Option<i64> {
        self.params.iter().find(|param| param.0 == name).map(|param| param.1)
    }

    fn objection(&self, cause: String) -> InputError {
        InputError::at_offset(self.original, self.last.0, cause)
    }
}
