//! What several commands share: names of problems and engines, limits, parameters and the one input.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Exit;
use super::output::{complain, warn};
use crate::base::files::{Error, read_file, read_stream, shown};
use crate::base::{Reason, printable};
use crate::input::Params;
use crate::plugin::Plugin;
use crate::plugin::cases::Input;
use crate::plugin::halt::Halt;
use crate::plugin::handle::EMPTY_INPUT;
use crate::plugin::solver::Selection;
use crate::tools::host::machine;
use crate::tools::judge::cases::{Found, discover};
use crate::tools::judge::compare::{ComparisonFlags, Mode};
use crate::tools::judge::limits::{Limits, parse_size, parse_time};
use crate::tools::judge::tolerance::Tolerance;

/// The program's plugins.
pub(super) struct Registry(pub(super) Vec<Plugin>);

/// The error for a name that is not among `known`, with the nearest one as a suggestion.
pub(super) fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known: Vec<&str> = known.collect();
    let lower = name.to_lowercase();
    let likeness = |other: &str| {
        strsim::jaro_winkler(&lower, other) + if lower.len() > 2 && other.contains(&lower) { 0.5 } else { 0.0 }
    };
    let nearest =
        known.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).filter(|other| likeness(other) > 0.7);
    let hint = nearest.map_or(String::new(), |other| format!("; did you mean `{other}`?"));
    let all = if known.is_empty() { "none".to_string() } else { known.join(", ") };
    Error::Usage(format!("there is no {kind} `{}`{hint}\n  {kind}s: {all}", printable(name)))
}

impl Registry {
    pub(super) fn new(plugins: impl IntoIterator<Item = Plugin>) -> Self {
        let mut list: Vec<Plugin> = Vec::new();
        for plugin in plugins {
            list.retain(|other| other.name() != plugin.name());
            list.push(plugin);
        }
        Registry(list)
    }

    /// The plugin of this name or alias. Case does not matter, and `_` is `-`, as in a folder's name.
    pub(super) fn lookup(&self, name: &str) -> Option<&Plugin> {
        let plain = |c: u8| if c == b'_' { b'-' } else { c.to_ascii_lowercase() };
        let is = |other: &&str| other.bytes().map(plain).eq(name.bytes().map(plain));
        self.0.iter().find(|plugin| is(&plugin.name()) || plugin.about.aliases.iter().any(is))
    }

    /// The problem that the first word names, if it does, and the paths.
    pub(super) fn split<'a>(&self, words: &'a [PathBuf]) -> Result<(Option<&Plugin>, &'a [PathBuf]), Error> {
        let name = words[0].to_str().filter(|name| !name.contains(['/', '\\', '.']));
        match name.map(|name| self.find(name)) {
            Some(Ok(plugin)) if words.len() > 1 => Ok((Some(plugin), &words[1..])),
            Some(Ok(plugin)) if !words[0].exists() => {
                Err(Error::Usage(format!("name a file or a folder of inputs after `{}`", plugin.name())))
            }
            Some(Err(error)) if words.len() > 1 && !words[0].exists() => Err(error),
            _ => Ok((None, words)),
        }
    }

    pub(super) fn find(&self, name: &str) -> Result<&Plugin, Error> {
        self.lookup(name).ok_or_else(|| unknown("problem", name, self.0.iter().map(Plugin::name)))
    }
}

pub(super) fn find_engine(plugin: &Plugin, name: &str) -> Result<Selection, Error> {
    plugin.engine_named(name).ok_or_else(|| unknown("engine", name, ["auto"].into_iter().chain(plugin.engines())))
}

#[derive(clap::Args, Clone, Debug)]
pub(super) struct LimitArgs {
    /// Time for each case, such as 2s or 500ms
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
    /// Memory for each case, such as 256M
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory_limit: Option<u64>,
    /// States that an engine may visit in each case
    #[arg(long, value_name = "N")]
    state_limit: Option<u64>,
}

