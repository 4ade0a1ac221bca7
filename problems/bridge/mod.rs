//! Get everyone across a bridge with one torch; one or two cross with it, at the slower one's pace.
//!
//! Moves are weighted. With the people sorted slowest first, a pair costs the time of its lower bit.
//! Input: `N`, then N crossing times.

use std::fmt;

use statewalk::prelude::*;

/// The plugin, and its case: the crossing times, slowest first.
pub struct Bridge(Vec<u32>);

/// Who has yet to cross, and whether the torch is with them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Banks {
    waiting: u16,
    torch_is_near: bool,
}

/// The times of those who walk.
#[derive(Clone, Copy)]
pub struct Walk {
    slower: u32,
    faster: Option<u32>,
    is_across: bool,
}

impl SearchState for Banks {
    type Context = Bridge;
    type Move = Walk;
    type Cost = u32;

    #[inline]
    fn successors(&self, Bridge(times): &Bridge, mut emit: impl FnMut(Walk, Banks, u32)) {
        let is_across = self.torch_is_near;
        let with_torch = low_bits(times.len()) & u64::from(if is_across { self.waiting } else { !self.waiting });
        for slower in ones(with_torch) {
            for faster in ones(with_torch & !low_bits(slower)) {
                let walk = Walk { slower: times[slower], faster: (faster != slower).then(|| times[faster]), is_across };
                let waiting = self.waiting ^ (1 << slower | 1 << faster);
                emit(walk, Banks { waiting, torch_is_near: !is_across }, walk.slower);
            }
        }
    }

    #[inline]
    fn is_goal(&self, _: &Bridge) -> bool {
        self.waiting == 0
    }
}

/// At best the slowest cross in pairs, the two fastest are every other pair, and the fastest makes every trip back.
fn in_pairs(banks: &Banks, Bridge(times): &Bridge) -> u64 {
    let fastest = |place: usize| u64::from(times[times.len().saturating_sub(place)]);
    let waiting = banks.waiting.count_ones() as usize;
    let mut slowest = ones(banks.waiting.into()).step_by(2).map(|person| u64::from(times[person]));
    let pairs = waiting.saturating_sub(banks.torch_is_near.into());
    let returns = pairs.saturating_sub(banks.torch_is_near.into());
    let across: u64 = (0..pairs).map(|_| slowest.next().unwrap_or(0).max(fastest(2))).sum();
    across + slowest.sum::<u64>() + returns as u64 * fastest(1)
}

impl fmt::Display for Walk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let way = if self.is_across { "across" } else { "back" };
        match self.faster {
            Some(faster) => write!(f, "{faster} and {} {way}", self.slower),
            None => write!(f, "{} {way}", self.slower),
        }
    }
}

impl Bridge {
    fn draw(&self, banks: &Banks) -> Picture {
        let bank = |near: bool| if near { 0 } else { 2 };
        Picture::new(3, self.0.len() + 1, |at| match self.0.get(at.col) {
            _ if at.row == 1 => Paint::Blue.cell('~'),
            Some(time) if at.row == bank(banks.waiting >> at.col & 1 == 1) => Paint::Green.cell(time),
            None if at.row == bank(banks.torch_is_near) => Paint::Yellow.cell('*'),
            _ => Cell::default(),
        })
    }
}

impl SearchProblem for Bridge {
    type Case = Bridge;
    type State = Banks;

    fn about() -> About {
        About::new("bridge", "Least time to get everyone over a bridge with one torch")
            .format("`N`, then N crossing times", "the least total time")
            .samples(samples!["even-pace", "four"])
    }

    fn read(input: &mut impl Source) -> Result<Bridge, InputError> {
        input.ignore_line_breaks();
        let count = input.len("N", 1..=16)?;
        input.end_line()?;
        let mut times: Vec<u32> = input.line("time", count, 1..=1_000_000_000)?;
        times.sort_unstable_by(|a, b| b.cmp(a));
        Ok(Bridge(times))
    }

    fn starts(bridge: &Bridge) -> (Vec<Banks>, &Bridge) {
        (vec![Banks { waiting: low_bits(bridge.0.len()) as u16, torch_is_near: true }], bridge)
    }

    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan.heuristic("pairs", in_pairs).draw(Bridge::draw)
    }
}
