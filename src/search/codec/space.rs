//! The codec of a shaped model.

use std::sync::OnceLock;

use super::{Codec, Shaped, Symmetry};
use crate::base::{Budget, Stop, accelerated_into};
use crate::search::verify::{ClassWatch, Inspector};
use crate::shapes::{AnyKey, Declaration, Reduction, Row, Shape, Words, blank_key, is_less};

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
    pub(crate) symmetry: Symmetry<S>,
    pub(crate) reduction: Option<Reduction>,
    is_ranked_by_key: bool,
    /// Which of the model's own images count; all past the end do.
    is_kept: Vec<bool>,
    /// The first mistake of the model. Moves cannot fail, so it is reported when the engine has ended.
    mistake: OnceLock<Stop>,
}

impl<'a, S: Shaped + 'a> Space<'a, S> {
    /// Fails if the symmetries do not fit the shape.
    pub fn new(cx: &'a S::Context, budget: &Budget) -> Result<Self, Stop> {
        Space::of(Inspector::showing(cx), budget)
    }

    pub(crate) fn of(inspector: Inspector<'a, S>, budget: &Budget) -> Result<Self, Stop> {
        let space = Space::unreduced(inspector, budget);
        let reduction = Reduction::new(&space.symmetry.declarations, &space.declared_rows(), space.bits(), budget)?;
        Ok(Space { reduction, ..space })
    }

    fn unreduced(inspector: Inspector<'a, S>, budget: &Budget) -> Self {
        let cx = inspector.cx;
        let shape = S::shape(cx);
        Space {
            cx,
            inspector,
            watch: ClassWatch::new(budget),
            is_ranked_by_key: shape.is_ranked_by_key(),
            shape,
            symmetry: S::symmetry(cx),
            reduction: None,
            is_kept: Vec::new(),
            mistake: OnceLock::new(),
        }
    }

    fn declared_rows(&self) -> Vec<Row> {
        self.shape.rows(0, self.symmetry.declarations.iter().map(Declaration::named_values).max().unwrap_or(0))
    }

    /// For a census: only the symmetries that map the starts among themselves. Those keep the distance from them. A
    /// canonical form tells neither that nor the size of a class, so it stays only if classes are all that is counted.
    pub(crate) fn fixing(
        inspector: Inspector<'a, S>,
        starts: &[S],
        counts_classes: bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut space = Space::unreduced(inspector, budget);
        if space.symmetry.canonical.take().is_some() && counts_classes {
            return Space::of(inspector, budget);
        }
        let mut keys = Vec::from_iter(starts.iter().filter_map(|start| space.pack_words(start)));
        keys.sort_unstable();
        keys.dedup();
        let mut is_kept = Vec::new();
        for images in keys.iter().map(|key| space.own_images(key)) {
            is_kept.resize(images.len(), true);
            is_kept.iter_mut().zip(images).for_each(|(is_kept, image)| *is_kept &= keys.binary_search(&image).is_ok());
        }
        space.confirm()?;
        let declarations = &space.symmetry.declarations;
        let reduction = Reduction::keeping(&keys, declarations, &space.declared_rows(), space.bits(), budget)?;
        Ok(Space { reduction, is_kept, ..space })
    }

    /// Without the model's own functions, which need the context.
    pub(crate) fn without_own_symmetries(self) -> Self {
        Space { symmetry: Symmetry::none(), ..self }
    }

    #[cold]
    fn note_misfit(&self, state: S) {
        #[cfg(export)]
        self.mistake.get_or_init(|| Stop::model("a state does not fit its shape"));
        #[cfg(not(export))]
        self.mistake.get_or_init(|| crate::search::verify::misfit(&self.shape, &state));
    }

    pub(crate) fn note_mistake(&self, mistake: Stop) {
        self.mistake.get_or_init(|| mistake);
    }

    #[inline(always)]
    fn encode<W: Words + ?Sized>(&self, state: &S, key: &mut W) -> Option<()> {
        let encoded = state.encode_by(&self.shape, key);
        if encoded.is_none() {
            self.note_misfit(state.clone());
        }
        encoded
    }

    #[cold]
    fn note_misfit_among(&self, keys: &[u64]) {
        for &key in keys {
            self.pack_words(&self.unpack_words(&[key]));
        }
        self.note_mistake(Stop::model("a symmetry maps a state to one that does not fit its shape"));
    }

    /// A key's images by the model's own function, always in the same order.
    pub(crate) fn own_images(&self, key: &[u64]) -> Vec<AnyKey> {
        let mut keys = Vec::new();
        let mut is_kept = self.is_kept.iter();
        if let Some(images) = self.symmetry.images {
            images(&self.unpack_words(key), self.cx, &mut |image| {
                if is_kept.next() != Some(&false) {
                    keys.push(self.pack_words(&image).unwrap_or_else(|| key.into()));
                }
            });
        }
        keys
    }

    /// A key and its images by the model's own function, each with its bags sorted.
    fn joined_classes(&self, key: &[u64]) -> Vec<AnyKey> {
        let mut images = self.own_images(key);
        images.push(key.into());
        if let Some(reduction) = &self.reduction {
            images.iter_mut().for_each(|image| reduction.reduce(image));
        }
        images
    }

    #[inline(never)]
    fn reduce_by_own_function(&self, keys: &mut [u64]) {
        for key in keys.chunks_exact_mut(self.words()) {
            let form = self.symmetry.canonical.map(|canonical| canonical(&self.unpack_words(key), self.cx));
            if let Some(form) = form.and_then(|form| self.pack_words(&form)) {
                key.copy_from_slice(&form);
            }
            for image in self.joined_classes(key) {
                if is_less(&image, key) {
                    key.copy_from_slice(&image);
                }
            }
        }
    }

    #[inline(always)]
    fn has_own_function(&self) -> bool {
        self.symmetry.images.is_some() || self.symmetry.canonical.is_some()
    }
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

    #[inline(always)]
    fn bits(&self) -> u32 {
        self.shape.bits()
    }

    #[inline(always)]
    fn is_symmetric(&self) -> bool {
        self.reduction.is_some() || self.has_own_function()
    }

    #[inline(always)]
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
    fn pack_unchecked(&self, state: &S) -> Option<u64> {
        let mut key = 0;
        self.encode(state, &mut key).map(|()| key)
    }

    #[cfg(not(export))]
    #[inline(never)]
    fn pack_all(&self, states: &[S], keys: &mut Vec<u64>) {
        keys.clear();
        keys.resize(states.len(), 0);
        let all_fit = accelerated_into(
            &mut keys[..],
            #[inline(always)]
            |keys| {
                let mut all_fit = true;
                for (key, state) in keys.iter_mut().zip(states) {
                    let mut word = 0;
                    all_fit &= state.encode_by(&self.shape, &mut word).is_some();
                    *key = word;
                }
                all_fit
            },
        );
        if !all_fit {
            // What a misfit has written may be no key at all.
            keys.iter_mut().zip(states).for_each(|(key, state)| *key = self.pack_words(state).map_or(0, |key| key[0]));
        }
    }

    #[inline(always)]
    fn check(&self, keys: &[u64]) -> Option<()> {
        let all_fit = keys.iter().fold(true, |all_fit, key| all_fit & self.shape.fits(key, 0));
        if !all_fit {
            self.note_misfit_among(keys);
        }
        all_fit.then_some(())
    }

    #[inline(always)]
    fn state_of(&self, key: u64) -> S {
        S::from_parts(self.shape.decode(&key, 0))
    }

    #[cfg(not(export))]
    #[inline(always)]
    fn repack(&self, state: S, key: u64, old: u64) -> S {
        state.decode_by(&self.shape, key, old)
    }

    #[inline(never)]
    fn pack_words(&self, state: &S) -> Option<AnyKey> {
        let mut key = blank_key(self.bits());
        self.encode(state, &mut key[..])?;
        if !self.shape.fits(&key[..], 0) {
            self.note_misfit(state.clone());
            return None;
        }
        Some(key)
    }

    #[inline(never)]
    fn unpack_words(&self, key: &[u64]) -> S {
        S::from_parts(self.shape.decode(key, 0))
    }

    /// It is 0 for a key that does not fit, which is then a mistake.
    #[inline(always)]
    fn rank_of_key(&self, key: u64) -> u64 {
        if self.is_ranked_by_key {
            return key;
        }
        self.shape.rank_key(&key, 0).unwrap_or_else(|| {
            self.note_misfit_among(&[key]);
            0
        })
    }

    #[inline(always)]
    fn key_of_rank(&self, rank: u64) -> u64 {
        if self.is_ranked_by_key {
            return rank;
        }
        let mut key = 0;
        self.shape.unrank_key(rank, &mut key, 0);
        key
    }

    #[cfg(not(export))]
    #[inline(never)]
    fn rank_all(&self, keys: &mut Vec<u64>, spare: &mut Vec<u64>) {
        if self.is_ranked_by_key {
            return;
        }
        spare.clear();
        spare.resize(keys.len(), 0);
        let all_fit = accelerated_into(
            &mut spare[..],
            #[inline(always)]
            |ranks| self.shape.add_ranks(keys, 0, 1, ranks),
        );
        if !all_fit {
            self.note_misfit_among(keys);
        }
        std::mem::swap(keys, spare);
    }

    #[cfg(not(export))]
    #[inline(never)]
    fn unrank_all<'r>(&self, ranks: &'r [u64], spare: &'r mut Vec<u64>) -> &'r [u64] {
        if self.is_ranked_by_key {
            return ranks;
        }
        spare.clear();
        spare.resize(ranks.len(), 0);
        accelerated_into(
            &mut spare[..],
            #[inline(always)]
            |keys| self.shape.add_keys(ranks, 0, keys),
        );
        spare
    }

    #[inline(always)]
    fn reduce(&self, keys: &mut [u64]) {
        if self.has_own_function() {
            self.reduce_by_own_function(keys);
        } else if let Some(reduction) = &self.reduction {
            reduction.reduce(keys);
        }
    }

    fn members(&self, keys: &[u64]) -> u64 {
        let declared = |keys: &[u64]| {
            self.reduction.as_ref().map_or((keys.len() / self.words()) as u64, |reduction| reduction.members(keys))
        };
        if self.symmetry.images.is_none() {
            return declared(keys);
        }
        let members_of = |key: &[u64]| {
            let mut classes = self.joined_classes(key);
            classes.sort_unstable();
            classes.dedup();
            declared(key).saturating_mul(classes.len() as u64)
        };
        keys.chunks_exact(self.words()).map(members_of).fold(0, u64::saturating_add)
    }
}
