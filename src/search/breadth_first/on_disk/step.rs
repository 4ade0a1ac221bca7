//! From one layer on disk to the next.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::spread::Spreading;
use crate::base::{Budget, Pace, Reason, Stop, in_units, share_out};
use crate::search::breadth_first::keys::Counting;
use crate::search::codec::Moves;
use crate::search::codec::graph::{Children, Graph};
use crate::search::verify::{LayerWatch, Picked};
use crate::shapes::Key;
use crate::store::cluster::Cluster;
use crate::store::key_files::blocks::{KEYS_PER_BLOCK, KeyFile};
use crate::store::key_files::buckets::Bucket;
use crate::store::key_files::cursor::Cursor;
use crate::store::key_files::scrambling::Scrambling;
use crate::store::key_files::sizes::Sizes;
use crate::store::work_folder::{KeySet, Kind, Record, file_name};

/// A model, and the folder that holds its layers.
pub(crate) struct Frontier<'a, K> {
    pub(crate) graph: &'a dyn Graph<K>,
    pub(crate) scrambling: Scrambling<K>,
    pub(crate) moves: Moves,
    pub(crate) counting: Counting,
    pub(crate) folder: &'a Path,
    pub(crate) scratch: &'a Path,
    pub(crate) cluster: &'a Cluster,
    pub(crate) rules: u64,
    pub(crate) watch: LayerWatch<'a, K>,
    /// The share of the last layer's time that went into making its children.
    pub(crate) spreading_share: f64,
    pub(crate) budget: &'a Budget,
}

/// One file of a new layer.
#[derive(Serialize, Deserialize)]
struct Shard {
    len: u64,
    count: u64,
    /// The words of its least key.
    first: Option<Vec<u64>>,
}

