//! The record of how an answer comes about.

use std::fmt::Display;

use super::frame_deltas::FrameDeltas;
use crate::base::{Budget, Stop};
use crate::kit::{Area, Picture, Point};
use crate::search::{Outcome, SearchState};
use crate::sim::{self, Simulation};

type MoveName<'a, S> = dyn Fn(&<S as SearchState>::Move) -> String + 'a;

/// What [`Problem::replay`](super::Problem::replay) writes to: notes, and pictures of states.
///
/// `--explain` prints the notes and the last picture; `trace` shows the frames. Only what will be shown is drawn.
///
/// ```
/// use statewalk::Film;
/// use statewalk::kit::{Cell, Paint, Picture};
///
/// /// Shows how a row of eight seats fills.
/// fn replay(seats: &[usize], film: &mut Film) {
///     film.list("seats", seats);
///     film.steps(seats.len(), |done| {
///         Picture::new(1, 8, |at| if seats[..done].contains(&at.col) { Paint::Green.cell('S') } else { Cell::default() })
///     });
/// }
/// ```
pub struct Film {
    pub(crate) notes: Vec<String>,
    pub(crate) last: Option<Picture>,
    pub(crate) deltas: FrameDeltas,
    /// The number of steps in all, shown or not.
    pub(crate) length: u64,
    /// For a search: the states at each depth.
    pub(crate) depths: Vec<u64>,
    pub(crate) stop: Option<Stop>,
    window: Option<Window>,
    budget: Budget,
}

/// The steps whose frames are wanted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub(crate) from: u64,
    /// Without it: as many as make a page of under 2 MB, and then the end.
    pub(crate) to: Option<u64>,
    /// The cell around which a picture is shown that is too large to show whole.
    pub(crate) centre: Point,
}

/// About the bytes that a cell takes while it is drawn and compared, and that a byte of a page takes while it is made.
const BYTES_PER_CELL: u64 = 400;
const BYTES_PER_PAGE_BYTE: u64 = 40;

/// About the size of the frames on a page whose steps the user did not choose.
const PAGE_BYTES: usize = 1_700_000;

/// A page has room for the first picture and the last, even if they have nothing in common.
const PICTURE_BYTES: usize = PAGE_BYTES / 2;

/// So many cells are drawn even once the time is up, so that a run that was stopped has a replay too.
const CELLS_PAST_A_LIMIT: usize = 1_000_000;

const MOST_CELLS_ON_A_PAGE: usize = 93_750;

impl Film {
    pub(crate) fn new(window: Option<Window>, budget: &Budget) -> Self {
        Film {
            notes: Vec::new(),
            last: None,
            deltas: FrameDeltas::default(),
            length: 0,
            depths: Vec::new(),
            stop: None,
            window,
            budget: budget.off_the_record(),
        }
    }

    /// For the work that only the replay needs.
    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    pub(crate) fn has_frames(&self) -> bool {
        self.window.is_some()
    }

    /// The part of a picture that fits in the memory limit and, for a trace, on a page.
    pub(crate) fn area(&self) -> Area {
        let affordable = usize::try_from(self.budget.memory_limit() / BYTES_PER_CELL).unwrap_or(usize::MAX).max(100);
        match self.window {
            Some(window) => Area { centre: window.centre, most_cells: affordable.min(MOST_CELLS_ON_A_PAGE) },
            None => Area { centre: Point::default(), most_cells: affordable },
        }
    }

    /// The same for pictures like this one. Cells that all differ take several times the room of those that repeat.
    fn area_for(&self, draw: &dyn Fn() -> Picture) -> Area {
        let area = self.area();
        if !self.has_frames() {
            return area;
        }
        let mut sample = FrameDeltas::default();
        sample.push(0, String::new(), draw().caption(""));
        let fitting = sample.cells_drawn as u64 * PICTURE_BYTES as u64 / sample.weight as u64;
        if sample.weight > PICTURE_BYTES { Area { most_cells: fitting as usize, ..area } } else { area }
    }

    /// Whether a step that is not before the window is to be shown.
    fn has_room_for(&self, step: u64) -> bool {
        let scale = if self.window.is_some_and(|window| window.to.is_some()) { 30 } else { 1 };
        let affordable = usize::try_from(self.budget.memory_limit() / BYTES_PER_PAGE_BYTE).unwrap_or(usize::MAX);
        let is_full = self.deltas.weight_with_two_more() > affordable.min(scale * PAGE_BYTES)
            || self.deltas.cells_drawn > scale * 6_000_000
            || (self.deltas.cells_drawn > CELLS_PAST_A_LIMIT && self.budget.spend(0).is_err());
        self.window.is_some_and(|window| step <= window.to.unwrap_or(u64::MAX).min(self.length) && !is_full)
    }

    fn first_step(&self) -> u64 {
        self.window.map_or(0, |window| window.from)
    }

    fn finish(&mut self, event: String, picture: Picture, always: bool) {
        let is_shown = self.deltas.frames.last().is_some_and(|frame| frame.step == self.length);
        if self.window.is_some_and(|window| window.to.is_none_or(|to| to >= self.length)) && (always || !is_shown) {
            self.deltas.push(self.length, event, picture.clone());
        }
        if let Some((first, whole)) = picture.part_of {
            let last = Point::new(first.row + picture.cells.rows() - 1, first.col + picture.cells.cols() - 1);
            let Point { row: rows, col: cols } = whole;
            self.note(format_args!(
                "of {rows} x {cols} cells, {first} to {last} are shown; trace --centre chooses others"
            ));
        }
        self.last = Some(picture);
    }

