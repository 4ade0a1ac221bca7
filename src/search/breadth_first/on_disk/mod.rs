//! A census in a work folder: frontier search with delayed duplicate detection (Korf and Schultze, 2005).
//!
//! A layer is a sorted set of keys on disk. Its children go into buckets, each of which is then sorted in memory, and
//! loses the keys that earlier layers hold by a merge with their files. On a cluster, each rank reads and writes a share of
//! the files, and all go through the same steps with the same record.

mod spread;
mod step;

use std::time::{Duration, Instant};

use step::Frontier;
use xxhash_rust::xxh3::Xxh3;

use super::census::Outline;
use super::driver::{Census, Layers, take_census};
use super::keys::{Counting, KeySearch};
use crate::base::{Reason, Stop};
use crate::search::codec::Moves;
use crate::search::codec::graph::Children;
use crate::search::verify::LayerWatch;
use crate::shapes::Key;
use crate::store::WorkFolder;
use crate::store::cluster::Cause;
use crate::store::key_files::scrambling::Scrambling;
use crate::store::work_folder::{Record, Run};

/// Saving waits for the disk, so layers that are quicker than this are saved a few at a time.
const UNSAVED_WORK: Duration = Duration::from_millis(100);

/// A hash of the kind of census, its starts, and the moves along a walk from them. It is part of the stored format.
/// `counting` says how the children of each step are counted.
fn identity<K: Key>(search: &KeySearch<K>, bits: u32, moves: Moves, counting: Counting) -> Result<u64, Stop> {
    let mut hash = Xxh3::new();
    let moves = match moves {
        Moves::Any => 0,
        Moves::Undoable => 1,
        Moves::Onward => 2,
    };
    hash.update(&[bits as u8, moves, u8::from(search.counting() == Counting::Classes)]);
    let mut children = Children::default();
    for _ in 0..2000 {
        let choices = &mut children.keys;
        if choices.is_empty() {
            choices.clone_from(&search.starts);
        }
        choices.sort_unstable();
        for key in choices.iter() {
            (0..K::WORDS.max(2)).for_each(|place| hash.update(&K::word(key, place).to_le_bytes()));
        }
        let count = if counting == Counting::States { search.graph.members(choices) } else { choices.len() as u64 };
        hash.update(&count.to_le_bytes());
        let next = choices[(hash.digest() % choices.len() as u64) as usize];
        search.graph.expand(&[next], &mut children)?;
    }
    Ok(hash.digest())
}

/// The moves to go by, and the identity. A folder may hold the same census under the shape's weaker moves, or with its walk
/// counted in classes, and then it goes on so.
fn rules_for<K: Key>(search: &KeySearch<K>, outline: Outline, folder: &WorkFolder) -> Result<(Moves, u64), Stop> {
    let own = identity(search, outline.bits, search.moves, Counting::States)?;
    if let Some(stored) = folder.rules().filter(|&stored| stored != own) {
        for moves in [search.moves, outline.shaped_moves] {
            for counting in [Counting::States, search.counting()] {
                if identity(search, outline.bits, moves, counting)? == stored {
                    return Ok((moves, stored));
                }
            }
        }
    }
    Ok((search.moves, own))
}

pub(super) fn census<K: Key>(search: &KeySearch<K>, outline: Outline, folder: &WorkFolder) -> Result<Census<K>, Stop> {
    if search.starts.is_empty() {
        return Err(Stop::model("a census needs a start"));
    }
    let (moves, rules) = rules_for(search, outline, folder)?;
    if folder.cluster.gather(rules)?.iter().any(|&other| other != rules) {
        let why = "the ranks make different keys from one input; a model must not depend on the order of a hash table, or on a node's own files";
        return Err(Stop::new(Reason::WorkFolder(why.to_string())));
    }
    let run = folder.enter(rules, search.budget.rules_stamp())?;
    let frontier = Frontier {
        graph: search.graph,
        scrambling: Scrambling::new(outline.bits.max(1)),
        moves,
        counting: search.counting(),
        folder: run.path,
        scratch: run.scratch(),
        cluster: &folder.cluster,
        rules,
        spreading_share: 0.6,
        watch: LayerWatch::new(search.graph, moves, search.budget),
        budget: search.budget,
    };
    let mut layers = DiskLayers { frontier, record: run.saved.clone(), run, distance: 0, last_saved: Instant::now() };
    let cluster = &folder.cluster;
    let counts = cluster.wait_for_all().and_then(|()| layers.begin(&search.starts));
    let counts = counts.and_then(|()| take_census(&mut layers, search.budget));
    // No rank writes any more once all have agreed.
    let counts = cluster.agree(counts.map_err(Cause::from));
    if counts.as_ref().is_err_and(Cause::spoils_layers) {
        layers.record = layers.record.emptied();
    }
    let saved = layers.run.finish(&layers.record);
    let counts = counts.map_err(Cause::into_stop)?;
    saved.map(|()| Census { farthest: layers.record.specimen(counts.len() - 1), counts })
}

/// The layers that the record has from earlier runs, and then new ones.
struct DiskLayers<'a, K> {
    frontier: Frontier<'a, K>,
    record: Record,
    run: Run<'a>,
    distance: usize,
    last_saved: Instant,
}

impl<K: Key> DiskLayers<'_, K> {
    fn begin(&mut self, starts: &[K]) -> Result<(), Stop> {
        if self.record.counts.is_empty() { self.frontier.begin(&mut self.record, starts) } else { Ok(()) }
    }
}

impl<K: Key> Layers for DiskLayers<'_, K> {
    fn count(&mut self) -> Result<u64, Stop> {
        Ok(self.record.counts.get(self.distance).copied().unwrap_or(0))
    }

    fn advance(&mut self) -> Result<(), Stop> {
        self.distance += 1;
        if self.distance < self.record.counts.len() || self.record.sets.is_empty() {
            return Ok(());
        }
        self.frontier.advance(&mut self.record)?;
        if self.last_saved.elapsed() >= UNSAVED_WORK {
            self.run.save(&self.record)?;
            self.last_saved = Instant::now();
        }
        self.run.tidy(&self.record.sets)?;
        // A file of the next layer would be tidied away too.
        self.frontier.cluster.wait_for_all()
    }
}
