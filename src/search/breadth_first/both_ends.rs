//! Breadth-first search from both ends, over the packed keys of a shape's classes.

use super::driver::{Layers, find_goal};
use super::keys::{KeyLayers, KeySearch};
use crate::base::{Budget, Stop};
use crate::search::codec::graph::{Graph, KeyGraph, verify};
use crate::search::codec::words::{OverKeys, Padded, WordGraph, over_wide_keys};
use crate::search::codec::{Codec, Moves, Shaped, Space};
use crate::search::verify::{Inspector, by_codec};
use crate::search::{Outcome, Reversal};
use crate::shapes::Key;

/// As [`bidirectional_bfs`](crate::search::bidirectional_bfs), at the cost of [`packed_bfs`](crate::search::packed_bfs)
/// for each class.
pub(crate) fn packed_bidirectional<S: Shaped>(
    starts: &[S],
    inspector: Inspector<S>,
    reversal: &Reversal<S>,
    budget: &Budget,
) -> Result<Outcome<S>, Stop>
where
    S::Context: Sync,
{
    let cx = inspector.cx;
    let test = |state: &S| (reversal.verify)(&inspector, Some(state)).and_then(|()| inspector.further(state));
    let inspector = (reversal.verify)(&inspector, None).map(|()| Inspector { further: Some(&test), ..inspector })?;
    let space = Space::of(inspector, budget)?;
    let mut goals = Vec::new();
    (reversal.goals)(cx, &mut |goal| goals.push(goal));
    let forwards = WordGraph::forwards(&space);
    let backwards = WordGraph { codec: &space, follow: reversal.predecessors };
    let moves = Moves::Any.or_undirected(reversal.is_undirected || S::MOVES == Moves::Undoable);
    let search = Search {
        forwards: Padded(&forwards),
        backwards: Padded(&backwards),
        starts: space.class_keys(starts)?,
        goals: space.class_keys(&goals)?,
        moves,
        cap: S::cost_cap(cx),
        budget,
    };
    let found = match space.bits() {
        0..=63 if reversal.is_undirected => search.run(&KeyGraph(&space), &KeyGraph(&space)),
        0..=63 => search.run(&KeyGraph(&space), &search.backwards),
        bits => over_wide_keys(bits, search),
    };
    let outcome = match found? {
        Some((_, path)) if budget.wants_witness() => space.lift(starts, &path)?,
        Some((depth, _)) => Outcome::costing(depth),
        None => Outcome::Impossible,
    };
    inspector.doubt_reversal(starts, outcome.cost(), &|state| verify(&space, state, moves), budget)?;
    by_codec(&space, starts, outcome, budget)
}

/// A search whose keys lie one after another as words.
struct Search<'a> {
    forwards: Padded<'a>,
    backwards: Padded<'a>,
    starts: Vec<u64>,
    goals: Vec<u64>,
    moves: Moves,
    cap: u64,
    budget: &'a Budget,
}

/// The fewest moves, and for a witness the keys from a start to a goal.
type Found = Option<(u64, Vec<u64>)>;

impl Search<'_> {
    fn run<K: Key>(&self, forwards: &dyn Graph<K>, backwards: &dyn Graph<K>) -> Result<Found, Stop> {
        let Search { moves, cap, budget, .. } = *self;
        let [from_starts, from_goals] = [(forwards, &self.starts), (backwards, &self.goals)]
            .map(|(graph, starts)| KeySearch::new(graph, self.forwards.keys_of(starts), moves, budget));
        let ahead = KeyLayers::new(&from_starts, budget.wants_witness())?;
        let behind = KeyLayers::new(&from_goals, budget.wants_witness())?;
        let mut both = BothEnds { meeting: ahead.meeting(&behind)?, ahead, behind };
        let Some((depth, meeting)) = find_goal(&mut both, cap, budget)?.zip(both.meeting) else { return Ok(None) };
        both.ahead.watch.verify(meeting)?;
        let mut path = Vec::new();
        if budget.wants_witness() {
            path = both.ahead.retrace(meeting)?;
            path.extend(both.behind.retrace(meeting)?.iter().rev().skip(1));
        }
        Ok(Some((depth, self.forwards.flattened(&path))))
    }
}

impl OverKeys for Search<'_> {
    type Output = Found;

    fn over<K: Key>(self) -> Result<Found, Stop> {
        self.run::<K>(&self.forwards, &self.backwards)
    }
}

/// Each step adds a layer to one side. Whole layers have not met before it, so the first meeting lies in the newest layer
/// of both.
struct BothEnds<'a, K> {
    ahead: KeyLayers<'a, K, ()>,
    behind: KeyLayers<'a, K, ()>,
    meeting: Option<K>,
}

impl<K: Key> Layers for BothEnds<'_, K> {
    fn count(&mut self) -> Result<u64, Stop> {
        Ok(self.ahead.len().min(self.behind.len()) as u64)
    }

    fn has_goal(&mut self) -> Result<bool, Stop> {
        Ok(self.meeting.is_some())
    }

    fn advance(&mut self) -> Result<(), Stop> {
        let BothEnds { ahead, behind, meeting } = self;
        let (side, other) = if ahead.len() <= behind.len() { (ahead, behind) } else { (behind, ahead) };
        side.advance()?;
        *meeting = side.meeting(other)?;
        Ok(())
    }
}
