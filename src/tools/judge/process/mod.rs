//! Running another program within limits. This is no sandbox: the program has the user's rights.

mod given_files;
#[cfg(unix)]
mod memory;
#[cfg(unix)]
mod unix;

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::OnceLock;
use std::time::Duration;

use super::limits::Limits;
use super::verdict::{Fault, Verdict};
use crate::base::files::Error;
use crate::base::{in_units, printable};
use crate::tools::host::machine;
use crate::tools::host::signals::SuspensionWatch;

/// The limits of a program where the user set none, so that none can hang a run.
const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_OUTPUT: u64 = 64 << 20;

/// A command, split into words as a shell would. No shell ever runs it.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(crate) text: String,
    pub(crate) words: Vec<String>,
    /// Where it runs, unless that is the current folder.
    folder: Option<PathBuf>,
}

/// A program that runs for this long has its memory sampled often enough. A quicker one's is mostly chance.
pub(crate) const SAMPLED_WELL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug)]
struct Caps {
    time: Duration,
    memory: u64,
    output: u64,
}

/// What a program did.
#[derive(Debug)]
pub(crate) struct Execution {
    pub(crate) output: Vec<u8>,
    /// The end of its standard error.
    pub(crate) errors: Vec<u8>,
    pub(crate) status: ExitStatus,
    pub(crate) wall: Duration,
    pub(crate) cpu: Duration,
    /// Its peak resident memory, unless it ended too soon and stayed too small to be told apart from ours.
    pub(crate) memory: Option<u64>,
    caps: Caps,
}

impl Program {
    pub(crate) fn parse(text: &str) -> Result<Program, String> {
        let words = shell_words::split(text).map_err(|error| error.to_string())?;
        let has_operator = ["|", "<", ">", "&&", "||", "2>&1"].iter().any(|sign| text.contains(&format!(" {sign} ")));
        if words.is_empty() {
            Err("the command is empty".to_string())
        } else if has_operator && !text.contains(['\'', '"']) {
            Err("no shell runs the command; for pipes and redirection, write sh -c '...'".to_string())
        } else {
            Ok(Program { text: text.to_string(), words, folder: None })
        }
    }

    /// The program in this file, without further words.
    pub(crate) fn at(file: &Path) -> Program {
        let text = file.to_string_lossy().into_owned();
        Program { words: vec![text.clone()], text, folder: None }
    }

    /// The file that the first word names.
    pub(crate) fn executable(&self) -> Option<PathBuf> {
        let name = Path::new(&self.words[0]);
        if name.components().count() > 1 { name.is_file().then(|| name.to_path_buf()) } else { which::which(name).ok() }
    }

    /// Why a file that is there could be reported as missing.
    fn why_not_found(&self) -> Option<String> {
        let name = &self.words[0];
        let Some(file) = self.executable() else {
            return Path::new(name).is_file().then(|| format!("write ./{name}"));
        };
        let mut line = String::new();
        BufReader::new(File::open(file).ok()?.take(200)).read_line(&mut line).ok()?;
        let interpreter = line.strip_prefix("#!")?;
        Some(match interpreter.ends_with("\r\n") {
            true => "its first line ends in CRLF: save it with LF line ends".to_string(),
            false => format!("its interpreter `{}` is missing", interpreter.trim()),
        })
    }

    fn run_once(&self, more: &[&OsStr], input: &File, caps: Caps) -> io::Result<Execution> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).args(more).stdin(input.try_clone()?);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        #[cfg(unix)]
        return unix::supervise(command, caps);
        #[cfg(not(unix))]
        Err(io::Error::other(format!("running other programs needs Linux, macOS or WSL ({caps:?})")))
    }

    /// Runs it to its end or to a limit, with more words after its own. Its whole process group is then ended.
    /// If this process was suspended meanwhile, it runs again.
    pub(crate) fn run(&self, more: &[&OsStr], mut input: File, limits: &Limits) -> Result<Execution, Error> {
        static SHARE: OnceLock<u64> = OnceLock::new();
        let share = || *SHARE.get_or_init(|| machine::memory_share() / crate::base::threads() as u64);
        let caps = Caps {
            time: limits.time.unwrap_or(DEFAULT_TIME),
            memory: limits.memory.unwrap_or_else(share),
            output: limits.output.unwrap_or(DEFAULT_OUTPUT),
        };
        loop {
            let watch = SuspensionWatch::start();
            let run = self.run_once(more, &input, caps).map_err(|error| {
                let hint = self.why_not_found().filter(|_| error.kind() == io::ErrorKind::NotFound);
                let hint = hint.map_or(String::new(), |hint| format!("; {hint}"));
                Error::Usage(printable(&format!("cannot run `{}`: {error}{hint}", self.words[0])))
            })?;
            if !watch.was_suspended(run.wall > caps.time) || input.rewind().is_err() {
                return Ok(run);
            }
        }
    }

    /// Runs it with these bytes as its input.
    pub(crate) fn run_on(&self, more: &[&OsStr], input: &[u8], limits: &Limits) -> Result<Execution, Error> {
        let write = |mut file: File| file.write_all(input).and_then(|()| file.rewind()).map(|()| file);
        self.run(
            more,
            tempfile::tempfile().and_then(write).map_err(Error::on("write to", &std::env::temp_dir()))?,
            limits,
        )
    }
}

/// The last lines of what a program wrote, each cut short.
pub(crate) fn last_lines(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(&bytes[bytes.len().saturating_sub(4096)..]);
    let lines: Vec<String> = text.trim_end().lines().map(|line| line.chars().take(200).collect()).collect();
    lines[lines.len().saturating_sub(6)..].join("\n")
}

impl Execution {
    /// The limit that it passed, if any.
    pub(crate) fn excess(&self) -> Option<Fault> {
        let (verdict, limit) = if self.memory.is_some_and(|memory| memory > self.caps.memory) {
            (Verdict::MemoryLimit, format!("memory limit of {}", in_units(self.caps.memory)))
        } else if self.output.len() as u64 > self.caps.output {
            (Verdict::OutputLimit, format!("output limit of {}", in_units(self.caps.output)))
        } else if self.wall > self.caps.time {
            (Verdict::TimeLimit, format!("time limit of {:?}", self.caps.time))
        } else {
            return None;
        };
        Some(Fault { verdict, why: format!("passed the {limit}") })
    }

    /// Why its output does not count: a limit, a signal or an exit code.
    pub(crate) fn failure(&self) -> Option<Fault> {
        let crash = || {
            let mut why = format!("ended with {}\n{}", self.status, last_lines(&self.errors));
            // `env` quotes the name of the interpreter with the carriage return that made it unknown.
            if self.status.code() == Some(127) && why.contains("env: ") && why.contains(['\r', '\\']) {
                why += "\nif the script has CRLF line ends, save it with LF";
            }
            Fault { verdict: Verdict::RuntimeError, why: why.trim_end().to_string() }
        };
        self.excess().or_else(|| (!self.status.success()).then(crash))
    }
}
