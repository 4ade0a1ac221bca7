//! DP problems: the trait, and the [`Problem`] that it gives.

mod masks;
mod tours;
mod wide;

use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::Arc;

pub use masks::Masks;
pub use tours::{Tours, WideTours};
pub use wide::{Connected, Layers, Partitions};

use super::Plan;
use crate::dp::{Printable, Semiring, Solution};
use crate::input::{InputError, Source};
use crate::kit::Picture;
use crate::plugin::table_cache::SharedTable;
use crate::plugin::{About, Engine, Film, Model, Problem};

/// A problem whose case is itself a DP model, and whose answer is that model's value in a [`Semiring`].
///
/// ```
/// use statewalk::dp::CountMod;
/// use statewalk::plan::Masks;
/// use statewalk::{About, Budget, DpPlan, DpProblem, Gain, InputError, Mask, MaskDp, Periodic, Source, plugin};
///
/// /// So many coin tosses, with never two heads in a row.
/// struct Tosses(usize);
///
/// impl MaskDp for Tosses {
///     fn bits(&self) -> u32 { 1 }
///     fn steps(&self) -> usize { self.0 }
///     fn transitions(&self, _: usize, was_heads: Mask, mut emit: impl FnMut(Mask, Gain)) {
///         (0..=1 - was_heads).for_each(|heads| emit(heads, 0));
///     }
///     fn accepts(&self, _: Mask) -> bool { true }
/// }
///
/// impl Periodic for Tosses {}
///
/// impl DpProblem for Tosses {
///     type Case = Tosses;
///     type Kind = Masks;
///     type Semiring = CountMod;
///
///     fn about() -> About {
///         About::new("tosses", "The ways to toss a coin without two heads in a row")
///     }
///
///     fn read(input: &mut impl Source) -> Result<Tosses, InputError> {
///         input.int("tosses", 0..=10usize.pow(18)).map(Tosses)
///     }
///
///     fn semiring(_: &Tosses) -> CountMod {
///         CountMod(1_000_000_007)
///     }
///
///     fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
///         plan.periodic(|_| ()).matrix_power()
///     }
/// }
///
/// assert_eq!(plugin!(Tosses).solve(b"10", "auto", &Budget::unlimited())?, "144\n");
/// # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
/// ```
pub trait DpProblem: Sized + 'static {
    /// One instance, as read. It implements the trait that [`Kind`](DpProblem::Kind) asks for.
    type Case: Send + Sync;
    /// The trait that the case has: [`Masks`], [`Tours`], [`WideTours`], [`Layers`], [`Partitions`] or [`Connected`].
    type Kind: DpKind<Self::Case>;
    /// The question: [`Max`](crate::dp::Max), [`Min`](crate::dp::Min), [`CountMod`](crate::dp::CountMod) and so on.
    type Semiring: PrintableSemiring;

    /// The name, the format and the samples.
    #[cfg(not(export))]
    fn about() -> About;

    /// Reads one case. The same function validates, generates and shrinks inputs.
    fn read(input: &mut impl Source) -> Result<Self::Case, InputError>;

    /// The semiring, such as [`dp::MAX`](crate::dp::MAX) or `CountMod(modulus)`.
    fn semiring(case: &Self::Case) -> Self::Semiring;

    /// Adds a word for each further thing that the model can do.
    fn plan(plan: DpPlan<Self>) -> DpPlan<Self> {
        plan
    }

    /// Reads a whole input. Override it where a file holds many cases: see [`Source::cases`].
    fn read_all(input: &mut impl Source) -> Result<Vec<Self::Case>, InputError> {
        Ok(vec![Self::read(input)?])
    }

    /// The answer in the judge's format, without the last line end. Cases are numbered from 1 in their file.
    fn write(answer: &DpAnswer<Self>, _number: usize) -> String {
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

/// Any [`Semiring`] whose output is [`Printable`]. It needs no implementing.
#[doc(hidden)]
pub trait PrintableSemiring: Semiring<Output = <Self as PrintableSemiring>::Printed> {
    /// The output. Naming it here lets Rust 1.70 carry its bound.
    type Printed: Printable;
}

impl<S: Semiring> PrintableSemiring for S
where
    S::Output: Printable,
{
    type Printed = S::Output;
}

/// The value of a [`DpProblem`], and as its witness a list of its kind's [steps](DpKind::Step).
pub type DpAnswer<P> = Solution<<<P as DpProblem>::Semiring as Semiring>::Output, Vec<Step<P>>>;

type Step<P> = <<P as DpProblem>::Kind as DpKind<<P as DpProblem>::Case>>::Step;

/// The [kinds](DpProblem::Kind) of DP model. Only this crate implements it.
pub trait DpKind<Case>: Sized + 'static {
    /// What a witness is a list of: masks, items, states, groups or pieces.
    type Step: Debug + 'static;

    /// Adds the engines that every model of this kind has.
    #[doc(hidden)]
    fn with_plain_engines<P: DpProblem<Case = Case, Kind = Self>>(plan: DpPlan<P>) -> DpPlan<P>;
}

