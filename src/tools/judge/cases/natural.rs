//! The order in which people count: `2` before `10`.

use std::ops::Range;

/// Puts names in natural order. Names that tie, like `1` and `01`, go by their bytes; equal ones stay as they came.
#[derive(Default)]
pub(crate) struct Ranking {
    /// For each name a key whose byte order is the natural order, all in one list.
    keys: Vec<u8>,
    spans: Vec<Range<usize>>,
}

impl Ranking {
    pub(crate) fn push(&mut self, name: &[u8]) {
        let start = self.keys.len();
        write_key(name, &mut self.keys);
        self.spans.push(start..self.keys.len());
    }

    /// The place at which each name was pushed, least name first.
    pub(super) fn places(&self) -> Vec<usize> {
        // The first bytes of two keys, as numbers, mostly decide.
        let head = |key: &[u8]| u64::from_be_bytes(std::array::from_fn(|at| key.get(at).copied().unwrap_or(0)));
        let key = |place: usize| &self.keys[self.spans[place].clone()];
        let mut entries = Vec::from_iter((0..self.spans.len()).map(|place| (head(key(place)), place)));
        entries.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| (key(a.1), a.1).cmp(&(key(b.1), b.1))));
        entries.into_iter().map(|entry| entry.1).collect()
    }
}

fn write_key(name: &[u8], key: &mut Vec<u8>) {
    for run in name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            // A longer number is a larger one, so its length goes first.
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.extend([b'0', digits.len().min(255) as u8]);
            key.extend(digits);
        } else {
            // A folder's files stay together, before any longer name.
            key.extend(run.iter().map(|&byte| if byte == b'/' { 1 } else { byte.to_ascii_lowercase() }));
        }
    }
    key.push(0);
    key.extend(name);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let sorted = ["01.in", "1.in", "2.in", "10.in", "99999999999999999999999.in", "a2b3", "A2b10", "a10b1", "b"];
        for folder in ["", "a folder whose name is longer than a key's head/"] {
            let mut ranking = Ranking::default();
            sorted.iter().rev().for_each(|name| ranking.push(format!("{folder}{name}").as_bytes()));
            assert!(ranking.places().into_iter().eq((0..sorted.len()).rev()));
        }
    }
}
