//! A cluster's one exchange, on MPI.
//!
//! MPI's default for an error in any call is to abort the whole job, and its launchers do the same when a rank is killed.
//! We never call `MPI_Abort`, which promises only a best attempt, and may lose what has been printed.

use std::sync::Mutex;

use mpi::datatype::{Partition, PartitionMut};
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};
use mpi::{Count, Rank, Threading};

use crate::base::lock;
use crate::store::cluster::{Cluster, Transport};

/// Counts and displacements are an `int` each, so longer messages go in several calls. That also keeps the bytes of one call
/// far below 2^31, past which some implementations fail, and its buffers small.
const WORDS_PER_CALL: usize = 1 << 21;

/// MPI, from its start until this is dropped. That must happen on the same thread.
pub(crate) struct Session(Universe);

impl Drop for Session {
    /// A launcher kills the job at the first rank that exits with a failure, so none may do that before the first has printed.
    fn drop(&mut self) {
        if std::thread::panicking() {
            // The others are not at the barrier. To their launcher, an exit without MPI's farewell is a rank that has died.
            std::process::exit(101);
        }
        self.0.world().barrier();
    }
}

struct World {
    rank: usize,
    ranks: usize,
    /// `MPI_THREAD_SERIALIZED` lets any thread make a call, but only one at a time.
    turn: Mutex<Buffers>,
}

/// The words of one call, for all ranks and from all ranks.
#[derive(Default)]
struct Buffers {
    sent: Vec<u64>,
    received: Vec<u64>,
}

/// Starts MPI. Gives the name of this rank's node too.
pub(crate) fn join() -> Result<(Session, Cluster, String), String> {
    let (universe, threading) =
        mpi::initialize_with_threading(Threading::Serialized).ok_or("the program has started MPI already")?;
    let world = universe.world();
    let session = Session(universe);
    if threading < Threading::Serialized {
        return Err("this MPI does not let several threads take turns (MPI_THREAD_SERIALIZED)".to_string());
    }
    let world = World { rank: world.rank() as usize, ranks: world.size() as usize, turn: Mutex::default() };
    Ok((session, Cluster::over(world), mpi::environment::processor_name().unwrap_or_default()))
}

fn starts_of(counts: &[Count]) -> Vec<Count> {
    counts.iter().scan(0, |next, count| Some(std::mem::replace(next, *next + count))).collect()
}

impl World {
    fn swap_words(
        &self,
        outgoing: &[Vec<u64>],
        incoming: &mut [Vec<u64>],
        is_alarm: bool,
        buffers: &mut Buffers,
    ) -> Vec<usize> {
        let world = SimpleCommunicator::world();
        incoming[self.rank].extend(&outgoing[self.rank]);
        let len_for = |rank: usize| if rank == self.rank { 0 } else { outgoing[rank].len() };
        let own_longest = (0..self.ranks).map(len_for).max().unwrap_or(0);
        let header = |rank: usize| [len_for(rank) as u64, own_longest as u64, is_alarm.into()];
        let mut headers = vec![[0u64; 3]; self.ranks];
        world.all_to_all_into(Vec::from_iter((0..self.ranks).map(header)).as_flattened(), headers.as_flattened_mut());
        let longest = headers.iter().map(|&[_, longest, _]| longest as usize).max().unwrap_or(0);

        let Buffers { sent, received } = buffers;
        let piece = (WORDS_PER_CALL / self.ranks).max(1);
        for done in (0..longest).step_by(piece) {
            let due = |len: usize| len.min(done)..len.min(done + piece);
            sent.clear();
            outgoing.iter().enumerate().for_each(|(rank, words)| sent.extend(&words[due(len_for(rank))]));
            let sent_counts = Vec::from_iter((0..self.ranks).map(|rank| due(len_for(rank)).len() as Count));
            let counts = Vec::from_iter(headers.iter().map(|&[len, _, _]| due(len as usize).len() as Count));
            let starts = starts_of(&counts);
            received.resize(counts.iter().sum::<Count>() as usize, 0);
            world.all_to_all_varcount_into(
                &Partition::new(&sent[..], &sent_counts[..], starts_of(&sent_counts)),
                &mut PartitionMut::new(&mut received[..], &counts[..], &starts[..]),
            );
            for ((words, start), count) in incoming.iter_mut().zip(starts).zip(counts) {
                words.extend(&received[start as usize..][..count as usize]);
            }
        }
        (0..self.ranks).filter(|&rank| matches!(headers[rank], [_, _, 1])).collect()
    }
}

impl Transport for World {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.ranks
    }

    /// An alarm is also sent by itself, for `is_alarmed` to see. Such a send may last until it is received, so it is
    /// only begun before the exchange, and all receive it afterwards.
    fn exchange(&self, outgoing: &[Vec<u64>], incoming: &mut [Vec<u64>], is_alarm: bool) -> Vec<usize> {
        let mut buffers = lock(&self.turn);
        let world = SimpleCommunicator::world();
        mpi::request::scope(|scope| {
            let alarm = |rank: usize| world.process_at_rank(rank as Rank).immediate_send(scope, &1u8);
            let sends = Vec::from_iter((0..self.ranks).filter(|_| is_alarm).map(alarm));
            let alarms = self.swap_words(outgoing, incoming, is_alarm, &mut buffers);
            for &rank in &alarms {
                world.process_at_rank(rank as Rank).receive::<u8>();
            }
            sends.into_iter().for_each(|send| send.wait_without_status());
            alarms
        })
    }

    fn is_alarmed(&self) -> bool {
        let _turn = lock(&self.turn);
        SimpleCommunicator::world().any_process().immediate_probe().is_some()
    }
}
