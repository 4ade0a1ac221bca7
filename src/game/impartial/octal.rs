//! Octal games: heaps from which a move takes tokens, and may leave the rest in two.

use std::fmt;

use super::grundy::worth;
use crate::base::{Budget, LeasedVec, Stop, accelerated};
use crate::game::{Impartial, Play, Ply, Sum};

/// Each heap's value takes time in proportion to its size, so none is found for a larger one without a period.
const MOST_HEAPS: u64 = 1 << 16;

/// The rules of an octal game. Digit `k` of its code says what a move that takes `k` tokens from a heap may leave: 1 for
/// nothing, plus 2 for one heap, plus 4 for two. Kayles is `0.77`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Octal {
    digits: Vec<u8>,
}

/// A heap of so many tokens in an [`Octal`] game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Heap(pub u64);

/// A move in an [`Octal`] game. It prints as `7 -> 2 + 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Take {
    heap: u64,
    /// 0 for no heap.
    left: [u64; 2],
}

impl Take {
    /// The size of the heap that the move takes from.
    pub fn heap(&self) -> u64 {
        self.heap
    }

    /// The heaps that it leaves: none, one or two.
    pub fn left(&self) -> impl Iterator<Item = u64> {
        IntoIterator::into_iter(self.left).filter(|&tokens| tokens > 0)
    }
}

impl fmt::Display for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.left {
            [0, rest] => write!(f, "{} -> {rest}", self.heap),
            [smaller, rest] => write!(f, "{} -> {smaller} + {rest}", self.heap),
        }
    }
}

impl Octal {
    /// The game of these digits, the one before the point first. `None` unless that is 0 or 4, and the others are octal.
    pub fn new(digits: &[u8]) -> Option<Octal> {
        let len = digits.iter().rposition(|&digit| digit > 0).map_or(1, |last| last + 1);
        let is_octal = matches!(digits.first(), Some(0 | 4)) && digits.iter().all(|&digit| digit < 8);
        is_octal.then(|| Octal { digits: digits[..len].to_vec() })
    }

    /// The moves from a heap, but of those that leave two only the ones whose smaller heap has at most
    /// `most_smaller` tokens.
    fn takes(&self, heap: u64, most_smaller: u64, mut emit: impl FnMut(Take)) {
        for (rest, digit) in (0..=heap).rev().zip(&self.digits) {
            if digit & if rest == 0 { 1 } else { 2 } != 0 {
                emit(Take { heap, left: [0, rest] });
            }
            if digit & 4 != 0 {
                (1..=most_smaller.min(rest / 2))
                    .for_each(|smaller| emit(Take { heap, left: [smaller, rest - smaller] }));
            }
        }
    }
}

impl Take {
    fn with_heaps<T>(self, look: impl FnOnce(&[Heap]) -> T) -> T {
        look(&self.left.map(Heap)[self.left.iter().filter(|&&tokens| tokens == 0).count()..])
    }
}

impl Impartial for Heap {
    type Context = Octal;
    type Move = Take;

    #[inline]
    fn options(&self, game: &Octal, mut emit: impl FnMut(Take, &[Heap])) {
        game.takes(self.0, u64::MAX, |take| take.with_heaps(|heaps| emit(take, heaps)));
    }
}

/// The Grundy values of an [`Octal`] game's heaps: of all, once the Guy-Smith theorem has proved their period.
///
/// ```
/// use statewalk::Budget;
/// use statewalk::game::{Octal, OctalValues};
///
/// let kayles = Octal::new(&[0, 7, 7]).unwrap();
/// let values = OctalValues::up_to(&kayles, u64::MAX, &Budget::unlimited())?;
/// assert_eq!(values.period(), Some((71, 12)));
/// assert_eq!(values.value(12 * 10u64.pow(17) + 1), Some(1));
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub struct OctalValues {
    game: Octal,
    values: LeasedVec<u32>,
    period: Option<(u64, u64)>,
}

impl Sum<Heap> {
    pub(crate) fn largest_heap(&self) -> u64 {
        self.0.iter().max().map_or(0, |heap| heap.0)
    }
}

