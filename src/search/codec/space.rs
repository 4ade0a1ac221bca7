//! The codec of a shaped model.

use std::sync::OnceLock;

use super::symmetry::OwnImages;
use super::{Codec, Shaped};
use crate::base::{Budget, Stop};
use crate::search::verify::{ClassWatch, Inspector};
use crate::shapes::{Group, Key, Shape};

/// A context with its shape and its symmetries. It is the context of a [`Class`](super::Class), on which any engine can run.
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
    pub(crate) inspector: Inspector<'a, S>,
    pub(crate) watch: ClassWatch,
    pub(crate) shape: S::Shape,
    pub(crate) group: Option<Group>,
    pub(crate) is_ranked_by_key: bool,
    own: Option<OwnImages<S>>,
    /// Which of the model's own images count; all past the end do.
    is_kept: Vec<bool>,
    /// The first mistake of the model. Moves cannot fail, so it is reported when the engine has ended.
    mistake: OnceLock<Stop>,
}

impl<'a, S: Shaped + 'a> Space<'a, S> {
    /// Fails if a key would have more than 127 bits, or the symmetries do not fit the shape.
    pub fn new(cx: &'a S::Context, budget: &Budget) -> Result<Self, Stop> {
        Space::of(Inspector::showing(cx), budget)
    }

    pub(crate) fn of(inspector: Inspector<'a, S>, budget: &Budget) -> Result<Self, Stop> {
        let cx = inspector.cx;
        let shape = S::shape(cx);
        if shape.bits() > 127 {
            return Err(Stop::capacity("a state of this shape takes more than 127 bits"));
        }
        let symmetry = S::symmetry(cx);
        let group = Group::new(&symmetry.generators, shape.fields(), shape.bits(), budget)?;
        Ok(Space {
            cx,
            inspector,
            watch: ClassWatch::new(budget),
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
        let mut keys = Vec::new();
        for state in states {
            keys.push(self.pack(state).unwrap_or(0));
        }
        let is_kept = keeping(keys, &|key| self.images(key));
        self.confirm()?;
        self.group = self.group.map_or(Ok(None), |group| group.subgroup(&is_kept, budget))?;
        Ok(Space { is_kept, ..self })
    }

    /// Without the model's own images, which need the context.
    pub(crate) fn without_own_images(self) -> Self {
        Space { own: None, ..self }
    }

    #[cold]
    fn note_misfit(&self, state: S) {
        self.mistake.get_or_init(|| match S::from_parts(state.parts()) {
            back if back == state => {
                Stop::broken(format!("{state:?} does not fit its shape"), "`shape` must hold every state")
            }
            back => Stop::broken(
                format!("{state:?} does not come back from its parts, which give {back:?}"),
                "`parts` must hold every field",
            ),
        });
    }

    pub(crate) fn note_mistake(&self, mistake: Stop) {
        self.mistake.get_or_init(|| mistake);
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

    #[inline(never)]
    fn reduce_by_own_images<K: Key>(&self, keys: &mut [K]) {
        for key in keys {
            let mut least = *key;
            self.own_images(*key, |image| least = least.min(image));
            *key = least;
        }
    }
}

/// For each symmetry, whether it maps these keys among themselves.
fn keeping(mut keys: Vec<u128>, images_of: &dyn Fn(u128) -> Vec<u128>) -> Vec<bool> {
    keys.sort_unstable();
    let mut is_kept = Vec::new();
    for images in keys.iter().map(|&key| images_of(key)) {
        is_kept.resize(images.len(), true);
        is_kept.iter_mut().zip(images).for_each(|(is_kept, image)| *is_kept &= keys.binary_search(&image).is_ok());
    }
    is_kept
}

/// The number of distinct images of each key, itself among them, in all.
fn count_images<K: Key>(keys: &[K], images_of: &dyn Fn(u128) -> Vec<u128>) -> u64 {
    let count = |&key: &K| {
        let mut images = images_of(key.into());
        images.push(key.into());
        images.sort_unstable();
        images.dedup();
        images.len() as u64
    };
    keys.iter().map(count).sum()
}

impl<S: Shaped> Codec for Space<'_, S> {
    type State = S;

    const IS_SHAPE: bool = true;

    #[inline(always)]
    fn context(&self) -> &S::Context {
        self.cx
    }

    fn inspector(&self) -> Inspector<'_, S> {
        self.inspector
    }

    #[cfg(not(export))]
    fn verify(&self, state: &S) -> Result<(), Stop> {
        self.verify_symmetry(state)?;
        self.inspector.further(state)
    }

    fn bits(&self) -> u32 {
        self.shape.bits()
    }

    #[inline(always)]
    fn unrank(&self, rank: u64) -> S {
        if self.is_ranked_by_key { self.unpack(rank) } else { S::from_parts(self.shape.unrank(rank)) }
    }

    #[inline(always)]
    fn is_symmetric(&self) -> bool {
        self.group.is_some() || self.own.is_some()
    }

    fn ranks(&self) -> Result<u64, Stop> {
        self.shape
            .count()
            .filter(|_| self.shape.bits() <= 64)
            .ok_or_else(|| Stop::capacity("the shape is too large to rank"))
    }

    fn confirm(&self) -> Result<(), Stop> {
        self.mistake.get().cloned().map_or(Ok(()), Err)
    }

    #[inline(always)]
    fn pack<K: Key>(&self, state: &S) -> Option<K> {
        self.encoded(
            state,
            #[inline(always)]
            |parts| self.shape.pack(parts),
        )
    }

    #[inline(always)]
    fn rank(&self, state: &S) -> Option<u64> {
        self.encoded(
            state,
            #[inline(always)]
            |parts| self.shape.rank(parts),
        )
    }

    #[inline(always)]
    fn unpack<K: Key>(&self, key: K) -> S {
        S::from_parts(self.shape.unpack(key))
    }

    /// The rank of a key; 0 for an image that has left the shape, which is then a mistake.
    #[inline(always)]
    fn rank_of_key<K: Key>(&self, key: K) -> u64 {
        if self.is_ranked_by_key { key.low() } else { self.rank(&self.unpack(key)).unwrap_or(0) }
    }

    #[inline(always)]
    fn key_of_rank(&self, rank: u64) -> u64 {
        if self.is_ranked_by_key { rank } else { self.shape.pack(&self.shape.unrank(rank)).unwrap_or(0) }
    }

    #[inline(always)]
    fn reduce<K: Key>(&self, keys: &mut [K]) {
        if let Some(group) = &self.group {
            group.reduce(keys);
        } else if self.own.is_some() {
            self.reduce_by_own_images(keys);
        }
    }

    fn members<K: Key>(&self, keys: &[K]) -> u64 {
        match (&self.group, self.own) {
            (Some(group), _) => group.members(keys),
            (None, Some(_)) => count_images(keys, &|key| self.images(key)),
            (None, None) => keys.len() as u64,
        }
    }
}
