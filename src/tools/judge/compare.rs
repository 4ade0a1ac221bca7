//! Whether an output is the expected one.

use std::borrow::Cow;
use std::fmt;

use super::tolerance::Tolerance;
use super::verdict::Difference;
use crate::base::printable;
use crate::input::decode::has_byte_order_mark;
use crate::plugin::cases::Input;

/// Why an output is wrong.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Mismatch {
    pub(crate) difference: Difference,
    pub(crate) remark: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Mode {
    /// Line by line, ignoring only line-end style, a byte order mark, trailing spaces and trailing blank lines
    #[default]
    Lines,
    /// Word by word, ignoring all whitespace
    Tokens,
    /// Byte by byte
    Exact,
    /// Word by word, with the same whitespace between the words. Only a Kattis package asks for it.
    #[value(skip)]
    Spaced,
    /// Line by line, and within a line word by word: testlib's `lcmp`.
    #[value(skip)]
    WordsInLines,
    /// Line by line, with trailing spaces: testlib's `fcmp`.
    #[value(skip)]
    WholeLines,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comparison {
    pub(crate) mode: Mode,
    /// Whether an ASCII letter equals itself in the other case.
    pub(crate) ignores_case: bool,
    pub(crate) tolerance: Option<Tolerance>,
    /// Whether a byte order mark stays a part of its text, as it does for a package's judge.
    pub(crate) keeps_marks: bool,
}

/// What the user's flags say about the comparison.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ComparisonFlags {
    pub(crate) mode: Option<Mode>,
    pub(crate) ignores_case: bool,
    pub(crate) tolerance: Option<f64>,
}

impl ComparisonFlags {
    /// A package's comparison, or the default one, with each flag winning over it.
    pub(crate) fn over(self, package: Option<Comparison>) -> Comparison {
        let base = package.unwrap_or_default();
        let mode = self.mode.unwrap_or(base.mode);
        Comparison {
            mode,
            ignores_case: self.ignores_case || (base.ignores_case && self.mode.is_none()),
            tolerance: self.tolerance.map(Tolerance::either).or(base.tolerance).filter(|_| mode != Mode::Exact),
            keeps_marks: package.is_some() || mode == Mode::Exact,
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.mode {
            Mode::Lines => "comparison by lines",
            Mode::Tokens => "comparison by words",
            Mode::Exact => "comparison by bytes",
            Mode::Spaced => "comparison by words and whitespace",
            Mode::WordsInLines => "comparison by the words of each line",
            Mode::WholeLines => "comparison by whole lines",
        })?;
        if self.ignores_case {
            f.write_str(" in any letter case")?;
        }
        match self.tolerance {
            Some(Tolerance { absolute, relative }) if absolute == relative => write!(f, " within {absolute:e}"),
            Some(Tolerance { absolute, relative }) => write!(f, " within {absolute:e}, or {relative:e} relative"),
            None => Ok(()),
        }
    }
}

/// The lines without their ends and trailing spaces, and without the blank lines at the end.
fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let text = text.trim_ascii_end();
    let lines = text.split(|&byte| byte == b'\n').filter(|_| !text.is_empty());
    lines
        .flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'))
        .map(<[u8]>::trim_ascii_end)
}

/// The lines without their ends.
fn whole_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = text.split_inclusive(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line))
}

/// Rust's own test leaves out the vertical tab, which C's `isspace` and so every judge counts.
fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0b
}

/// A part of a text, with the number of its line.
type Piece<'a> = (usize, &'a [u8]);

fn words(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    let words_of = |(line, text)| <[u8]>::split(text, is_space).map(move |word| (line, word));
    (1..).zip(lines(text)).flat_map(words_of).filter(|(_, word)| !word.is_empty())
}

/// The words, and the runs of whitespace between them.
fn words_and_spaces(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    text.chunk_by(|a, b| is_space(a) == is_space(b)).scan(1, |next_line, piece| {
        let line = *next_line;
        *next_line += piece.iter().filter(|&&byte| byte == b'\n').count();
        Some((line, piece))
    })
}

