//! Making sure that a batch writes over none of its own files.

use std::path::{Path, PathBuf};

use super::job::Batch;
use crate::base::HashMap;
use crate::base::files::{Error, shown};

/// A hash of a path with its links resolved, as far as it exists.
fn identity(path: &Path) -> u128 {
    fn resolved(path: &Path) -> PathBuf {
        path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if folder.as_os_str().is_empty() => resolved(Path::new(".")).join(name),
            (Some(folder), Some(name)) => resolved(folder).join(name),
            (Some(folder), None) if path.ends_with("..") => {
                resolved(folder).parent().map_or(PathBuf::new(), PathBuf::from)
            }
            _ => path.to_path_buf(),
        })
    }
    // A second pass follows the links that a `..` after a missing folder brought back into reach.
    let first = resolved(path);
    let path =
        if path.components().any(|part| part == std::path::Component::ParentDir) { resolved(&first) } else { first };
    xxhash_rust::xxh3::xxh3_128(path.as_os_str().as_encoded_bytes())
}

impl Batch<'_> {
    /// Fails if an output, or one of these reports, would replace an input, an expected answer or another output.
    pub(crate) fn check_outputs(&self, reports: &[&PathBuf]) -> Result<(), Error> {
        if self.out.is_none() && reports.is_empty() {
            return Ok(());
        }
        let mut claimed: HashMap<u128, (&str, &Path)> = HashMap::default();
        for (case, _) in &self.cases {
            claimed.insert(identity(&case.input), ("the input", &case.input));
            if let Some(answer) = &case.answer {
                claimed.insert(identity(answer), ("the expected answer", answer));
            }
        }
        let outputs = self.out.iter().flat_map(|out| {
            self.cases.iter().map(|(case, _)| (out.join(case.output_name()), ("the output of", case.place())))
        });
        for (target, owner) in outputs.chain(reports.iter().map(|&path| (path.clone(), ("the report", path.as_path()))))
        {
            if let Some((role, path)) = claimed.insert(identity(&target), owner) {
                return Err(Error::Usage(format!(
                    "this would write {} over {role} {}; choose another place",
                    shown(&target),
                    shown(path)
                )));
            }
        }
        Ok(())
    }
}
