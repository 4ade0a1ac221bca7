//! Counting on brackets in one array, in place (after Iwashita, Nakazawa, Kawahara, Uno and Minato, 2013).
//!
//! A frontier is a mask of the places that have a plug, and a balanced word of as many brackets. Each mask has a run of
//! counts, one for each word. A cell changes two bits of a mask, so it mixes the runs in pairs: one plug that moves keeps
//! its word, and two that open or join change it by a small table. Runs that no figure has reached are skipped.
//!
//! A path is counted as a cycle that closes outside the grid. It enters from above and leaves below, and a plug to the
//! left of all places stands for the way back.

use std::sync::Mutex;

use super::Figure;
use super::board::Board;
use super::dyck::{Changes, catalan, changes};
use crate::base::{Budget, Lease, Stop, accelerated, share_out};
use crate::kit::Point;

/// The numbers to count in. The default value is 0.
pub(super) trait Arithmetic: Sync {
    type Value: Copy + Default + Send;
    const ONE: Self::Value;
    fn add(&self, a: Self::Value, b: Self::Value) -> Self::Value;
}

/// What may happen at a cell.
#[derive(Clone, Copy)]
struct Rule {
    /// The first of its two places.
    place: u8,
    /// Bit `4 * plugs_in + plugs_out`.
    allowed: u16,
    /// Whether all later cells may be left out, so that a cycle may close here.
    may_close: bool,
}

impl Rule {
    #[inline(always)]
    fn allows(self, plugs_in: usize, plugs_out: usize) -> bool {
        self.allowed >> (4 * plugs_in + plugs_out) & 1 == 1
    }
}

/// The runs of all masks that share their high bits. One thread works on it at a time.
struct Chunk<V> {
    counts: Vec<V>,
    /// By a mask's low bits. The counts of a run that is not reached are stale.
    is_reached: Vec<bool>,
}

struct Run<'a, V> {
    counts: &'a mut [V],
    is_reached: &'a mut bool,
}

pub(super) struct Ranking {
    rules: Vec<Rule>,
    /// The plug of a path at its start and at its end, each as a mask. They are 0 for a cycle.
    ends: [usize; 2],
    /// 1 for a path, which has that one bracket outside all places.
    outside: usize,
    low_bits: usize,
    high_bits: usize,
    /// Where each run begins in its chunk, by the number of high bits that are set and by the low bits.
    starts: Vec<Vec<usize>>,
    changes: Vec<Vec<Changes>>,
    _lease: Lease,
}

/// The cells at which a path enters from above and leaves below; `None` for a cycle.
pub(super) fn ends(board: &Board) -> Result<Option<[Point; 2]>, Stop> {
    match board.figure {
        _ if board.cols > 30 => Err(Stop::capacity("brackets are ranked on a side of up to 30 cells")),
        Figure::Cycle => Ok(None),
        Figure::Path(first, last) if first.row.abs_diff(last.row) + 1 == board.rows => {
            Ok(Some(if first.row == 0 { [first, last] } else { [last, first] }))
        }
        _ => Err(Stop::capacity("brackets are ranked for a cycle, or for a path from one short side to the other")),
    }
}

fn rules(board: &Board, ends: Option<[Point; 2]>) -> Vec<Rule> {
    let mut may_close = ends.is_none();
    let mut rules = Vec::with_capacity(board.cells());
    for step in (0..board.cells()).rev() {
        let plugs = board.plugs(step);
        // The first row is swept to the right, so that its plugs from above are their cells' second.
        let from_above = if ends.is_some_and(|ends| ends[0] == plugs.at) { 2 } else { 0 };
        let to_below = if ends.is_some_and(|ends| ends[1] == plugs.at) { 1 << (plugs.at.row % 2) } else { 0 };
        let mut rule = Rule { place: plugs.at.col as u8, allowed: 0, may_close };
        for (plugs_in, plugs_out) in (0..16).map(|both| (both / 4, both % 4)) {
            if plugs.gains[plugs_in][plugs_out].is_some() && plugs_in & from_above == 0 {
                rule.allowed |= 1 << (4 * (plugs_in | from_above) + (plugs_out | to_below));
            }
        }
        may_close &= rule.allows(0, 0);
        rules.push(rule);
    }
    rules.reverse();
    rules
}

/// The counts in the run of a mask with so many brackets.
fn run_len(brackets: usize) -> u64 {
    if brackets % 2 == 0 { catalan(brackets / 2) } else { 0 }
}

