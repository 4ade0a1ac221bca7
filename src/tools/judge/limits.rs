//! The limits of one case, and how users write them.

use std::time::Duration;

use crate::base::Budget;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Limits {
    pub(crate) time: Option<Duration>,
    pub(crate) memory: Option<u64>,
    pub(crate) states: Option<u64>,
    pub(crate) output: Option<u64>,
}

impl Limits {
    /// Each of these limits, or else the other's.
    pub(crate) fn or(self, other: Limits) -> Limits {
        Limits {
            time: self.time.or(other.time),
            memory: self.memory.or(other.memory),
            states: self.states.or(other.states),
            output: self.output.or(other.output),
        }
    }

    /// A budget whose clock starts now.
    pub(crate) fn budget(&self) -> Budget {
        let budget = Budget::unlimited()
            .with_memory(self.memory.unwrap_or(u64::MAX))
            .with_states(self.states.unwrap_or(u64::MAX));
        match self.time {
            Some(time) => budget.with_time(time),
            None => budget,
        }
    }
}

/// A positive number and the unit after it, in lower case.
fn quantity(text: &str) -> Option<(f64, String)> {
    let (number, unit) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
    Some((number.trim().parse().ok().filter(|&number: &f64| number > 0.0)?, unit.to_ascii_lowercase()))
}

/// `2s`, `500ms`, `1.5m` or `1h`. A bare number is seconds.
pub(crate) fn parse_time(text: &str) -> Result<Duration, String> {
    let seconds = quantity(text).and_then(|(number, unit)| match unit.as_str() {
        "ms" => Some(number / 1000.0),
        "" | "s" | "sec" => Some(number),
        "m" | "min" => Some(number * 60.0),
        "h" => Some(number * 3600.0),
        _ => None,
    });
    seconds
        .filter(|&seconds| seconds < 1e9)
        .map(Duration::from_secs_f64)
        .ok_or("expected a time such as 2s, 500ms or 1.5m".to_string())
}

/// `256M`, `1.5G` or `64KiB`, in powers of 1024. A bare number is mebibytes, as judges state it.
pub(crate) fn parse_size(text: &str) -> Result<u64, String> {
    let bytes = quantity(text).and_then(|(number, unit)| {
        let prefix = unit.strip_suffix("ib").or(unit.strip_suffix('b')).unwrap_or(&unit);
        let power =
            if unit.is_empty() { 2 } else { ["", "k", "m", "g", "t"].iter().position(|&known| known == prefix)? };
        Some(number * 1024f64.powi(power as i32))
    });
    bytes
        .filter(|bytes| (1.0..1e18).contains(bytes))
        .map(|bytes| bytes as u64)
        .ok_or("expected a size such as 256M or 1.5G".to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_read_as_people_write_them() {
        for (text, millis) in [("2s", 2000), ("2", 2000), ("0.5s", 500), ("500ms", 500), ("1.5m", 90_000)] {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(millis)));
        }
        for (text, bytes) in
            [("256M", 256 << 20), ("256", 256 << 20), ("256 MB", 256 << 20), ("1.5GiB", 3 << 29), ("9b", 9)]
        {
            assert_eq!(parse_size(text), Ok(bytes));
        }
        for text in ["", "-1", "0", "fast", "1e400", "NaN", "1x", "99999999999999999999999"] {
            assert!(parse_time(text).is_err() && parse_size(text).is_err(), "{text}");
        }
    }
}
