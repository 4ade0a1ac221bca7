//! Declaring a simulation.

use std::fmt::{Debug, Display};

use super::Model;
use crate::base::{Budget, Stop};
use crate::kit::Picture;
use crate::sim::{self, Simulation};

/// A simulation that is being declared: `model.simulation(start, &cx, steps).draw(picture)`.
pub struct SimulationModel<'m, 'a, S: Simulation> {
    model: &'m mut Model<'a>,
    is_first: bool,
    start: S,
    cx: &'a S::Context,
    steps: u64,
}

impl<'a> Model<'a> {
    /// Declares a simulation from `start`, to its end or for so many steps.
    pub fn simulation<'m, S: Simulation + Clone + Eq + Debug + 'a>(
        &'m mut self,
        start: S,
        cx: &'a S::Context,
        steps: u64,
    ) -> SimulationModel<'m, 'a, S> {
        let from = start.clone();
        self.check("`step`", move || determinism(from.clone(), cx));
        if self.counter.is_none() {
            let from = start.clone();
            self.count_by("cycle (a simulation has one state at each distance)", move |budget| {
                census(&from, cx, steps, budget)
            });
        }
        SimulationModel {
            is_first: self.own_replay.is_none() && self.searches.is_empty(),
            model: self,
            start,
            cx,
            steps,
        }
        .shown(|_| String::new(), |state| Picture::debug(state))
    }
}

/// One state for each step, until the simulation ends or a state repeats.
fn census<S: Simulation + Clone + Eq + Debug>(
    start: &S,
    cx: &S::Context,
    steps: u64,
    budget: &Budget,
) -> Result<Picture, Stop> {
    // Brent's method finds a repeat within three times its step, so that is far enough for a census of limited depth.
    let depth = budget.last_layer();
    let run = sim::detect_cycle(start.clone(), cx, steps.min(depth.saturating_add(1).saturating_mul(4)), budget)?;
    let last = match run.period {
        Some(period) => sim::cycle_start(start.clone(), cx, period, budget)? + period - 1,
        None => run.steps,
    };
    let last = last.min(depth);
    let _lease = budget.reserve_for::<u64>(last)?;
    let farthest = sim::stepwise(start.clone(), cx, last, budget)?.state;
    for step in 0..=last as usize {
        budget.finish_layer(step, 1);
    }
    Ok(Picture::debug(&farthest))
}

fn determinism<S: Simulation + Clone + Eq + Debug>(mut state: S, cx: &S::Context) -> Result<u64, Stop> {
    const STEPS: u64 = 200;
    for step in 1..=STEPS {
        let before = state.clone();
        let mut twin = state.clone();
        let ends = [&mut state, &mut twin].map(|state| state.step(cx, |_, _| {}).is_break());
        if state != twin || ends[0] != ends[1] {
            return Err(Stop::model(format!("`step` is not deterministic: two calls differ on {before:?}")));
        } else if ends[0] {
            return Ok(step);
        }
    }
    Ok(STEPS)
}

impl<'a, S: Simulation + Clone + Eq + 'a> SimulationModel<'_, 'a, S> {
    pub(crate) fn shown(self, name: fn(&S::Event) -> String, draw: impl Fn(&S) -> Picture + 'a) -> Self {
        let start = self.start.clone();
        let SimulationModel { cx, steps, .. } = self;
        if self.is_first {
            self.model.replay_by(move |_, film| film.record(&start, cx, steps, name, &draw));
        }
        self
    }

    /// How to draw a state. Each event is a frame, and so is each step without one.
    /// Without it, a state is shown as its `Debug` text, and events have no names.
    pub fn draw(self, draw: impl Fn(&S) -> Picture + 'a) -> Self
    where
        S::Event: Display,
    {
        self.shown(|event| event.to_string(), draw)
    }
}
