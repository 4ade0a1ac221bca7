//! The words of a recursion's plan.

mod explanation;
mod problem;

use std::sync::Arc;

use problem::solve;
pub use problem::{RecursionProblem, Recursive};

use super::{Plan, kinds};
use crate::base::{Budget, Stop};
use crate::plugin::{Blueprint, Engine};
use crate::recursion::{self, Question, Recursion};
use crate::shapes::Shape;

/// The plan of a [`RecursionProblem`].
pub type RecursionPlan<P> = Plan<Recursive<P>, RecursionDetails<<P as RecursionProblem>::State>>;

type Evaluator<S> = Arc<dyn Fn(&<S as Recursion>::Context, Question<S>, &Budget) -> Result<(), Stop> + Send + Sync>;

/// What a [`RecursionPlan`] knows beyond its engines.
pub struct RecursionDetails<S: Recursion> {
    /// The engine that works out the values of an explanation.
    evaluator: Evaluator<S>,
}

impl<P: RecursionProblem> RecursionPlan<P> {
    /// Every state of a context has this shape: `|&n| shape!(Span { from: 0..n, to: 0..=n })`. Gives `ranked-memo`, which
    /// keeps the values alone, and `packed-memo`, which keeps a key beside each.
    #[track_caller]
    pub fn shaped<H: Shape<Parts = P::State>>(mut self, shape: fn(&<P::State as Recursion>::Context) -> H) -> Self {
        self.details.evaluator =
            Arc::new(move |cx, question, budget| recursion::by_shape(cx, &shape(cx), question, budget));
        self.word("shaped")
            .offer(&kinds::PACKED_MEMO, move |case, budget| {
                solve::<P>(case, |cx, question| recursion::by_key(cx, &shape(cx), question, budget))
            })
            .offer(&kinds::RANKED_MEMO, move |case, budget| {
                solve::<P>(case, |cx, question| recursion::by_rank(cx, &shape(cx), question, budget))
            })
            .holding("shapes of up to 2^32 states", move |case| recursion::has_ranks(&shape(P::context(case))))
            .survey(move |case, survey| survey.favours_ranks = recursion::favours_ranks(&shape(P::context(case))))
    }
}

fn blueprint<P: RecursionProblem>() -> Blueprint {
    let plan = RecursionPlan::<P>::new(RecursionDetails { evaluator: Arc::new(recursion::by_hash) })
        .offer(&kinds::HASHED_MEMO, |case, budget| {
            solve::<P>(case, |cx, question| recursion::by_hash(cx, question, budget))
        })
        .offer(&kinds::NO_MEMO, |case, budget| {
            solve::<P>(case, |cx, question| recursion::without_memo(cx, question, budget))
        });
    let plan = P::plan(plan);
    let evaluator = plan.details.evaluator.clone();
    let plan = plan.declare(move |case, model| {
        let evaluator = evaluator.clone();
        let name = model.names();
        model.replay_by(move |_, film| explanation::explain::<P>(case, &evaluator, name, film));
    });
    plan.list.finish()
}

fn engines<P: RecursionProblem>() -> Vec<Engine<Recursive<P>>> {
    super::engines_of(blueprint::<P>())
}
