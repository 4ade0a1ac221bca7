//! The journal of a batch: one JSON line per finished case, for resuming and for merging shards.
//!
//! A header line starts each run, and the entries after it belong to that run. Lines are only ever appended, so a
//! kill can tear at most the last one, which is then dropped.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::verdict::Report;
use crate::base::HashMap;
use crate::base::files::{Error, shown, sync_and_close};

const VERSION: u32 = 1;
const START: &str = r#"{"journal":"statewalk","#;
const MAX_LINE_BYTES: u64 = 1 << 20;

/// Part `index`, from 1, of a batch that is dealt out like cards to `count` machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
}

impl Shard {
    pub(crate) const WHOLE: Shard = Shard { index: 1, count: 1 };

    pub(crate) fn parse(text: &str) -> Result<Shard, String> {
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? }));
        shard.filter(Shard::is_valid).ok_or("expected K/N, with K from 1 to N and N at most 100000".to_string())
    }

    fn is_valid(&self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= 100_000
    }

    /// The numbers of its cases, among so many.
    pub(crate) fn cases(self, total: usize) -> impl Iterator<Item = usize> {
        (self.index - 1..total).step_by(self.count)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Header {
    journal: String,
    version: u32,
    /// A hash of all the cases, the solver and the limits.
    pub(crate) run: String,
    pub(crate) shard: Shard,
    /// The cases of all shards together.
    pub(crate) cases: usize,
    /// The job on a cluster that began the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    job: Option<String>,
}

/// Which of a journal's verdicts a run takes over, where their cases are unchanged.
///
/// No fingerprint covers every file that another program reads, so it takes someone's word that those are unchanged too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reuse {
    All,
    /// Those that the same job on a cluster gave before it was cut short.
    OwnJob,
    Nothing,
}