/// The part of a line around byte `at`, quoted, with invisible bytes escaped.
fn excerpt(line: Option<&[u8]>, at: usize) -> String {
    let Some(line) = line else { return "the end of the output".to_string() };
    let start = if at < 60 { 0 } else { at - 30 };
    let end = line.len().min(start + 80);
    let chunks = line[start..end].utf8_chunks();
    let text: String =
        chunks.map(|chunk| format!("{}{}", printable(chunk.valid()), chunk.invalid().escape_ascii())).collect();
    format!("{}\"{text}\"{}", if start > 0 { "..." } else { "" }, if end < line.len() { "..." } else { "" })
}

/// The first pair of pieces that are not `equal`.
fn first_difference<'a, I: Iterator<Item = Piece<'a>>>(
    [mut expected_pieces, mut found_pieces]: [I; 2],
    equal: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<Difference> {
    loop {
        let pieces = [expected_pieces.next(), found_pieces.next()];
        let (line, _) = pieces[1].or(pieces[0])?;
        let [expected, found] = pieces.map(|piece| piece.map(|(_, text)| text));
        if !expected.zip(found).is_some_and(|(a, b)| equal(a, b)) {
            let at = expected.zip(found).map_or(0, |(a, b)| a.iter().zip(b).take_while(|(a, b)| a == b).count());
            return Some(Difference { line, expected: excerpt(expected, at), found: excerpt(found, at) });
        }
    }
}

impl Comparison {
    fn is_same_text(&self, expected: &[u8], found: &[u8]) -> bool {
        expected == found || (self.ignores_case && expected.eq_ignore_ascii_case(found))
    }

    fn is_same_word(&self, expected: &[u8], found: &[u8]) -> bool {
        self.is_same_text(expected, found) || self.tolerance.is_some_and(|tolerance| tolerance.accepts(expected, found))
    }

    fn difference(&self, texts: [&[u8]; 2]) -> Option<Difference> {
        let is_same_word = |a: &[u8], b: &[u8]| self.is_same_word(a, b);
        let goes_by_words = self.tolerance.is_some() || self.mode == Mode::WordsInLines;
        let is_same_line = |a: &[u8], b: &[u8]| {
            self.is_same_text(a, b) || (goes_by_words && first_difference([a, b].map(words), is_same_word).is_none())
        };
        match self.mode {
            Mode::Lines | Mode::WordsInLines => {
                first_difference(texts.map(|text| (1..).zip(lines(text))), is_same_line)
            }
            Mode::WholeLines => {
                // Blank lines may follow the last expected one.
                let count = whole_lines(texts[0]).count();
                let counts = |&(line, text): &Piece| line <= count || !text.iter().all(is_space);
                first_difference(texts.map(|text| (1..).zip(whole_lines(text)).filter(counts)), is_same_line)
            }
            Mode::Tokens => first_difference(texts.map(words), is_same_word),
            Mode::Spaced => first_difference(texts.map(words_and_spaces), is_same_word),
            Mode::Exact => {
                first_difference(texts.map(|text| (1..).zip(text.split_inclusive(|&byte| byte == b'\n'))), is_same_line)
            }
        }
    }

    /// The flags under which two texts would be equal, if there are any.
    fn hint(&self, texts: [&[u8]; 2]) -> Option<String> {
        let hints = [
            (self.mode, true, "only letter case differs; --ignore-case ignores that"),
            (Mode::Tokens, self.ignores_case, "only whitespace differs; --compare tokens ignores that"),
            (Mode::Tokens, true, "only whitespace and letter case differ; --compare tokens --ignore-case ignores them"),
        ];
        let accepts = |mode, ignores_case| Comparison { mode, ignores_case, ..*self }.difference(texts).is_none();
        hints.into_iter().find(|&(mode, ignores_case, _)| accepts(mode, ignores_case)).map(|(.., hint)| hint.into())
    }

    /// Bytes that are no text stay what they are, so that different ones stay different.
    fn decoded<'a>(&self, bytes: &'a [u8]) -> Cow<'a, [u8]> {
        match encoding_rs::UTF_8.decode(bytes) {
            (text, _, false) if !self.keeps_marks && has_byte_order_mark(bytes) => {
                text.into_owned().into_bytes().into()
            }
            _ => bytes.into(),
        }
    }

    /// Compares an output with the expected one. Where they differ, the plugin's own judge has the last word.
    pub(crate) fn judge(&self, expected: &[u8], found: &[u8], input: Option<&Input>) -> Result<(), Mismatch> {
        if expected == found {
            return Ok(());
        }
        if let Some(error) =
            input.and_then(Input::tolerance).filter(|_| self.tolerance.is_none() && self.mode != Mode::Exact)
        {
            return Comparison { tolerance: Some(Tolerance::either(error)), ..*self }.judge(expected, found, input);
        }
        let [expected, found] = [expected, found].map(|text| self.decoded(text));
        let Some(difference) = self.difference([&expected, &found]) else { return Ok(()) };
        if self.keeps_marks && has_byte_order_mark(&expected) != has_byte_order_mark(&found) {
            let text = if has_byte_order_mark(&found) { "the output" } else { "the answer file" };
            let remark =
                format!("{text} begins with a byte order mark, as UTF-16 does, and a judge takes that for text");
            return Err(Mismatch { difference, remark: Some(remark) });
        }
        // A plugin judges text. Replacing the bytes that are none could make two different outputs equal.
        let own_verdict = |input: &Input| input.judge(str::from_utf8(&expected).ok()?, str::from_utf8(&found).ok()?);
        let remark = match input.filter(|_| self.mode != Mode::Exact).and_then(own_verdict) {
            Some(Ok(())) => return Ok(()),
            Some(Err(why)) => Some(why.chars().take(500).collect()),
            None => self.hint([&expected, &found]),
        };
        Err(Mismatch { difference, remark })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mode_ignores_what_it_says_and_no_more() {
        // Whether lines, tokens and exact accept the pair.
        for (expected, found, accepted) in [
            ("1\n2\n", "1\n2\n", [true, true, true]),
            ("1\n2\n", "\u{feff}1 \r\n2\r\n\r\n", [true, true, false]),
            ("1\n2\n", "1\r2", [true, true, false]),
            ("1\n2\n", "1\x0b2\n", [false, true, false]),
            ("1\n", "\n1\n", [false, true, false]),
            ("1\n", " 1\n", [false, true, false]),
            ("1\n", "1\n1\n", [false, false, false]),
            ("1\n", "", [false, false, false]),
            ("1\n", "1.0\n", [false, false, false]),
            ("YES\n", "Yes\n", [false, false, false]),
        ] {
            let verdicts = [Mode::Lines, Mode::Tokens, Mode::Exact].map(|mode| {
                Comparison { mode, ..Comparison::default() }.judge(expected.as_bytes(), found.as_bytes(), None).is_ok()
            });
            assert_eq!(verdicts, accepted, "{found:?}");
        }
    }

    #[test]
    fn bytes_of_a_code_page_stay_apart() {
        assert!(Comparison::default().judge(b"\xb0\xa1", b"\xb0\xa2", None).is_err());
        assert!(Comparison::default().judge(b"\xef\xbb\xbf\xb0\xa1", b"\xef\xbb\xbf\xb0\xa2", None).is_err());
    }

    #[test]
    fn a_failure_shows_invisible_bytes_and_the_flag_that_would_accept_it() {
        let wrong = |found: &[u8]| Comparison::default().judge(b"a\nb c", found, None).unwrap_err();
        assert_eq!(wrong(b"a\nb\tc").difference.to_string(), r#"line 2: expected "b c", found "b\tc""#);
        assert!(wrong(b"a\nb\tc").remark.unwrap().contains("only whitespace differs"));
        assert!(wrong(b"A\nb c").remark.unwrap().contains("only letter case differs"));
        assert!(wrong(b"A b c").remark.unwrap().contains("--compare tokens --ignore-case"));
    }
}
