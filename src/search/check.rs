//! What `check` does with a search model: the [tests of a run](super::verify), on all states near a few seeds.
//!
//! Each function gives the number of states that it has tested.

use super::codec::{Codec, Moves, Shaped, Space};
use super::verify::{Guidance, Inspector, RankWatch};
use super::{Counting, Heuristic, Rank, SearchState};
use crate::base::{Budget, Reason, Stop};
use crate::store::Store;

const STATES_PER_SEED: usize = 1500;

/// A heuristic's test looks at two layers beyond each state.
const GUIDED_STATES_PER_SEED: usize = 200;

/// It keeps short the plain search that a heuristic's answer is held against.
const CHECKED_BYTES: u64 = 1 << 18;

/// The states nearest to each seed.
fn sample<S: SearchState>(seeds: &[S], inspector: Inspector<S>, per_seed: usize) -> Result<Vec<S>, Stop> {
    let budget = Budget::unlimited();
    let mut store = Store::new(&budget);
    for seed in seeds {
        let mut next = store.states().len();
        let enough = next + per_seed;
        store.insert(seed.clone())?;
        while next < store.states().len() && store.states().len() < enough {
            for (child, _) in inspector.children(&store.states()[next]) {
                store.insert(child)?;
            }
            next += 1;
        }
    }
    Ok(store.into_states())
}

pub(crate) fn each_near<S: SearchState>(
    seeds: &[S],
    inspector: Inspector<S>,
    test: &mut dyn FnMut(&S) -> Result<(), Stop>,
) -> Result<u64, Stop> {
    let states = sample(seeds, inspector, STATES_PER_SEED)?;
    states.iter().try_for_each(test).map(|()| states.len() as u64)
}

pub(crate) fn determinism<S: SearchState>(seeds: &[S], inspector: Inspector<S>) -> Result<u64, Stop> {
    each_near(seeds, inspector, &mut |state| {
        if inspector.children(state) == inspector.children(state) {
            return Ok(());
        }
        let finding = format!("`successors` is not deterministic: two calls differ on {}", inspector.shown(state));
        Err(Stop::broken(finding, "emit the same moves in the same order, and so not from a `HashSet`"))
    })
}

pub(crate) fn rank<S: Rank>(seeds: &[S], inspector: Inspector<S>) -> Result<u64, Stop> {
    let budget = Budget::unlimited();
    let mut watch = RankWatch::new(inspector, &budget);
    each_near(seeds, inspector, &mut |state| watch.meet(state))
}

/// Tests the shape and its symmetries.
pub(crate) fn shape<S: Shaped>(seeds: &[S], inspector: Inspector<S>) -> Result<u64, Stop> {
    let space = Space::of(inspector, &Budget::unlimited())?;
    let states = sample(seeds, inspector, STATES_PER_SEED)?;
    for state in &states {
        space.pack_words(state);
    }
    space.confirm()?;
    let symmetries = space.pack_words(&states[0]).map_or(0, |key| space.images(&key, 0).len());
    let tested = &states[..states.len().min(4000 / symmetries.max(1) + 1)];
    tested.iter().try_for_each(|state| space.verify_symmetry(state)).map(|()| tested.len() as u64)
}

/// A run's result, but that it may end at its limits.
fn cut_short<T>(result: Result<T, Stop>) -> Result<(), Stop> {
    match result {
        Err(stop) if !matches!(stop.reason(), Reason::States { .. } | Reason::Memory { .. }) => Err(stop),
        _ => Ok(()),
    }
}

/// Tests [`Shaped::MOVES`].
pub(crate) fn moves<S: Shaped>(seeds: &[S], inspector: Inspector<S>) -> Result<u64, Stop>
where
    S::Context: Sync,
{
    if S::MOVES == Moves::Undoable {
        return each_near(seeds, inspector, &mut |state| inspector.undoable(state));
    }
    let budget = Budget::unlimited().with_verify_all().with_states(STATES_PER_SEED as u64 / 4);
    cut_short(super::shaped_census(&seeds[..1], inspector, false, Counting::Classes, &budget)).map(|()| budget.states())
}

pub(crate) fn heuristic<S: SearchState>(
    seeds: &[S],
    inspector: Inspector<S>,
    heuristic: &impl Heuristic<S>,
) -> Result<u64, Stop> {
    let budget = Budget::unlimited().with_verify_all().with_states(GUIDED_STATES_PER_SEED as u64);
    let mut guidance = Guidance::new(inspector, heuristic, &budget);
    let states = sample(seeds, inspector, GUIDED_STATES_PER_SEED)?;
    states.iter().try_for_each(|state| guidance.test_alone(state))?;
    guidance.probe_suspects(&budget)?;
    // A search hands the memo on from update to update, so that a slow drift shows too.
    cut_short(super::hash_guided(seeds[..1].to_vec(), inspector, heuristic, &budget.with_memory(CHECKED_BYTES)))?;
    Ok(states.len() as u64)
}
