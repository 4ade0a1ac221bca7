//! Memoised recursions: the trait, and the [`Problem`] that it gives.

use std::fmt::Display;
use std::marker::PhantomData;

use super::RecursionPlan;
use crate::base::Stop;
use crate::input::{InputError, Source};
use crate::plugin::{About, Blueprint, Engine, Model, Problem};
use crate::recursion::{self, Question, Recursion};

/// A problem whose answer is made of the values of a [`Recursion`].
///
/// ```
/// use statewalk::prelude::*;
///
/// /// The squares that are left to go, by throws of a die.
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Left(u32);
///
/// impl Recursion for Left {
///     type Context = ();
///     type Value = f64;
///
///     fn value(&self, _: &(), mut of: impl FnMut(Left) -> f64) -> f64 {
///         if self.0 == 0 { 0.0 } else { 1.0 + (1..=6).map(|pips| of(Left(self.0.saturating_sub(pips)))).sum::<f64>() / 6.0 }
///     }
/// }
///
/// impl RecursionProblem for Left {
///     type Case = u32;
///     type State = Left;
///     type Answer = String;
///
///     fn about() -> About {
///         About::new("throws", "The expected throws to the end of a track").tolerance(1e-6)
///     }
///
///     fn read(input: &mut impl Source) -> Result<u32, InputError> {
///         input.int("squares", 0..=1_000_000)
///     }
///
///     fn context(_: &u32) -> &() {
///         &()
///     }
///
///     fn answer(&squares: &u32, mut of: impl FnMut(Left) -> f64) -> String {
///         format!("{:.6}", of(Left(squares)))
///     }
/// }
///
/// assert_eq!(plugin!(Left).solve(b"2", "auto", &Budget::unlimited())?, "1.166667\n");
/// # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
/// ```
pub trait RecursionProblem: Sized + 'static {
    /// One instance, as read.
    type Case: Send + Sync;
    /// The model.
    type State: Recursion + 'static;
    /// What the problem asks for.
    type Answer: Display;

    /// The name, the format and the samples.
    fn about() -> About;

    /// Reads one case. The same function validates, generates and shrinks inputs.
    fn read(input: &mut impl Source) -> Result<Self::Case, InputError>;

    /// The context of the recursion.
    fn context(case: &Self::Case) -> &<Self::State as Recursion>::Context;

    /// The answer, from the values of as many states as it needs. They share one memo.
    fn answer(case: &Self::Case, of: impl FnMut(Self::State) -> <Self::State as Recursion>::Value) -> Self::Answer;

    /// Adds a word for each further thing that is known of the model.
    fn plan(plan: RecursionPlan<Self>) -> RecursionPlan<Self> {
        plan
    }

    /// Reads a whole input. Override it where a file holds many cases: see [`Source::cases`].
    fn read_all(input: &mut impl Source) -> Result<Vec<Self::Case>, InputError> {
        Ok(vec![Self::read(input)?])
    }

    /// The answer in the judge's format, without the last line end. Cases are numbered from 1 in their file.
    fn write(answer: &Self::Answer, _number: usize) -> String {
        answer.to_string()
    }

    /// Decides an output that differs from the expected one: see [`Problem::judge`].
    fn judge(_case: &Self::Case, _expected: &str, _found: &str) -> Option<Result<(), String>> {
        None
    }

    /// Writes a whole input, where drawing through `read` would not do: see [`Problem::generate`].
    fn generate(_dice: &mut impl Source) -> Result<Option<String>, InputError> {
        Ok(None)
    }
}

/// A [`RecursionProblem`] as a [`Problem`], for what takes one: `Engine::<Recursive<Mine>>::new(..)`.
pub struct Recursive<P>(PhantomData<P>);

impl<P: RecursionProblem> Problem for Recursive<P> {
    type Case = P::Case;
    type Answer = P::Answer;

    fn about() -> About {
        P::about()
    }

    fn read(input: &mut impl Source) -> Result<P::Case, InputError> {
        P::read(input)
    }

    fn read_all(input: &mut impl Source) -> Result<Vec<P::Case>, InputError> {
        P::read_all(input)
    }

    fn write(answer: &Self::Answer, number: usize) -> String {
        P::write(answer, number)
    }

    fn judge(case: &P::Case, expected: &str, found: &str) -> Option<Result<(), String>> {
        P::judge(case, expected, found)
    }

    fn generate(dice: &mut impl Source) -> Result<Option<String>, InputError> {
        P::generate(dice)
    }

    fn engines() -> Vec<Engine<Self>> {
        super::engines::<P>()
    }

    fn blueprint() -> Blueprint {
        super::blueprint::<P>()
    }

    fn model<'a>(case: &'a P::Case, model: &mut Model<'a>) {
        Self::blueprint().declare(case, model);
    }
}

/// A case's answer, by an engine that is given the context and the question.
pub(super) fn solve<P: RecursionProblem>(
    case: &P::Case,
    engine: impl FnOnce(&<P::State as Recursion>::Context, Question<P::State>) -> Result<(), Stop>,
) -> Result<P::Answer, Stop> {
    recursion::answer_of(|question| engine(P::context(case), question), |of| P::answer(case, of))
}
