//! Finds the crate of a plugin that is not bundled.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// The files that may be the root of the crate `name`, near the current folder or this program.
pub(super) fn likely_roots(name: &str) -> Vec<PathBuf> {
    let starts = [std::env::current_dir(), std::env::current_exe()].into_iter().flatten();
    let packages = starts.flat_map(|start| {
        Vec::from_iter(start.ancestors().filter(|folder| folder.join("Cargo.toml").is_file()).map(PathBuf::from))
    });
    let roots = packages.flat_map(|package| {
        let manifest = std::fs::read_to_string(package.join("Cargo.toml")).unwrap_or_default().replace('-', "_");
        let named = [name.to_string(), name.replace('_', "-")].map(|name| {
            [format!("src/bin/{name}.rs"), format!("src/bin/{name}/main.rs"), format!("examples/{name}.rs")]
        });
        let plain = ["src/main.rs", "src/lib.rs"]
            .into_iter()
            .filter(move |_| manifest.contains(&format!("name = \"{name}\"")))
            .map(String::from);
        named.concat().into_iter().chain(plain).map(move |file| package.join(file))
    });
    roots.filter(|file| file.is_file()).collect()
}

/// The features that a plain `cargo build` turns on in the package that holds this file.
pub(super) fn default_features(root: &Path) -> Vec<String> {
    let table = || {
        let root = root.canonicalize().ok()?;
        let manifest = root.ancestors().map(|folder| folder.join("Cargo.toml")).find(|file| file.is_file())?;
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1", "--manifest-path"]).arg(&manifest);
        let metadata: Value = serde_json::from_slice(&cargo.output().ok()?.stdout).ok()?;
        let is_it = |package: &&Value| package["manifest_path"].as_str() == manifest.to_str();
        Some(metadata["packages"].as_array()?.iter().find(is_it)?["features"].clone())
    };
    let table = table().unwrap_or_default();
    let mut features = Vec::new();
    let mut due = vec!["default"];
    while let Some(feature) = due.pop() {
        if !features.contains(&feature.to_string()) {
            features.push(feature.to_string());
            due.extend(table[feature].as_array().into_iter().flatten().filter_map(Value::as_str));
        }
    }
    features
}
