//! The JSON files of Competitive Companion. Their tests go to a temporary folder.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::{Case, Found, Rules};
use crate::host::files::read_file;
use crate::host::shown;
use crate::input::decode::to_utf8;
use crate::input::printable;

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
        let mut rules = Rules { source: shown(place), ..Rules::default() };
        let stated = |limit: Option<f64>| limit.filter(|limit| (1.0..1e12).contains(limit));
        rules.limits.time = stated(self.time_limit).map(|millis| Duration::from_millis(millis as u64));
        rules.limits.memory = stated(self.memory_limit).map(|mebibytes| (mebibytes * 1_048_576.0) as u64);
        rules.use_files(self.input.as_ref().and_then(Stream::file), self.output.as_ref().and_then(Stream::file));
        if self.interactive {
            rules.refuse("interactive");
        }
        rules
    }
}

/// Whether a JSON file that cannot be read as tests was meant to hold some.
pub(super) fn is_meant_for_tests(path: &Path) -> bool {
    let text = read_file(path).unwrap_or_default();
    ["\"tests\"", "\"timeLimit\""].iter().all(|key| text.windows(key.len()).any(|window| window == key.as_bytes()))
}

/// The tests of a file that the user knows as `place`, and that lies at `depth` below the path that they named.
pub(super) fn cases(path: &Path, place: &Path, depth: usize, found: &mut Found) -> Result<Vec<Case>, String> {
    let text = read_file(path).map_err(|error| error.to_string())?;
    let task: Task = serde_json::from_slice(&to_utf8(&text))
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
            fs::write(&input, &test.input)?;
            let mut answer = None;
            if let Some(output) = &test.output {
                fs::write(answer.insert(input.with_extension("ans")), output)?;
            }
            cases.push(Case { input, answer, rules: rules.clone(), packed: Some(place.join(name)), depth: depth + 1 });
        }
        found.unpacked.push(folder);
        std::io::Result::Ok(cases)
    };
    write().map_err(|error| format!("cannot unpack it: {error}"))
}
