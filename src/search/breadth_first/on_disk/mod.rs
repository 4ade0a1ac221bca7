//! A census in a work folder: frontier search with delayed duplicate detection (Korf and Schultze, 2005).
//!
//! A layer is a sorted set of keys on disk. Its children go into buckets, each of which is then sorted in memory, and
//! loses the keys that earlier layers hold by a merge with their files.

mod step;

use std::time::{Duration, Instant};

use crate::store::key_files::scrambling::Scrambling;
use step::Frontier;
use xxhash_rust::xxh3::Xxh3;

use super::key_census::KeyCensus;
use super::keys::Counting;
use crate::base::{Budget, Stop};
use crate::search::Census;
use crate::search::codec::Moves;
use crate::shapes::Key;
use crate::store::WorkFolder;
use crate::store::work_folder::{Record, Run};

/// Saving waits for the disk, so layers that are quicker than this are saved a few at a time.
const UNSAVED_WORK: Duration = Duration::from_millis(100);

/// A hash of the kind of census, its starts, and the moves along a walk from them. It is part of the stored format.
fn identity<K: Key>(census: &KeyCensus<K>) -> Result<u64, Stop> {
    let mut hash = Xxh3::new();
    let moves = match census.outline.moves {
        Moves::Any => 0,
        Moves::Undoable => 1,
        Moves::Onward => 2,
    };
    hash.update(&[census.bits as u8, moves, u8::from(census.outline.counting == Counting::Classes)]);
    let mut choices = census.starts.clone();
    for _ in 0..2000 {
        if choices.is_empty() {
            choices.clone_from(&census.starts);
        }
        choices.sort_unstable();
        choices.iter().for_each(|&key| hash.update(&key.into().to_le_bytes()));
        hash.update(&census.graph.members(&choices).to_le_bytes());
        let next = choices[(hash.digest() % choices.len() as u64) as usize];
        census.graph.expand(&[next], &mut choices, &mut Vec::new())?;
    }
    Ok(hash.digest())
}

pub(crate) fn census<K: Key>(census: &KeyCensus<K>, folder: &WorkFolder, budget: &Budget) -> Result<Census<K>, Stop> {
    let rules = identity(census)?;
    let mut run = folder.enter(rules)?;
    let frontier = Frontier {
        graph: census.graph,
        scrambling: Scrambling { bits: census.bits.max(1) },
        moves: census.outline.moves,
        counting: census.outline.counting,
        folder: run.path,
        rules,
        budget,
    };
    let mut record = run.saved.clone();
    let walked = walk(&frontier, &census.starts, &mut record, &mut run);
    let saved = run.finish(&record);
    let layers = walked?;
    saved?;
    record.counts.truncate(layers);
    Ok(Census { counts: record.counts, farthest: K::narrowed(record.specimens[layers - 1]) })
}

/// Goes on as far as the budget wants, and gives the number of layers up to there.
fn walk<K: Key>(frontier: &Frontier<K>, starts: &[K], record: &mut Record, run: &mut Run) -> Result<usize, Stop> {
    let mut last_saved = Instant::now();
    let mut distance = 0;
    loop {
        if record.counts.is_empty() {
            frontier.begin(record, starts)?;
        } else if distance == record.counts.len() && !record.sets.is_empty() {
            frontier.advance(record)?;
            if last_saved.elapsed() >= UNSAVED_WORK {
                run.save(record)?;
                last_saved = Instant::now();
            }
            run.tidy(&record.sets)?;
        }
        let Some(&count) = record.counts.get(distance) else { return Ok(distance) };
        frontier.budget.reach(distance as u64);
        if !frontier.budget.finish_layer(distance, count) {
            return Ok(distance + 1);
        }
        distance += 1;
    }
}
