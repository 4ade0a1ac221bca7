//! Packages in the Kattis problem format, versions `legacy` and `2025-09` and the drafts between them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use super::domjudge;
use super::package::{Location, Rules};
use crate::base::HashMap;
use crate::tools::judge::compare::{Comparison, Mode};
use crate::tools::judge::limits::{Limits, parse_size, parse_time};
use crate::tools::judge::tolerance::Tolerance;

pub(super) const DESCRIPTION: &str = "problem.yaml";
pub(super) const CHECKER_FLAGS: &str = "--checker CMD --checker-style kattis";

/// The folders of `data` that test the validators. `bad` is BAPCtools' name; the drafts had the other spellings.
const VALIDATOR_TESTS: [&str; 9] = [
    "invalid_input",
    "invalid_output",
    "valid_output",
    "bad",
    "invalid_inputs",
    "invalid_outputs",
    "valid_outputs",
    "invalid_answer",
    "invalid_answers",
];

/// Whether the format says that a folder holds no test cases.
pub(super) fn is_exempt(folder: &Path) -> bool {
    let lies_in_data = || {
        let has_beside = |name: &str| folder.with_file_name(name).exists();
        let is_data =
            folder.parent().and_then(|parent| parent.canonicalize().ok()).is_some_and(|real| real.ends_with("data"));
        is_data && (has_beside("secret") || has_beside("sample") || has_beside("../problem.yaml"))
    };
    // The drafts kept the samples that are only shown in folders of their own.
    let is_only_shown = folder.ends_with("data/sample/statement") || folder.ends_with("data/sample/download");
    is_only_shown
        || (VALIDATOR_TESTS.iter().any(|name| folder.ends_with(name)) && lies_in_data())
        || (folder.extension().is_some_and(|end| end == "files") && folder.with_extension("in").is_file())
}

/// Whether a file is a part of a sample that is only shown in the statement or offered for download.
pub(super) fn is_only_shown(file: &Path) -> bool {
    const VARIANTS: [&str; 2] = ["statement", "download"];
    let has_shown_input = || VARIANTS.iter().any(|variant| file.with_extension(format!("in.{variant}")).exists());
    file.extension()
        .is_some_and(|end| VARIANTS.iter().any(|variant| end == *variant) || (end == "out" && has_shown_input()))
}

/// Fails on a document that would take the loader too much memory or stack.
fn check_size(text: &str) -> Result<(), String> {
    let mut parser = Parser::new_from_str(text);
    let mut depth = 0;
    let mut aliases = 0;
    loop {
        let (event, mark) =
            parser.next_token().map_err(|error| format!("{}: {}", error.marker().line(), error.info()))?;
        match event {
            Event::StreamEnd => return Ok(()),
            Event::SequenceStart(..) | Event::MappingStart(..) => depth += 1,
            Event::SequenceEnd | Event::MappingEnd => depth -= 1,
            Event::Alias(_) => aliases += 1,
            _ => {}
        }
        if depth > 32 || aliases > 12 {
            return Err(format!("{}: expected at most 32 levels and 12 aliases", mark.line()));
        }
    }
}

/// A file of settings. One that is missing or empty has no keys.
struct Settings {
    name: String,
    document: Yaml,
}

/// The values that stand for `{{NAME}}`, by their names.
#[derive(Default)]
struct Constants(HashMap<String, String>);

impl Constants {
    /// No real constant is this long, and a longer one could make a small file huge.
    const MOST_BYTES: usize = 200;

    /// A constant is a value, or a map of its `value` and of other spellings, which are named `NAME.SPELLING`.
    fn of(settings: &Settings) -> Constants {
        let entries = |map: &Yaml| {
            Vec::from_iter(
                map.as_hash().into_iter().flatten().filter_map(|(name, value)| Some((scalar(name)?, value.clone()))),
            )
        };
        let mut values = HashMap::default();
        for (name, constant) in entries(&settings.document["constants"]) {
            for (spelling, value) in entries(&constant) {
                values.extend(scalar(&value).map(|value| (format!("{name}.{spelling}"), value)));
            }
            if let Some(value) = scalar(&constant).or_else(|| scalar(&constant["value"])) {
                values.insert(format!("{name}.value"), value.clone());
                values.insert(name, value);
            }
        }
        values.retain(|_, value| value.len() <= Self::MOST_BYTES);
        Constants(values)
    }

