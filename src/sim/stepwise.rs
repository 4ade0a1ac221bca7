//! Plain stepping.

use std::ops::ControlFlow;

use super::{Run, Simulation};
use crate::base::{Budget, Meter, Stop, accelerated};

/// Plays until the simulation ends, or for `cap` steps. The cap belongs to the rules: reaching it is an answer.
///
/// Needs nothing. Plays every step, and keeps one state.
///
/// ```
/// use std::ops::ControlFlow;
/// use statewalk::{Budget, Simulation, sim};
///
/// struct Collatz(u64);
///
/// impl Simulation for Collatz {
///     type Context = ();
///     type Event = ();
///     type Outcome = ();
///     fn step(&mut self, _: &(), _: impl FnMut(&Self, ())) -> ControlFlow<()> {
///         self.0 = if self.0 % 2 == 0 { self.0 / 2 } else { 3 * self.0 + 1 };
///         if self.0 == 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
///     }
/// }
///
/// assert_eq!(sim::stepwise(Collatz(27), &(), 1000, &Budget::unlimited())?.ended_in(), Some(111));
/// assert_eq!(sim::stepwise(Collatz(27), &(), 110, &Budget::unlimited())?.ended_in(), None);
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn stepwise<S: Simulation>(start: S, cx: &S::Context, cap: u64, budget: &Budget) -> Result<Run<S>, Stop> {
    stepwise_with_total(start, cx, cap, |_| 0, budget)
}

/// As [`stepwise`], with the sum of `worth` over the events.
pub(crate) fn stepwise_with_total<S: Simulation>(
    start: S,
    cx: &S::Context,
    cap: u64,
    worth: impl Fn(S::Event) -> i64,
    budget: &Budget,
) -> Result<Run<S>, Stop> {
    let mut run = Run { state: start, steps: 0, outcome: None, period: None, total: 0 };
    let mut total = 0;
    play(&mut run, cx, cap, &mut budget.meter(), |event| total += i128::from(worth(event)), |_| false)?;
    Ok(Run { total, ..run })
}

/// Plays on until the run ends, has `cap` steps, or reaches a state that `halts`. Tells whether it was the last.
#[inline(always)]
pub(super) fn play<S: Simulation>(
    run: &mut Run<S>,
    cx: &S::Context,
    cap: u64,
    meter: &mut Meter,
    mut listen: impl FnMut(S::Event),
    mut halts: impl FnMut(&S) -> bool,
) -> Result<bool, Stop> {
    accelerated(
        #[inline(always)]
        || {
            while run.steps < cap {
                let from = run.steps;
                let until = cap.min(from.saturating_add(meter.allowance()));
                let mut halted = false;
                while run.steps < until && !halted {
                    run.steps += 1;
                    if let ControlFlow::Break(outcome) = run.state.step(cx, |_, event| listen(event)) {
                        run.outcome = Some(outcome);
                        break;
                    }
                    halted = halts(&run.state);
                }
                meter.tick(run.steps - from)?;
                if halted || run.outcome.is_some() {
                    return Ok(halted);
                }
            }
            Ok(false)
        },
    )
}
