//! Declaring a search model.

use std::any::Any;
use std::fmt::{Debug, Display};

use super::{Coverage, Model, Subject};
use crate::base::{Budget, Stop};
use crate::kit::Picture;
use crate::plugin::Film;
use crate::plugin::advice::advise_shape;
use crate::search::codec::nodes::Forms;
use crate::search::codec::{Canonical, Moves, OwnRanks, Shaped};
use crate::search::verify::Inspector;
use crate::search::{self, BestSequence, Census, Counting, Heuristic, Rank, Reversible, SearchState, Unrank, check};
use crate::shapes::{MOST_KEY_BITS, Shape};

/// Checks look around this many starts, and as many goals.
const SEEDS_OF_A_KIND: usize = 2;

/// A way to take the census of a search.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    Shaped,
    TwoBit,
    Bitset,
    Parallel,
    /// The model has a shape, but its keys are too wide.
    TooWide,
    Hashed,
    RanksOnDisk,
    /// It counts classes only.
    Canonical,
}

impl Method {
    pub(super) const BY_PREFERENCE: [Method; 6] =
        [Method::Shaped, Method::TwoBit, Method::Bitset, Method::Parallel, Method::TooWide, Method::Hashed];

    /// The engine, and why it is taken.
    pub(super) fn words(self) -> &'static str {
        match self {
            Method::Shaped => "packed (the model has a shape)",
            Method::TwoBit => "two-bit (the model has an unrank, and a large space)",
            Method::Bitset => "bitset-bfs (the model has a rank)",
            Method::Parallel => "parallel-bfs (the plan says so)",
            Method::TooWide => "hash-bfs (the shape is too large to rank or to pack)",
            Method::Hashed => "hash-bfs (the model has no rank, or its bits do not fit)",
            Method::Canonical => "class-bfs (the plan has a canonical form)",
            Method::RanksOnDisk => "packed (the model has an unrank)",
        }
    }
}

/// A search model without its types.
pub(super) trait AnySearch {
    fn has(&self, method: Method) -> bool;

    /// Tells the layers to the budget's listener, and gives one of the farthest states.
    fn census(&self, method: Method, counting: Counting, budget: &Budget) -> Result<Picture, Stop>;

    fn check(&self, coverage: &mut Coverage, budget: &Budget) -> Result<(), String>;

    /// The sizes of the layers, down to a depth.
    fn layers(&self, depth: u64, budget: &Budget) -> Vec<u64>;

    /// Plays an answer if it is one of its own.
    fn play(&self, answer: &dyn Any, film: &mut Film);

    fn play_plain_search(&self, film: &mut Film, budget: &Budget);
}

pub(crate) type Draw<'a, S> = Box<dyn Fn(&S) -> Picture + 'a>;

type Name<'a, S> = Box<dyn Fn(&<S as SearchState>::Move) -> String + 'a>;

type Count<'a, S> = fn(&SearchRules<'a, S>, Counting, &Budget) -> Result<Census<S>, Stop>;

/// Gives the number of states that it has tested.
type Check<'a, S> = Box<dyn Fn(&SearchRules<'a, S>, &Budget) -> Result<u64, Stop> + 'a>;

type TestOfState<'a, S> = Box<dyn Fn(&S) -> Result<(), Stop> + Sync + 'a>;