/// The plan of a [`DpProblem`].
pub type DpPlan<P> = Plan<Dp<P>, DpDetails<P>>;

#[cfg(not(export))]
type Replay<P> = Box<dyn Fn(&<P as DpProblem>::Case, &DpAnswer<P>, &mut Film)>;

/// What a [`DpPlan`] knows beyond its engines.
#[doc(hidden)]
pub struct DpDetails<P: DpProblem> {
    /// The compiled transitions of a periodic model.
    transitions: Option<Arc<SharedTable<P::Case>>>,
    #[cfg(not(export))]
    replay: Replay<P>,
}

#[cfg(not(export))]
impl<P: DpProblem> DpPlan<P> {
    /// How to draw the arrangement that the first steps of the witness make. Each step is a frame.
    #[track_caller]
    pub fn draw(mut self, draw: fn(&P::Case, &[Step<P>]) -> Picture) -> Self {
        self.details.replay = Box::new(move |case, answer, film| match &answer.witness {
            Some(steps) => film.steps(steps.len(), |done| draw(case, &steps[..done])),
            None => film.note(NOTHING_TO_SHOW),
        });
        self.word("draw")
    }

    /// In place of [`draw`](Self::draw), for a replay that needs the whole answer, or has notes.
    #[track_caller]
    pub fn replay(mut self, replay: fn(&P::Case, &DpAnswer<P>, &mut Film)) -> Self {
        self.details.replay = Box::new(replay);
        self.word("replay")
    }
}

#[cfg(not(export))]
const NOTHING_TO_SHOW: &str = "there is no arrangement, or it is too long to show";

/// Shows the witness as it is, in binary if it is made of masks.
#[cfg(not(export))]
fn plain_replay<P: DpProblem>(_: &P::Case, answer: &DpAnswer<P>, film: &mut Film) {
    let Some(steps) = &answer.witness else { return film.note(NOTHING_TO_SHOW) };
    let spelled = |step: &Step<P>| match (step as &dyn std::any::Any).downcast_ref::<crate::dp::Mask>() {
        Some(mask) => format!("{mask:#b}"),
        None => format!("{step:?}"),
    };
    film.list("witness", steps.iter().map(spelled));
    film.steps(steps.len(), |done| Picture::text(steps[..done].last().map_or(String::new(), spelled)));
}

/// A [`DpProblem`] as a [`Problem`], for what takes one: `Engine::<Dp<Mine>>::new(..)`.
pub struct Dp<P>(PhantomData<P>);

impl<P: DpProblem> Dp<P> {
    fn plan() -> DpPlan<P> {
        let details = DpDetails {
            transitions: None,
            #[cfg(not(export))]
            replay: Box::new(plain_replay::<P>),
        };
        P::plan(P::Kind::with_plain_engines(Plan::new(details)))
    }
}

impl<P: DpProblem> Problem for Dp<P> {
    type Case = P::Case;
    type Answer = DpAnswer<P>;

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
        Self::plan().list.declare_to(case, model);
    }

    fn replay(case: &P::Case, answer: &DpAnswer<P>, film: &mut Film) {
        (Self::plan().details.replay)(case, answer, film);
    }
}
