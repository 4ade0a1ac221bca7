//! Tries an export with the compiler at hand.

use std::process::{Command, Stdio};

use crate::input::printable;

/// What the compiler makes of an export.
pub(crate) enum Trial {
    Compiles,
    /// It compiles only in edition 2024. This is the first error in 2021.
    NeedsLatestEdition(String),
    Fails(String),
    /// The compiler could not be run, for this reason.
    Untried(String),
}

/// The compiler's first error, if it has one.
pub(super) fn first_error(code: &str, edition: &str) -> std::io::Result<Option<String>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("main.rs"), code)?;
    let output = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()))
        .args(["--edition", edition, "--emit=metadata", "--error-format=short", "main.rs"])
        .current_dir(&folder)
        .stdin(Stdio::null())
        .output()?;
    let messages = String::from_utf8_lossy(&output.stderr);
    match messages.lines().find(|line| line.starts_with("main.rs:")) {
        _ if output.status.success() => Ok(None),
        Some(error) => Ok(Some(printable(error))),
        None => Err(std::io::Error::other(printable(messages.lines().next().unwrap_or("it failed")))),
    }
}

impl Trial {
    pub(crate) fn of(code: &str) -> Trial {
        match first_error(code, "2021") {
            Ok(None) => Trial::Compiles,
            Ok(Some(error)) if matches!(first_error(code, "2024"), Ok(None)) => Trial::NeedsLatestEdition(error),
            Ok(Some(error)) => Trial::Fails(error),
            Err(error) => Trial::Untried(error.to_string()),
        }
    }
}
