//! Symmetries.

use crate::base::sampling::{Dice, KeySampler, Threshold};
use crate::base::{Budget, Stop, hash_of};
use crate::search::codec::{Codec, Shaped, Space};

/// Of a larger group, each state is tested under so many of the symmetries.
const MOST_IMAGES: usize = 8;

const REMEDY: &str = "declare only the symmetries that keep every move, its cost and the goal";

impl<S: Shaped> Space<'_, S> {
    /// A key's images that are to be tested, each with the number of its symmetry.
    pub(crate) fn tested_images(&self, key: u128) -> Vec<(usize, u128)> {
        let mut images = Vec::from_iter(self.images(key).into_iter().enumerate());
        if images.len() > MOST_IMAGES && !self.watch.takes_all_images {
            Dice(hash_of(&key)).thin(&mut images, MOST_IMAGES);
        }
        images
    }

    /// Tests that a state's images have its goal, and the images of its moves.
    pub(crate) fn verify_symmetry(&self, state: &S) -> Result<(), Stop> {
        let Some(key) = self.pack(state).filter(|_| self.is_symmetric()) else { return self.confirm() };
        let least = self.class_key::<u128>(state);
        let children = self.inspector.children(state);
        let images_of = |(child, _): &(S, u64)| self.pack(child).map_or(Vec::new(), |key| self.images(key));
        let images_of_children = Vec::from_iter(children.iter().map(images_of));
        for (number, image_key) in self.tested_images(key) {
            let image = self.unpack(image_key);
            let fault = |what: String| Stop::broken(format!("a symmetry maps {state:?} to {image:?}, {what}"), REMEDY);
            self.confirm()?;
            if self.pack(&image) != Some(image_key) {
                return Err(fault("which does not fit its shape".into()));
            } else if image.is_goal(self.cx) != state.is_goal(self.cx) {
                return Err(fault("but only one of them is a goal".into()));
            } else if self.class_key(&image) != least {
                return Err(fault("whose images are others: the symmetries lack some of their combinations".into()));
            }
            let mut unmatched = self.inspector.children(&image);
            for ((child, cost), images) in children.iter().zip(&images_of_children) {
                let wanted = images.get(number).map(|&key| self.unpack(key));
                match unmatched.iter().position(|(next, price)| Some(next) == wanted.as_ref() && price == cost) {
                    Some(place) => drop(unmatched.swap_remove(place)),
                    None => {
                        return Err(fault(format!(
                            "but does not map the moves of one to those of the other: the move to {child:?} has no image"
                        )));
                    }
                }
            }
            if let Some((next, _)) = unmatched.first() {
                return Err(fault(format!(
                    "but does not map the moves of one to those of the other: only the image has a move to {next:?}"
                )));
            }
        }
        self.confirm()
    }

    /// Tests a class, if it is in the sample, for an engine that knows nothing of symmetries. Once a mistake has been
    /// noted, this gives `false`.
    #[inline(always)]
    pub(crate) fn visit(&self, key: u128) -> bool {
        !self.watch.picks(key) || self.visit_surely(key)
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn visit_surely(&self, key: u128) -> bool {
        let verified = self.verify(&self.unpack(key));
        match &verified {
            Ok(()) => self.watch.note_test(),
            Err(stop) => self.note_mistake(stop.clone()),
        }
        verified.is_ok()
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

    #[inline(always)]
    pub(crate) fn picks(&self, key: u128) -> bool {
        Threshold::of_key(key) <= self.sampler.threshold()
    }

    pub(crate) fn note_test(&self) {
        self.sampler.note_test();
    }
}
