//! The classes of a model as a model of their own, for the engines that hash whole states.
//!
//! A class is named by a key of any width, or by a canonical state. The model is called through `dyn`, so an engine over
//! keys is compiled once for all models.

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use super::{Canonical, Codec, Shaped, Space, lift};
use crate::base::{Budget, Stop, hash_of, hashed_heap_bytes};
use crate::search::model::Reversal;
use crate::search::verify::{ClassWatch, Inspector};
use crate::search::{Cost, Outcome, Reversible, SearchState};
use crate::shapes::AnyKey;

/// A model's classes, each of which has a name of type `N`.
pub(crate) trait Classes<N> {
    fn children(&self, name: &N, emit: &mut dyn FnMut(N, u64));
    fn holds_goal(&self, name: &N) -> bool;
    fn most_cost(&self) -> u64;

    #[cfg(not(export))]
    fn shown(&self, name: &N) -> String;

    #[cfg(not(export))]
    fn goal_classes(&self, _emit: &mut dyn FnMut(N)) {}
    #[cfg(not(export))]
    fn parents(&self, _name: &N, _emit: &mut dyn FnMut(N, u64)) {}
}

/// A class, by its name.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Node<'a, N>(pub(crate) N, PhantomData<&'a ()>);

impl<N> Node<'_, N> {
    pub(crate) fn named(name: N) -> Self {
        Node(name, PhantomData)
    }
}

impl<N: Hash> Hash for Node<'_, N> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl<'a, N: Clone + Eq + Hash + 'a> SearchState for Node<'a, N> {
    type Context = &'a dyn Classes<N>;
    type Move = ();
    type Cost = u64;

    #[inline]
    fn successors(&self, classes: &Self::Context, mut emit: impl FnMut((), Self, u64)) {
        classes.children(&self.0, &mut |child, cost| emit((), Node::named(child), cost));
    }

    fn is_goal(&self, classes: &Self::Context) -> bool {
        classes.holds_goal(&self.0)
    }

    fn cost_cap(classes: &Self::Context) -> u64 {
        classes.most_cost()
    }

    fn owned_bytes(&self) -> u64 {
        hashed_heap_bytes(&self.0)
    }
}

#[cfg(not(export))]
impl<'a, N: Clone + Eq + Hash + 'a> Reversible for Node<'a, N> {
    fn goals(classes: &Self::Context, mut emit: impl FnMut(Self)) {
        classes.goal_classes(&mut |goal| emit(Node::named(goal)));
    }

    fn predecessors(&self, classes: &Self::Context, mut emit: impl FnMut(Self, u64)) {
        classes.parents(&self.0, &mut |parent, cost| emit(Node::named(parent), cost));
    }
}

/// What an engine over nodes is given.
pub(crate) struct Nodes<'a, N: Clone + Eq + Hash + 'a> {
    pub(crate) starts: Vec<Node<'a, N>>,
    pub(crate) inspector: Inspector<'a, Node<'a, N>>,
}

pub(crate) type NodeSearch<'e, N> = &'e dyn for<'a> Fn(Nodes<'a, N>) -> Result<Outcome<Node<'a, N>>, Stop>;

/// How the classes of a model are named.
pub(crate) trait Naming<N: Clone + Eq + Hash>: Sized {
    type State: SearchState;

    fn rules(&self) -> Inspector<'_, Self::State>;

    /// `None` once a mistake has been noted.
    fn name_of(&self, state: &Self::State) -> Option<N>;

    fn with_state<R>(&self, name: &N, see: impl FnOnce(&Self::State) -> R) -> R;

    /// Tests a state, if the sample or `is_due` says so. Once a mistake has been noted, this gives `false`.
    fn watch(&self, name: &N, state: &Self::State, is_due: bool) -> bool;

    #[cfg(not(export))]
    fn reversal(&self) -> Option<&Reversal<Self::State>> {
        None
    }

    /// Fails if a mistake has been noted.
    fn mistake(&self) -> Result<(), Stop>;

    /// Holds an outcome against a plain search.
    fn confirmed(
        &self,
        starts: &[Self::State],
        outcome: Outcome<Self::State>,
        budget: &Budget,
    ) -> Result<Outcome<Self::State>, Stop>;

    /// Runs an engine on the classes of the starts. The moves of its witness then replay from a real start.
    fn search(
        &self,
        starts: &[Self::State],
        engine: NodeSearch<N>,
        budget: &Budget,
    ) -> Result<Outcome<Self::State>, Stop> {
        let classes: &dyn Classes<N> = self;
        #[cfg(export)]
        let inspector = Inspector::plain(&classes);
        #[cfg(not(export))]
        let inspector = Inspector {
            show: |node: &Node<N>, classes| classes.shown(&node.0),
            shares_heuristic: self.rules().shares_heuristic,
            ..Inspector::plain(&classes)
        };
        let nodes = starts.iter().filter_map(|start| self.name_of(start)).map(Node::named).collect();
        let outcome = engine(Nodes { starts: nodes, inspector });
        self.mistake()?;
        let outcome = match outcome? {
            Outcome::Impossible => Outcome::Impossible,
            Outcome::Solved(path) if path.states().is_empty() => Outcome::costing(path.cost()),
            Outcome::Solved(path) => {
                let is_in_class =
                    |step: usize, state: &Self::State| self.name_of(state).as_ref() == Some(&path.states()[step].0);
                lift(starts, self.rules().cx, path.states().len(), &is_in_class)?
            }
        };
        self.confirmed(starts, outcome, budget)
    }
}

impl<N: Clone + Eq + Hash, M: Naming<N>> Classes<N> for M {
    fn children(&self, name: &N, emit: &mut dyn FnMut(N, u64)) {
        self.with_state(name, |state| {
            if self.watch(name, state, false) {
                state.successors(self.rules().cx, |_, child, cost| {
                    if let Some(child) = self.name_of(&child) {
                        emit(child, cost.weight());
                    }
                });
            }
        });
    }

