//! DP problems: the trait, and the [`Problem`] that it gives.

use std::fmt::Debug;
use std::marker::PhantomData;

use super::DpPlan;
use crate::dp::{Printable, Semiring, Solution};
use crate::input::{InputError, Source};
use crate::plugin::{About, Blueprint, Engine, Film, Model, Problem};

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
    /// The trait that the case has: [`Masks`], [`Tours`], [`Layers`], [`Partitions`] or [`Connected`].
    type Kind: DpKind<Self::Case>;
    /// The question: [`Max`](crate::dp::Max), [`Min`](crate::dp::Min), [`CountMod`](crate::dp::CountMod) and so on.
    type Semiring: PrintableSemiring;

    /// The name, the format and the samples.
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
    fn judge(_case: &Self::Case, _expected: &str, _found: &str) -> Option<Result<(), String>> {
        None
    }

    /// Writes a whole input, where drawing through `read` would not do: see [`Problem::generate`].
    fn generate(_dice: &mut impl Source) -> Result<Option<String>, InputError> {
        Ok(None)
    }
}

/// Any [`Semiring`] whose output is [`Printable`]. It needs no implementing.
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

pub(super) type Step<P> = <<P as DpProblem>::Kind as DpKind<<P as DpProblem>::Case>>::Step;

/// The [kinds](DpProblem::Kind) of DP model. Only this crate implements it.
pub trait DpKind<Case>: Sized + 'static {
    /// What a witness is a list of: masks, items, states, groups or pieces.
    type Step: Debug + 'static;

    /// Adds the engines that every model of this kind has.
    #[doc(hidden)]
    fn with_plain_engines<P: DpProblem<Case = Case, Kind = Self>>(plan: DpPlan<P>) -> DpPlan<P>;
}

/// The [kind](DpProblem::Kind) of a case that is a [`MaskDp`](crate::dp::MaskDp).
#[non_exhaustive]
pub struct Masks;

/// The [kind](DpProblem::Kind) of a case that is a [`LayeredDp`](crate::dp::LayeredDp).
#[non_exhaustive]
pub struct Layers;

/// The [kind](DpProblem::Kind) of a case that is a [`TourDp`](crate::dp::TourDp).
#[non_exhaustive]
pub struct Tours;

/// The [kind](DpProblem::Kind) of a case that is a [`PartitionDp`](crate::dp::PartitionDp).
#[non_exhaustive]
pub struct Partitions;

/// The [kind](DpProblem::Kind) of a case that is a [`ConnectedDp`](crate::dp::ConnectedDp).
#[non_exhaustive]
pub struct Connected;

/// A [`DpProblem`] as a [`Problem`], for what takes one: `Engine::<Dp<Mine>>::new(..)`.
pub struct Dp<P>(PhantomData<P>);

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
        super::engines::<P>()
    }

    fn blueprint() -> Blueprint {
        super::blueprint::<P>()
    }

    fn model<'a>(case: &'a P::Case, model: &mut Model<'a>) {
        Self::blueprint().declare(case, model);
    }

    fn replay(case: &P::Case, answer: &DpAnswer<P>, film: &mut Film) {
        Self::blueprint().replay.into_iter().for_each(|replay| replay(case, answer, film));
    }
}
