//! The JSON files of Competitive Companion, and CPH's `.prob` files, which extend them. Their tests go to a temporary folder.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::{Case, Found, Rules, has_extension};
use crate::base::files::{read_file, shown, write_scratch};
use crate::base::printable;
use crate::input::decode;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    tests: Vec<Test>,
    #[serde(default)]
    interactive: bool,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In mebibytes.
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    output: Option<String>,
}

/// Where a program reads or writes.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
    pattern: Option<String>,
}

impl Stream {
    fn file(&self) -> Option<&str> {
        let name = self.file_name.as_ref().or(self.pattern.as_ref()).unwrap_or(&self.kind);
        (!["stdin", "stdout"].contains(&self.kind.as_str())).then_some(name)
    }
}

impl Task {
    fn rules(&self, place: &Path) -> Rules {
        let mut rules = Rules::of(shown(place));
        let stated = |limit: Option<f64>| limit.filter(|limit| (1.0..1e12).contains(limit));
        rules.limits.time = stated(self.time_limit).map(|millis| Duration::from_millis(millis as u64));
        rules.limits.memory = stated(self.memory_limit).map(|mebibytes| (mebibytes * 1_048_576.0) as u64);
        rules.use_files(self.input.as_ref().and_then(Stream::file), self.output.as_ref().and_then(Stream::file));
        if self.interactive {
            rules.refuse("interactive");
        }
        if let Some(checker) = self.custom_checker_path.as_deref().filter(|path| !path.trim().is_empty()) {
            rules.need_checker(&format!("the checker `{checker}`"), "--checker CMD");
        }
        rules
    }
}

/// Whether a file's name is that of a task.
pub(super) fn may_be_task(path: &Path) -> bool {
    has_extension(path, "json") || has_extension(path, "prob")
}

/// Whether this is the folder in which CPH keeps its tasks, or one of them. Both are hidden.
pub(super) fn is_of_cph(path: &Path) -> bool {
    let is_resource_fork = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    path.file_name() == Some(".cph".as_ref()) || (has_extension(path, "prob") && !is_resource_fork)
}

/// Whether a JSON file that cannot be read as tests was meant to hold some.
pub(super) fn is_meant_for_tests(path: &Path) -> bool {
    let text = read_file(path).unwrap_or_default();
    ["\"tests\"", "\"timeLimit\""].iter().all(|key| text.windows(key.len()).any(|window| window == key.as_bytes()))
}

/// The tests of a file that the user knows as `place`, and that lies at `depth` below the path that they named.
pub(super) fn cases(path: &Path, place: &Path, depth: usize, found: &mut Found) -> Result<Vec<Case>, String> {
    let text = read_file(path).map_err(|error| error.to_string())?;
    let task: Task = serde_json::from_str(&decode::text(&text))
        .map_err(|error| printable(&format!("expected Competitive Companion's tests: {error}")))?;
    let rules = Some(Arc::new(task.rules(place)));
    if task.tests.is_empty() && task.interactive {
        return Ok(vec![Case { input: path.into(), answer: None, rules, packed: Some(place.into()), depth }]);
    } else if task.tests.is_empty() && task.time_limit.is_some() {
        found.warnings.push(format!("{} holds no tests", shown(place)));
    }
    let mut write = || {
        let folder = tempfile::tempdir()?;
        let mut cases = Vec::new();
        for (test, number) in task.tests.iter().zip(1..) {
            let name = format!("{number}.in");
            let input = folder.path().join(&name);
            write_scratch(&input, test.input.as_bytes())?;
            let mut answer = None;
            // CPH leaves the answer empty until its user types one.
            if let Some(output) =
                test.output.as_ref().filter(|output| !(output.is_empty() && has_extension(path, "prob")))
            {
                write_scratch(answer.insert(input.with_extension("ans")), output.as_bytes())?;
            }
            cases.push(Case { input, answer, rules: rules.clone(), packed: Some(place.join(name)), depth: depth + 1 });
        }
        found.unpacked.push(folder);
        std::io::Result::Ok(cases)
    };
    write().map_err(|error| format!("cannot unpack it: {error}"))
}
