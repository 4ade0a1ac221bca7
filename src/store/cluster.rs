//! The processes that take one census together, which MPI calls ranks.
//!
//! All that they say to each other goes through one exchange, in which each has a message for every other. So a rank that
//! fails can give its cause in place of whatever is due next, and none is left waiting.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::base::{Reason, Stop};

/// What MPI does for us. Any thread may call it.
pub(crate) trait Transport: Send + Sync {
    fn rank(&self) -> usize;

    fn ranks(&self) -> usize;

    /// Gives each rank its words, and adds those of each to its list. Returns the ranks that have raised an alarm.
    fn exchange(&self, outgoing: &[Vec<u64>], incoming: &mut [Vec<u64>], is_alarm: bool) -> Vec<usize>;

    /// Whether a rank waits at the next exchange with an alarm. This does not wait.
    fn is_alarmed(&self) -> bool;
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Reason")]
enum SentReason {
    Time { limit: Duration },
    Memory { needed: u64, limit: u64 },
    MachineMemory { needed: u64, limit: u64 },
    States { limit: u64 },
    Interrupted,
    Capacity(String),
    Overflow,
    Model(String),
    DiskFull(String),
    WorkFolder(String),
}

/// Why a rank cannot go on.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Cause {
    Stopped {
        #[serde(with = "SentReason")]
        reason: Reason,
        states: u64,
        depth: Option<u64>,
        advice: Vec<String>,
    },
    Panicked(String),
    /// The call or the input is wrong.
    Refused(String),
}

impl From<Stop> for Cause {
    fn from(stop: Stop) -> Self {
        let (states, depth, advice) = stop.progress();
        Cause::Stopped { reason: stop.reason().clone(), states, depth, advice: advice.to_vec() }
    }
}

impl Cause {
    /// For an engine, to which any cause but a stop is an interruption.
    pub(crate) fn into_stop(self) -> Stop {
        let Cause::Stopped { reason, states, depth, advice } = self else { return Stop::new(Reason::Interrupted) };
        advice.into_iter().fold(Stop::new(reason).after(states, depth), Stop::advising)
    }

    /// A false declaration may have spoilt the layers before the one that showed it, so no other cause may hide it.
    pub(crate) fn spoils_layers(&self) -> bool {
        matches!(self, Cause::Stopped { reason: Reason::Model(_), .. })
    }

    fn on_rank(mut self, rank: usize) -> Cause {
        let remark = format!("that was on rank {rank}");
        match &mut self {
            Cause::Stopped { reason: Reason::WorkFolder(words), .. }
            | Cause::Panicked(words)
            | Cause::Refused(words) => *words += &format!("; {remark}"),
            Cause::Stopped { advice, .. } => advice.push(remark),
        }
        self
    }
}

/// JSON, with spaces up to a whole word.
fn words_of(value: &impl Serialize) -> Vec<u64> {
    let mut bytes = serde_json::to_vec(value).expect("what ranks tell each other is plain data");
    bytes.resize(bytes.len().next_multiple_of(8), b' ');
    bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
}

fn value_of<T: DeserializeOwned>(words: &[u64]) -> Result<T, Stop> {
    let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let garbled = |_| Stop::new(Reason::WorkFolder("the ranks do not run the same build of the program".to_string()));
    serde_json::from_slice(&bytes).map_err(garbled)
}

/// By default it is this process alone.
#[derive(Default)]
pub(crate) struct Cluster {
    transport: Option<Box<dyn Transport>>,
    /// What has ended the census. From then on nothing is exchanged.
    cause: OnceLock<Cause>,
    /// Whether this rank has left its work at another's alarm, and so has no cause of its own.
    has_heard_alarm: AtomicBool,
    pub(crate) sent_bytes: AtomicU64,
    /// The keys of the layers that this rank has written.
    pub(crate) stored_keys: AtomicU64,
}

impl std::fmt::Debug for Cluster {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "rank {} of {}", self.rank(), self.ranks())
    }
}

impl Cluster {
    #[cfg(feature = "mpi")]
    pub(crate) fn over(transport: impl Transport + 'static) -> Cluster {
        Cluster { transport: Some(Box::new(transport)), ..Cluster::default() }
    }

