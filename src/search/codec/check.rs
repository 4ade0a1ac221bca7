//! Tests of a shape and its symmetries on a sample of the states. Each error names the state that shows the mistake.

use super::{Codec, Moves, Shaped, Space};
use crate::base::{Budget, HashMap, Reason, Stop};
use crate::search::check::{moves, sample};

fn message_of(stop: Stop) -> String {
    if let Reason::Model(mistake) = stop.reason() { mistake.clone() } else { stop.to_string() }
}

pub(crate) fn shape<S: Shaped>(starts: &[S], cx: &S::Context) -> Result<(), String> {
    let space = match Space::<S>::new(cx, &Budget::unlimited()) {
        Err(stop) if stop.is_limit() => return Ok(()),
        space => space.map_err(message_of)?,
    };
    let states = sample(starts, cx).0;
    for state in &states {
        space.pack::<u128>(state);
    }
    space.confirm().map_err(message_of)?;
    let symmetries = states.first().and_then(|state| space.pack(state)).map_or(0, |key| space.images(key).len());
    states.iter().take(20_000 / symmetries.max(1) + 1).try_for_each(|state| symmetry(&space, state))?;
    starts.first().map_or(Ok(()), |start| layers(start, cx))
}

fn symmetry<S: Shaped>(space: &Space<S>, state: &S) -> Result<(), String> {
    let images_of = |state: &S| space.pack(state).map_or(Vec::new(), |key| space.images(key));
    let images = images_of(state);
    let children = Vec::from_iter(moves(state, space.cx).into_iter().map(|(_, child, cost)| (images_of(&child), cost)));
    for (number, &key) in images.iter().enumerate() {
        let image = space.unpack(key);
        let mapping = format!("a symmetry maps {state:?} to {image:?}");
        if space.pack(&image) != Some(key) {
            return Err(format!("{mapping}, which does not fit its shape"));
        } else if image.is_goal(space.cx) != state.is_goal(space.cx) {
            return Err(format!("{mapping}, but only one of them is a goal"));
        } else if space.class_key::<u128>(&image) != space.class_key(state) {
            return Err(format!("{mapping}, whose images are others: the symmetries lack some of their combinations"));
        }
        let mut mapped = Vec::from_iter(children.iter().map(|(images, cost)| (images.get(number).copied(), *cost)));
        let mut own = Vec::from_iter(moves(&image, space.cx).iter().map(|(_, child, cost)| (space.pack(child), *cost)));
        mapped.sort_unstable();
        own.sort_unstable();
        space.confirm().map_err(message_of)?;
        if mapped != own {
            return Err(format!("{mapping}, but does not map the moves of one to those of the other"));
        }
    }
    Ok(())
}

/// Tests what [`Shaped::MOVES`] promises.
fn layers<S: Shaped>(start: &S, cx: &S::Context) -> Result<(), String> {
    let mut depths: HashMap<S, usize> = HashMap::default();
    // A sample lists its states layer by layer.
    for state in sample(std::slice::from_ref(start), cx).0 {
        let depth = *depths.entry(state.clone()).or_insert(0);
        for (_, child, cost) in moves(&state, cx) {
            let is_undone = || moves(&child, cx).iter().any(|(_, back, price)| *back == state && *price == cost);
            if S::MOVES == Moves::Undoable && !is_undone() {
                return Err(format!(
                    "the moves are not `Undoable`: none of cost {cost} leads from {child:?} back to {state:?}"
                ));
            } else if S::MOVES == Moves::Onward && *depths.entry(child.clone()).or_insert(depth + 1) != depth + 1 {
                return Err(format!(
                    "the moves are not `Onward`: {state:?} leads to {child:?}, which is no farther from the start"
                ));
            }
        }
    }
    Ok(())
}
