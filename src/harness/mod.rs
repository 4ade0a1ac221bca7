//! Work on plugins: finding cases, judging, batches and benchmarks. It returns data and prints nothing.

pub(crate) mod batch;
pub(crate) mod bench;
pub(crate) mod cases;
pub(crate) mod check;
pub(crate) mod checker;
pub(crate) mod compare;
pub(crate) mod export;
pub(crate) mod files;
pub(crate) mod fingerprint;
pub(crate) mod generate;
pub mod hostile;
pub(crate) mod journal;
mod judge;
pub(crate) mod junit;
pub(crate) mod limits;
pub(crate) mod machine;
pub(crate) mod pages;
pub(crate) mod process;
pub(crate) mod results;
pub(crate) mod scaffold;
pub(crate) mod signals;
pub(crate) mod slurm;
pub(crate) mod stress;
pub(crate) mod tables;
pub(crate) mod trace;
pub(crate) mod verdict;

use std::io;
use std::path::Path;

use crate::input::printable;

/// Why a command cannot go on.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}")]
    Usage(String),
    #[error("cannot {action} {path}: {source}")]
    File { action: &'static str, path: String, source: io::Error },
    #[error("cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Error {
    /// For `map_err`: says what failed on which file.
    pub(crate) fn on<'a>(action: &'static str, path: &'a Path) -> impl FnOnce(io::Error) -> Error + 'a {
        move |source| Error::File { action, path: shown(path), source }
    }
}

/// A path as text. Bytes that are not UTF-8 become `\xNN`, so that different names stay different.
pub(crate) fn spelled(path: &Path) -> String {
    let chunks = path.as_os_str().as_encoded_bytes().utf8_chunks();
    path.to_str().map_or_else(
        || chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect(),
        String::from,
    )
}

/// A path as text that is safe for a terminal.
pub(crate) fn shown(path: &Path) -> String {
    printable(&spelled(path))
}
