//! A shaped model over its packed keys, with one state for each class.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::OnceLock;

use super::Shaped;
use super::symmetry::OwnImages;
use crate::base::{Budget, Stop};
use crate::search::{Cost, Outcome, Rank, Reversible, SearchState, Unrank};
use crate::shapes::{Group, Key, Shape};

/// A context with its shape and its symmetries. It is the context of a [`Class`], on which any engine can run.
///
/// ```
/// use statewalk::prelude::*;
/// use statewalk::shape::{Class, Space};
///
/// fn reduced_dijkstra<S: Shaped>(start: S, cx: &S::Context, budget: &Budget) -> Result<Outcome<S>, Stop> {
///     let space = Space::new(cx, budget)?;
///     space.solve(vec![start], |starts: Vec<Class<S>>| search::dijkstra(starts, &space, budget))
/// }
/// ```
pub struct Space<'a, S: Shaped> {
    pub(crate) cx: &'a S::Context,
    pub(crate) shape: S::Shape,
    pub(crate) group: Option<Group>,
    pub(crate) is_ranked_by_key: bool,
    own: Option<OwnImages<S>>,
    /// Which of the model's own images count; all past the end do.
    is_kept: Vec<bool>,
    /// The first mistake of the model. Moves cannot fail, so it is reported when the engine has ended.
    mistake: OnceLock<String>,
}

