//! The library's source, as an export sees it.
//!
//! An export is made of the real modules, read with `cfg(export)` set. Only what needs other crates has a twin.

use std::path::Path;

use include_dir::{Dir, include_dir};

static LIBRARY: [(&str, Dir); 9] = [
    ("budget", include_dir!("$CARGO_MANIFEST_DIR/src/budget")),
    ("dp", include_dir!("$CARGO_MANIFEST_DIR/src/dp")),
    ("input", include_dir!("$CARGO_MANIFEST_DIR/src/input")),
    ("kit", include_dir!("$CARGO_MANIFEST_DIR/src/kit")),
    ("plan", include_dir!("$CARGO_MANIFEST_DIR/src/plan")),
    ("problem", include_dir!("$CARGO_MANIFEST_DIR/src/problem")),
    ("problems", include_dir!("$CARGO_MANIFEST_DIR/problems")),
    ("search", include_dir!("$CARGO_MANIFEST_DIR/src/search")),
    ("sim", include_dir!("$CARGO_MANIFEST_DIR/src/sim")),
];

/// The features of the library that are on in an export. Code that needs `bigint` stays, so that it can be refused
/// with the name of its crate.
pub(super) const FEATURES: [&str; 2] = ["problems", "bigint"];

/// A file of the library, by its path below `src`.
pub(super) fn library_file(path: &Path) -> Option<String> {
    let mut parts = path.iter();
    let text = match (parts.next()?.to_str()?, parts.as_path()) {
        ("lib.rs", _) => concat!(include_str!("../lib.rs"), "mod program;"),
        ("program.rs", _) => include_str!("twins/program.rs"),
        ("platform.rs", _) => include_str!("twins/platform.rs"),
        ("platform", file) if file == Path::new("cpu.rs") => include_str!("../platform/cpu.rs"),
        ("input", file) if file == Path::new("reader.rs") => include_str!("twins/reader.rs"),
        (folder, file) => LIBRARY.iter().find(|known| known.0 == folder)?.1.get_file(file)?.contents_utf8()?,
    };
    Some(text.to_string())
}
