//! A periodic model's forbidden bits as data.

use std::collections::BTreeMap;

use crate::dp::Mask;

/// The [forbidden](crate::MaskDp::forbidden) bits of every step: a part that repeats, and the steps that differ.
///
/// ```
/// use statewalk::dp::Forbidden;
///
/// let holes = Forbidden::repeating([0b00, 0b01]).except(1_000_000_000_000, 0b11);
/// assert_eq!([holes.at(6), holes.at(7), holes.at(1_000_000_000_000)], [0b00, 0b01, 0b11]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Forbidden {
    pub(crate) repeating: Vec<Mask>,
    pub(crate) exceptions: BTreeMap<usize, Mask>,
}

impl Forbidden {
    /// No bit in any step.
    pub fn none() -> Self {
        Forbidden::default()
    }

    /// These bits in the first steps, and so on again and again. Their number must divide the model's period.
    pub fn repeating(masks: impl IntoIterator<Item = Mask>) -> Self {
        Forbidden { repeating: Vec::from_iter(masks), exceptions: BTreeMap::new() }
    }

    /// The same, but this step forbids just these bits.
    pub fn except(mut self, step: usize, bits: Mask) -> Self {
        self.exceptions.insert(step, bits);
        self
    }

    /// The bits of one step.
    pub fn at(&self, step: usize) -> Mask {
        self.exceptions.get(&step).copied().unwrap_or_else(|| self.usually_at(step))
    }

    pub(crate) fn usually_at(&self, step: usize) -> Mask {
        step.checked_rem(self.repeating.len()).map_or(0, |phase| self.repeating[phase])
    }
}
