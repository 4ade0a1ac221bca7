//! Telling when an input is refused only for a first line that its format does not have, or for the lack of one.

use super::{InputError, decode};

/// A row of a map may have letters too, but rarely three different ones in a row, and those not all capitals.
fn is_title(line: &str) -> bool {
    let is_word =
        |three: &[char]| three.iter().all(|c| c.is_alphabetic()) && three[0] != three[1] && three[1] != three[2];
    Vec::from_iter(line.chars()).windows(3).any(is_word) && line.contains(|c: char| !c.is_ascii() || c.is_lowercase())
}

fn is_size(line: &str) -> bool {
    let numbers = Vec::from_iter(line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()));
    numbers.len() <= 2 && numbers.iter().all(|word| word.len() <= 4 && word.parse::<u16>().is_ok_and(|size| size > 0))
}

/// Whether the text begins with rows of equal length, as a grid does.
fn is_bare_grid(text: &[u8]) -> bool {
    let mut rows = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|row| !row.is_empty()).take(4);
    let width = rows.next().map_or(0, <[u8]>::len);
    let mut rows = rows.peekable();
    rows.peek().is_some() && rows.all(|row| row.len() == width)
}

/// Advises removing the first line if it looks like a title or a size, and the rest of the input `is_read`; or adding
/// one, where a grid stands in place of its sizes.
#[cold]
pub(crate) fn blame(error: InputError, bytes: &[u8], is_read: &dyn Fn(&[u8]) -> bool) -> InputError {
    let Ok(text) = decode::forgiving(bytes) else { return error };
    let start = text.iter().position(|byte| !byte.is_ascii_whitespace()).unwrap_or(0);
    let end = text[start..].iter().position(|&byte| byte == b'\n').map_or(text.len(), |len| start + len + 1);
    let first_line = 1 + text[..start].iter().filter(|&&byte| byte == b'\n').count();
    if error.is_about_size() && error.line() == first_line && is_bare_grid(&text) {
        return error.with_hint("; if the first line, which gives the sizes, is missing, add it");
    }
    let line = String::from_utf8_lossy(&text[start..end.min(start + 200)]);
    let hint = if is_title(&line) {
        "; if the first line is a title, remove it"
    } else if is_size(line.trim_end()) {
        "; if the first line gives the size, remove it: this format has none"
    } else {
        return error;
    };
    let rest = &text[end..];
    if !rest.iter().all(u8::is_ascii_whitespace) && is_read(rest) { error.with_hint(hint) } else { error }
}