impl Header {
    pub(crate) fn new(run: u64, shard: Shard, cases: usize, job: Option<String>) -> Header {
        Header { journal: "statewalk".to_string(), version: VERSION, run: format!("{run:016x}"), shard, cases, job }
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Entry {
    /// The case's place in the whole batch, from 0.
    number: usize,
    /// A hash of the case's name, input and answer, the solver and the limits.
    fingerprint: String,
    /// A hash of what the case wrote under `--out`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    output_hash: Option<u32>,
    report: Report,
}

/// A report, and the number of the run that gave it.
struct Recorded {
    report: Report,
    run: usize,
}

/// What a journal holds.
#[derive(Default)]
pub(crate) struct Contents {
    /// The latest run's.
    pub(crate) header: Option<Header>,
    /// The latest report for each fingerprint.
    reports: HashMap<u64, Recorded>,
    runs: usize,
    /// The last run that judged a case otherwise than an earlier one did. So the program had changed by then.
    changed_in_run: usize,
    /// The fingerprint of each case that the latest run has finished.
    finished: BTreeMap<usize, u64>,
    /// The bytes up to the end of the last whole line.
    whole_bytes: u64,
}

impl Contents {
    pub(crate) fn parse(mut lines: impl BufRead) -> Result<Contents, String> {
        let mut contents = Contents::default();
        let mut line = Vec::new();
        for number in 1.. {
            line.clear();
            let read = lines
                .by_ref()
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut line)
                .map_err(|error| format!("{number}: {error}"))?;
            let damaged = |why: &dyn std::fmt::Display| {
                crate::base::printable(&format!("{number}: the journal is damaged: {why}"))
            };
            if number == 1 && !line.starts_with(START.as_bytes()) && !START.as_bytes().starts_with(&line) {
                return Err("1: this is no journal".to_string());
            } else if read as u64 == MAX_LINE_BYTES {
                return Err(damaged(&"the line is over 1 MiB"));
            } else if !line.ends_with(b"\n") {
                break;
            } else if line.starts_with(START.as_bytes()) {
                let value: serde_json::Value = serde_json::from_slice(&line).map_err(|error| damaged(&error))?;
                if value["version"] != VERSION {
                    return Err(format!(
                        "{number}: the journal has format version {:.20}, and this program reads version {VERSION}",
                        value["version"].to_string()
                    ));
                }
                let header: Header = serde_json::from_value(value).map_err(|error| damaged(&error))?;
                if !header.shard.is_valid() {
                    return Err(damaged(&"no such shard"));
                }
                contents.header = Some(header);
                contents.runs += 1;
                contents.finished.clear();
            } else if !line.trim_ascii().is_empty() {
                let entry: Entry = serde_json::from_slice(&line).map_err(|error| damaged(&error))?;
                let fingerprint = u64::from_str_radix(&entry.fingerprint, 16).map_err(|error| damaged(&error))?;
                contents.add(entry.number, fingerprint, Report { output_hash: entry.output_hash, ..entry.report });
            }
            contents.whole_bytes += read as u64;
        }
        Ok(contents)
    }

    fn add(&mut self, number: usize, fingerprint: u64, report: Report) {
        if self.reports.get(&fingerprint).is_some_and(|earlier| !earlier.report.has_outcome_of(&report)) {
            self.changed_in_run = self.runs;
        }
        self.reports.insert(fingerprint, Recorded { report, run: self.runs });
        self.finished.insert(number, fingerprint);
    }

    fn load(file: &File, path: &Path) -> Result<Contents, Error> {
        Contents::parse(BufReader::new(file)).map_err(|why| Error::Usage(format!("{}:{why}", shown(path))))
    }

    pub(crate) fn read(path: &Path) -> Result<Contents, Error> {
        Contents::load(&File::open(path).map_err(Error::on("read", path))?, path)
    }

    /// Whether a run with this header goes on with the latest one.
    fn is_continued_by(&self, header: &Header, reuse: Reuse) -> bool {
        self.header.as_ref().is_some_and(|latest| match reuse {
            Reuse::All => Header { job: header.job.clone(), ..latest.clone() } == *header,
            Reuse::OwnJob => latest == header,
            Reuse::Nothing => false,
        })
    }

    /// Whether it holds every case of this run's shard.
    pub(crate) fn completes(&self, header: &Header, reuse: Reuse) -> bool {
        self.is_continued_by(header, reuse)
            && header.shard.cases(header.cases).all(|number| self.finished.contains_key(&number))
    }
}

/// What a journal knows of a case that is unchanged.
pub(crate) struct Recalled {
    pub(crate) report: Report,
    /// Whether the journal holds it under the present run.
    pub(crate) is_recorded: bool,
}

/// A journal that is open for one run.
pub(crate) struct Journal {
    file: File,
    path: PathBuf,
    earlier: Contents,
    /// The first of the earlier runs whose verdicts this one takes over.
    first_reused_run: usize,
    /// A hash of each case of the whole batch.
    fingerprints: Vec<u64>,
    /// Once a write has failed, a later one would follow a torn line.
    is_broken: bool,
}

impl Journal {
    pub(crate) fn open(path: &Path, header: &Header, fingerprints: Vec<u64>, reuse: Reuse) -> Result<Journal, Error> {
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder).map_err(Error::on("write", path))?;
        }
        let file = File::options().read(true).append(true).create(true).open(path).map_err(Error::on("write", path))?;
        if !file.metadata().is_ok_and(|found| found.is_file()) {
            return Err(Error::Usage(format!("cannot write the journal {}: it is no regular file", shown(path))));
        }
        // Not every file system has locks, so only a lock that is held elsewhere is an error.
        if matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            return Err(Error::Usage(format!("another run is writing {}", shown(path))));
        }
        let earlier = Contents::load(&file, path)?;
        file.set_len(earlier.whole_bytes).map_err(Error::on("write", path))?;
        let is_continued = earlier.is_continued_by(header, reuse);
        let first_reused_run = match reuse {
            Reuse::All => earlier.changed_in_run,
            _ if is_continued => earlier.runs,
            _ => earlier.runs + 1,
        };
        let mut journal =
            Journal { file, path: path.to_path_buf(), earlier, first_reused_run, fingerprints, is_broken: false };
        if !is_continued {
            journal.earlier.finished.clear();
            journal.append(header)?;
        }
        Ok(journal)
    }

    fn append(&mut self, line: &impl Serialize) -> Result<(), Error> {
        let mut bytes = serde_json::to_vec(line).map_err(std::io::Error::from)?;
        bytes.push(b'\n');
        let written = if self.is_broken {
            Err(std::io::Error::other("an earlier write failed"))
        } else {
            self.file.write_all(&bytes)
        };
        self.is_broken = written.is_err();
        written.map_err(Error::on("write", &self.path))
    }

    pub(crate) fn record(&mut self, number: usize, report: &Report) -> Result<(), Error> {
        self.append(&Entry {
            number,
            fingerprint: format!("{:016x}", self.fingerprints[number]),
            output_hash: report.output_hash,
            report: report.clone(),
        })
    }

    /// Takes out the report of a case that is unchanged.
    pub(crate) fn recall(&mut self, number: usize) -> Option<Recalled> {
        let fingerprint = self.fingerprints[number];
        let Recorded { report, run } = self.earlier.reports.remove(&fingerprint)?;
        let is_recorded = self.earlier.finished.get(&number) == Some(&fingerprint);
        (run >= self.first_reused_run).then_some(Recalled { report, is_recorded })
    }

    /// How many more of a shard's cases would be taken over under [`Reuse::All`].
    pub(crate) fn withheld(&self, shard: Shard) -> usize {
        let runs = self.earlier.changed_in_run..self.first_reused_run;
        let recorded = |number: usize| self.earlier.reports.get(&self.fingerprints[number]);
        shard
            .cases(self.fingerprints.len())
            .filter_map(recorded)
            .filter(|recorded| runs.contains(&recorded.run))
            .count()
    }

    pub(crate) fn close(self) -> Result<(), Error> {
        sync_and_close(self.file).map_err(Error::on("write", &self.path))
    }
}

