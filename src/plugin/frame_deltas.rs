//! Frames, stored as their differences, so that a long replay stays small.

use crate::base::HashMap;
use crate::kit::{Cell, Picture};

pub(crate) struct Frame {
    /// The move, turn or row that the frame belongs to; 0 is the start.
    pub(crate) step: u64,
    pub(crate) event: String,
    pub(crate) caption: String,
    pub(crate) shape: (usize, usize),
    /// The cells that differ from the frame before: each one's place, and its number in the palette.
    pub(crate) changes: Vec<(u32, u32)>,
    /// The step whose state this frame is the first to repeat.
    pub(crate) repeats: Option<u64>,
}

#[derive(Default)]
pub(crate) struct FrameDeltas {
    pub(crate) frames: Vec<Frame>,
    /// Every distinct cell.
    pub(crate) palette: Vec<Cell>,
    numbers: HashMap<Cell, u32>,
    shown: Vec<u32>,
    /// About the bytes that the frames take on a page, and the cells that they have had drawn.
    pub(crate) weight: usize,
    pub(crate) cells_drawn: usize,
    /// The most that one frame has added to the weight, and what the latest after the first has.
    heaviest: usize,
    latest: usize,
}

impl FrameDeltas {
    /// About the weight after one more step, and a last frame in which all has changed.
    pub(crate) fn weight_with_two_more(&self) -> usize {
        self.weight + self.latest + self.heaviest
    }

    pub(crate) fn push(&mut self, step: u64, event: String, picture: Picture) {
        let weight_before = self.weight;
        let cells = picture.cells.cells();
        let shape = (picture.cells.rows(), picture.cells.cols());
        if self.frames.last().is_none_or(|last| last.shape != shape) {
            self.shown = vec![u32::MAX; cells.len()];
        }
        let mut changes = Vec::new();
        for (place, (shown, cell)) in self.shown.iter_mut().zip(cells).enumerate() {
            if self.palette.get(*shown as usize) != Some(cell) {
                *shown = *self.numbers.entry(cell.clone()).or_insert_with(|| {
                    self.weight += 18 + cell.label.len() + 10 * cell.stack.len();
                    self.palette.push(cell.clone());
                    self.palette.len() as u32 - 1
                });
                changes.push((place as u32, *shown));
            }
        }
        self.weight += 20 + event.len() + picture.caption.len() + 9 * changes.len();
        self.heaviest = self.heaviest.max(self.weight - weight_before);
        self.latest = if self.frames.is_empty() { 0 } else { self.weight - weight_before };
        self.cells_drawn += cells.len();
        self.frames.push(Frame { step, event, caption: picture.caption, shape, changes, repeats: None });
    }

    /// Shows each frame with the palette numbers of all its cells.
    pub(crate) fn play<E>(&self, mut show: impl FnMut(&Frame, &[u32]) -> Result<(), E>) -> Result<(), E> {
        let mut cells = Vec::new();
        self.frames.iter().try_for_each(|frame| {
            cells.resize(frame.shape.0 * frame.shape.1, 0);
            frame.changes.iter().for_each(|&(place, number)| cells[place as usize] = number);
            show(frame, &cells)
        })
    }
}
