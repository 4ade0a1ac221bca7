//! What `list` says of a problem.

use std::ops::RangeInclusive;

/// A problem's name and description, its parameters and its samples.
#[derive(Clone, Debug)]
pub struct About {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) aliases: Vec<&'static str>,
    pub(crate) input: &'static str,
    pub(crate) output: &'static str,
    pub(crate) extensions: Vec<&'static str>,
    pub(crate) params: Vec<Param>,
    pub(crate) samples: &'static [Sample],
    pub(crate) tolerance: Option<f64>,
    pub(crate) rules_version: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Param {
    pub(crate) name: &'static str,
    pub(crate) range: RangeInclusive<i64>,
    pub(crate) default: i64,
    pub(crate) meaning: &'static str,
}

/// An input with its answer, compiled into the program. [`samples!`](crate::samples) makes them.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub(crate) name: &'static str,
    pub(crate) input: &'static str,
    pub(crate) answer: &'static str,
}

impl Sample {
    /// A sample of this name.
    pub const fn new(name: &'static str, input: &'static str, answer: &'static str) -> Self {
        Sample { name, input, answer }
    }
}

/// Compiles in `samples/NAME.in` and `samples/NAME.ans` for each name, from beside the file that calls it.
#[macro_export]
macro_rules! samples {
    ($($name:literal),* $(,)?) => {
        const {
            &[$($crate::Sample::new(
                $name,
                include_str!(concat!("samples/", $name, ".in")),
                include_str!(concat!("samples/", $name, ".ans")),
            )),*]
        }
    };
}

impl About {
    /// A problem with a name for the command line, such as `eight-puzzle`, and a line that says what it asks.
    pub fn new(name: &'static str, summary: &'static str) -> Self {
        About {
            name,
            summary,
            aliases: Vec::new(),
            extensions: Vec::new(),
            input: "",
            output: "",
            params: Vec::new(),
            samples: &[],
            tolerance: None,
            rules_version: 1,
        }
    }

    /// Another name, such as a judge's number.
    pub fn alias(mut self, alias: &'static str) -> Self {
        self.aliases.push(alias);
        self
    }

    /// An extension that marks a file as an input of this problem, such as `tsp`. The usual names count too.
    pub fn extension(mut self, extension: &'static str) -> Self {
        self.extensions.push(extension.trim_start_matches('.'));
        self
    }

    /// The input and the output, in words. `list` finds the limits from the `read` function.
    pub fn format(self, input: &'static str, output: &'static str) -> Self {
        About { input, output, ..self }
    }

    /// A number that `--param NAME=VALUE` sets and [`Source::param`](crate::input::Source::param) reads.
    /// Its default is the start of its range.
    pub fn param(self, name: &'static str, range: RangeInclusive<i64>, meaning: &'static str) -> Self {
        let default = *range.start();
        self.param_with_default(name, range, default, meaning)
    }

    /// As [`param`](About::param), with another default.
    pub fn param_with_default(
        mut self,
        name: &'static str,
        range: RangeInclusive<i64>,
        default: i64,
        meaning: &'static str,
    ) -> Self {
        self.params.push(Param { name, default, range, meaning });
        self
    }

    /// The inputs that `bench` runs by default. Their answers are for the default parameters.
    pub fn samples(self, samples: &'static [Sample]) -> Self {
        About { samples, ..self }
    }

    /// The answers are real numbers, which may differ from the expected ones by this much, absolute or relative.
    /// Every command that compares answers goes by it, unless `--tolerance` or a package says otherwise.
    ///
    /// # Panics
    /// Unless it is a finite number that is not negative.
    pub fn tolerance(self, error: f64) -> Self {
        assert!(error.is_finite() && error >= 0.0, "a tolerance is a finite number that is not negative");
        About { tolerance: Some(error), ..self }
    }

    /// For a bundled problem whose rules have changed: its stored tables and censuses are then made again. It begins at 1.
    #[doc(hidden)]
    pub fn rules_version(self, rules_version: u32) -> Self {
        About { rules_version, ..self }
    }

    pub(crate) fn default_params(&self) -> Vec<(&'static str, i64)> {
        self.params.iter().map(|param| (param.name, param.default)).collect()
    }
}