impl Ranking {
    /// Reserves the memory for counts of so many bytes too.
    pub(super) fn new(board: &Board, count_bytes: u64, budget: &Budget) -> Result<Ranking, Stop> {
        let ends = ends(board)?;
        let outside = usize::from(ends.is_some());
        let places = board.cols + 1;
        let pairs = (places + outside) / 2;
        let mut masks = 1;
        let mut counts = 0;
        for plugs in 0..=places {
            counts += masks * run_len(plugs + outside);
            masks = masks * (places - plugs) as u64 / (plugs + 1) as u64;
        }
        let high_bits = places.saturating_sub(12).min(8);
        let low_bits = places - high_bits;
        let tables = 32 * pairs as u64 * catalan(pairs) + ((8 * (high_bits as u64 + 1)) << low_bits) + (1 << places);
        let rule_bytes = (board.cells() as u64).saturating_mul(std::mem::size_of::<Rule>() as u64);
        let lease = budget.reserve((counts * count_bytes + tables).saturating_add(rule_bytes))?;

        let lens = Vec::from_iter((0..=places).map(|plugs| run_len(plugs + outside) as usize));
        let starts = (0..=high_bits).map(|high_plugs| {
            let mut starts = vec![0];
            for low in 0..1usize << low_bits {
                starts.push(starts[low] + lens[high_plugs + low.count_ones() as usize]);
            }
            starts
        });
        Ok(Ranking {
            rules: rules(board, ends),
            ends: ends.map_or([0; 2], |[first, last]| [2 << first.col, 1 << (last.col + last.row % 2)]),
            outside,
            low_bits,
            high_bits,
            starts: starts.collect(),
            changes: changes(pairs, budget)?,
            _lease: lease,
        })
    }

    /// The bits of a mask that choose its chunk, and the others.
    #[inline(always)]
    fn split(&self, mask: usize) -> (usize, usize) {
        (mask >> self.low_bits, mask & ((1 << self.low_bits) - 1))
    }

    #[inline(always)]
    fn run<'c, V>(&self, chunk: &'c mut Chunk<V>, mask: usize) -> Run<'c, V> {
        let (high, low) = self.split(mask);
        let starts = &self.starts[high.count_ones() as usize];
        Run { counts: &mut chunk.counts[starts[low]..starts[low + 1]], is_reached: &mut chunk.is_reached[low] }
    }

    /// The runs of two masks of one chunk, the lesser first.
    #[inline(always)]
    fn runs<'c, V>(&self, chunk: &'c mut Chunk<V>, masks: [usize; 2]) -> [Run<'c, V>; 2] {
        let starts = &self.starts[self.split(masks[0]).0.count_ones() as usize];
        let [low, other_low] = [self.split(masks[0]).1, self.split(masks[1]).1];
        let (counts, later_counts) = chunk.counts[..starts[other_low + 1]].split_at_mut(starts[other_low]);
        let (flags, later_flags) = chunk.is_reached.split_at_mut(other_low);
        [
            Run { counts: &mut counts[starts[low]..starts[low + 1]], is_reached: &mut flags[low] },
            Run { counts: later_counts, is_reached: &mut later_flags[0] },
        ]
    }

    /// Applies a rule to the masks of a chunk that lack the rule's second place, each with its partner: the mask that
    /// differs in both places. That is in the other chunk, if one is given. Gives the cycles that close, and the work.
    #[inline(always)]
    fn apply<A: Arithmetic>(
        &self,
        rule: Rule,
        high: usize,
        chunk: &mut Chunk<A::Value>,
        mut other: Option<&mut Chunk<A::Value>>,
        arithmetic: &A,
    ) -> (A::Value, u64) {
        let place = usize::from(rule.place);
        let mut closed = A::Value::default();
        let mut work = 0;
        let second_place = self.split(2 << place).1;
        let mut low = 0;
        while low < 1 << self.low_bits {
            let mask = high << self.low_bits | low;
            let partner = mask ^ 3 << place;
            // The carry passes over the second place, so that it stays clear.
            low = ((low | second_place) + 1) & !second_place;
            let partner_flags = &other.as_deref().unwrap_or(chunk).is_reached;
            if !(chunk.is_reached[self.split(mask).1] | partner_flags[self.split(partner).1]) {
                continue;
            }
            let runs = match &mut other {
                Some(other) => [self.run(chunk, mask), self.run(other, partner)],
                None => self.runs(chunk, [mask, partner]),
            };
            work += (runs[0].counts.len() + runs[1].counts.len()) as u64;
            if mask >> place & 1 == 1 {
                move_plug(rule, runs, arithmetic);
                continue;
            }
            if mask == 0 && rule.may_close && rule.allows(3, 0) && *runs[1].is_reached {
                closed = runs[1].counts[0];
            }
            let pairs = (partner.count_ones() as usize + self.outside) / 2;
            let index = (mask & !(usize::MAX << place)).count_ones() as usize + self.outside;
            open_and_join(rule, runs, &self.changes[pairs][index], arithmetic);
        }
        (closed, work)
    }

    /// The number of figures.
    pub(super) fn count<A: Arithmetic>(&self, arithmetic: &A, budget: &Budget) -> Result<A::Value, Stop> {
        let chunk = |high: usize| {
            budget.spend(0)?;
            let counts = vec![A::Value::default(); self.starts[high.count_ones() as usize][1 << self.low_bits]];
            Ok(Mutex::new(Chunk { counts, is_reached: vec![false; 1 << self.low_bits] }))
        };
        let chunks = (0..1 << self.high_bits).map(chunk).collect::<Result<Vec<_>, Stop>>()?;
        let lock = |high: usize| crate::base::lock(&chunks[high]);
        let [start, end] = self.ends;
        {
            let mut chunk = lock(self.split(start).0);
            let run = self.run(&mut chunk, start);
            run.counts[0] = A::ONE;
            *run.is_reached = true;
        }
        let mut total = A::Value::default();
        let mut done = 0;
        let high_bits_of = |rule: &Rule| self.split(3 << rule.place).0;
        while let Some(rule) = self.rules.get(done) {
            budget.reach(done as u64);
            // Cells that keep to the low bits are taken together, while a chunk is in the cache.
            let changed = high_bits_of(rule);
            let together = self.rules[done..].iter().take(64).take_while(|rule| high_bits_of(rule) == 0).count();
            let rules = &self.rules[done..][..together.max(1)];
            let second_place = self.split(2 << rule.place).0;
            let highs = Vec::from_iter((0..chunks.len()).rev().filter(|high| high & second_place == 0));
            let closed = share_out(highs.len(), highs.len() > 1, &|task| {
                let high = highs[task];
                let mut chunk = lock(high);
                let mut other = (changed != 0).then(|| lock(high ^ changed));
                let mut sum = A::Value::default();
                for &rule in rules {
                    let (closed, work) = accelerated(
                        #[inline(always)]
                        || self.apply(rule, high, &mut chunk, other.as_deref_mut(), arithmetic),
                    );
                    sum = arithmetic.add(sum, closed);
                    budget.count(work);
                }
                budget.spend(0).map(|()| sum)
            })?;
            total = closed.into_iter().fold(total, |total, closed| arithmetic.add(total, closed));
            done += rules.len();
        }
        let mut chunk = lock(self.split(end).0);
        let run = self.run(&mut chunk, end);
        Ok(if self.outside == 1 && *run.is_reached { run.counts[0] } else { total })
    }
}

