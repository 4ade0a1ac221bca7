//! How people write lists of numbers where the format has them plain: in brackets, or with no spaces.

/// The text with these brackets turned into spaces; `None` if it has none, or if they mean more than grouping.
///
/// In a list of lists, each inner list becomes a line. Every byte keeps its place, so errors can quote the original.
pub(super) fn without_brackets(text: &[u8], pairs: &[[u8; 2]]) -> Option<Vec<u8>> {
    let is_opening = |byte: &u8| pairs.iter().any(|pair| pair[0] == *byte);
    let is_closing = |byte: &u8| pairs.iter().any(|pair| pair[1] == *byte);
    text.iter().find(|byte| is_opening(byte))?;
    let is_nested = text.iter().filter(|byte| !byte.is_ascii_whitespace()).take(2).all(is_opening);
    let is_list = text.contains(&b',');
    let mut plain = text.to_vec();
    let mut awaited = Vec::new();
    for (at, byte) in text.iter().enumerate() {
        if let Some(pair) = pairs.iter().find(|pair| pair[0] == *byte) {
            awaited.push(pair[1]);
            plain[at] = b' ';
        } else if is_closing(byte) {
            // What is glued to a closing bracket repeats or inverts the group, as in `(R U)2`.
            let is_glued = text.get(at + 1).is_some_and(|next| next.is_ascii_alphanumeric() || *next == b'\'');
            if awaited.pop() != Some(*byte) || is_glued {
                return None;
            }
            plain[at] = if is_nested && awaited.len() == 1 { b'\n' } else { b' ' };
        } else if *byte == b'\n' && is_nested && is_list && awaited.len() == 2 {
            plain[at] = b' ';
        }
    }
    awaited.is_empty().then_some(plain)
}

/// Whether the items are runs of one-digit tiles: equally long, with at most ten digits and one zero in all.
/// That tells `123 456 708` from a mistyped `1 2 3 4 5 6 7 80`, and from the leading zeros of `01 02 03 00`.
pub(super) fn are_packed_digits<'a>(items: impl Iterator<Item = &'a [u8]>) -> bool {
    let mut items = items.peekable();
    let len = items.peek().map_or(0, |first| first.len());
    if !(2..=10).contains(&len) {
        return false;
    }
    let items = Vec::from_iter(items.take(6));
    let digits = items.concat();
    items.iter().all(|item| item.len() == len)
        && digits.len() <= 10
        && digits.iter().all(u8::is_ascii_digit)
        && digits.iter().filter(|&&digit| digit == b'0').count() <= 1
}
