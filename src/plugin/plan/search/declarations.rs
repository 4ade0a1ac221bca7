//! What a search plan tells `check`, `census` and `trace`.

use std::fmt::{Debug, Display};

use super::{SearchDetails, SearchPlan, SearchProblem};
use crate::base::Budget;
use crate::kit::Picture;
use crate::plugin::model::Draw;
use crate::plugin::plan::Plan;
use crate::plugin::{Model, SearchModel};
use crate::search::{self, Outcome, SearchState};

type Capability<C, S> = Box<dyn for<'m, 'a> Fn(&'a C, SearchModel<'m, 'a, S>) -> SearchModel<'m, 'a, S>>;
type Painter<P> = fn(&<P as SearchProblem>::Case, &<P as SearchProblem>::State) -> Picture;
type SecondModel<P> = Box<dyn for<'a> Fn(&'a <P as SearchProblem>::Case, Option<Painter<P>>, &mut Model<'a>)>;

/// What has been declared of one model.
pub(super) struct Looks<P: SearchProblem, S: SearchState> {
    capabilities: Vec<Capability<P::Case, S>>,
    draw: Option<Painter<P>>,
    name: Option<fn(&S::Move) -> String>,
    second_models: Vec<SecondModel<P>>,
}

impl<P: SearchProblem, S: SearchState> Default for Looks<P, S> {
    fn default() -> Self {
        Looks { capabilities: Vec::new(), draw: None, name: None, second_models: Vec::new() }
    }
}

impl<P: SearchProblem, S: SearchState + Debug + 'static> SearchDetails<P, S> {
    fn declare_to<'a>(&self, case: &'a P::Case, draw: Option<Draw<'a, S>>, model: &mut Model<'a>) {
        if let Some((starts, cx)) = (self.view.starts)(case).filter(|(starts, _)| !starts.is_empty()) {
            let plain = model.search_from(starts, cx).shown(draw, self.looks.name);
            self.looks.capabilities.iter().fold(plain, |declared, capability| capability(case, declared));
        }
    }
}

impl<P: SearchProblem, S: SearchState + Debug + 'static> SearchPlan<P, S> {
    /// Adds to what `check` and `census` know of this model.
    pub(super) fn declare_capability(
        mut self,
        capability: impl for<'m, 'a> Fn(&'a P::Case, SearchModel<'m, 'a, S>) -> SearchModel<'m, 'a, S> + 'static,
    ) -> Self {
        self.details.looks.capabilities.push(Box::new(capability));
        self
    }
}

/// The words that say how things look.
impl<P: SearchProblem> SearchPlan<P> {
    /// How to draw a state. The default is its `Debug` text.
    #[track_caller]
    pub fn draw(mut self, draw: fn(&P::Case, &P::State) -> Picture) -> Self {
        self.details.looks.draw = Some(draw);
        self.word("draw")
    }

    /// Moves are shown by their `Display`. [`plugin!`](crate::plugin) says this by itself.
    #[track_caller]
    #[doc(hidden)]
    pub fn named_moves(mut self) -> Self
    where
        P::State: SearchState<Move: Display>,
    {
        self.details.looks.name = Some(ToString::to_string);
        self.word("named_moves")
    }

    pub(super) fn declare_second<S: SearchState + Debug + 'static>(
        mut self,
        second: SearchDetails<P, S>,
        lift: fn(&P::Case, &S) -> P::State,
    ) -> Self {
        self.details.looks.second_models.push(Box::new(move |case, draw, model| {
            let draw = draw.map(|draw| Box::new(move |state: &S| draw(case, &lift(case, state))) as Draw<S>);
            second.declare_to(case, draw, model);
        }));
        self
    }

    /// A second model is there for its speed, so it goes first, and takes the census.
    pub(crate) fn declare_to<'a>(self, case: &'a P::Case, model: &mut Model<'a>) {
        let Plan { details, list } = self;
        let draw = details.looks.draw;
        details.looks.second_models.iter().for_each(|second| second(case, draw, model));
        details.declare_to(
            case,
            draw.map(|draw| Box::new(move |state: &P::State| draw(case, state)) as Draw<_>),
            model,
        );
        if !list.wants_witness && !details.is_scored {
            model.check(move || check_needs_no_witness::<P>(case));
        }
        if let Some(solvable) = details.solvable {
            model.check(move || check_solvable::<P>(case, solvable(case)));
        }
    }
}

/// Sets the plan's claim against a plain search, as far as a short one goes.
fn check_solvable<P: SearchProblem>(case: &P::Case, claim: bool) -> Result<(), String> {
    let (starts, cx) = P::starts(case);
    match search::dijkstra(starts, cx, &Budget::unlimited().with_states(3000)).map(|outcome| outcome.cost()) {
        Ok(Some(cost)) if !claim => Err(format!("`solvable` denies a case that has a solution of cost {cost}")),
        Ok(None) if claim => Err("`solvable` affirms a case in which no goal can be reached".to_string()),
        _ => Ok(()),
    }
}

/// Without `with_witness`, a path has no moves, and `write` would print that as if it were the answer.
fn check_needs_no_witness<P: SearchProblem>(case: &P::Case) -> Result<(), String> {
    let (starts, cx) = P::starts(case);
    let Ok(outcome) = search::dijkstra(starts, cx, &Budget::unlimited().with_states(3000).with_witness()) else {
        return Ok(());
    };
    match outcome.cost() {
        Some(cost) if P::write(&outcome, 1) != P::write(&Outcome::costing(cost), 1) => {
            Err("`write` looks at the path, so the plan must say `with_witness()`".to_string())
        }
        _ => Ok(()),
    }
}
