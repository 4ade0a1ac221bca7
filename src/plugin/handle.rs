//! A problem with its types erased.

use std::any::Any;
use std::error::Error;

use super::cases::{Cases, Declare, Input};
use super::engine::EngineInfo;
use super::guard::guarded;
use super::halt::Halt;
use super::solver::{Selection, Solver};
use super::{About, Engine, Problem};
use crate::base::Budget;
use crate::input::chooser::Chooser;
use crate::input::{InputError, Params, heading, read_whole};

/// A [`Problem`] as the commands see it.
pub struct Plugin {
    pub(crate) about: About,
    pub(crate) engines: Vec<EngineInfo>,
    /// The path of the problem's type, by which `export` finds its source.
    pub(crate) type_name: &'static str,
    problem: Box<dyn Erased>,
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

impl Plugin {
    /// A problem with its own engines. For a problem with a plan, write [`plugin!`](crate::plugin).
    pub fn of<P: Problem>() -> Self {
        Self::with_engines::<P>([])
    }

    /// A problem with more engines after its own: the way to race an engine of yours on a bundled model.
    /// One that has the name of an earlier engine takes its place.
    pub fn with_engines<P: Problem>(more: impl IntoIterator<Item = Engine<P>>) -> Self {
        Self::declared_by::<P>(P::model, Vec::from_iter(more))
    }

    pub(crate) fn declared_by<P: Problem>(declare: Declare<P>, more: Vec<Engine<P>>) -> Self {
        let mut typed = Typed { engines: P::engines(), declare, admit: P::admit };
        more.into_iter().for_each(|engine| typed.add(engine));
        Plugin {
            about: P::about(),
            engines: typed.infos(),
            type_name: std::any::type_name::<P>(),
            problem: Box::new(typed),
        }
    }

    /// Adds an engine that was written for a whole family, if this is the plugin of `P` and admits it.
    pub(crate) fn enter<P: Problem>(&mut self, engine: fn() -> Engine<P>) {
        let Some(typed) = (&mut *self.problem as &mut dyn Any).downcast_mut::<Typed<P>>() else { return };
        if let Some(engine) = (typed.admit)(engine()) {
            typed.add(engine);
            self.engines = typed.infos();
        }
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
        self.engines.iter().map(|engine| engine.name)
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

    pub(crate) fn parse(
        &self,
        bytes: &[u8],
        strict: bool,
        params: &Params,
    ) -> Result<Box<dyn Input + '_>, ParseFailure> {
        let parse = |bytes: &[u8]| guarded(|| self.problem.parse(bytes, strict, params));
        let is_read = |rest: &[u8]| matches!(parse(rest), Ok(Ok(_)));
        parse(bytes)
            .map_err(ParseFailure::Panicked)?
            .map_err(|error| ParseFailure::Malformed(heading::blame(error, bytes, &is_read)))
    }

    /// Runs the plugin's reader on a generator, which then holds the text.
    pub(crate) fn generate(&self, chooser: &mut Chooser) -> Result<(), ParseFailure> {
        guarded(|| self.problem.generate(chooser)).map_err(ParseFailure::Panicked)?.map_err(ParseFailure::Malformed)?;
        chooser.finish();
        Ok(())
    }

    /// Runs the reader itself on a generator. Even a draw that it refuses in the end shows its bounds up to there.
    pub(crate) fn probe(&self, chooser: &mut Chooser) {
        let _ = guarded(|| self.problem.read(chooser));
    }
}

trait Erased: Any + Send + Sync {
    fn parse(&self, bytes: &[u8], strict: bool, params: &Params) -> Result<Box<dyn Input + '_>, InputError>;
    fn generate(&self, chooser: &mut Chooser) -> Result<(), InputError>;
    fn read(&self, chooser: &mut Chooser) -> Result<(), InputError>;
}

struct Typed<P: Problem> {
    engines: Vec<Engine<P>>,
    declare: Declare<P>,
    /// [`Problem::admit`]. Called by its name, it would have the whole plan compiled again in the engine's crate.
    admit: fn(Engine<P>) -> Option<Engine<P>>,
}

impl<P: Problem> Typed<P> {
    /// Adds an engine, in place of any that has its name.
    fn add(&mut self, mut engine: Engine<P>) {
        engine.info.origin.is_added = true;
        match self.engines.iter_mut().find(|other| other.info.name == engine.info.name) {
            Some(namesake) => *namesake = Engine { estimator: namesake.estimator.take(), ..engine },
            None => self.engines.push(engine),
        }
    }

    fn infos(&self) -> Vec<EngineInfo> {
        self.engines.iter().map(|engine| engine.info.clone()).collect()
    }
}

impl<P: Problem> Erased for Typed<P> {
    fn parse(&self, bytes: &[u8], strict: bool, params: &Params) -> Result<Box<dyn Input + '_>, InputError> {
        let cases = read_whole(bytes, strict, params, |input| P::read_all(input))?;
        Ok(Box::new(Cases { engines: &self.engines, declare: self.declare, cases }))
    }

    fn generate(&self, chooser: &mut Chooser) -> Result<(), InputError> {
        match P::generate(chooser)? {
            Some(text) => chooser.text = text,
            None => return self.read(chooser),
        }
        self.parse(chooser.text.as_bytes(), false, chooser.params).map(drop)
    }

    fn read(&self, chooser: &mut Chooser) -> Result<(), InputError> {
        P::read_all(chooser).map(drop)
    }
}
