//! Another program as the judge of an output, by testlib's convention or by Kattis's.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::time::Duration;

use super::limits::Limits;
use super::process::{Execution, Program, last_lines};
use super::verdict::Verdict;
use crate::base::files::{Error, read_file, write_scratch};
use crate::base::printable;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Convention {
    /// CMD INPUT OUTPUT ANSWER; exit code 0 accepts
    #[default]
    Testlib,
    /// CMD INPUT ANSWER FEEDBACK_DIR/ < OUTPUT; exit code 42 accepts, 43 rejects
    Kattis,
}

#[derive(Clone, Debug)]
pub(crate) struct Checker {
    pub(crate) program: Program,
    pub(crate) convention: Convention,
    /// Words after the three paths.
    pub(crate) flags: Vec<String>,
}

/// A checker's verdict, and what it said.
pub(crate) struct Ruling {
    pub(crate) verdict: Verdict,
    pub(crate) comment: String,
    /// The score, where a testlib checker gave one in place of a verdict.
    pub(crate) points: Option<f64>,
}

/// How testlib begins a rejection. What follows may quote the output, and so proves no crash.
const REJECTIONS: [&str; 3] = ["wrong answer", "wrong output format", "unexpected eof"];

/// What interpreters say when a script is missing or breaks. They then exit with 1 or 2, as a rejection does.
const CRASHES: [&str; 13] = [
    "Traceback (most recent call last)",
    "SyntaxError",
    "IndentationError",
    "can't open file",
    "No such file",
    "cannot open",
    "Syntax error",
    "syntax error",
    "command not found",
    "Exception in thread",
    "Could not find or load main class",
    "Cannot find module",
    "\nNode.js v",
];

/// What every program that is built on testlib holds, in its message about its arguments.
const TESTLIB_MARK: &[u8] = b"<input-file> <output-file> <answer-file>";

/// The only options that testlib knows. Each takes a value.
const TESTLIB_OPTIONS: [&str; 2] = ["--testset", "--group"];

/// The verdict of a checker that ended by itself with this code; `None` if it failed.
fn testlib_verdict(code: i32, errors: &str) -> Option<Verdict> {
    // A partial score is also the exit code, so a score of 0 looks like an acceptance.
    if let Some(score) = errors.lines().find_map(|line| line.strip_prefix("partially correct (")) {
        return Some(if score.starts_with("100)") { Verdict::Accepted } else { Verdict::WrongAnswer });
    }
    let is_rejection = errors.lines().any(|line| REJECTIONS.iter().any(|start| line.starts_with(start)));
    match code {
        0 => Some(Verdict::Accepted),
        _ if !is_rejection && CRASHES.iter().any(|sign| errors.contains(sign)) => None,
        // Wrong answer, presentation error, extra output, points, and output that ends early.
        1 | 2 | 4 | 7 | 8 => Some(Verdict::WrongAnswer),
        _ => None,
    }
}

impl Checker {
    /// Fails if testlib would take one of the flags for the name of its report file.
    pub(crate) fn check_flags(&self) -> Result<(), Error> {
        let is_option = |pair: &[String]| pair.len() == 2 && TESTLIB_OPTIONS.contains(&pair[0].as_str());
        let Some([word, ..]) = self.flags.chunks(2).find(|pair| !is_option(pair)) else { return Ok(()) };
        let file = self.program.executable().and_then(|path| read_file(&path).ok()).unwrap_or_default();
        if self.convention == Convention::Testlib && file.windows(TESTLIB_MARK.len()).any(|part| part == TESTLIB_MARK) {
            return Err(Error::Usage(format!(
                "testlib would write its report over a file named `{}`; its only flags are --testset and --group",
                printable(word)
            )));
        }
        Ok(())
    }

    /// The words after the three paths. Under testlib's convention a file among them is written to, so it is a copy.
    fn words(&self, package_flags: &[String], scratch: &Path) -> std::io::Result<Vec<OsString>> {
        if self.convention == Convention::Kattis {
            let flags = if self.flags.is_empty() { package_flags } else { &self.flags };
            return Ok(flags.iter().map(OsString::from).collect());
        }
        let mut words = Vec::new();
        for (number, flag) in self.flags.iter().enumerate() {
            let is_value = number > 0 && TESTLIB_OPTIONS.contains(&self.flags[number - 1].as_str());
            match Path::new(flag).file_name().filter(|_| !is_value && Path::new(flag).is_file()) {
                Some(name) => {
                    let folder = scratch.join(number.to_string());
                    fs::create_dir(&folder)?;
                    fs::copy(flag, folder.join(name))?;
                    words.push(folder.join(name).into());
                }
                None => words.push(flag.into()),
            }
        }
        Ok(words)
    }

    /// Judges an output. A checker that fails gives `RE`, never `AC` or `WA`.
    pub(crate) fn judge(&self, input: &Path, expected: &[u8], found: &[u8], flags: &[String]) -> Result<Ruling, Error> {
        let temporary = std::env::temp_dir();
        let folder = tempfile::tempdir().map_err(Error::on("write to", &temporary))?;
        let [answer, output, feedback] = ["answer", "output", "feedback/"].map(|name| folder.path().join(name));
        let flags = write_scratch(&answer, expected)
            .and(write_scratch(&output, found))
            .and(fs::create_dir(&feedback))
            .and(self.words(flags, folder.path()))
            .map_err(Error::on("write to", &temporary))?;
        // An absolute path cannot be taken for an option.
        let input = std::path::absolute(input).map_err(Error::on("read", input))?;
        let (paths, given) = match self.convention {
            Convention::Testlib => ([&input, &output, &answer], &b""[..]),
            Convention::Kattis => ([&input, &answer, &feedback], found),
        };
        let words = Vec::from_iter(paths.iter().map(|path| path.as_os_str()).chain(flags.iter().map(AsRef::as_ref)));
        let limits = Limits { time: Some(Duration::from_secs(60)), ..Limits::default() };
        let run = self.program.run_on(&words, given, &limits)?;
        let message = read_file(&feedback.join("judgemessage.txt")).unwrap_or_default();
        let message: String = String::from_utf8_lossy(&message).trim().chars().take(500).collect();
        let parts = [message, last_lines(&run.output), last_lines(&run.errors)];
        Ok(self.ruling(&run, Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n")))
    }

    fn ruling(&self, run: &Execution, comment: String) -> Ruling {
        let code = run.status.code().filter(|_| run.excess().is_none());
        let verdict = code.and_then(|code| match (self.convention, code) {
            (Convention::Testlib, _) => testlib_verdict(code, &String::from_utf8_lossy(&run.errors)),
            (Convention::Kattis, 42) => Some(Verdict::Accepted),
            (Convention::Kattis, 43) => Some(Verdict::WrongAnswer),
            (Convention::Kattis, _) => None,
        });
        let comment = match (verdict, code) {
            (Some(_), _) => comment,
            (None, Some(42 | 43)) => "the checker answers as Kattis's do: pass --checker-style kattis".to_string(),
            (None, _) => {
                let how = run.excess().map_or(format!("ended with {}", run.status), |excess| excess.why);
                format!("the checker failed, not the solution: it {how}\n{comment}")
            }
        };
        let points = |line: &str| line.strip_prefix("points ")?.split_whitespace().next()?.parse().ok();
        let points = String::from_utf8_lossy(&run.errors).lines().find_map(points).filter(|_| code == Some(7));
        Ruling { verdict: verdict.unwrap_or(Verdict::RuntimeError), comment, points }
    }
}