impl<'a, S: Shaped + 'a> Space<'a, S> {
    /// Fails if a key would have more than 127 bits, or the symmetries do not fit the shape.
    pub fn new(cx: &'a S::Context, budget: &Budget) -> Result<Self, Stop> {
        let shape = S::shape(cx);
        if shape.bits() > 127 {
            return Err(Stop::capacity("a state of this shape takes more than 127 bits"));
        }
        let symmetry = S::symmetry(cx);
        let group = Group::new(&symmetry.generators, shape.fields(), shape.bits(), budget)?;
        Ok(Space {
            cx,
            is_ranked_by_key: shape.is_ranked_by_key(),
            shape,
            group,
            own: symmetry.own,
            is_kept: Vec::new(),
            mistake: OnceLock::new(),
        })
    }

    /// Only the symmetries that map these states among themselves. Those keep the distance from them.
    pub(crate) fn fixing(mut self, states: &[S], budget: &Budget) -> Result<Self, Stop> {
        let mut keys = Vec::from_iter(states.iter().filter_map(|state| self.pack::<u128>(state)));
        keys.sort_unstable();
        let mut is_kept = Vec::new();
        for images in keys.iter().map(|&key| self.images(key)) {
            is_kept.resize(images.len(), true);
            is_kept.iter_mut().zip(images).for_each(|(is_kept, image)| *is_kept &= keys.binary_search(&image).is_ok());
        }
        self.confirm()?;
        self.group = self.group.map_or(Ok(None), |group| group.subgroup(&is_kept, budget))?;
        Ok(Space { is_kept, ..self })
    }

    /// Without the model's own images, which need the context.
    pub(crate) fn without_own_images(self) -> Self {
        Space { own: None, ..self }
    }

    #[inline(always)]
    pub(crate) fn is_symmetric(&self) -> bool {
        self.group.is_some() || self.own.is_some()
    }

    /// The number of ranks, for an engine that needs them.
    pub(crate) fn ranks(&self) -> Result<u64, Stop> {
        self.shape
            .count()
            .filter(|_| self.shape.bits() <= 64)
            .ok_or_else(|| Stop::capacity("the shape is too large to rank"))
    }

    #[cold]
    fn note_misfit(&self, state: S) {
        self.mistake.get_or_init(|| match S::from_parts(state.parts()) {
            back if back == state => format!("{state:?} does not fit its shape"),
            back => format!("{state:?} does not come back from its parts, which give {back:?}"),
        });
    }

    /// Fails if a state has not fitted.
    pub(crate) fn confirm(&self) -> Result<(), Stop> {
        self.mistake.get().map_or(Ok(()), |mistake| Err(Stop::model(mistake.clone())))
    }

    /// What `encode` makes of a state's parts, if those are all of the state.
    #[inline(always)]
    fn encoded<T>(&self, state: &S, encode: impl FnOnce(&<S::Shape as Shape>::Parts) -> Option<T>) -> Option<T> {
        let parts = state.parts();
        let code = encode(&parts).filter(|_| S::from_parts(parts) == *state);
        if code.is_none() {
            self.note_misfit(state.clone());
        }
        code
    }

    #[inline(always)]
    pub(crate) fn pack<K: Key>(&self, state: &S) -> Option<K> {
        self.encoded(
            state,
            #[inline(always)]
            |parts| self.shape.pack(parts),
        )
    }

    #[inline(always)]
    pub(crate) fn rank(&self, state: &S) -> Option<u64> {
        self.encoded(
            state,
            #[inline(always)]
            |parts| self.shape.rank(parts),
        )
    }

    #[inline(always)]
    pub(crate) fn unpack<K: Key>(&self, key: K) -> S {
        S::from_parts(self.shape.unpack(key))
    }

    /// The rank of a key; 0 for an image that has left the shape, which is then a mistake.
    #[inline(always)]
    pub(crate) fn rank_of_key<K: Key>(&self, key: K) -> u64 {
        if self.is_ranked_by_key { key.low() } else { self.rank(&self.unpack(key)).unwrap_or(0) }
    }

    #[inline(always)]
    pub(crate) fn key_of_rank(&self, rank: u64) -> u64 {
        if self.is_ranked_by_key { rank } else { self.shape.pack(&self.shape.unrank(rank)).unwrap_or(0) }
    }

    /// The rank of the least key of a state's class.
    #[inline(always)]
    pub(crate) fn class_rank(&self, state: &S) -> Option<u64> {
        if self.is_symmetric() {
            self.class_key::<u64>(state).map(|key| self.rank_of_key(key))
        } else {
            self.rank(state)
        }
    }

    /// A key's image under each symmetry, always in the same order.
    pub(crate) fn images(&self, key: u128) -> Vec<u128> {
        let mut images = self.group.as_ref().map_or(Vec::new(), |group| group.images(key));
        self.own_images(key, |image| images.push(image));
        images
    }

    fn own_images<K: Key>(&self, key: K, mut emit: impl FnMut(K)) {
        let Some(own) = self.own else { return };
        let mut is_kept = self.is_kept.iter();
        own(&self.unpack(key), self.cx, &mut |image| {
            if is_kept.next() != Some(&false) {
                emit(self.pack(&image).unwrap_or(key));
            }
        });
    }

    /// Replaces each key by the least of its class.
    #[inline(always)]
    pub(crate) fn reduce<K: Key>(&self, keys: &mut [K]) {
        if let Some(group) = &self.group {
            group.reduce(keys);
        } else if self.own.is_some() {
            self.reduce_by_own_images(keys);
        }
    }

    #[inline(never)]
    fn reduce_by_own_images<K: Key>(&self, keys: &mut [K]) {
        for key in keys {
            let mut least = *key;
            self.own_images(*key, |image| least = least.min(image));
            *key = least;
        }
    }

    /// The number of states in the classes of these keys.
    pub(crate) fn members<K: Key>(&self, keys: &[K]) -> u64 {
        let by_own_images = |&key: &K| {
            let mut images = self.images(key.into());
            images.push(key.into());
            images.sort_unstable();
            images.dedup();
            images.len() as u64
        };
        match (&self.group, self.own) {
            (Some(group), _) => group.members(keys),
            (None, Some(_)) => keys.iter().map(by_own_images).sum(),
            (None, None) => keys.len() as u64,
        }
    }

    /// The least key of a state's class.
    #[inline(always)]
    pub(crate) fn class_key<K: Key>(&self, state: &S) -> Option<K> {
        let key = self.pack(state)?;
        if !self.is_symmetric() {
            return Some(key);
        }
        let mut keys = [key];
        self.reduce(&mut keys);
        Some(keys[0])
    }

    /// A state's class. It fails for a state outside the shape, and where `K` is too narrow for a key.
    pub fn class_of<K: Key>(&self, state: &S) -> Result<Class<'a, S, K>, Stop> {
        if self.shape.bits() > K::WIDTH {
            return Err(Stop::capacity("a state of this shape takes more than 64 bits"));
        }
        let key = self.class_key(state);
        self.confirm().map(|()| Class::new(key.unwrap_or_default()))
    }

    /// The real path from one of the starts that goes through the classes of these keys.
    pub(crate) fn lift<K: Key>(&self, starts: &[S], keys: &[K]) -> Result<Outcome<S>, Stop> {
        let mut states: Vec<S> = Vec::new();
        for &key in keys {
            let mut choices = Vec::new();
            match states.last() {
                Some(last) => last.successors(self.cx, |_, next, cost| choices.push((cost.weight(), next))),
                None => choices.extend(starts.iter().map(|start| (0, start.clone()))),
            }
            let in_class = choices.into_iter().filter(|(_, state)| self.class_key(state) == Some(key));
            let (_, cheapest) = in_class
                .min_by_key(|&(cost, _)| cost)
                .ok_or_else(|| Stop::model("the path cannot be rebuilt: a symmetry does not keep the moves"))?;
            states.push(cheapest);
        }
        Outcome::through(states, self.cx)
    }

    /// Runs an engine on the classes of the starts. The moves of its witness then replay from a real start.
    pub fn solve<K: Key>(
        &self,
        starts: Vec<S>,
        engine: impl FnOnce(Vec<Class<'a, S, K>>) -> Result<Outcome<Class<'a, S, K>>, Stop>,
    ) -> Result<Outcome<S>, Stop> {
        let outcome = engine(starts.iter().map(|start| self.class_of(start)).collect::<Result<_, _>>()?);
        self.confirm()?;
        match outcome? {
            Outcome::Impossible => Ok(Outcome::Impossible),
            Outcome::Solved(path) if path.states().is_empty() => Ok(Outcome::costing(path.cost())),
            Outcome::Solved(path) => self.lift(&starts, &Vec::from_iter(path.states().iter().map(|class| class.key))),
        }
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

    /// One state of the class.
    #[inline(always)]
    pub fn state(&self, space: &Space<'a, S>) -> S {
        space.unpack(self.key)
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
        self.state(space).successors(
            space.cx,
            #[inline(always)]
            |_, child, cost| {
                if let Some(key) = space.class_key(&child) {
                    emit((), Class::new(key), cost);
                }
            },
        );
    }

    #[inline(always)]
    fn is_goal(&self, space: &Space<'a, S>) -> bool {
        self.state(space).is_goal(space.cx)
    }

    fn cost_cap(space: &Space<'a, S>) -> u64 {
        S::cost_cap(space.cx)
    }
}

impl<'a, S: Shaped + 'a, K: Key> Rank for Class<'a, S, K> {
    /// Without a count, no table can fit.
    #[inline(always)]
    fn rank_count(space: &Space<'a, S>) -> u64 {
        space.shape.count().unwrap_or(u64::MAX)
    }

    #[inline(always)]
    fn rank(&self, space: &Space<'a, S>) -> u64 {
        space.rank_of_key(self.key)
    }

    /// The last parts of a tuple tend to be the small ones that rules branch on.
    #[inline(always)]
    fn likeness(&self) -> usize {
        self.key.low() as usize % 64
    }
}

impl<'a, S: Shaped + 'a, K: Key> Unrank for Class<'a, S, K> {
    #[inline(always)]
    fn unrank(rank: u64, space: &Space<'a, S>) -> Self {
        Class::new(space.key_of_rank(rank).into())
    }
}

impl<'a, S: Shaped + Reversible + 'a, K: Key> Reversible for Class<'a, S, K> {
    fn goals(space: &Space<'a, S>, mut emit: impl FnMut(Self)) {
        S::goals(space.cx, |goal| {
            if let Some(key) = space.class_key(&goal) {
                emit(Class::new(key));
            }
        });
    }

    #[inline(always)]
    fn predecessors(&self, space: &Space<'a, S>, mut emit: impl FnMut(Self, S::Cost)) {
        self.state(space).predecessors(space.cx, |parent, cost| {
            if let Some(key) = space.class_key(&parent) {
                emit(Class::new(key), cost);
            }
        });
    }
}