/// All that has been declared of a search model.
pub(crate) struct SearchRules<'a, S: SearchState> {
    starts: Vec<S>,
    cx: &'a S::Context,
    /// A few starts, and then a few goals: the states around which checks look.
    seeds: Vec<S>,
    is_undirected: bool,
    /// By [`Method`].
    counts: [Option<Count<'a, S>>; 8],
    checks: Vec<(Subject, Check<'a, S>)>,
    /// For a second model: the test against the first.
    further: Option<TestOfState<'a, S>>,
    pub(crate) draw: Option<Draw<'a, S>>,
    pub(crate) name: Option<Name<'a, S>>,
    canonical: Option<Canonical<S>>,
}

impl<'a, S: SearchState + Debug + 'a> SearchRules<'a, S> {
    /// A search from these starts, of which there must be one.
    pub(crate) fn new(starts: Vec<S>, cx: &'a S::Context) -> Self {
        let seeds = starts[..starts.len().min(SEEDS_OF_A_KIND)].to_vec();
        let mut rules = SearchRules {
            starts,
            cx,
            seeds,
            is_undirected: false,
            counts: [None; 8],
            checks: Vec::new(),
            further: None,
            draw: None,
            name: None,
            canonical: None,
        };
        rules.count_by(Method::Hashed, |rules, _, budget| {
            let census = search::hash_census_from(rules.starts.clone(), rules.cx, budget);
            if rules.counts.iter().flatten().count() == 1 {
                advise_shape(budget);
            }
            census
        });
        rules.check_from_starts("`successors`", check::determinism);
        rules
    }

    fn count_by(&mut self, method: Method, count: Count<'a, S>) {
        self.counts[method as usize] = Some(count);
    }

    fn inspector(&self) -> Inspector<'_, S> {
        Inspector { further: self.further.as_deref(), ..Inspector::showing(self.cx) }
    }

    fn first_starts(&self) -> &[S] {
        &self.starts[..self.starts.len().min(SEEDS_OF_A_KIND)]
    }

    /// Adds a test of a declaration that holds only for what the starts can reach.
    fn check_from_starts(&mut self, subject: &str, check: fn(&[S], Inspector<'a, S>) -> Result<u64, Stop>) {
        let test: Check<'a, S> = Box::new(move |rules, _| check(rules.first_starts(), Inspector::showing(rules.cx)));
        self.checks.push((subject.into(), test));
    }

    pub(crate) fn ranked(&mut self)
    where
        S: Rank,
    {
        self.count_by(Method::Bitset, |rules, _, budget| {
            search::bitset_census_from(&rules.starts, rules.inspector(), budget)
        });
        self.check_from_starts("`Rank`", check::rank);
    }

    pub(crate) fn unrankable(&mut self)
    where
        S: Unrank<Context: Sync>,
    {
        self.ranked();
        self.check_from_starts("`Unrank`", |starts, inspector| {
            check::each_near(starts, inspector, &mut |state| inspector.unrank(state))
        });
        if S::rank_count(self.cx) >= 1 << 22 {
            self.count_by(Method::TwoBit, |rules, _, budget| {
                search::two_bit_census_from(&rules.starts, rules.inspector(), budget)
            });
        }
        self.count_by(Method::RanksOnDisk, |rules, counting, budget| {
            search::census(
                &OwnRanks::new(rules.inspector()),
                &rules.starts,
                Moves::Any,
                rules.is_undirected,
                counting,
                budget,
            )
        });
    }

    pub(crate) fn shaped(&mut self)
    where
        S: Shaped<Context: Sync>,
    {
        let method = if S::shape(self.cx).bits() > MOST_KEY_BITS { Method::TooWide } else { Method::Shaped };
        self.check_from_starts("the shape and its symmetries", check::shape);
        if method == Method::Shaped && S::MOVES != Moves::Any {
            self.check_from_starts("`MOVES`", check::moves);
        }
        self.count_by(method, |rules, counting, budget| {
            if rules.counts[Method::TooWide as usize].is_some() && counting == Counting::States {
                return search::hash_census_from(rules.starts.clone(), rules.cx, budget);
            }
            search::shaped_census(&rules.starts, rules.inspector(), rules.is_undirected, counting, budget)
        });
    }

    fn forms(&self, budget: &Budget) -> Forms<'_, S> {
        Forms::new(self.inspector(), self.canonical.expect("the model has a canonical form"), budget)
    }

    pub(crate) fn canonical(&mut self, canonical: Canonical<S>) {
        self.canonical = Some(canonical);
        self.count_by(Method::Canonical, |rules, _, budget| {
            search::forms_census(&rules.forms(budget), &rules.starts, budget)
        });
        let test: Check<'a, S> = Box::new(|rules, budget| {
            let forms = rules.forms(budget);
            check::each_near(rules.first_starts(), rules.inspector(), &mut |state| forms.verify(state))
        });
        self.checks.push(("the canonical form".into(), test));
    }

    pub(crate) fn parallel(&mut self)
    where
        S: SearchState<Context: Sync> + Send + Sync,
    {
        self.count_by(Method::Parallel, |rules, _, budget| {
            search::parallel_census(rules.starts.clone(), rules.cx, budget)
        });
    }

    pub(crate) fn reversible(&mut self)
    where
        S: Reversible,
    {
        self.is_undirected = S::IS_UNDIRECTED;
        let most = self.starts.len().min(SEEDS_OF_A_KIND) + SEEDS_OF_A_KIND;
        S::goals(self.cx, |goal| {
            if self.seeds.len() < most {
                self.seeds.push(goal);
            }
        });
        let test: Check<'a, S> = Box::new(|rules, _| {
            let inspector = Inspector::<S>::showing(rules.cx);
            inspector.goals()?;
            check::each_near(&rules.seeds, inspector, &mut |state| inspector.reversal(state))
        });
        self.checks.push((if S::IS_UNDIRECTED { "`Undirected`" } else { "`Reversible`" }.into(), test));
    }

    /// The model is a second one, and `test` holds a state against the first.
    pub(crate) fn second(&mut self, test: TestOfState<'a, S>) {
        self.further = Some(test);
        let test: Check<'a, S> = Box::new(|rules, _| {
            let inspector = rules.inspector();
            check::each_near(rules.first_starts(), inspector, &mut |state| inspector.further(state))
        });
        self.checks.push(("`second_model`".into(), test));
    }

    /// A heuristic that may take work to build. Its name, if it has one, goes before a fault.
    pub(crate) fn guided<H: Heuristic<S>, B: std::borrow::Borrow<H>>(
        &mut self,
        name: &'static str,
        build: impl Fn(&Budget) -> Result<B, Stop> + 'a,
    ) {
        let test: Check<'a, S> = Box::new(move |rules, budget| {
            let checked = check::heuristic(&rules.seeds, Inspector::showing(rules.cx), build(budget)?.borrow());
            checked.map_err(|stop| stop.about(name))
        });
        let subject = if name.is_empty() { "the heuristic".to_string() } else { format!("the heuristic `{name}`") };
        self.checks.push((Subject::OfStates(subject), test));
    }

    fn picture(&self, state: &S) -> Picture {
        self.draw.as_ref().map_or_else(|| Picture::debug(state), |draw| draw(state))
    }
}

