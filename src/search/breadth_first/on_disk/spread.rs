//! The first half of a step: the children of a layer go to their buckets, on whichever rank those are.
//!
//! It goes in rounds. Each thread makes so many children, and keeps those of other ranks back. Then the ranks exchange them.

use std::ops::Range;
use std::sync::Mutex;

use super::step::Frontier;
use crate::base::{Stop, each_chunk, lock, threads};
use crate::search::codec::graph::{Children, PARENTS_PER_BATCH};
use crate::shapes::Key;
use crate::store::key_files::buckets::{Bucket, HANDOVER};
use crate::store::key_files::cursor::Cursor;
use crate::store::key_files::sizes::{Sizes, own_shards, owner};
use crate::store::work_folder::KeySet;

/// One thread's work, between the rounds.
struct Worker<K> {
    /// The file that it is in the middle of.
    parents: Cursor<K>,
    /// Those that it has expanded in this round.
    expanded: u64,
    /// For each of this rank's buckets, children that are yet to be handed over.
    gathered: Vec<Vec<K>>,
    spare: Vec<K>,
    /// For each rank, the words of its children.
    outgoing: Vec<Vec<u64>>,
}

pub(super) struct Spreading<'a, K> {
    pub(super) frontier: &'a Frontier<'a, K>,
    pub(super) buckets: &'a [Bucket<K>],
    pub(super) sizes: &'a Sizes,
}

impl<K: Key> Spreading<'_, K> {
    fn worker(&self) -> Worker<K> {
        Worker {
            parents: Cursor::new(Vec::new()),
            expanded: 0,
            gathered: vec![Vec::new(); self.buckets.len()],
            spare: Vec::new(),
            outgoing: vec![Vec::new(); self.frontier.cluster.ranks()],
        }
    }

    /// Takes scrambled keys that are all this rank's.
    #[inline(always)]
    fn keep(&self, keys: impl Iterator<Item = K>, worker: &mut Worker<K>) -> Result<(), Stop> {
        let first = self.sizes.own_buckets().start;
        for key in keys {
            let number = self.frontier.scrambling.part_of(key, self.sizes.buckets()) - first;
            let gathered = &mut worker.gathered[number];
            gathered.push(key);
            if gathered.len() == HANDOVER {
                self.buckets[number].receive(gathered, &mut worker.spare, self.sizes)?;
            }
        }
        Ok(())
    }

    fn route(&self, keys: &[K], worker: &mut Worker<K>) -> Result<(), Stop> {
        let Frontier { scrambling, cluster, .. } = self.frontier;
        let scrambled = keys.iter().map(|&key| scrambling.apply(key));
        let ranks = cluster.ranks();
        if ranks == 1 {
            return self.keep(scrambled, worker);
        }
        // Whose a key is cannot be predicted, so this rank's own go the way of all others.
        let shards = self.sizes.shards;
        for key in scrambled {
            let words = &mut worker.outgoing[owner(scrambling.part_of(key, shards), shards, ranks)];
            (0..K::WORDS).for_each(|place| words.push(key.word(place)));
        }
        Ok(())
    }

    fn expand_round(&self, layer: &KeySet, unread: &Mutex<Range<usize>>, worker: &mut Worker<K>) -> Result<(), Stop> {
        let frontier = self.frontier;
        let mut children = Children::default();
        let mut parents = Vec::new();
        let mut meter = frontier.budget.meter();
        let mut made = 0;
        while made < self.sizes.round {
            parents.clear();
            parents.extend(
                worker.parents.ahead()?.iter().take(PARENTS_PER_BATCH).map(|&key| frontier.scrambling.undo(key)),
            );
            if parents.is_empty() {
                let Some(shard) = lock(unread).next() else { break };
                worker.parents = frontier.cursor(layer, shard, layer.shards.len());
                continue;
            }
            worker.parents.pass(parents.len());
            worker.expanded += parents.len() as u64;
            meter.tick(parents.len() as u64)?;
            frontier.graph.expand(&parents, &mut children)?;
            self.route(&children.keys, worker)?;
            made += children.keys.len() + 1;
        }
        Ok(())
    }

    /// Exchanges the children that were kept back. Gives the parents that all ranks have expanded in this round.
    fn exchange(&self, workers: &mut [Worker<K>], incoming: &mut [Vec<u64>]) -> Result<u64, Stop> {
        let Frontier { cluster, budget, .. } = self.frontier;
        let own: u64 = workers.iter_mut().map(|worker| std::mem::take(&mut worker.expanded)).sum();
        if cluster.ranks() == 1 {
            return Ok(own);
        }
        // The first worker's lists take in all others, and each ends with the sender's number of parents.
        let (first, others) = workers.split_first_mut().expect("there is a worker");
        for (rank, words) in first.outgoing.iter_mut().enumerate() {
            others.iter().for_each(|other| words.extend(&other.outgoing[rank]));
            words.push(own);
        }
        cluster.exchange_into(&first.outgoing, incoming)?;
        let all: u64 = incoming.iter_mut().filter_map(Vec::pop).sum();
        budget.count(all - own);
        let count = workers.len();
        each_chunk(workers, 1, &|number, worker| {
            worker[0].outgoing.iter_mut().for_each(Vec::clear);
            for words in incoming.iter() {
                let keys = words.len() / K::WORDS;
                let part = &words[number * keys / count * K::WORDS..(number + 1) * keys / count * K::WORDS];
                self.keep(
                    part.chunks_exact(K::WORDS).map(|words| K::with_words(|place| words[place])),
                    &mut worker[0],
                )?;
            }
            Ok(())
        })?;
        Ok(all)
    }

    fn hand_over(&self, worker: &mut Worker<K>) -> Result<(), Stop> {
        let mut lists = self.buckets.iter().zip(&mut worker.gathered);
        lists.try_for_each(|(bucket, rest)| bucket.receive(rest, &mut worker.spare, self.sizes))
    }

    /// Every rank knows the starts, and takes its own.
    pub(super) fn add_starts(&self, starts: &[K]) -> Result<(), Stop> {
        let scrambling = &self.frontier.scrambling;
        let is_own = |&key: &K| self.sizes.own_shards.contains(&scrambling.part_of(key, self.sizes.shards));
        let mut worker = self.worker();
        self.keep(starts.iter().map(|&start| scrambling.apply(start)).filter(is_own), &mut worker)?;
        self.hand_over(&mut worker)
    }

    /// Tells `advance` what share of the layer has been expanded, after each round.
    pub(super) fn add_children(&self, layer: &KeySet, advance: &dyn Fn(f64)) -> Result<(), Stop> {
        let own_shards = own_shards(layer.shards.len(), self.frontier.cluster);
        let count = threads().min(own_shards.len().max(self.sizes.own_shards.len())).max(1);
        let mut workers = Vec::from_iter((0..count).map(|_| self.worker()));
        let unread = Mutex::new(own_shards);
        let mut incoming = vec![Vec::new(); self.frontier.cluster.ranks()];
        let mut expanded = 0;
        while expanded < layer.len() {
            each_chunk(&mut workers, 1, &|_, worker| self.expand_round(layer, &unread, &mut worker[0]))?;
            expanded += self.exchange(&mut workers, &mut incoming)?;
            advance(expanded as f64 / layer.len() as f64);
        }
        workers.iter_mut().try_for_each(|worker| self.hand_over(worker))
    }
}