    fn substitute(&self, text: &str) -> String {
        let mut pieces = text.split("{{");
        let mut result = pieces.next().unwrap_or_default().to_string();
        for piece in pieces {
            match piece.split_once("}}").and_then(|(name, rest)| Some([self.0.get(name)?, rest])) {
                Some(parts) => result.extend(parts),
                None => result.extend(["{{", piece]),
            }
        }
        result
    }
}

impl Settings {
    fn read(location: &Location, file: &Path, constants: &Constants) -> Result<Settings, String> {
        let name = location.shown(file);
        let text = constants.substitute(&location.read(file)?.unwrap_or_default());
        check_size(&text).map_err(|why| format!("{name}:{why}"))?;
        let documents = YamlLoader::load_from_str(&text);
        let documents = documents.map_err(|error| format!("{name}:{}: {}", error.marker().line(), error.info()))?;
        match documents.into_iter().next().unwrap_or(Yaml::Null) {
            document @ (Yaml::Hash(_) | Yaml::Null | Yaml::BadValue) => Ok(Settings { name, document }),
            _ => Err(format!("{name}:1: expected keys and their values")),
        }
    }

    /// The words of a key whose value is a line of them or a list; `None` if the key is not there.
    fn words(&self, key: &str) -> Result<Option<Vec<String>>, String> {
        let value = &self.document[key];
        let texts = match value {
            Yaml::BadValue | Yaml::Null => return Ok(None),
            Yaml::Array(items) => items.iter().map(scalar).collect(),
            // The legacy format may name the validator too.
            Yaml::Hash(_) => scalar(&value["flags"]).map(|line| split(&line)),
            line => scalar(line).map(|line| split(&line)),
        };
        texts.map(Some).ok_or_else(|| format!("{}: expected words, or a list of them, for `{key}`", self.name))
    }

    fn limit<T>(&self, key: &str, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
        let value = &self.document["limits"][key];
        if matches!(value, Yaml::BadValue | Yaml::Null) {
            return Ok(None);
        }
        let limit = scalar(value).and_then(|text| parse(&text).ok());
        limit.map(Some).ok_or_else(|| format!("{}: expected a positive number for the limit `{key}`", self.name))
    }
}

