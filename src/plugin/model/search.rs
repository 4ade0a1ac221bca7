//! Declaring a search model.

use std::cell::RefCell;
use std::fmt::{Debug, Display};
use std::rc::Rc;

use super::{Counter, Model, SHAPED_CENSUS};
use crate::base::{Budget, Reason, Stop};
use crate::kit::Picture;
use crate::plugin::Film;
use crate::search::codec::Shaped;
use crate::search::{self, BestSequence, Census, Heuristic, Outcome, Rank, Reversible, SearchState, Unrank, check};
use crate::shapes::Shape;

/// A search model that is being declared: `model.search(start, &cx).ranked().heuristic(h)`.
pub struct SearchModel<'m, 'a, S: SearchState> {
    model: &'m mut Model<'a>,
    starts: Vec<S>,
    cx: &'a S::Context,
    /// A few starts and goals: the states around which checks look.
    seeds: Rc<RefCell<Vec<S>>>,
    look: Rc<RefCell<Look<'a, S>>>,
}

/// Checks look around this many starts, and as many goals.
const SEEDS_OF_A_KIND: usize = 2;

pub(crate) type Draw<'a, S> = Box<dyn Fn(&S) -> Picture + 'a>;

/// How a model's states and moves are shown.
struct Look<'a, S: SearchState> {
    draw: Draw<'a, S>,
    name: Option<fn(&S::Move) -> String>,
}

impl<S: SearchState> Look<'_, S> {
    fn play(&self, start: &S, outcome: &Outcome<S>, film: &mut Film) {
        film.follow(start, outcome, self.name, &self.draw);
    }
}

impl<'a> Model<'a> {
    /// Declares a search from `start`.
    pub fn search<'m, S: SearchState + Debug + 'static>(
        &'m mut self,
        start: S,
        cx: &'a S::Context,
    ) -> SearchModel<'m, 'a, S> {
        self.search_from(vec![start], cx)
    }

    /// Declares a search from these starts, of which there must be one.
    pub(crate) fn search_from<'m, S: SearchState + Debug + 'static>(
        &'m mut self,
        starts: Vec<S>,
        cx: &'a S::Context,
    ) -> SearchModel<'m, 'a, S> {
        self.searches += 1;
        let look = Look { draw: Box::new(|state: &S| Picture::text(format_args!("{state:?}"))), name: None };
        let look = Rc::new(RefCell::new(look));

        let from = starts.clone();
        self.layers.get_or_insert(Box::new(move |depth, budget| search::first_layers(from.clone(), cx, depth, budget)));

        let first = starts[0].clone();
        let has_several_starts = starts.len() > 1;
        let shown = look.clone();
        self.answer_replays.push(Box::new(move |answer, film| {
            let best = answer.downcast_ref::<BestSequence<S>>().map(|best| &best.outcome);
            if let Some(outcome) = best.or(answer.downcast_ref()) {
                if let Some(start) =
                    outcome.path().and_then(|path| path.states().first()).filter(|_| has_several_starts)
                {
                    film.note(format_args!("from the start {start:?}"));
                }
                shown.borrow().play(&first, outcome, film);
            }
        }));

        let from = starts.clone();
        let shown = look.clone();
        self.own_replay.get_or_insert(Box::new(move |film, budget| {
            match search::dijkstra(from.clone(), cx, &budget.clone().with_witness()) {
                Ok(outcome) => shown.borrow().play(&from[0], &outcome, film),
                Err(stop) => film.note(format_args!("the answer holds no path, and a plain search {stop}")),
            }
        }));
        let seeds = Rc::new(RefCell::new(Vec::from_iter(starts.iter().take(SEEDS_OF_A_KIND).cloned())));
        SearchModel { model: self, starts, cx, seeds, look }
            .counted("hash-bfs (the model has no rank, or its bits do not fit)", search::hash_census_from)
            .checked_from_starts(check::determinism)
    }
}

/// A census engine.
pub(crate) type Count<S> = fn(Vec<S>, &<S as SearchState>::Context, &Budget) -> Result<Census<S>, Stop>;

