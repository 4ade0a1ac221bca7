//! Problem packages: which folders hold their cases, and what they say about judging them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::walk::Root;
use super::{Case, domjudge, kattis, polygon};
use crate::base::files::{read_file, shown};
use crate::base::{HashMap, printable};
use crate::input::decode;
use crate::tools::judge::compare::Comparison;
use crate::tools::judge::limits::Limits;

const MAX_SETTINGS_BYTES: usize = 1 << 20;

/// What a package says about judging a case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rules {
    /// The file that describes the package, as the user knows it.
    pub(crate) source: String,
    pub(crate) limits: Limits,
    pub(crate) comparison: Option<Comparison>,
    /// Where only a checker that we do not have can judge an output: its name, and how to pass it.
    pub(crate) own_checker: Option<String>,
    /// Whether the format gives every case an answer file.
    pub(crate) has_answers: bool,
    /// The words for a Kattis validator.
    pub(crate) validator_flags: Vec<String>,
    /// The words for the program that is judged.
    pub(crate) arguments: Vec<String>,
    /// A folder whose files the program finds in its own.
    pub(crate) given_files: Option<PathBuf>,
    /// Why the case cannot be judged at all.
    pub(crate) refusal: Option<String>,
    /// What a program must do with named files, in place of its standard streams. A plugin is not concerned.
    pub(crate) named_files: Option<String>,
}

impl Rules {
    /// The rules of the package that this file describes, before anything is taken from it.
    pub(super) fn of(source: String) -> Rules {
        Rules { source, comparison: Some(Comparison::default()), ..Rules::default() }
    }

    /// Notes that the package has a checker, which these flags would run.
    pub(super) fn need_checker(&mut self, checker: &str, flags: &str) {
        let source = &self.source;
        self.own_checker = Some(printable(&format!("{source} asks for {checker}, which was not run: pass {flags}")));
    }

    /// The rules of a package whose settings cannot be read.
    pub(super) fn unreadable(why: &str) -> Rules {
        Rules { refusal: Some(printable(why)), ..Rules::default() }
    }

    /// Refuses a kind of problem that we cannot judge, such as `interactive`.
    pub(super) fn refuse(&mut self, feature: &str) {
        self.refusal = Some(format!("{}: {feature} problems cannot be judged", self.source));
    }

    /// Notes the files that a program has to read and write.
    pub(super) fn use_files(&mut self, input: Option<&str>, output: Option<&str>) {
        let uses = [("read", input), ("write", output)].into_iter();
        let uses = Vec::from_iter(uses.filter_map(|(verb, file)| Some(format!("{verb} `{}`", printable(file?)))));
        if !uses.is_empty() {
            let source = &self.source;
            let uses = uses.join(" and ");
            self.named_files = Some(format!("{source}: a program must {uses}, and named files cannot be judged"));
        }
    }
}

/// Where a package lies.
pub(super) struct Location {
    pub(super) folder: PathBuf,
    /// The same folder as the user knows it.
    place: PathBuf,
}

impl Location {
    /// The name, for messages, of a file in the package.
    pub(super) fn shown(&self, file: impl AsRef<Path>) -> String {
        shown(&self.place.join(file))
    }

    /// The text of a file of settings; `None` if there is no such file.
    pub(super) fn read(&self, file: impl AsRef<Path>) -> Result<Option<String>, String> {
        let path = self.folder.join(&file);
        if !path.is_file() {
            return Ok(None);
        }
        match read_file(&path) {
            Ok(bytes) if bytes.len() > MAX_SETTINGS_BYTES => Err(format!("{} is over 1 MiB", self.shown(file))),
            Ok(bytes) => Ok(Some(decode::text(&bytes).into_owned())),
            Err(error) => Err(format!("cannot read {}: {error}", self.shown(file))),
        }
    }
}

enum Format {
    Kattis(kattis::Package),
    /// Every case has the same rules.
    Uniform(Arc<Rules>),
}

struct Package {
    format: Format,
    has_cases: bool,
}

/// The packages that the cases found so far lie in.
#[derive(Default)]
pub(super) struct Packages {
    /// By their folders.
    loaded: HashMap<PathBuf, Package>,
    /// The folder of the latest case, which the next case mostly shares.
    latest_folder: Option<PathBuf>,
    /// Where that folder lies, if it is in a package.
    latest_place: Option<PlaceInPackage>,
}

/// Where a folder of cases lies.
struct PlaceInPackage {
    /// The package's folder.
    package: PathBuf,
    /// The path from there to the cases.
    within: PathBuf,
}

pub(super) fn is_description(path: &Path) -> bool {
    [kattis::DESCRIPTION, domjudge::DESCRIPTION, polygon::DESCRIPTION].iter().any(|name| path.ends_with(name))
}

