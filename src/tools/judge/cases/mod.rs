//! Finding the cases below some paths.

mod companion;
mod domjudge;
mod kattis;
pub(crate) mod layout;
pub(crate) mod natural;
mod package;
mod pairing;
mod polygon;
mod walk;
mod zip;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use package::Rules;
use tempfile::TempDir;

use self::layout::Kind;
use self::package::Packages;
use self::walk::Root;
use crate::base::HashMap;
use crate::base::files::{Error, shown, spelled};

#[derive(Clone, Debug, Default)]
pub(crate) struct Case {
    pub(crate) input: PathBuf,
    pub(crate) answer: Option<PathBuf>,
    /// What its package says about judging it.
    pub(crate) rules: Option<Arc<Rules>>,
    /// For a case that was unpacked: its place as the user knows it, such as `tests.zip/1.in`.
    packed: Option<PathBuf>,
    /// How many of that place's last components lie below the path that the user named.
    depth: usize,
}

impl Case {
    pub(crate) fn place(&self) -> &Path {
        self.packed.as_ref().unwrap_or(&self.input)
    }

    pub(crate) fn name(&self) -> String {
        spelled(self.place())
    }

    /// Where its output goes, relative to `--out`.
    pub(crate) fn output_name(&self) -> PathBuf {
        let parts = self.place().components();
        parts.clone().skip(parts.count().saturating_sub(self.depth)).collect::<PathBuf>().with_extension("out")
    }
}

/// What lies below some paths.
#[derive(Default)]
pub(crate) struct Found {
    /// In natural order within each path.
    pub(crate) cases: Vec<Case>,
    /// Files that look like tests and were not used, link loops and the like.
    pub(crate) warnings: Vec<String>,
    /// The answer files that no case has, by their places as the user knows them.
    pub(crate) stray_answers: Vec<PathBuf>,
    /// Holds what was unpacked, for as long as the cases are needed.
    pub(crate) unpacked: Vec<TempDir>,
}

/// The search for cases, while it goes on.
struct Finder<'a> {
    found: Found,
    packages: Packages,
    /// Whether a plugin claims the file at this place as an input, by its extension.
    is_plugin_input: &'a dyn Fn(&Path) -> bool,
    /// Each file that was not used, and the warning about it. Another path may still use it as an answer.
    unused: Vec<(PathBuf, String)>,
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn is_zip(path: &Path) -> bool {
    has_extension(path, "zip") || has_extension(path, "kpp")
}

fn slashed(path: &Path) -> std::borrow::Cow<'_, [u8]> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if cfg!(windows) {
        bytes.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect()
    } else {
        bytes.into()
    }
}

/// Every case at or below the paths. A zip file counts as a folder where it is named itself.
pub(crate) fn discover(paths: &[PathBuf], is_plugin_input: &dyn Fn(&Path) -> bool) -> Result<Found, Error> {
    let mut finder =
        Finder { found: Found::default(), packages: Packages::default(), is_plugin_input, unused: Vec::new() };
    // A shell may have named thousands of files in one folder, which is listed only once.
    let mut named: HashMap<&Path, Vec<&Path>> = HashMap::default();
    for path in paths {
        named.entry(path.parent().unwrap_or(path)).or_default().push(path);
    }
    let mut answers: HashMap<PathBuf, PathBuf> = HashMap::default();
    for path in paths {
        if path.metadata().map_err(Error::on("read", path))?.is_dir() {
            finder.walk(Root { folder: path, archive: None })?;
        } else if is_zip(path) {
            let unpacked = zip::unpack(path)?;
            finder.walk(Root { folder: unpacked.path(), archive: Some(path) })?;
            finder.found.unpacked.push(unpacked);
        } else if matches!(layout::classify(&slashed(path), &|| false), Kind::Archive) {
            return Err(Error::Usage(format!(
                "{} is an archive that is not a zip: unpack it, and name its folder",
                shown(path)
            )));
        } else if companion::may_be_task(path) && !is_plugin_input(path) {
            let cases = companion::cases(path, path, 1, &mut finder.found);
            finder.found.cases.extend(cases.map_err(|why| Error::Usage(format!("{}: {why}", shown(path))))?);
        } else {
            let folder = path.parent().unwrap_or(path);
            if let Some(inputs) = named.remove(folder) {
                answers.extend(walk::answers_beside(folder, &inputs));
            }
            let mut case =
                Case { input: path.clone(), answer: answers.get(path).cloned(), depth: 1, ..Case::default() };
            case.rules = finder.packages.rules_for(&case, Root { folder, archive: None }, &mut finder.found.warnings);
            finder.found.cases.push(case);
        }
    }
    Ok(finder.finish())
}

impl Finder<'_> {
    fn finish(mut self) -> Found {
        if !self.unused.is_empty() {
            let files = self.found.cases.iter().flat_map(|case| case.answer.iter().chain([&case.input]));
            let used: std::collections::HashSet<&PathBuf> = files.collect();
            let unused = self.unused.into_iter().filter(|(path, _)| !used.contains(path));
            self.found.warnings.extend(unused.map(|(_, warning)| warning));
        }
        self.found
    }
}
