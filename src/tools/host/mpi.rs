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
use crate::store::cluster::{Cluster, Message, Transport};

/// Counts and displacements are an `int` each, so longer messages go in several calls. It also keeps the bytes of one call
/// below 2^31, past which some implementations fail.
const WORDS_PER_CALL: usize = 1 << 24;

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
    turn: Mutex<()>,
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
    let world = World { rank: world.rank() as usize, ranks: world.size() as usize, turn: Mutex::new(()) };
    Ok((session, Cluster::over(world), mpi::environment::processor_name().unwrap_or_default()))
}

fn starts_of(counts: &[Count]) -> Vec<Count> {
    counts.iter().scan(0, |next, count| Some(std::mem::replace(next, *next + count))).collect()
}

impl World {
    fn swap_words(&self, outgoing: &[Vec<u64>], is_alarm: bool) -> Vec<Message> {
        let world = SimpleCommunicator::world();
        let own_longest = outgoing.iter().map(Vec::len).max().unwrap_or(0);
        let header = |words: &Vec<u64>| [words.len() as u64, own_longest as u64, is_alarm.into()];
        let mut headers = vec![[0u64; 3]; self.ranks];
        world.all_to_all_into(Vec::from_iter(outgoing.iter().map(header)).as_flattened(), headers.as_flattened_mut());
        let lens = Vec::from_iter(headers.iter().map(|&[len, _, _]| len as usize));
        let longest = headers.iter().map(|&[_, longest, _]| longest as usize).max().unwrap_or(0);
        let awaited = |&[len, _, is_alarm]: &[u64; 3]| Message {
            words: Vec::with_capacity(len as usize),
            is_alarm: is_alarm != 0,
        };
        let mut messages = Vec::from_iter(headers.iter().map(awaited));

        let piece = (WORDS_PER_CALL / self.ranks).max(1);
        for done in (0..longest).step_by(piece) {
            let due = |len: usize| len.min(done)..len.min(done + piece);
            let sent = Vec::from_iter(outgoing.iter().map(|words| &words[due(words.len())])).concat();
            let sent_counts = Vec::from_iter(outgoing.iter().map(|words| due(words.len()).len() as Count));
            let counts = Vec::from_iter(lens.iter().map(|&len| due(len).len() as Count));
            let starts = starts_of(&counts);
            let mut received = vec![0u64; counts.iter().sum::<Count>() as usize];
            world.all_to_all_varcount_into(
                &Partition::new(&sent[..], &sent_counts[..], starts_of(&sent_counts)),
                &mut PartitionMut::new(&mut received[..], &counts[..], &starts[..]),
            );
            for ((message, start), count) in messages.iter_mut().zip(starts).zip(counts) {
                message.words.extend(&received[start as usize..][..count as usize]);
            }
        }
        messages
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
    fn exchange(&self, outgoing: &[Vec<u64>], is_alarm: bool) -> Vec<Message> {
        let _turn = lock(&self.turn);
        let world = SimpleCommunicator::world();
        mpi::request::scope(|scope| {
            let alarm = |rank: usize| world.process_at_rank(rank as Rank).immediate_send(scope, &1u8);
            let alarms = Vec::from_iter((0..self.ranks).filter(|_| is_alarm).map(alarm));
            let messages = self.swap_words(outgoing, is_alarm);
            for rank in (0..self.ranks).filter(|&rank| messages[rank].is_alarm) {
                world.process_at_rank(rank as Rank).receive::<u8>();
            }
            alarms.into_iter().for_each(|alarm| alarm.wait_without_status());
            messages
        })
    }

    fn is_alarmed(&self) -> bool {
        let _turn = lock(&self.turn);
        SimpleCommunicator::world().any_process().immediate_probe().is_some()
    }
}