    fn holds_goal(&self, name: &N) -> bool {
        self.with_state(name, |state| state.is_goal(self.rules().cx) && self.watch(name, state, true))
    }

    fn most_cost(&self) -> u64 {
        M::State::cost_cap(self.rules().cx)
    }

    #[cfg(not(export))]
    fn shown(&self, name: &N) -> String {
        self.with_state(name, |state| self.rules().shown(state))
    }

    #[cfg(not(export))]
    fn goal_classes(&self, emit: &mut dyn FnMut(N)) {
        let Some(reversal) = self.reversal() else { return };
        (reversal.goals)(self.rules().cx, &mut |goal| {
            if let Some(goal) = self.name_of(&goal) {
                emit(goal);
            }
        });
    }

    #[cfg(not(export))]
    fn parents(&self, name: &N, emit: &mut dyn FnMut(N, u64)) {
        let Some(reversal) = self.reversal() else { return };
        let mut emit_class = |parent: M::State| {
            if let Some(parent) = self.name_of(&parent) {
                emit(parent, 1);
            }
        };
        self.with_state(name, |state| (reversal.predecessors)(state, self.rules().cx, &mut emit_class));
    }
}

/// A key as the name of a class: one word, or any number.
pub(crate) trait KeyName: Clone + Eq + Hash + 'static {
    fn of_state<C: Codec>(state: &C::State, codec: &C) -> Option<Self>;
    fn to_state<C: Codec>(&self, codec: &C) -> C::State;
}

impl KeyName for u64 {
    #[inline(always)]
    fn of_state<C: Codec>(state: &C::State, codec: &C) -> Option<u64> {
        codec.class_key(state)
    }

    #[inline(always)]
    fn to_state<C: Codec>(&self, codec: &C) -> C::State {
        codec.state_of(*self)
    }
}

impl KeyName for AnyKey {
    fn of_state<C: Codec>(state: &C::State, codec: &C) -> Option<AnyKey> {
        codec.class_words(state)
    }

    fn to_state<C: Codec>(&self, codec: &C) -> C::State {
        codec.unpack_words(self)
    }
}

impl<S: Shaped, N: KeyName> Naming<N> for Space<'_, S> {
    type State = S;

    fn rules(&self) -> Inspector<'_, S> {
        self.inspector
    }

    fn name_of(&self, state: &S) -> Option<N> {
        N::of_state(state, self)
    }

    fn with_state<R>(&self, name: &N, see: impl FnOnce(&S) -> R) -> R {
        see(&name.to_state(self))
    }

    fn watch(&self, name: &N, state: &S, is_due: bool) -> bool {
        !(is_due || self.watch.picks(hash_of(name))) || self.passes(state)
    }

    fn mistake(&self) -> Result<(), Stop> {
        self.confirm()
    }

    fn confirmed(&self, starts: &[S], outcome: Outcome<S>, budget: &Budget) -> Result<Outcome<S>, Stop> {
        crate::search::verify::by_codec(self, starts, outcome, budget)
    }
}

/// The classes of a model without a shape, each named by its canonical state.
pub(crate) struct Forms<'a, S: SearchState> {
    inspector: Inspector<'a, S>,
    canonical: Canonical<S>,
    #[cfg(not(export))]
    pub(crate) reversal: Option<&'a Reversal<S>>,
    watch: ClassWatch,
    mistake: OnceCell<Stop>,
}

impl<'a, S: SearchState> Forms<'a, S> {
    pub(crate) fn new(inspector: Inspector<'a, S>, canonical: Canonical<S>, budget: &Budget) -> Self {
        Forms {
            inspector,
            canonical,
            #[cfg(not(export))]
            reversal: None,
            watch: ClassWatch::new(budget),
            mistake: OnceCell::new(),
        }
    }

    #[cfg(not(export))]
    pub(crate) fn verify(&self, state: &S) -> Result<(), Stop> {
        self.inspector.canonical_forms(state, &|state| (self.canonical)(state, self.inspector.cx), &self.watch)?;
        self.inspector.further(state)
    }
}

impl<S: SearchState> Naming<S> for Forms<'_, S> {
    type State = S;

    fn rules(&self) -> Inspector<'_, S> {
        self.inspector
    }

    fn name_of(&self, state: &S) -> Option<S> {
        Some((self.canonical)(state, self.inspector.cx))
    }

    fn with_state<R>(&self, name: &S, see: impl FnOnce(&S) -> R) -> R {
        see(name)
    }

    fn watch(&self, name: &S, state: &S, is_due: bool) -> bool {
        #[cfg(not(export))]
        if is_due || self.watch.picks(hash_of(name)) {
            match self.verify(state) {
                Ok(()) => self.watch.note_test(),
                Err(stop) => drop(self.mistake.set(stop)),
            }
        }
        self.mistake.get().is_none()
    }

    #[cfg(not(export))]
    fn reversal(&self) -> Option<&Reversal<S>> {
        self.reversal
    }

    fn mistake(&self) -> Result<(), Stop> {
        self.mistake.get().cloned().map_or(Ok(()), Err)
    }

    fn confirmed(&self, starts: &[S], outcome: Outcome<S>, budget: &Budget) -> Result<Outcome<S>, Stop> {
        #[cfg(not(export))]
        {
            starts.iter().take(super::TESTED_STARTS).try_for_each(|start| self.verify(start))?;
            crate::search::verify::by_symmetry(
                self.inspector,
                starts,
                outcome.cost(),
                &|state| self.verify(state),
                budget,
            )?;
        }
        Ok(outcome)
    }
}
