//! Memoised minimax, with a stack of its own.

use std::mem::size_of;

use crate::base::{Budget, HashMap, Lease, Stop, hashed_heap_bytes};
use crate::game::keys::{Classes, Keys, Ranks, Whole};
use crate::game::model::{MOST_SCORE, checked, cycle_at};
use crate::game::{GameState, Play, ShapedGame, Turn};
use crate::search::codec::{Codec, Space};

/// A memo holds 0 for a position that has not been met, this for one on the stack, and else the score plus [`BIAS`].
const OPEN: i64 = 1;
const BIAS: i64 = MOST_SCORE + 2;

pub(crate) trait Memo<K> {
    fn entry(&mut self, key: &K) -> Result<&mut i64, Stop>;
}

pub(crate) struct HashedMemo<K> {
    entries: HashMap<K, i64>,
    table_lease: Lease,
    /// For what the keys own.
    heap_lease: Lease,
}

impl<K> HashedMemo<K> {
    pub(crate) fn new(budget: &Budget) -> Self {
        HashedMemo { entries: HashMap::default(), table_lease: budget.empty_lease(), heap_lease: budget.empty_lease() }
    }

    pub(crate) fn scores(&self) -> impl Iterator<Item = (&K, i64)> {
        self.entries.iter().map(|(key, entry)| (key, entry - BIAS))
    }
}

impl<K: Clone + Eq + std::hash::Hash> Memo<K> for HashedMemo<K> {
    #[inline(always)]
    fn entry(&mut self, key: &K) -> Result<&mut i64, Stop> {
        self.table_lease.make_map_room(&mut self.entries, 1)?;
        let entry = self.entries.entry(key.clone()).or_insert(0);
        if std::mem::needs_drop::<K>() && *entry == 0 {
            self.heap_lease.grow(hashed_heap_bytes(key))?;
        }
        Ok(entry)
    }
}

const PAGE: usize = 256;

/// An entry for each rank, in pages that are paid for when they are first used.
struct RankedMemo {
    pages: Vec<Option<Box<[i64; PAGE]>>>,
    lease: Lease,
}

impl Memo<usize> for RankedMemo {
    #[inline(always)]
    fn entry(&mut self, &rank: &usize) -> Result<&mut i64, Stop> {
        let page = &mut self.pages[rank / PAGE];
        if page.is_none() {
            self.lease.grow(size_of::<[i64; PAGE]>() as u64)?;
        }
        Ok(&mut page.get_or_insert_with(|| Box::new([0; PAGE]))[rank % PAGE])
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

pub(crate) struct Minimax<'a, G: GameState, K, M> {
    pub(crate) keys: K,
    pub(crate) memo: M,
    pub(crate) cx: &'a G::Context,
    pub(crate) budget: &'a Budget,
}

impl<G: GameState, K: Keys<G>, M: Memo<K::Key>> Minimax<'_, G, K, M> {
    /// After a failure, the memo is of no more use.
    pub(crate) fn score(&mut self, start: &G) -> Result<i64, Stop> {
        let Minimax { keys, memo, cx, budget } = self;
        let mut frames: Vec<Frame<K::Key>> = Vec::new();
        let mut waiting = vec![(start.clone(), Turn::AGAIN)];
        let mut meter = budget.meter();
        let mut lease = budget.empty_lease();
        let entry_bytes = size_of::<Frame<K::Key>>().max(size_of::<(G, Turn)>()) as u64;
        // Positions may grow as a game goes on.
        let mut heap_bytes = 0;
        loop {
            let (score, turn) = if frames.last().is_some_and(|frame| frame.first_move == waiting.len()) {
                let Frame { key, turn, best, .. } = frames.pop().expect("it has just been looked at");
                *memo.entry(&key)? = best + BIAS;
                (best, turn)
            } else {
                let (position, turn) = waiting.pop().expect("a frame has moves left");
                let key = keys.key(&position)?;
                let entry = memo.entry(&key)?;
                if *entry == OPEN {
                    return Err(cycle_at(&position));
                } else if *entry > OPEN {
                    (*entry - BIAS, turn)
                } else {
                    *entry = OPEN;
                    meter.tick(1)?;
                    keys.visit(&position)?;
                    let first_move = waiting.len();
                    position.moves(cx, |_, next, turn| waiting.push((next, turn)));
                    let best = if waiting.len() == first_move { checked(position.score(cx))? } else { i64::MIN };
                    frames.push(Frame { key, turn, best, first_move });
                    heap_bytes = heap_bytes.max(hashed_heap_bytes(&position));
                    let entries = frames.len() + waiting.len();
                    lease.raise_to(entries.next_power_of_two() as u64 * entry_bytes + entries as u64 * heap_bytes)?;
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
        let pages = ranks as usize / PAGE + 1;
        let by_ranks = budget.reserve_for::<usize>(pages as u64).and_then(|lease| {
            let memo = RankedMemo { pages: vec![None; pages], lease };
            Minimax { keys: Ranks(&space), memo, cx, budget }.play(start.clone())
        });
        if !by_ranks.as_ref().is_err_and(Stop::lacks_memory) {
            return by_ranks;
        }
    }
    budget.note("visited set", || "hashed keys (the shape is too large for an array)".to_string());
    Minimax { keys: Classes::of(&space)?, memo: HashedMemo::new(budget), cx, budget }.play(start)
}