    pub(crate) fn rank(&self) -> usize {
        self.transport.as_ref().map_or(0, |transport| transport.rank())
    }

    pub(crate) fn ranks(&self) -> usize {
        self.transport.as_ref().map_or(1, |transport| transport.ranks())
    }

    /// The first rank keeps the folder's record, and prints.
    pub(crate) fn is_first(&self) -> bool {
        self.rank() == 0
    }

    fn deliver(&self, outgoing: &[Vec<u64>], incoming: &mut [Vec<u64>], is_alarm: bool) -> Result<(), Cause> {
        let Some(transport) = &self.transport else {
            incoming.clone_from_slice(outgoing);
            return Ok(());
        };
        if let Some(cause) = self.cause.get() {
            return Err(cause.clone());
        }
        let sent = outgoing.iter().map(Vec::len).sum::<usize>() - outgoing[self.rank()].len();
        self.sent_bytes.fetch_add(8 * sent as u64, Relaxed);
        incoming.iter_mut().for_each(Vec::clear);
        let alarms = transport.exchange(outgoing, incoming, is_alarm);
        let causes = alarms.iter().map(|&rank| (rank, value_of(&incoming[rank]).unwrap_or_else(Cause::from)));
        let Some((rank, cause)) = causes.min_by_key(|(_, cause)| !cause.spoils_layers()) else { return Ok(()) };
        let is_everywhere = alarms.len() == self.ranks();
        Err(self.cause.get_or_init(|| if is_everywhere { cause } else { cause.on_rank(rank) }).clone())
    }

    /// Gives each rank its words, and returns those that each had for this one.
    pub(crate) fn exchange(&self, outgoing: Vec<Vec<u64>>) -> Result<Vec<Vec<u64>>, Stop> {
        let mut incoming = vec![Vec::new(); self.ranks()];
        self.exchange_into(&outgoing, &mut incoming).map(|()| incoming)
    }

    /// The same into lists whose room is used again. Fresh pages would take as long as the exchange does.
    pub(crate) fn exchange_into(&self, outgoing: &[Vec<u64>], incoming: &mut [Vec<u64>]) -> Result<(), Stop> {
        self.deliver(outgoing, incoming, false).map_err(Cause::into_stop)
    }

    /// Each rank's value.
    pub(crate) fn gather<T: Serialize + DeserializeOwned>(&self, own: T) -> Result<Vec<T>, Stop> {
        if self.transport.is_none() {
            return Ok(vec![own]);
        }
        self.exchange(vec![words_of(&own); self.ranks()])?.iter().map(|words| value_of(words)).collect()
    }

    /// The first rank's value.
    pub(crate) fn follow_first<T: Serialize + DeserializeOwned>(&self, own: T) -> Result<T, Stop> {
        if self.transport.is_none() {
            return Ok(own);
        }
        let words = if self.is_first() { words_of(&own) } else { Vec::new() };
        value_of(&self.exchange(vec![words; self.ranks()])?[0])
    }

    pub(crate) fn wait_for_all(&self) -> Result<(), Stop> {
        self.exchange(vec![Vec::new(); self.ranks()]).map(drop)
    }

    /// Fails if another rank has: for long work between two exchanges.
    pub(crate) fn heed_alarm(&self) -> Result<(), Stop> {
        if self.transport.as_ref().is_some_and(|transport| transport.is_alarmed()) {
            self.has_heard_alarm.store(true, Relaxed);
            return Err(Stop::new(Reason::Interrupted));
        }
        Ok(())
    }

    /// Succeeds if all ranks have, and else gives each the same cause. Every failure must come here.
    pub(crate) fn agree<T>(&self, own: Result<T, Cause>) -> Result<T, Cause> {
        let cause = own.as_ref().err().filter(|cause| cause.spoils_layers() || !self.has_heard_alarm.load(Relaxed));
        let outgoing = vec![cause.map_or(Vec::new(), words_of); self.ranks()];
        self.deliver(&outgoing, &mut vec![Vec::new(); self.ranks()], cause.is_some())?;
        own
    }
}
