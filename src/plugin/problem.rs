//! The trait that ties a format to its engines.

use std::fmt::Display;

use super::{About, Blueprint, Engine, Film, Model};
use crate::input::{InputError, Source};

/// A problem: its input format, its engines and how its answer is written.
///
/// This is the low layer, on which engines are listed by hand. With a [plan](crate::plan), they follow from the model.
///
/// ```
/// use statewalk::{About, Engine, InputError, Plugin, Problem, Source};
///
/// struct Sum;
///
/// impl Problem for Sum {
///     type Case = Vec<i64>;
///     type Answer = i64;
///
///     fn about() -> About {
///         About::new("sum", "The sum of three numbers")
///     }
///
///     fn read(input: &mut impl Source) -> Result<Vec<i64>, InputError> {
///         input.line("term", 3, -100..=100)
///     }
///
///     fn engines() -> Vec<Engine<Self>> {
///         vec![Engine::new("loop", |terms: &Vec<i64>, _| Ok(terms.iter().sum()))]
///     }
/// }
///
/// assert_eq!(Plugin::of::<Sum>().solve(b"1 2 3", "auto", &statewalk::Budget::unlimited())?, "6\n");
/// # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
/// ```
pub trait Problem: Sized + 'static {
    /// One instance, as read.
    type Case: Send + Sync;
    /// What every engine of the problem returns.
    type Answer: Display;

    /// The name, the format and the samples.
    fn about() -> About;

    /// Reads one case. The same function validates, generates and shrinks inputs.
    fn read(input: &mut impl Source) -> Result<Self::Case, InputError>;

    /// The engines, the most preferred first: `auto` takes the first that suits the case.
    fn engines() -> Vec<Engine<Self>>;

    /// Reads a whole input. Override it where a file holds many cases; they are then solved in parallel.
    fn read_all(input: &mut impl Source) -> Result<Vec<Self::Case>, InputError> {
        Ok(vec![Self::read(input)?])
    }

    /// The answer in the judge's format, without the last line end. Cases are numbered from 1 in their file.
    fn write(answer: &Self::Answer, _number: usize) -> String {
        answer.to_string()
    }

    /// Decides an answer that differs from the expected one, where more than one is right.
    /// In a file of many cases, each case gets one line of each.
    fn judge(_case: &Self::Case, _expected: &str, _found: &str) -> Option<Result<(), String>> {
        None
    }

    /// The line of output that the input itself gives for this case. `batch` takes it as the expected one.
    fn stated_answer(_case: &Self::Case) -> Option<String> {
        None
    }

    /// Refuses a case for a cause that only its answer shows. Make the error while reading, so that it has its line.
    fn confirm(_case: &Self::Case, _answer: &Self::Answer) -> Result<(), InputError> {
        Ok(())
    }

    /// Declares the case's models, their capabilities and their pictures: for `census`, `check`, `trace` and
    /// `--explain`.
    fn model<'a>(_case: &'a Self::Case, _model: &mut Model<'a>) {}

    /// Writes a whole input from values that it draws from `dice`, for a format where drawing through
    /// [`read`](Problem::read) would almost never give a valid one. Such inputs still shrink.
    fn generate(_dice: &mut impl Source) -> Result<Option<String>, InputError> {
        Ok(None)
    }

    /// Shows how an answer comes about that no [`model`](Problem::model) plays, such as that of a DP.
    /// The answer holds its witness. If this only adds notes, the frames still come from the model.
    fn replay(_case: &Self::Case, _answer: &Self::Answer, _film: &mut Film) {}

    /// Its engines, and all else that a plan knows.
    #[doc(hidden)]
    fn blueprint() -> Blueprint {
        Blueprint::by_hand::<Self>()
    }
}
