//! Memoised minimax, with a stack of its own.

use std::mem::size_of;

use super::keys::{Classes, Keys, Ranks, Whole};
use super::model::{MOST_SCORE, checked, cycle_at};
use super::{GameState, Play, ShapedGame, Turn};
use crate::platform::{HashMap, hashed_heap_bytes};
use crate::shape::Space;
use crate::{Budget, Lease, Stop};

/// A memo holds 0 for a position that has not been met, this for one on the stack, and else the score plus [`BIAS`].
const OPEN: i64 = 1;
const BIAS: i64 = MOST_SCORE + 2;

pub(super) trait Memo<K> {
    /// A new entry takes so many bytes.
    fn entry(&mut self, key: &K, bytes: u64, budget: &Budget) -> Result<&mut i64, Stop>;
}

pub(super) struct HashedMemo<K> {
    entries: HashMap<K, i64>,
    room: usize,
    lease: Lease,
}

impl<K> HashedMemo<K> {
    pub(super) fn new(budget: &Budget) -> Self {
        HashedMemo { entries: HashMap::default(), room: 0, lease: budget.empty_lease() }
    }

    pub(super) fn scores(&self) -> impl Iterator<Item = (&K, i64)> {
        self.entries.iter().map(|(key, entry)| (key, entry - BIAS))
    }
}

impl<K: Clone + Eq + std::hash::Hash> Memo<K> for HashedMemo<K> {
    #[inline(always)]
    fn entry(&mut self, key: &K, bytes: u64, budget: &Budget) -> Result<&mut i64, Stop> {
        if self.entries.len() == self.room {
            let more = (self.room / 4).max(14);
            budget.extend(&mut self.lease, more as u64 * bytes)?;
            self.room += more;
        }
        Ok(self.entries.entry(key.clone()).or_insert(0))
    }
}

impl Memo<usize> for Vec<i64> {
    #[inline(always)]
    fn entry(&mut self, &rank: &usize, _: u64, _: &Budget) -> Result<&mut i64, Stop> {
        Ok(&mut self[rank])
    }
}

/// A position whose moves are being weighed.
struct Frame<K> {
    key: K,
    /// The turn of the move that led here.
    turn: Turn,
    best: i64,
    /// The waiting moves from this place on are its own.
    first_move: usize,
}

pub(super) struct Minimax<'a, G: GameState, K, M> {
    pub(super) keys: K,
    pub(super) memo: M,
    pub(super) cx: &'a G::Context,
    pub(super) budget: &'a Budget,
}

impl<G: GameState, K: Keys<G>, M: Memo<K::Key>> Minimax<'_, G, K, M> {
    /// After a failure, the memo is of no more use.
    pub(super) fn score(&mut self, start: &G) -> Result<i64, Stop> {
        let Minimax { keys, memo, cx, budget } = self;
        let mut frames: Vec<Frame<K::Key>> = Vec::new();
        let mut waiting = vec![(start.clone(), Turn::AGAIN)];
        let mut meter = budget.meter();
        let mut lease = budget.empty_lease();
        let mut paid = 64;
        let bytes = keys.entry_bytes(&keys.key(start)?);
        loop {
            let (score, turn) = if frames.last().is_some_and(|frame| frame.first_move == waiting.len()) {
                let Frame { key, turn, best, .. } = frames.pop().expect("it has just been looked at");
                *memo.entry(&key, bytes, budget)? = best + BIAS;
                (best, turn)
            } else {
                let (position, turn) = waiting.pop().expect("a frame has moves left");
                let key = keys.key(&position)?;
                let entry = memo.entry(&key, bytes, budget)?;
                if *entry == OPEN {
                    return Err(cycle_at(&position));
                } else if *entry > OPEN {
                    (*entry - BIAS, turn)
                } else {
                    *entry = OPEN;
                    meter.tick(1)?;
                    let first_move = waiting.len();
                    position.moves(cx, |_, next, turn| waiting.push((next, turn)));
                    let best = if waiting.len() == first_move { checked(position.score(cx))? } else { i64::MIN };
                    frames.push(Frame { key, turn, best, first_move });
                    while frames.len() + waiting.len() > paid {
                        let each = size_of::<Frame<K::Key>>().max(size_of::<(G, Turn)>()) as u64;
                        budget.extend(&mut lease, paid as u64 * (each + hashed_heap_bytes(&position)))?;
                        paid *= 2;
                    }
                    continue;
                }
            };
            let Some(parent) = frames.last_mut() else { return Ok(score) };
            parent.best = parent.best.max(turn.worth(score)?);
        }
    }

    fn play(mut self, start: G) -> Result<Play<G>, Stop> {
        let Minimax { cx, budget, .. } = self;
        Play::new(start, cx, &mut |position| self.score(position).map(Into::into), budget)
    }
}

/// A position's value, from those of all positions that it leads to.
///
/// Needs a game that cannot repeat a position: one that does is refused with [`Reason::Capacity`](crate::Reason).
/// Keeps every position, at about twice its size. No depth can overflow its stack. [`GameState`] has an example.
pub fn minimax<G: GameState>(start: G, cx: &G::Context, budget: &Budget) -> Result<Play<G>, Stop> {
    Minimax { keys: Whole, memo: HashedMemo::new(budget), cx, budget }.play(start)
}

/// As [`minimax`], with one position of each class.
///
/// Needs [`Shaped`](crate::shape::Shaped). Keeps eight bytes for each rank, of which only the pages in use cost anything.
/// Where the shape has over 2^28 ranks, or they do not fit, it hashes the keys, at about 48 bytes for each class.
pub fn shaped_minimax<G: ShapedGame>(
    start: G,
    cx: &<G as GameState>::Context,
    budget: &Budget,
) -> Result<Play<G>, Stop> {
    let space = Space::<G>::new(cx, budget)?;
    if let Some(ranks) = space.ranks().ok().filter(|&ranks| ranks <= 1 << 28) {
        if let Ok(_lease) = budget.reserve_for::<i64>(ranks) {
            return Minimax { keys: Ranks(&space), memo: vec![0; ranks as usize], cx, budget }.play(start);
        }
    }
    budget.note("visited set", || "hashed keys (the shape is too large for an array)".to_string());
    Minimax { keys: Classes(&space), memo: HashedMemo::new(budget), cx, budget }.play(start)
}
