//! Pattern databases that follow from a shape and the model's own moves.

use super::distances::{FARTHEST, distances_from, moves_hash, probes};
use crate::base::{Budget, LeasedVec, Stop, hash_of};
use crate::search::codec::graph::RankGraph;
use crate::search::codec::{Codec, Moves, Shaped, Space};
use crate::search::model::Forwards;
use crate::search::{Cost, Heuristic, SearchState};
use crate::shapes::{Reduction, Shape};
use crate::store::{Label, Queue, RankTable};

/// The distance where there is no way: more than any path costs, and little enough to be added to others.
const NO_WAY: u64 = 1 << 48;

/// Adds the rank that each move from a rank leads to, with its cost.
type MovesFrom<'a> = &'a dyn Fn(u64, &mut Vec<(Option<u64>, u64)>);

type Index<S> = Box<dyn Fn(&S) -> Option<u64> + Send + Sync>;

/// The cost to the nearest goal in a smaller space, in a byte for each rank. It is a [`Heuristic`], and several are
/// combined by a function that takes the greatest [`distance`](Self::distance), or their sum if no move counts in two.
///
/// One of a million ranks or more is kept in the budget's cache, if the budget has a [name](Budget::with_table_name) for
/// it. A plan gives it one where the key of its `built_heuristic` is `()`, a number, a text or a pair of `usize`.
pub struct PatternTable<S> {
    /// One more than each distance; 0 where no goal can be reached.
    entries: RankTable,
    index: Index<S>,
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
        let moves_from = |rank: u64, moves: &mut Vec<(Option<u64>, u64)>| {
            let state = rebuild(shape.unrank(rank));
            state.successors(cx, |_, child, cost| moves.push((shape.rank(&keep(&child)), cost.weight())));
        };
        let mut goal_ranks = Vec::new();
        for goal in goals {
            goal_ranks.push(shape.rank(&keep(&goal)).ok_or_else(misfit)?);
        }
        let entries = projected_entries(count, &goal_ranks, &moves_from, budget)?;
        Ok(PatternTable { entries, index: Box::new(move |state| shape.rank(&keep(state))) })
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
        let space = Space::<S>::new(cx, budget)?.without_own_symmetries();
        let ranks = space.ranks()?;
        let classes = ranks / space.reduction.as_ref().map_or(1, Reduction::order);
        let goals = space.class_ranks(&Vec::from_iter(goals))?;
        let graph = RankGraph::<_, Forwards>::new(&space);
        // Not every rank need be a state, so only the goals are asked for their moves.
        let identity =
            || Ok(format!("distances of {ranks} states, moves {:016x}", moves_hash(&goals, &graph, &goals)?));
        let mut build = || {
            budget.ask_for_tables(classes)?;
            Ok(distances_from(goals.clone(), &graph, Moves::Undoable, ranks, budget)?.0)
        };
        let name = budget.next_table_name();
        let entries = Label { name: name.as_deref(), ranks, identity: &identity }.load_or_build(&mut build, budget)?;
        // The table outlives the context, which a `Space` borrows. So it keeps only what `Space::class_rank` needs.
        let Space { shape, reduction, .. } = space;
        let index = move |state: &S| {
            let mut keys = [0];
            state.encode_by(&shape, &mut keys[0])?;
            if let Some(reduction) = &reduction {
                reduction.reduce(&mut keys);
            }
            shape.rank_key(&keys[0], 0)
        };
        Ok(PatternTable { entries, index: Box::new(index) })
    }

    /// The cost from a state's pattern to a goal's, or 254 if that is less. It is 2^48 if there is no way, so that
    /// distances may be added, and 0 for a state outside the shape.
    #[inline]
    pub fn distance(&self, state: &S) -> u64 {
        (self.index)(state).map_or(0, |rank| u64::from(self.entries[rank as usize]).checked_sub(1).unwrap_or(NO_WAY))
    }
}

impl<S: SearchState + 'static> Heuristic<S> for PatternTable<S> {
    type Memo = ();

    #[inline]
    fn estimate(&self, state: &S, _: &S::Context) -> (u64, ()) {
        (Some(self.distance(state)).filter(|&distance| distance != NO_WAY).unwrap_or(u64::MAX), ())
    }
}

fn misfit() -> Stop {
    Stop::model("a projection does not fit its shape")
}

#[inline]
fn projected_entries(ranks: u64, goals: &[u64], moves_from: MovesFrom, budget: &Budget) -> Result<RankTable, Stop> {
    let identity = || {
        let mut moves = Vec::new();
        probes(1024, ranks).for_each(|rank| moves_from(rank, &mut moves));
        Ok(format!("costs of {ranks} states, moves {:016x}", hash_of(&(goals, moves))))
    };
    let mut build = || {
        budget.ask_for_tables(ranks)?;
        ReversedMoves::of(ranks, moves_from, budget)?.entries(goals, budget)
    };
    let name = budget.next_table_name();
    Label { name: name.as_deref(), ranks, identity: &identity }.load_or_build(&mut build, budget)
}

/// For each rank, a linked list of the moves that lead to it. Links count from 1, and 0 ends a list.
struct ReversedMoves {
    latest: LeasedVec<u32>,
    arrivals: LeasedVec<Arrival>,
}

struct Arrival {
    from: u32,
    earlier: u32,
    cost: u8,
}

impl ReversedMoves {
    #[inline]
    fn of(ranks: u64, moves_from: MovesFrom, budget: &Budget) -> Result<Self, Stop> {
        let mut latest = LeasedVec::filled(ranks, 0, budget)?;
        let mut arrivals = LeasedVec::new(budget);
        let mut meter = budget.meter();
        let mut moves = Vec::new();
        for from in 0..ranks {
            meter.tick(1)?;
            moves_from(from, &mut moves);
            for (to, cost) in moves.drain(..) {
                let link = u32::try_from(arrivals.len() + 1)
                    .map_err(|_| Stop::capacity("a projection has up to 2^32 moves"))?;
                let earlier = std::mem::replace(&mut latest[to.ok_or_else(misfit)? as usize], link);
                arrivals.push(Arrival { from: from as u32, earlier, cost: cost.min(FARTHEST) as u8 })?;
            }
        }
        Ok(ReversedMoves { latest, arrivals })
    }

    /// Runs Dijkstra's algorithm backwards from the goals.
    #[inline]
    fn entries(&self, goals: &[u64], budget: &Budget) -> Result<RankTable, Stop> {
        let mut entries = LeasedVec::filled(self.latest.len() as u64, 0, budget)?;
        let mut queue = Queue::new(0, budget);
        let mut meter = budget.meter();
        goals.iter().try_for_each(|&goal| queue.push(0, goal as u32))?;
        while let Some(rank) = queue.pop()? {
            if entries[rank as usize] != 0 {
                continue;
            }
            meter.tick(1)?;
            let distance = queue.current();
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
