//! Joining the other ranks of `census --on mpi`, and failing together with them.

use std::sync::Arc;

use super::output::{fall_silent, warn};
use crate::base::files::Error;
use crate::base::{MemoryPool, Stop};
use crate::plugin::halt::Halt;
use crate::store::cluster::{Cause, Cluster};
use crate::tools::host::{launcher, machine};

/// This process's place among others. By default there are none.
#[derive(Default)]
pub(super) struct Place {
    pub(super) cluster: Arc<Cluster>,
    /// Its share of the cores and of the memory, where other ranks are on its node.
    pub(super) threads: Option<usize>,
    pub(super) pool: Option<MemoryPool>,
    /// It must last until all has been printed.
    session: Option<Box<dyn std::any::Any>>,
}

#[cfg(not(feature = "mpi"))]
fn start_mpi() -> Result<((), Cluster, String), String> {
    Err("--on mpi needs a build with the feature `mpi`. Install an MPI and libclang (on Debian: libopenmpi-dev and \
         libclang-dev), and build with `--features mpi`; in a crate of plugins, with `--features statewalk/mpi`"
        .to_string())
}

#[cfg(feature = "mpi")]
use crate::tools::host::mpi::join as start_mpi;

impl Place {
    /// Whatever comes of it, this must be kept until the error has been printed.
    pub(super) fn join_mpi(&mut self) -> Result<(), Error> {
        let (session, cluster, node) = start_mpi().map_err(|why| {
            if launcher::copies().is_some_and(|copies| !copies.is_first) {
                fall_silent();
            }
            Error::Usage(why)
        })?;
        self.session = Some(Box::new(session));
        self.cluster = Arc::new(cluster);
        let cluster = &*self.cluster;
        if !cluster.is_first() {
            fall_silent();
        }
        let ranks = cluster.ranks();
        let short = launcher::tasks().filter(|tasks| tasks.count > ranks).map(|tasks| {
            // Each task may be the first rank of a world of its own.
            if !tasks.is_first {
                fall_silent();
            }
            Error::Usage(format!(
                "MPI has joined {ranks} of {} tasks ({}). Start them with `srun --mpi=pmix`, or with the `mpirun` of \
                 the MPI that the program was built with, one rank for each task",
                tasks.count, tasks.source
            ))
        });
        refuse_together(cluster, short.map_or(Ok(()), Err))?;

        let own = (node, machine::allowed_processors());
        let all = cluster.gather(own.clone()).map_err(refusal)?;
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.threads = Some((cores / all.iter().filter(|&other| *other == own).count()).max(1));
        let on_node = all.iter().filter(|other| other.0 == own.0).count();
        self.pool = Some(MemoryPool::new(machine::memory_share_among(on_node as u64)));
        Ok(())
    }
}

/// Each of several copies may be meant to take a census of its own, so they are not refused. A folder takes only one.
pub(super) fn warn_of_copies() {
    if let Some(copies) = launcher::copies().filter(|copies| copies.is_first) {
        warn(format_args!(
            "{} copies were started, and each works alone; --on mpi lets them share a census",
            copies.count
        ));
    }
}

pub(super) fn refusal(stop: Stop) -> Error {
    Error::Usage(stop.to_string())
}

/// Gives every rank the error of any.
pub(super) fn refuse_together<T>(cluster: &Cluster, own: Result<T, Error>) -> Result<T, Error> {
    cluster.agree(own.map_err(|error| Cause::Refused(error.to_string()))).map_err(|cause| match cause {
        Cause::Refused(words) | Cause::Panicked(words) => Error::Usage(words),
        stopped => refusal(stopped.into_stop()),
    })
}

/// Gives every rank the halt of any.
pub(super) fn halt_together<T>(cluster: &Cluster, own: Result<T, Halt>) -> Result<T, Halt> {
    if cluster.ranks() == 1 {
        return own;
    }
    let cause_of = |halt: Halt| match halt {
        Halt::Stopped(stop) => stop.into(),
        Halt::Panicked(panic) => Cause::Panicked(panic),
        other => Cause::Refused(other.to_string()),
    };
    cluster.agree(own.map_err(cause_of)).map_err(|cause| match cause {
        Cause::Refused(words) | Cause::Panicked(words) => Halt::Panicked(words),
        stopped => stopped.into_stop().into(),
    })
}
