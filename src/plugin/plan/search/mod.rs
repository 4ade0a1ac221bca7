//! Search problems: the trait, and the [`Problem`] that it gives.

#[cfg(not(export))]
mod declarations;
#[cfg(not(export))]
mod outside;
mod shaped;
mod view;
mod words;

use std::fmt::Debug;
use std::marker::PhantomData;

#[cfg(not(export))]
use declarations::Looks;
use view::View;

use super::Plan;
use crate::base::{Budget, Stop};
use crate::input::{InputError, Source};
use crate::plugin::site::Site;
use crate::plugin::{About, Engine, Model, Problem};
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
    #[cfg(not(export))]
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

/// The plan of a [`SearchProblem`]. `S` is another state only within [`second_model`](SearchPlan::second_model).
pub type SearchPlan<P, S = <P as SearchProblem>::State> = Plan<Search<P>, SearchDetails<P, S>>;

type Guided<S> = fn(Vec<S>, &<S as SearchState>::Context, &dyn Fn(&S) -> u64, &Budget) -> Result<Outcome<S>, Stop>;

/// What a [`SearchPlan`] knows beyond its engines.
#[doc(hidden)]
pub struct SearchDetails<P: SearchProblem, S: SearchState> {
    view: View<P, S>,
    /// The A* of a model that has a rank or a shape, and the word that said so.
    dense_a_star: Option<(Guided<S>, Option<Site>)>,
    solvable: Option<fn(&P::Case) -> bool>,
    /// Whether the problem asks for a best score rather than a path, so that no path engine may be listed.
    is_scored: bool,
    #[cfg(not(export))]
    looks: Looks<P, S>,
    /// The first heuristic, for an outside engine that asks for one.
    #[cfg(not(export))]
    guide: Option<outside::SharedHeuristic<S>>,
}

impl<P: SearchProblem, S: SearchState> SearchDetails<P, S> {
    fn new(view: View<P, S>) -> Self {
        SearchDetails {
            view,
            dense_a_star: None,
            solvable: None,
            is_scored: false,
            #[cfg(not(export))]
            looks: Looks::default(),
            #[cfg(not(export))]
            guide: None,
        }
    }
}

/// A [`SearchProblem`] as a [`Problem`], for what takes one: `Engine::<Search<Mine>>::new(..)`.
pub struct Search<P>(PhantomData<P>);

impl<P: SearchProblem> Search<P> {
    pub(crate) fn plan() -> SearchPlan<P> {
        P::plan(Plan::new(SearchDetails::new(View::main())).with_plain_engines())
    }
}

/// The same engine, but it is not run on a case that is known to have no solution.
fn settled_by<P: SearchProblem>(
    solvable: Option<fn(&P::Case) -> bool>,
    mut engine: Engine<Search<P>>,
) -> Engine<Search<P>> {
    if let Some(solvable) = solvable {
        engine.settle = Some(Box::new(move |case| (!solvable(case)).then_some(Outcome::Impossible)));
    }
    engine
}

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
        let Plan { mut list, details: SearchDetails { solvable, is_scored, .. } } = Self::plan();
        list.offers.retain(|offer| {
            let finds_scores = ["best-sequence", "reachable", "packed-count", "hash-count", "engine"]
                .contains(&offer.engine.info.origin.kind);
            (finds_scores || !is_scored) && (solvable.is_some() || !offer.needs_solvable)
        });
        list.into_engines().into_iter().map(|engine| settled_by::<P>(solvable, engine)).collect()
    }

    #[cfg(not(export))]
    fn admit(engine: Engine<Self>) -> Option<Engine<Self>> {
        Self::plan().admit(engine)
    }

    fn model<'a>(case: &'a P::Case, model: &mut Model<'a>) {
        Self::plan().declare_to(case, model);
    }
}