impl<S: SearchState + Debug + 'static> AnySearch for SearchRules<'_, S> {
    fn has(&self, method: Method) -> bool {
        self.counts[method as usize].is_some()
    }

    fn census(&self, method: Method, counting: Counting, budget: &Budget) -> Result<Picture, Stop> {
        let count = self.counts[method as usize].expect("it is asked only for a census that it has");
        let farthest = count(self, counting, budget)?.farthest;
        let mut picture = None;
        Film::new(None, budget).area().apply(|| picture = Some(self.picture(&farthest)));
        Ok(picture.expect("the area has run its work"))
    }

    fn check(&self, coverage: &mut Coverage, budget: &Budget) -> Result<(), String> {
        self.checks.iter().try_for_each(|(subject, test)| coverage.add(subject, test(self, budget)))
    }

    fn layers(&self, depth: u64, budget: &Budget) -> Vec<u64> {
        search::first_layers(self.starts.clone(), self.cx, depth, budget)
    }

    fn play(&self, answer: &dyn Any, film: &mut Film) {
        let best = answer.downcast_ref::<BestSequence<S>>().map(|best| &best.outcome);
        let Some(outcome) = best.or(answer.downcast_ref()) else { return };
        if let (Some([start, ..]), [_, _, ..]) = (outcome.path().map(|path| path.states()), &self.starts[..]) {
            film.note(format_args!("from the start {start:?}"));
        }
        film.follow(&self.starts[0], outcome, self.name.as_deref(), &|state| self.picture(state));
    }

