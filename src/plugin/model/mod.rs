//! A case's models with their capabilities, for the commands that look at the rules rather than the answer.

mod coverage;
mod search;
mod simulation;

use std::any::Any;

pub(crate) use coverage::{Coverage, Subject};
pub use search::SearchModel;
use search::{AnySearch, Method};
pub(crate) use search::{Draw, SearchRules};
pub use simulation::SimulationModel;

use super::Film;
use crate::base::{Budget, Reason, Stop};
use crate::kit::Picture;
use crate::search::{Counting, has_work_folder};

/// A census tells its layers to the budget's listener, and gives one of the farthest states.
type Counter<'a> = Box<dyn Fn(&Budget) -> Result<Picture, Stop> + 'a>;
/// Counts positions, or their classes.
type GameCounter<'a> = Box<dyn Fn(bool, &Budget) -> Result<[u64; 3], Stop> + 'a>;
type OwnReplay<'a> = Box<dyn Fn(&dyn Any, &mut Film) + 'a>;

/// A test of a declaration, which gives the number of states or cases that it has seen.
struct Check<'a> {
    subject: Subject,
    test: Box<dyn Fn() -> Result<u64, Stop> + 'a>,
    /// Whether it is as quick on an input of real size.
    takes_any_size: bool,
}

/// What a census gives at its end.
pub(crate) enum Counted {
    /// One of the farthest states.
    Layers(Picture),
    /// The positions of a game that are won, drawn and lost.
    Game([u64; 3]),
}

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
    step_names: Option<&'a (dyn Any + Send + Sync)>,
    searches: Vec<Box<dyn AnySearch + 'a>>,
    /// The census of a model that is no search, with the name of its engine.
    counter: Option<(&'static str, Counter<'a>)>,
    game_counter: Option<GameCounter<'a>>,
    checks: Vec<Check<'a>>,
    /// The replay of a first model that is no search, which is shown the answer.
    own_replay: Option<OwnReplay<'a>>,
}

impl<'a> Model<'a> {
    pub(crate) fn new(step_names: Option<&'a (dyn Any + Send + Sync)>) -> Self {
        Model {
            step_names,
            searches: Vec::new(),
            counter: None,
            game_counter: None,
            checks: Vec::new(),
            own_replay: None,
        }
    }

