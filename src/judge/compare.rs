//! Whether an output is the expected one.

use std::fmt;

use super::verdict::Difference;
use crate::input::decode::to_utf8;
use crate::input::printable;
use crate::problem::cases::Input;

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
}

/// By how much a number may differ from the expected one. It is enough to be within one of the two errors.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tolerance {
    pub(crate) absolute: f64,
    pub(crate) relative: f64,
}

/// A number in decimal notation without its needless zeros: the sign, the whole part and the fraction.
fn decimal(text: &str) -> Option<(bool, &str, &str)> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_decimal = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    let has_digit = !(whole.is_empty() && fraction.is_empty());
    let whole = whole.trim_start_matches('0');
    let fraction = fraction.trim_end_matches('0');
    let is_negative = text.starts_with('-') && !(whole.is_empty() && fraction.is_empty());
    (is_decimal && has_digit).then_some((is_negative, whole, fraction))
}

impl Tolerance {
    pub(crate) fn either(error: f64) -> Tolerance {
        Tolerance { absolute: error, relative: error }
    }

    /// Whether a number can be an allowed error.
    pub(crate) fn allows(error: f64) -> bool {
        error.is_finite() && error >= 0.0
    }

    fn accepts(self, expected: &[u8], found: &[u8]) -> bool {
        let (Ok(expected), Ok(found)) = (str::from_utf8(expected), str::from_utf8(found)) else { return false };
        // A double holds only 16 digits, so where no error is allowed the digits themselves decide.
        if self == Tolerance::default()
            && let Some(expected) = decimal(expected)
            && let Some(found) = decimal(found)
        {
            return expected == found;
        }
        let number = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
        let (Some(expected), Some(found)) = (number(expected), number(found)) else { return false };
        // testlib adds this much, so that a difference of exactly the error is not lost to rounding.
        let widened = |error: f64| if error > 0.0 { error + 1e-15 } else { 0.0 };
        (found - expected).abs() <= widened(self.absolute).max(widened(self.relative) * expected.abs())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Comparison {
    pub(crate) mode: Mode,
    /// Whether an ASCII letter equals itself in the other case.
    pub(crate) ignores_case: bool,
    pub(crate) tolerance: Option<Tolerance>,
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
        let is_same_line = |a: &[u8], b: &[u8]| {
            self.is_same_text(a, b)
                || (self.tolerance.is_some() && first_difference([a, b].map(words), is_same_word).is_none())
        };
        match self.mode {
            Mode::Lines => first_difference(texts.map(|text| (1..).zip(lines(text))), is_same_line),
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

    /// Compares an output with the expected one. Where they differ, the plugin's own judge has the last word.
    pub(crate) fn judge(&self, expected: &[u8], found: &[u8], input: Option<&dyn Input>) -> Result<(), Mismatch> {
        if expected == found {
            return Ok(());
        }
        let [expected, found] =
            [expected, found].map(|text| if self.mode == Mode::Exact { text.into() } else { to_utf8(text) });
        let Some(difference) = self.difference([&expected, &found]) else { return Ok(()) };
        // A plugin judges text. Replacing the bytes that are none could make two different outputs equal.
        let own_verdict =
            |input: &dyn Input| input.judge(str::from_utf8(&expected).ok()?, str::from_utf8(&found).ok()?);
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

    fn accepts(error: f64, expected: &str, found: &str) -> bool {
        let flags = ComparisonFlags { tolerance: Some(error), ..ComparisonFlags::default() };
        flags.over(None).judge(expected.as_bytes(), found.as_bytes(), None).is_ok()
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative() {
        assert!(accepts(1e-3, "x 0 1000000", "x 0.0009 1.0009e6"));
        for (expected, found) in [("0", "0.002"), ("1", "nan"), ("1e308", "inf"), ("1 2", "1\n2")] {
            assert!(!accepts(1e-3, expected, found), "{found}");
        }
    }

    #[test]
    fn a_difference_of_exactly_the_tolerance_is_accepted() {
        for millionths in (0..1_000_000).step_by(997) {
            let [expected, at_boundary, past] = [0, 1, 2].map(|more| format!("0.{:06}", millionths + more));
            assert!(accepts(1e-6, &expected, &at_boundary) && !accepts(1e-6, &expected, &past), "{expected}");
        }
    }

    #[test]
    fn a_tolerance_of_zero_compares_every_digit() {
        assert!(!accepts(0.0, "50000000000000000", "50000000000000001"));
        assert!(!accepts(0.0, "0", ".") && !accepts(0.0, "5", "-5"));
        assert!(accepts(0.0, "50000000000000001 0 1e3", "+050000000000000001.00 -0.0 1000"));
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
