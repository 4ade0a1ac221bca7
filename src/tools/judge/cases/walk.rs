//! The cases in a folder: each input with its answer, in natural order.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::layout::{self, Kind, Role, TestFile};
use super::natural::Ranking;
use super::pairing::{self, Fate};
use super::{Case, Finder, companion, is_zip, kattis, package, slashed};
use crate::base::files::{Error, shown};

/// A folder that the user named, or into which a zip file was unpacked.
#[derive(Clone, Copy)]
pub(super) struct Root<'a> {
    pub(super) folder: &'a Path,
    pub(super) archive: Option<&'a Path>,
}

impl Root<'_> {
    pub(super) fn relative(self, path: &Path) -> &Path {
        path.strip_prefix(self.folder).unwrap_or(path)
    }

    fn packed(self, path: &Path) -> Option<PathBuf> {
        self.archive.map(|archive| archive.join(self.relative(path)))
    }

    /// A file's place as the user knows it.
    pub(super) fn place(self, path: &Path) -> PathBuf {
        self.packed(path).unwrap_or_else(|| path.to_path_buf())
    }

    fn rank(self, path: &Path, ranking: &mut Ranking) {
        ranking.push(&slashed(path)[self.folder.as_os_str().len()..]);
    }
}

/// A file that may be an input or an answer.
struct Candidate {
    path: PathBuf,
    file: TestFile,
    /// Its depth below the root; `None` for a file outside it, which can only be an answer.
    depth: Option<usize>,
}

/// Whether a file is a program. Compilers call theirs `a.out` unless told otherwise, or give no extension.
fn is_program(path: &Path) -> bool {
    const MARKS: [&[u8]; 4] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0"];
    let mut start = [0; 4];
    path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("out"))
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && (MARKS.contains(&&start[..]) || start.starts_with(b"#!/") || start == *b"#! /")
}

fn is_wanted(entry: &DirEntry) -> bool {
    let is_exempt = || entry.file_type().is_dir() && package::holds_no_cases(entry.path());
    let is_hidden = layout::is_ignored(entry.file_name().as_encoded_bytes()) && !companion::is_of_cph(entry.path());
    entry.depth() == 0 || !(is_hidden || is_exempt())
}

/// The entries of a folder, whose path may be empty.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let listing = fs::read_dir(if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
    let names = listing.into_iter().flatten().flatten().map(|entry| entry.file_name());
    names.filter(|name| !layout::is_ignored(name.as_encoded_bytes())).map(|name| folder.join(name))
}

/// The other folders that may hold this one's answers: `t/out/large` for `t/in/large`.
fn twin_folders(folder: &Path) -> Vec<PathBuf> {
    let mut twins = vec![PathBuf::new()];
    for part in folder.iter() {
        let name = part.as_encoded_bytes();
        let is_twin = |path: &PathBuf| layout::are_twins(name, path.file_name().unwrap_or_default().as_encoded_bytes());
        if layout::has_input_word(name) {
            twins = twins.iter().flat_map(|above| entries(above)).filter(is_twin).collect();
        } else {
            twins.iter_mut().for_each(|above| above.push(part));
        }
    }
    twins.retain(|twin| twin != folder && twin.is_dir());
    twins
}

fn outside_candidate(path: PathBuf) -> Option<Candidate> {
    match layout::classify(&slashed(&path), &|| false) {
        Kind::Test(file) if path.is_file() && !is_program(&path) => Some(Candidate { path, file, depth: None }),
        _ => None,
    }
}

fn pair(candidates: &[Candidate]) -> Vec<Fate> {
    let files = Vec::from_iter(candidates.iter().map(|candidate| &candidate.file));
    pairing::pair(&files, &|first, second| candidates[first].path < candidates[second].path)
}

