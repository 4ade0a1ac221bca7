//! Running a program in a folder that holds the files of its case.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use walkdir::WalkDir;

use super::{Execution, Program};
use crate::base::files::Error;
use crate::tools::judge::limits::Limits;

/// Fills a folder with copies of the given files, and with links to all else that the current folder has.
fn furnish(folder: &Path, given: &Path) -> io::Result<()> {
    for entry in WalkDir::new(given).min_depth(1).follow_links(true) {
        let entry = entry?;
        let copy = folder.join(entry.path().strip_prefix(given).unwrap_or(entry.path()));
        if entry.file_type().is_dir() { fs::create_dir(copy)? } else { fs::copy(entry.path(), copy).map(drop)? }
    }
    #[cfg(unix)]
    for entry in fs::read_dir(std::env::current_dir()?)? {
        let entry = entry?;
        if !folder.join(entry.file_name()).exists() {
            std::os::unix::fs::symlink(entry.path(), folder.join(entry.file_name()))?;
        }
    }
    Ok(())
}

impl Program {
    /// As [`run`](Program::run), in a fresh folder with the files in `given`. The command's own paths lead where they did.
    pub(crate) fn run_among(
        &self,
        given: &Path,
        more: &[&OsStr],
        input: File,
        limits: &Limits,
    ) -> Result<Execution, Error> {
        let folder = tempfile::tempdir().and_then(|folder| furnish(folder.path(), given).map(|()| folder));
        let folder = folder.map_err(Error::on("copy", given))?;
        let anchored = |word: &String| match std::path::absolute(word) {
            Ok(path) if word.starts_with("../") => path.to_string_lossy().into_owned(),
            _ => word.clone(),
        };
        let words = self.words.iter().map(anchored).collect();
        Program { text: self.text.clone(), words, folder: Some(folder.path().into()) }.run(more, input, limits)
    }
}