impl LimitArgs {
    pub(super) fn limits(&self) -> Limits {
        if self.memory_limit.is_some() {
            machine::return_freed_memory();
        }
        Limits { time: self.time_limit, memory: self.memory_limit, states: self.state_limit, output: None }
    }

    /// The flags that say the same.
    pub(super) fn words(&self) -> impl Iterator<Item = String> {
        let time = self.time_limit.map(|time| format!("--time-limit={}s", time.as_secs_f64()));
        time.into_iter().chain(self.memory_limit.map(|bytes| format!("--memory-limit={bytes}B")))
    }

    /// The limits, with this time unless the user chose one.
    pub(super) fn limits_or(&self, seconds: u64) -> Limits {
        Limits { time: self.time_limit.or(Some(Duration::from_secs(seconds))), ..self.limits() }
    }
}

#[derive(clap::Args, Clone, Debug)]
pub(super) struct ParamArgs {
    /// Set a parameter of the problem; `list PROBLEM` shows them
    #[arg(long, value_name = "NAME=VALUE")]
    pub(super) param: Vec<String>,
}

impl ParamArgs {
    /// The value of each parameter that the plugin declares.
    pub(super) fn values(&self, plugin: &Plugin) -> Result<Vec<(&'static str, i64)>, Error> {
        let declared = &plugin.about.params;
        let mut values = plugin.about.default_params();
        for setting in &self.param {
            let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
            let place = declared.iter().position(|param| param.name == name);
            let place = place.ok_or_else(|| unknown("parameter", name, declared.iter().map(|param| param.name)))?;
            let range = &declared[place].range;
            values[place].1 = value.parse().ok().filter(|value| range.contains(value)).ok_or_else(|| {
                let low = range.start();
                let high = range.end();
                let found = printable(value);
                Error::Usage(format!(
                    "expected --param {name}=VALUE with a number from {low} to {high}, found `{found}`"
                ))
            })?;
        }
        Ok(values)
    }
}

#[derive(clap::Args, Clone, Debug)]
pub(super) struct CompareArgs {
    /// How an output is compared with the expected one [default: what the package says, or else lines]
    #[arg(long, value_name = "MODE", value_enum)]
    compare: Option<Mode>,
    /// Accept numbers with this absolute or relative error, such as 1e-6; it must be below 1
    #[arg(long, value_name = "ERROR")]
    tolerance: Option<f64>,
    /// Accept ASCII letters in either case
    #[arg(long)]
    ignore_case: bool,
}

impl CompareArgs {
    /// The flags that say the same.
    pub(super) fn words(&self) -> impl Iterator<Item = String> {
        let mode = self.compare.map(|mode| format!("--compare={mode:?}").to_lowercase());
        let tolerance = self.tolerance.map(|error| format!("--tolerance={error}"));
        [mode, tolerance, self.ignore_case.then(|| "--ignore-case".to_string())].into_iter().flatten()
    }

    pub(super) fn flags(&self) -> Result<ComparisonFlags, Error> {
        match self.tolerance {
            Some(_) if self.compare == Some(Mode::Exact) => {
                return Err(Error::Usage("--tolerance does not go with --compare exact".to_string()));
            }
            Some(error) if !Tolerance::allows(error) => {
                return Err(Error::Usage(format!("expected a --tolerance such as 1e-6, found {error}")));
            }
            Some(error) if error >= 1.0 => {
                // A large number has lost its exponent's sign, and a small one counts decimal places.
                let places = if error > 18.0 { error.log10() } else { error }.round();
                return Err(Error::Usage(format!(
                    "a --tolerance of {error} is relative too, so it would accept almost any number; did you mean 1e-{places}?"
                )));
            }
            _ => {}
        }
        Ok(ComparisonFlags { mode: self.compare, ignores_case: self.ignore_case, tolerance: self.tolerance })
    }
}

/// Fails if one of the files to be written is this file, which the command reads.
pub(super) fn protect<'a>(read: Option<&Path>, written: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Error> {
    let read = read.and_then(|path| path.canonicalize().ok());
    match written.into_iter().find(|path| read.is_some() && path.canonicalize().ok() == read) {
        Some(path) => {
            Err(Error::Usage(format!("this would write over {}, which it reads; choose another place", shown(path))))
        }
        None => Ok(()),
    }
}

