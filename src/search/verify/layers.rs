//! Watching the layers of keys that threads find together.
//!
//! Their order depends on the threads, so the sample goes by hashes. The tested keys also stay as sentinels: a search that
//! drops its old layers and then meets one of them again has come round.

use crate::base::sampling::{KeySampler, Threshold};
use crate::base::{Budget, HashMap, Lease, Stop, mix, share_out};
use crate::search::codec::Moves;
use crate::search::codec::graph::Graph;
use crate::shapes::Key;

const MOST_SENTINELS: u64 = 1 << 16;

/// Under a memory limit, the sentinels take a hundredth or two of it.
const MEMORY_PER_SENTINEL: u64 = 8192;

/// The picks of a layer wait in memory. A census that resumes has tested nothing yet, and would pick all of a wide one.
const MOST_PICKS: u64 = 1 << 18;
const LEAST_PICKS: u64 = 1 << 10;
const MEMORY_PER_PICK: u64 = 8192;

const TESTS_PER_TASK: usize = 512;

/// Keys of one layer that may be tested.
#[derive(Default)]
pub(crate) struct Picked<K>(Vec<(Threshold, K)>);

impl<K: Key> Picked<K> {
    /// The picks as words, dealt to so many ranks by their keys.
    pub(crate) fn dealt_out(parts: Vec<Picked<K>>, ranks: usize) -> Vec<Vec<u64>> {
        let mut hands = vec![Vec::new(); ranks];
        for (hash, key) in parts.into_iter().flat_map(|part| part.0) {
            let hand = &mut hands[(mix(0, key.digest()) % ranks as u64) as usize];
            hand.push(hash.0.into());
            hand.extend(key.to_words(K::WORDS));
        }
        hands
    }

    pub(crate) fn from_words(words: &[u64]) -> Picked<K> {
        let pick = |words: &[u64]| (Threshold(words[0] as u32), K::from_words(&words[1..]));
        Picked(words.chunks_exact(1 + K::WORDS).map(pick).collect())
    }
}

struct Sentinel {
    hash: Threshold,
    depth: usize,
}

pub(crate) struct LayerWatch<'a, K> {
    graph: &'a dyn Graph<K>,
    moves: Moves,
    budget: &'a Budget,
    verifies_all: bool,
    sampler: KeySampler,
    /// It picks the keys of the present layer.
    threshold: Threshold,
    sentinels: HashMap<K, Sentinel>,
    /// The tested keys of the last layer, which are to be sentinels, and its depth.
    recruits: Vec<(Threshold, K)>,
    depth: usize,
    /// It picks the sentinels, and falls when they are too many.
    keeps: Threshold,
    lease: Lease,
}

impl<'a, K: Key> LayerWatch<'a, K> {
    pub(crate) fn new(graph: &'a dyn Graph<K>, moves: Moves, budget: &'a Budget) -> Self {
        LayerWatch {
            graph,
            moves,
            budget,
            verifies_all: budget.verifies_all(),
            sampler: KeySampler::new(budget.first_tests()),
            threshold: Threshold::ALL,
            sentinels: HashMap::default(),
            recruits: Vec::new(),
            depth: 0,
            keeps: Threshold::ALL,
            lease: budget.empty_lease(),
        }
    }

    /// Prepares for the layer after one of so many keys. It takes its memory now, before the engine divides up the rest.
    pub(crate) fn expect(&mut self, keys: u64) -> Result<(), Stop> {
        let wanted = self.sampler.first_left().saturating_add(1).saturating_mul(4);
        self.threshold = self.sampler.threshold().max(Threshold::one_in(keys / wanted));
        if !self.verifies_all {
            let most = (self.budget.memory_limit() / MEMORY_PER_PICK).clamp(LEAST_PICKS, MOST_PICKS);
            self.threshold = self.threshold.min(Threshold::one_in(keys / most));
        }
        self.post()
    }

