//! The one recursion, over any [`Memo`], and the engines that it gives.

use std::mem::needs_drop;

use super::Recursion;
use super::memo::{Forgetful, Hashed, Memo, Packed, Ranked};
use crate::base::{Budget, Meter, Stack, Stop, unwind};
use crate::shapes::{Shape, blank_key};

/// Is called once, with a function that gives any state's value.
pub(crate) type Question<'q, S> = &'q mut dyn FnMut(&mut dyn FnMut(S) -> <S as Recursion>::Value);

/// A value's place in its table has 32 bits.
const MOST_RANKS: u64 = 1 << 32;

/// In a larger shape, the states may lie so far apart that each takes a block of its own.
const MOST_FAVOURED_RANKS: u64 = 1 << 28;

/// A state whose value is being worked out.
struct Level<'l, S> {
    state: S,
    asker: Option<&'l Level<'l, S>>,
}

struct Descent<'a, S: Recursion, M> {
    cx: &'a S::Context,
    memo: M,
    meter: Meter<'a>,
    stack: &'a Stack<'a>,
}

impl<S: Recursion, M: Memo<S>> Descent<'_, S, M> {
    #[inline(always)]
    fn value_of(&mut self, state: S, asker: Option<&Level<S>>) -> S::Value {
        match self.memo.recall(&state) {
            Ok(value) => value,
            Err(place) => self.work_out(state, place, asker),
        }
    }

    #[inline(never)]
    fn work_out(&mut self, state: S, place: M::Place, asker: Option<&Level<S>>) -> S::Value {
        #[cfg(not(export))]
        if self.stack.is_low() {
            return self.work_out_deeper(state, place, asker);
        }
        self.meter.tick(1).unwrap_or_else(|stop| unwind(stop));
        let level = Level { state, asker };
        let value = level.state.value(
            self.cx,
            #[inline(always)]
            |other| self.value_of(other, Some(&level)),
        );
        self.memo.memorise(level.state, place, &value).unwrap_or_else(|stop| unwind(stop));
        value
    }

    /// A circle leads down for ever, so it is enough to look for one when the stack has to grow.
    #[cfg(not(export))]
    #[cold]
    #[inline(never)]
    fn work_out_deeper(&mut self, state: S, place: M::Place, asker: Option<&Level<S>>) -> S::Value {
        let stack = self.stack;
        if stack.must_grow() {
            let grown = circle(&state, asker).map_or_else(|| stack.grow(), Err);
            grown.unwrap_or_else(|stop| unwind(with_depth(stop, &state, asker)));
        }
        let mut task = Some((state, place));
        let mut value = None;
        stack.on_next_segment(&mut || value = task.take().map(|(state, place)| self.work_out(state, place, asker)));
        value.expect("a segment runs its work once")
    }
}

/// A recursion that runs out of memory on its way down may be going the wrong way.
#[cfg(not(export))]
fn with_depth<S: Recursion>(stop: Stop, state: &S, asker: Option<&Level<S>>) -> Stop {
    let depth = std::iter::successors(asker, |level| level.asker).count();
    if stop.lacks_memory() {
        stop.advising(format!("the recursion is {depth} levels deep, at {state:?}"))
    } else {
        stop
    }
}

/// The error for a state that is among its own askers. The circle is shown from where the recursion has entered it.
#[cfg(not(export))]
fn circle<S: Recursion>(state: &S, asker: Option<&Level<S>>) -> Option<Stop> {
    const SHOWN_AT_EACH_END: usize = 5;
    let askers = || std::iter::successors(asker, |level| level.asker).map(|level| &level.state);
    let len = askers().position(|other| other == state)? + 1;
    let repeats = askers().zip(askers().skip(len)).take_while(|(later, earlier)| later == earlier).count();
    let mut states = Vec::from_iter(askers().skip(repeats).take(len));
    states.reverse();
    let mut shown = Vec::new();
    for (place, state) in states.iter().chain(&states[..1]).enumerate() {
        if place < SHOWN_AT_EACH_END || place + SHOWN_AT_EACH_END > len {
            shown.push(format!("{state:?}"));
        } else if place == SHOWN_AT_EACH_END {
            shown.push(format!("({} more)", len + 1 - 2 * SHOWN_AT_EACH_END));
        }
    }
    Some(Stop::broken(
        format!("a state depends on itself: {}", shown.join(" -> ")),
        "solve the equation for the state's own value, or let the state count its steps",
    ))
}

fn descend<S: Recursion>(
    cx: &S::Context,
    memo: impl Memo<S>,
    question: Question<S>,
    budget: &Budget,
) -> Result<(), Stop> {
    let mut memo = Some(memo);
    Stack::run(budget, &mut |stack| {
        if let Some(memo) = memo.take() {
            let mut descent = Descent { cx, memo, meter: budget.meter(), stack };
            question(&mut |state| descent.value_of(state, None));
        }
    })
}

pub(crate) fn by_hash<S: Recursion>(cx: &S::Context, question: Question<S>, budget: &Budget) -> Result<(), Stop> {
    descend(cx, Hashed::<S, S::Value>::new(budget), question, budget)
}

pub(crate) fn without_memo<S: Recursion>(cx: &S::Context, question: Question<S>, budget: &Budget) -> Result<(), Stop> {
    descend(cx, Forgetful { calls_left: 1_000_000 }, question, budget)
}

pub(crate) fn by_key<S: Recursion>(
    cx: &S::Context,
    shape: &impl Shape<Parts = S>,
    question: Question<S>,
    budget: &Budget,
) -> Result<(), Stop> {
    if shape.bits() <= 64 {
        let key_of = |state: &S| {
            let mut key = 0u64;
            shape.encode(state, &mut key, 0)?;
            shape.fits(&key, 0).then_some(key)
        };
        return descend(cx, Packed { shape, key_of, hashed: Hashed::new(budget) }, question, budget);
    }
    let key_of = |state: &S| {
        let mut key = blank_key(shape.bits());
        shape.encode(state, &mut key[..], 0)?;
        shape.fits(&key[..], 0).then_some(key)
    };
    descend(cx, Packed { shape, key_of, hashed: Hashed::new(budget) }, question, budget)
}

pub(crate) fn has_ranks(shape: &impl Shape) -> bool {
    shape.count().is_some_and(|ranks| ranks <= MOST_RANKS)
}

/// A new block takes copies of a value, which is slow if that owns some heap.
pub(crate) fn favours_ranks<S: Recursion>(shape: &impl Shape<Parts = S>) -> bool {
    shape.count().is_some_and(|ranks| ranks <= MOST_FAVOURED_RANKS) && !needs_drop::<S::Value>()
}

/// For a shape that [`has_ranks`].
pub(crate) fn by_rank<S: Recursion>(
    cx: &S::Context,
    shape: &impl Shape<Parts = S>,
    question: Question<S>,
    budget: &Budget,
) -> Result<(), Stop> {
    let ranks = shape.count().filter(|_| has_ranks(shape)).ok_or_else(|| Stop::capacity("over 2^32 ranks"))?;
    descend(cx, Ranked::new(shape, ranks, budget)?, question, budget)
}

pub(crate) fn by_shape<S: Recursion>(
    cx: &S::Context,
    shape: &impl Shape<Parts = S>,
    question: Question<S>,
    budget: &Budget,
) -> Result<(), Stop> {
    if favours_ranks(shape) { by_rank(cx, shape, question, budget) } else { by_key(cx, shape, question, budget) }
}
