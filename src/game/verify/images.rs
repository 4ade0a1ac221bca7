//! A game's symmetries, which must also keep the turns and the scores.

use super::moves;
use crate::base::{Stop, hash_of};
use crate::game::{ShapedGame, Turn};
use crate::search::codec::{Codec, Space};

pub(crate) fn symmetry<G: ShapedGame>(space: &Space<G>, position: &G) -> Result<(), Stop> {
    space.verify_symmetry(position)?;
    let Some(key) = space.pack_words(position).filter(|_| space.is_symmetric()) else { return Ok(()) };
    let outline = |position: &G| {
        let class = |(next, turn): (G, Turn)| (space.class_words(&next), turn.gain, turn.moves_again);
        let mut classes = Vec::from_iter(moves(position, space.cx).into_iter().map(class));
        classes.sort_unstable();
        (classes.is_empty().then(|| position.score(space.cx)), classes)
    };
    let own = outline(position);
    let images = space.tested_images(&key).into_iter().map(|(_, key)| space.unpack_words(&key));
    match images.chain(space.symmetry.canonical.map(|_| space.form_of(position))).find(|image| outline(image) != own) {
        Some(image) => Err(Stop::broken(
            format!("a symmetry maps {position:?} to {image:?}, whose moves, turns or score are others"),
            "declare only the symmetries that keep every move, its turn, its gain and the score",
        )),
        None => Ok(()),
    }
}

/// Is shown each position whose moves are weighed for its whole class.
#[inline(always)]
pub(crate) fn visit<G: ShapedGame>(space: &Space<G>, position: &G) -> Result<(), Stop> {
    if space.is_symmetric() && space.watch.picks(hash_of(position)) {
        space.watch.note_test();
        return symmetry(space, position);
    }
    Ok(())
}