impl<'a, S: SearchState + Debug + 'a> SearchModel<'_, 'a, S> {
    fn counter(&self, count: Count<S>) -> Counter<'a> {
        let starts = self.starts.clone();
        let cx = self.cx;
        let look = self.look.clone();
        Box::new(move |budget| {
            let census = count(starts.clone(), cx, budget)?;
            Ok((look.borrow().draw)(&census.farthest))
        })
    }

    pub(crate) fn counted(self, engine: &'static str, count: Count<S>) -> Self {
        if self.model.searches == 1 {
            let counter = self.counter(count);
            self.model.counters.push((engine, counter));
        }
        self
    }

    /// Adds a test of the states around the starts and the goals.
    pub(crate) fn checked(self, check: impl Fn(&[S], &S::Context) -> Result<(), String> + 'a) -> Self {
        let seeds = self.seeds.clone();
        let cx = self.cx;
        self.model.check(move || check(&seeds.borrow(), cx));
        self
    }

    /// Adds a test of a promise that holds only for what the starts can reach.
    pub(crate) fn checked_from_starts(self, check: fn(&[S], &S::Context) -> Result<(), String>) -> Self {
        let count = self.starts.len().min(SEEDS_OF_A_KIND);
        self.checked(move |seeds, cx| check(&seeds[..count], cx))
    }

    /// How to draw a state, and how to name a move.
    pub(crate) fn shown(self, draw: Option<Draw<'a, S>>, name: Option<fn(&S::Move) -> String>) -> Self {
        let mut look = self.look.borrow_mut();
        look.name = name;
        if let Some(draw) = draw {
            look.draw = draw;
        }
        drop(look);
        self
    }

    /// How to draw a state. Without it, a state is shown as its `Debug` text, and moves have no names.
    pub fn draw(self, draw: impl Fn(&S) -> Picture + 'a) -> Self
    where
        S::Move: Display,
    {
        self.shown(Some(Box::new(draw)), Some(S::Move::to_string))
    }

    /// The model implements [`Rank`].
    pub fn ranked(self) -> Self
    where
        S: Rank,
    {
        self.counted("bitset-bfs (the model has a rank)", search::bitset_census_from).checked_from_starts(check::rank)
    }

    /// The model implements [`Rank`] and [`Unrank`].
    pub fn unrankable(self) -> Self
    where
        S: Unrank<Context: Sync>,
    {
        let this = self.ranked().checked_from_starts(check::unrank);
        if S::rank_count(this.cx) < 1 << 22 {
            this
        } else {
            this.counted("two-bit (the model has an unrank, and a large space)", search::two_bit_census_from)
        }
    }

    /// The model implements [`Shaped`].
    pub fn shaped(self) -> Self
    where
        S: Shaped<Context: Sync>,
    {
        let this = self.checked_from_starts(crate::search::codec::check::shape);
        if S::shape(this.cx).bits() > 127 && !this.model.counts_classes {
            return this.counted("hash-bfs (the shape is too large to rank or to pack)", search::hash_census_from);
        }
        let counter =
            this.counter(if this.model.counts_classes { search::class_census } else { search::packed_census });
        this.model.shaped_counter.get_or_insert(counter);
        this.counted(SHAPED_CENSUS, search::packed_census)
    }

    /// The model implements [`Reversible`].
    pub fn reversible(self) -> Self
    where
        S: Reversible,
    {
        let most = self.seeds.borrow().len() + SEEDS_OF_A_KIND;
        S::goals(self.cx, |goal| {
            let mut seeds = self.seeds.borrow_mut();
            if seeds.len() < most {
                seeds.push(goal);
            }
        });
        self.checked(check::reversal)
    }

    /// The model has this heuristic.
    pub fn heuristic(self, heuristic: impl Heuristic<S> + 'a) -> Self {
        self.checked(move |seeds, cx| check::heuristic(seeds, cx, &heuristic))
    }

    /// The model has a heuristic that takes work to build, such as a pattern database.
    pub fn built_heuristic<H: Heuristic<S>>(self, build: impl Fn(&Budget) -> Result<H, Stop> + 'a) -> Self {
        let seeds = self.seeds.clone();
        let cx = self.cx;
        self.model.checks.push(Box::new(move |budget| match build(budget) {
            Ok(heuristic) => check::heuristic(&seeds.borrow(), cx, &heuristic).map(|()| None),
            Err(stop) if matches!(stop.reason(), Reason::Model(_)) => Err(stop.to_string()),
            Err(_) => {
                Ok(Some("a built heuristic was not checked on the inputs where building it takes too long".into()))
            }
        }));
        self
    }
}
