//! A case's models with their capabilities, for the commands that look at the rules rather than the answer.

mod search;
mod simulation;

use std::any::Any;

pub(crate) use search::Draw;
pub use search::SearchModel;
pub use simulation::SimulationModel;

use super::Film;
use crate::base::{Budget, Reason, Stop};
use crate::kit::Picture;

/// A census tells its layers to the budget's listener, and gives one of the farthest states.
type Counter<'a, T = Picture> = Box<dyn Fn(&Budget) -> Result<T, Stop> + 'a>;
/// Gives the promise that a model breaks, or else the one that could not be tested.
type Check<'a> = Box<dyn Fn(&Budget) -> Result<Option<String>, String> + 'a>;
type AnswerReplay<'a> = Box<dyn Fn(&dyn Any, &mut Film) + 'a>;
type OwnReplay<'a> = Box<dyn Fn(&mut Film, &Budget) + 'a>;
type Layers<'a> = Box<dyn Fn(u64, &Budget) -> Vec<u64> + 'a>;

/// What a census gives at its end.
pub(crate) enum Counted {
    /// One of the farthest states.
    Layers(Picture),
    /// The positions of a game that are won, drawn and lost.
    Game([u64; 3]),
}

const SHAPED_CENSUS: &str = "packed (the model has a shape)";

/// What [`Problem::model`](super::Problem::model) declares a case's models to.
///
/// `census` counts the states of the first search model, and `check` tests every capability that is declared.
/// `trace` and `--explain` play the answer if it is the [`Outcome`](crate::Outcome) or the
/// [`BestSequence`](crate::search::BestSequence) of a search model, and else run the first model themselves.
///
/// ```
/// use statewalk::kit::Picture;
/// use statewalk::{Model, SearchState, Unit};
///
/// #[derive(Clone, Debug, PartialEq, Eq, Hash)]
/// struct Floor(u32);
///
/// impl SearchState for Floor {
///     type Context = u32; // the floor to reach
///     type Move = &'static str;
///     type Cost = Unit;
///     fn successors(&self, _: &u32, mut emit: impl FnMut(&'static str, Floor, Unit)) {
///         emit("up", Floor((self.0 + 1).min(100)), Unit);
///     }
///     fn is_goal(&self, wanted: &u32) -> bool { self.0 == *wanted }
/// }
///
/// fn model<'a>(wanted: &'a u32, model: &mut Model<'a>) {
///     let floors_left = |floor: &Floor, wanted: &u32| wanted.saturating_sub(floor.0).into();
///     model.search(Floor(0), wanted).heuristic(floors_left).draw(|floor| Picture::text(floor.0));
/// }
/// ```
pub struct Model<'a> {
    searches: usize,
    /// Whether the census is to count classes under the symmetries, rather than states.
    pub(crate) counts_classes: bool,
    /// The census of the first model that has a shape. No other can count classes, or use a work folder.
    shaped_counter: Option<Counter<'a>>,
    game_counter: Option<Counter<'a, [u64; 3]>>,
    /// The census engines, the most preferred last.
    counters: Vec<(&'static str, Counter<'a>)>,
    pub(crate) checks: Vec<Check<'a>>,
    /// For each search model: plays an answer if it is one of its own.
    answer_replays: Vec<AnswerReplay<'a>>,
    /// Runs the first model, whatever the answer is.
    own_replay: Option<OwnReplay<'a>>,
    /// The sizes of the first search model's layers, down to a depth.
    layers: Option<Layers<'a>>,
}

impl<'a> Model<'a> {
    pub(crate) fn new() -> Self {
        Model {
            searches: 0,
            counts_classes: false,
            shaped_counter: None,
            game_counter: None,
            counters: Vec::new(),
            checks: Vec::new(),
            answer_replays: Vec::new(),
            own_replay: None,
            layers: None,
        }
    }

    /// Adds a test of a promise.
    pub(crate) fn check(&mut self, check: impl Fn() -> Result<(), String> + 'a) {
        self.checks.push(Box::new(move |_| check().map(|()| None)));
    }

    /// Adds a census engine, which is preferred to the earlier ones.
    pub(crate) fn count_by(&mut self, engine: &'static str, count: impl Fn(&Budget) -> Result<Picture, Stop> + 'a) {
        self.counters.push((engine, Box::new(count)));
    }

    /// Leaves no census engine but one that says which cases it takes.
    pub(crate) fn refuse_census(&mut self, capacity: &'static str) {
        self.counters.clear();
        self.count_by("none", move |_| Err(Stop::capacity(format!("a census takes {capacity}"))));
    }

    pub(crate) fn count_game_by(&mut self, count: impl Fn(&Budget) -> Result<[u64; 3], Stop> + 'a) {
        self.game_counter = Some(Box::new(count));
    }

    /// Adds the replay for answers of this type.
    pub(crate) fn replay_answers<A: 'static>(&mut self, replay: impl Fn(&A, &mut Film) + 'a) {
        self.answer_replays.push(Box::new(move |answer, film| {
            if let Some(answer) = answer.downcast_ref() {
                replay(answer, film);
            }
        }));
    }

    /// Adds to a film what the plugin's own replay does not give: frames if it has none, and the states per depth.
    pub(crate) fn complete(&self, answer: &dyn Any, film: &mut Film, budget: &Budget) {
        for replay in &self.answer_replays {
            if film.last.is_none() {
                replay(answer, film);
            }
        }
        if let Some(replay) = self.own_replay.as_ref().filter(|_| film.last.is_none()) {
            replay(film, &budget.allowing(2_000_000));
        }
        if film.has_frames() {
            if film.last.is_none() {
                film.steps(0, |_| Picture::text("there is nothing to draw"));
            }
            film.depths = self
                .layers
                .as_ref()
                .map_or(Vec::new(), |layers| layers(film.length.min(2000), &budget.allowing(200_000)));
        }
    }

    /// The census by the best engine that fits; `None` without a model.
    pub(crate) fn census(&self, budget: &Budget) -> Option<Result<Counted, Stop>> {
        match &self.game_counter {
            Some(count) => Some(count(budget).map(Counted::Game)),
            None => Some(self.census_by_layers(budget)?.map(Counted::Layers)),
        }
    }

    pub(crate) fn is_game(&self) -> bool {
        self.game_counter.is_some()
    }

    fn census_by_layers(&self, budget: &Budget) -> Option<Result<Picture, Stop>> {
        match &self.shaped_counter {
            Some(count) if self.counts_classes || budget.has_work_folder() => {
                budget.note("engine", || SHAPED_CENSUS.to_string());
                return Some(count(budget));
            }
            None if budget.has_work_folder() => {
                let why =
                    "only a model with a shape of up to 127 bits can keep its census in a folder; this one has none";
                return Some(Err(Stop::new(Reason::WorkFolder(why.to_string()))));
            }
            _ => {}
        }
        let mut refusal = None;
        for (engine, count) in self.counters.iter().rev() {
            budget.note("engine", || engine.to_string());
            match count(budget) {
                // A table that is refused outright may be far larger than the part of it that can be reached.
                Err(stop)
                    if budget.states() == 0
                        && (stop.lacks_memory() || matches!(stop.reason(), Reason::Capacity(_))) =>
                {
                    refusal = Some(Err(stop))
                }
                Err(stop) if stop.lacks_memory() => {
                    let needs = if self.shaped_counter.is_some() { "" } else { "for a model with a shape, " };
                    return Some(Err(stop.advising(format!("{needs}`--work DIR` keeps the layers on disk"))));
                }
                result => return Some(result),
            }
        }
        refusal
    }
}