/// Joins the shards of one run into its reports in input order. Fails unless every case is there.
pub(crate) fn merge(paths: &[PathBuf]) -> Result<Vec<Report>, Error> {
    let mut reports = BTreeMap::new();
    let mut shards = BTreeMap::new();
    let mut run = None::<(Header, &Path)>;
    for path in paths {
        let contents = Contents::read(path)?;
        let header = contents
            .header
            .ok_or_else(|| Error::Usage(format!("{} is empty: its shard never started", shown(path))))?;
        let (first, first_path) = run.get_or_insert((header.clone(), path));
        if (&first.run, first.shard.count, first.cases) != (&header.run, header.shard.count, header.cases) {
            let why = "their cases, solvers, limits or numbers of shards differ";
            return Err(Error::Usage(format!(
                "{} and {} are from different runs: {why}",
                shown(first_path),
                shown(path)
            )));
        } else if let Some(twin) = shards.insert(header.shard.index, path) {
            return Err(Error::Usage(format!(
                "{} and {} are both shard {}",
                shown(twin),
                shown(path),
                header.shard.index
            )));
        }
        reports.extend(
            contents
                .finished
                .range(..header.cases)
                .map(|(&number, fingerprint)| (number, contents.reports[fingerprint].report.clone())),
        );
    }
    let Some((Header { shard: Shard { count, .. }, cases, .. }, _)) = run else { return Ok(Vec::new()) };
    if let Some(missing) = (1..=count).find(|index| !shards.contains_key(index)) {
        return Err(Error::Usage(format!("shard {missing}/{count} is missing")));
    } else if let Some(missing) = (0..cases).find(|number| !reports.contains_key(number)) {
        let lacking = cases - reports.len();
        let shard = missing % count + 1;
        let path = shown(shards[&shard]);
        return Err(Error::Usage(format!(
            "{lacking} of {cases} cases are missing, the first from {path}: run shard {shard}/{count} again to finish it"
        )));
    }
    Ok(reports.into_values().collect())
}
