//! From a file as it was saved to plain text: UTF-8 with `\n` line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::InputError;

/// The text after a byte order mark, as UTF-8. Without a mark, the bytes stay what they are.
pub(crate) fn to_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, mark)) if encoding == UTF_8 => Cow::Borrowed(&bytes[mark..]),
        Some((encoding, _)) => Cow::Owned(encoding.decode(bytes).0.into_owned().into_bytes()),
        None => Cow::Borrowed(bytes),
    }
}

/// Text with `\n` line ends and ordinary spaces, and without a final Ctrl-Z. Lines and columns stay as they were.
pub(crate) fn forgiving(bytes: &[u8]) -> Result<Cow<'_, [u8]>, InputError> {
    if !bytes.iter().fold(false, |odd, &byte| odd | (byte >= 0x80) | (byte == b'\r') | (byte == 0x1a) | (byte == 0)) {
        return Ok(Cow::Borrowed(bytes));
    }
    let text = to_utf8(bytes);
    let mut plain = Vec::new();
    let mut rest = &text[..];
    plain
        .try_reserve_exact(text.len())
        .map_err(|_| InputError::at_offset(b"", 0, "the input does not fit in memory".to_string()))?;
    let mut continued = false;
    while let Some(&first) = rest.first() {
        let (byte, len) = match rest {
            [b'\r', b'\r', b'\n', ..] => (b'\n', 3),
            [b'\r', b'\n', ..] => (b'\n', 2),
            [b'\r', ..] => (b'\n', 1),
            // No-break spaces: in UTF-8, in a Windows code page, and the narrow and ideographic ones.
            [0xc2, 0xa0, ..] => (b' ', 2),
            [0xa0, ..] if !continued => (b' ', 1),
            [0xe2, 0x80, 0x80..=0x8a | 0xaf, ..] | [0xe3, 0x80, 0x80, ..] => (b' ', 3),
            // A typeset minus sign, apostrophe or prime.
            [0xe2, 0x88, 0x92, ..] => (b'-', 3),
            [0xe2, 0x80, 0x99 | 0xb2, ..] => (b'\'', 3),
            [0x1a, tail @ ..] if tail.iter().all(u8::is_ascii_whitespace) => break,
            [0, ..] => {
                let cause =
                    "expected text, found a NUL byte: the file is binary, or UTF-16 without its byte order mark";
                return Err(InputError::at_offset(&plain, plain.len(), cause.to_string()));
            }
            _ => (first, 1),
        };
        continued = byte >= 0x80;
        plain.push(byte);
        rest = &rest[len..];
    }
    Ok(Cow::Owned(plain))
}

/// Where the first byte is that [`forgiving`] would change or refuse.
pub(crate) fn first_oddity(bytes: &[u8]) -> Option<usize> {
    let text = bytes.split(|&byte| byte == 0).next().unwrap_or(bytes);
    let same = forgiving(text).map_or(0, |plain| plain.iter().zip(text).take_while(|(a, b)| a == b).count());
    (same < bytes.len()).then_some(same)
}
