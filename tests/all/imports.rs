//! A folder of `src` imports only from those before it.

use std::fs;
use std::path::Path;

use crate::support::ROOT;

/// The modules in their order. The families of one row do not know each other.
const LAYERS: [&[&str]; 9] = [
    &["base"],
    &["kit"],
    &["input"],
    &["shapes"],
    &["store"],
    &["search"],
    &["sim", "dp", "game", "recursion"],
    &["plugin"],
    &["tools", "cli"],
];

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|row| row.contains(&module))
}

/// The first name after each `crate::` that is neither in a comment, nor in a macro that plugins expand, nor in a text.
fn imports(source: &str) -> Vec<&str> {
    let code = source.lines().take_while(|line| !line.starts_with("#[cfg(test)]"));
    let code = code.filter(|line| !line.trim_start().starts_with("//"));
    let mut names = Vec::new();
    for line in code {
        for (at, _) in line.match_indices("crate::").filter(|&(at, _)| !line[..at].ends_with(['$', '"'])) {
            names.extend(line[at + "crate::".len()..].split(|c: char| !c.is_alphanumeric() && c != '_').next());
        }
    }
    names.retain(|name| !name.is_empty() || source.contains("use crate::{"));
    names
}

fn may_import(module: &str, name: &str) -> bool {
    name == module
        || (module, name) == ("cli", "tools")
        || layer_of(name).is_some_and(|layer| Some(layer) < layer_of(module))
}

#[test]
fn every_import_points_down() {
    let mut checked = 0;
    for module in LAYERS.concat() {
        let folder = Path::new(ROOT).join("src").join(if module == "shapes" { "shape" } else { module });
        // Twins and scaffolds are the source of other programs.
        let is_ours = |entry: &walkdir::DirEntry| entry.file_name() != "twins" && entry.file_name() != "scaffold";
        for entry in walkdir::WalkDir::new(folder).into_iter().filter_entry(is_ours).map(Result::unwrap) {
            if entry.path().extension().is_some_and(|extension| extension == "rs") {
                for name in imports(&fs::read_to_string(entry.path()).unwrap()) {
                    assert!(may_import(module, name), "{} imports `crate::{name}`", entry.path().display());
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 500, "{checked}");
}

#[test]
fn an_import_that_points_up_is_seen() {
    assert_eq!(
        imports("use crate::search::Rank;\n// crate::cli\nlet _ = crate::Budget::unlimited();"),
        ["search", "Budget"]
    );
    assert!(may_import("search", "store") && may_import("store", "store"));
    assert!(!may_import("store", "search") && !may_import("dp", "game") && !may_import("kit", "Budget"));
}
