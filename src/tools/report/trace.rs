//! One case's replay, as data for a page or for JSON lines.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::base::printable;
use crate::kit::Cell;
use crate::plugin::Film;

const VERSION: u32 = 1;

pub(crate) struct Trace {
    pub(crate) problem: &'static str,
    pub(crate) case: String,
    pub(crate) answer: String,
    pub(crate) film: Film,
}

fn paint_name(cell: &Cell) -> String {
    format!("{:?}", cell.paint).to_lowercase()
}

/// The characters that a page shows of an answer, a note, an event or a caption.
const MOST_CHARACTERS: usize = 20_000;

/// A text for a page, with its lines.
fn excerpt(text: &str) -> String {
    let end = text.char_indices().nth(MOST_CHARACTERS).map_or(text.len(), |(end, _)| end);
    let rest = (end < text.len()).then(|| format!("(cut off; `--json` has all {} bytes)", text.len()));
    Vec::from_iter(text[..end].lines().map(printable).chain(rest)).join("\n")
}

impl Trace {
    /// The film's notes, and what the frames leave out.
    pub(crate) fn notes(&self) -> Vec<String> {
        let span = |(first, last): (u64, u64)| {
            if first == last { format!("step {first}") } else { format!("steps {first} to {last}") }
        };
        let gaps: Vec<String> = self.film.left_out().into_iter().map(span).collect();
        let left_out =
            (!gaps.is_empty()).then(|| format!("left out: {}; --from and --to choose the steps", gaps.join(" and ")));
        self.film.notes.iter().map(|note| printable(note)).chain(left_out).collect()
    }

    /// A header, and then each frame whole.
    pub(crate) fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let Trace { problem, case, answer, film } = self;
        let header = json!({
            "trace": "statewalk", "version": VERSION, "problem": problem, "case": case, "answer": answer, "steps": film.length,
            "notes": film.notes, "left_out": film.left_out(), "states_per_depth": film.depths,
        });
        writeln!(out, "{header}")?;
        let palette: Vec<[String; 2]> =
            film.deltas.palette.iter().map(|cell| [cell.to_string(), paint_name(cell)]).collect();
        film.deltas.play(|frame, cells| {
            let grid = |part: usize| {
                Vec::from_iter(
                    cells
                        .chunks(frame.shape.1.max(1))
                        .map(|row| Vec::from_iter(row.iter().map(|&cell| &palette[cell as usize][part]))),
                )
            };
            let changed = Vec::from_iter(
                frame
                    .changes
                    .iter()
                    .map(|change| [change.0 as usize / frame.shape.1, change.0 as usize % frame.shape.1]),
            );
            let line = json!({
                "step": frame.step, "event": frame.event, "caption": frame.caption, "cells": grid(0), "paints": grid(1),
                "changed": changed, "repeats_step": frame.repeats,
            });
            writeln!(out, "{line}")
        })
    }

    /// What `replay.js` reads. Steps are text, because a script's numbers end at 2^53.
    pub(crate) fn page_data(&self) -> Value {
        let deltas = &self.film.deltas;
        let cell = |cell: &Cell| {
            let stack = cell
                .stack
                .iter()
                .map(|(name, facing)| printable(name) + facing.map_or("", |way| ["↑", "→", "↓", "←"][way as usize]));
            json!([paint_name(cell), printable(&cell.label), Vec::from_iter(stack)])
        };
        let frames = deltas.frames.iter().map(|frame| {
            let changes = Vec::from_iter(frame.changes.iter().flat_map(|change| [change.0, change.1]));
            json!([
                frame.step.to_string(),
                excerpt(&frame.event),
                excerpt(&frame.caption),
                frame.shape.0,
                frame.shape.1,
                changes
            ])
        });
        let cycle = deltas
            .frames
            .iter()
            .enumerate()
            .find_map(|(index, frame)| Some(json!({ "frame": index, "step": frame.repeats?.to_string() })));
        json!({
            "problem": self.problem, "case": self.case, "answer": excerpt(&self.answer), "steps": self.film.length.to_string(),
            "notes": Vec::from_iter(self.notes().iter().map(|note| excerpt(note))), "depths": self.film.depths, "cycle": cycle,
            "palette": Vec::from_iter(deltas.palette.iter().map(cell)), "frames": Vec::from_iter(frames),
        })
    }
}
