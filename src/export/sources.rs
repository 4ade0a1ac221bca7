//! The library's source, as an export sees it.
//!
//! An export is made of the real modules, read with `cfg(export)` set. What needs other crates has a twin, and so
//! has what a judge has no use for: the limits, and the places of errors.

use std::path::Path;

use include_dir::{Dir, include_dir};

static LIBRARY: [(&str, Dir); 11] = [
    ("budget", include_dir!("$CARGO_MANIFEST_DIR/src/budget")),
    ("dp", include_dir!("$CARGO_MANIFEST_DIR/src/dp")),
    ("game", include_dir!("$CARGO_MANIFEST_DIR/src/game")),
    ("input", include_dir!("$CARGO_MANIFEST_DIR/src/input")),
    ("kit", include_dir!("$CARGO_MANIFEST_DIR/src/kit")),
    ("plan", include_dir!("$CARGO_MANIFEST_DIR/src/plan")),
    ("problem", include_dir!("$CARGO_MANIFEST_DIR/src/problem")),
    ("problems", include_dir!("$CARGO_MANIFEST_DIR/problems")),
    ("search", include_dir!("$CARGO_MANIFEST_DIR/src/search")),
    ("shape", include_dir!("$CARGO_MANIFEST_DIR/src/shape")),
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
        ("prelude.rs", _) => include_str!("../prelude.rs"),
        ("program.rs", _) => include_str!("twins/program.rs"),
        ("budget.rs", _) => include_str!("twins/budget.rs"),
        ("input", file) if file == Path::new("error.rs") => include_str!("twins/error.rs"),
        ("platform.rs", _) => include_str!("twins/platform.rs"),
        ("platform", file) if file == Path::new("bits.rs") => include_str!("../platform/bits.rs"),
        ("platform", file) if file == Path::new("cpu.rs") => include_str!("../platform/cpu.rs"),
        ("platform", file) if file == Path::new("mixer.rs") => include_str!("../platform/mixer.rs"),
        ("input", file) if file == Path::new("reader.rs") => include_str!("twins/reader.rs"),
        (folder, file) => LIBRARY.iter().find(|known| known.0 == folder)?.1.get_file(file)?.contents_utf8()?,
    };
    Some(text.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_twin_has_every_public_function_of_the_real_module() {
        let budget =
            ["mod.rs", "memory.rs", "meter.rs", "resources.rs"].map(|file| ("budget.rs", format!("budget/{file}")));
        for (twin, real) in budget.into_iter().chain([("input/error.rs", "input/error.rs".to_string())]) {
            let twin = library_file(Path::new(twin)).unwrap();
            let real = std::fs::read_to_string(format!("{}/src/{real}", env!("CARGO_MANIFEST_DIR"))).unwrap();
            for name in real.split("pub fn ").skip(1).map(|rest| rest.split(['(', '<']).next().unwrap()) {
                assert!(twin.contains(&format!("pub fn {name}(")), "the twin lacks `{name}`");
            }
        }
    }
}