/// The cases below some paths, of which there must be one. `plugin_for` gives the plugin that a file would go to.
pub(super) fn find_cases<'a>(
    paths: &[PathBuf],
    plugin_for: &dyn Fn(&Path) -> Option<&'a Plugin>,
) -> Result<Found, Error> {
    let is_plugin_input = |path: &Path| {
        let is_own = |own: &&str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(own));
        path.extension().is_some() && plugin_for(path).is_some_and(|plugin| plugin.about.extensions.iter().any(is_own))
    };
    let found = discover(paths, &is_plugin_input)?;
    found.warnings.iter().take(20).for_each(warn);
    if found.warnings.len() > 20 {
        warn(format_args!("and {} more like these", found.warnings.len() - 20));
    }
    if found.cases.is_empty() {
        let paths = Vec::from_iter(paths.iter().map(|path| shown(path))).join(", ");
        return Err(Error::Usage(format!(
            "found no case in {paths}: expected inputs such as 1.in, 01, input1.txt or in/1.txt"
        )));
    }
    Ok(found)
}

/// A problem and its one input.
#[derive(clap::Args, Debug)]
pub(super) struct InputArgs {
    /// The problem's name or alias
    pub(super) problem: String,
    /// The input; standard input if it is missing or `-`
    file: Option<PathBuf>,
    #[command(flatten)]
    pub(super) params: ParamArgs,
}

impl InputArgs {
    pub(super) fn path(&self) -> Option<&Path> {
        self.file.as_deref().filter(|&path| path != Path::new("-"))
    }

    /// The input's name in messages.
    pub(super) fn name(&self) -> String {
        self.path().map_or("<stdin>".to_string(), shown)
    }

    /// Reads and parses the input.
    pub(super) fn load<'a>(&self, plugin: &'a Plugin) -> Result<Input<'a>, Error> {
        let params = self.params.values(plugin)?;
        self.parse(plugin, &self.read()?, &params)
    }

    pub(super) fn read(&self) -> Result<Vec<u8>, Error> {
        Ok(match self.path() {
            Some(path) if path.is_dir() => {
                return Err(Error::Usage(format!("{} is a folder; `batch` solves a folder", shown(path))));
            }
            Some(path) => read_file(path).map_err(Error::on("read", path))?,
            None => {
                if std::io::stdin().is_terminal() {
                    say!("reading the input from the terminal; end it with Ctrl-D");
                }
                read_stream(std::io::stdin().lock(), 0).map_err(Error::on("read", Path::new("standard input")))?
            }
        })
    }

    pub(super) fn parse<'a>(&self, plugin: &'a Plugin, bytes: &[u8], params: &Params) -> Result<Input<'a>, Error> {
        let input = parse(plugin, bytes, params, &self.name())?;
        if bytes.is_empty() {
            warn(format_args!("{}: {EMPTY_INPUT}", self.name()));
        }
        Ok(input)
    }
}

/// Parses an input that the command cannot do without.
pub(super) fn parse<'a>(plugin: &'a Plugin, bytes: &[u8], params: &Params, name: &str) -> Result<Input<'a>, Error> {
    plugin.parse(bytes, false, params).map_err(|failure| Error::Usage(format!("{name}:{failure}")))
}

/// Says why the one input of a command got no answer, and picks the exit code.
pub(super) fn halted(halt: &Halt, input: &InputArgs) -> Exit {
    if let Halt::Refused(error) = halt {
        complain(format_args!("{}:{error}", input.name()));
        return Exit::Refused;
    }
    complain(halt);
    match halt {
        Halt::Stopped(stop) if matches!(stop.reason(), Reason::WorkFolder(_)) => Exit::Refused,
        Halt::Stopped(stop) if !matches!(stop.reason(), Reason::Model(_)) => Exit::Limit,
        _ => Exit::Failed,
    }
}
