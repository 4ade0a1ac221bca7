//! What [`plugin!`](crate::plugin) and `bundled_with!` expand to. It is no part of the public API.
//!
//! A generic function cannot ask whether a type has `Display`, but a method call on a concrete type can: the compiler
//! tries the traits for `&Probe` before those for `Probe`, and takes the one whose bounds hold.

use std::fmt::Display;
use std::marker::PhantomData;

use super::plan::{Dp, DpProblem, GameProblem, Played, Search, SearchProblem, Simulated, SimulationProblem};
use super::{EngineFor, Plugin, Problem};
use crate::game::GameState;
use crate::search::SearchState;
use crate::sim::Simulation;

/// The [`Plugin`] of a type that implements [`SearchProblem`], [`SimulationProblem`], [`DpProblem`], [`GameProblem`] or [`Problem`].
///
/// Moves and events are shown by their names if they have `Display`. [`SearchProblem`] has an example.
#[macro_export]
macro_rules! plugin {
    ($problem:ty) => {{
        #[allow(unused_imports)]
        use $crate::registration::{
            AsDp as _, AsGame as _, AsNamedGame as _, AsNamedSearch as _, AsNamedSimulation as _, AsProblem as _,
            AsSearch as _, AsSimulation as _,
        };
        (&&$crate::registration::Probe::<$problem>(::std::marker::PhantomData)).plugin()
    }};
}

pub struct Probe<P>(pub PhantomData<P>);

pub trait AsNamedSearch {
    fn plugin(&self) -> Plugin;
}

impl<P: SearchProblem<State: SearchState<Move: Display>>> AsNamedSearch for &Probe<P> {
    fn plugin(&self) -> Plugin {
        Plugin::declared_by::<Search<P>>(
            |case, model| Search::<P>::plan().named_moves().declare_to(case, model),
            Vec::new(),
        )
    }
}

pub trait AsSearch {
    fn plugin(&self) -> Plugin;
}

impl<P: SearchProblem> AsSearch for Probe<P> {
    fn plugin(&self) -> Plugin {
        Plugin::of::<Search<P>>()
    }
}

pub trait AsNamedSimulation {
    fn plugin(&self) -> Plugin;
}

impl<P: SimulationProblem<State: Simulation<Event: Display>>> AsNamedSimulation for &Probe<P> {
    fn plugin(&self) -> Plugin {
        Plugin::declared_by::<Simulated<P>>(
            |case, model| Simulated::<P>::plan().named_events().declare_to(case, model),
            Vec::new(),
        )
    }
}

pub trait AsSimulation {
    fn plugin(&self) -> Plugin;
}

impl<P: SimulationProblem> AsSimulation for Probe<P> {
    fn plugin(&self) -> Plugin {
        Plugin::of::<Simulated<P>>()
    }
}

pub trait AsDp {
    fn plugin(&self) -> Plugin;
}

impl<P: DpProblem> AsDp for Probe<P> {
    fn plugin(&self) -> Plugin {
        Plugin::of::<Dp<P>>()
    }
}

pub trait AsNamedGame {
    fn plugin(&self) -> Plugin;
}

impl<P: GameProblem<State: GameState<Move: Display>>> AsNamedGame for &Probe<P> {
    fn plugin(&self) -> Plugin {
        Plugin::declared_by::<Played<P>>(
            |case, model| Played::<P>::plan().named_moves().declare_to(case, model),
            Vec::new(),
        )
    }
}

pub trait AsGame {
    fn plugin(&self) -> Plugin;
}

impl<P: GameProblem> AsGame for Probe<P> {
    fn plugin(&self) -> Plugin {
        Plugin::of::<Played<P>>()
    }
}

pub trait AsProblem {
    fn plugin(&self) -> Plugin;
}

impl<P: Problem> AsProblem for Probe<P> {
    fn plugin(&self) -> Plugin {
        Plugin::of::<P>()
    }
}

/// Every bundled problem, each with those of these engines whose [`EngineFor`] bounds it meets.
///
/// `examples/outside_engine.rs` is a whole program, whose `main` is `statewalk::cli::main(bundled_with!(Mine))`.
#[cfg(feature = "problems")]
#[macro_export]
macro_rules! bundled_with {
    ($($engine:ty),+ $(,)?) => {{
        let mut plugins = $crate::problems::all();
        $($crate::enter_in_bundled!($engine, plugins);)+
        plugins
    }};
}

/// Enters an engine in one problem, of whatever family, if its bounds are met.
#[doc(hidden)]
#[macro_export]
macro_rules! enter {
    ($engine:ty, $problem:ty, $plugins:ident) => {{
        use ::std::marker::PhantomData;
        #[allow(unused_imports)]
        use $crate::registration::{Probe, Suited as _, Unsuited as _};
        (&&Probe::<($engine, $crate::plan::Search<$problem>)>(PhantomData)).enter(&mut $plugins);
        (&&Probe::<($engine, $crate::plan::Simulated<$problem>)>(PhantomData)).enter(&mut $plugins);
        (&&Probe::<($engine, $crate::plan::Dp<$problem>)>(PhantomData)).enter(&mut $plugins);
        (&&Probe::<($engine, $crate::plan::Played<$problem>)>(PhantomData)).enter(&mut $plugins);
    }};
}

pub trait Suited {
    fn enter(&self, plugins: &mut [Plugin]);
}

impl<W: Problem, E: EngineFor<W>> Suited for &Probe<(E, W)> {
    fn enter(&self, plugins: &mut [Plugin]) {
        plugins.iter_mut().for_each(|plugin| plugin.enter(E::engine));
    }
}

pub trait Unsuited {
    fn enter(&self, _: &mut [Plugin]) {}
}

impl<T> Unsuited for Probe<T> {}
