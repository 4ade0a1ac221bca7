//! A benchmark's results as a page.

use std::path::Path;

use serde_json::{Value, json};

use super::{Args, Heat};
use crate::base::files::Error;
use crate::base::{printable, threads, with_threads};
use crate::tools::bench::Measurement;
use crate::tools::bench::baseline::in_words;
use crate::tools::bench::race::{Entrant, ROUNDS, Race};
use crate::tools::bench::summary::standings;
use crate::tools::host::machine;
use crate::tools::host::signals::interrupted;
use crate::tools::report::pages::{self, Page};

const METHOD: &str = "The engines take turns for 32 rounds, or for fewer once a run is slow. A time is the median of the turns. \
    A ratio is the median of an engine's time over the best engine's in the same round, with the tables of both; its interval, \
    and the whisker, holds it with a confidence of 95%. An engine's time leaves out reading the input; a program's is its whole \
    wall time. Every answer is checked against the answer file, or else against the first engine's. Memory is what an engine \
    accounts for, or else the growth of the process. That of a program which ends within 50 ms is not measured.";

/// One engine on 1, 2, 4 and more threads.
fn scaling_of(heat: &Heat, entrant: Entrant, args: &Args) -> Vec<Measurement> {
    let measure = || {
        let mut race = Race::start(heat.course(args), &[entrant]).ok()?;
        (1..ROUNDS).try_for_each(|round| race.run_round(round)).ok()?;
        race.finish().pop().filter(|row| row.verdict.passes() && !interrupted())
    };
    let most = threads();
    let counts = (0..).map(|power| 1 << power).take_while(|&count| count < most).chain([most]);
    counts.map_while(|count| with_threads(count, measure).flatten()).collect()
}

/// Each engine's scaling on the slowest input that it solved.
fn scaling(rows: &[Measurement], heats: &[Heat], args: &Args) -> Vec<Measurement> {
    let mut scaling = Vec::new();
    for &entrant in &heats[0].entrants {
        let Entrant::Engine { name, .. } = entrant else { continue };
        let solved = rows.iter().filter(|row| row.engine == name && row.verdict.passes());
        let slowest = solved.max_by(|a, b| a.seconds.total_cmp(&b.seconds));
        if let Some(heat) = slowest.and_then(|row| heats.iter().find(|heat| heat.text.name == row.case)) {
            scaling.extend(scaling_of(heat, entrant, args));
        }
    }
    scaling
}

fn printable_rows(rows: &[Measurement]) -> Vec<Measurement> {
    let printable_row = |row: &Measurement| Measurement {
        case: printable(&row.case),
        engine: printable(&row.engine),
        message: row.message.as_deref().map(printable),
        turns: Vec::new(),
        ..row.clone()
    };
    rows.iter().map(printable_row).collect()
}

pub(super) fn write(path: &Path, rows: &[Measurement], heats: &[Heat], args: &Args) -> Result<(), Error> {
    let scaling = if args.problem.is_some() && threads() > 1 { scaling(rows, heats, args) } else { Vec::new() };
    let rows = printable_rows(rows);
    let with_change = |row: &Measurement| {
        let mut value = json!(row);
        value["change"] = json!(args.baseline.is_some().then(|| in_words(row)));
        value
    };
    let problem = |own: &[Measurement]| json!({ "name": own[0].problem, "standings": standings(own) });
    let data = json!({
        "rows": Value::from_iter(rows.iter().map(with_change)),
        "problems": Value::from_iter(rows.chunk_by(|a, b| a.problem == b.problem).map(problem)),
        "standings": standings(&rows),
        "scaling": printable_rows(&scaling),
        "machine": machine::description(),
        "method": METHOD,
    });
    pages::write(path, Page::Bench, &data)
}
