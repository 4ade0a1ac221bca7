//! The export's plan for a recursion.

mod problem;

use problem::solve;
pub use problem::{RecursionProblem, Recursive};

use super::Plan;
use crate::plugin::Engine;
use crate::recursion::{Recursion, by_hash, by_key, by_rank, without_memo};
use crate::shapes::Shape;

pub type RecursionPlan<P> = Plan<Recursive<P>, ()>;

fn engines<P: RecursionProblem>() -> Vec<Engine<Recursive<P>>> {
    let plan = RecursionPlan::<P>::new(());
    #[cfg(feature = "hashed-memo")]
    let plan = plan.offer("", |case, budget| solve::<P>(case, |cx, question| by_hash(cx, question, budget)));
    #[cfg(feature = "no-memo")]
    let plan = plan.offer("", |case, budget| solve::<P>(case, |cx, question| without_memo(cx, question, budget)));
    P::plan(plan).finish()
}

impl<P: RecursionProblem> RecursionPlan<P> {
    pub fn shaped<H: Shape<Parts = P::State>>(self, shape: fn(&<P::State as Recursion>::Context) -> H) -> Self {
        #[cfg(feature = "packed-memo")]
        return self.offer("", move |case, budget| solve::<P>(case, |cx, question| by_key(cx, &shape(cx), question, budget)));
        #[cfg(feature = "ranked-memo")]
        return self.offer("", move |case, budget| solve::<P>(case, |cx, question| by_rank(cx, &shape(cx), question, budget)));
        self
    }
}
