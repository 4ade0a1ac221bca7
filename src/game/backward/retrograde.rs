//! Retrograde analysis over numbered positions, on every core. It is compiled once for all models.
//!
//! Round `d` decides the positions that are `d` plies from the end. It looks only at what earlier rounds have decided, so
//! no result depends on the threads. Each candidate is weighed by its own moves, and so a symmetry needs no care.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use crate::base::{Bits, Budget, Lease, LeasedVec, Stop, share_out};
use crate::game::{GameState, Turn, Value};

const POSITIONS_PER_TASK: usize = 4096;

/// A move: the number of the position that it leads to, times two, plus one if the mover moves again.
pub(crate) type Edge = u64;

/// A game's positions, by their numbers.
pub(crate) trait Positions: Sync {
    fn count(&self) -> u64;

    /// Leaves out of a list the numbers that stand for no position.
    fn keep_real(&self, _numbers: &mut Vec<u64>) {}

    /// A finished game's score, or else `None`.
    fn ending(&self, number: u64) -> Result<Option<i64>, Stop>;

    fn moves(&self, number: u64, edges: &mut Vec<Edge>) -> Result<(), Stop>;

    fn has_parents(&self) -> bool;

    /// Adds at least the positions that have a move to one of these.
    fn parents(&self, numbers: &[u64], parents: &mut Vec<u64>) -> Result<(), Stop>;
}

#[cold]
fn only_wins_and_losses(found: String) -> Stop {
    Stop::capacity(format!("retrograde analysis takes games that end in 1, 0 or -1, and have no gains, but {found}"))
}

/// 1 if the mover moves again.
#[inline(always)]
pub(crate) fn edge_bit(turn: Turn) -> Result<Edge, Stop> {
    if turn.gain == 0 {
        Ok(turn.moves_again.into())
    } else {
        Err(only_wins_and_losses(format!("a move gains {}", turn.gain)))
    }
}

pub(crate) fn final_score<G: GameState>(position: &G, cx: &G::Context) -> Result<i64, Stop> {
    match position.score(cx) {
        score @ -1..=1 => Ok(score),
        score => Err(only_wins_and_losses(format!("{position:?} scores {score}"))),
    }
}

/// An entry is 0 for a draw, `2 * plies + 1` for a win, and `2 * plies + 2` for a loss.
pub(crate) fn value_of(entry: u32) -> Value {
    match entry.checked_sub(1) {
        None => Value::from(0),
        Some(code) => Value { score: if code % 2 == 0 { 1 } else { -1 }, plies: Some((code / 2).into()) },
    }
}

struct Analysis<'a> {
    positions: &'a dyn Positions,
    entries: LeasedVec<AtomicU32>,
    /// A bit for each position that a thread has taken up in this round.
    claimed: Bits<AtomicUsize>,
    budget: &'a Budget,
}

/// What a task has looked at.
struct Findings {
    decided: Vec<u64>,
    undecided: Vec<u64>,
    _lease: Lease,
}

