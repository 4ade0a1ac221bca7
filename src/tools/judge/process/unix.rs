//! Supervising a child: its pipes, its clock and its memory, from one thread.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{LazyLock, PoisonError, RwLock};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

use super::memory::{own_peak, resident};
use super::{Caps, Execution};
use crate::tools::host::signals::{interrupted, keep_exit_statuses};

const KEPT_ERRORS: usize = 4096;

/// A pipe from the child that never blocks.
struct Pipe {
    /// `None` after its end.
    file: Option<File>,
    bytes: Vec<u8>,
}

impl Pipe {
    fn new(end: Option<impl Into<OwnedFd>>) -> io::Result<Pipe> {
        let file = end.map(|end| File::from(end.into()));
        if let Some(file) = &file {
            rustix::io::ioctl_fionbio(file, true)?;
        }
        Ok(Pipe { file, bytes: Vec::new() })
    }

    /// Reads what is there, up to a few mebibytes at a time and `most` bytes in all. Fails if memory runs out first.
    fn drain(&mut self, most: usize) -> Result<(), std::collections::TryReserveError> {
        let enough = most.min(self.bytes.len() + (4 << 20));
        while let Some(file) = self.file.as_ref().filter(|_| self.bytes.len() < enough) {
            if self.bytes.len() == self.bytes.capacity() {
                // Plain doubling could reserve twice the limit.
                self.bytes.try_reserve_exact(self.bytes.len().clamp(1024, 8 << 20).min(most - self.bytes.len()))?;
            }
            let room = self.bytes.capacity().min(enough) - self.bytes.len();
            match file.take(room as u64).read_to_end(&mut self.bytes) {
                Ok(read) if read == room => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                _ => self.file = None,
            }
        }
        Ok(())
    }
}

/// A child's standard output, and the end of its standard error.
struct Streams {
    output: Pipe,
    errors: Pipe,
    /// The limit on the output, or less once this process has had no memory for more.
    most_output: u64,
}

impl Streams {
    /// Reads what is there, and tells whether the output is past its limit.
    fn drain(&mut self) -> bool {
        if self.output.drain(usize::try_from(self.most_output + 1).unwrap_or(usize::MAX)).is_err() {
            self.most_output = (self.output.bytes.len() as u64).saturating_sub(1);
        }
        // Without memory for more of the errors, those that are kept will do.
        let _ = self.errors.drain(1 << 20);
        self.errors.bytes.drain(..self.errors.bytes.len().saturating_sub(KEPT_ERRORS));
        self.output.bytes.len() as u64 > self.most_output
    }

    /// Waits until there is something to read, `exit` becomes readable, or the pause is over.
    fn wait(&self, exit: Option<&OwnedFd>, pause: Duration) {
        let pipes = [&self.output, &self.errors].into_iter().filter_map(|pipe| Some(pipe.file.as_ref()?.as_fd()));
        let descriptors = pipes.chain(exit.map(AsFd::as_fd));
        let mut watched = Vec::from_iter(descriptors.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)));
        // A signal only ends the pause early.
        let _ = poll(&mut watched, Timespec::try_from(pause).ok().as_ref());
    }
}

/// A descriptor that becomes readable when the process ends, where the system has them.
fn exit_signal(_pid: Pid) -> Option<OwnedFd> {
    #[cfg(target_os = "linux")]
    return process::pidfd_open(_pid, process::PidfdFlags::empty()).ok();
    #[cfg(not(target_os = "linux"))]
    None
}

/// Whether the child has ended. It is left unreaped, so that its group's number cannot be reused yet.
fn has_ended(pid: Pid) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(process::waitid(WaitId::Pid(pid), options), Ok(None))
}

/// Starts a child whose stack may grow to `memory` bytes, as on a judge.
///
/// The child inherits the limit from this process. Setting it in the child would need a `fork`, which is slower.
fn spawn_with_stack(command: &mut Command, memory: u64) -> io::Result<Child> {
    static INHERITED: LazyLock<Rlimit> = LazyLock::new(|| process::getrlimit(Resource::Stack));
    static PRESENT: RwLock<Option<u64>> = RwLock::new(None);
    let most = INHERITED.maximum.unwrap_or(u64::MAX);
    let wanted = INHERITED.current.map(|inherited| memory.max(inherited).min(most));
    let present = PRESENT.read().unwrap_or_else(PoisonError::into_inner);
    if *present == wanted {
        return command.spawn();
    }
    drop(present);
    let mut present = PRESENT.write().unwrap_or_else(PoisonError::into_inner);
    // Where the system refuses, the child gets the usual stack.
    let _ = process::setrlimit(Resource::Stack, Rlimit { current: wanted, maximum: INHERITED.maximum });
    *present = wanted;
    command.spawn()
}

/// Kills the child and its group, and gives its status and what it used.
fn reap(pid: Pid) -> (ExitStatus, libc::rusage) {
    // Either may have ended already.
    let _ = process::kill_process_group(pid, Signal::KILL);
    let _ = process::kill_process(pid, Signal::KILL);
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`, and both pointers are to live values.
    unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        while libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage) < 0
            && io::Error::last_os_error().kind() == ErrorKind::Interrupted
        {}
        (ExitStatus::from_raw(status), usage)
    }
}

/// A scheduler that cancels a job signals its processes one by one, the children first. So a child that was told to
/// end is only at fault if this process is not told the same a moment later.
fn await_own_signal(status: ExitStatus) {
    let signal = status.signal().or(status.code().map(|code| code - 128));
    if matches!(signal, Some(libc::SIGTERM | libc::SIGKILL | libc::SIGINT | libc::SIGHUP)) {
        for _ in (0..100).take_while(|_| !interrupted()) {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

pub(super) fn supervise(mut command: Command, caps: Caps) -> io::Result<Execution> {
    keep_exit_statuses();
    let started = Instant::now();
    command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = spawn_with_stack(&mut command, caps.memory)?;
    let pid = Pid::from_child(&child);
    let output = Pipe::new(child.stdout.take())?;
    let errors = Pipe::new(child.stderr.take())?;
    let mut streams = Streams { output, errors, most_output: caps.output };
    let exit = exit_signal(pid);
    let mut memory = None;
    let mut next_sample = Duration::from_millis(2);
    let (wall, ended_by_itself) = loop {
        let until_sample = next_sample.min(caps.time).saturating_sub(started.elapsed());
        streams.wait(exit.as_ref(), exit.as_ref().map_or(Duration::ZERO, |_| until_sample) + Duration::from_millis(1));
        let ended = has_ended(pid);
        let now = started.elapsed();
        if now >= next_sample && !ended {
            memory = memory.max(resident(pid.as_raw_pid()));
            next_sample = now + (now / 2).min(Duration::from_millis(10));
        }
        if streams.drain() || ended || now > caps.time || memory > Some(caps.memory) || interrupted() {
            break (now, ended);
        }
    };

    let (status, usage) = reap(pid);
    // One more read takes all that a pipe can hold. Waiting for its end would wait for any child that escaped.
    streams.drain();
    if ended_by_itself {
        await_own_signal(status);
    }
    let cpu =
        [usage.ru_utime, usage.ru_stime].map(|time| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000));
    Ok(Execution {
        output: streams.output.bytes,
        errors: streams.errors.bytes,
        status,
        wall,
        cpu: cpu.iter().sum(),
        memory: memory.max(own_peak(&usage)),
        caps: Caps { output: streams.most_output, ..caps },
    })
}
