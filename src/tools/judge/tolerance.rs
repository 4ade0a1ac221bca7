//! Whether two numbers are near enough. They are compared by their digits, since a double rounds and underflows.

/// By how much a number may differ from the expected one. It is enough to be within one of the two errors.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tolerance {
    pub(crate) absolute: f64,
    pub(crate) relative: f64,
}

/// The digits of which a difference is taken. They fit an `i128`.
const PRECISION: i32 = 37;

/// The number `0.DIGITS` times ten to the power `magnitude`.
#[derive(PartialEq, Eq)]
struct Decimal {
    is_negative: bool,
    /// Without zeros at either end, and so none at all for 0.
    digits: Vec<u8>,
    magnitude: i64,
}

impl Decimal {
    const ZERO: Decimal = Decimal { is_negative: false, digits: Vec::new(), magnitude: i32::MIN as i64 * 2 };

    fn parse(word: &[u8]) -> Option<Decimal> {
        let text = str::from_utf8(word).ok()?;
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (significand, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let exponent = exponent.parse::<i32>().ok()?;
        let (whole, fraction) = significand.split_once('.').unwrap_or((significand, ""));
        let digits = [whole.as_bytes(), fraction.as_bytes()].concat();
        if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
            return None;
        }
        let is_significant = |&digit: &u8| digit != b'0';
        let Some(first) = digits.iter().position(is_significant) else { return Some(Decimal::ZERO) };
        Some(Decimal {
            is_negative: text.starts_with('-'),
            digits: digits[first..=digits.iter().rposition(is_significant)?].to_vec(),
            magnitude: i64::from(exponent) + whole.len() as i64 - first as i64,
        })
    }

    /// The first [`PRECISION`] places below a magnitude that is at least its own, as a whole number.
    fn places_below(&self, magnitude: i64) -> i128 {
        let count = (i64::from(PRECISION) - (magnitude - self.magnitude)).max(0) as usize;
        let digits = self.digits.iter().map(|digit| digit - b'0').chain(std::iter::repeat(0)).take(count);
        let size = digits.fold(0, |size, digit| 10 * size + i128::from(digit));
        if self.is_negative { -size } else { size }
    }
}

impl Tolerance {
    pub(crate) fn either(error: f64) -> Tolerance {
        Tolerance { absolute: error, relative: error }
    }

    /// Whether a number can be an allowed error.
    pub(crate) fn allows(error: f64) -> bool {
        error.is_finite() && error >= 0.0
    }

    /// Whether both words are numbers, and the second is within the tolerance of the first. The boundary is within.
    pub(super) fn accepts(self, expected: &[u8], found: &[u8]) -> bool {
        let (Some(expected), Some(found)) = (Decimal::parse(expected), Decimal::parse(found)) else { return false };
        if expected == found {
            return true;
        }
        let magnitude = expected.magnitude.max(found.magnitude);
        let [expected, found] = [expected, found].map(|number| number.places_below(magnitude));
        let difference = expected.abs_diff(found).max(1) as f64;
        let unit = 10f64.powi(magnitude.clamp(-400, 400) as i32) / 10f64.powi(PRECISION);
        // The error itself has been rounded to a double.
        let is_within = |size: f64, error: f64| error > 0.0 && size <= error * (1.0 + 1e-13);
        is_within(difference * unit, self.absolute) || is_within(difference / expected.abs() as f64, self.relative)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(error: f64, expected: &str, found: &str) -> bool {
        Tolerance::either(error).accepts(expected.as_bytes(), found.as_bytes())
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative() {
        assert!(accepts(1e-3, "0", "-0.0009") && accepts(1e-3, "1000000", "1.0009e6"));
        for (expected, found) in [("0", "0.002"), ("1", "nan"), ("1e308", "inf"), ("0", "."), ("1", "1e"), ("1", "-1")]
        {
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
        for (expected, found) in [("50000000000000001", "+050000000000000001.00"), ("0", "-0.0"), ("1e3", "1000")] {
            assert!(accepts(0.0, expected, found), "{found}");
        }
        assert!(!accepts(0.0, "1", &format!("1.{}1", "0".repeat(99))));
    }

    #[test]
    fn numbers_that_a_double_cannot_tell_apart_stay_apart() {
        assert!(!accepts(0.0, "0", "1e-400") && !accepts(0.0, "5e16", "50000000000000001"));
        assert!(!accepts(1e-18, "5e16", "50000000000000001") && !accepts(1e-20, "0", "1e-16"));
        assert!(accepts(1e-6, "0", "1e-400") && accepts(1e-6, "1e400", "1.0000001e400"));
        let relative = Tolerance { absolute: 0.0, relative: 1e-6 };
        assert!(!relative.accepts(b"1e-400", b"2e-400") && relative.accepts(b"1e-400", b"1.0000001e-400"));
    }
}
