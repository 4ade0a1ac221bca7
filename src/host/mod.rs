//! The machine that we run on: its files, its memory and its signals.

#[cfg(feature = "cli")]
mod control_groups;
pub(crate) mod files;
#[cfg(feature = "cli")]
pub(crate) mod machine;
#[cfg(feature = "cli")]
pub(crate) mod signals;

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
