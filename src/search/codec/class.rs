//! A shaped model with one state for each class, on which any engine can run.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use super::{Codec, Shaped, Space};
use crate::base::{Budget, Stop};
use crate::search::model::expand_in_turn;
use crate::search::verify::{Inspector, by_codec};
use crate::search::{Outcome, Rank, Reversible, SearchState, Unrank};
use crate::shapes::Key;

impl<'a, S: Shaped + 'a> Space<'a, S> {
    /// A state's class. It fails for a state outside the shape, and where `K` is too narrow for a key.
    pub fn class_of<K: Key>(&self, state: &S) -> Result<Class<'a, S, K>, Stop> {
        if self.bits() > K::WIDTH {
            return Err(Stop::capacity(format!("a state of this shape takes more than {} bits", K::WIDTH)));
        }
        let key = self.class_as(state);
        self.confirm().map(|()| Class::new(key.unwrap_or_default()))
    }

    #[inline(always)]
    fn class_as<K: Key>(&self, state: &S) -> Option<K> {
        if K::WORDS == 1 {
            self.class_key(state).map(|key| K::from_words(&[key]))
        } else {
            self.class_words(state).map(|key| K::from_words(&key))
        }
    }

    /// Runs an engine on the classes of the starts. The moves of its witness then replay from a real start.
    pub fn solve<K: Key>(
        &self,
        starts: Vec<S>,
        engine: impl FnOnce(Vec<Class<'a, S, K>>) -> Result<Outcome<Class<'a, S, K>>, Stop>,
    ) -> Result<Outcome<S>, Stop> {
        let outcome = engine(self.classes_of(&starts)?);
        by_codec(self, &starts, self.lift_outcome(&starts, outcome)?, &Budget::unlimited())
    }

    /// The inspector of an engine over classes. The space itself tests what the model has declared.
    pub(crate) fn class_inspector<K: Key>(&self) -> Inspector<'_, Class<'a, S, K>> {
        #[cfg(export)]
        return Inspector::plain(self);
        #[cfg(not(export))]
        return Inspector {
            show: |class, space| format!("{:?}", class.state(space)),
            shares_heuristic: self.inspector.shares_heuristic,
            ..Inspector::plain(self)
        };
    }

    fn classes_of<K: Key>(&self, states: &[S]) -> Result<Vec<Class<'a, S, K>>, Stop> {
        let mut classes = Vec::new();
        for state in states {
            classes.push(self.class_of(state)?);
        }
        Ok(classes)
    }

    fn lift_outcome<K: Key>(
        &self,
        starts: &[S],
        outcome: Result<Outcome<Class<'a, S, K>>, Stop>,
    ) -> Result<Outcome<S>, Stop> {
        self.confirm()?;
        let Outcome::Solved(path) = outcome? else { return Ok(Outcome::Impossible) };
        let mut keys = Vec::new();
        for class in path.states() {
            keys.extend(class.key.to_words(self.words()));
        }
        if keys.is_empty() { Ok(Outcome::costing(path.cost())) } else { self.lift(starts, &keys) }
    }
}

/// The states that the symmetries map to one another, as one packed key: a model for any engine or table.
/// It has [`Rank`] and [`Unrank`] where the shape has a count. See [`Space`].
pub struct Class<'a, S, K = u64> {
    pub(crate) key: K,
    model: PhantomData<fn() -> (&'a (), S)>,
}

impl<'a, S: Shaped + 'a, K: Key> Class<'a, S, K> {
    #[inline(always)]
    fn new(key: K) -> Self {
        Class { key, model: PhantomData }
    }

    /// Tests it for an engine that knows nothing of symmetries.
    #[cold]
    fn passes(&self, space: &Space<'a, S>) -> bool {
        space.passes(&space.unpack_words(&self.key.to_words(K::WORDS)))
    }

    /// One state of the class.
    #[inline(always)]
    pub fn state(&self, space: &Space<'a, S>) -> S {
        if K::WORDS == 1 { space.state_of(self.key.word(0)) } else { space.unpack_words(&self.key.to_words(K::WORDS)) }
    }
}

impl<S, K: Key> Clone for Class<'_, S, K> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Class { key: self.key, model: PhantomData }
    }
}

impl<S, K: Key> PartialEq for Class<'_, S, K> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl<S, K: Key> Eq for Class<'_, S, K> {}

impl<S, K: Key> Hash for Class<'_, S, K> {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.key.hash(hasher);
    }
}

impl<S, K: Key> fmt::Debug for Class<'_, S, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Class({:?})", self.key)
    }
}

