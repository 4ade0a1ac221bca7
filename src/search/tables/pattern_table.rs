//! Pattern databases that follow from a shape and the model's own moves.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::base::{Budget, Lease, Stop};
use crate::search::breadth_first::keys::Counting;
use crate::search::codec::graph::ClassGraph;
use crate::search::codec::{Moves, Shaped, Space};
use crate::search::{Cost, Heuristic, SearchState};
use crate::shapes::Shape;
use crate::store::queue::BucketQueue;

/// A greater distance is kept as this one, which is still a lower bound.
const FARTHEST: u64 = 254;

type Index<S> = Box<dyn Fn(&S) -> Option<u64> + Send + Sync>;

/// The cost to the nearest goal in a smaller space, in a byte for each rank. It is a [`Heuristic`], and several are
/// combined by a function that takes the greatest [`distance`](Self::distance), or their sum if no move counts in two.
pub struct PatternTable<S> {
    /// One more than each distance; 0 where no goal can be reached.
    entries: Vec<u8>,
    index: Index<S>,
    _lease: Lease,
}

impl<S: SearchState + 'static> PatternTable<S> {
    /// The distances of a projection, such as "forget the twists".
    ///
    /// `keep` gives the parts that stay, which have this `shape`. `rebuild` gives some state with those parts, whose
    /// moves must include those of every other such state. `goals` must cover the projection of every goal. The moves
    /// need not be undoable: building turns them all round, in 12 bytes for each, and takes up to 2^32 ranks.
    pub fn projected<T: Shape>(
        shape: T,
        keep: impl Fn(&S) -> T::Parts + Send + Sync + 'static,
        rebuild: impl Fn(T::Parts) -> S,
        goals: impl IntoIterator<Item = S>,
        cx: &S::Context,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let count = shape
            .count()
            .filter(|&count| count < 1 << 32)
            .ok_or_else(|| Stop::capacity("a projection has up to 2^32 ranks"))?;
        budget.ask_for_tables(count)?;
        let _lease = budget.reserve(count)?;
        let rank_of =
            |state: &S| shape.rank(&keep(state)).ok_or_else(|| Stop::model("a projection does not fit its shape"));
        let mut moves = ReversedMoves::new(count, budget)?;
        let mut meter = budget.meter();
        let mut children = Vec::new();
        for rank in 0..count {
            meter.tick(1)?;
            rebuild(shape.unrank(rank))
                .successors(cx, |_, child, cost| children.push((rank_of(&child), cost.weight())));
            children.drain(..).try_for_each(|(child, cost)| moves.add(rank, child?, cost))?;
        }
        let goals = goals.into_iter().map(|goal| rank_of(&goal)).collect::<Result<Vec<u64>, Stop>>()?;
        let entries = moves.entries(&goals)?;
        Ok(PatternTable { entries, index: Box::new(move |state| shape.rank(&keep(state))), _lease })
    }

    /// The distances of a whole shaped space, such as that of the same puzzle with fewer pieces.
    ///
    /// With unit costs and [undoable](Moves::Undoable) moves, it is built on every core and for one state of each
    /// class, with two bits more for each rank. Else it costs what [`projected`](Self::projected) does.
    pub fn of(goals: impl IntoIterator<Item = S>, cx: &S::Context, budget: &Budget) -> Result<Self, Stop>
    where
        S: Shaped,
        S::Context: Sync,
    {
        if !S::Cost::IS_UNIT || S::MOVES != Moves::Undoable {
            return Self::projected(S::shape(cx), S::parts, S::from_parts, goals, cx, budget);
        }
        let space = Space::<S>::new(cx, budget)?.without_own_images();
        let count = space.ranks()?;
        budget.ask_for_tables(count / space.group.as_ref().map_or(1, |group| group.order() as u64))?;
        let _lease = budget.reserve(count)?;
        let entries = Vec::from_iter(vec![0u8; count as usize].into_iter().map(AtomicU8::new));
        let settle =
            |rank: u64, depth: usize| entries[rank as usize].store(FARTHEST.min(depth as u64) as u8 + 1, Relaxed);
        ClassGraph { space: &space, counting: Counting::Classes, settle }.sweep_while(
            &Vec::from_iter(goals),
            &|_, _| true,
            budget,
        )?;
        // The table outlives the context, which a `Space` borrows. So it keeps only what `Space::class_rank` needs.
        let Space { shape, group, .. } = space;
        let index = move |state: &S| {
            let Some(group) = &group else { return shape.rank(&state.parts()) };
            let mut keys = [shape.pack::<u64>(&state.parts())?];
            group.reduce(&mut keys);
            if shape.is_ranked_by_key() { Some(keys[0]) } else { shape.rank(&shape.unpack(keys[0])) }
        };
        Ok(PatternTable {
            entries: entries.into_iter().map(AtomicU8::into_inner).collect(),
            index: Box::new(index),
            _lease,
        })
    }

    /// The cost from a state's pattern to a goal's, or 254 if that is less. It is `u64::MAX` if there is no way, and 0
    /// for a state outside the shape.
    #[inline]
    pub fn distance(&self, state: &S) -> u64 {
        (self.index)(state).map_or(0, |rank| u64::from(self.entries[rank as usize]).wrapping_sub(1))
    }
}

impl<S: SearchState + 'static> Heuristic<S> for PatternTable<S> {
    type Memo = ();

    #[inline]
    fn estimate(&self, state: &S, _: &S::Context) -> (u64, ()) {
        (self.distance(state), ())
    }
}

/// For each rank, a linked list of the moves that lead to it. Links count from 1, and 0 ends a list.
struct ReversedMoves<'a> {
    latest: Vec<u32>,
    arrivals: Vec<Arrival>,
    budget: &'a Budget,
    lease: Lease,
}

struct Arrival {
    from: u32,
    earlier: u32,
    cost: u8,
}

impl<'a> ReversedMoves<'a> {
    fn new(count: u64, budget: &'a Budget) -> Result<Self, Stop> {
        let lease = budget.reserve_for::<u32>(count)?;
        Ok(ReversedMoves { latest: vec![0; count as usize], arrivals: Vec::new(), budget, lease })
    }

    fn add(&mut self, from: u64, to: u64, cost: u64) -> Result<(), Stop> {
        let link =
            u32::try_from(self.arrivals.len() + 1).map_err(|_| Stop::capacity("a projection has up to 2^32 moves"))?;
        self.budget.make_room(&mut self.arrivals, 1, &mut self.lease)?;
        let earlier = std::mem::replace(&mut self.latest[to as usize], link);
        self.arrivals.push(Arrival { from: from as u32, earlier, cost: cost.min(FARTHEST) as u8 });
        Ok(())
    }

    /// Runs Dijkstra's algorithm backwards from the goals.
    fn entries(&self, goals: &[u64]) -> Result<Vec<u8>, Stop> {
        let mut entries = vec![0; self.latest.len()];
        let mut queue = BucketQueue::new(0, self.budget);
        let mut meter = self.budget.meter();
        goals.iter().try_for_each(|&goal| queue.push(0, goal as u32))?;
        while let Some((distance, rank)) = queue.pop() {
            if entries[rank as usize] != 0 {
                continue;
            }
            meter.tick(1)?;
            entries[rank as usize] = distance as u8 + 1;
            let mut link = self.latest[rank as usize];
            while let Some(arrival) = self.arrivals.get((link as usize).wrapping_sub(1)) {
                if entries[arrival.from as usize] == 0 {
                    queue.push(FARTHEST.min(distance + u64::from(arrival.cost)), arrival.from)?;
                }
                link = arrival.earlier;
            }
        }
        Ok(entries)
    }
}
