//! Where a new crate finds statewalk.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::base::files::{Error, spelled};
use crate::base::printable;

const BUILT_IN: &str = env!("CARGO_MANIFEST_DIR");

pub(super) struct Source {
    /// The keys of the dependency, in TOML.
    pub(super) keys: String,
    /// A folder whose `Cargo.lock` is known to build.
    pub(super) folder: Option<PathBuf>,
}

/// A JSON string is a TOML string.
fn quoted(text: &str) -> Value {
    Value::from(text)
}

/// The URL and the commit, if `cargo install --git` has built statewalk in this checkout. Cargo names the folder after
/// the commit, and lists each installation as `statewalk 0.1.0 (git+URL?QUERY#COMMIT)`.
fn installed_from<'a>(checkout: &Path, list: &'a Value) -> Option<(&'a str, &'a str)> {
    let short_commit = checkout.file_name()?.to_str()?;
    list["installs"].as_object()?.keys().find_map(|entry| {
        let (url, commit) =
            entry.strip_prefix("statewalk ")?.split_once("(git+")?.1.strip_suffix(')')?.rsplit_once('#')?;
        commit.starts_with(short_commit).then_some((url.split('?').next()?, commit))
    })
}

impl Source {
    /// The folder or git URL that the user named, or else what this program was built from.
    pub(super) fn new(named: Option<&str>) -> Result<Source, Error> {
        let list = || {
            serde_json::from_slice(
                &std::fs::read(std::env::current_exe().ok()?.parent()?.with_file_name(".crates2.json")).ok()?,
            )
            .ok()
        };
        if let (None, Some((url, commit))) = (named, installed_from(Path::new(BUILT_IN), &list().unwrap_or_default())) {
            return Ok(Source {
                keys: format!("git = {}, rev = {}", quoted(url), quoted(commit)),
                folder: Some(BUILT_IN.into()),
            });
        }
        let source = named.unwrap_or(BUILT_IN);
        match Path::new(source).canonicalize() {
            _ if source.contains("://") => Ok(Source { keys: format!("git = {}", quoted(source)), folder: None }),
            Ok(path) if path.join("Cargo.toml").is_file() => {
                Ok(Source { keys: format!("path = {}", quoted(&spelled(&path))), folder: Some(path) })
            }
            _ => Err(Error::Usage(format!(
                "statewalk's source is not at {}; pass --source with its folder or git URL",
                printable(source)
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_installation_from_git_is_known_by_its_commit() {
        let list = serde_json::json!({"installs": {
            "other 1.0.0 (git+https://example.org/other#abc1234ffff)": {},
            "statewalk 0.1.0 (git+https://example.org/walk.git?branch=main#abc1234eeee)": {},
        }});
        let found = installed_from(Path::new("git/checkouts/walk-1f/abc1234"), &list);
        assert_eq!(found, Some(("https://example.org/walk.git", "abc1234eeee")));
        assert_eq!(installed_from(Path::new("src/statewalk"), &list), None);
    }
}