impl OctalValues {
    /// The values up to this heap, or until their period is proved. Without one, a heap above 65,536 is refused.
    pub fn up_to(game: &Octal, heap: u64, budget: &Budget) -> Result<OctalValues, Stop> {
        let mut known = OctalValues { game: game.clone(), values: LeasedVec::new(budget), period: None };
        // For each value, this holds one more than the last heap that had an option of it.
        let mut last_met = vec![0; 2];
        let mut meter = budget.meter();
        while known.period.is_none() && known.values.len() as u64 <= heap {
            let next = known.values.len() as u64;
            if next > MOST_HEAPS {
                let why =
                    format!("no period is proved by the heaps up to {MOST_HEAPS}, and so one of {heap} has no value");
                return Err(Stop::capacity(why));
            }
            meter.tick(1)?;
            let values = &known.values;
            accelerated(
                #[inline(always)]
                || {
                    game.takes(next, u64::MAX, |Take { left, .. }| {
                        let value = |tokens: u64| values.get(tokens as usize).copied().unwrap_or(0);
                        last_met[(value(left[0]) ^ value(left[1])) as usize] = next as u32 + 1;
                    })
                },
            );
            let value = last_met.iter().take_while(|&&met| met == next as u32 + 1).count();
            last_met.resize(last_met.len().max((value + 1).next_power_of_two()), 0);
            known.values.push(value as u32)?;
            if next.is_power_of_two() {
                known.period = known.proved_period();
            }
        }
        if let Some((first, period)) = known.period {
            budget.note("period", || format!("{period}, from a heap of {first} on"));
        }
        Ok(known)
    }

    /// If heaps `n` and `n + p` have the same value for all `n` from `first` to below `2 * first + p + t`, where `t` is the
    /// most that a move takes, they do for all greater `n` too (Guy and Smith, 1956).
    fn proved_period(&self) -> Option<(u64, u64)> {
        let values = &self.values;
        (1..values.len() / 2).find_map(|period| {
            let last_mismatch = (1..values.len() - period).rfind(|&heap| values[heap] != values[heap + period]);
            let first = last_mismatch.unwrap_or(0) + 1;
            (2 * (first + period) + self.game.digits.len() - 1 <= values.len()).then_some((first as u64, period as u64))
        })
    }

    /// The first heap from which the values repeat, and their period, if that has been proved.
    pub fn period(&self) -> Option<(u64, u64)> {
        self.period
    }

    /// `None` for a heap beyond those that were asked for, unless there is a period.
    pub fn value(&self, heap: u64) -> Option<u64> {
        let like = self
            .period
            .filter(|&(first, _)| heap > first)
            .map_or(heap, |(first, period)| first + (heap - first) % period);
        self.values.get(usize::try_from(like).ok()?).map(|&value| value.into())
    }

    fn sum(&self, heaps: &[Heap]) -> Result<u64, Stop> {
        let value = |heap: &Heap| self.value(heap.0).ok_or_else(|| Stop::capacity("a heap is beyond the known values"));
        heaps.iter().try_fold(0, |sum, heap| Ok(sum ^ value(heap)?))
    }

    /// A move that wins a sum of heaps, if there is one, and the place of the heap in which it is made.
    pub fn winning_move(&self, heaps: &[Heap]) -> Result<Option<(usize, Take)>, Stop> {
        let total = self.sum(heaps)?;
        // Beyond a whole period, a smaller heap gives no new values.
        let most_smaller = self.period.map_or(u64::MAX, |(first, period)| first + period);
        let mut found = None;
        for (place, heap) in heaps.iter().enumerate() {
            let value = self.sum(&[*heap])?;
            if found.is_none() && value ^ total < value {
                self.game.takes(heap.0, most_smaller, |take| {
                    let wins = take.with_heaps(|left| self.sum(left)) == Ok(value ^ total);
                    if wins {
                        found.get_or_insert((place, take));
                    }
                });
            }
        }
        Ok(found)
    }

    /// Who wins a sum, with the value of each heap. Above 1,000 tokens in all, its line is only a winning move.
    pub fn play(&self, start: Sum<Heap>, budget: &Budget) -> Result<Play<Sum<Heap>>, Stop> {
        let grundy_values = start.0.iter().map(|&heap| self.sum(&[heap])).collect::<Result<_, _>>()?;
        if start.0.iter().fold(0, |tokens, heap| heap.0.saturating_add(tokens)) <= 1000 {
            let play = Play::new(start, &self.game, &mut |sum| self.sum(&sum.0).map(worth), budget)?;
            return Ok(Play { grundy_values, ..play });
        }
        let mut play = Play { grundy_values, ..Play::worth(worth(self.sum(&start.0)?)) };
        if !budget.wants_witness() {
            return Ok(play);
        }
        if let Some((place, step)) = self.winning_move(&start.0)? {
            let position = step.with_heaps(|left| start.replacing(place, left));
            play.line.push(Ply { played: step, position, value: play.value, is_first_player: true });
        }
        Ok(play)
    }
}