    /// Is shown a part of the layer, on any thread. `real` gives an entry's key, and `hashed` what stands for that.
    #[inline(always)]
    pub(crate) fn pick<T: Copy>(
        &self,
        entries: &[T],
        hashed: impl Fn(T) -> K,
        real: impl Fn(T) -> K,
        picked: &mut Picked<K>,
    ) -> Result<(), Stop> {
        for entries in entries.chunks(128) {
            let mut least = u32::MAX;
            for &entry in entries {
                least = least.min(Threshold::of_key(hashed(entry).digest()).0);
            }
            if least > self.threshold.0 {
                continue;
            }
            for &entry in entries {
                let hash = Threshold::of_key(hashed(entry).digest());
                if hash <= self.threshold {
                    self.take(hash, real(entry), picked)?;
                }
            }
        }
        Ok(())
    }

    #[cold]
    fn take(&self, hash: Threshold, key: K, picked: &mut Picked<K>) -> Result<(), Stop> {
        // A whole layer may not fit in memory, and only `Onward` cannot be tested state by state.
        if self.verifies_all && self.moves != Moves::Onward {
            return self.verify(key);
        }
        picked.0.push((hash, key));
        Ok(())
    }

    pub(crate) fn verify(&self, key: K) -> Result<(), Stop> {
        self.graph.verify(key, self.moves)
    }

    /// Tests those of a layer's picks that are due, and always one.
    pub(crate) fn finish(&mut self, depth: usize, parts: Vec<Picked<K>>) -> Result<(), Stop> {
        let mut picked = Vec::from_iter(parts.into_iter().flat_map(|part| part.0));
        picked.sort_unstable();
        let mut due = 0;
        while picked.get(due).is_some_and(|&(hash, _)| due == 0 || hash <= self.sampler.threshold()) {
            self.sampler.note_test();
            due += 1;
        }
        let tasks = Vec::from_iter(picked[..due].chunks(TESTS_PER_TASK));
        // Every task runs to its end, so that the mistake that is named does not depend on the threads.
        let test =
            |task: usize| self.budget.spend(0).map(|()| tasks[task].iter().try_for_each(|&(_, key)| self.verify(key)));
        share_out(tasks.len(), tasks.len() > 2, &test)?.into_iter().collect::<Result<(), Stop>>()?;
        if self.moves == Moves::Any {
            return Ok(());
        }
        for (_, key) in &picked {
            if let Some(sentinel) = self.sentinels.get(key) {
                return Err(self.has_come_round(*key, sentinel.depth, depth));
            }
        }
        picked.truncate(due);
        self.recruits = picked;
        self.depth = depth;
        Ok(())
    }

    fn post(&mut self) -> Result<(), Stop> {
        let most = MOST_SENTINELS.min(self.budget.memory_limit() / MEMORY_PER_SENTINEL).max(1) as usize;
        for (hash, key) in std::mem::take(&mut self.recruits) {
            if hash <= self.keeps {
                self.lease.make_map_room(&mut self.sentinels, 1)?;
                self.sentinels.insert(key, Sentinel { hash, depth: self.depth });
            }
            if self.sentinels.len() > most && !self.verifies_all {
                let keeps = Threshold(self.keeps.0 / 2);
                self.sentinels.retain(|_, sentinel| sentinel.hash <= keeps);
                self.keeps = keeps;
            }
        }
        Ok(())
    }

    fn has_come_round(&self, key: K, earlier: usize, later: usize) -> Stop {
        let symptom = format!("{} is reached in {earlier} moves, and again in {later}", self.graph.shown(key));
        if self.moves == Moves::Onward {
            let remedy = "write `Moves::Any`, unless all ways to a state have the same number of moves";
            return Stop::broken(format!("the moves are not `Onward`: {symptom}"), remedy);
        }
        Stop::broken(
            format!("the moves are not `Undoable` or `Undirected`: {symptom}"),
            "write `Moves::Any`, or let --verify-all find the move that has no way back",
        )
    }
}
