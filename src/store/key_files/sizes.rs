//! How one layer is divided among the ranks, and each rank's memory among its buckets.

use std::mem::size_of;
use std::ops::Range;

use super::blocks::KEYS_PER_BLOCK;
use super::buckets::HANDOVER;
use crate::base::{Budget, Lease, Stop, threads};
use crate::store::cluster::Cluster;
use crate::store::work_folder::MOST_SHARDS;

/// The buffers of the files that one thread reads and writes, for each byte of a key.
const FILE_BYTES_PER_THREAD: u64 = 80 << 10;

/// With so many files for each rank, no rank has a sixteenth more than another.
const SHARDS_PER_RANK: u64 = 16;

const LEAST_BUCKET_ROOM: u64 = 1024;
const LEAST_SORT_ROOM: u64 = 4 * KEYS_PER_BLOCK as u64;

/// The children that a thread makes in one round: at least, at most between two exchanges, and where there are none.
const LEAST_ROUND: u64 = 1 << 10;
const MOST_ROUND: u64 = 1 << 18;
const LONE_ROUND: u64 = 1 << 22;

/// The copies of a child on its way to another rank, with those that MPI makes.
const COPIES_IN_TRANSIT: u64 = 6;

/// The rank that reads or writes one of so many files of a set.
#[inline(always)]
pub(crate) fn owner(shard: usize, shards: usize, ranks: usize) -> usize {
    (shard * ranks) >> shards.trailing_zeros()
}

/// The files of a set that this rank owns.
pub(crate) fn own_shards(shards: usize, cluster: &Cluster) -> Range<usize> {
    let first_of = |rank: usize| (rank * shards).div_ceil(cluster.ranks());
    first_of(cluster.rank())..first_of(cluster.rank() + 1)
}

pub(crate) struct Sizes {
    /// The files of the new layer, each of which is one thread's task. All ranks go by the same number.
    pub(crate) shards: usize,
    pub(crate) own_shards: Range<usize>,
    /// A power of two, which each rank chooses for itself.
    pub(crate) buckets_per_shard: usize,
    /// The keys that a bucket holds before it writes them out.
    pub(crate) bucket_room: usize,
    /// The keys that one thread sorts at once.
    pub(super) sort_room: usize,
    /// The children that one thread makes before the ranks exchange theirs.
    pub(crate) round: usize,
    _lease: Lease,
}

impl Sizes {
    /// For about so many children in all, which are to be told from so many known keys. Up to an eighth of the memory is for
    /// the exchange. Half of the rest is for the buckets, three eighths for sorting, and what remains for handing over.
    pub(crate) fn new<K>(children: u64, known: u64, cluster: &Cluster, budget: &Budget) -> Result<Sizes, Stop> {
        let threads = threads() as u64;
        let ranks = cluster.ranks() as u64;
        let file_room = threads * FILE_BYTES_PER_THREAD;
        let room = (budget.memory_left() / size_of::<K>() as u64).saturating_sub(file_room);
        let own_round = (room / 8 / COPIES_IN_TRANSIT).clamp(threads * LEAST_ROUND, threads * MOST_ROUND);
        let transit_room = if ranks > 1 { COPIES_IN_TRANSIT * own_round.min(children) } else { 0 };
        let room = room.saturating_sub(transit_room);
        let most_to_sort = (room / 8 * 3 / threads).max(LEAST_SORT_ROOM);
        let most_buckets = (room / 2 / LEAST_BUCKET_ROOM).min(room / 8 / threads / HANDOVER as u64);
        let most_buckets = 1 << most_buckets.clamp(1, 1 << 20).ilog2();

        let most_shards = if ranks > 1 { ranks * SHARDS_PER_RANK.max(4 * threads) } else { 4 * threads };
        let shards = ((children + known / 4) >> 16).clamp(1, most_shards).next_power_of_two();
        let shards = shards.min(most_buckets << ranks.ilog2()).min(MOST_SHARDS as u64);
        let least = |a: (u64, u64), b: (u64, u64)| (a.0.min(b.0), a.1.min(b.1));
        let (shards, rank_round) = cluster.gather((shards, own_round))?.into_iter().fold((shards, own_round), least);
        let own_shards = own_shards(shards as usize, cluster);
        let files = own_shards.len().max(1) as u64;
        let children = children / shards * files;

        // A bucket that fits the cache sorts fastest, but more than a few hundred files make the writes short.
        let wanted = (children >> 17).min(256).max(children / (most_to_sort / 4 * 3) + 1);
        let buckets_per_shard =
            wanted.div_ceil(files).next_power_of_two().min(1 << (most_buckets / files).max(1).ilog2());
        let buckets = files * buckets_per_shard;
        let enough = children / buckets / 4 * 5;
        let sort_room = (enough + LEAST_SORT_ROOM).min(most_to_sort);
        let threads_room = threads * (sort_room + buckets * HANDOVER as u64);
        let buckets_room = room.saturating_sub(threads_room).min(room / 2);
        let bucket_room = enough.min(buckets_room / (buckets + threads)).max(LEAST_BUCKET_ROOM);
        let keys = (buckets + threads) * bucket_room + threads_room;
        Ok(Sizes {
            _lease: budget.reserve_for::<K>(keys + file_room + transit_room)?,
            shards: shards as usize,
            own_shards,
            buckets_per_shard: buckets_per_shard as usize,
            bucket_room: bucket_room as usize,
            sort_room: sort_room as usize,
            round: if ranks > 1 { rank_round.div_ceil(threads) } else { LONE_ROUND } as usize,
        })
    }

    /// The buckets that all keys would make.
    #[inline(always)]
    pub(crate) fn buckets(&self) -> usize {
        self.shards * self.buckets_per_shard
    }

    pub(crate) fn own_buckets(&self) -> Range<usize> {
        self.own_shards.start * self.buckets_per_shard..self.own_shards.end * self.buckets_per_shard
    }
}
