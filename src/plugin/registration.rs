//! What [`plugin!`](crate::plugin) and `bundled_with!` expand to. It is no part of the public API.
//!
//! A generic function cannot ask whether a type has `Display`, but a method call on a concrete type can: the compiler
//! tries the traits for `&&Probe`, `&Probe` and `Probe` in turn, and takes the first whose bounds hold.

use std::any::TypeId;
use std::fmt::{Debug, Display};
use std::marker::PhantomData;

use super::plan::{
    Dp, DpProblem, GameProblem, Played, RecursionProblem, Recursive, Search, SearchProblem, Simulated,
    SimulationProblem,
};
use super::{EngineFor, Plugin, Problem};
use crate::game::GameState;
use crate::recursion::Recursion;
use crate::search::SearchState;
use crate::sim::Simulation;

/// The [`Plugin`] of a type that implements [`SearchProblem`], [`SimulationProblem`], [`DpProblem`], [`RecursionProblem`], [`GameProblem`] or [`Problem`].
///
/// Moves, events and values are shown by their `Display` text, or else by their `Debug` text. [`SearchProblem`] has an example.
#[macro_export]
macro_rules! plugin {
    ($problem:ty) => {{
        #[allow(unused_imports)]
        use $crate::registration::{Capable as _, Displayed as _, Incapable as _};
        let (mut plugin, steps) = $crate::registration::plugin_of::<$problem, _>();
        (&&&steps).apply(::std::slice::from_mut(&mut plugin));
        plugin
    }};
}

/// A type that has the trait of a family. `W` only tells the families apart, and so is inferred.
pub trait Family<W> {
    type Problem: Problem;
    /// A move, an event or a value.
    type Step: 'static;
}

impl<P: SearchProblem> Family<Search<()>> for P {
    type Problem = Search<P>;
    type Step = <P::State as SearchState>::Move;
}

impl<P: SimulationProblem> Family<Simulated<()>> for P {
    type Problem = Simulated<P>;
    type Step = <P::State as Simulation>::Event;
}

impl<P: DpProblem> Family<Dp<()>> for P {
    type Problem = Dp<P>;
    type Step = ();
}

impl<P: RecursionProblem> Family<Recursive<()>> for P {
    type Problem = Recursive<P>;
    type Step = <P::State as Recursion>::Value;
}

impl<P: GameProblem> Family<Played<()>> for P {
    type Problem = Played<P>;
    type Step = <P::State as GameState>::Move;
}

impl<P: Problem> Family<()> for P {
    type Problem = P;
    type Step = ();
}

pub struct Probe<T>(PhantomData<T>);

/// Asks whether steps of this type have names.
pub struct Names<T>(PhantomData<T>);

/// Asks whether an engine suits a problem.
pub struct Entry<E, P>(PhantomData<(E, P)>);

pub fn plugin_of<P: Family<W>, W>() -> (Plugin, Probe<Names<P::Step>>) {
    (Plugin::of::<P::Problem>(), Probe(PhantomData))
}

pub fn entry_of<E, P: Family<W>, W>() -> Probe<Entry<E, P::Problem>> {
    Probe(PhantomData)
}

pub trait Capable {
    fn apply(&self, plugins: &mut [Plugin]);
}

pub trait Displayed {
    fn apply(&self, plugins: &mut [Plugin]);
}

impl<T: Display + 'static> Displayed for &&Probe<Names<T>> {
    fn apply(&self, plugins: &mut [Plugin]) {
        plugins[0].step_names = Some(Box::new(T::to_string as fn(&T) -> String));
    }
}

impl<T: Debug + 'static> Capable for &Probe<Names<T>> {
    /// A step without any data, such as `()`, has nothing to show.
    fn apply(&self, plugins: &mut [Plugin]) {
        let name: fn(&T) -> String = |step| format!("{step:?}");
        plugins[0].step_names = (size_of::<T>() > 0).then(|| Box::new(name) as _);
    }
}

impl<P: Problem, E: EngineFor<P>> Capable for &Probe<Entry<E, P>> {
    fn apply(&self, plugins: &mut [Plugin]) {
        plugins.iter_mut().for_each(|plugin| plugin.enter(TypeId::of::<P>(), &|| E::engine().erased));
    }
}

pub trait Incapable {
    fn apply(&self, _: &mut [Plugin]) {}
}

impl<T> Incapable for Probe<T> {}

/// Every bundled problem, each with those of these engines whose [`EngineFor`] bounds it meets.
///
/// `examples/outside_engine.rs` is a whole program, whose `main` is `statewalk::cli::main(bundled_with!(Mine))`.
#[cfg(feature = "problems")]
#[macro_export]
macro_rules! bundled_with {
    ($($engine:ty),+ $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::registration::{Capable as _, Incapable as _};
        let mut plugins = $crate::problems::all();
        $($crate::enter_in_bundled!($engine, plugins);)+
        plugins
    }};
}