/// For the runs that have a plug in just the first place, and in just the second.
#[inline(always)]
fn move_plug<A: Arithmetic>(rule: Rule, [first, second]: [Run<A::Value>; 2], arithmetic: &A) {
    let sources =
        |plugs_out| [*first.is_reached && rule.allows(1, plugs_out), *second.is_reached && rule.allows(2, plugs_out)];
    let [to_first, to_second] = [sources(1), sources(2)];
    let kept = |count: A::Value, is_kept: bool| if is_kept { count } else { A::Value::default() };
    for (one, other) in first.counts.iter_mut().zip(second.counts) {
        let sum = |sources: [bool; 2]| arithmetic.add(kept(*one, sources[0]), kept(*other, sources[1]));
        (*one, *other) = (sum(to_first), sum(to_second));
    }
    *first.is_reached = to_first[0] || to_first[1];
    *second.is_reached = to_second[0] || to_second[1];
}

/// For the runs that have no plug in the two places, and that have both.
#[inline(always)]
fn open_and_join<A: Arithmetic>(rule: Rule, [none, both]: [Run<A::Value>; 2], changes: &Changes, arithmetic: &A) {
    let opens = *none.is_reached && rule.allows(0, 3);
    let stays = *none.is_reached && rule.allows(0, 0);
    let joins = *both.is_reached && rule.allows(3, 0) && !changes.joined.is_empty();
    // The words that are opened and those that are joined are all the longer ones, each once.
    if opens {
        changes.opened.iter().zip(&*none.counts).for_each(|(&rank, &count)| both.counts[rank as usize] = count);
    }
    if joins {
        if !stays {
            none.counts.fill(A::Value::default());
        }
        for &[longer, shorter] in &changes.joined {
            let sum = &mut none.counts[shorter as usize];
            *sum = arithmetic.add(*sum, std::mem::take(&mut both.counts[longer as usize]));
        }
    } else if opens {
        changes.joined.iter().for_each(|&[longer, _]| both.counts[longer as usize] = A::Value::default());
    }
    *none.is_reached = stays || joins;
    *both.is_reached = opens;
}
