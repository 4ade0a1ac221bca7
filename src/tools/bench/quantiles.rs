//! Order statistics, which a few runs that the machine disturbed cannot move.

use super::{Interval, Turn};

/// A quantile of some time in these turns; 0 where there are none.
pub(super) fn quantile(turns: &[Turn], share: f64, seconds: impl Fn(&Turn) -> f64) -> f64 {
    Sorted::new(turns.iter().map(seconds)).map_or(0.0, |times| times.quantile(share))
}

/// Some numbers, of which there is at least one, in rising order.
pub(super) struct Sorted(Vec<f64>);

impl Sorted {
    pub(super) fn new(values: impl IntoIterator<Item = f64>) -> Option<Sorted> {
        let mut values = Vec::from_iter(values);
        values.sort_by(f64::total_cmp);
        (!values.is_empty()).then_some(Sorted(values))
    }

    /// The value with this share of the others below it.
    pub(super) fn quantile(&self, share: f64) -> f64 {
        let place = share * (self.0.len() - 1) as f64;
        let below = self.0[place.floor() as usize];
        below + place.fract() * (self.0[place.ceil() as usize] - below)
    }

    pub(super) fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// The sign test's interval, which holds the true median with a confidence of at least 95%, whatever the noise
    /// looks like. It takes six values.
    pub(super) fn median_interval(&self) -> Option<Interval> {
        let count = self.0.len();
        // These are the chances that exactly, and that at most, `outside` values lie below the true median.
        let mut exactly = 0.5f64.powi(count as i32);
        let mut at_most = exactly;
        let mut interval = None;
        for outside in 0..count / 2 {
            if 2.0 * at_most > 0.05 {
                break;
            }
            interval = Some(Interval { low: self.0[outside], high: self.0[count - 1 - outside] });
            exactly *= (count - outside) as f64 / (outside + 1) as f64;
            at_most += exactly;
        }
        interval
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_of_a_median_has_the_ranks_of_the_published_table() {
        let interval = |count: u32| Sorted::new((1..=count).rev().map(f64::from)).unwrap().median_interval();
        assert_eq!(interval(5), None);
        for (count, low, high) in [(6, 1.0, 6.0), (9, 2.0, 8.0), (12, 3.0, 10.0), (16, 4.0, 13.0), (20, 6.0, 15.0)] {
            assert_eq!(interval(count), Some(Interval { low, high }), "{count}");
        }
    }
}