impl Analysis<'_> {
    /// Stores the entry of each position that has one. A finished draw is neither decided nor undecided.
    fn decide(
        &self,
        numbers: &[u64],
        mut entry_of: impl FnMut(u64) -> Result<Option<u32>, Stop>,
    ) -> Result<Findings, Stop> {
        self.budget.spend(numbers.len() as u64)?;
        let lease = self.budget.reserve_for::<u64>(2 * numbers.len() as u64)?;
        let mut findings = Findings { decided: Vec::new(), undecided: Vec::new(), _lease: lease };
        for &number in numbers {
            match entry_of(number)? {
                None => findings.undecided.push(number),
                Some(0) => {}
                Some(entry) => {
                    self.entries[number as usize].store(entry, Relaxed);
                    findings.decided.push(number);
                }
            }
        }
        Ok(findings)
    }

    /// Decides the finished games among a task's numbers.
    fn endings(&self, task: usize) -> Result<Findings, Stop> {
        let first = (task * POSITIONS_PER_TASK) as u64;
        let mut numbers = Vec::from_iter(first..self.positions.count().min(first + POSITIONS_PER_TASK as u64));
        self.positions.keep_real(&mut numbers);
        // The entries of a loss, a draw and a win in 0 plies are 2, 0 and 1.
        let entry_of = |number| Ok(self.positions.ending(number)?.map(|score| [2, 0, 1][(score + 1) as usize]));
        let findings = self.decide(&numbers, entry_of)?;
        if !self.positions.has_parents() {
            return Ok(findings);
        }
        let lease = self.budget.reserve_for::<u64>(findings.decided.capacity() as u64)?;
        Ok(Findings { decided: findings.decided, undecided: Vec::new(), _lease: lease })
    }

    /// Decides those of these positions that are so many plies from the end.
    fn weigh(&self, numbers: &[u64], plies: u32) -> Result<Findings, Stop> {
        let mut edges = Vec::new();
        self.decide(numbers, |number| {
            edges.clear();
            self.positions.moves(number, &mut edges)?;
            let mut is_lost = !edges.is_empty();
            for edge in &edges {
                let entry = self.entries[(edge / 2) as usize].load(Relaxed);
                let is_decided = entry.wrapping_sub(1) < 2 * plies;
                // A move wins if it leaves the other player a loss (both even), or the mover a win (both odd).
                if is_decided && u64::from(entry % 2) == edge % 2 {
                    return Ok(Some(2 * plies + 1));
                }
                is_lost &= is_decided;
            }
            Ok(is_lost.then_some(2 * plies + 2))
        })
    }

    fn weigh_parents(&self, numbers: &[u64], plies: u32) -> Result<Findings, Stop> {
        let mut parents = Vec::new();
        self.positions.parents(numbers, &mut parents)?;
        parents.retain(|&parent| self.entries[parent as usize].load(Relaxed) == 0 && self.claimed.claim(parent));
        self.weigh(&parents, plies)
    }

    fn round(&self, last: &[Findings], plies: u32) -> Result<Vec<Findings>, Stop> {
        let has_parents = self.positions.has_parents();
        let lists = last.iter().map(|findings| if has_parents { &findings.decided[..] } else { &findings.undecided });
        let _lease = self.budget.reserve_for::<u64>(lists.clone().map(|list| list.len() as u64).sum())?;
        let numbers = Vec::from_iter(lists.flatten().copied());
        let tasks =
            Vec::from_iter(numbers.chunks(if has_parents { POSITIONS_PER_TASK / 8 } else { POSITIONS_PER_TASK }));
        let found = share_out(tasks.len(), tasks.len() > 1, &|task| {
            if has_parents { self.weigh_parents(tasks[task], plies) } else { self.weigh(tasks[task], plies) }
        })?;
        if has_parents {
            for &number in found.iter().flat_map(|findings| &findings.undecided) {
                self.claimed.release(number);
            }
        }
        Ok(found)
    }
}

/// The entry of every position.
pub(crate) fn analyse(positions: &dyn Positions, budget: &Budget) -> Result<LeasedVec<u32>, Stop> {
    let count = positions.count();
    let analysis = Analysis {
        positions,
        entries: LeasedVec::filled(count, 0, budget)?.map(AtomicU32::new),
        claimed: Bits::new(count, false, budget)?,
        budget,
    };
    let tasks = (count as usize + POSITIONS_PER_TASK - 1) / POSITIONS_PER_TASK;
    let mut found = share_out(tasks, tasks > 1, &|task| analysis.endings(task))?;
    let mut plies = 0;
    while found.iter().any(|findings| !findings.decided.is_empty()) {
        plies += 1;
        budget.reach(plies.into());
        found = analysis.round(&found, plies)?;
    }
    Ok(analysis.entries.map(AtomicU32::into_inner))
}