    fn play_plain_search(&self, film: &mut Film, budget: &Budget) {
        match search::dijkstra(self.starts.clone(), self.cx, &budget.clone().with_witness()) {
            Ok(outcome) => self.play(&outcome, film),
            Err(stop) => film.note(format_args!("the answer holds no path, and a plain search {stop}")),
        }
    }
}

impl<'a> Model<'a> {
    /// Declares a search from `start`.
    pub fn search<'m, S: SearchState + Debug + 'static>(
        &'m mut self,
        start: S,
        cx: &'a S::Context,
    ) -> SearchModel<'m, 'a, S> {
        SearchModel { model: self, rules: Some(SearchRules::new(vec![start], cx)), add: Model::add_search }
    }

    pub(crate) fn add_search<S: SearchState + Debug + 'static>(&mut self, rules: SearchRules<'a, S>) {
        self.searches.push(Box::new(rules));
    }
}

/// A search model that is being declared: `model.search(start, &cx).ranked().heuristic(h)`.
pub struct SearchModel<'m, 'a, S: SearchState> {
    model: &'m mut Model<'a>,
    /// They go to the model when the declaration ends.
    rules: Option<SearchRules<'a, S>>,
    add: fn(&mut Model<'a>, SearchRules<'a, S>),
}

impl<S: SearchState> Drop for SearchModel<'_, '_, S> {
    fn drop(&mut self) {
        if let Some(rules) = self.rules.take() {
            (self.add)(self.model, rules);
        }
    }
}

impl<'a, S: SearchState + Debug + 'a> SearchModel<'_, 'a, S> {
    fn with(mut self, declare: impl FnOnce(&mut SearchRules<'a, S>)) -> Self {
        self.rules.as_mut().map(declare);
        self
    }

    /// How to draw a state. Without it, a state is shown as its `Debug` text, and moves have no names.
    pub fn draw(self, draw: impl Fn(&S) -> Picture + 'a) -> Self
    where
        S::Move: Display,
    {
        self.with(|rules| {
            rules.draw = Some(Box::new(draw));
            rules.name = Some(Box::new(|step: &S::Move| step.to_string()));
        })
    }

    /// The model implements [`Rank`].
    pub fn ranked(self) -> Self
    where
        S: Rank,
    {
        self.with(SearchRules::ranked)
    }

    /// The model implements [`Rank`] and [`Unrank`].
    pub fn unrankable(self) -> Self
    where
        S: Unrank<Context: Sync>,
    {
        self.with(SearchRules::unrankable)
    }

    /// The model implements [`Shaped`].
    pub fn shaped(self) -> Self
    where
        S: Shaped<Context: Sync>,
    {
        self.with(SearchRules::shaped)
    }

    /// The model implements [`Reversible`].
    pub fn reversible(self) -> Self
    where
        S: Reversible,
    {
        self.with(SearchRules::reversible)
    }

    /// The model has this heuristic.
    pub fn heuristic<H: Heuristic<S> + 'a>(self, heuristic: H) -> Self {
        let heuristic = std::rc::Rc::new(heuristic);
        self.with(|rules| rules.guided::<H, _>("", move |_| Ok(heuristic.clone())))
    }

    /// The model has a heuristic that takes work to build, such as a pattern database.
    pub fn built_heuristic<H: Heuristic<S>>(self, build: impl Fn(&Budget) -> Result<H, Stop> + 'a) -> Self {
        self.with(|rules| rules.guided::<H, H>("", build))
    }
}