/// Whether a folder is a part of a package that holds something other than its test cases.
pub(super) fn holds_no_cases(folder: &Path) -> bool {
    let lies_beside = |description: &str, tests: &str| {
        !folder.ends_with(tests)
            && folder.with_file_name(description).is_file()
            && folder.with_file_name(tests).is_dir()
    };
    lies_beside(kattis::DESCRIPTION, "data")
        || lies_beside(domjudge::DESCRIPTION, "data")
        || lies_beside(polygon::DESCRIPTION, "tests")
        || kattis::is_exempt(folder)
}

fn is_kattis(folder: &Path) -> bool {
    (folder.join(kattis::DESCRIPTION).is_file() && folder.join("data").is_dir())
        || folder.join(domjudge::DESCRIPTION).is_file()
}

/// A path below the root, made absolute without following the links below the root; and the root's real path.
fn resolved(path: &Path, root: Root) -> Option<(PathBuf, PathBuf)> {
    let top = if root.folder.as_os_str().is_empty() { Path::new(".") } else { root.folder }.canonicalize().ok()?;
    Some((top.join(root.relative(path)), top))
}

impl Packages {
    /// Loads the package in `folder`, which lies below or above `top`, the root's real path.
    fn load(&mut self, folder: &Path, top: &Path, root: Root, warnings: &mut Vec<String>) -> &mut Package {
        self.loaded.entry(folder.to_path_buf()).or_insert_with(|| {
            let place = match folder.strip_prefix(top) {
                Ok(below) => root.archive.unwrap_or(root.folder).join(below),
                Err(_) => folder.to_path_buf(),
            };
            let location = Location { folder: folder.to_path_buf(), place };
            let format = match is_kattis(folder) {
                true => kattis::Package::read(location, warnings).map(Format::Kattis),
                false => polygon::read(&location, warnings).map(|rules| Format::Uniform(Arc::new(rules))),
            };
            let format = format.unwrap_or_else(|why| Format::Uniform(Arc::new(Rules::unreadable(&why))));
            Package { format, has_cases: false }
        })
    }

    /// Finds and loads the package that a folder of cases lies in.
    fn locate(&mut self, folder: &Path, root: Root, warnings: &mut Vec<String>) -> Option<PlaceInPackage> {
        let (folder, top) = resolved(folder, root)?;
        let mut above = folder.ancestors().take_while(|above| root.archive.is_none() || above.starts_with(&top));
        let package = above.find(|above| {
            let is_in = |tests: &str| folder.starts_with(above.join(tests));
            (is_in("data") && is_kattis(above))
                || (is_in("tests") && above.join(polygon::DESCRIPTION).is_file())
                // DOMjudge's older packages have their cases at the top.
                || (*above == folder && above.join(domjudge::DESCRIPTION).is_file())
        })?;
        self.load(package, &top, root, warnings).has_cases = true;
        Some(PlaceInPackage {
            package: package.to_path_buf(),
            within: folder.strip_prefix(package).ok()?.to_path_buf(),
        })
    }

    /// The rules for a case below this root, if it lies in a package.
    pub(super) fn rules_for(&mut self, case: &Case, root: Root, warnings: &mut Vec<String>) -> Option<Arc<Rules>> {
        let folder = case.input.parent()?;
        if self.latest_folder.as_ref().is_none_or(|latest| latest.as_os_str() != folder.as_os_str()) {
            self.latest_folder = Some(folder.to_path_buf());
            self.latest_place = self.locate(folder, root, warnings);
        }
        let PlaceInPackage { package, within } = self.latest_place.as_ref()?;
        match &mut self.loaded.get_mut(package)?.format {
            Format::Kattis(package) => Some(package.rules_for(&within.join(case.input.file_name()?))),
            Format::Uniform(rules) => Some(rules.clone()),
        }
    }

    /// The rules of the package that this file describes, if it has no case and cannot be judged.
    pub(super) fn refusal_of_empty(
        &mut self,
        file: &Path,
        root: Root,
        warnings: &mut Vec<String>,
    ) -> Option<Arc<Rules>> {
        let (folder, top) = resolved(file.parent()?, root)?;
        if file.ends_with(kattis::DESCRIPTION) && !is_kattis(&folder) {
            return None;
        }
        let package = self.load(&folder, &top, root, warnings);
        let rules = match &package.format {
            Format::Kattis(package) => package.rules.clone(),
            Format::Uniform(rules) => rules.clone(),
        };
        let had_cases = std::mem::replace(&mut package.has_cases, true);
        (!had_cases && rules.refusal.is_some()).then_some(rules)
    }
}
