//! Search problems: the trait, and the [`Problem`] that it gives.

use std::fmt::Debug;
use std::marker::PhantomData;

use super::SearchPlan;
use crate::input::{InputError, Source};
use crate::plugin::{About, Blueprint, Engine, Model, Problem};
use crate::search::{Outcome, SearchState};

/// A problem that asks for a cheapest path. Its answer is an [`Outcome`], which prints as the cost, or `-1`.
///
/// ```
/// use statewalk::{About, Budget, InputError, SearchPlan, SearchProblem, SearchState, Source, Unit, plugin};
///
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Floor(u32);
///
/// impl SearchState for Floor {
///     type Context = u32; // the floor to reach
///     type Move = &'static str;
///     type Cost = Unit;
///
///     fn successors(&self, _: &u32, mut emit: impl FnMut(&'static str, Floor, Unit)) {
///         emit("up five", Floor((self.0 + 5).min(100)), Unit);
///         emit("down one", Floor(self.0.saturating_sub(1)), Unit);
///     }
///
///     fn is_goal(&self, wanted: &u32) -> bool {
///         self.0 == *wanted
///     }
/// }
///
/// impl SearchProblem for Floor {
///     type Case = u32;
///     type State = Floor;
///
///     fn about() -> About {
///         About::new("lift", "Fewest rides to a floor")
///     }
///
///     fn read(input: &mut impl Source) -> Result<u32, InputError> {
///         input.int("floor", 0..=100)
///     }
///
///     fn starts(wanted: &u32) -> (Vec<Floor>, &u32) {
///         (vec![Floor(0)], wanted)
///     }
///
///     fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
///         plan.heuristic("rides", |floor: &Floor, wanted: &u32| u64::from(wanted.saturating_sub(floor.0) / 5))
///     }
/// }
///
/// assert_eq!(plugin!(Floor).solve(b"13", "a-star", &Budget::unlimited())?, "5\n");
/// # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
/// ```
pub trait SearchProblem: Sized + 'static {
    /// One instance, as read.
    type Case: Send + Sync;
    /// The model.
    type State: SearchState + Debug + Send + Sync + 'static;

    /// The name, the format and the samples.
    fn about() -> About;

    /// Reads one case. The same function validates, generates and shrinks inputs.
    fn read(input: &mut impl Source) -> Result<Self::Case, InputError>;

    /// The states from which a path may begin, and the context of the search.
    fn starts(case: &Self::Case) -> (Vec<Self::State>, &<Self::State as SearchState>::Context);

    /// Adds a word for each further thing that the model can do.
    fn plan(plan: SearchPlan<Self>) -> SearchPlan<Self> {
        plan
    }

    /// Reads a whole input. Override it where a file holds many cases: see [`Source::cases`].
    fn read_all(input: &mut impl Source) -> Result<Vec<Self::Case>, InputError> {
        Ok(vec![Self::read(input)?])
    }

    /// The answer in the judge's format, without the last line end. Cases are numbered from 1 in their file.
    fn write(answer: &Outcome<Self::State>, _number: usize) -> String {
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

/// A [`SearchProblem`] as a [`Problem`], for what takes one: `Engine::<Search<Mine>>::new(..)`.
pub struct Search<P>(PhantomData<P>);

impl<P: SearchProblem> Problem for Search<P> {
    type Case = P::Case;
    type Answer = Outcome<P::State>;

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