/// Each of the inputs that were named in one folder, with its answer if it has one. Any name will do for them.
pub(super) fn answers_beside(folder: &Path, inputs: &[&Path]) -> Vec<(PathBuf, PathBuf)> {
    let mut candidates = Vec::new();
    for &path in inputs {
        // `input1.dat` pairs with `output1.dat`, and also with `input1.ans`.
        for is_input in [false, true] {
            if let Kind::Test(mut file) = layout::classify(&slashed(path), &|| is_input) {
                file.role = Role::Input;
                candidates.push(Candidate { path: path.to_path_buf(), file, depth: Some(1) });
            }
        }
    }
    let keys: HashSet<u128> = candidates.iter().map(|candidate| candidate.file.key).collect();
    let named: HashSet<&Path> = inputs.iter().copied().collect();
    let may_pair = |path: &PathBuf| {
        let kind = layout::classify(&slashed(path), &|| false);
        matches!(kind, Kind::Test(file) if keys.contains(&file.key) && !(file.role == Role::Input && named.contains(&**path)))
    };
    for folder in twin_folders(folder).iter().map(PathBuf::as_path).chain([folder]) {
        candidates.extend(entries(folder).filter(may_pair).filter_map(outside_candidate));
    }
    let paired = candidates.iter().zip(pair(&candidates)).filter_map(|(input, fate)| match fate {
        Fate::Case { answer: Some(answer) } if input.depth.is_some() => {
            Some((input.path.clone(), candidates[answer].path.clone()))
        }
        _ => None,
    });
    paired.collect()
}

/// What a walk has met so far.
#[derive(Default)]
struct Gathered {
    candidates: Vec<Candidate>,
    /// The cases, each ranked by its file's path.
    cases: Vec<Case>,
    ranking: Ranking,
    /// The files that describe a package, with their depths.
    descriptions: Vec<(PathBuf, usize)>,
    /// Files that look like tests and were not used, each with the reason.
    unused: Vec<(PathBuf, &'static str)>,
}

impl Finder<'_> {
    /// The file of a walk's entry, and its depth; `None` for anything else.
    fn file_of(&mut self, entry: walkdir::Result<DirEntry>, root: Root) -> Result<Option<(PathBuf, usize)>, Error> {
        let error = match entry {
            Ok(entry) => {
                let depth = entry.depth();
                return Ok(entry.file_type().is_file().then(|| (entry.into_path(), depth)));
            }
            Err(error) => error,
        };
        let path = error.path().unwrap_or(root.folder).to_path_buf();
        if error.loop_ancestor().is_some() {
            self.found.warnings.push(format!("skipped {}: the link leads back to a folder above it", shown(&path)));
            Ok(None)
        } else if error.depth() > 0 && layout::is_ignored(path.file_name().unwrap_or_default().as_encoded_bytes()) {
            Ok(None)
        } else if path.is_symlink() && !path.is_dir() {
            if path.extension().is_none() {
                self.found.warnings.push(format!("{} is a broken link", shown(&root.place(&path))));
            }
            // A broken link with a test's name fails its case when it is read.
            Ok(Some((path, error.depth())))
        } else {
            Err(Error::on("read", &path)(error.into_io_error().unwrap_or(ErrorKind::Other.into())))
        }
    }

    fn gather(&mut self, path: PathBuf, depth: usize, root: Root, gathered: &mut Gathered) -> Result<(), Error> {
        let is_json = companion::may_be_task(&path);
        if is_json {
            match companion::cases(&path, &root.place(&path), depth, &mut self.found) {
                Ok(cases) => {
                    cases.iter().for_each(|_| root.rank(&path, &mut gathered.ranking));
                    gathered.cases.extend(cases);
                    return Ok(());
                }
                Err(why) if companion::is_meant_for_tests(&path) => {
                    return Err(Error::Usage(format!("{}: {why}", shown(&root.place(&path)))));
                }
                // Most JSON files are something else.
                Err(_) => {}
            }
        }
        // The name of a zip's temporary folder is random, and may hold a word.
        let name = slashed(if root.archive.is_some() { root.relative(&path) } else { &path });
        match layout::classify(&name, &|| (self.is_plugin_input)(&root.place(&path))) {
            Kind::Other if package::is_description(&path) => gathered.descriptions.push((path, depth)),
            Kind::Other => {}
            _ if is_program(&path) || kattis::is_only_shown(&path) => {}
            Kind::Test(file) => gathered.candidates.push(Candidate { path, file, depth: Some(depth) }),
            Kind::Lookalike if is_json => {}
            Kind::Lookalike => gathered.unused.push((path, "has no input word or answer word in its path")),
            Kind::Archive if is_zip(&path) => gathered.unused.push((path, "is read only where it is named itself")),
            Kind::Archive => gathered.unused.push((path, "is an archive that is not a zip")),
        }
        Ok(())
    }

