//! The stacking game in which every piece moves, and takes along the pieces above it.
//!
//! The input and all other rules are those of [`stacking_game`](super::stacking_game).

use statewalk::prelude::*;

use super::stacking_game::{INPUT, OUTPUT};

pub fn about() -> About {
    About::new("stacking-game-2", "The turn in which four pieces pile up, when every piece moves")
        .alias("17837")
        .format(INPUT, OUTPUT)
        .samples(samples!["endless", "long", "short"])
}
