//! Shapes and symmetries.

use super::Inspector;
use crate::base::sampling::{Dice, KeySampler, Threshold};
use crate::base::{Budget, Stop, hash_of};
use crate::search::SearchState;
use crate::search::codec::{Codec, Shaped, Space};
use crate::shapes::{AnyKey, Shape};

/// Of a larger group, each state is tested under so many of the symmetries.
const MOST_IMAGES: usize = 8;

/// A canonical form is tested on a state, and on so many of its successors.
const MOST_FORMS: usize = 2;

const REMEDY: &str = "declare only the symmetries that keep every move, its cost and the goal; a `Bag` is one, so write `Lists` where the order matters";

/// The mistake behind a state that has no key.
pub(crate) fn misfit<S: Shaped>(shape: &S::Shape, state: &S) -> Stop {
    let back = S::from_parts(state.parts());
    if back != *state {
        let finding = format!("{state:?} does not come back from its parts, which give {back:?}");
        return Stop::broken(finding, "`parts` must hold every field");
    }
    let field = shape.misfit(&state.parts()).map_or(String::new(), |field| format!(", in the field `{field}`"));
    Stop::broken(format!("{state:?} does not fit its shape{field}"), "the shape must hold every state")
}

impl<S: Shaped> Space<'_, S> {
    /// A key's images, in an order that depends on the seed alone.
    pub(crate) fn images(&self, key: &[u64], seed: u64) -> Vec<AnyKey> {
        let mut images = self.reduction.as_ref().map_or(Vec::new(), |reduction| reduction.images(key, seed));
        images.extend(self.own_images(key));
        images
    }

    /// A key's images that are to be tested, each with the number of its symmetry.
    pub(crate) fn tested_images(&self, key: &AnyKey) -> Vec<(usize, AnyKey)> {
        let mut images = Vec::from_iter(self.images(key, hash_of(key)).into_iter().enumerate());
        if images.len() > MOST_IMAGES && !self.watch.takes_all_images {
            Dice(hash_of(key)).thin(&mut images, MOST_IMAGES);
        }
        images
    }

    /// The state that stands for a state's class.
    pub(crate) fn form_of(&self, state: &S) -> S {
        self.class_words(state).map_or_else(|| state.clone(), |key| self.unpack_words(&key))
    }

    /// Tests that a state's images have its goal, and the images of its moves.
    pub(crate) fn verify_symmetry(&self, state: &S) -> Result<(), Stop> {
        if !self.is_symmetric() {
            return self.confirm();
        } else if self.symmetry.canonical.is_some() {
            let tested = self.inspector.canonical_forms(state, &|state| self.form_of(state), &self.watch);
            self.confirm().and(tested)?;
        }
        let Some(key) = self.pack_words(state) else { return self.confirm() };
        let least = self.class_words(state);
        let children = self.inspector.children(state);
        let seed = hash_of(&key);
        let images_of =
            |(child, _): &(S, u64)| self.pack_words(child).map_or(Vec::new(), |key| self.images(&key, seed));
        let images_of_children = Vec::from_iter(children.iter().map(images_of));
        for (number, image_key) in self.tested_images(&key) {
            let image = self.unpack_words(&image_key);
            let fault = |what: String| Stop::broken(format!("a symmetry maps {state:?} to {image:?}, {what}"), REMEDY);
            self.confirm()?;
            if self.pack_words(&image) != Some(image_key) {
                return Err(fault("which does not fit its shape".into()));
            } else if image.is_goal(self.cx) != state.is_goal(self.cx) {
                return Err(fault("but only one of them is a goal".into()));
            } else if self.class_words(&image) != least {
                return Err(fault("whose images are others: the symmetries lack some of their combinations".into()));
            }
            let keyed = |(next, cost): (S, u64)| (self.pack_words(&next), cost, next);
            let mut unmatched = Vec::from_iter(self.inspector.children(&image).into_iter().map(keyed));
            for ((child, cost), images) in children.iter().zip(&images_of_children) {
                match unmatched.iter().position(|(next, price, _)| next.as_ref() == images.get(number) && price == cost)
                {
                    Some(place) => drop(unmatched.swap_remove(place)),
                    None => {
                        return Err(fault(format!(
                            "but does not map the moves of one to those of the other: the move to {child:?} has no image"
                        )));
                    }
                }
            }
            if let Some((_, _, next)) = unmatched.first() {
                return Err(fault(format!(
                    "but does not map the moves of one to those of the other: only the image has a move to {next:?}"
                )));
            }
        }
        self.confirm()
    }

    /// Tests a state for an engine that knows nothing of symmetries. A mistake is noted.
    #[cold]
    #[inline(never)]
    pub(crate) fn passes(&self, state: &S) -> bool {
        let verified = self.verify(state);
        match &verified {
            Ok(()) => self.watch.note_test(),
            Err(stop) => self.note_mistake(stop.clone()),
        }
        verified.is_ok()
    }
}

impl<S: SearchState> Inspector<'_, S> {
    /// Tests the canonical forms of a state and of its successors. A search visits only states that are their own form.
    pub(crate) fn canonical_forms(&self, state: &S, form_of: &dyn Fn(&S) -> S, watch: &ClassWatch) -> Result<(), Stop> {
        let with_form = |state: S| Some((form_of(&state), state)).filter(|(form, state)| form != state);
        let mut changed = Vec::from_iter(self.children(state).into_iter().filter_map(|(child, _)| with_form(child)));
        if !watch.takes_all_images {
            Dice(hash_of(state)).thin(&mut changed, MOST_FORMS);
        }
        changed.extend(with_form(state.clone()));
        changed.iter().try_for_each(|(form, state)| self.same_class(state, form, form_of))
    }

    fn same_class(&self, state: &S, form: &S, form_of: &dyn Fn(&S) -> S) -> Result<(), Stop> {
        let fault = |what: String| {
            let [state, form] = [state, form].map(|state| self.shown(state));
            Stop::broken(
                format!("the canonical form of a symmetry maps {state} to {form}, but {what}"),
                "it must give the same state for all states of a class, and keep every move, its cost and the goal",
            )
        };
        if state.is_goal(self.cx) != form.is_goal(self.cx) {
            return Err(fault("only one of them is a goal".into()));
        }
        let classes =
            |state: &S| Vec::from_iter(self.children(state).iter().map(|(child, cost)| (form_of(child), *cost)));
        let mut unmatched = classes(form);
        let mut lone = None;
        for class in classes(state) {
            match unmatched.iter().position(|other| *other == class) {
                Some(place) => drop(unmatched.swap_remove(place)),
                None => lone = lone.or(Some(class)),
            }
        }
        lone.or(unmatched.pop()).map_or(Ok(()), |(next, cost)| {
            Err(fault(format!("only one of them has a move of cost {cost} to the class of {}", self.shown(&next))))
        })
    }
}

/// Watches the engines that run on classes.
pub(crate) struct ClassWatch {
    sampler: KeySampler,
    takes_all_images: bool,
}

impl ClassWatch {
    pub(crate) fn new(budget: &Budget) -> Self {
        ClassWatch { sampler: KeySampler::new(budget.first_tests()), takes_all_images: budget.verifies_all() }
    }

    /// Whether the class of this digest is in the sample.
    #[inline(always)]
    pub(crate) fn picks(&self, digest: u64) -> bool {
        Threshold::of_key(digest) <= self.sampler.threshold()
    }

    pub(crate) fn note_test(&self) {
        self.sampler.note_test();
    }
}