    /// The names of moves or events of this type, if [`plugin!`](crate::plugin!) has found that they have some.
    pub(crate) fn names<T: 'static>(&self) -> Option<fn(&T) -> String> {
        self.step_names?.downcast_ref().copied()
    }

    /// Adds a test of a declaration.
    pub(crate) fn check(&mut self, subject: impl Into<Subject>, test: impl Fn() -> Result<u64, Stop> + 'a) {
        self.checks.push(Check { subject: subject.into(), test: Box::new(test), takes_any_size: false });
    }

    /// Adds one that is run on inputs of real size too.
    pub(crate) fn check_at_any_size(&mut self, subject: &str, test: impl Fn() -> Result<u64, Stop> + 'a) {
        self.checks.push(Check { subject: subject.into(), test: Box::new(test), takes_any_size: true });
    }

    pub(crate) fn count_by(&mut self, engine: &'static str, count: impl Fn(&Budget) -> Result<Picture, Stop> + 'a) {
        self.counter = Some((engine, Box::new(count)));
    }

    /// Leaves no census engine but one that says which cases it takes.
    pub(crate) fn refuse_census(&mut self, capacity: &'static str) {
        self.count_by("none", move |_| Err(Stop::capacity(format!("a census takes {capacity}"))));
    }

    pub(crate) fn count_game_by(&mut self, count: impl Fn(bool, &Budget) -> Result<[u64; 3], Stop> + 'a) {
        self.game_counter = Some(Box::new(count));
    }

    pub(crate) fn replay_by(&mut self, replay: impl Fn(&dyn Any, &mut Film) + 'a) {
        self.own_replay = Some(Box::new(replay));
    }

    /// Fails with the first false declaration. A large input gets only the tests that take any size.
    pub(crate) fn run_checks(&self, coverage: &mut Coverage, is_large: bool, budget: &Budget) -> Result<(), String> {
        self.searches.iter().filter(|_| !is_large).try_for_each(|search| search.check(coverage, budget))?;
        let mut due = self.checks.iter().filter(|check| check.takes_any_size || !is_large);
        due.try_for_each(|check| coverage.add(&check.subject, (check.test)()))
    }

    /// Adds to a film what the plugin's own replay does not give: frames if it has none, and the states per depth.
    pub(crate) fn complete(&self, answer: &dyn Any, film: &mut Film, budget: &Budget) {
        for search in &self.searches {
            if film.last.is_none() {
                search.play(answer, film);
            }
        }
        match (&self.own_replay, self.searches.first()) {
            _ if film.last.is_some() => {}
            (Some(replay), _) => replay(answer, film),
            (None, Some(search)) => search.play_plain_search(film, &budget.allowing(2_000_000)),
            (None, None) => {}
        }
        if film.has_frames() {
            if film.last.is_none() {
                film.steps(0, |_| Picture::text("there is nothing to draw"));
            }
            let layers = |search: &dyn AnySearch| search.layers(film.length.min(2000), &budget.allowing(200_000));
            film.depths = self.searches.first().map_or(Vec::new(), |search| layers(&**search));
        }
    }

    /// The census by the best engine that fits; `None` without a model.
    pub(crate) fn census(&self, counts_classes: bool, budget: &Budget) -> Option<Result<Counted, Stop>> {
        let counting = if counts_classes { Counting::Classes } else { Counting::States };
        match &self.game_counter {
            Some(count) => Some(count(counts_classes, budget).map(Counted::Game)),
            None => Some(self.census_by_layers(counting, budget)?.map(Counted::Layers)),
        }
    }

    pub(crate) fn is_game(&self) -> bool {
        self.game_counter.is_some()
    }

    /// The first search model that has this census.
    fn first_with(&self, method: Method) -> Option<(&dyn AnySearch, Method)> {
        self.searches.iter().find(|search| search.has(method)).map(|search| (&**search, method))
    }

    fn census_by_layers(&self, counting: Counting, budget: &Budget) -> Option<Result<Picture, Stop>> {
        let count = |(search, method): (&dyn AnySearch, Method)| {
            budget.note("engine", || method.words().to_string());
            search.census(method, counting, budget)
        };
        let shaped = self.first_with(Method::Shaped);
        let on_disk = shaped.or_else(|| self.first_with(Method::RanksOnDisk));
        if has_work_folder(budget) {
            let why = "only a model with a shape of up to 1023 bits, or with an unrank, can keep its census in a folder; this one has neither";
            return Some(on_disk.map_or_else(|| Err(Stop::new(Reason::WorkFolder(why.to_string()))), count));
        } else if let Some(shaped) = shaped
            .or_else(|| self.first_with(Method::TooWide))
            .or_else(|| self.first_with(Method::Canonical))
            .filter(|_| counting == Counting::Classes)
        {
            return Some(count(shaped));
        }
        let Some(search) = self.searches.first() else {
            let (engine, count) = self.counter.as_ref()?;
            budget.note("engine", || engine.to_string());
            return Some(count(budget));
        };
        let mut refusal = None;
        for method in Method::BY_PREFERENCE.into_iter().filter(|&method| search.has(method)) {
            match count((&**search, method)) {
                // A table that is refused outright may be far larger than the part of it that can be reached.
                Err(stop)
                    if budget.states() == 0
                        && (stop.lacks_memory() || matches!(stop.reason(), Reason::Capacity(_))) =>
                {
                    refusal = Some(Err(stop))
                }
                Err(stop) if stop.lacks_memory() => {
                    let needs = if on_disk.is_some() { "" } else { "for a model with a shape, " };
                    return Some(Err(stop.advising(format!("{needs}`--work DIR` keeps the layers on disk"))));
                }
                result => return Some(result),
            }
        }
        refusal
    }
}
