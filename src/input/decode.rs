//! From a file as it was saved to plain text: UTF-8 with `\n` line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::InputError;

/// UTF-8, or what a byte order mark says. Bytes that are neither become U+FFFD.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

pub(crate) fn has_byte_order_mark(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some()
}

/// Text with `\n` line ends and ordinary spaces, and without a final Ctrl-Z. Lines and columns stay as they were.
pub(crate) fn forgiving(bytes: &[u8]) -> Result<Cow<'_, [u8]>, InputError> {
    if !bytes.iter().fold(false, |odd, &byte| odd | (byte >= 0x80) | (byte == b'\r') | (byte == 0x1a) | (byte == 0)) {
        return Ok(Cow::Borrowed(bytes));
    }
    let text = text(bytes);
    let mut plain = String::with_capacity(text.len());
    let mut rest = text.chars();
    while let Some(character) = rest.next() {
        plain.push(match character {
            '\r' if rest.as_str().starts_with('\n') || rest.as_str().starts_with("\r\n") => continue,
            '\r' => '\n',
            // No-break, typeset and ideographic spaces.
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => ' ',
            // A typeset minus sign, apostrophe or prime.
            '\u{2212}' => '-',
            '\u{2019}' | '\u{2032}' => '\'',
            '\x1a' if rest.as_str().trim_ascii_start().is_empty() => break,
            '\0' => {
                let cause =
                    "expected text, found a NUL byte: the file is binary, or UTF-16 without its byte order mark";
                return Err(InputError::at_offset(plain.as_bytes(), plain.len(), cause.to_string()));
            }
            other => other,
        });
    }
    Ok(Cow::Owned(plain.into_bytes()))
}

/// Where the first byte is that [`forgiving`] would change or refuse.
pub(crate) fn first_oddity(bytes: &[u8]) -> Option<usize> {
    let text = bytes.split(|&byte| byte == 0).next().unwrap_or(bytes);
    let same = forgiving(text).map_or(0, |plain| plain.iter().zip(text).take_while(|(a, b)| a == b).count());
    (same < bytes.len()).then_some(same)
}
