//! What is wrong with an input, and where.

use std::fmt;

use crate::base::printable;

/// Malformed input: the line, the column and the cause. Its `Display` quotes the line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(Box<Place>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    line: usize,
    column: usize,
    cause: String,
    /// The loops around the value, outermost first, such as `room 2, row 1`.
    within: String,
    /// Whether the value at fault was read before the loops that are now open.
    is_earlier: bool,
    /// Whether the value at fault says how many of something follow.
    is_about_size: bool,
    hint: &'static str,
    /// The line, or the part of it around the column, and the number of its characters before the column.
    quote: String,
    indent: usize,
}

impl InputError {
    /// An error at a byte offset of `text`.
    #[cold]
    pub(crate) fn at_offset(text: &[u8], offset: usize, cause: String) -> Self {
        const SHOWN: usize = 60;
        let (before, after) = text.split_at(offset.min(text.len()));
        let before = &before[before.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1)..];
        let after = &after[..after.iter().take(SHOWN + 1).take_while(|&&byte| byte != b'\n').count()];
        let text_of_line = &text[offset.min(text.len()) - before.len()..][..before.len() + after.len()];
        let show = |bytes: &[u8]| printable(&String::from_utf8_lossy(bytes));
        let dots = |part: &[u8]| if part.len() > SHOWN { "..." } else { "" };
        let head = format!("{}{}", dots(before), show(&before[before.len().saturating_sub(SHOWN)..]));
        let is_garbled = String::from_utf8_lossy(text_of_line).contains(char::REPLACEMENT_CHARACTER);
        InputError(Box::new(Place {
            line: 1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count(),
            column: 1 + before.iter().filter(|&&byte| byte & 0xc0 != 0x80).count(),
            cause,
            within: String::new(),
            is_earlier: false,
            is_about_size: false,
            hint: if is_garbled { "; this line has bytes that are not UTF-8: save the file as UTF-8" } else { "" },
            quote: format!("{head}{}{}", show(after), dots(after)),
            indent: head.chars().count(),
        }))
    }

    pub(crate) fn earlier(mut self) -> Self {
        self.0.is_earlier = true;
        self
    }

    #[cold]
    pub(crate) fn within(mut self, name: &str, index: usize) -> Self {
        if self.0.is_earlier {
            return self;
        }
        let comma = if self.0.within.is_empty() { "" } else { ", " };
        self.0.within = format!("{name} {}{comma}{}", index + 1, self.0.within);
        self
    }

    pub(crate) fn about_size(mut self, is_about_size: bool) -> Self {
        self.0.is_about_size = is_about_size;
        self
    }

    pub(crate) fn is_about_size(&self) -> bool {
        self.0.is_about_size
    }

    pub(crate) fn with_hint(mut self, hint: &'static str) -> Self {
        self.0.hint = hint;
        self
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// What was expected and what was found, on one line.
    pub fn cause(&self) -> String {
        let Place { cause, within, hint, .. } = &*self.0;
        printable(&if within.is_empty() { format!("{cause}{hint}") } else { format!("{cause} (in {within}){hint}") })
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Place { line, column, quote, indent, .. } = &*self.0;
        let margin = line.to_string().len();
        write!(f, "{line}:{column}: {}\n  {line} | {quote}\n  {:margin$} | {:indent$}^", self.cause(), "", "")
    }
}

impl std::error::Error for InputError {}