impl<K: Key> Frontier<'_, K> {
    fn new_file(&self, kind: Kind, distance: usize, shard: usize, shards: usize) -> KeyFile {
        let folder = if kind == Kind::Children { self.scratch } else { self.folder };
        KeyFile::new(folder, &file_name(kind, distance, shard, shards), self.rules, 0)
    }

    /// The length of a file that is complete. The first rank is to name it in the record, and cannot sync another node's cache.
    fn close(&self, file: &KeyFile) -> Result<u64, Stop> {
        if self.cluster.ranks() > 1 {
            file.sync()?;
        }
        Ok(file.len)
    }

    fn may_go_on(&self) -> Result<(), Stop> {
        self.budget.spend(0).and_then(|()| self.cluster.heed_alarm())
    }

    /// Reads those files of a set that have keys in one of `parts` equal ranges. They may have others too.
    pub(super) fn cursor(&self, set: &KeySet, part: usize, parts: usize) -> Cursor<K> {
        let shards = part * set.shards.len() / parts..((part + 1) * set.shards.len()).div_ceil(parts);
        let file = |shard: usize| KeyFile::new(self.folder, &set.file_name(shard), self.rules, set.shards[shard]);
        Cursor::new(shards.map(file).collect())
    }

    fn unscrambled(&self, keys: &[K]) -> Vec<K> {
        keys.iter().map(|&key| self.scrambling.undo(key)).collect()
    }

    /// About how many children a layer has, going by its first keys.
    fn estimate_children(&self, layer: &KeySet) -> Result<u64, Stop> {
        let mut cursor = self.cursor(layer, 0, 1);
        let keys = cursor.ahead()?;
        let sample = self.unscrambled(&keys[..keys.len().min(1 + layer.len() as usize / 16).min(1024)]);
        let mut children = Children::default();
        self.graph.expand(&sample, &mut children)?;
        Ok((layer.len() as f64 * children.keys.len() as f64 / sample.len().max(1) as f64) as u64)
    }

    fn buckets(&self, distance: usize, sizes: &Sizes) -> Vec<Bucket<K>> {
        let bucket = |number| Bucket::new(self.new_file(Kind::Children, distance, number, sizes.buckets()), sizes);
        sizes.own_buckets().map(bucket).collect()
    }

    /// The sets whose keys a new layer cannot have.
    fn known<'r>(&self, record: &'r Record) -> &'r [KeySet] {
        match self.moves {
            Moves::Onward => &[],
            Moves::Undoable => &record.sets,
            Moves::Any => &record.sets[record.sets.len().min(1)..],
        }
    }

    /// Writes one file of the next layer: the children in its buckets that are new.
    fn settle(
        &self,
        record: &Record,
        shard: usize,
        buckets: &[Bucket<K>],
        sizes: &Sizes,
        note_bucket: &dyn Fn(),
    ) -> Result<(Shard, Picked<K>), Stop> {
        let mut known = Vec::from_iter(self.known(record).iter().map(|set| self.cursor(set, shard, sizes.shards)));
        let mut file = self.new_file(Kind::Layer, record.counts.len(), shard, sizes.shards);
        let mut count = 0u64;
        let mut first = None;
        let mut picked = Picked::default();
        for bucket in buckets {
            bucket.drain(sizes, |keys| {
                self.may_go_on()?;
                known.iter_mut().try_for_each(|cursor| cursor.remove_from(keys))?;
                self.watch.pick(keys, |key| key, |key| self.scrambling.undo(key), &mut picked)?;
                first = first.or(keys.first().copied());
                count = match self.counting {
                    Counting::Classes => count + keys.len() as u64,
                    Counting::States => {
                        let members = |keys: &[K]| self.graph.members(&self.unscrambled(keys));
                        keys.chunks(KEYS_PER_BLOCK).map(members).fold(count, u64::saturating_add)
                    }
                };
                file.append(keys)
            })?;
            note_bucket();
        }
        self.cluster.stored_keys.fetch_add(file.len, Relaxed);
        let first = first.map(|key: K| key.to_words(K::WORDS).to_vec());
        Ok((Shard { len: self.close(&file)?, count, first }, picked))
    }

    /// Writes one file of all that has been seen: the keys of a new layer's file, and those seen before in its range.
    fn unite(&self, layer: &KeySet, seen: &[KeySet], shard: usize) -> Result<u64, Stop> {
        let shards = layer.shards.len();
        let mut file = self.new_file(Kind::Seen, layer.distance, shard, shards);
        let mut cursors = Vec::from_iter(seen.iter().chain([layer]).map(|set| self.cursor(set, shard, shards)));
        let mut keys: Vec<K> = Vec::new();
        loop {
            self.may_go_on()?;
            // Up to the least end of a block, every key is at hand.
            let mut ends = Vec::new();
            for cursor in &mut cursors {
                ends.extend(cursor.ahead()?.last().copied());
            }
            let Some(end) = ends.into_iter().min() else { return file.append(&keys).and_then(|()| self.close(&file)) };
            for cursor in &mut cursors {
                let ahead = cursor.ahead()?;
                let due = ahead.partition_point(|&key| key <= end);
                keys.extend(ahead[..due].iter().filter(|&&key| self.scrambling.part_of(key, shards) == shard));
                cursor.pass(due);
            }
            // The stable sort merges runs that are already in order.
            keys.sort();
            if keys.len() >= 2 * KEYS_PER_BLOCK {
                file.append(&keys)?;
                keys.clear();
            }
        }
    }

    /// Has the picks of a layer tested. A key's file changes hands from layer to layer, but its sentinel must not.
    fn test(&mut self, distance: usize, picks: Vec<Picked<K>>) -> Result<(), Stop> {
        let picks = self.cluster.exchange(Picked::dealt_out(picks, self.cluster.ranks()))?;
        self.watch.finish(distance, picks.iter().map(|words| Picked::from_words(words)).collect())
    }

    /// Makes the children in the buckets the record's last layer. The record only changes if all goes well on all ranks.
    fn finish(
        &mut self,
        record: &mut Record,
        buckets: &[Bucket<K>],
        sizes: &Sizes,
        advance: &(dyn Fn(f64) + Sync),
    ) -> Result<(), Stop> {
        let distance = record.counts.len();
        let own = &sizes.own_shards;
        let settled = AtomicUsize::new(0);
        let note_bucket = || advance((settled.fetch_add(1, Relaxed) + 1) as f64 / buckets.len() as f64);
        let settle = |place: usize| {
            let buckets = &buckets[place * sizes.buckets_per_shard..][..sizes.buckets_per_shard];
            self.settle(record, own.start + place, buckets, sizes, &note_bucket)
        };
        let (shards, picks): (Vec<Shard>, _) = share_out(own.len(), true, &settle)?.into_iter().unzip();
        self.test(distance, picks)?;
        let shards = Vec::from_iter(self.cluster.gather(shards)?.into_iter().flatten());
        let Some(first) = shards.iter().find_map(|shard| shard.first.as_deref().map(K::from_words)) else {
            record.sets.clear();
            return Ok(());
        };
        let layer = KeySet { kind: Kind::Layer, distance, shards: shards.iter().map(|shard| shard.len).collect() };
        let other = match self.moves {
            Moves::Onward => None,
            Moves::Undoable => record.sets.first().cloned(),
            Moves::Any => {
                let unite = |place: usize| self.unite(&layer, self.known(record), own.start + place);
                let shards = self.cluster.gather(share_out(own.len(), true, &unite)?)?.concat();
                Some(KeySet { kind: Kind::Seen, distance, shards })
            }
        };
        record.sets = [layer].into_iter().chain(other).collect();
        record.counts.push(shards.iter().map(|shard| shard.count).fold(0, u64::saturating_add));
        record.add_specimen(self.scrambling.undo(first));
        Ok(())
    }

    /// Gives an empty record its first layer.
    pub(crate) fn begin(&mut self, record: &mut Record, starts: &[K]) -> Result<(), Stop> {
        let sizes = Sizes::new::<K>(starts.len() as u64, 0, self.cluster, self.budget)?;
        let buckets = self.buckets(0, &sizes);
        Spreading { frontier: self, buckets: &buckets, sizes: &sizes }.add_starts(starts)?;
        self.finish(record, &buckets, &sizes, &|_| {})
    }

    /// Adds a layer to a record, or else takes its sets away: then the census is whole.
    pub(crate) fn advance(&mut self, record: &mut Record) -> Result<(), Stop> {
        let layer = record.sets[0].clone();
        self.watch.expect(layer.len())?;
        let children = self.estimate_children(&layer)?;
        let known = self.known(record).iter().map(KeySet::len).sum();
        let sizes = Sizes::new::<K>(children, known, self.cluster, self.budget)?;
        let buckets = self.buckets(layer.distance + 1, &sizes);
        let Frontier { budget, spreading_share: share, .. } = *self;
        let started = Instant::now();
        let advance = |share_done: f64| budget.set_pace(Pace { distance: layer.distance + 1, started, share_done });
        advance(0.0);
        let spreading = Spreading { frontier: self, buckets: &buckets, sizes: &sizes };
        let expanded = spreading.add_children(&layer, &|done| advance(share * done));
        let spreading_time = started.elapsed();
        if buckets.iter().any(Bucket::has_spilled) {
            self.budget.note("children", || "spilled to disk in the largest layers".to_string());
        }
        let finished = expanded
            .and_then(|()| self.finish(record, &buckets, &sizes, &|done| advance(share + (1.0 - share) * done)));
        self.spreading_share = spreading_time.div_duration_f64(started.elapsed()).clamp(0.1, 0.9);
        finished.map_err(|stop| match stop.reason() {
            Reason::DiskFull(_) => stop.advising(format!(
                "distance {} needs up to {} of free space{}",
                layer.distance + 1,
                in_units(self.disk_needed(children, known, &sizes)),
                if self.cluster.ranks() > 1 { ", on all ranks together" } else { "" }
            )),
            _ => stop,
        })
    }

    /// The bytes that a layer may add to the folder. A bucket's file goes as soon as its keys are in the layer.
    fn disk_needed(&self, children: u64, known: u64, sizes: &Sizes) -> u64 {
        let bytes = |keys: u64, keys_per_run: u64| {
            let gap_bits = self.scrambling.bits.saturating_sub(keys_per_run.max(1).ilog2()) + 3;
            keys * u64::from(gap_bits.div_ceil(8))
        };
        let waiting = bytes(children, children.min((sizes.buckets() * sizes.bucket_room) as u64));
        let seen = if self.moves == Moves::Any { bytes(known + children, known) } else { 0 };
        (waiting + seen) / 8 * 9 + 4096 * (sizes.buckets() as u64 + 1)
    }
}
