//! Every model of steps as the engines see it.

use std::fmt::Debug;
use std::hash::Hash;

use super::{Gain, LayeredDp, Mask, MaskDp};
use crate::base::Stop;
use crate::kit::low_bits;

/// A [`LayeredDp`] that threads need not be able to share, and whose transitions may show a mistake.
pub(crate) trait Walk {
    type State: Clone + Eq + Hash + Debug;

    fn steps(&self) -> usize;

    fn start(&self) -> Self::State;

    fn transitions(&self, step: usize, from: &Self::State, emit: impl FnMut(Self::State, Gain)) -> Result<(), Stop>;

    fn accepts(&self, last: &Self::State) -> bool;
}

pub(crate) struct Layered<'a, M>(pub(crate) &'a M);

impl<M: LayeredDp> Walk for Layered<'_, M> {
    type State = M::State;

    fn steps(&self) -> usize {
        self.0.steps()
    }

    fn start(&self) -> M::State {
        self.0.start()
    }

    #[inline(always)]
    fn transitions(&self, step: usize, from: &M::State, emit: impl FnMut(M::State, Gain)) -> Result<(), Stop> {
        self.0.transitions(step, from, emit);
        Ok(())
    }

    fn accepts(&self, last: &M::State) -> bool {
        self.0.accepts(last)
    }
}

pub(crate) struct Masked<'a, M>(pub(crate) &'a M);

impl<M: MaskDp> Walk for Masked<'_, M> {
    type State = Mask;

    fn steps(&self) -> usize {
        self.0.steps()
    }

    fn start(&self) -> Mask {
        0
    }

    #[inline(always)]
    fn transitions(&self, step: usize, &from: &Mask, mut emit: impl FnMut(Mask, Gain)) -> Result<(), Stop> {
        let forbidden = self.0.forbidden(step);
        let refused = forbidden | outside(self.0);
        let mut stray = None;
        self.0.transitions(step, from, |to, gain| {
            if to & refused == 0 {
                emit(to, gain);
            } else if to & forbidden == 0 {
                stray = Some(to);
            }
        });
        stray.map_or(Ok(()), |mask| Err(mask_too_wide(mask, self.0.bits())))
    }

    fn accepts(&self, &last: &Mask) -> bool {
        self.0.accepts(last)
    }
}

#[cold]
pub(crate) fn mask_too_wide(mask: Mask, bits: u32) -> Stop {
    Stop::model(format!("a transition leads to the mask {mask:#b}, which does not fit in {bits} bits"))
}

/// The bits that no mask of the model may have.
#[inline]
pub(crate) fn outside(model: &impl MaskDp) -> Mask {
    !low_bits(model.bits() as usize)
}
