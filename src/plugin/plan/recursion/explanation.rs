//! The values that an answer was made from, the nearest first.

use super::{Evaluator, RecursionProblem};
use crate::kit::Picture;
use crate::plugin::Film;
use crate::recursion::{self, Recursion};

/// The states whose values are taken apart, and the parts that are shown of each.
const MOST_STATES: usize = 20;
const MOST_PARTS: usize = 8;

type Value<P> = <<P as RecursionProblem>::State as Recursion>::Value;
type Name<V> = Option<fn(&V) -> String>;

/// The different states that were asked for, as far as they are shown.
struct Parts<S: Recursion> {
    shown: Vec<(S, S::Value)>,
    more: usize,
}

impl<S: Recursion> Parts<S> {
    /// Those that `work` asks for.
    fn of(of: &mut dyn FnMut(S) -> S::Value, work: impl FnOnce(&mut dyn FnMut(S) -> S::Value)) -> Self {
        let mut parts = Parts { shown: Vec::<(S, S::Value)>::new(), more: 0 };
        work(&mut |state| {
            let value = of(state.clone());
            match parts.shown.iter().all(|part| part.0 != state) {
                true if parts.shown.len() < MOST_PARTS => parts.shown.push((state, value.clone())),
                is_new => parts.more += usize::from(is_new),
            }
            value
        });
        parts
    }
}

fn equation<S: Recursion>((state, value): &(S, S::Value), name: Name<S::Value>) -> String {
    name.map_or_else(|| format!("{state:?}"), |name| format!("{state:?} = {}", name(value)))
}

/// A paragraph for the answer, and then one for each state that it leads to.
fn paragraphs<P: RecursionProblem>(
    case: &P::Case,
    of: &mut dyn FnMut(P::State) -> Value<P>,
    name: Name<Value<P>>,
) -> Vec<String> {
    let mut waiting: Vec<(P::State, Value<P>)> = Vec::new();
    let mut paragraphs = Vec::new();
    let mut heading = "the answer".to_string();
    let mut parts = Parts::of(of, |of| drop(P::answer(case, of)));
    loop {
        let lines = parts.shown.iter().map(|part| format!("\n    {}", equation(part, name)));
        let lines = String::from_iter(lines.chain((parts.more > 0).then(|| format!("\n    and {} more", parts.more))));
        paragraphs.push(format!("{heading}, from{}", if lines.is_empty() { " no other value" } else { &lines }));
        parts.shown.retain(|part| waiting.iter().all(|other| other.0 != part.0));
        waiting.append(&mut parts.shown);
        let Some(next) = waiting.get(paragraphs.len() - 1).filter(|_| paragraphs.len() <= MOST_STATES) else {
            return paragraphs;
        };
        heading = equation(next, name);
        parts = Parts::of(of, |of| drop(next.0.value(P::context(case), of)));
    }
}

/// Works the values out once more, since an answer does not hold them.
pub(super) fn explain<P: RecursionProblem>(
    case: &P::Case,
    evaluator: &Evaluator<P::State>,
    name: Name<Value<P>>,
    film: &mut Film,
) {
    let engine = |question: recursion::Question<P::State>| evaluator(P::context(case), question, film.budget());
    match recursion::answer_of(engine, |of| paragraphs::<P>(case, of, name)) {
        // A replay builds up to the answer.
        Ok(mut paragraphs) if film.has_frames() => {
            paragraphs.reverse();
            film.steps(paragraphs.len() - 1, |step| Picture::text(&paragraphs[step]))
        }
        Ok(paragraphs) => paragraphs.iter().flat_map(|paragraph| paragraph.lines()).for_each(|line| film.note(line)),
        Err(stop) => film.stop = Some(stop),
    }
}
