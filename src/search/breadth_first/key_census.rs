//! A census over keys, compiled once for all models.

use super::keys::{Counting, KeyGraph, KeyLayers};
use crate::base::{Budget, Stop};
use crate::search::Census;
use crate::search::codec::Moves;
use crate::shapes::Key;

/// A space is taken to fill its shape once one rank in so many has been reached.
const SPARSEST: u64 = 1000;

/// Each layer scans the whole table, which does not pay in a space that takes more layers than this to fill that far.
const SLOWEST_FILLING: usize = 200;

/// What is known of a census, whatever its keys are.
#[derive(Clone, Copy)]
pub(crate) struct Outline {
    pub(crate) moves: Moves,
    pub(crate) counting: Counting,
    pub(crate) ranks: Option<u64>,
}

pub(crate) struct KeyCensus<'a, K> {
    pub(crate) graph: &'a dyn KeyGraph<K>,
    pub(crate) starts: Vec<K>,
    pub(crate) bits: u32,
    pub(crate) outline: Outline,
}

pub(crate) enum Counted<S> {
    Done(Census<S>),
    /// Two bits for each rank would do better. So many layers have been announced.
    Dense {
        announced: usize,
    },
}

impl<K> Counted<K> {
    pub(crate) fn map<S>(self, state_of: impl FnOnce(K) -> S) -> Counted<S> {
        match self {
            Counted::Done(Census { counts, farthest }) => {
                Counted::Done(Census { counts, farthest: state_of(farthest) })
            }
            Counted::Dense { announced } => Counted::Dense { announced },
        }
    }
}

impl<K: Key> KeyCensus<'_, K> {
    pub(crate) fn run(&self, budget: &Budget) -> Result<Counted<K>, Stop> {
        #[cfg(feature = "cache")]
        if let Some(folder) = budget.work_folder() {
            budget.note("visited set", || "sorted layers in the work folder".to_string());
            return super::on_disk::census(self, folder, budget).map(Counted::Done);
        }
        let dense_from = match self.outline.ranks {
            None => Err("the shape is too large to rank"),
            Some(_) if self.outline.moves == Moves::Onward => Err("two layers are enough"),
            Some(ranks) if budget.off_the_record().reserve(ranks / 4).is_err() => {
                Err("two bits for each rank do not fit")
            }
            Some(ranks) => Ok(ranks / SPARSEST + 4096),
        };
        let mut counts = Vec::new();
        let hashed = match self.hash(dense_from.unwrap_or(u64::MAX), &mut counts, budget) {
            Err(stop) if stop.lacks_memory() && dense_from.is_ok() => Ok(None),
            hashed => hashed,
        };
        let Some(farthest) = hashed? else { return Ok(Counted::Dense { announced: counts.len() }) };
        budget.note("visited set", || {
            format!("hashed keys ({})", dense_from.err().unwrap_or("the space is small, sparse or deep"))
        });
        Ok(Counted::Done(Census { counts, farthest }))
    }

    /// Counts the layers, and gives a key of the last; or nothing, if it comes to `dense_from` keys in few layers.
    fn hash(&self, dense_from: u64, counts: &mut Vec<u64>, budget: &Budget) -> Result<Option<K>, Stop> {
        let mut layers = KeyLayers::<K, ()>::new(self.graph, &self.starts, self.outline.moves, false, budget)?;
        let mut lease = budget.empty_lease();
        let mut farthest = None;
        let mut keys = 0;
        while let Some(least) = layers.least() {
            let distance = counts.len();
            let count = match self.outline.counting {
                Counting::Classes => layers.len() as u64,
                Counting::States => layers.members()?,
            };
            budget.reach(distance as u64);
            budget.make_room(counts, 1, &mut lease)?;
            counts.push(count);
            farthest = Some(least);
            keys += layers.len() as u64;
            if !budget.finish_layer(distance, count) {
                break;
            } else if keys > dense_from && distance < SLOWEST_FILLING {
                return Ok(None);
            }
            layers.advance()?;
        }
        Ok(farthest)
    }
}