impl<'a, S: Shaped + 'a, K: Key> SearchState for Class<'a, S, K> {
    type Context = Space<'a, S>;
    type Move = ();
    type Cost = S::Cost;

    #[inline(always)]
    fn successors(&self, space: &Space<'a, S>, mut emit: impl FnMut((), Self, S::Cost)) {
        if space.watch.picks(self.key.digest()) && !self.passes(space) {
            return;
        }
        self.state(space).successors(
            space.context(),
            #[inline(always)]
            |_, child, cost| {
                if let Some(key) = space.class_as(&child) {
                    emit((), Class::new(key), cost);
                }
            },
        );
    }

    #[inline(always)]
    fn is_goal(&self, space: &Space<'a, S>) -> bool {
        self.state(space).is_goal(space.context()) && self.passes(space)
    }

    fn cost_cap(space: &Space<'a, S>) -> u64 {
        S::cost_cap(space.context())
    }
}

impl<'a, S: Shaped + 'a, K: Key> Rank for Class<'a, S, K> {
    const IS_DERIVED: bool = true;

    /// Without a count, no table can fit.
    #[inline(always)]
    fn rank_count(space: &Space<'a, S>) -> u64 {
        space.ranks().unwrap_or(u64::MAX)
    }

    #[inline(always)]
    fn rank(&self, space: &Space<'a, S>) -> u64 {
        space.rank_of_key(self.key.word(0))
    }

    /// The last parts of a tuple tend to be the small ones that rules branch on.
    #[inline(always)]
    fn likeness(&self) -> usize {
        self.key.word(0) as usize % 64
    }

    #[cfg(not(export))]
    #[inline(always)]
    fn rank_each<'s>(classes: impl Iterator<Item = &'s Self>, space: &Space<'a, S>, ranks: &mut Vec<u64>)
    where
        Self: 's,
    {
        let mut keys = Vec::from_iter(classes.map(|class| class.key.word(0)));
        space.rank_all(&mut keys, ranks);
        *ranks = keys;
    }

    #[cfg(not(export))]
    #[inline(always)]
    fn expand_each<'s>(
        classes: impl Iterator<Item = &'s Self>,
        space: &Space<'a, S>,
        mut emit: impl FnMut(usize, Self, u64),
    ) -> Option<usize>
    where
        Self: 's,
    {
        if !Space::<S>::GOES_BY_BATCHES || space.words() > 1 {
            return expand_in_turn(classes, space, emit);
        }
        let mut keys = Vec::from_iter(classes.map(|class| class.key.word(0)));
        let parents = space.unpack_all(&keys);
        for (&key, parent) in keys.iter().zip(&parents) {
            if space.watch.picks(key) && !space.passes(parent) {
                return None;
            }
        }
        let mut children = Vec::with_capacity(4 * keys.len());
        let mut arrivals = Vec::with_capacity(4 * keys.len());
        let goal = expand_in_turn(
            parents.iter(),
            space.context(),
            #[inline(always)]
            |place, child, cost| {
                children.push(child);
                arrivals.push((place, cost));
            },
        );
        if goal.is_some() {
            return goal.filter(|&place| space.passes(&parents[place]));
        }
        space.pack_all(&children, &mut keys);
        space.check(&keys).filter(|()| space.confirm().is_ok())?;
        space.reduce(&mut keys);
        for (&key, &(place, cost)) in keys.iter().zip(&arrivals) {
            emit(place, Class::new(K::from_words(&[key])), cost);
        }
        None
    }
}

impl<'a, S: Shaped + 'a, K: Key> Unrank for Class<'a, S, K> {
    #[inline(always)]
    fn unrank(rank: u64, space: &Space<'a, S>) -> Self {
        Class::new(K::from_words(&[space.key_of_rank(rank)]))
    }
}

impl<'a, S: Shaped + Reversible + 'a, K: Key> Reversible for Class<'a, S, K> {
    fn goals(space: &Space<'a, S>, mut emit: impl FnMut(Self)) {
        S::goals(space.context(), |goal| {
            if let Some(key) = space.class_as(&goal) {
                emit(Class::new(key));
            }
        });
    }

    #[inline(always)]
    fn predecessors(&self, space: &Space<'a, S>, mut emit: impl FnMut(Self, S::Cost)) {
        self.state(space).predecessors(space.context(), |parent, cost| {
            if let Some(key) = space.class_as(&parent) {
                emit(Class::new(key), cost);
            }
        });
    }
}
