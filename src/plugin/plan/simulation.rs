//! Simulations: the trait, its words, and the [`Problem`] that it gives.

use std::fmt::{Debug, Display};
use std::marker::PhantomData;

use super::{Offer, Plan, costs};
use crate::input::{InputError, Source};
use crate::kit::Picture;
use crate::plugin::{About, Engine, Model, Problem};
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
    #[cfg(not(export))]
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
    #[cfg(not(export))]
    fn judge(_case: &Self::Case, _expected: &str, _found: &str) -> Option<Result<(), String>> {
        None
    }

    /// Writes a whole input, where drawing through `read` would not do: see [`Problem::generate`].
    #[cfg(not(export))]
    fn generate(_dice: &mut impl Source) -> Result<Option<String>, InputError> {
        Ok(None)
    }
}

/// The plan of a [`SimulationProblem`].
pub type SimulationPlan<P> = Plan<Simulated<P>, SimulationDetails<P>>;

type Event<P> = <<P as SimulationProblem>::State as Simulation>::Event;

/// What a [`SimulationPlan`] knows beyond its engines.
#[doc(hidden)]
pub struct SimulationDetails<P: SimulationProblem> {
    #[cfg(not(export))]
    draw: fn(&P::Case, &P::State) -> Picture,
    name: fn(Event<P>) -> String,
}

impl<P: SimulationProblem> SimulationPlan<P> {
    /// No state ever comes back, as when the clock is a part of it. `auto` then saves the search for a cycle.
    #[track_caller]
    pub fn never_repeats(self) -> Self {
        self.word("never_repeats").survey(|_, survey| survey.never_repeats = true)
    }

    /// How to draw a state. Each event is a frame, and so is each step without one. The default is its `Debug` text.
    #[cfg(not(export))]
    #[track_caller]
    pub fn draw(mut self, draw: fn(&P::Case, &P::State) -> Picture) -> Self {
        self.details.draw = draw;
        self.word("draw")
    }

    /// Events are shown by their `Display`. [`plugin!`](crate::plugin) says this by itself.
    #[track_caller]
    #[doc(hidden)]
    pub fn named_events(mut self) -> Self
    where
        <P::State as Simulation>::Event: Display,
    {
        self.details.name = |event| event.to_string();
        self.word("named_events")
    }

    #[cfg(not(export))]
    pub(crate) fn declare_to<'a>(self, case: &'a P::Case, model: &mut Model<'a>) {
        let SimulationDetails { draw, name } = self.details;
        let (start, cx, steps) = P::start(case);
        model.simulation(start, cx, steps).shown(name, move |state| draw(case, state));
    }
}

/// A [`SimulationProblem`] as a [`Problem`], for what takes one: `Engine::<Simulated<Mine>>::new(..)`.
pub struct Simulated<P>(PhantomData<P>);

impl<P: SimulationProblem> Simulated<P> {
    fn cycle() -> Offer<Self> {
        Offer::new(Engine::new("cycle", |case, budget| {
            let (start, cx, steps) = P::start(case);
            Ok(P::answer(case, sim::jump_with_total(start, cx, steps, P::worth, budget)?.0))
        }))
    }

    fn stepwise() -> Offer<Self> {
        let engine = Engine::new("stepwise", |case, budget| {
            let (start, cx, steps) = P::start(case);
            Ok(P::answer(case, sim::stepwise_with_total(start, cx, steps, P::worth, budget)?))
        });
        let holds = |case: &P::Case| {
            let (_, _, steps) = P::start(case);
            steps <= 100_000_000 || steps == u64::MAX
        };
        Offer::new(engine.holding("up to 10^8 steps, or any number until it ends", Box::new(holds)))
    }

    pub(crate) fn plan() -> SimulationPlan<P> {
        let details = SimulationDetails {
            #[cfg(not(export))]
            draw: |_, state| Picture::text(format_args!("{state:?}")),
            name: |_| String::new(),
        };
        P::plan(
            Plan::new(details)
                .offer("cycle", Self::cycle().estimated(costs::cycle))
                .offer("stepwise", Self::stepwise().estimated(costs::stepwise)),
        )
    }
}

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
        Self::plan().list.into_engines()
    }

    fn model<'a>(case: &'a P::Case, model: &mut Model<'a>) {
        Self::plan().declare_to(case, model);
    }
}
