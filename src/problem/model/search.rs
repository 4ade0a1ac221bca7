//! Declaring a search model.

use std::cell::RefCell;
use std::fmt::{Debug, Display};
use std::rc::Rc;

use super::Model;
use crate::kit::Picture;
use crate::search::{self, BestSequence, Census, check};
use crate::{Budget, Film, Heuristic, Outcome, Rank, Reason, Reversible, SearchState, Stop, Unrank};

/// A search model that is being declared: `model.search(start, &cx).ranked().heuristic(h)`.
pub struct SearchModel<'m, 'a, S: SearchState> {
    model: &'m mut Model<'a>,
    start: S,
    cx: &'a S::Context,
    /// The start and a few goals: the states around which checks look.
    seeds: Rc<RefCell<Vec<S>>>,
    look: Rc<RefCell<Look<'a, S>>>,
}

/// How a model's states and moves are shown.
struct Look<'a, S: SearchState> {
    draw: Box<dyn Fn(&S) -> Picture + 'a>,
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
        self.searches += 1;
        let look = Look { draw: Box::new(|state: &S| Picture::text(format_args!("{state:?}"))), name: None };
        let (seeds, look) = (Rc::new(RefCell::new(vec![start.clone()])), Rc::new(RefCell::new(look)));

        let from = start.clone();
        self.layers.get_or_insert(Box::new(move |depth, budget| search::first_layers(from.clone(), cx, depth, budget)));

        let (from, shown) = (start.clone(), look.clone());
        self.answer_replays.push(Box::new(move |answer, film| {
            let best = answer.downcast_ref::<BestSequence<S>>().map(|best| &best.outcome);
            best.or(answer.downcast_ref()).into_iter().for_each(|outcome| shown.borrow().play(&from, outcome, film));
        }));

        let (from, shown) = (start.clone(), look.clone());
        self.own_replay.get_or_insert(Box::new(move |film, budget| {
            match search::dijkstra([from.clone()], cx, &budget.clone().with_witness()) {
                Ok(outcome) => shown.borrow().play(&from, &outcome, film),
                Err(stop) => film.note(format_args!("the answer holds no path, and a plain search {stop}")),
            }
        }));
        SearchModel { model: self, start, cx, seeds, look }
            .counted("hash-bfs (the model has no rank, or its bits do not fit)", search::hash_census)
            .checked(|seeds, cx, _| check::determinism(&seeds[0], cx))
    }
}

impl<'a, S: SearchState + Debug + 'a> SearchModel<'_, 'a, S> {
    fn counted(
        self,
        engine: &'static str,
        count: impl Fn(S, &S::Context, &Budget) -> Result<Census<S>, Stop> + 'a,
    ) -> Self {
        let (start, cx, look) = (self.start.clone(), self.cx, self.look.clone());
        if self.model.searches == 1 {
            let counter = move |budget: &Budget| {
                count(start.clone(), cx, budget).map(|census| (census.counts, (look.borrow().draw)(&census.farthest)))
            };
            self.model.counters.push((engine, Box::new(counter)));
        }
        self
    }

    fn checked(self, check: impl Fn(&[S], &S::Context, &Budget) -> Result<(), String> + 'a) -> Self {
        let (seeds, cx) = (self.seeds.clone(), self.cx);
        self.model.checks.push(Box::new(move |budget| check(&seeds.borrow(), cx, budget).map(|()| None)));
        self
    }

    /// How to draw a state. Without it, a state is shown as its `Debug` text, and moves have no names.
    pub fn draw(self, draw: impl Fn(&S) -> Picture + 'a) -> Self
    where
        S::Move: Display,
    {
        *self.look.borrow_mut() = Look { draw: Box::new(draw), name: Some(S::Move::to_string) };
        self
    }

    /// The model implements [`Rank`].
    pub fn ranked(self) -> Self
    where
        S: Rank,
    {
        self.counted("bitset-bfs (the model has a rank)", search::bitset_census)
            .checked(|seeds, cx, _| check::rank(&seeds[0], cx))
    }

    /// The model implements [`Rank`] and [`Unrank`].
    pub fn unrankable(self) -> Self
    where
        S: Unrank<Context: Sync>,
    {
        let this = self.ranked().checked(|seeds, cx, _| check::unrank(&seeds[0], cx));
        if S::rank_count(this.cx) < 1 << 22 {
            this
        } else {
            this.counted("two-bit (the model has an unrank, and a large space)", search::two_bit_census)
        }
    }

    /// The model implements [`Reversible`].
    pub fn reversible(self) -> Self
    where
        S: Reversible,
    {
        S::goals(self.cx, |goal| {
            let mut seeds = self.seeds.borrow_mut();
            if seeds.len() < 3 {
                seeds.push(goal);
            }
        });
        self.checked(|seeds, cx, _| check::reversal(seeds, cx))
    }

    /// The model has this heuristic.
    pub fn heuristic(self, heuristic: impl Heuristic<S> + 'a) -> Self {
        self.checked(move |seeds, cx, _| check::heuristic(seeds, cx, &heuristic))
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
