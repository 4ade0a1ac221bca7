//! Simulations: the trait, and the [`Problem`] that it gives.

use std::fmt::{Debug, Display};
use std::marker::PhantomData;

use super::SimulationPlan;
use crate::base::{Budget, Stop};
use crate::input::{InputError, Source};
use crate::plugin::{About, Blueprint, Engine, Model, Problem};
use crate::sim::{self, Run, Simulation};

/// A problem that asks what has become of a [`Simulation`].
///
/// ```
/// use std::ops::ControlFlow;
/// use statewalk::sim::Run;
/// use statewalk::{About, Budget, InputError, Simulation, SimulationProblem, Source, plugin};
///
/// #[derive(Clone, Debug, PartialEq, Eq)]
/// struct LastDigit(u8);
///
/// impl Simulation for LastDigit {
///     type Context = ();
///     type Event = ();
///     type Outcome = ();
///
///     fn step(&mut self, _: &(), _: impl FnMut(&Self, ())) -> ControlFlow<()> {
///         self.0 = self.0 * 7 % 10;
///         ControlFlow::Continue(())
///     }
/// }
///
/// impl SimulationProblem for LastDigit {
///     type Case = u64;
///     type State = LastDigit;
///     type Answer = u8;
///
///     fn about() -> About {
///         About::new("last-digit", "The last digit of a power of 7")
///     }
///
///     fn read(input: &mut impl Source) -> Result<u64, InputError> {
///         input.int("exponent", 0..=10u64.pow(18))
///     }
///
///     fn start(&exponent: &u64) -> (LastDigit, &(), u64) {
///         (LastDigit(1), &(), exponent)
///     }
///
///     fn answer(_: &u64, run: Run<LastDigit>) -> u8 {
///         run.state.0
///     }
/// }
///
/// assert_eq!(plugin!(LastDigit).solve(b"999999999999999999", "auto", &Budget::unlimited())?, "3\n");
/// # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
/// ```
pub trait SimulationProblem: Sized + 'static {
    /// One instance, as read.
    type Case: Send + Sync;
    /// The model.
    type State: Simulation + Clone + Eq + Debug + 'static;
    /// What the problem asks for.
    type Answer: Display;

    /// The name, the format and the samples.
    fn about() -> About;

    /// Reads one case. The same function validates, generates and shrinks inputs.
    fn read(input: &mut impl Source) -> Result<Self::Case, InputError>;

    /// The first state, the context, and the most steps to play: `u64::MAX` to play until it ends.
    fn start(case: &Self::Case) -> (Self::State, &<Self::State as Simulation>::Context, u64);

    /// The answer, from the state after those steps or at the end.
    fn answer(case: &Self::Case, run: Run<Self::State>) -> Self::Answer;

    /// What an event adds to the run's [`total`](Run::total), also in the cycles that are skipped.
    /// This is the place for a score that keeps growing: in the state, it would keep the state from ever repeating.
    #[inline(always)]
    fn worth(_event: <Self::State as Simulation>::Event) -> i64 {
        0
    }

    /// Adds a word for each further thing that is known of the model.
    fn plan(plan: SimulationPlan<Self>) -> SimulationPlan<Self> {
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

/// A [`SimulationProblem`] as a [`Problem`], for what takes one: `Engine::<Simulated<Mine>>::new(..)`.
pub struct Simulated<P>(PhantomData<P>);

impl<P: SimulationProblem> Problem for Simulated<P> {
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

pub(super) fn by_cycle<P: SimulationProblem>(case: &P::Case, budget: &Budget) -> Result<P::Answer, Stop> {
    let (start, cx, steps) = P::start(case);
    Ok(P::answer(case, sim::jump_with_total(start, cx, steps, P::worth, budget)?.0))
}

pub(super) fn stepwise<P: SimulationProblem>(case: &P::Case, budget: &Budget) -> Result<P::Answer, Stop> {
    let (start, cx, steps) = P::start(case);
    Ok(P::answer(case, sim::stepwise_with_total(start, cx, steps, P::worth, budget)?))
}