    /// Adds the cases below a root.
    pub(super) fn walk(&mut self, root: Root) -> Result<(), Error> {
        let mut gathered = Gathered::default();
        for entry in WalkDir::new(root.folder).follow_links(true).into_iter().filter_entry(is_wanted) {
            if let Some((path, depth)) = self.file_of(entry, root)? {
                self.gather(path, depth, root, &mut gathered)?;
            }
        }
        let twins = if root.archive.is_none() { twin_folders(root.folder) } else { Vec::new() };
        for twin in twins {
            let entries = WalkDir::new(twin).follow_links(true).into_iter().filter_entry(is_wanted).flatten();
            gathered.candidates.extend(entries.filter_map(|entry| outside_candidate(entry.into_path())));
        }
        let Gathered { mut candidates, mut cases, mut ranking, descriptions, mut unused } = gathered;

        for (place, fate) in pair(&candidates).into_iter().enumerate() {
            if fate == Fate::Unused
                && candidates[place].file.role == Role::Answer
                && why_unused(&candidates[place]).is_some()
            {
                self.found.stray_answers.push(root.place(&candidates[place].path));
            }
            let Some(depth) = candidates[place].depth else { continue };
            match fate {
                Fate::Case { answer } => {
                    let input = std::mem::take(&mut candidates[place].path);
                    let answer = answer.map(|answer| candidates[answer].path.clone());
                    root.rank(&input, &mut ranking);
                    let mut case = Case { packed: root.packed(&input), input, answer, rules: None, depth };
                    case.rules = self.packages.rules_for(&case, root, &mut self.found.warnings);
                    cases.push(case);
                }
                Fate::Answer => {}
                Fate::Unused => unused.extend(why_unused(&candidates[place])),
            }
        }
        for (path, depth) in descriptions {
            // A package that we cannot judge must fail even if it has no test files.
            if let Some(rules) = self.packages.refusal_of_empty(&path, root, &mut self.found.warnings) {
                root.rank(&path, &mut ranking);
                cases.push(Case { packed: root.packed(&path), input: path, answer: None, rules: Some(rules), depth });
            }
        }
        self.found.cases.extend(ranking.places().into_iter().map(|place| std::mem::take(&mut cases[place])));
        self.note_unused(&unused, root);
        Ok(())
    }

    /// Adds a warning for each of these files, in natural order.
    fn note_unused(&mut self, unused: &[(PathBuf, &str)], root: Root) {
        let mut ranking = Ranking::default();
        unused.iter().for_each(|(path, _)| root.rank(path, &mut ranking));
        for (path, why) in ranking.places().into_iter().map(|place| &unused[place]) {
            self.unused.push((path.clone(), format!("{} {why}, and was not used", shown(&root.place(path)))));
        }
    }
}

/// The warning about a file without a partner, if it looks like a test.
fn why_unused(candidate: &Candidate) -> Option<(PathBuf, &'static str)> {
    let name = candidate.path.file_name().map_or(&b""[..], OsStr::as_encoded_bytes);
    let why = match candidate.file.role {
        _ if !(candidate.file.is_certain || name.iter().any(u8::is_ascii_digit) || layout::has_input_word(name)) => {
            return None;
        }
        Role::Answer => "is an answer without an input",
        Role::Input | Role::Either => "may be an input, but has no answer",
    };
    Some((candidate.path.clone(), why))
}