    /// A line about the whole answer.
    pub fn note(&mut self, text: impl Display) {
        self.notes.push(text.to_string());
    }

    /// A note that lists things: `tour: 1, 3, 2`.
    pub fn list(&mut self, heading: &str, items: impl IntoIterator<Item: Display>) {
        let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
        self.note(format_args!("{heading}: {}", if items.is_empty() { "none".to_string() } else { items.join(", ") }));
    }

    /// An arrangement that is built in `steps` steps. `draw(done)` shows it after so many.
    pub fn steps(&mut self, steps: usize, draw: impl Fn(usize) -> Picture) {
        self.sequence(steps, &|_| String::new(), &draw);
    }

    pub(crate) fn sequence(&mut self, steps: usize, event: &dyn Fn(usize) -> String, draw: &dyn Fn(usize) -> Picture) {
        let event = |step: usize| if step == 0 { "the start".to_string() } else { event(step) };
        self.length = steps as u64;
        self.area_for(&|| draw(0)).apply(|| {
            for step in self.first_step().. {
                if !self.has_room_for(step) {
                    break;
                }
                self.deltas.push(step, event(step as usize), draw(step as usize));
            }
            self.finish(event(steps), draw(steps), false);
        });
    }

    /// The solution of a search from `start`, for an answer that holds an [`Outcome`] among other things.
    pub fn path<S: SearchState<Move: Display>>(
        &mut self,
        start: &S,
        outcome: &Outcome<S>,
        draw: impl Fn(&S) -> Picture,
    ) {
        self.follow(start, outcome, Some(&S::Move::to_string), &draw);
    }

    pub(crate) fn follow<S: SearchState>(
        &mut self,
        start: &S,
        outcome: &Outcome<S>,
        name: Option<&MoveName<S>>,
        draw: &dyn Fn(&S) -> Picture,
    ) {
        let (states, moves) = outcome.path().map_or((&[][..], &[][..]), |path| (path.states(), path.moves()));
        match (outcome, name) {
            (Outcome::Impossible, _) => self.note("no goal can be reached"),
            _ if states.is_empty() => self.note("this engine does not give the moves"),
            (_, Some(name)) => self.list("moves", moves.iter().map(name)),
            (_, None) => {}
        }
        let event = |step: usize| name.map_or(String::new(), |name| name(&moves[step - 1]));
        self.sequence(moves.len(), &event, &|step| draw(states.get(step).unwrap_or(start)));
    }

    /// A simulation, to its end or for `cap` steps.
    pub(crate) fn record<S: Simulation + Clone + Eq>(
        &mut self,
        start: &S,
        cx: &S::Context,
        cap: u64,
        name: fn(&S::Event) -> String,
        draw: &dyn Fn(&S) -> Picture,
    ) {
        let budget = self.budget.clone();
        let area = self.area_for(&|| draw(start));
        let mut stop = None;
        let mut record = || {
            let run = sim::jump(start.clone(), cx, cap, &budget)?;
            self.length = run.steps;
            let cycle = run
                .period
                .map(|period| sim::cycle_start(start.clone(), cx, period, &budget).map(|first| (first, period)))
                .transpose()?;
            if let Some((first, period)) = cycle {
                self.note(format_args!(
                    "it never ends by itself: the state after step {first} returns every {period} steps"
                ));
            }

            let first_step = self.first_step();
            if first_step == 0 && self.has_room_for(0) {
                self.deltas.push(0, "the start".to_string(), draw(start));
            }
            let mut state = sim::jump(start.clone(), cx, first_step.saturating_sub(1).min(run.steps), &budget)?.state;
            // Once the cycle has closed, nothing new can be shown, unless the user asked for those very steps.
            let last_step = match (cycle, self.window.and_then(|window| window.to)) {
                (Some((first, period)), None) => first.max(first_step).saturating_add(period),
                _ => u64::MAX,
            };
            let is_endless = cycle.is_some() && cap == u64::MAX;
            if is_endless {
                self.length = self.window.and_then(|window| window.to).unwrap_or(last_step);
            }
            for step in first_step.max(1)..=last_step {
                if !self.has_room_for(step) {
                    break;
                }
                budget.spend(0)?;
                let before = self.deltas.frames.len();
                let _ = state.step(cx, |state, event| self.deltas.push(step, name(&event), draw(state)));
                if self.deltas.frames.len() == before {
                    self.deltas.push(step, String::new(), draw(&state));
                }
                if let Some(frame) = self.deltas.frames.last_mut() {
                    frame.repeats = cycle.filter(|(first, period)| first + period == step).map(|cycle| cycle.0);
                }
            }
            if is_endless {
                self.finish("and so on for ever".to_string(), draw(&state), false);
                return Ok(());
            }
            let ending =
                run.ended_in().map_or(format!("the state after step {cap}"), |step| format!("it ends in step {step}"));
            self.note(&ending);
            self.finish(ending, draw(&run.state), true);
            Ok(())
        };
        area.apply(|| stop = record().err());
        self.stop = stop;
    }

    /// The runs of steps that have no frame.
    pub(crate) fn left_out(&self) -> Vec<(u64, u64)> {
        let mut gaps = Vec::new();
        let mut next = 0;
        for step in self.deltas.frames.iter().map(|frame| u128::from(frame.step)).chain([u128::from(self.length) + 1]) {
            if step > next {
                gaps.push((next as u64, (step - 1) as u64));
            }
            next = step + 1;
        }
        gaps
    }
}
