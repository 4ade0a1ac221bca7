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

pub(super) struct Classes<'s, 'a, G: ShapedGame>(&'s Space<'a, G>);

impl<'s, 'a, G: ShapedGame> Classes<'s, 'a, G> {
    pub(super) fn of(space: &'s Space<'a, G>) -> Result<Self, Stop> {
        if space.words() > 2 {
            Err(Stop::capacity("a position of this shape takes more than 128 bits"))
        } else {
            Ok(Classes(space))
        }
    }
}

impl<G: ShapedGame> Keys<G> for Classes<'_, '_, G> {
    type Key = [u64; 2];

    #[inline(always)]
    fn key(&self, position: &G) -> Result<[u64; 2], Stop> {
        let key = match self.0.words() {
            1 => self.0.class_key(position).map(|key| [key, 0]),
            _ => self.0.class_words(position).map(|key| [key[0], key[1]]),
        };
        key.ok_or_else(|| misfit(self.0))
    }

    #[inline(always)]
    fn visit(&self, position: &G) -> Result<(), Stop> {
        verify::visit(self.0, position)
    }

    fn members(&self, key: &[u64; 2]) -> u64 {
        self.0.members(&key[..self.0.words()])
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
