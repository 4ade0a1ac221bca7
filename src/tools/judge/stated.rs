//! Answers that an input states itself, a line for each of its cases.

use crate::input::decode;

/// An output with each stated answer in place of its case's line; `None` if the input states none.
pub(super) fn laid_over(stated: &[Option<String>], output: &[u8]) -> Option<Vec<u8>> {
    stated.iter().flatten().next()?;
    let output = decode::text(output);
    let lines = stated.iter().zip(output.lines().chain(std::iter::repeat("")));
    Some(String::from_iter(lines.flat_map(|(stated, line)| [stated.as_deref().unwrap_or(line), "\n"])).into_bytes())
}

/// Fails if an answer file says something else.
pub(super) fn agree_with(stated: &[Option<String>], answer_file: &[u8]) -> Result<(), String> {
    if stated.is_empty() {
        return Ok(());
    }
    let text = decode::text(answer_file);
    let differs = |(stated, line): (&Option<String>, &str)| stated.as_ref().is_some_and(|stated| stated != line.trim());
    match stated.iter().zip(text.lines()).position(differs) {
        Some(place) => Err(format!("line {} of the answer file is not the answer that the input states", place + 1)),
        None => Ok(()),
    }
}
