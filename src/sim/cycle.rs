//! Stepping with Brent's cycle detection.

use super::stepwise::{play, stepwise};
use super::{Run, Simulation};
use crate::base::{Budget, Stop};

/// Plays until the simulation ends, a state repeats, or `cap` steps are over.
///
/// Needs `Clone + Eq`. Proves that a simulation never ends. Keeps two states, and plays at most about three times the
/// steps up to the end of the first cycle.
pub fn detect_cycle<S: Simulation + Clone + Eq>(
    start: S,
    cx: &S::Context,
    cap: u64,
    budget: &Budget,
) -> Result<Run<S>, Stop> {
    Ok(follow(start, cx, cap, |_| 0, budget)?.0)
}

/// As [`detect_cycle`], with the total worth of the events so far, and of those in one cycle.
#[inline(always)]
fn follow<S: Simulation + Clone + Eq>(
    start: S,
    cx: &S::Context,
    cap: u64,
    worth: impl Fn(S::Event) -> i64,
    budget: &Budget,
) -> Result<(Run<S>, i128, i128), Stop> {
    let mut run = Run { state: start.clone(), steps: 0, outcome: None, period: None, total: 0 };
    let mut landmark = start.clone();
    let mut total = 0;
    let mut meter = budget.meter();
    while run.steps < cap && run.outcome.is_none() {
        // The landmark moves up at each power of two, so it is soon on the cycle, with time to come round to it.
        let since = run.steps;
        let total_before = total;
        landmark.clone_from(&run.state);
        let until = since.saturating_mul(2).max(16).min(cap);
        let repeated = play(
            &mut run,
            cx,
            until,
            &mut meter,
            |event| total += i128::from(worth(event)),
            |state| *state == landmark,
        )
        .map_err(|stop| {
            stop.advising(
                "no state had repeated, so there was no cycle to jump over (a counter in the state prevents one)"
                    .to_string(),
            )
        })?;
        if repeated {
            let period = run.steps - since;
            run.period = Some(period);
            budget.note("cycle", || match cycle_start(start, cx, period, &budget.off_the_record()) {
                Ok(first) => format!("starts after {first} steps, and is {period} long"),
                Err(_) => format!("{period} steps long"),
            });
            return Ok((run, total, total - total_before));
        }
    }
    Ok((run, total, 0))
}

/// The state after `steps` steps, or at the end if that comes first. Whole cycles are skipped.
///
/// Needs `Clone + Eq`. Reaches any step of a simulation that cycles, at the cost of [`detect_cycle`] and one more
/// cycle.
///
/// ```
/// use std::ops::ControlFlow;
/// use statewalk::{Budget, Simulation, sim};
///
/// #[derive(Clone, PartialEq, Eq)]
/// struct LastDigit(u8);
///
/// impl Simulation for LastDigit {
///     type Context = ();
///     type Event = ();
///     type Outcome = ();
///     fn step(&mut self, _: &(), _: impl FnMut(&Self, ())) -> ControlFlow<()> {
///         self.0 = self.0 * 2 % 10;
///         ControlFlow::Continue(())
///     }
/// }
///
/// let run = sim::jump(LastDigit(1), &(), 10u64.pow(18), &Budget::unlimited())?;
/// assert_eq!((run.state.0, run.period), (6, Some(4)));
/// # Ok::<(), statewalk::Stop>(())
/// ```
pub fn jump<S: Simulation + Clone + Eq>(
    start: S,
    cx: &S::Context,
    steps: u64,
    budget: &Budget,
) -> Result<Run<S>, Stop> {
    Ok(jump_with_total(start, cx, steps, |_| 0, budget)?.0)
}

/// As [`jump`], with the sum of `worth` over the events of all the steps, the skipped ones too.
///
/// This is the place for a score that keeps growing: in the state, it would keep the state from ever repeating.
pub fn jump_with_total<S: Simulation + Clone + Eq>(
    start: S,
    cx: &S::Context,
    steps: u64,
    worth: impl Fn(S::Event) -> i64,
    budget: &Budget,
) -> Result<(Run<S>, i128), Stop> {
    let (mut run, mut total, per_cycle) = follow(start, cx, steps, &worth, budget)?;
    let cycles = run.period.map_or(0, |period| (steps - run.steps) / period);
    if let Some(period) = run.period {
        run.steps += cycles * period;
        play(&mut run, cx, steps, &mut budget.meter(), |event| total += i128::from(worth(event)), |_| false)?;
    }
    let total = per_cycle.checked_mul(cycles.into()).and_then(|skipped| skipped.checked_add(total));
    let total = total.ok_or_else(Stop::overflow)?;
    Ok((Run { total, ..run }, total))
}

/// The number of steps before the first state that lies on the cycle.
pub(crate) fn cycle_start<S: Simulation + Clone + Eq>(
    start: S,
    cx: &S::Context,
    period: u64,
    budget: &Budget,
) -> Result<u64, Stop> {
    let mut ahead = stepwise(start.clone(), cx, period, budget)?.state;
    let mut behind = start;
    let mut steps = 0;
    let mut meter = budget.meter();
    while ahead != behind {
        let _ = (ahead.step(cx, |_, _| {}), behind.step(cx, |_, _| {}));
        steps += 1;
        meter.tick(2)?;
    }
    Ok(steps)
}
