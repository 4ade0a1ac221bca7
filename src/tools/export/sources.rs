//! The library's source, as an export sees it.
//!
//! An export is made of the real modules. What needs other crates has a twin, and so has what a judge has no use for:
//! the limits, the places of errors, and all of a plan but its one engine.

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::plugin::engine::EngineInfo;

static LIBRARY: [(&str, Dir); 12] = [
    ("base", include_dir!("$CARGO_MANIFEST_DIR/src/base")),
    ("dp", include_dir!("$CARGO_MANIFEST_DIR/src/dp")),
    ("game", include_dir!("$CARGO_MANIFEST_DIR/src/game")),
    ("input", include_dir!("$CARGO_MANIFEST_DIR/src/input")),
    ("kit", include_dir!("$CARGO_MANIFEST_DIR/src/kit")),
    ("plugin", include_dir!("$CARGO_MANIFEST_DIR/src/plugin")),
    ("problems", include_dir!("$CARGO_MANIFEST_DIR/problems")),
    ("recursion", include_dir!("$CARGO_MANIFEST_DIR/src/recursion")),
    ("search", include_dir!("$CARGO_MANIFEST_DIR/src/search")),
    ("shapes", include_dir!("$CARGO_MANIFEST_DIR/src/shape")),
    ("sim", include_dir!("$CARGO_MANIFEST_DIR/src/sim")),
    ("store", include_dir!("$CARGO_MANIFEST_DIR/src/store")),
];

/// Each takes the place of the file that has its path below `src`.
static TWINS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/tools/export/twins");

/// Files that only `check`, the generator and the real reader need.
const LEFT_OUT: [&str; 8] = [
    "dp/check.rs",
    "search/check.rs",
    "game/check.rs",
    "input/choices.rs",
    "input/chooser.rs",
    "input/decode.rs",
    "input/heading.rs",
    "input/spellings.rs",
];

/// The methods of the problems' traits that only the commands call.
pub(super) const COMMANDS_ONLY: [&str; 7] =
    ["about", "blueprint", "generate", "judge", "model", "replay", "stated_answer"];

/// Whether a feature of the library is on. Code that needs `bigint` stays, so that it can be refused with the name of its
/// crate. In the export's plan, each kind of engine is a feature too.
pub(super) fn has_feature(feature: &str, engine: Option<&EngineInfo>) -> bool {
    match feature {
        "problems" | "bigint" => true,
        "cache" | "cli" => false,
        kind => engine.is_none_or(|engine| engine.origin.kind == kind),
    }
}

/// A file of the library, by its path below `src`.
pub(super) fn library_file(path: &Path, engine: Option<&EngineInfo>) -> Option<String> {
    let mut parts = path.iter();
    let text = match (TWINS.get_file(path), parts.next()?.to_str()?) {
        (Some(twin), "program.rs") => {
            let [name, label] = engine.map_or([""; 2], |engine| [engine.name, engine.origin.label]);
            let constants = format!("pub const ENGINE: &str = {name:?}; pub const LABEL: &str = {label:?};");
            return Some(twin.contents_utf8()?.to_string() + &constants);
        }
        (Some(twin), _) => twin.contents_utf8()?,
        _ if LEFT_OUT.iter().any(|file| path == Path::new(file)) => "",
        (None, "lib.rs") => concat!(include_str!("../../lib.rs"), "mod program;"),
        (None, "macros.rs") => include_str!("../../macros.rs"),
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

    /// The text of a file, or of all files in a folder.
    fn text_of(path: &Path) -> String {
        match std::fs::read_dir(path) {
            Ok(entries) => entries.map(|entry| text_of(&entry.unwrap().path())).collect(),
            Err(_) => std::fs::read_to_string(path).unwrap(),
        }
    }

    fn source(path: &str) -> String {
        text_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(path))
    }

    #[test]
    fn a_twin_has_every_public_function_of_the_real_module() {
        for (twin, real) in [
            ("base/budget.rs", "base/budget"),
            ("input/error.rs", "input/error.rs"),
            ("store/table.rs", "store/table.rs"),
            ("plugin/mod.rs", "plugin/engine.rs"),
            ("plugin/plan", "plugin/plan"),
        ] {
            let twin = source(&format!("tools/export/twins/{twin}"));
            for name in source(real).split("pub fn ").skip(1).map(|rest| rest.split(['(', '<']).next().unwrap()) {
                let is_for_commands = ["replay", "searching", "guided", "answer"].contains(&name);
                assert!(is_for_commands || twin.contains(&format!("pub fn {name}")), "the twin lacks `{name}`");
            }
        }
    }

    #[test]
    fn the_exports_plan_has_every_kind_of_engine() {
        let twin = source("tools/export/twins/plugin/plan");
        for line in source("plugin/plan/kinds.rs").split(") static ").skip(1).filter(|line| !line.starts_with("METHOD"))
        {
            let id = line.split(';').next().unwrap().split('"').skip(1).step_by(2).last().unwrap();
            assert!(twin.contains(&format!("feature = {id:?}")), "the twin lacks `{id}`");
        }
    }
}
