//! A large step in rounds: threads list the transitions from runs of states, and then fill the shards with them.
//!
//! Each shard gets its arrivals in the order in which one thread would send them.

use super::index::Index;
use super::table::{Crew, Table};
use crate::base::{Lease, Stop, each_chunk, share_out};
use crate::dp::Semiring;
use crate::dp::walk::Walk;

const SLOTS_PER_TASK: usize = 1024;
const TASKS_PER_ROUND: usize = 64;

pub(crate) struct OnThreads;

/// The transitions of one task, by the shards that they lead to.
struct Arrivals<K, V> {
    lists: Vec<Vec<(K, V)>>,
    largest_gain: u64,
    _lease: Lease,
}

impl<W: Walk + Sync, I: Index<W::State> + Sync> Crew<W, I> for OnThreads
where
    I::Key: Send + Sync,
    for<'a> I::Keys<'a>: Send + Sync,
{
    fn take_step<R: Semiring>(table: &mut Table<W, I, R>, step: usize) -> Option<Result<u64, Stop>> {
        let Table { rules, layer, next, .. } = table;
        let mut tasks = Vec::new();
        for (number, shard) in layer.iter().enumerate() {
            for first in (0..shard.values.len()).step_by(SLOTS_PER_TASK) {
                tasks.push((number, first..shard.values.len().min(first + SLOTS_PER_TASK)));
            }
        }
        let shards = next.len();
        let mut largest_gain = 0;
        let mut take_round = |round: &[_]| {
            let arrivals = share_out(round.len(), true, &|task| {
                let mut lists = vec![Vec::new(); shards];
                let mut lease = rules.budget.empty_lease();
                let send = |shard: usize, key, value| {
                    lease.make_room(&mut lists[shard], 1).map(|()| lists[shard].push((key, value)))
                };
                let largest_gain =
                    rules.expand(step, Clone::clone(&round[task]), layer, shards, &mut rules.budget.meter(), send)?;
                Ok(Arrivals { lists, largest_gain, _lease: lease })
            })?;
            arrivals.iter().for_each(|task| largest_gain = task.largest_gain.max(largest_gain));
            each_chunk(next, 1, &|shard, filled| {
                for task in &arrivals {
                    for (key, value) in &task.lists[shard] {
                        rules.receive(&mut filled[0], key.clone(), value)?;
                    }
                }
                Ok(())
            })
        };
        Some(tasks.chunks(TASKS_PER_ROUND).try_for_each(&mut take_round).map(|()| largest_gain))
    }
}
