//! Alpha-beta with null windows: each search only tells whether the score is above a bar.

use std::mem::size_of;

use super::transpositions::Table;
use crate::base::{Budget, HashSet, Lease, Stop, accelerated, hashed_heap_bytes};
use crate::game::model::{MOST_SCORE, checked, cycle_at};
use crate::game::verify::BoundsWatch;
use crate::game::{GameState, Play, Transpositions, Turn};

#[derive(Clone)]
struct Child<G> {
    position: G,
    hash: u64,
    turn: Turn,
    promise: u32,
}

/// A position whose moves are being tried.
struct Frame<G> {
    node: Child<G>,
    bar: i64,
    /// What was known of its score before.
    bounds: [i64; 2],
    best: i64,
    /// The waiting children from this place on are its own, the most promising last.
    first_child: usize,
}

struct Search<'a, G: GameState> {
    table: &'a mut Table<G>,
    cx: &'a G::Context,
    budget: &'a Budget,
    frames: Vec<Frame<G>>,
    waiting: Vec<Child<G>>,
    /// At this depth, the stack is paid for again and searched for a cycle.
    next_check: usize,
    lease: Lease,
    watch: BoundsWatch,
}

/// The bar for the position after a move, which it must pass, or not pass, for the move to pass this one.
#[inline(always)]
pub(crate) fn bar_after(turn: Turn, bar: i64) -> Result<i64, Stop> {
    let rest = checked(bar.saturating_sub(turn.gain))?;
    Ok(if turn.moves_again { rest } else { -rest - 1 })
}

impl<G: GameState> Search<'_, G> {
    #[cold]
    fn check_stack(&mut self) -> Result<(), Stop> {
        let heap = hashed_heap_bytes(&self.frames[0].node.position);
        let entries = (self.frames.len() + self.waiting.len()) as u64;
        self.lease.grow(entries * (size_of::<Frame<G>>() as u64 + heap))?;
        self.next_check *= 2;
        let mut seen = HashSet::<&G>::default();
        for position in self.frames.iter().map(|frame| &frame.node.position) {
            if !seen.insert(position) {
                return Err(cycle_at(position));
            }
        }
        Ok(())
    }

    /// Settles a position at once, with a bound on the right side of the bar; or else makes it the top frame.
    #[inline(always)]
    fn enter(&mut self, node: Child<G>, bar: i64) -> Result<Option<i64>, Stop> {
        let (lower, upper) = node.position.bounds(self.cx).into_inner();
        if lower > bar || upper <= bar {
            return checked(if lower > bar { lower } else { upper }).map(Some);
        }
        let [known_lower, known_upper] = self.table.bounds(&node.position, node.hash);
        if known_lower > bar || known_upper <= bar {
            return Ok(Some(if known_lower > bar { known_lower } else { known_upper }));
        }
        let Search { table, waiting, .. } = self;
        let first_child = waiting.len();
        node.position.good_moves(
            self.cx,
            #[inline(always)]
            |position, turn, promise| {
                let child = Child { hash: table.hash_of(&position), position, turn, promise };
                let mut place = waiting.len();
                waiting.push(child.clone());
                while place > first_child && waiting[place - 1].promise >= promise {
                    waiting[place] = waiting[place - 1].clone();
                    place -= 1;
                }
                waiting[place] = child;
            },
        );
        if waiting.len() == first_child {
            return checked(node.position.score(self.cx)).map(Some);
        }
        let bounds = [known_lower, known_upper];
        self.frames.push(Frame { node, bar, bounds, best: i64::MIN, first_child });
        if self.frames.len() == self.next_check {
            self.check_stack()?;
        }
        Ok(None)
    }

    /// A lower bound on the score if that is above the bar, and else an upper one.
    #[inline(always)]
    fn test(&mut self, start: &G, mut bar: i64) -> Result<i64, Stop> {
        let budget = self.budget;
        let mut meter = budget.meter();
        let mut node =
            Child { hash: self.table.hash_of(start), position: start.clone(), turn: Turn::AGAIN, promise: 0 };
        loop {
            meter.tick(1)?;
            self.watch.visit(&node.position, bar, self.cx, self.table)?;
            let mut turn = node.turn;
            let mut settled = self.enter(node, bar)?;
            while let Some(bound) = settled.take() {
                let Some(frame) = self.frames.last_mut() else { return Ok(bound) };
                frame.best = frame.best.max(turn.worth(bound)?);
                if frame.best > frame.bar || self.waiting.len() == frame.first_child {
                    let Frame { node, bar, mut bounds, best, first_child } = self.frames.pop().expect("it is there");
                    self.waiting.truncate(first_child);
                    self.watch.leave(&node.position, bar, best, self.cx, self.table)?;
                    // A result above the bar is a lower bound, and any other is an upper one.
                    bounds[usize::from(best <= bar)] = best;
                    self.table.store(node.position, node.hash, bounds, budget);
                    turn = node.turn;
                    settled = Some(best);
                }
            }
            node = self.waiting.pop().expect("the top frame has children left");
            bar = bar_after(node.turn, self.frames[self.frames.len() - 1].bar)?;
        }
    }

    fn score(&mut self, start: &G) -> Result<i64, Stop> {
        let (lower, upper) = start.bounds(self.cx).into_inner();
        let mut lower = lower.max(-MOST_SCORE);
        let mut upper = upper.min(MOST_SCORE);
        let mut last = 0.clamp(lower.min(upper), upper);
        let mut stride = 32i64;
        while lower < upper {
            // A bar that is far from a draw tends to be settled by a short search, so those are tried first. Where the
            // bounds say little, the bars spread out from the last result.
            let middle = lower + (upper - lower) / 2;
            let bar = if middle <= 0 { middle.min(lower / 2) } else { middle.max(upper / 2) };
            let bar = bar.clamp(last.saturating_sub(stride), last.saturating_add(stride)).clamp(lower, upper - 1);
            stride = stride.saturating_mul(4);
            last = accelerated(
                #[inline(always)]
                || self.test(start, bar),
            )?;
            if last > bar {
                lower = last;
            } else {
                upper = last;
            }
        }
        if lower == upper {
            return Ok(lower);
        }
        let finding =
            format!("by the `bounds` at and after {start:?}, it is worth at least {lower} and at most {upper}");
        Err(Stop::broken(finding, "--verify-all looks for the position whose bounds are too narrow"))
    }
}

/// A position's exact value, without most of the positions that it leads to.
///
/// Needs a game that cannot repeat a position: one whose search would not end is refused with
/// [`Reason::Capacity`](crate::Reason). It is as fast as the model's [`bounds`](GameState::bounds) and
/// [`good_moves`](GameState::good_moves) make it, and keeps only the table and one line. [`GameState`] has an example.
pub fn alpha_beta<G: GameState>(
    start: G,
    cx: &G::Context,
    transpositions: &Transpositions<G>,
    budget: &Budget,
) -> Result<Play<G>, Stop> {
    transpositions.specimens.verify(&start, cx, budget)?;
    let watch = BoundsWatch::new(&start, cx, budget)?;
    transpositions.with_table(&start.clone(), budget, |table| {
        let lease = budget.empty_lease();
        let mut search =
            Search { table, cx, budget, frames: Vec::new(), waiting: Vec::new(), next_check: 128, lease, watch };
        Play::new(start, cx, &mut |position| search.score(position).map(Into::into), budget)
    })
}
