//! The value of every position of a shape.

use super::retrograde::{Edge, Positions, analyse, edge_bit, final_score, value_of};
use crate::base::{Budget, LeasedVec, Stop, accelerated, hash_of};
use crate::game::keys::misfit;
use crate::game::{GameState, Play, Retractable, ShapedGame, verify};
use crate::search::codec::{Codec, Space};
use crate::search::probes;
use crate::store::{Label, RankTable};

/// Adds the keys of the positions that have a move to the one of this rank.
type Retract<G> = fn(&Space<G>, u64, &mut Vec<u64>);

/// The positions of a shape, by the ranks of their classes.
struct Ranked<'a, G: ShapedGame> {
    space: Space<'a, G>,
    count: u64,
    retract: Option<Retract<G>>,
}

fn retract<G: ShapedGame + Retractable>(space: &Space<G>, rank: u64, keys: &mut Vec<u64>) {
    accelerated(
        #[inline(always)]
        || space.unrank(rank).retractions(space.cx, |earlier| keys.extend(space.key_of(&earlier))),
    );
}

impl<G: ShapedGame> Ranked<'_, G> {
    fn rank_classes(&self, keys: &mut [u64]) -> Result<(), Stop> {
        self.space.reduce(keys);
        keys.iter_mut().for_each(|key| *key = self.space.rank_of_key(*key));
        self.space.confirm()
    }
}

impl<G: ShapedGame> Positions for Ranked<'_, G>
where
    <G as GameState>::Context: Sync,
{
    fn count(&self) -> u64 {
        self.count
    }

    /// A class goes by its least key.
    fn keep_real(&self, ranks: &mut Vec<u64>) {
        if self.space.is_symmetric() {
            let key_of = |rank: u64| self.space.key_of_rank(rank);
            let mut least = Vec::from_iter(ranks.iter().copied().map(key_of));
            self.space.reduce(&mut least);
            let mut least = least.into_iter();
            ranks.retain(|&rank| least.next() == Some(key_of(rank)));
        }
    }

    fn ending(&self, rank: u64) -> Result<Option<i64>, Stop> {
        let position = self.space.unrank(rank);
        let mut has_moves = Ok(false);
        accelerated(
            #[inline(always)]
            || {
                position
                    .moves(self.space.cx, |_, _, turn| has_moves = has_moves.clone().and(edge_bit(turn).map(|_| true)))
            },
        );
        if has_moves? { Ok(None) } else { final_score(&position, self.space.cx).map(Some) }
    }

    fn moves(&self, rank: u64, edges: &mut Vec<Edge>) -> Result<(), Stop> {
        let space = &self.space;
        let mut again = Vec::new();
        accelerated(
            #[inline(always)]
            || {
                space.unrank(rank).moves(space.cx, |_, next, turn| {
                    if turn.moves_again {
                        again.push(edges.len());
                    }
                    edges.push(space.key_of(&next).unwrap_or(0));
                })
            },
        );
        self.rank_classes(edges)?;
        edges.iter_mut().for_each(|edge| *edge *= 2);
        again.into_iter().for_each(|place| edges[place] += 1);
        Ok(())
    }

    fn has_parents(&self) -> bool {
        self.retract.is_some()
    }

    fn parents(&self, ranks: &[u64], parents: &mut Vec<u64>) -> Result<(), Stop> {
        if let Some(retract) = self.retract {
            ranks.iter().for_each(|&rank| retract(&self.space, rank, parents));
        }
        self.rank_classes(parents)
    }
}

/// What a stored table must have been built for: its size, and a hash of some of its moves and endings.
fn identity(positions: &dyn Positions) -> Result<String, Stop> {
    let mut hash = 0;
    let mut edges = Vec::new();
    for rank in probes(4096, positions.count()) {
        edges.clear();
        positions.moves(rank, &mut edges)?;
        edges.push(positions.ending(rank)?.unwrap_or(2) as u64);
        hash = edges.iter().fold(hash, |hash, edge| hash_of(&(hash ^ edge)));
    }
    Ok(format!("wins and losses of {} positions, moves {hash:016x}", positions.count()))
}

/// Whether each position of a shape is won, lost or drawn, and how far from the end: a tablebase.
///
/// Needs [`Shaped`](crate::shape::Shaped) with a count, and a game that ends in 1, 0 or -1 and has no gains. `moves` is
/// asked about every value of the shape, so it must give none for those that are no positions. Building uses every core,
/// and four bytes for each rank. The table then keeps one, unless a distance passes 126.
///
/// Tables of a million ranks or more are kept in the budget's cache, under their name. That must tell the context
/// from all others that the program has.
pub struct GameTable {
    entries: RankTable,
    /// The bytes of an entry, the lowest first.
    width: usize,
}

impl GameTable {
    /// Looks at every undecided position once for each ply of the longest win.
    pub fn build<G: ShapedGame>(name: &str, cx: &<G as GameState>::Context, budget: &Budget) -> Result<Self, Stop>
    where
        <G as GameState>::Context: Sync,
    {
        let space = Space::<G>::new(cx, budget)?;
        let positions = Ranked { count: space.ranks()?, space, retract: None };
        Self::of(name, &positions, &|| verify::before_building(&positions.space, budget), budget)
    }

    /// Looks at a position only when one of its moves has just been decided.
    pub fn build_by_retracting<G: ShapedGame + Retractable>(
        name: &str,
        cx: &<G as GameState>::Context,
        budget: &Budget,
    ) -> Result<Self, Stop>
    where
        <G as GameState>::Context: Sync,
    {
        let space = Space::<G>::new(cx, budget)?;
        let positions = Ranked { count: space.ranks()?, space, retract: Some(retract) };
        Self::of(name, &positions, &|| verify::before_retracting(&positions.space, budget), budget)
    }

    fn of(
        name: &str,
        positions: &dyn Positions,
        verify: &dyn Fn() -> Result<(), Stop>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let ranks = positions.count().max(1);
        let mut build = || {
            verify()?;
            let entries = analyse(positions, budget)?;
            let width = entries.iter().fold(1, |all, entry| all | entry).ilog2() as usize / 8 + 1;
            let mut bytes = LeasedVec::filled(width as u64 * ranks, 0, budget)?;
            for (bytes, entry) in bytes.chunks_mut(width).zip(entries.iter()).filter(|&(_, &entry)| entry != 0) {
                bytes.copy_from_slice(&entry.to_le_bytes()[..width]);
            }
            Ok(bytes)
        };
        let entries =
            Label { name: Some(name), ranks, identity: &|| identity(positions) }.load_or_build(&mut build, budget)?;
        Ok(GameTable { width: entries.len() / ranks as usize, entries })
    }

    /// A position's value. The context must be that of the table.
    pub fn play<G: ShapedGame>(
        &self,
        start: G,
        cx: &<G as GameState>::Context,
        budget: &Budget,
    ) -> Result<Play<G>, Stop> {
        let space = Space::<G>::new(cx, budget)?;
        if space.ranks()?.checked_mul(self.width as u64) != Some(self.entries.len() as u64) {
            return Err(Stop::model(
                "the table is of another shape: its name is its key, so cases of one name must have the same context",
            ));
        }
        let mut value = |position: &G| {
            let rank = space.class_rank(position).ok_or_else(|| misfit(&space))? as usize;
            let bytes = &self.entries[rank * self.width..][..self.width];
            Ok(value_of(bytes.iter().rev().fold(0, |entry, &byte| entry << 8 | u32::from(byte))))
        };
        verify::table(&space, &start, &mut value, budget)?;
        Play::new(start, cx, &mut value, budget)
    }
}
