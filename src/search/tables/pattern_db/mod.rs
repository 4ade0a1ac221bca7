//! Pattern databases: exact distances in smaller spaces, as a heuristic for a large one.

mod building;
mod probes;

use crate::search::depth_first::child_batch::ChildBatch;
use crate::search::{Heuristic, SearchState};
use crate::store::RankTable;

/// Maps a model's states into a few smaller spaces, its patterns, whose states are numbered densely.
///
/// In a pattern's space every move can be undone, and a real move, which must cost at least 1, is at most one move.
/// A view is a symmetry of the puzzle that keeps the goal: the same tables then give a second opinion.
pub trait Abstraction<S: SearchState>: Sync {
    /// An abstract state, in whatever form is cheap to update.
    type Key: Copy + Default + Send + Sync;

    /// Whether each move changes only its [`payer`](Abstraction::payer) pattern, so that distances may be added.
    /// Otherwise the greatest counts.
    const ADDITIVE: bool;

    /// The number of patterns.
    fn patterns(&self) -> usize;

    /// The number of views, at most 4. View 0 is the state as it is.
    fn views(&self) -> usize {
        1
    }

    /// The number of a pattern's states.
    fn size(&self, pattern: usize) -> u64;

    /// Emits the index of each goal's image.
    fn goals(&self, pattern: usize, emit: impl FnMut(u64));

    /// Emits the index of each state that is one move away.
    fn neighbours(&self, pattern: usize, index: u64, emit: impl FnMut(u64));

    /// The image of a state.
    fn key(&self, state: &S, view: usize, pattern: usize) -> Self::Key;

    /// An image's index.
    fn index(&self, pattern: usize, key: Self::Key) -> u64;

    /// For an additive abstraction, the one pattern that a move changes.
    #[inline(always)]
    fn payer(&self, _step: S::Move, _view: usize) -> usize {
        0
    }

    /// The image of `child`, given that of its parent.
    #[inline(always)]
    fn follow(&self, _key: Self::Key, _step: S::Move, child: &S, view: usize, pattern: usize) -> Self::Key {
        self.key(child, view, pattern)
    }
}

/// An [`Abstraction`] with its tables: a [`Heuristic`]. `SLOTS` is at least its patterns times its views.
///
/// Needs an [`Abstraction`]. Keeps two bits per abstract state: the distance modulo 3. That is enough, because one
/// move changes a distance by at most 1, so a child's distance follows from its parent's; the start's is found by
/// walking downhill. Building takes twice that memory, and uses every thread.
pub struct PatternDb<A, const SLOTS: usize> {
    abstraction: A,
    tables: Vec<RankTable>,
    views: usize,
}

/// A state's image and distance in each view of each pattern.
#[derive(Clone, Copy)]
pub struct Images<K, const SLOTS: usize> {
    keys: [K; SLOTS],
    distances: [u8; SLOTS],
    sums: [u16; 4],
}

/// A table entry: 0 where no goal can be reached, else one more than the distance modulo 3.
#[inline(always)]
fn entry(table: &[u8], index: u64) -> usize {
    usize::from(table[(index / 4) as usize] >> (index % 4 * 2) & 3)
}

/// The distance that is within 1 of the first index and has the second as its entry.
static NEARBY: [[u8; 4]; 256] = {
    let mut table = [[0; 4]; 256];
    let mut distance = 0;
    while distance < 255 {
        table[distance][distance % 3 + 1] = distance as u8;
        table[distance][(distance + 1) % 3 + 1] = distance as u8 + 1;
        table[distance][(distance + 2) % 3 + 1] = (distance as u8).saturating_sub(1);
        distance += 1;
    }
    table
};

impl<A, const SLOTS: usize> PatternDb<A, SLOTS> {
    /// The length of the way downhill from an abstract state.
    fn distance<S: SearchState>(&self, pattern: usize, mut index: u64) -> Option<u8>
    where
        A: Abstraction<S>,
    {
        let table = &*self.tables[pattern];
        for distance in 0..255 {
            // This is the entry of a state that is one move nearer to a goal.
            let lower = (entry(table, index).checked_sub(1)? + 2) % 3 + 1;
            let mut next = None;
            self.abstraction
                .neighbours(pattern, index, |near| next = next.or((entry(table, near) == lower).then_some(near)));
            match next {
                Some(near) => index = near,
                None => return Some(distance),
            }
        }
        None
    }
}

impl<S: SearchState, A: Abstraction<S>, const SLOTS: usize> Heuristic<S> for PatternDb<A, SLOTS> {
    type Memo = Images<A::Key, SLOTS>;

    fn estimate(&self, state: &S, _: &S::Context) -> (u64, Self::Memo) {
        let mut images = Images { keys: [A::Key::default(); SLOTS], distances: [0; SLOTS], sums: [0; 4] };
        for slot in 0..self.views * self.tables.len() {
            let view = slot / self.tables.len();
            let pattern = slot % self.tables.len();
            let key = self.abstraction.key(state, view, pattern);
            let Some(distance) = self.distance(pattern, self.abstraction.index(pattern, key)) else {
                return (u64::MAX, images);
            };
            images.keys[slot] = key;
            images.distances[slot] = distance;
            let sum = &mut images.sums[view];
            *sum = if A::ADDITIVE { *sum + u16::from(distance) } else { u16::from(distance).max(*sum) };
        }
        (images.sums.into_iter().max().unwrap_or(0).into(), images)
    }

    #[inline(always)]
    fn update(&self, images: &mut Self::Memo, _: u64, step: S::Move, child: &S, _: &S::Context) -> u64 {
        let mut best = 0;
        for view in 0..self.views.min(4) {
            let payer = self.abstraction.payer(step, view);
            for pattern in if A::ADDITIVE { payer..payer + 1 } else { 0..self.tables.len() } {
                let slot = view * self.tables.len() + pattern;
                images.keys[slot] = self.abstraction.follow(images.keys[slot], step, child, view, pattern);
                let index = self.abstraction.index(pattern, images.keys[slot]);
                let before = images.distances[slot];
                let after = NEARBY[usize::from(before)][entry(&self.tables[pattern], index)];
                images.distances[slot] = after;
                if A::ADDITIVE {
                    images.sums[view] = images.sums[view] + u16::from(after) - u16::from(before);
                }
                best = best.max(if A::ADDITIVE { images.sums[view] } else { after.into() });
            }
        }
        best.into()
    }

    const IS_BATCHED: bool = A::ADDITIVE;

    #[inline(always)]
    fn update_batch(&self, batch: &mut ChildBatch<S, Self::Memo>) {
        self.probe(batch);
    }
}
