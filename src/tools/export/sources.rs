//! The library's source, as an export sees it.
//!
//! An export is made of the real modules, read with `cfg(export)` set. What needs other crates has a twin, and so
//! has what a judge has no use for: the limits, and the places of errors.

use std::path::Path;

use include_dir::{Dir, include_dir};

static LIBRARY: [(&str, Dir); 11] = [
    ("base", include_dir!("$CARGO_MANIFEST_DIR/src/base")),
    ("dp", include_dir!("$CARGO_MANIFEST_DIR/src/dp")),
    ("game", include_dir!("$CARGO_MANIFEST_DIR/src/game")),
    ("input", include_dir!("$CARGO_MANIFEST_DIR/src/input")),
    ("kit", include_dir!("$CARGO_MANIFEST_DIR/src/kit")),
    ("plugin", include_dir!("$CARGO_MANIFEST_DIR/src/plugin")),
    ("problems", include_dir!("$CARGO_MANIFEST_DIR/problems")),
    ("search", include_dir!("$CARGO_MANIFEST_DIR/src/search")),
    ("shapes", include_dir!("$CARGO_MANIFEST_DIR/src/shape")),
    ("sim", include_dir!("$CARGO_MANIFEST_DIR/src/sim")),
    ("store", include_dir!("$CARGO_MANIFEST_DIR/src/store")),
];

/// Each takes the place of the file that has its path below `src`.
static TWINS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/tools/export/twins");

/// The features of the library that are on in an export. Code that needs `bigint` stays, so that it can be refused
/// with the name of its crate.
pub(super) const FEATURES: [&str; 2] = ["problems", "bigint"];

/// A file of the library, by its path below `src`.
pub(super) fn library_file(path: &Path) -> Option<String> {
    let mut parts = path.iter();
    let text = match (TWINS.get_file(path), parts.next()?.to_str()?) {
        (Some(twin), _) => twin.contents_utf8()?,
        (None, "lib.rs") => concat!(include_str!("../../lib.rs"), "mod program;"),
        (None, "prelude.rs") => include_str!("../../prelude.rs"),
        (None, folder) => {
            LIBRARY.iter().find(|known| known.0 == folder)?.1.get_file(parts.as_path())?.contents_utf8()?
        }
    };
    Some(text.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_twin_has_every_public_function_of_the_real_module() {
        let budget = ["mod.rs", "memory.rs", "meter.rs", "resources.rs"]
            .map(|file| ("base/budget/mod.rs", format!("base/budget/{file}")));
        for (twin, real) in budget.into_iter().chain([("input/error.rs", "input/error.rs".to_string())]) {
            let twin = library_file(Path::new(twin)).unwrap();
            let real = std::fs::read_to_string(format!("{}/src/{real}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            for name in real.split("pub fn ").skip(1).map(|rest| rest.split(['(', '<']).next().unwrap()) {
                assert!(twin.contains(&format!("pub fn {name}(")), "the twin lacks `{name}`");
            }
        }
    }
}
