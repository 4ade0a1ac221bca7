//! A problem with its types erased.

use std::any::{Any, TypeId};
use std::error::Error;

use super::cases::Input;
use super::engine::{AnyEngine, EngineInfo};
use super::erased::Format;
use super::guard::guarded;
use super::halt::Halt;
use super::solver::{Selection, Solver};
use super::{About, Blueprint, Engine, Problem};
use crate::base::Budget;
use crate::input::chooser::Chooser;
use crate::input::{InputError, Params, heading, read_whole};

/// A [`Problem`] as the commands see it.
pub struct Plugin {
    pub(crate) about: About,
    pub(crate) blueprint: Blueprint,
    pub(super) format: Format,
    /// A `fn(&Move) -> String`, or the same for events, if they have names.
    pub(super) step_names: Option<Box<dyn Any + Send + Sync>>,
    /// The path of the problem's type, by which `export` finds its source.
    pub(crate) type_name: &'static str,
    type_id: TypeId,
}

/// The warning about a file of no bytes that a plugin has taken: it is more often a failed download than a case.
pub(crate) const EMPTY_INPUT: &str = "the input is empty";

/// Why an input gave no cases.
#[derive(Debug)]
pub(crate) enum ParseFailure {
    Malformed(InputError),
    Panicked(String),
}

impl std::fmt::Display for ParseFailure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            ParseFailure::Malformed(error) => error.fmt(f),
            ParseFailure::Panicked(panic) => write!(f, " the plugin's reader panicked: {panic}"),
        }
    }
}

/// Whether every type that a problem's type is made of is the library's.
fn is_bundled(type_name: &str) -> bool {
    type_name.split(['<', ',', ' ']).filter(|part| part.contains("::")).all(|path| path.starts_with("statewalk::"))
}

impl Plugin {
    /// A problem with its own engines. For a problem with a plan, write [`plugin!`](crate::plugin).
    pub fn of<P: Problem>() -> Self {
        let about = P::about();
        let type_name = std::any::type_name::<P>();
        Plugin {
            blueprint: Blueprint {
                rules_version: is_bundled(type_name).then_some(about.rules_version),
                ..P::blueprint()
            },
            about,
            format: Format::of::<P>(),
            step_names: None,
            type_name,
            type_id: TypeId::of::<P>(),
        }
    }

    /// A problem with more engines after its own: the way to race an engine of yours on a bundled model.
    ///
    /// # Panics
    /// If one has the name of another.
    pub fn with_engines<P: Problem>(more: impl IntoIterator<Item = Engine<P>>) -> Self {
        let mut plugin = Self::of::<P>();
        more.into_iter().for_each(|engine| plugin.blueprint.add(engine.erased));
        plugin
    }

    /// Adds an engine that was written for a whole family, if this is the plugin of that problem and admits it.
    pub(crate) fn enter(&mut self, problem: TypeId, engine: &dyn Fn() -> AnyEngine) {
        if let Some(engine) = (problem == self.type_id).then(engine).filter(|engine| self.blueprint.admits(engine)) {
            self.blueprint.add(engine);
        }
    }

    pub(crate) fn engine_infos(&self) -> Vec<&EngineInfo> {
        self.blueprint.engines.iter().map(|engine| &engine.info).collect()
    }

    /// With another default for a parameter: the way for a test to [`solve`](Plugin::solve) a second part.
    ///
    /// # Panics
    /// Unless the problem declares the parameter, and allows the value.
    pub fn with_param(mut self, name: &str, value: i64) -> Self {
        let param = self.about.params.iter_mut().find(|param| param.name == name && param.range.contains(&value));
        let param = param.unwrap_or_else(|| panic!("the problem does not allow {name}={value}"));
        if std::mem::replace(&mut param.default, value) != value {
            // Their answers are for the old default.
            self.about.samples = &[];
        }
        self
    }

    /// The problem's name.
    pub fn name(&self) -> &'static str {
        self.about.name
    }

    /// The names of its engines, without `auto`.
    pub fn engines(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.blueprint.engines.iter().map(|engine| engine.info.name)
    }

    /// Solves an input as the `solve` command does, by the named engine or `"auto"`.
    /// The error is an [`InputError`], a [`Stop`](crate::Stop) or a message.
    pub fn solve(&self, input: &[u8], engine: &str, budget: &Budget) -> Result<String, Box<dyn Error + Send + Sync>> {
        let solver = Solver::single(self.engine_named(engine).ok_or(format!("there is no engine `{engine}`"))?);
        let cases = self.parse(input, false, &self.about.default_params()).map_err(|failure| match failure {
            ParseFailure::Malformed(error) => Box::<dyn Error + Send + Sync>::from(error),
            panicked => panicked.to_string().into(),
        })?;
        cases.solve(&solver.alone(), budget).map_err(|halt| match halt {
            Halt::Stopped(stop) => stop.into(),
            Halt::Refused(error) => error.into(),
            other => other.to_string().into(),
        })
    }

    /// The engine of this name, or `auto`.
    pub(crate) fn engine_named(&self, name: &str) -> Option<Selection> {
        if name == "auto" {
            Some(Selection::Auto)
        } else {
            self.engines().position(|other| other == name).map(Selection::Engine)
        }
    }

    pub(crate) fn parse(&self, bytes: &[u8], strict: bool, params: &Params) -> Result<Input<'_>, ParseFailure> {
        let parse = |bytes: &[u8]| guarded(|| read_whole(bytes, strict, params, self.format.read));
        let is_read = |rest: &[u8]| matches!(parse(rest), Ok(Ok(_)));
        match parse(bytes).map_err(ParseFailure::Panicked)? {
            Ok(cases) => Ok(Input { plugin: self, cases }),
            Err(error) => Err(ParseFailure::Malformed(heading::blame(error, bytes, &is_read))),
        }
    }

    /// Runs the plugin's reader on a generator, which then holds the text.
    pub(crate) fn generate(&self, chooser: &mut Chooser) -> Result<(), ParseFailure> {
        let generate = || {
            let Some(text) = (self.format.generate)(chooser)? else { return (self.format.draw)(chooser) };
            chooser.text = text;
            read_whole(chooser.text.as_bytes(), false, chooser.params, self.format.read).map(drop)
        };
        guarded(generate).map_err(ParseFailure::Panicked)?.map_err(ParseFailure::Malformed)?;
        chooser.finish();
        Ok(())
    }

    /// Runs the reader itself on a generator. Even a draw that it refuses in the end shows its bounds up to there.
    pub(crate) fn probe(&self, chooser: &mut Chooser) {
        let _ = guarded(|| (self.format.draw)(chooser));
    }
}
