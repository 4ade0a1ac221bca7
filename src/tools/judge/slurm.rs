//! Running a batch's shards as a Slurm job array. The nodes must share this folder and this program.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::journal::{Contents, Header, Reuse, Shard};
use crate::base::files::{Error, shown, write_file};
use crate::base::printable;
use crate::tools::host::signals::interrupted;

/// How a task learns that it is one. Its command line is the submitter's own.
pub(crate) const SHARD_VARIABLE: &str = "STATEWALK_SHARD";
pub(crate) const JOURNAL_VARIABLE: &str = "STATEWALK_SHARD_JOURNAL";
const SUBMISSION_VARIABLE: &str = "STATEWALK_SUBMISSION";

const ROUNDS: usize = 3;

/// The folder, the number of shards, the submission and the command arrive as arguments, so the shell never parses them.
const SCRIPT: &str = r#"#!/bin/sh
export STATEWALK_SHARD="$SLURM_ARRAY_TASK_ID/$2" STATEWALK_SHARD_JOURNAL="$1/$SLURM_ARRAY_TASK_ID.journal"
export STATEWALK_SUBMISSION="$3"
exec >/dev/null 2>>"$1/$SLURM_ARRAY_TASK_ID.log"
shift 3
exec "$@"
"#;

/// The name of the job that this process is part of, and what it may take over from a journal without `--resume`.
pub(crate) fn own_job(is_task: bool) -> (Option<String>, Reuse) {
    let variable = |name: &str| std::env::var(name).ok();
    if is_task {
        return (variable(SUBMISSION_VARIABLE), Reuse::OwnJob);
    }
    let is_requeued =
        variable("SLURM_RESTART_COUNT").is_some_and(|count| count.parse::<u32>().is_ok_and(|count| count > 0));
    (variable("SLURM_JOB_ID"), if is_requeued { Reuse::OwnJob } else { Reuse::Nothing })
}

/// A name for all the arrays that this process submits, so that a shard that is sent again goes on where it stopped.
pub(crate) fn new_submission() -> String {
    format!("{}-{}", std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos(), std::process::id())
}

pub(crate) struct Array<'a> {
    /// Holds the script, and each shard's journal and log.
    pub(crate) folder: PathBuf,
    pub(crate) run: u64,
    pub(crate) submission: String,
    pub(crate) reuse: Reuse,
    pub(crate) cases: usize,
    pub(crate) shards: usize,
    pub(crate) sbatch_options: &'a [String],
    pub(crate) tell: fn(String),
}

/// A submitted array. `sbatch --parsable` names it `NUMBER`, or `NUMBER;CLUSTER` where it went to another cluster.
struct Job {
    number: String,
    cluster: Option<String>,
}

impl Job {
    /// `squeue` or `scancel`, for the job's cluster.
    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        if let Some(cluster) = &self.cluster {
            command.arg(format!("--clusters={cluster}"));
        }
        command
    }
}

fn call(command: &mut Command) -> Result<String, String> {
    // A user's default filters would hide the job, and under `--wait` a wrong answer would fail the submission.
    let is_in_the_way =
        |name: &str| name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_") || name == "SBATCH_WAIT";
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_in_the_way)) {
        command.env_remove(name);
    }
    let name = command.get_program().to_string_lossy().into_owned();
    match command.stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() => Ok(String::from_utf8_lossy(&output.stdout).trim().to_string()),
        Ok(output) => Err(printable(&format!("{name} failed: {}", String::from_utf8_lossy(&output.stderr).trim()))),
        Err(error) => Err(format!("cannot run {name}: {error}; --on slurm needs Slurm's commands on the PATH")),
    }
}

impl Array<'_> {
    fn journal(&self, index: usize) -> PathBuf {
        self.folder.join(format!("{index}.journal"))
    }

    fn unfinished(&self) -> Vec<usize> {
        let header = |index: usize| {
            Header::new(self.run, Shard { index, count: self.shards }, self.cases, Some(self.submission.clone()))
        };
        (1..=self.shards)
            .filter(|&index| {
                !Contents::read(&self.journal(index)).is_ok_and(|journal| journal.completes(&header(index), self.reuse))
            })
            .collect()
    }

    fn submit(&self, script: &Path, shards: &[usize]) -> Result<Job, Error> {
        let list = shards.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
        let program = std::env::current_exe().map_err(Error::on("find", Path::new("this program")))?;
        let mut sbatch = Command::new("sbatch");
        sbatch
            .args(["--parsable", "--job-name=statewalk", "--output=/dev/null", &format!("--array={list}")])
            .args(self.sbatch_options);
        sbatch.arg(script).arg(&self.folder).arg(self.shards.to_string()).arg(&self.submission);
        sbatch.arg(program).args(std::env::args_os().skip(1));
        let reply = call(&mut sbatch).map_err(Error::Usage)?;
        let mut parts = reply.lines().last().unwrap_or("").split(';').map(printable);
        let job = Job { number: parts.next().unwrap_or_default(), cluster: parts.next() };
        if job.number.parse::<u64>().is_err() {
            return Err(Error::Usage(format!("expected a job's number from sbatch, found `{}`", printable(&reply))));
        }
        (self.tell)(format!("submitted Slurm job {}: shards {list} of {}", job.number, self.shards));
        Ok(job)
    }

    fn wait(&self, job: &Job) -> Result<(), Error> {
        let started = Instant::now();
        let mut failures = 0;
        loop {
            // Slurm's manual asks programs to call `squeue` sparingly, so the pauses grow.
            let next = Instant::now() + (started.elapsed() / 5).clamp(Duration::from_secs(1), Duration::from_secs(60));
            while Instant::now() < next && !interrupted() {
                std::thread::sleep(Duration::from_millis(50));
            }
            if interrupted() {
                call(job.command("scancel").arg(&job.number)).map_err(Error::Usage)?;
                return Err(Error::Usage(format!(
                    "cancelled Slurm job {}; the same command with --resume goes on",
                    job.number
                )));
            }
            match call(job.command("squeue").args(["--noheader", "--format=%i", &format!("--jobs={}", job.number)])) {
                // With `--clusters`, a line may name the cluster.
                Ok(tasks) if !tasks.lines().any(|line| line.trim_start().starts_with(&job.number)) => return Ok(()),
                Ok(_) => failures = 0,
                Err(why) if why.contains("Invalid job id") => return Ok(()),
                Err(why) if failures == 10 => return Err(Error::Usage(why)),
                Err(_) => failures += 1,
            }
        }
    }

    /// Submits the shards that are not finished until all are, and returns their journals.
    pub(crate) fn complete(&self) -> Result<Vec<PathBuf>, Error> {
        let script = self.folder.join("shard.sh");
        write_file(&script, SCRIPT.as_bytes())?;
        for round in 0.. {
            match &self.unfinished()[..] {
                [] => break,
                [first, ..] if round == ROUNDS => {
                    let log = shown(&self.journal(*first).with_extension("log"));
                    return Err(Error::Usage(format!(
                        "shard {first} is still unfinished after {ROUNDS} submissions; see {log}"
                    )));
                }
                shards => self.wait(&self.submit(&script, shards)?)?,
            }
        }
        Ok((1..=self.shards).map(|index| self.journal(index)).collect())
    }
}
