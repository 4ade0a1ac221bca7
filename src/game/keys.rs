//! What an engine remembers a position by: itself, or the least key or the rank of its class.

use std::hash::Hash;

use super::{GameState, ShapedGame, verify};
use crate::base::Stop;
use crate::search::codec::{Codec, Space};

pub(super) trait Keys<G> {
    type Key: Clone + Eq + Hash;

    fn key(&self, position: &G) -> Result<Self::Key, Stop>;

    /// Is shown each position whose moves are weighed.
    #[inline(always)]
    fn visit(&self, _position: &G) -> Result<(), Stop> {
        Ok(())
    }

    /// The positions that a key stands for.
    fn members(&self, _key: &Self::Key) -> u64 {
        1
    }
}

pub(super) struct Whole;

impl<G: GameState> Keys<G> for Whole {
    type Key = G;

    #[inline(always)]
    fn key(&self, position: &G) -> Result<G, Stop> {
        Ok(position.clone())
    }
}

#[cold]
pub(super) fn misfit<G: ShapedGame>(space: &Space<G>) -> Stop {
    space.confirm().err().unwrap_or_else(|| Stop::model("a position does not fit its shape"))
}

pub(super) struct Classes<'s, 'a, G: ShapedGame>(pub(super) &'s Space<'a, G>);

impl<G: ShapedGame> Keys<G> for Classes<'_, '_, G> {
    /// A `u128` would be aligned to sixteen bytes, and so waste eight beside a value.
    type Key = [u8; 16];

    #[inline(always)]
    fn key(&self, position: &G) -> Result<[u8; 16], Stop> {
        self.0.class_key(position).map(u128::to_le_bytes).ok_or_else(|| misfit(self.0))
    }

    #[inline(always)]
    fn visit(&self, position: &G) -> Result<(), Stop> {
        verify::visit(self.0, position)
    }

    fn members(&self, key: &[u8; 16]) -> u64 {
        self.0.members(&[u128::from_le_bytes(*key)])
    }
}

pub(super) struct Ranks<'s, 'a, G: ShapedGame>(pub(super) &'s Space<'a, G>);

impl<G: ShapedGame> Keys<G> for Ranks<'_, '_, G> {
    type Key = usize;

    #[inline(always)]
    fn key(&self, position: &G) -> Result<usize, Stop> {
        self.0.class_rank(position).map(|rank| rank as usize).ok_or_else(|| misfit(self.0))
    }

    #[inline(always)]
    fn visit(&self, position: &G) -> Result<(), Stop> {
        verify::visit(self.0, position)
    }
}