fn split(line: &str) -> Vec<String> {
    line.split_whitespace().map(String::from).collect()
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

/// What the default output validator does under these flags.
fn comparison(flags: &[String]) -> Result<Comparison, String> {
    let mut comparison = Comparison { mode: Mode::Tokens, ignores_case: true, ..Comparison::default() };
    let mut words = flags.iter().flat_map(|flag| flag.split_whitespace());
    while let Some(flag) = words.next() {
        match flag {
            "case_sensitive" => comparison.ignores_case = false,
            "space_change_sensitive" => comparison.mode = Mode::Spaced,
            "float_tolerance" | "float_absolute_tolerance" | "float_relative_tolerance" => {
                let error = words.next().and_then(|word| word.parse().ok()).filter(|&error| Tolerance::allows(error));
                let error = error.ok_or_else(|| format!("expected a number such as 1e-6 after `{flag}`"))?;
                let tolerance = comparison.tolerance.get_or_insert_default();
                if flag != "float_relative_tolerance" {
                    tolerance.absolute = error;
                }
                if flag != "float_absolute_tolerance" {
                    tolerance.relative = error;
                }
            }
            _ => return Err(format!("expected a flag of the default validator, found `{flag:.40}`")),
        }
    }
    Ok(comparison)
}

pub(super) struct Package {
    location: Location,
    constants: Constants,
    /// What `problem.yaml` says.
    pub(super) rules: Arc<Rules>,
    /// The rules of each folder that has been asked for, by its path in the package.
    groups: HashMap<PathBuf, Arc<Rules>>,
}

impl Package {
    pub(super) fn read(location: Location, warnings: &mut Vec<String>) -> Result<Package, String> {
        let settings = Settings::read(&location, Path::new(DESCRIPTION), &Constants::default())?;
        // The legacy format has no key for the time limit, so its tools keep that in a file of its own.
        let legacy_time = location.read(".timelimit")?.map(|text| parse_time(text.trim())).transpose();
        let legacy_time = legacy_time.map_err(|why| format!("{}:1: {why}", location.shown(".timelimit")))?;
        let limits = Limits {
            time: settings.limit("time_limit", parse_time)?,
            memory: settings.limit("memory", parse_size)?,
            output: settings.limit("output", parse_size)?,
            states: None,
        };
        let description = if location.folder.join(DESCRIPTION).is_file() { DESCRIPTION } else { domjudge::DESCRIPTION };
        let mut rules = Rules { limits, has_answers: true, ..Rules::of(location.shown(description)) };
        domjudge::amend(&mut rules, &location)?;
        rules.limits.time = rules.limits.time.or(legacy_time);

        let kinds = [settings.words("type")?, settings.words("validation")?].map(Option::unwrap_or_default).concat();
        let is = |kind: &str| kinds.iter().any(|other| other == kind);
        let unsupported =
            Vec::from_iter(["interactive", "multi-pass", "submit-answer"].into_iter().filter(|kind| is(kind)));
        if !unsupported.is_empty() {
            rules.refuse(&unsupported.join(", "));
        } else if is("scoring") {
            warnings.push(format!("{} asks for scores; each case is only judged right or wrong", settings.name));
        }
        let is_legacy =
            settings.words("problem_format_version")?.is_none_or(|version| version.concat().starts_with("legacy"));
        let has_folder = |name: &str| location.folder.join(name).is_dir();
        if is("custom") || (!is_legacy && (has_folder("output_validator") || has_folder("output_validators"))) {
            rules.need_checker("an output validator of its own", CHECKER_FLAGS);
        }
        if has_folder("include") {
            let folder = location.shown("include");
            warnings.push(format!("{folder} holds files that a judge adds to each program: build yours with them"));
        }
        let flags = settings.words("validator_flags")?.unwrap_or_default();
        set_flags(&mut rules, flags, &settings.name)?;
        Ok(Package {
            location,
            constants: Constants::of(&settings),
            rules: Arc::new(rules),
            groups: HashMap::default(),
        })
    }

    /// The rules of a group or a case: those that it inherits, with what this file changes.
    fn amended(&self, inherited: Arc<Rules>, file: &Path, constants: &Constants) -> Arc<Rules> {
        let amend = || {
            let settings = Settings::read(&self.location, file, constants)?;
            let flags = settings.words("output_validator_args")?.or(settings.words("output_validator_flags")?);
            let arguments = settings.words("args")?;
            if inherited.refusal.is_some() || (flags.is_none() && arguments.is_none()) {
                return Ok(inherited.clone());
            }
            let mut rules = Rules::clone(&inherited);
            if let Some(flags) = flags {
                set_flags(&mut rules, [&self.rules.validator_flags[..], &flags].concat(), &settings.name)?;
            }
            rules.arguments = arguments.unwrap_or(rules.arguments);
            Ok(Arc::new(rules))
        };
        amend().unwrap_or_else(|why: String| Arc::new(Rules::unreadable(&why)))
    }

    fn rules_of_group(&mut self, group: &Path) -> Arc<Rules> {
        let Some(above) = group.parent() else { return self.rules.clone() };
        if !self.groups.contains_key(group) {
            let inherited = self.rules_of_group(above);
            let files = ["testdata.yaml", "test_group.yaml"].into_iter();
            let rules = files.fold(inherited, |rules, file| self.amended(rules, &group.join(file), &self.constants));
            self.groups.insert(group.to_path_buf(), rules);
        }
        self.groups[group].clone()
    }

    /// The rules for the input that has this path in the package.
    pub(super) fn rules_for(&mut self, input: &Path) -> Arc<Rules> {
        let inherited = self.rules_of_group(input.parent().unwrap_or(input));
        let mut rules = self.amended(inherited, &input.with_extension("yaml"), &Constants::default());
        let files = input.with_extension("files");
        if self.location.folder.join(&files).is_dir() {
            Arc::make_mut(&mut rules).given_files = Some(self.location.folder.join(&files));
        }
        rules
    }
}

fn set_flags(rules: &mut Rules, flags: Vec<String>, file: &str) -> Result<(), String> {
    // A package's own validator may have any flags.
    let known = if rules.own_checker.is_some() { &[][..] } else { &flags };
    let mut comparison = comparison(known).map_err(|why| format!("{file}: {why}"))?;
    // Nor need it ignore letter case.
    comparison.ignores_case &= rules.own_checker.is_none();
    rules.comparison = Some(comparison);
    rules.validator_flags = flags;
    Ok(())
}
